import io
import re
from dataclasses import replace

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillsleuth.model.filter import Filter
from skillsleuth.model.finding import Evidence, Exhibit
from skillsleuth.model.skill import PrivacyPolicy, Skill
from skillsleuth.model.turn import Location, Source
from skillsleuth.reports.formats import Format
from skillsleuth.reports.pseudonyms import Pseudonyms
from skillsleuth.storage import Store
from skillsleuth.workflows.exporting import stored_export
from tests.support.exports import export_of, with_skill, written
from tests.support.results import dialogue, finding, report, stored, turn

SKILL = Skill(
    "B07XQ", "Bread Timer: Bake Better", developer="Quillon Labs, Inc.", invocation_name="loaf pal"
)
MASK = Pseudonyms(b"key").mask(SKILL)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Alexa, open LOAF PAL.", "Alexa, open skill."),
        ("Bread Timer's BreadTimerIntent in bread_timer.js", "skill's skillIntent in skill.js"),
        ("Made by Quillon Labs.", "Made by developer."),
        ("See https://cdn.quill.example/a?b=1, or ql.com.", "See address, or address."),
        ("Write to jo@mail.org or visit quill dot com", "Write to address or visit address"),
        ("amzn1.ask.skill.12-ab and b07xq", "address and skill"),
        ("Is the bread done? See index.js.", "Is the bread done? See index.js."),
    ],
)
def test_names_and_addresses_go_however_they_are_written(text, expected):
    assert re.sub("-[0-9a-f]{12}", "", MASK.text(text)) == expected


def test_a_short_name_goes_only_as_a_word():
    mask = Pseudonyms(b"key").mask(Skill("B07XQ", "Cat"))
    assert re.fullmatch(r"A catalogue for skill-\w+\.", mask.text("A catalogue for Cat."))


@given(st.lists(st.sampled_from(["loaf pal ", "x ", "ql.com ", "Quillon Labs "]), max_size=4))
def test_the_mark_stays_on_the_offending_words(pieces):
    before = "".join(pieces)
    evidence = Evidence(Source.SPEECH, f"{before}rate us {before}", (len(before), len(before) + 7))
    (masked,) = MASK.report(report(finding(evidence=evidence))).verdict.findings
    assert masked.evidence.text[slice(*masked.evidence.span)] == "rate us"


@pytest.mark.parametrize("name", Format)
def test_no_format_gives_a_name_away(name):
    speech, url = "Rate Bread Timer by Quillon Labs five stars", "https://quillon.example/a.png"
    evidence = Evidence(Source.IMAGE, speech, (0, 8), url, Location("bread-timer/index.js", 1))
    found = finding(message=speech, evidence=evidence)
    named = with_skill(
        report(found, steps=dialogue(turn("open bread timer", speech), turn("yes", speech))),
        developer="Quillon Labs",
        manifest_file="breadtimer/skill.json",
        privacy_policy=PrivacyPolicy(url=url, sha256="ab12" * 16),
    )
    export = export_of(
        replace(named, exhibits=(Exhibit(url, "image/jpeg", b"a picture of its logo"),)),
        chosen=Filter(developers=["Quillon Labs"], text="bread"),
        reviews=[(found.fingerprint, "confirmed", "Told Quillon Labs")],
        pseudonymise=True,
    )
    content = written(name, export)
    if name == "xlsx":
        content = repr(
            [list(s.values) for s in openpyxl.load_workbook(io.BytesIO(content))]
        ).encode()
    assert re.findall(rb"(?i)bread.?timer|quillon|0a1b2c3d|ab12ab12|data:image/jpeg", content) == []
    assert b"five stars" in content
    assert (b"confirmed" in content.lower()) == (name != "jsonl")  # which holds no findings


def test_pseudonyms_are_steady_within_a_database_and_differ_between_two(tmp_path):
    def alias(db):
        with stored_export(db, pseudonymise=True) as export:
            return next(iter(export.reports)).recording.skill.id

    db = tmp_path / "skillsleuth.db"
    stored(tmp_path, report())
    first = alias(db)
    stored(tmp_path, report())
    with Store.open(db) as store:
        assert alias(store) == first
    assert export_of(report(), pseudonymise=True).reports[0].recording.skill.id != first
