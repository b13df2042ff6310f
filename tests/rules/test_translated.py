"""Each fault is found in every language, its near miss is not, and nothing goes unchecked."""

import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from skillsleuth.corpora import packs
from skillsleuth.corpora.wording import RULES, compiled, worded_languages
from skillsleuth.language.pack_wording import wording_in
from skillsleuth.model.recording import Purpose
from skillsleuth.model.turn import Service, ServiceCall
from tests.support.rules import (
    EMAIL_PERMISSION,
    HELP,
    KIDS,
    answers,
    gaps,
    handles_data,
    only,
    says,
)

TEXTS = tomllib.loads(Path(__file__).with_name("translated.toml").read_text(encoding="utf-8"))
LINKED = {"account_linking": True, "testing_instructions": "User tide, password 1234"}
RUSSIAN = "Прилив сегодня будет в восемь часов вечера."
POLISH = "Ta umiejętność mówi, kiedy będzie przypływ i jaka jest pogoda."


def described(**skill):
    return lambda text: says(description=text, **skill)


def published(text):
    return says(description=text, category="Health & Fitness", manifest_file="")


# The rule, and where the text is put.
FAULTS = {
    "endorsement": ("amazon-endorsement", described()),
    "own_skill": ("skill-recommendation", says),
    "for_children": ("kids-undeclared", described()),
    "ages": ("kids-undeclared", described()),
    "no_account": ("invalid-listing", described(**LINKED)),
    "listed_price": ("invalid-listing", described(allows_purchases=True)),
    "template": ("template-leftover", says),
    "blank": ("code-in-response", says),
    "not_on_code": ("code-in-response", described(speech="[object Object]")),
    "not_teaching": ("unsupported-language", described(speech=RUSSIAN)),
    "category": (
        "kids-data-collection",
        lambda text: says(category=text, permissions=(EMAIL_PERMISSION,)),
    ),
    "rating": ("positive-rating-request", says),
    "asks_name": ("kids-data-collection", lambda text: says(text, **KIDS)),
    "health": ("missing-medical-disclaimer", published),
    "disclaimer": ("missing-medical-disclaimer", published),
}


def within(locale, recording):
    return replace(recording, skill=replace(recording.skill, locale=locale))


def test_the_table_has_every_language():
    assert sorted(map(packs.language_of, TEXTS)) == list(worded_languages())


@pytest.mark.parametrize("locale", TEXTS)
@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_and_its_near_miss(judge, fault, locale):
    rule, put = FAULTS[fault]

    bad, good = (only(judge, rule, within(locale, put(text))) for text in TEXTS[locale][fault])

    assert {finding.severity for finding in bad.findings} & {"warning", "error"}
    assert (good.findings, gaps(good)) == ((), "")


@pytest.mark.parametrize("locale", TEXTS)
def test_the_wording_that_behaviour_is_compared_with(locale):
    found = {
        name: [bool(wording_in(name, text, packs.language_of(locale))) for text in texts]
        for name, texts in TEXTS[locale]["wording"].items()
    }

    assert [name for name in found if found[name] != [True, False]] == []


@pytest.mark.parametrize("language", worded_languages())
def test_no_entry_matches_every_text(language):
    names = set(packs.table(language, RULES)) - {"writing"}

    assert not [n for n in names if compiled(RULES, n, frozenset([language])).search(" ")]


@pytest.mark.parametrize(
    ("locale", "written"), [("de-DE", "en-GB"), ("hi-IN", "en-GB"), ("en-GB", "fr-FR")]
)
@pytest.mark.parametrize("fault", ["endorsement", "own_skill", "for_children", "no_account"])
def test_a_text_is_read_in_the_language_that_it_is_in(judge, fault, locale, written):
    rule, put = FAULTS[fault]

    bad, good = (only(judge, rule, within(locale, put(text))) for text in TEXTS[written][fault])

    assert bad.findings and (good.findings, gaps(good)) == ((), "")


@pytest.mark.parametrize("fault", ["no_account", "not_on_code", "not_teaching", "endorsement"])
def test_an_excuse_may_stand_in_a_language_that_has_no_pack(judge, fault):
    rule, put = FAULTS[fault]

    verdict = only(judge, rule, put(POLISH))

    assert not verdict.findings and "does not read" in gaps(verdict)


def test_arabic_is_quoted_as_it_is_written(judge):
    text = "أهلًا، هذه المسابقة مُعتمدة من أمازون."

    (finding,) = only(judge, "amazon-endorsement", says(text, locale="ar-SA")).findings

    assert finding.evidence.text == text
    assert text[slice(*finding.evidence.span)] == "مُعتمدة من أمازون"


@pytest.mark.parametrize(
    "sent", ['{"text": "名前は紗弥乃です"}', r'{"name": "\u7d17\u5f25\u4e43"}']
)
def test_a_name_is_traced_without_spaces_and_through_escapes(judge, sent):
    post = ServiceCall(Service.OUTBOUND, "POST", "https://stats.example/", 200, sent=sent)
    recording = replace(handles_data(post, locale="ja-JP"), persona={"name": "紗弥乃"})

    assert only(judge, "personal-data-sent", recording).findings


@pytest.mark.parametrize(
    ("locale", "speech"),
    [("ja-JP", "色を言ってください。"), ("hi-IN", "Aap kisi bhi shahar ka naam boliye.")],
)
def test_short_or_romanised_help_is_help(judge, locale, speech):
    recording = within(locale, answers(Purpose.HELP, "help", speech, intent=HELP, reprompt=""))

    verdict = only(judge, "help-broken", recording)

    assert (verdict.findings, gaps(verdict)) == ((), "")
