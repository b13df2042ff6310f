"""What is kept or done ahead to save time must change nothing that a skill meets."""

import pytest

from skillsleuth.emulator.aws.dynamodb import dynamodb_call
from skillsleuth.emulator.aws.storage import Storage
from skillsleuth.emulator.backend import HttpRequest
from skillsleuth.model.project import Fixtures, SeededTable
from tests.support.skills import talk, write_skill


@pytest.mark.node
def test_long_and_odd_messages_cross_the_channel_whole(tmp_path):
    code = r"""
    const kept = { half: '\ud83d', lines: 'é\n\u2028' };
    exports.handler = async (event) => {
      const back = JSON.stringify(event.session.attributes) === JSON.stringify(kept);
      const answer = say(`${back} ${[...process.env.LONG].length}`);
      return { ...answer, sessionAttributes: kept };
    };
    """
    skill = write_skill(tmp_path, node=code)
    turns = talk(skill, "open paper lantern", "go", env={"LONG": "🌊" * 30_000})
    assert [turn.speech for turn in turns] == ["false 30000", "true 30000"]


def test_the_next_skill_finds_nothing_of_the_last_in_storage():
    call = dynamodb_call("Scan", b'{"TableName": "scores"}')
    scan = HttpRequest("POST", call.url, {k.lower(): v for k, v in call.headers}, call.body)
    seeded = Fixtures(tables=(SeededTable("scores", ("id",), ({"id": "marigold"},)),))
    found = []
    for fixtures in (seeded, Fixtures()):
        storage = Storage(fixtures, "amzn1.ask.account.A")
        found.append(b"marigold" in storage.serve(scan, ()).reply.body)
        storage.close()
    assert found == [True, False]
