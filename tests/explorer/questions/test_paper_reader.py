import pytest

from skillsleuth.corpora.personas import Persona
from skillsleuth.explorer.questions.paper import PaperReader, keyword_vector
from skillsleuth.explorer.questions.signatures import SignatureClassifier
from skillsleuth.explorer.questions.understanding import QuestionType


@pytest.fixture(scope="module")
def reader(engines):
    return PaperReader(engines, Persona())


def test_the_worked_example_of_appendix_b():
    corpus = ["WRB JJ VBP PRP", "VBP PRP VB TO VB", "MD PRP VB IN DT NN"]
    classifier = SignatureClassifier([tuple(c.split()) for c in corpus], ["open", *["binary"] * 2])
    # Four patterns are shared, of the target's fifteen.
    assert classifier.classify(("WRB", "JJ", "VBZ", "PRP", "NN")) == ("open", 4 / 15)
    assert classifier.classify(()) == ("statement", 0)


def test_a_keyword_scores_its_mean_similarity_to_the_words():
    assert keyword_vector(["left", "quay"], "Left lift").tolist() == [0.875, 0]


@pytest.mark.parametrize(
    ("text", "kind", "replies"),
    [
        ("Do you want to play a game?", "binary", ["yes", "no"]),
        ("How old is your mother?", "open", ["38"]),
        ("Choose a number between 1 and 3?", "selection", ["2", "1", "3"]),
        ("Do you want to eat, run, or watch TV?", "selection", ["eat", "run", "watch TV"]),
        ("Goodbye!", "statement", []),
        ("", "statement", []),
    ],
)
def test_from_text_to_replies(reader, text, kind, replies):
    understanding = reader.understand(text)
    assert understanding.question_type == kind
    assert [reply.text for reply in understanding.replies] == replies


def test_talk_before_a_question_does_not_change_its_type(reader):
    talk = "The harbour froze in 1947, and skaters crossed it for a week. " * 3
    asked = {"Do you want to play a game?": "binary", "How old is your mother?": "open"}
    assert {each: reader.understand(talk + each).question_type for each in asked} == asked


def test_the_mixed_question_of_table_1(reader):
    text = "There are A, B, and C to choose from. Which one do you want?"
    assert reader.understand(text).question_type == "mixed"


@pytest.mark.parametrize(
    ("kind", "text", "replies"),
    [
        ("instruction", "Ask me to hum, or say quiet to stop.", {"hum", "quiet"}),
        ("selection", "Do you want to eat, run, or watch TV?", {"eat", "run", "watch TV"}),
        ("selection", "Do you prefer tea or coffee?", {"tea", "coffee"}),
        ("selection", "Which swims? A. Eel. B. Emu.", {"a", "b"}),
        ("mixed", "The path goes left and right. Which way?", {"left", "right"}),
    ],
)
def test_each_answerer(reader, kind, text, replies):
    assert {reply.text for reply in reader.answer(QuestionType(kind), text, text)} == replies
