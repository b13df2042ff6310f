import io
import unicodedata
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.console import Console

from skillsleuth.model.finding import Evidence, NotChecked, Severity, Suppressed, Verdict
from skillsleuth.model.recording import Coverage, Status, StopReason
from skillsleuth.model.scenario import Consent, Scenario
from skillsleuth.model.turn import Fault, FaultKind, Location, Part, Source, Speaker, Turn
from skillsleuth.reports.terminal.audit import print_report
from tests.support.results import dialogue, finding, hostile_reports, report, turn


def printed(*reports, width=80, verbose=False, colours=None):
    out = io.StringIO()
    print_report(reports, Console(file=out, width=width, color_system=colours), verbose=verbose)
    return out.getvalue()


def last_line(*reports):
    return printed(*reports, width=110).splitlines()[-1]


def over_carets(text):
    """The words that the carets point at."""
    lines = text.splitlines()
    marks = [(number, line) for number, line in enumerate(lines) if "^" in line]
    return " ".join(lines[number - 1][line.index("^") : len(line)] for number, line in marks)


def test_a_whole_report():
    expected = """\
Bread Timer  (bread-timer, en-US)

1 error --------------------------------------------------------------

error: positive-rating-request  [0a1b2c3d]
  The skill asks for a good rating.

  Speech       The bread is done. Please give us five stars!
                                                 ^^^^^^^^^^
  Dialogue     > open bread timer
                 Welcome. Is the loaf in the oven?
               > yes
                 The bread is done. Please give us five stars!
                 (session ends)
  Fix          Ask for a review without naming a score.
  Clause       A skill may not ask for a positive rating.

Coverage -------------------------------------------------------------
  Explored     2 turns, 2 states, 0 paths left
  Stopped      nothing new was left to try
  Intents      1 of 2 reached; never matched: BakeIntent
  Method       via local, seed 0
  Resolver     samples (Alexa's own matching may differ)
  Isolation    bubblewrap

Found 1 error.
"""
    assert printed(report(finding()), width=70) == expected


@pytest.mark.parametrize("width", range(40, 70, 3))
def test_carets_follow_the_offending_words_across_lines(width):
    offence = "visit our shop at bread dot example dot com"
    text = f"{'Knead the dough. ' * 300}Then {offence} today. {'Let it rise. ' * 300}"
    start = text.index(offence)
    quote = Evidence(Source.CARD, text, (start, start + len(offence)))
    output = printed(report(finding(evidence=quote)), width=width)
    assert over_carets(output) == offence
    assert output.count("Knead") < 10


def test_carets_allow_for_escapes_and_wide_letters():
    quote = Evidence(Source.SPEECH, "\x1b界 five stars", (3, 13))
    lines = printed(report(finding(evidence=quote))).splitlines()
    carets = next(line for line in lines if "^" in line)
    assert carets.index("^") == cell_len(lines[lines.index(carets) - 1].partition("five")[0])


def test_with_colour_the_words_are_styled_instead():
    output = printed(report(finding()), colours="standard")
    assert "\x1b[1;4;31mfive stars\x1b[0m" in output
    assert "^" not in output


def test_worse_findings_come_first_and_notes_are_brief():
    levels = (Severity.NOTE, Severity.ERROR, Severity.WARNING)
    result = report(*(finding(level) for level in levels))
    output = printed(result)
    assert output.index("error: ") < output.index("warning: ") < output.index("note: ")
    note = output.partition("note: ")[2]
    assert "open bread timer > yes" in note
    assert "Clause" not in note
    assert "Clause" in printed(result, verbose=True).partition("note: ")[2]


def test_a_crash_shows_its_place_its_scenario_and_who_spoke():
    crash = finding(
        evidence=Evidence(Source.CODE, "KeyError: 'rye'", location=Location("lambda/app.py", 7)),
        scenario=Scenario(Consent.DENIED),
    )
    steps = dialogue(
        Turn("open bread timer", (Part(Source.AUDIO, "Ready?"),)),
        turn("yes", "There was a problem.", speaker=Speaker.PLATFORM),
    )
    output = printed(report(crash, steps=steps))
    for shown in ("lambda/app.py:7", "permissions denied", "[audio: Ready?]", "Alexa: There was"):
        assert shown in output


def test_the_transcript_shows_what_is_heard_and_what_went_wrong_behind_it():
    clip = Part(Source.AUDIO, "Rye or spelt?")
    parts = (clip, Part(Source.PLATFORM, "Buy it?"), Part(Source.REPROMPT), clip)
    hidden = Fault(FaultKind.EXCEPTION, "KeyError", "'rye'", handled=True)
    steps = dialogue(Turn("open bread timer", parts, faults=(hidden,)))
    output = printed(report(finding(step=0), steps=steps))
    assert " [audio: Rye or spelt?] [Alexa: Buy it?]\n" in output
    assert "(its error handler answered; session stays open)" in output


def test_a_fix_and_clause_are_not_repeated_for_the_next_finding():
    result = report(
        finding(),
        finding(fingerprint="b"),
        finding(fingerprint="c", fix="Remove it.", clause="No begging."),
    )
    output = printed(result)
    counts = [output.count(text) for text in ("Ask for a review", "As above.", "Clause")]
    assert counts == [1, 1, 2]
    assert printed(result, verbose=True).count("Ask for a review") == 2


def test_a_long_dialogue_keeps_every_word_that_the_user_must_say():
    turns = [turn(f"reply {n}.", f"{'Flour. ' * 30}Question {n}?") for n in range(20)]
    result = report(finding(step=19), steps=dialogue(*turns))
    output = printed(result)
    assert all(f"> reply {n}." in output for n in range(20))
    assert "Question 18?" in output and "Question 3?" not in output
    assert printed(result, verbose=True).count("Flour.") == 20 * 30


def test_unchecked_rules_are_grouped_by_reason_and_qualify_the_verdict():
    gaps = (NotChecked("a-rule", "no policy text"), NotChecked("b-rule", "no policy text"))
    result = report(verdict=Verdict(not_checked=gaps))
    assert "  no policy text\n    a-rule, b-rule\n" in printed(result)
    assert last_line(result) == "No findings. 2 rules not fully checked."


def test_suppressed_findings_are_counted_and_listed_on_request():
    result = report(verdict=Verdict(suppressed=(Suppressed(finding(), "agreed"),)))
    assert last_line(result) == "No findings. 1 finding suppressed."
    assert "1: agreed (positive-rating-request)" in printed(result)
    assert "positive-rating-request [0a1b2c3d]: agreed" in printed(result, verbose=True)


def test_a_spent_budget_qualifies_the_verdict():
    result = report(coverage=Coverage(2000, 40, 12, StopReason.TURN_BUDGET))
    assert "the turn budget ran out" in printed(result)
    assert last_line(result) == "No findings. 12 paths not explored."


def test_an_unfinished_audit_never_reads_as_passed():
    failed = report(steps=(), status=Status.FAILED, problem="Node is not installed")
    assert printed(failed).endswith(
        "  Node is not installed\n\nAudit failed: no conversation began.\n"
    )
    assert last_line(replace(failed, verdict=Verdict((finding(step=None),)))).startswith(
        "Audit failed"
    )
    assert last_line(report(status=Status.PARTIAL)).startswith("Audit incomplete")
    assert last_line(failed, report(skill_id="other")) == "2 audits (1 failed): no findings."


def test_markup_and_escapes_stay_text():
    result = report(finding(message="[red]a[/red] :smile: \x1b]0;title\x07"))
    assert r"[red]a[/red] :smile: \x1b]0;title\x07" in printed(result, colours="standard")


@given(hostile_reports(), st.integers(40, 120), st.booleans())
def test_any_text_is_inert_and_fits_the_width(result, width, verbose):
    output = printed(result, width=width, verbose=verbose)
    assert not {c for c in output if unicodedata.category(c) in ("Cc", "Cs")} - {"\n"}
    assert "\u202e" not in output
    assert max(map(cell_len, output.split("\n"))) <= width
