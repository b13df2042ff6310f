from unittest.mock import Mock

from skillsleuth.model.errors import UnreachableError
from skillsleuth.model.skill import Skill
from skillsleuth.web.simulator.alexa import Alexa
from skillsleuth.workflows.setup.simulator import HostedSkill


def test_a_skill_that_cannot_be_reached_gets_alexas_own_apology():
    """The console transport knows a failure by these very words."""
    skill = Skill(id="kites", name="Kite Club", locale="en-US", invocation_name="kite club")
    transport = Mock(**{"open.side_effect": UnreachableError("no answer")})
    answer = Alexa([HostedSkill(skill, transport, Mock())]).hear("open kite club")
    assert [part.text for part in answer.turn.parts] == [
        "Sorry, I'm having trouble accessing your Kite Club skill right now."
    ]
