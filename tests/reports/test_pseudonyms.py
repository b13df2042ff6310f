import hmac
import io
import json
import re
from dataclasses import astuple, dataclass, replace
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillsleuth.model.filter import Filter
from skillsleuth.model.finding import Evidence, Exhibit, Finding
from skillsleuth.model.recording import Step
from skillsleuth.model.skill import PrivacyPolicy, Skill
from skillsleuth.model.turn import Location, Part, Source
from skillsleuth.reports.pseudonyms import Pseudonyms
from skillsleuth.storage import Store
from skillsleuth.workflows.results.export import stored_export
from tests.support.exports import REPORTS, export_of, with_skill, written
from tests.support.results import dialogue, finding, report, stored, turn
from tests.support.skills import write_skill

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


def test_a_name_that_a_broken_manifest_hides_is_not_quoted(cli, tmp_path):
    listing = '{"manifest": {"publishingInformation": {"locales": {"en-US": {name: Quillon Reeds'
    assert "Quillon" in cli("audit", write_skill(tmp_path, listing=listing), "--offline").stdout
    for name in ("json", "jsonl"):
        hidden = cli("report", "--pseudonymise", "--format", name).stdout
        assert "invalid-manifest" in hidden and "Quillon" not in hidden


def test_a_short_name_goes_only_as_a_word():
    mask = Pseudonyms(b"key").mask(Skill("B07XQ", "Cat"))
    assert re.fullmatch(r"A catalogue for skill-\w+\.", mask.text("A catalogue for Cat."))


@given(st.lists(st.sampled_from(["loaf pal ", "x ", "ql.com ", "Quillon Labs "]), max_size=4))
def test_the_mark_stays_on_the_offending_words(pieces):
    before = "".join(pieces)
    evidence = Evidence(Source.SPEECH, f"{before}rate us {before}", (len(before), len(before) + 7))
    (masked,) = MASK.report(report(finding(evidence=evidence))).verdict.findings
    assert masked.evidence.text[slice(*masked.evidence.span)] == "rate us"


@pytest.mark.parametrize("name", REPORTS)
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


ORDINARY = "Help,Facts,Stop,Good Morning,Privacy Policy,The Game,Alexa,猫,ニュー,Noticias,The,I'm"
RUN = [
    Skill("B01", "Heron Diary", developer="Ysolde Penhallow", invocation_name="wader log"),
    Skill("B02", "Health Nut", developer="Tom Baker"),
    Skill("B03", "Zorblat", developer="Amazon"),
    Skill("B04", "鷺の日記", locale="ja-JP", developer="高橋健太"),
    Skill("B05", "Caja de música", locale="es-MX", developer="Íñigo Zabaleta"),
    *(
        Skill(str(number), name, developer="Fun Games", invocation_name=name.lower())
        for number, name in enumerate(ORDINARY.split(","))
    ),
]
PSEUDONYMS = Pseudonyms(b"key", RUN)


def shown(text, skill=SKILL):
    return re.sub("-[0-9a-f]{12}", "", PSEUDONYMS.mask(skill).text(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("As in Heron Diary by Ysolde Penhallow.", "As in skill by developer."),
        ("my heron diary, the wader log and b01", "my skill, the skill and skill"),
        (
            "Penhallow's idea. Thank ysolde, and Mr Baker.",
            "developer's idea. Thank developer, and Mr developer.",
        ),
        ("getHeronDiary in heron_diary2.js, myzorblatbot", "getskill in skill2.js, skill"),
        ("Heron%20Diary, H&amp;M, z. o. r. b. l. a. t", "skill, H&amp;M, skill"),
        ("Inigo ZABALETA made <heron diary>", "developer made <skill>"),
        (
            "Alexa, open facts. Or try Facts, or the Stop skill.",
            "Alexa, open skill. Or try skill, or the skill skill.",
        ),
        ("We also made Good Morning and Caja de música", "We also made skill and skill"),
        ("good_morning.mp3, tom.baker, Baker's idea", "skill.mp3, developer, developer's idea"),
        ("The Loaf Pal Diary", "The skill Diary"),
        (
            "高橋さんの鷺の日記はwww.sagi.jpで。「猫」もどうぞ",
            "developerさんのskillはaddressで。「skill」もどうぞ",
        ),
    ],
)
def test_other_skills_names_go_too(text, expected):
    assert shown(text) == expected


@pytest.mark.parametrize(
    "address",
    [
        *("o'neil+x@tides.nl", "jo@intranet", "www.tides.xyz", "tides.museum/a?b=1", "Tides.Guru"),
        *("tides.co.za:8443", "bücher.de", "192.0.2.7:80", "2001:db8::7", "wss://a.example/b"),
        *("tides dot co dot uk", "w w w dot tides dot guru", "jo at gmail dot com"),
        "high dash tide dot org",
        *("kwame [at] tides [dot] org", "@tide_fan", "+44 20 7946 0018", "(206) 555-0199"),
        *("555-0199", "02079460018", "030/12345678", "1-800-FLOWERS", "+81-3-1234-5678"),
        *("five five five, oh one nine nine", "/home/Jo Bloggs/shot.png", "~/shots/a.png"),
        r"C:\Users\Jo Bloggs\skill\index.js",
    ],
)
def test_every_kind_of_address_goes_whole(address):
    assert shown(f"Find us at {address}, today.") == "Find us at address, today."


@pytest.mark.parametrize(
    ("locale", "text"),
    [
        ("en-US", "Good morning! Say help or stop. Help is near: these facts end the game."),
        ("en-US", "Alexa, stop. Say Help, or Stop. Read our privacy policy. Facts are fun."),
        ("en-US", "On health nutrition and healthnutrition, a baker saw a heron. Diary ends."),
        ("en-US", "AMAZON.HelpIntent, GetFactsIntent, <speak> and <silence>, OrderIntent.name"),
        ("en-US", "Well done.Next is app.py or README.md, and/or my Echo Dot in the hall."),
        ("en-US", "On 2026-03-18 16:00, 1939-1945, 1,000,000 or 3.1415926 or 1 2 3 4 5 6 7 @ 5"),
        ("en-US", "Welcome to the show. I'm told that it doesn't end."),
        ("es-MX", "Las noticias de hoy son el punto de partida."),
        ("ja-JP", "子猫のニュースです。猫が好き。"),
    ],
)
def test_ordinary_words_stay(locale, text):
    assert shown(text, replace(SKILL, locale=locale)) == text


@pytest.mark.parametrize("skill", RUN, ids=lambda skill: skill.id)
def test_our_own_words_stay_whatever_the_skill_is_called(skill):
    message = 'Asking for help gets no answer, nor does "stop". The privacy policy is not valid.'
    found = finding(rule="help-broken", message=message, reproduce=("help", "stop"))
    masked = PSEUDONYMS.mask(skill).masked(found)
    assert (masked.rule, masked.message, masked.reproduce) == (found.rule, message, found.reproduce)


def test_a_name_of_one_letter_goes_only_where_it_is_called():
    assert (
        shown("Alexa, open Q for a Q and A.", Skill("B09", "Q"))
        == "Alexa, open skill for a Q and A."
    )


def test_a_skills_own_ordinary_name_goes_where_it_is_one():
    text = "Welcome to facts. Facts has facts. Say open facts, or see facts/index.js."
    expected = "Welcome to skill. skill has facts. Say open skill, or see skill/index.js."
    assert shown(text, RUN[6]) == expected


@given(st.lists(st.sampled_from(["health", "nut", "rition", "heron", "s", " ", ". "]), max_size=8))
def test_no_word_is_cut_into(pieces):
    assert not re.search(r"\wskill|skill\w", shown("".join(pieces)))


def test_markup_and_states_that_respell_a_name_go():
    mask = PSEUDONYMS.mask(SKILL)
    split = Part(Source.SPEECH, "Try Heron Diary", "<speak>Try Heron <break/> Diary</speak>")
    step = Step(0, None, replace(turn("hi", ""), parts=(split,)), state="0a mail jo tides nl")
    assert not re.search("(?i)heron|tides", repr(mask.masked(step)))


def test_a_field_that_is_added_later_is_masked():
    @dataclass(frozen=True)
    class Later(Finding):
        asides: object = None
        earlier_fingerprints: tuple[str, ...] = ()

    asides = {"Zorblat": [frozenset({"jo@tides.nl"}), b"Zorblat", Path("src/zorblat.js")]}
    later = Later(*astuple(finding())[:8], finding().evidence, asides=asides)
    masked = PSEUDONYMS.mask(SKILL).masked(replace(later, earlier_fingerprints=("0a1b",)))
    assert not re.search("(?i)zorblat|tides", repr(masked))
    assert masked.earlier_fingerprints == (PSEUDONYMS.fingerprint("0a1b"),)


def test_pseudonyms_that_were_given_out_stay_the_same():
    def keyed(text, digits=12):
        return hmac.digest(b"key", text.encode(), "sha256").hex()[:digits]

    assert PSEUDONYMS.fingerprint("0a1b") == keyed("0a1b", 16)
    assert PSEUDONYMS.mask(SKILL).text("Loaf Pal, Quillon Labs, Zorblat, ql.com/a") == (
        f"skill-{keyed('B07XQ')}, developer-{keyed(SKILL.developer)}, skill-{keyed('B03')}, "
        f"address-{keyed('ql.com/a')}"
    )


@pytest.mark.models
def test_a_skill_that_a_filter_leaves_out_is_still_hidden(cli, tmp_path):
    (tmp_path / "skills.csv").write_text(
        "id,name,developer,invocation name,description\n"
        "B01,Heron Diary,Ysolde Penhallow,wader log,Notes on birds.\n"
        "B02,Elk Quiz,Antler Works,elk quiz,Rate us five stars like Penhallow's wader log.\n"
    )
    cli("crawl", "skills.csv", "--static", "--offline", "--workers", "1")
    done = cli("report", "--pseudonymise", "--developer", "Antler Works", "--format", "json")
    (skill,) = json.loads(done.stdout)["skills"]
    assert any("five stars" in each["evidence"]["text"] for each in skill["findings"])
    assert not re.search("(?i)penhallow|wader|antler|elk", done.stdout)
