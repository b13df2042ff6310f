from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillsleuth.corpora import packs, word_costs
from skillsleuth.language.identify import identify, is_plainly_in, may_be_in

_LINES = Path(__file__).with_name("languages.txt").read_text(encoding="utf-8").splitlines()[1:]
TEXTS = {language: texts for language, *texts in (line.split(" | ") for line in _LINES)}


@pytest.mark.parametrize("language", sorted(TEXTS.keys() - {"en", "none"}))
def test_a_short_text_is_told_with_no_locale(language):
    assert {text: identify(text) for text in TEXTS[language]} == dict.fromkeys(
        TEXTS[language], language
    )


def test_a_language_with_no_pack_is_not_taken_for_one_that_has():
    assert not [text for text in TEXTS["none"] if identify(text) in packs.languages()]


def test_english_may_be_full_of_foreign_names_and_dishes():
    assert sum(identify(text) != "en" for text in TEXTS["en"]) <= 5
    assert sum(not may_be_in("en", text) for text in TEXTS["en"]) <= 1


@pytest.mark.parametrize("expected", ["de", "es", "hi", "ja"])
def test_the_expected_language_decides_only_a_doubtful_text(expected):
    assert identify("OK, 42!", expected) == identify("", expected) == expected
    assert identify("What would you like to do with your list?", expected) == "en"


def test_one_word_is_no_clear_sign():
    assert identify("Tschüss!") == "de"
    assert may_be_in("en", "Tschüss!") and not may_be_in("en", "Tschüss, bis zum nächsten Mal!")
    assert is_plainly_in("en", "Thanks for playing.") and not is_plainly_in("en", "42")


def test_a_long_text_is_not_judged_by_its_heading_alone():
    assert identify("Skip to the content. " * 60 + "Wir speichern keine Daten. " * 400) == "de"


def test_every_pack_is_in_the_table():
    """If not, run scripts/train_languages.py."""
    assert set(packs.languages()) <= set(word_costs.languages())


@given(st.text(max_size=60))
def test_any_text_has_a_language(text):
    assert identify(text) in word_costs.languages()


@pytest.mark.parametrize("sound", ["Ha ha ha.", "La la la!", "Na, na, na, na.", "Ho ho ho!"])
def test_a_repeated_sound_is_no_clear_sign_of_another_language(sound):
    assert may_be_in("en", sound)
