"""What is tried before a budget can run out, and the status of an audit that did not get to it."""

import pytest

from skillsleuth import AuditOptions, audit
from skillsleuth.corpora.personas import Persona
from skillsleuth.explorer.explorer import Explorer, SearchPlan
from skillsleuth.explorer.questions.default import DefaultReader
from tests.support.generated import PLACES
from tests.support.skills import ENGINES, intent, manifest, model, transport_for, write_skill

ENDLESS = """
    def handler(event, context):
        page = event["session"].get("attributes", {}).get("page", 0) + 1
        if name(event) == "AMAZON.CancelIntent":
            return say("Bye.", end=True)
        return say(f"The road winds {'o' * page}n. Shall I go on?", attributes={"page": page})
"""


def audited(folder, python=ENDLESS, **options):
    [skill] = audit(
        write_skill(folder, python=python), AuditOptions(offline=True, **options)
    ).skills
    return skill


def test_the_smallest_budget_finds_a_broken_stop_in_an_endless_story(tmp_path):
    skill = audited(tmp_path, max_turns=1)
    assert (skill.status, skill.coverage.stop_reason) == ("complete", "turn_budget")
    assert "stop-broken" in {finding.rule for finding in skill.findings}


def test_the_clock_spares_stop_but_an_intent_that_it_cut_off_makes_the_audit_partial(tmp_path):
    skill = audited(tmp_path, max_seconds=1e-9)
    assert (skill.status, skill.coverage.stop_reason) == ("partial", "time_budget")
    assert "stop-broken" in {finding.rule for finding in skill.findings}
    assert '"Go"' in skill.problem and "--max-seconds" in skill.problem


def test_an_audit_that_ends_before_stop_is_partial(tmp_path):
    skill = audited(tmp_path, depth=1, max_turns=9)
    assert skill.status == "partial"
    assert 'tried "stop". Raise --depth' in skill.problem


@pytest.mark.models
def test_the_papers_strategy_asks_for_no_help_and_says_so(tmp_path):
    skill = audited(tmp_path, strategy="paper", depth=2, max_turns=6)
    assert skill.status == "partial"
    assert '"help"' in skill.problem and "--strategy" in skill.problem


def test_stop_is_tried_as_soon_as_any_request_makes_the_skill_listen(tmp_path):
    python = """
        def handler(event, context):
            if name(event) in ("Go", "AMAZON.StopIntent"):
                return say("Shall we walk on?")
            return say("The lantern is lit.", end=True)
    """
    skill = audited(tmp_path, python, max_turns=6)
    assert skill.status == "complete"
    assert "stop-broken" in {finding.rule for finding in skill.findings}


def test_a_small_share_still_tries_the_examples_and_every_intent_first(tmp_path):
    listing = manifest()
    example = "Alexa, ask paper lantern to visit the barn"
    listing["manifest"]["publishingInformation"]["locales"]["en-US"]["examplePhrases"] = [example]
    interaction = model(*(intent(place.title(), f"visit the {place}") for place in PLACES))
    folder = write_skill(tmp_path, python=ENDLESS, interaction=interaction, listing=listing)
    with transport_for(folder) as transport:
        skill, reader = transport.deployment.envelopes.skill, DefaultReader(ENGINES, Persona())
        explorer = Explorer(skill, transport, reader, SearchPlan(share=0.002), Persona())
        explorer.explore()
    said = [step.turn.said for step in explorer.steps()]
    assert said[:5] == ["open paper lantern", "help", "stop", "cancel", example]
    assert sorted(said[5:]) == sorted(f"visit the {place}" for place in PLACES)
    assert explorer.coverage().stop_reason == "turn_budget"
    assert not explorer.first_pass.untried()


def test_a_share_leaves_a_given_limit_alone():
    budget = SearchPlan(share=0.2, seconds=50).budget(slow=False)
    assert (budget.turns, budget.seconds) == (500, 50)
