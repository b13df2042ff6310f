"""No format lets an audit that was cut short, or an unfinished run, pass for a clean one."""

import io
import zipfile
from dataclasses import replace

import pytest

from skillsleuth.model.filter import Filter
from skillsleuth.model.recording import Status
from skillsleuth.reports.formats import Format
from tests.support.exports import REPORTS, export_of, with_skill, written
from tests.support.results import report

UNHEARD = report(status=Status.PARTIAL, problem="the oven never answered")


def text_of(name, export):
    content = written(name, export)
    if name != Format.XLSX:
        return content.decode()
    with zipfile.ZipFile(io.BytesIO(content)) as book:
        return book.read("xl/worksheets/sheet1.xml").decode()


@pytest.mark.parametrize("name", REPORTS)
def test_a_partial_audit_says_why(name):
    assert "never answered" in text_of(name, export_of(UNHEARD))


@pytest.mark.parametrize("name", REPORTS)
@pytest.mark.parametrize("skills", [1, 2])
def test_an_unfinished_run_says_how_far_it_got(name, skills):
    export = export_of(*(report(skill_id=f"s{number}") for number in range(skills)))
    assert "unfinished" not in text_of(name, export)
    citation = replace(export.citation, unfinished="2 of 90 skills; unfinished")
    page = text_of(name, replace(export, citation=citation))
    assert "2 of 90 skills" in page
    assert 'verdict good"' not in page.partition('<details class="skill"')[0]
    assert '"executionSuccessful": true' not in page


@pytest.mark.parametrize("name", REPORTS)
def test_a_filter_does_not_hide_a_failed_audit(name):
    whole = with_skill(report(skill_id="other"), developer="Ovens")
    export = export_of(UNHEARD, whole, chosen=Filter(developers=["Ovens"]))
    assert "failed or partial" in text_of(name, export)
