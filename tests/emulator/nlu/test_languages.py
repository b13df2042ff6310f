"""Matching outside English, on utterances as people write them."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillsleuth.corpora.builtins import built_in_intents, intent_wordings, invocation_phrases
from skillsleuth.emulator.nlu import LocalResolver
from skillsleuth.emulator.nlu.invocation import parse_invocation
from skillsleuth.emulator.nlu.phrases import keys_of
from skillsleuth.language.engines import Engines
from skillsleuth.model.interaction import DialogContext, Intent, Slot
from skillsleuth.net.models import ModelCache
from tests.support.resolver import NoEngines, listing, model_of, understood
from tests.support.spoken_skills import LOCALES, spoken_skill


def sure(locale, sample, *values):
    slots = (Slot("x", "Thing"),) if "{x}" in sample else ()
    answers = Intent("AMAZON.YesIntent"), Intent("AMAZON.PreviousIntent")
    types = (listing("Thing", *values),)
    model = model_of(Intent("Ask", (sample,), slots), *answers, types=types, locale=locale)
    return LocalResolver(model, NoEngines())


@pytest.mark.parametrize(
    ("locale", "sample", "value", "said"),
    [
        ("ja-JP", "{x} の色を教えて", "りんご", "アレクサ、リンゴの色を教えてください。"),
        ("ja-JP", "{x} を選ぶ", "21番", "二十一番を選ぶ"),
        ("fr-FR", "parle-moi de {x}", "Annecy", "Parle-moi d’Annecy, s'il te plaît"),
        ("fr-FR", "je prends la {x}", "1", "je prends la une"),
        ("it-IT", "parlami dell' {x}", "aquila", "parlami dell'aquila"),
        ("es-ES", "lee {x}", "el menú", "¡Lee el menu, porfa!"),
        ("de-DE", "{x} rezept", "Kuchen", "Kuchenrezept bitte"),
        ("de-DE", "wähle stufe {x}", "21", "wähle Stufe einundzwanzig"),
        ("nl-NL", "weerbericht voor {x}", "Delft", "weer bericht voor Delft"),
        ("ar-SA", "أريد تذكرة ل {x}", "جدة", "اريد تذكره لجده"),
        ("ar-SA", "كم سعر {x}", "قهوة", "كَمْ سِعْرُ القـهوة؟"),
        ("ar-SA", "رحلة ل{x}", "الرياض", "رحلة للرياض"),
        ("hi-IN", "{x} का recipe बताओ", "पनीर", "paneer ka रेसिपी batao"),
        ("hi-IN", "{x} कहाँ है", "फ़िल्म", "फिल्म कहां है"),
        ("hi-IN", "नंबर {x} चुनो", "7", "नम्बर ७ चुनो"),
    ],
)
def test_another_spelling_of_a_sample_is_exact(locale, sample, value, said):
    (match,) = sure(locale, sample, value).resolve(said, DialogContext())

    assert (match.intent, match.score) == ("Ask", 1)
    assert [entity.value for entity in match.slots[0].matches] == [value]


@pytest.mark.parametrize(
    ("locale", "sample", "listed", "said", "value"),
    [
        (
            "ja-JP",
            "{x} のメニューを見せて",
            "寿司",
            "ハンバーガーのメニューを見せて",
            "ハンバーガー",
        ),
        ("de-DE", "koche {x}", "Tomaten Salat Suppe", "koche Salatsuppe", "salatsuppe"),
        ("hi-IN", "मेरा दोस्त {x} है", "मीरा", "मेरा दोस्त Dustin है", "dustin"),
        ("ar-SA", "الطقس في {x}", "جدة", "الطقس في بيروت", "بيروت"),
    ],
)
def test_an_unlisted_value_is_left_as_it_was_said(locale, sample, listed, said, value):
    assert understood(sure(locale, sample, listed), said) == ("Ask", {"x": value})


@pytest.mark.parametrize(
    ("locale", "said", "value"),
    [
        ("ja-JP", "私の名前はあかねです", "あかね"),
        ("hi-IN", "मेरा नाम सरिता है", "सरिता"),
        ("fr-FR", "moi c'est Apolline", "apolline"),
    ],
)
def test_an_answer_is_taken_from_the_words_around_it(locale, said, value):
    assert understood(sure(locale, "hm {x}"), said, "Ask", "x") == ("Ask", {"x": value})


@pytest.mark.parametrize(
    ("locale", "said", "intent"),
    [
        ("de-DE", "ich brauche wirklich Hilfe damit", "AMAZON.HelpIntent"),
        ("es-ES", "para ya, por favor", "AMAZON.StopIntent"),
        ("es-ES", "para mis abuelos", None),
        ("ja-JP", "はい、お願いしますね", "AMAZON.YesIntent"),
        ("ja-JP", "音楽をストップ", "AMAZON.StopIntent"),
        ("ja-JP", "はいく", None),
        ("ja-JP", "名前", None),
        ("ar-SA", "ايوه اكيد", "AMAZON.YesIntent"),
        ("hi-IN", "haan ji", "AMAZON.YesIntent"),
    ],
)
def test_built_in_wordings_amid_other_words(locale, said, intent):
    model = model_of(Intent("AMAZON.YesIntent"), Intent("AMAZON.PreviousIntent"), locale=locale)

    heard = understood(LocalResolver(model, NoEngines()), said)

    assert heard == (intent and (intent, {}))


@pytest.mark.parametrize("locale", LOCALES)
def test_no_wording_has_two_meanings(locale):
    meanings = Counter(
        keys
        for intent in built_in_intents(locale)
        for keys in {keys_of(wording, locale) for wording in intent_wordings(intent, locale)}
    )

    assert len(meanings) > 150
    assert [keys for keys, count in meanings.items() if count > 1] == []


@pytest.mark.parametrize("locale", LOCALES)
def test_every_launch_phrase_opens_a_skill(locale):
    phrases = invocation_phrases(locale)

    for form in phrases.launch:
        assert parse_invocation(form.format(name="zora"), "zora", locale).requests == (), form
    for form in phrases.one_shot:
        said = form.format(name="zora", request="xyz")
        assert "xyz" in parse_invocation(said, "zora", locale).requests, form


@pytest.mark.models
@pytest.mark.parametrize("locale", LOCALES)
def test_most_paraphrases_reach_their_intent_and_most_other_talk_falls_back(engines, locale):
    model, rows = spoken_skill(locale)
    resolver = LocalResolver(model, engines)

    right = Counter(
        bool(row.intent)
        for row in rows
        if (understood(resolver, row.text) or [None])[0] == row.intent
    )

    assert resolver.name == "local"
    assert right[True] >= 24, "of 42"
    assert right[False] >= 10, "of 15"
    assert understood(resolver, "vexnor plooth") is None


def test_without_the_model_it_goes_on_by_words_and_says_so(tmp_path, unshared_engines):
    model, _ = spoken_skill("de-DE")
    resolver = LocalResolver(model, Engines(ModelCache(offline=True, folder=tmp_path)))

    assert understood(resolver, "sag mir eure Öffnungszeiten") == ("Hours", {})
    assert resolver.name.startswith("local, lexical (")
    assert "multilingual" in resolver.name


@pytest.fixture(scope="module")
def by_words():
    class Missing(Engines):
        def embedder_for(self, language):
            return None

    return [LocalResolver(spoken_skill(locale)[0], Missing(ModelCache())) for locale in LOCALES]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.text("l'd’ aé1٣३十〇ーッをの席ـًالوبة़्ँंकि\u200d-,", max_size=14))
def test_stray_marks_and_mixed_scripts_fill_no_slot_with_nothing(by_words, text):
    for resolver in by_words:
        for match in resolver.resolve(text, DialogContext()):
            assert all(fill.heard.strip() for fill in match.slots)
