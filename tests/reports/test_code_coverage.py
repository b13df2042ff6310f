"""Line coverage in each report, over a skill's locales, and as a gate."""

from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from skillsleuth.model.code import CodeCoverage, FileCoverage, Stretch
from skillsleuth.model.turn import Service, ServiceCall
from skillsleuth.reports.code_lines import combined, percent
from tests.support.exports import export_of, valid_json, written
from tests.support.results import finding, measured, report, stored

WHY = "the model has no <b>RyeIntent</b>"
ENGLISH = CodeCoverage(
    (FileCoverage("lambda/index.js", (1, 2), (4, 5, 8, 12)),),
    (Stretch("lambda/index.js", 4, 13, WHY),),
)
GERMAN = CodeCoverage(
    (FileCoverage("lambda/index.js", (1, 8), (2, 4, 5, 12)),),
    (Stretch("lambda/index.js", 2, 5), Stretch("lambda/index.js", 12, 13)),
)


def test_a_line_that_another_locale_reaches_splits_a_stretch():
    both = combined([ENGLISH, None, GERMAN])
    assert both.files == (FileCoverage("lambda/index.js", (1, 2, 8), (4, 5, 12)),)
    assert [(s.first, s.last, s.why) for s in both.unreached] == [(4, 5, WHY), (12, 13, WHY)]


@given(st.lists(st.sets(st.integers(1, 9)), min_size=1, max_size=3))
def test_each_line_that_no_locale_reached_is_in_one_stretch(reached):
    def code(ran):
        missed = tuple(sorted(set(range(1, 10)) - ran))
        stretches = tuple(Stretch("a.py", line, line) for line in missed)
        return CodeCoverage((FileCoverage("a.py", tuple(sorted(ran)), missed),), stretches)

    both = combined(map(code, reached))
    named = [line for each in both.unreached for line in range(each.first, each.last + 1)]
    assert named == sorted(set(range(1, 10)).difference(*reached))


def test_only_every_line_is_a_hundred_percent():
    assert (percent(999, 1000), percent(7, 7)) == ("99%", "100%")


def test_each_report_gives_the_share_and_says_why():
    export = export_of(measured(report(), ENGLISH))
    text, page = written("text", export).decode(), written("html", export).decode()
    assert "No findings. 33% of lines reached" in text
    assert f"lambda/index.js:4-13  {WHY}" in text
    assert "2 of 6 lines reached (33%)" in written("markdown", export).decode()
    assert "Lines 4-13" in page and "&lt;b&gt;RyeIntent" in page
    [skill] = valid_json(written("json", export))["skills"]
    stretch = {"file": "lambda/index.js", "first": 4, "last": 13, "why": WHY}
    assert skill["coverage"]["code"] == {"lines": 6, "reached": 2, "unreached": [stretch]}


def test_lcov_has_one_record_for_a_file_whatever_the_locales():
    export = export_of(measured(report(), ENGLISH), measured(report(locale="de-DE"), GERMAN))
    assert written("lcov", export).decode().split() == [
        *("TN:SkillSleuth", "SF:lambda/index.js"),
        *("DA:1,1", "DA:2,1", "DA:4,0", "DA:5,0", "DA:8,1", "DA:12,0"),
        *("LF:6", "LH:3", "end_of_record"),
    ]


def test_a_finding_behind_an_invented_reply_is_marked():
    plain = report(finding())
    launch, plea = plain.recording.steps
    call = ServiceCall(Service.OUTBOUND, "GET", "https://ovens.example/heat", 200, invented=True)
    steps = (replace(launch, turn=replace(launch.turn, calls=(call,))), plea)
    for name in ("text", "html", "json", "markdown", "junit", "csv", "sarif"):
        assert b"reply of ovens.example" in written(name, export_of(report(finding(), steps=steps)))
        assert b"reply of" not in written(name, export_of(plain))


def test_the_gate_counts_locales_together_and_never_passes_what_was_not_measured(cli, tmp_path):
    stored(tmp_path, measured(report(), ENGLISH), measured(report(locale="de-DE"), GERMAN))
    assert cli("report", "--min-coverage", "50").returncode == 0
    short = cli("report", "--min-coverage", "50.5", "--fail-on", "never")
    assert short.returncode == 1 and "3 of 6 lines reached (50%), below 50.5%" in short.stderr
    stored(tmp_path, report())
    for flags in (("--min-coverage", "0"), ("--format", "lcov")):
        unknown = cli("report", *flags)
        assert unknown.returncode == 3 and "no line coverage was measured" in unknown.stderr
