import io
from collections import Counter
from dataclasses import replace

import lxml.html
import pytest
from hypothesis import given

from skillsleuth.model.finding import Evidence, Exhibit, NotChecked, Severity, Verdict
from skillsleuth.model.recording import Status
from skillsleuth.model.turn import Source
from skillsleuth.reports.export import Citation, Export
from skillsleuth.reports.html import writer
from skillsleuth.reports.html.nested_tree import MAX_DEPTH
from skillsleuth.reports.html.summary import MAX_BARS, chart
from tests.support.results import dialogue, finding, hostile_reports, report, turn


def rendered(*reports, **citation):
    out = io.BytesIO()
    writer.write_html(Export(Citation("1.2.3", **citation), reports), out)
    return lxml.html.fromstring(out.getvalue().decode())


def texts(page, path):
    return [" ".join(each.text_content().split()) for each in page.xpath(path)]


def test_a_finding_is_a_chat_with_its_words_marked():
    page = rendered(report(finding()), seeds=(7,))
    assert texts(page, "//ol[@class='chat']/li") == [
        "User: open bread timer",
        "Skill: Welcome. Is the loaf in the oven?",
        "User: yes",
        "Skill: The bread is done. Please give us five stars!",
        "(session ends)",
    ]
    assert texts(page, "//mark") == ["five stars", "five stars"]
    assert {finding().fix, finding().clause} <= set(texts(page, "//article//p"))
    assert {"1.2.3", "7"} <= set(texts(page, "//dd"))


@pytest.mark.parametrize(
    ("audit", "tone", "words"),
    [
        (report(), "good", "No findings"),
        (report(finding(Severity.NOTE)), "note", "Found 1 note"),
        (report(status=Status.FAILED, steps=()), "error", "Audit failed"),
        (report(finding(), status=Status.PARTIAL), "error", "Audit incomplete: 1 error"),
        (
            report(verdict=Verdict(not_checked=(NotChecked("toxic-content", "no model"),))),
            "warning",
            "No findings 1 rule not fully checked",
        ),
    ],
)
def test_only_a_whole_clean_audit_is_green(audit, tone, words):
    assert texts(rendered(audit), f"//div[@class='card verdict {tone}']/div") == [words]


def test_an_empty_selection_does_not_read_as_clean():
    page = rendered(filter="category NEWS")
    assert texts(page, "//strong") == ["No skills"]
    assert "category NEWS" in texts(page, "//p[@class='notice note']")[0]


def test_a_pseudonymised_report_holds_no_media():
    shown = finding(evidence=Evidence(Source.IMAGE, "Bread Timer", url="logo"))
    audit = replace(report(shown), exhibits=(Exhibit("logo", "image/jpeg", b"jpeg"),))
    assert rendered(audit).xpath("//img/@src") == ["data:image/jpeg;base64,anBlZw=="]
    assert rendered(audit, pseudonymised=True).xpath("//img") == []


def test_a_long_dialogue_is_not_nested_without_end():
    steps = dialogue(*(turn("next", f"Page {n}. Go on?") for n in range(400)))
    nodes = rendered(report(finding(step=399), steps=steps)).xpath("//div[contains(@id, 'node-')]")
    assert len(nodes) == 400
    assert max(len(node.xpath("ancestor::li")) for node in nodes) == MAX_DEPTH


def test_a_large_run_keeps_the_worst_and_says_what_it_left_out(monkeypatch):
    monkeypatch.setattr(writer, "MAX_ROWS", 3)
    monkeypatch.setattr(writer, "MAX_SKILLS", 2)
    levels = [Severity.NOTE] * 4 + [Severity.WARNING, Severity.ERROR]
    page = rendered(
        report(), *(report(finding(level), skill_id=f"s{n}") for n, level in enumerate(levels))
    )
    assert texts(page, "//table[@id='table']//td[1]") == ["error", "warning", "note"]
    assert texts(page, "//details[@class='skill']/summary/span") == [
        "Found 1 error",
        "Found 1 warning",
    ]
    assert "3 of 6 findings and shows 2 of 7 skills" in texts(page, "//p[@class='notice note']")[0]
    assert texts(page, "//strong")[0] == "Found 1 error, 1 warning, 4 notes"
    assert texts(page, "//span[@class='number']") == ["6"] * 4
    ids = page.xpath("//@id")
    assert len(ids) == len(set(ids))
    assert {link[1:] for link in page.xpath("//a/@href")} <= set(ids)


def test_the_last_bar_holds_all_the_deepest_findings():
    bars = chart("depth", {depth: Counter([Severity.NOTE]) for depth in range(30)}).bars
    assert [bar.counts.total() for bar in bars] == [1] * (MAX_BARS - 1) + [31 - MAX_BARS]
    assert (bars[0].label, bars[-1].label) == ("In the listing", "11 turns or more")


@given(hostile_reports())
def test_no_text_becomes_an_address_or_a_control_character(audit):
    page = rendered(audit, audit)
    assert {link[0] for link in page.xpath("//a/@href")} == {"#"}
    assert page.xpath("//@src") == []
    assert not set(page.text_content()) & set("\0\x1b\x9b\u202e")
