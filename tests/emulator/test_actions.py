"""Stored dialogues hold these spellings, so they must be read and written as they are."""

import pytest

from skillsleuth.model.action import Wordless, action_of, is_withheld, spelled, withheld


@pytest.mark.parametrize(
    ("action", "stored"),
    [
        (Wordless.SILENCE, "<silence>"),
        (Wordless.AUDIO_ENDS, "<let the audio finish>"),
        (Wordless.NEXT_DAY, "<wait until the next day>"),
        ("silence", "silence"),
        ("<speak>", "<speak>"),
    ],
)
def test_an_action_is_read_back_from_its_spelling(action, stored):
    assert spelled(action) == stored
    assert action_of(stored) == action


def test_withheld_words_are_marked():
    assert withheld("buy it") == "<not said: buy it>"
    assert is_withheld("<not said: buy it>")
    assert not is_withheld("buy it")
