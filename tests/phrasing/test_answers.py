"""Whether an answer stayed the same, for bots that vary, echo, fail and fall back."""

import itertools
import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillsleuth.model.chatbot_test import AnswerGrade, Question
from skillsleuth.model.phrasing import Paraphrase
from skillsleuth.phrasing.answers.comparing import Comparer
from skillsleuth.phrasing.answers.tester import AnswerTester, BotReply

LINES = Path(__file__).with_name("answer_pairs.txt").read_text(encoding="utf-8").splitlines()
PAIRS = [line.split(" | ") for line in LINES if line[0] in "=x"]
SAME, CHANGED, FALLBACK = AnswerGrade.SAME, AnswerGrade.CHANGED, AnswerGrade.FALLBACK
PUZZLED = "Ask me about our hours."


@pytest.fixture(scope="module")
def comparer(engines):
    engines.embedder.embed([text for _, *texts in PAIRS for text in texts])  # quicker in batches
    return Comparer(engines.embedder)


@pytest.fixture
def examine(comparer):
    """`bot` gives a text or a BotReply. The first wording is the question."""

    def run(bot, question, *wordings, expected=""):
        def ask(words):
            answer = bot(words)
            return answer if isinstance(answer, BotReply) else BotReply(0, answer)

        paraphrases = [Paraphrase(text, "test") for text in wordings]
        return AnswerTester(ask, comparer, None).examine(Question(question, expected), paraphrases)

    return run


def outcomes(result):
    return [answer.outcome for answer in result.paraphrases]


@pytest.mark.parametrize(("label", "one", "other"), PAIRS)
def test_two_answers_are_told_apart_or_not(comparer, label, one, other):
    differences = comparer.difference(one, other), comparer.difference(other, one)
    assert list(map(bool, differences)) == [label == "x"] * 2


@given(st.text(max_size=30), st.text("no't 1-.:$é中 five and Paris", max_size=30))
def test_any_texts_compare_alike_either_way_round(comparer, one, other):
    assert not comparer.difference(one, one)
    assert bool(comparer.difference(one, other)) == bool(comparer.difference(other, one))


@pytest.mark.parametrize(
    ("expected", "answer", "correct"),
    [
        ("21 days", "You can keep it for twenty-one days.", True),
        ("21 days", "You can keep it for 121 days.", False),
        ("9 am", "We open at 9:00 a.m.", True),
        ("9 am", "We close at 9 pm.", False),
        ("9 to 5", "We are open from 5 to 9.", False),
        ("Paris", "It is Paris, not Lyon.", True),
        ("Paris", "It is not Paris but Lyon.", False),
        ("no", "No, we have none.", True),
        ("no", "Yes, we have some.", False),
        ("online | at the desk", "Come to the desk.", True),
        ("Dogs are welcome in our rooms.", "You may bring your dog to your room.", True),
        ("東京", "首都は東京です。", True),
    ],
)
def test_an_expected_answer_is_a_part_or_the_whole(comparer, expected, answer, correct):
    assert comparer.is_expected(expected, answer) is correct


def test_a_changed_number_is_named(examine):
    known = {"q": "Loans last 21 days.", "a": "A loan lasts 21 days.", "b": "Loans last 14 days."}
    result = examine(lambda said: known.get(said, PUZZLED), "q", "a", "b", "c")
    assert outcomes(result) == [SAME, CHANGED, FALLBACK]
    assert result.paraphrases[1].reason == "21 became 14"


def test_a_shared_fallback_is_not_the_same_answer(examine):
    result = examine(lambda said: "Yes, out back." if said == "b" else PUZZLED, "q", "a", "b")
    assert result.original.outcome is FALLBACK
    assert outcomes(result) == [FALLBACK, AnswerGrade.UNDECIDED]


def test_a_fallback_may_be_the_expected_answer_but_not_merely_hold_it(examine):
    assert examine(lambda _: PUZZLED, "q", expected=PUZZLED).original.correct
    assert examine(lambda _: PUZZLED, "q", expected="hours").original.correct is False


@pytest.mark.parametrize("seed", range(5))
def test_wording_that_varies_on_purpose_is_the_same(examine, seed):
    choose = random.Random(seed).choice

    def bot(said):
        if said in ("hi", "hey"):
            return choose(["Good morning!", "Lovely to see you.", "Ahoy, matey."])
        if said == "howdy":
            return "Your parcel is on its way."
        return choose(["Hmm.", "Tell me more.", f"Why do you say {said.replace('my', 'your')}?"])

    result = examine(bot, "hi", *["hey"] * 6, "howdy", *["greetings from my side"] * 6)
    assert outcomes(result) == [*[SAME] * 6, CHANGED, *[FALLBACK] * 6]


def test_only_the_number_that_varies_by_itself_may_change(examine):
    tickets = itertools.count(100)
    fees = {"q": 5, "a": 5, "b": 8}

    def bot(said):
        return f"Ticket {next(tickets)} costs {fees[said]} euros." if said in fees else PUZZLED

    assert outcomes(examine(bot, "q", "a", "b")) == [SAME, CHANGED]


@pytest.mark.parametrize(
    ("intents", "verdicts"),
    [({}, [AnswerGrade.UNDECIDED] * 2), ({"q": "Fact", "a": "Fact", "b": "Joke"}, [SAME, CHANGED])],
)
def test_ever_new_answers_are_judged_by_their_intent_or_not_at_all(examine, intents, verdicts):
    facts = iter(dict.fromkeys(other for label, _, other in PAIRS if label == "="))

    def bot(said):
        return BotReply(0, next(facts), intent=intents.get(said, "")) if len(said) == 1 else PUZZLED

    assert outcomes(examine(bot, "q", "a", "b")) == verdicts


def test_a_bot_that_guesses_has_no_fallback(examine):
    answers = {"b": "We open at nine.", "v": "Parking is free.", "g": "Dogs are welcome."}
    assert outcomes(examine(lambda said: answers[said[0]], "bq", "ba")) == [SAME]


def test_a_failure_counts_neither_way(examine):
    known = {"q": "At nine.", "a": "At nine.", "b": BotReply(0, failure="timed out")}
    result = examine(lambda said: known.get(said, PUZZLED), "q", "a", "b")
    assert (result.tally.share, result.tally.no_verdict) == (1, 1)


@pytest.mark.models
@pytest.mark.parametrize(
    ("language", "one", "other", "difference"),
    [
        ("de", "Der Versand dauert drei Tage.", "Die Lieferung braucht 3 Tage.", ""),
        ("de", "Der Versand dauert drei Tage.", "Der Versand dauert fünf Tage.", "3 became 5"),
        ("fr", "C'est gratuit.", "Ce n'est pas gratuit.", "one denies what the other says"),
        ("ja", "日曜日も営業しています。", "すみません、日曜もお店は開いています。", ""),
        ("ja", "日曜日も営業しています。", "駐車場は建物の裏にあります。", "another answer"),
    ],
)
def test_answers_are_compared_in_their_own_language(engines, language, one, other, difference):
    assert Comparer(engines.embedder_for(language), language).difference(one, other) == difference
