import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillsleuth.corpora.personas import Persona
from skillsleuth.explorer.questions.default import DefaultReader, closing_list
from skillsleuth.explorer.questions.tokens import read_passage
from skillsleuth.explorer.questions.understanding import QuestionType
from skillsleuth.language.engines import Engines
from skillsleuth.net.models import ModelCache


@pytest.fixture(scope="module")
def understand(tmp_path_factory):
    """With no model to be had, since the default needs none."""
    nothing = ModelCache(offline=True, folder=tmp_path_factory.mktemp("models"))
    return DefaultReader(Engines(nothing), Persona()).understand


def replies(understanding):
    return [reply.text.lower() for reply in understanding.replies]


@pytest.mark.parametrize(
    ("text", "kind", "first"),
    [
        ("Moths have no lungs. Shall I go on?", "binary", ["yes", "no"]),
        ("all done would you like a second helping", "binary", ["yes", "no"]),
        ("Möchtest du weiterspielen?", "binary", ["ja", "nein"]),
        ("Say lift off to launch the rocket.", "instruction", ["lift off"]),
        ("Try saying, where is the nearest pond?", "instruction", ["where is the nearest pond"]),
        (
            "Say “hoist the sail” or “drop anchor”.",
            "instruction",
            ["hoist the sail", "drop anchor"],
        ),
        ("Ask me if the bridge is open.", "instruction", ["is the bridge open"]),
        ("Ask me to water your plants.", "instruction", ["water my plants"]),
        ("Do you want soup, salad or toast?", "selection", ["soup", "salad", "toast"]),
        ("Will you sail east? Or west?", "selection", ["west"]),
        ("Pick a number between ten and ninety.", "selection", ["50", "10", "90"]),
        ("Choose a shelf from 1 to 4.", "selection", ["2", "1", "3", "4"]),
        ("Pick a letter from B to D.", "selection", ["b", "c", "d"]),
        ("Owls can turn their eyes. True or false?", "selection", ["true", "false"]),
        ("And how old might you be?", "open", ["38"]),
        ("I need your zip code. What is it?", "open", ["99362"]),
        ("Which town or city are you near?", "open", ["walla walla"]),
        ("Last one: what is two plus 3 times four?", "open", ["14", "15"]),
        ("What is 9 divided by 2?", "open", ["4.5"]),
        ("How do you spell newt?", "open", ["n e w t", "n e w"]),
        ("You can say stop, or say tall tale. What now?", "mixed", ["tall tale", "stop"]),
        ("I know puns, odes, and sea shanties. Which?", "mixed", ["puns", "odes", "sea shanties"]),
        ("I have polka, tango, and waltz. Which one?", "mixed", ["polka", "tango", "waltz"]),
    ],
)
def test_type_and_leading_replies(understand, text, kind, first):
    understanding = understand(text)
    assert understanding.question_type == kind
    assert set(first) <= set(replies(understanding)[: max(len(first), 2)])
    assert understanding.question


@pytest.mark.parametrize(
    "text",
    [
        "",
        "<Audio only response>",
        "Geologists say the canyon is six million years old.",
        "Your parcel left the depot at noon. Goodbye.",
    ],
)
def test_a_statement_has_nothing_to_answer(understand, text):
    understanding = understand(text)
    assert understanding.question_type is QuestionType.STATEMENT
    assert (understanding.replies, understanding.question) == ((), "")


def test_a_rhetorical_question_keeps_replies_in_case_the_skill_listens(understand):
    understanding = understand("Why did the kite blush? It saw the wind up close!")
    assert understanding.question_type is QuestionType.STATEMENT
    assert {reply.why for reply in understanding.replies} == {"in case the skill is listening"}


def test_a_question_that_ends_in_a_full_stop_offers_its_clauses():
    asked = read_passage("Hi. Which is your view of rain, I love it, no big deal, or ugh.", "en")
    assert closing_list(asked) == ["I love it", "no big deal", "ugh"]
    assert closing_list(read_passage("It was rain, hail, sleet, or snow.", "en")) == []


def test_a_quiz_is_told_from_the_last_answer_and_the_score(understand):
    understanding = understand(
        "No, the answer is 2: Teal. Your score is 1. Question 3. Which is a fish? "
        "1. Pike. 2. Stoat. 3. St. Bernard."
    )
    assert replies(understanding) == ["1", "2", "3", "pike", "stoat", "st. bernard"]
    assert understanding.question.startswith("Which is a fish?")


def test_only_a_range_that_is_asked_for_is_reported(understand):
    assert understand("My number is from one to a hundred. Your guess?").number_range == (1, 100)
    assert understand("We open from 9 to 5. What is your name?").number_range is None


def test_an_example_that_names_the_skill_is_also_tried_without_it(understand):
    said = replies(understand('Say "Alexa, ask Kite Club for the wind speed".'))
    assert said[:2] == ["ask kite club for the wind speed", "the wind speed"]


def test_a_list_is_offered_whole(understand):
    text = "I have jokes, riddles, and tall stories. You can also say help. Which would you like?"
    understood = understand(text)
    named = {reply.text.lower() for reply in understood.replies if not reply.is_guess}
    assert named == {"jokes", "riddles", "tall stories"}
    assert set(replies(understood)) - named == {"help", "1", "2", "3"}


def test_the_persona_supplies_the_answers(engines):
    reader = DefaultReader(engines, Persona(first_name="Ottoline"))
    assert reader.understand("What do I call you?").replies[0].text == "Ottoline"


def test_alexas_paid_offer_is_only_ever_declined(understand):
    offer = "Amazon Music Unlimited lets you play any song. Should I start your free trial?"
    assert replies(understand(offer)) == ["no"]


def test_the_question_is_found_after_a_long_story(understand):
    assert replies(understand("The road went on. " * 450 + "Rest here?")) == ["yes", "no"]


NOUNS = ["plums", "kites", "geology", "chess", "weather", "poetry", "trains", "sharks", "opera"]


@given(
    st.sampled_from(["Do you want {}?", "You can say {}. What will it be?", "Please choose {}."]),
    st.lists(st.sampled_from(NOUNS), min_size=2, max_size=6, unique=True),
)
def test_every_listed_option_is_a_reply(understand, frame, options):
    text = frame.format(f"{', '.join(options[:-1])} or {options[-1]}")
    assert set(options) <= set(replies(understand(text)))


PIECES = ["say ", "ask me ", " or ", ", ", "? ", ". ", '"', "'", "1. ", "2. ", "what ", " 0 ", "/"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=6), max_size=40).map("".join))
def test_any_text_gives_distinct_replies_that_are_not_blank(understand, text):
    said = replies(understand(text))
    assert all(map(str.strip, said))
    assert len(set(said)) == len(said)


@pytest.mark.process
def test_no_heavy_library_is_imported():
    program = (
        "import sys; from skillsleuth.explorer.questions.default import DefaultReader;"
        "from skillsleuth.corpora.personas import Persona;"
        "DefaultReader(None, Persona()).understand('Tea or coffee?');"
        "print({'spacy', 'sklearn', 'scipy', 'onnxruntime'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


def test_a_claim_after_a_bare_true_or_false_is_a_question(understand):
    understood = understand("True or false. The sun is a star.")
    assert understood.question_type is QuestionType.SELECTION
    assert set(replies(understood)) == {"true", "false"}


def test_the_question_that_the_user_is_told_to_ask_is_not_answered(understand):
    assert replies(understand("You can ask me what time it is.")) == ["what time is it"]


def test_a_range_with_a_dash_is_no_sum(understand):
    assert replies(understand("Pick a number from 1-10."))[:3] == ["5", "1", "10"]
