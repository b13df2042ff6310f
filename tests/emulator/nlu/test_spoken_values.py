"""Numbers, dates and times in each language, and that the explorer and the emulator agree."""

import random
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillsleuth.corpora import packs
from skillsleuth.corpora.builtins import slot_examples
from skillsleuth.corpora.personas import persona_for
from skillsleuth.corpora.slots import day_in_words, odd_shapes, phrase
from skillsleuth.emulator.nlu import LocalResolver
from skillsleuth.emulator.nlu.formats import FORMATTED_KINDS, formatted
from skillsleuth.explorer.vocabulary import Vocabulary
from skillsleuth.language.lexicon import lexicon_for
from skillsleuth.model.interaction import UNLISTED_VALUE, Intent, Slot
from tests.support.resolver import NoEngines, listing, model_of, understood

WEDNESDAY = date(2026, 3, 18)
LINES = Path(__file__).with_name("spoken_values.txt").read_text(encoding="utf-8").splitlines()
ROWS = [line.split(" | ") for line in LINES if not line.startswith("#")]
LOCALES = sorted({row[0] for row in ROWS})
TYPES = [*sorted(FORMATTED_KINDS), "Month", "DayOfWeek", "US_STATE", "City", "FirstName", "Color"]


def asking(locale, type_name, types=()):
    """What the explorer may say for a slot, and what the slot then holds."""
    slot = Slot("value", type_name)
    model = model_of(Intent("Give", ("zum {value}",), (slot,)), types=types, locale=locale)
    resolver = LocalResolver(model, NoEngines())

    def heard(words):
        return understood(resolver, f"zum {words}")[1]["value"]

    return Vocabulary(model, persona_for(locale), thorough=True), slot, heard


def test_every_language_has_cases():
    assert {locale[:2] for locale in LOCALES} == set(packs.languages())


@pytest.mark.parametrize("locale", LOCALES)
def test_words_become_what_alexa_sends(locale):
    own = [row[1:] for row in ROWS if row[0] == locale]
    assert [[k, text, formatted(k, text, WEDNESDAY, locale) or "-"] for k, text, _ in own] == own
    for kind, text, value in own:
        assert value == "-" or asking(locale, f"AMAZON.{kind}")[2](text) == value


@pytest.mark.parametrize("locale", LOCALES)
def test_each_example_that_the_explorer_says_is_heard(locale):
    for name in TYPES:
        vocabulary, slot, heard = asking(locale, f"AMAZON.{name}")
        said = {move.words for move in vocabulary.slot_answers("Give.value")} - {UNLISTED_VALUE}
        values = {words: heard(words) for words in said}
        assert len(values) > (name != "phonenumber")
        if name in FORMATTED_KINDS:  # and what the slot held can be said again
            again = (
                vocabulary.in_words(vocabulary.intent("Give"), {"value": v})
                for v in values.values()
            )
            assert [heard(each["value"]) for each in again] == list(values.values())
        for shape in odd_shapes(slot.type):
            assert not shape.phrase or shape.fits(heard(phrase(shape.phrase, locale)))


@pytest.mark.parametrize("locale", LOCALES)
def test_a_value_from_the_code_arrives_as_it_is(locale):
    draw = random.Random(locale).randrange
    days = [date.fromordinal(draw(700_000, 760_000)) for _ in range(20)]
    wanted = {
        "NUMBER": [str(draw(-(10**size), 10**size)) for size in range(1, 12)],
        "DATE": [day.isoformat() for day in days],
        "TIME": [*(f"{draw(24):02}:{draw(60):02}" for _ in range(20)), "MO", "AF", "EV", "NI"],
        "DURATION": [f"PT{draw(1, 500)}{unit}" for unit in "HMS" * 5],
    }
    for name, values in wanted.items():
        vocabulary, slot, heard = asking(locale, f"AMAZON.{name}")
        assert [heard(vocabulary.words_for(slot, value)[0]) for value in values] == values
    heard = asking(locale, "AMAZON.DATE")[2]
    assert [heard(day_in_words(day, locale, with_year=True)) for day in days] == wanted["DATE"]


@pytest.mark.parametrize("language", packs.languages())
def test_a_pack_has_examples_of_the_types_that_english_has(language):
    kinds = packs.table("en", "values")["slots"].keys() - {"alphanumeric"}
    assert kinds <= packs.table(language, "values")["slots"].keys()
    assert len(slot_examples("AMAZON.Month", language)) == 12


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.sampled_from(LOCALES), st.data())
def test_no_run_of_known_words_raises(locale, data):
    known = [" ".join(form) for form in lexicon_for(locale).forms]
    word = st.sampled_from(known) | st.sampled_from(["0", "31", "2199", "9" * 30, "1.5", "24:59"])
    text = " ".join(data.draw(st.lists(word, max_size=5)))
    for kind in FORMATTED_KINDS:
        assert formatted(kind, text, WEDNESDAY, locale) != ""


@pytest.mark.parametrize(
    ("locale", "type_name", "words"),
    [
        ("de-DE", "AMAZON.DayOfWeek", "sonnabend"),
        ("ja-JP", "AMAZON.DayOfWeek", "水曜"),
        ("hi-IN", "AMAZON.DayOfWeek", "friday"),
    ],
)
def test_a_closed_list_takes_other_names(locale, type_name, words):
    assert asking(locale, type_name)[2](words) == words


def test_values_are_found_in_text_without_spaces():
    vocabulary, _, _ = asking("ja-JP", "Dish", [listing("Dish", "カレー", "焼き魚", "本")])
    assert vocabulary.mentioned("日本の焼き魚とカレー、どちらにしますか？") == ["焼き魚", "カレー"]
