from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillsleuth.corpora.equivalence import labelled_pairs
from skillsleuth.phrasing.equivalence import load_equivalence
from skillsleuth.phrasing.equivalence.framing import core, plain_words


@pytest.fixture(scope="module")
def judge(engines):
    return load_equivalence(engines)


@pytest.mark.parametrize(
    ("seed", "paraphrase"),
    [
        ("register my birthday", "save my date of birth"),
        ("turn off the lamp on the desk", "turn the desk lamp off"),
        ("set a timer for 25 minutes", "I'd like a twenty-five minute timer, please"),
        ("wake me at 7:30 pm", "wake me up at seven thirty p.m."),
        ("take me from Rome to Milan", "take me to Milan from Rome"),
        ("tell me a joke", "why don't you tell me a joke, if you don't mind"),
        ("delete my home address", "don't keep my home address"),
        ("I was born in March", "my birthday is in March"),
        ("start the game", "start game"),
        ("where can I buy stamps", "which shops sell stamps"),
        ("find a cafe", "can u find a café"),
    ],
)
def test_other_words_for_the_same_request_are_accepted(judge, seed, paraphrase):
    assert judge.scores([(seed, paraphrase)])[0] >= judge.threshold


@pytest.mark.parametrize(
    ("seed", "paraphrase", "kind"),
    [
        ("save my birthday", "delete my birthday", "opposite"),
        ("turn on the lamp on the desk", "turn the lamp on the desk off", "opposite"),
        ("subscribe to the channel", "unsubscribe from the channel", "opposite"),
        ("when is the concert", "where is the concert", "opposite"),
        ("where can I buy stamps", "where can I sell stamps", "opposite"),
        ("send the report", "never send the report", "negation"),
        ("set a timer for 25 minutes", "set a timer for twenty minutes", "changed"),
        ("set it to 2.5", "set it to 5.2", "changed"),
        ("book it for Monday", "book it for Tuesday", "changed"),
        ("call Amara", "call Ingrid", "changed"),
        ("tell me a joke", "tell him a joke", "changed"),
        ("take me from Rome to Milan", "take me from Milan to Rome", "reversed"),
        ("convert miles to kilometres", "convert kilometres to miles", "reversed"),
        ("show my orders", "cancel my orders", "deed"),
        ("order a tea with lemon", "order a tea", "dropped"),
        ("read the news", "read the news from yesterday", "added"),
        ("order a large coffee", "order a coffee", "edited"),
        ("how tall is the tower", "the tower is very tall", "answer"),
        ("is the ferry busy", "the ferry seems busy", "answer"),
        ("list the red wines", "how many red wines are there", "question"),
        ("open the calendar", "open the calender", "spelling"),
        ("find a quiet room", "find a quite room", "spelling"),
        ("read a poem", "can you reads a poem", "grammar"),
    ],
)
def test_a_changed_request_is_rejected_for_its_reason(judge, seed, paraphrase, kind):
    (judgement,) = judge.judgements([(seed, paraphrase)])
    assert judgement.score < judge.threshold
    assert kind in [doubt.kind for doubt in judgement.doubts]


def test_the_shipped_weights_fit_the_corpus(judge):
    pairs = list(labelled_pairs())[::3]
    scores = judge.scores([pair[:2] for pair in pairs])
    outcomes = Counter(
        (pair.label == "same", score >= judge.threshold)
        for pair, score in zip(pairs, scores, strict=True)
    )
    assert outcomes[True, True] > 3 * outcomes[True, False]
    assert outcomes[False, False] > 5 * outcomes[False, True]


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("Alexa, could you please play jazz for me?", "play jazz"),
        ("I was wondering if you could tell me what’s on", "what is on"),
        ("please", "please"),
        ("add one hundred and five to the twenty-first", "add 105 to the 21"),
        ("wait a second", "wait a second"),
    ],
)
def test_the_frame_is_taken_off(text, asked):
    assert core(plain_words(text)) == asked


PIECES = ["please", "turn", "on", "not", "to", "the", "one", "7:00", "-", "?", "²", "\ud800", "灯"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=6).map(" ".join) | st.text(max_size=12)


@given(TEXTS, TEXTS)
def test_any_two_texts_get_a_score(judge, seed, paraphrase):
    assert 0 <= judge.scores([(seed, paraphrase)])[0] <= 1


def test_the_extremes(judge):
    long = "play it " * 100_000
    assert judge.scores([("", ""), ("stop", "?"), ("Stop!", "stop"), (long, long)]) == [0, 0, 1, 1]
    assert judge.scores([]) == []
