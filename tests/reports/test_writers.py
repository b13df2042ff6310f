"""Every format, read back by a parser that is not ours."""

import io
import json
import re
from dataclasses import replace
from xml.etree import ElementTree

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from skillsleuth.files.earlier_results import is_earlier_result
from skillsleuth.model.code import CodeCoverage, FileCoverage, Stretch
from skillsleuth.model.filter import Filter
from skillsleuth.model.finding import Evidence, NotChecked, Severity, SkillReport, Verdict
from skillsleuth.model.recording import Branch, Coverage, Recording, Status
from skillsleuth.model.skill import PrivacyPolicy, Skill
from skillsleuth.model.turn import Location, Source
from skillsleuth.reports import tables
from skillsleuth.reports.formats import Format
from skillsleuth.reports.inert import inert
from skillsleuth.workflows.results.source_lines import region_of_origin
from tests.support.exports import csv_rows, export_of, valid_json, valid_sarif, with_skill, written
from tests.support.results import any_text, dialogue, finding, measured, report, turn

pytestmark = pytest.mark.filterwarnings("ignore:.*setParseAction")

HASH = "ab12" * 16
VERDICT = Verdict(
    (
        finding(),
        finding(Severity.WARNING, rule="help-broken", fingerprint="1111"),
        finding(Severity.NOTE, rule="acme-plug-in", fingerprint="2222", step=None, reproduce=()),
    ),
    (NotChecked("toxic-content", "a clip was not read"),),
    checked=("positive-rating-request", "help-broken", "stop-broken", "acme-plug-in"),
)
POLICY = replace(report().recording.skill.privacy_policy, sha256=HASH)
BREAD = with_skill(report(verdict=VERDICT), privacy_policy=POLICY)
FAILED = report(skill_id="zebra", steps=(), status=Status.FAILED, problem="Node is missing")
REVIEWS = [("0a1b2c3d", "confirmed", "heard on a device"), ("1111", "dismissed", "by design")]


@pytest.fixture(scope="module")
def export():
    return export_of(BREAD, FAILED, reviews=REVIEWS)


def sheets(content):
    return {s.title: list(s.values) for s in openpyxl.load_workbook(io.BytesIO(content))}


def as_text(name, export):
    content = written(name, export)
    return repr(sheets(content)) if name == "xlsx" else content.decode()


@pytest.mark.parametrize("name", sorted(set(Format) - {"text", "jsonl", "lcov"}))
def test_every_export_can_be_cited(export, name):
    text = as_text(name, export)
    for cited in ("0.1.0+abc123", "tiny-model", "f00d", "seed", "2026-03-18", HASH, "checked"):
        assert cited in text.lower()


@pytest.mark.parametrize("name", ["json", "csv", "xlsx", "markdown", "junit", "sarif"])
def test_reviews_are_shown(export, name):
    text = as_text(name, export)
    assert "heard on a device" in text
    assert "by design" in text


@pytest.mark.parametrize("name", sorted(set(Format) - {"lcov"}))
def test_a_selection_of_nothing_is_written_too(export, name):
    assert "bread" in as_text(name, export).lower()
    assert "bread" not in as_text(name, export_of(BREAD, chosen=Filter(text="absent"))).lower()


@pytest.mark.parametrize("name", Format)
def test_every_format_is_known_as_an_earlier_result(export, name, tmp_path):
    (file := tmp_path / f"report{name.suffix}").write_bytes(written(name, export))
    assert is_earlier_result(file)


def test_no_two_formats_share_a_suffix():
    assert len({each.suffix for each in Format}) == len(Format)


def test_json_follows_its_schema(export):
    document = valid_json(written("json", export))
    bread = document["skills"][0]
    assert [f["review"] for f in bread["findings"]] == [
        {"state": "confirmed", "note": "heard on a device"},
        None,
    ]
    assert [f["reason"] for f in bread["suppressed"]] == ["by design"]


def test_csv_has_a_finding_a_row(export):
    rows = csv_rows(written("csv", export))
    assert [(row["rule"], row["status"], row["depth"]) for row in rows] == [
        ("positive-rating-request", "confirmed", "2"),
        ("acme-plug-in", "open", "0"),
        ("help-broken", "suppressed", "2"),
        ("", "incomplete", ""),
    ]
    assert rows[0]["rules_not_checked"] == "toxic-content"
    assert (rows[0]["marked"], rows[0]["rule_checked"]) == ("five stars", "1")


def test_a_cell_fits_a_spreadsheet_that_counts_an_emoji_as_two():
    export = export_of(with_skill(BREAD, name="😀" * 20_000))
    assert csv_rows(written("csv", export))[0]["skill_name"] == "😀" * (tables.MAX_CELL // 2)


def test_sarif_names_no_file_that_a_skill_lacks(tmp_path):
    bot = with_skill(BREAD, manifest_file="", model_file="")
    (run,) = valid_sarif(written("sarif", export_of(bot)))["runs"]
    place = run["results"][0]["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == f"no-file/{bot.recording.skill.id}"
    (tmp_path / ".git").mkdir()
    (tmp_path / "saved").mkdir()
    (tmp_path / "saved/page.html").touch()
    assert region_of_origin(tmp_path / "saved/page.html").file == "saved/page.html"
    assert region_of_origin(tmp_path / "saved") is None


def test_a_full_sheet_goes_on_in_another(export, monkeypatch):
    monkeypatch.setattr(tables, "MAX_ROWS", 3)
    book = sheets(written("xlsx", export))
    assert [len(book[name]) for name in ("Findings", "Findings 2", "Skills")] == [3, 3, 3]
    assert book["Not checked"][1][-2:] == ("toxic-content", "a clip was not read")


def test_junit_tells_failed_from_passed_and_not_checked(export):
    _, bread, zebra = ElementTree.fromstring(written("junit", export))
    assert {case.get("name"): [child.tag for child in case] for case in bread.iter("testcase")} == {
        "audit": [],
        "positive-rating-request [0a1b2c3d]": ["failure"],
        "acme-plug-in [2222]": ["system-out"],
        "help-broken [1111]": ["skipped"],
        "toxic-content": ["skipped"],
        "stop-broken": [],
    }
    assert [bread.get(n) for n in ("tests", "failures", "skipped", "errors")] == list("6120")
    assert zebra.find("testcase/error").get("message") == "Node is missing"


def test_sarif_has_what_github_needs_and_no_suppressed_result(export):
    (run,) = valid_sarif(written("sarif", export))["runs"]
    rules = {rule["id"]: rule for rule in run["tool"]["driver"]["rules"]}
    assert [r["ruleId"] for r in run["results"]] == ["positive-rating-request", "acme-plug-in"]
    for result in run["results"]:
        rule, place = rules[result["ruleId"]], result["locations"][0]["physicalLocation"]
        assert all(rule[part]["text"] for part in ("shortDescription", "fullDescription", "help"))
        assert place["artifactLocation"]["uri"] and len(place["region"]) == 4
        assert result["partialFingerprints"]["primaryLocationLineHash"]
    assert run["invocations"][0]["executionSuccessful"] is False


def test_markdown_marks_the_words_and_shows_the_dialogue(export):
    page = MarkdownIt().render(written("markdown", export).decode())
    assert "Please give us <strong>five stars</strong>!" in page
    assert "User:  open bread timer\nSkill: Welcome." in page
    assert "<strong>Audit failed:</strong> Node is missing" in page


SYNTAX = [
    *(
        "=1+1",
        " @SUM(A1)",
        "-2",
        "+3",
        ";=1",
        '"',
        ",",
        "\\",
        "\\N",
        "&lt;",
        "]]>",
        "-->",
        "\uffff",
    ),
    *("<script>", "<img src=x>", "<r><t>", "</r>", "_x0000_", "[a](javascript:b)", "![a](b)", "|"),
    *("`", "```", "\n# ", "\n\n    ", "1. ", "*a*", "@octocat", "www.example.com", "<a@b.co>"),
    *("direction TB", "%%{init: {}}%%", '"]\nclick a', "{0}", "};", "\u2028", "\x85"),
]
hostile = st.lists(st.sampled_from(SYNTAX) | any_text, min_size=2, max_size=8).map("".join)


def saying(text, span):
    """A report with that text in every field that a stranger can fill."""
    evidence = Evidence(Source.SPEECH, text, span, text, Location(text, 3))
    found = finding(message=text, fix=text, clause=text, evidence=evidence, reproduce=(text, text))
    policy = PrivacyPolicy(url=text)
    skill = Skill(text, text, locale=text, developer=text, category=text, privacy_policy=policy)
    steps = dialogue(turn(text, f"{text}?"), turn(text, text))
    coverage = Coverage(branches=(Branch(0, text),))
    recording = Recording(skill, steps, coverage, Status.PARTIAL, problem=text, notices=(text,))
    return SkillReport(recording, Verdict((found,), (NotChecked("skill-error", text),)))


def check_csv(content, text):
    *_, row = rows = csv_rows(content)
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for r in rows for cell in r.values())
    assert row["message"] in (inert(text), f"'{inert(text)}")


def check_xlsx(content, text):
    book = openpyxl.load_workbook(io.BytesIO(content))
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)
    message = openpyxl.utils.escape.unescape(book["Findings"]["J"][-1].value or "")
    assert message.strip() == inert(text).strip()


def check_markdown(content, text):
    blocks = MarkdownIt("js-default").enable("table").parse(content.decode())
    inline = [child for block in blocks for child in block.children or ()]
    kinds = {"text", "code_inline", "strong_open", "strong_close"}
    assert {token.type for token in inline} <= kinds
    assert not any(
        re.search(r"<(?<!\\<)", re.sub("(?<!\\\\)`[^`]*`", "", b.content.replace("\\\\", "")))
        for b in blocks
        if b.type == "inline"
    )
    assert not any(re.search("@|www\\.|://", t.content) for t in inline if t.type == "text")
    counts = [sum(b.type == kind for b in blocks) for kind in ("heading_open", "fence", "hr")]
    assert counts == [6, 1, 0]


def check_junit(content, text):
    assert ElementTree.fromstring(content).find(".//failure").get("message") == inert(text)


def check_sarif(content, text):
    (result,) = valid_sarif(content)["runs"][0]["results"]
    assert not re.search(r"[\[\]{}]", re.sub(r"\\.|\{\{|\}\}", "", result["message"]["text"]))
    assert ":" not in result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]


def check_dot(content, text):
    import pydot  # it builds its grammar as it is imported

    (graph,) = pydot.graph_from_dot_data(content.decode())
    assert {n.get_name() for n in graph.get_nodes()} <= set("graph node edge n0 n1 n2 u1".split())
    assert len(graph.get_edges()) == 3


def check_mermaid(content, text):
    label = r'"(?:[^"<>`#%{}\\]|#\d+;|<br>)+"'
    statement = (
        rf"flowchart LR|%% [^{{}}]*|classDef .*|subgraph s0\[{label}\]|direction LR|end|style s0 .*"
        rf"|(\w+ -\.-> )?\w+[(\[]+{label}[)\]]+(:::\w+)?|\w+ (-->|==>)\|{label}\| \w+"
    )
    for line in content.decode().split("\n")[:-1]:
        assert re.fullmatch(statement, line.strip())
        assert not re.match(r"\s*s.*direction", line)


def check_lcov(content, text):
    kinds = [line.partition(":")[0] for line in content.decode().splitlines()]
    assert kinds == ["TN", "SF", "DA", "DA", "LF", "LH", "end_of_record"]


CHECKS = {
    Format.TEXT: lambda content, text: None,  # beyond the check that all of them get
    Format.HTML: lambda content, text: None,
    Format.JSON: lambda content, text: valid_json(content),
    Format.JSONL: lambda content, text: [json.loads(line) for line in content.splitlines()],
    Format.CSV: check_csv,
    Format.XLSX: check_xlsx,
    Format.MARKDOWN: check_markdown,
    Format.JUNIT: check_junit,
    Format.SARIF: check_sarif,
    Format.LCOV: check_lcov,
    Format.DOT: check_dot,
    Format.MERMAID: check_mermaid,
}
DRIVES_A_TERMINAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e]")


def check_every_writer(text, span):
    code = CodeCoverage((FileCoverage(text, (1,), (2,)),), (Stretch(text, 2, 2, text),))
    said = measured(saying(text, span), code)
    export = export_of(said, chosen=Filter(text=text), reviews=[("0a1b2c3d", "confirmed", text)])
    for name in Format:
        content = written(name, export)
        CHECKS[name](content, text)
        assert name == "xlsx" or not DRIVES_A_TERMINAL.search(content.decode())
    masked = export_of(said, pseudonymise=True)
    assert valid_json(written("json", masked))["skills"][0]["name"].startswith("skill-")


@settings(max_examples=10)
@given(hostile, st.data())
def test_any_text_stays_text_in_every_format(text, data):
    span = sorted(data.draw(st.tuples(*[st.integers(0, len(text))] * 2)))
    check_every_writer(text, tuple(span))


@pytest.mark.parametrize("text", [" ".join(SYNTAX), "".join(SYNTAX[::-1]), "<r><t>a</r>"])
def test_every_formats_own_syntax_stays_text(text):
    check_every_writer(text, (1, 9))
