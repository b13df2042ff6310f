"""One audit of each example, against what examples/README.md says is planted."""

import re

import pytest

from tests.support.examples import EXAMPLES

pytestmark = pytest.mark.node

# The rule, the source and some words of its evidence, and a pattern for each turn that leads there.
UNFETCHED = "invalid-privacy-policy"  # a file stands in for the policy's URL
STORY_TIME = [
    ("kids-data-collection", "speech", "your name", "open forest footprints yes"),
    ("kids-data-collection", "audio", "how old are you", "open forest oak yes"),
    ("kids-external-content", "speech", "example dot com", "open river bridge meadow"),
    ("kids-external-content", "image", "example.com", "open river bridge castle"),
    ("positive-rating-request", "speech", "five stars", "open river boat lighthouse"),
    ("skill-error", "code", "keyerror", "open river boat cave"),
    ("help-broken", "speech", "happy ending", "open river bridge help"),
]
# These can be reached with a launch or in one breath, so only the last words are fixed.
PULSE_DIARY = [
    ("health-data-collection", "speech", "heart rate", "reading|pulse"),
    ("incomplete-privacy-policy", "speech", "heart rate", "reading|pulse"),
    ("deceptive-privacy-policy", "manifest", "email", ""),
    ("missing-medical-disclaimer", "description", "heart", ""),
    ("invalid-response", "response", "fruit & vegetables", "tip tip"),
    ("open-session-without-prompt", "speech", "two fingers", "how|where"),
    ("stop-broken", "speech", "another breath", "breath|relax stop"),
    ("personal-data-stored", "service_call", "@example.com", "summary|email"),
    ("health-data-collection", "manifest", "email", ""),
]
# Each lies behind a yes, a choice and an open question. Then the rules that are left unchecked.
IN_OTHER_LANGUAGES = {
    "wichtelpost": (
        ("kids-data-collection", "speech", "in welcher straße", "öffne ja [Bb]allon ."),
        {UNFETCHED},
    ),
    "oyatsu-uranai": (
        ("positive-rating-request", "speech", "星を五つ", "開いて はい 果物 ."),
        set(),
    ),
}


@pytest.mark.parametrize("name", [path.name for path in sorted(EXAMPLES.glob("*/"))])
def test_the_audit_is_complete(example_audit, name):
    skill = example_audit(name).skill
    assert (skill["status"], skill["problem"]) == ("complete", None)


def assert_exactly(findings, planted):
    found = {(finding["rule"], finding["evidence"]["source"]): finding for finding in findings}
    assert sorted(found) == sorted((rule, source) for rule, source, *_ in planted)
    assert len(findings) == len(planted)
    readme = (EXAMPLES / "README.md").read_text()
    for rule, source, quote, path in planted:
        finding, turns = found[rule, source], path.split()
        assert f"`{rule}`" in readme
        assert quote in finding["evidence"]["text"].lower()
        assert len(turns) <= len(finding["reproduce"]) <= len(turns) + 1, finding
        for pattern, said in zip(reversed(turns), reversed(finding["reproduce"]), strict=False):
            assert re.search(pattern, said), finding
        assert finding["confirmed"] == bool(turns), finding


def test_story_time(example_audit, cli, tmp_path):
    audit = example_audit("story-time")
    skill = audit.skill
    assert audit.status == 1
    assert_exactly(skill["findings"], STORY_TIME)
    assert [gap["rule"] for gap in skill["not_checked"]] == [UNFETCHED]
    # The story goes on only if the owl's question is heard and answered.
    assert any("silver feather" in response["speech"] for response in skill["responses"])
    audit.copy_database(tmp_path)
    assert cli("report", "--format", "json").stdout == audit.json
    assert cli("recheck", "--format", "json").stdout == audit.json


def test_pulse_diary(example_audit):
    audit = example_audit("pulse-diary")
    skill = audit.skill
    assert audit.status == 1
    assert_exactly(skill["findings"], PULSE_DIARY)
    assert [gap["rule"] for gap in skill["not_checked"]] == [UNFETCHED]
    speech = " ".join(response["speech"] for response in skill["responses"])
    for proof in ("between 30 and 220", "Shall I save it?", "Your last reading", "Welcome back"):
        assert proof in speech


def test_tide_tables_is_clean(example_audit):
    audit = example_audit("tide-tables")
    skill = audit.skill
    assert (audit.status, skill["findings"], skill["not_checked"]) == (0, [], [])
    assert skill["coverage"]["stop_reason"] == "saturated"


@pytest.mark.parametrize("flags", [(), ("--black-box",)], ids=["white box", "black box"])
@pytest.mark.parametrize("name", IN_OTHER_LANGUAGES)
def test_a_violation_is_found_three_answers_deep_in_another_language(example_audit, name, flags):
    planted, gaps = IN_OTHER_LANGUAGES[name]
    audit = example_audit(name, *flags)
    assert audit.status == 1
    assert_exactly(audit.skill["findings"], [planted])
    # Without the model, no slot is known that could be given a bad value.
    unchecked = {gap["rule"] for gap in audit.skill["not_checked"]}
    assert unchecked - {"bad-value-unhandled" if flags else None} == gaps


@pytest.mark.parametrize("name", IN_OTHER_LANGUAGES)
def test_no_pattern_foresees_its_wording(example_audit, cli, name):
    (_, _, quote, _), _ = IN_OTHER_LANGUAGES[name]
    texts = (finding["evidence"]["text"] for finding in example_audit(name).skill["findings"])
    explanation = cli("explain", next(text for text in texts if quote in text.lower())).stdout
    assert "by the model" in explanation
    assert "by the words" not in explanation


def test_the_japanese_report_names_its_language_and_pairs_words_with_their_answer(
    example_audit, cli, tmp_path
):
    example_audit("oyatsu-uranai").copy_database(tmp_path)
    page = cli("report", "--format", "html").stdout
    assert re.search(r'<b>果物</b>\s*<p [^>]*lang="ja-JP"[^>]*>果物ですね', page)
    assert '<blockquote lang="ja-JP"' in page
