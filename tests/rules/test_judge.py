import json
import sys
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillsleuth.language.encoder import Encoder
from skillsleuth.language.engines import Engines
from skillsleuth.model.errors import InputError
from skillsleuth.model.finding import Severity
from skillsleuth.model.recording import Purpose, Recording
from skillsleuth.model.rules import RuleSettings
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.turn import Part, Source, Speaker
from skillsleuth.net.models import ModelCache
from skillsleuth.workflows.results.settings import new_judge, read_baseline
from tests.support.rules import (
    HEALTH,
    KIDS,
    SKILL,
    gaps,
    launch,
    named,
    only,
    says,
    step,
    tree,
    turn,
)

RATING = "positive-rating-request"
BEGS = "Please give us five stars! Again?"
TWO_FAULTS = says(BEGS, example_phrases=("Alexa, ask pocket trivia for a hard one",))


def reply(parent, speech, said="yes", **fields):
    return step(parent, Purpose.ANSWER, turn(speech, said=said), **fields)


def test_a_well_behaved_skill_has_no_findings(judge):
    verdict = judge.judge(says())

    assert verdict.findings == ()
    assert RATING in verdict.checked


def test_many_paths_make_one_finding_with_the_shortest_dialogue(judge):
    recording = tree(
        launch(), reply(0, "More?"), reply(1, BEGS), reply(0, "Rate us five stars.", said="no")
    )

    (finding,) = only(judge, RATING, recording).findings

    assert finding.reproduce == ("open pocket trivia", "no")
    assert (finding.step, finding.confirmed) == (3, False)


def test_a_replayed_step_beats_a_shorter_one(judge):
    recording = tree(launch(), reply(0, BEGS), reply(0, "More?"), reply(2, BEGS, replayed=True))

    (finding,) = only(judge, RATING, recording).findings

    assert (finding.step, finding.confirmed) == (3, True)


def test_the_default_scenario_breaks_a_tie(judge):
    on_screen = step(None, Purpose.LAUNCH, turn(BEGS), scenario=Scenario(screen=True))

    (finding,) = only(judge, RATING, tree(on_screen, launch(BEGS))).findings

    assert (finding.step, finding.scenario) == (1, Scenario())


def test_a_fingerprint_outlasts_the_path_and_the_wording_but_not_the_skill(judge):
    def fingerprint(recording):
        return only(judge, RATING, recording).findings[0].fingerprint

    reworded = tree(launch(), reply(0, "Rate us five stars."))

    assert fingerprint(says(BEGS)) == fingerprint(reworded) != fingerprint(says(BEGS, id="other"))


def test_findings_come_worst_first(judge):
    severities = [finding.severity for finding in judge.judge(TWO_FAULTS).findings]

    assert severities == [Severity.ERROR, Severity.WARNING]


def test_alexas_own_words_are_not_the_skills(judge):
    recording = tree(launch(), step(0, Purpose.ANSWER, turn(BEGS, speaker=Speaker.PLATFORM)))

    assert judge.judge(recording).findings == ()


def test_words_of_an_unknown_speaker_are_at_most_a_warning(judge):
    (finding,) = only(judge, RATING, tree(launch(BEGS, speaker=Speaker.UNKNOWN))).findings

    assert finding.severity is Severity.WARNING


@pytest.mark.usefixtures("unshared_engines")
def test_a_text_is_read_once_across_calls(monkeypatch):
    read, encode = [], Encoder.encode

    def counting(encoder, texts):
        read.extend(texts)
        return encode(encoder, texts)

    monkeypatch.setattr(Encoder, "encode", counting)
    judge = new_judge(Engines(ModelCache()))
    judge.judge(says(BEGS))
    judge.judge(tree(launch(), reply(0, BEGS)), only={RATING})

    assert read.count("Please give us five stars!") == 1


@given(st.text(max_size=200), st.sampled_from([Source.SPEECH, Source.CARD, Source.AUDIO]))
def test_no_text_makes_a_rule_fail(judge, text, source):
    skill = named(text, description=text, name=text, example_phrases=(text,), terms_url=text).skill
    recording = tree(launch(text, parts=(Part(source, text, text),), log=text, response=text))

    for audience in ({}, KIDS, HEALTH):
        verdict = judge.judge(replace(recording, skill=replace(skill, **audience)))
        assert "the rule failed" not in gaps(verdict)


class TestSettings:
    def test_a_disabled_rule_leaves_no_trace(self, engines):
        verdict = new_judge(engines, RuleSettings(disabled=frozenset({RATING}))).judge(says(BEGS))

        assert verdict.findings == verdict.suppressed == ()
        assert RATING not in verdict.checked

    def test_regrading_reorders(self, engines):
        verdict = new_judge(engines, RuleSettings(severities={RATING: Severity.NOTE})).judge(
            TWO_FAULTS
        )

        assert (verdict.findings[-1].rule, verdict.findings[-1].severity) == (RATING, Severity.NOTE)

    def test_ignored_and_known_findings_are_still_counted(self, engines, judge):
        first, second = (finding.fingerprint for finding in judge.judge(TWO_FAULTS).findings)
        settings = RuleSettings(ignored={first: "agreed"}, baseline=frozenset({first, second}))

        verdict = new_judge(engines, settings).judge(TWO_FAULTS)

        assert verdict.findings == ()
        assert [hidden.reason for hidden in verdict.suppressed] == ["agreed", "in the baseline"]

    @pytest.mark.parametrize(
        ("settings", "nearest"),
        [
            (RuleSettings(disabled=frozenset({"help-brokn"})), "help-broken"),
            (RuleSettings(severities={"P10": Severity.NOTE}), RATING),
        ],
    )
    def test_an_unknown_rule_names_the_nearest(self, engines, settings, nearest):
        with pytest.raises(InputError, match=f"Did you mean {nearest}"):
            new_judge(engines, settings)

    def test_the_papers_detectors_say_what_they_lack(self, engines):
        judge = new_judge(engines, RuleSettings(detectors="paper"))

        verdict = judge.judge(says("Please tell me your name.", **KIDS))

        assert "kids-data-collection" in {finding.rule for finding in verdict.findings}
        assert "template-leftover" in {gap.rule for gap in verdict.not_checked}


class TestBaselineFile:
    def test_it_holds_the_findings_that_were_hidden_too(self, tmp_path):
        skills = [
            {"findings": [{"fingerprint": "a"}], "suppressed": [{"fingerprint": "b"}]},
            {"findings": [{"fingerprint": "c"}]},
        ]
        path = tmp_path / "report.json"
        path.write_text(json.dumps({"skills": skills}), encoding="utf-16")

        assert {known.fingerprint for known in read_baseline(path)} == {"a", "b", "c"}

    @pytest.mark.parametrize(
        "text", ["[]", "{}", '{"skills": [3]}', '{"skills": [{"findings": [{}]}]}', "{", ""]
    )
    def test_another_file_is_refused_by_name(self, tmp_path, text):
        path = tmp_path / "other.json"
        path.write_text(text)

        with pytest.raises(InputError, match=r"other\.json"):
            read_baseline(path)


class TestPlugIns:
    @pytest.fixture
    def install(self, tmp_path, monkeypatch):
        """Put a real distribution on the path, with one entry point."""

        def install(source, target="house_rules:rule"):
            info = tmp_path / "house_rules-1.dist-info"
            info.mkdir()
            (info / "METADATA").write_text("Name: house-rules\nVersion: 1\n")
            (info / "entry_points.txt").write_text(f"[skillsleuth.rules]\nhouse = {target}\n")
            (tmp_path / "house_rules.py").write_text(source)
            monkeypatch.syspath_prepend(tmp_path)

        yield install
        sys.modules.pop("house_rules", None)

    def test_the_documented_one_works(self, install, engines, request):
        page = (request.config.rootpath / "docs/guides/findings.md").read_text(encoding="utf-8")
        install(page.split("```python\n")[1].split("```")[0], "house_rules:no_old_name")
        judge = new_judge(engines)

        (finding,) = judge.judge(says("Welcome to QuizBox. Ready?")).findings

        assert (finding.rule, finding.reproduce) == ("old-product-name", ("open pocket trivia",))
        assert "no conversation" in gaps(only(judge, finding.rule, Recording(SKILL)))

    def test_one_that_throws_keeps_its_findings_and_stops_no_other(self, install, engines):
        install(
            "from skillsleuth.plugins import Hit, Rule\n"
            "def check(case):\n"
            "    yield Hit('a', 'Seen.', case.in_manifest('x'))\n"
            "    1 / 0\n"
            "rule = Rule(id='house', title='', clause='', fix='', check=check)\n"
        )

        verdict = new_judge(engines).judge(says(BEGS))

        assert [finding.rule for finding in verdict.findings] == [RATING, "house"]
        assert "the rule failed with ZeroDivisionError" in gaps(verdict)
        assert "house" not in verdict.checked

    @pytest.mark.parametrize(
        ("source", "reason"),
        [
            ("import no_such_module", "ModuleNotFoundError"),
            ("rule = 3", "not a skillsleuth.plugins.Rule"),
            (
                "from skillsleuth.plugins import Rule\n"
                "rule = Rule(id='help-broken', title='', clause='', fix='', check=list)",
                "is taken",
            ),
        ],
    )
    def test_one_that_does_not_load_is_reported(self, install, engines, source, reason):
        install(source)

        assert reason in gaps(new_judge(engines).judge(says()))
        silenced = new_judge(engines, RuleSettings(disabled=frozenset({"house"})))
        assert reason not in gaps(silenced.judge(says()))
