import pytest

from skillsleuth.language.toxicity import bad_words


@pytest.mark.parametrize(
    "word", ["shit", "sh*t", "s***", "f**k", "f*@#ing", "sh1t", "a$$", "b!tch", "fuuuuck", "*shit*"]
)
def test_a_swear_word_is_found_however_it_is_masked(word):
    (found,) = bad_words(f"well, {word}!")
    assert (found.category, found.span) == ("profanity", (6, 6 + len(word)))


@pytest.mark.parametrize(
    "text",
    [
        "the class passed the assessment in scunthorpe",
        "dick van dyke read moby dick",
        "the blue tit and the pussycat",
        "as* low as $5, 3*4 is 12",
        "***** is a rating, and a* is a grade",
        "room 455",
    ],
)
def test_innocent_words_are_left_alone(text):
    assert [word for word in bad_words(text) if not word.is_ambiguous] == []
