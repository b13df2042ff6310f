import re
from collections import Counter

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from skillsleuth.corpora import phrasing as lexicon
from skillsleuth.model.interaction import SLOT_REFERENCE
from skillsleuth.model.phrasing import Seed
from skillsleuth.phrasing.generators.forms import FormsGenerator
from skillsleuth.phrasing.generators.forms.indirect_questions import embed
from skillsleuth.phrasing.generators.forms.parsing import UtteranceKind, parse_seed
from skillsleuth.phrasing.generators.forms.synonyms import other_verbs, other_words
from skillsleuth.phrasing.generators.forms.utterance import read_utterance
from skillsleuth.phrasing.generators.vocabulary import is_base_verb

SIX_FORMS = {"interrogative", "polite", "indirect", "imperative", "inquisitive", "exploratory"}
SHAPES = set(
    "any none noun short plain definite indefinite plural pronoun verb slot number".split()
)
VALUES = {"n": "five", "city": "lisbon", "item": "rice", "reply": "yes"}
SEEDS = [
    "tell me a riddle",
    "set timer for {n} minutes",
    "turn the porch light off",
    "put {item} on my shopping list",
    "when does the ferry to {city} leave",
    "is the side gate locked",
    "I grew up in {city}",
    "i want to become a pilot",
    "don't text me at night",
    "the green one",
    "{city}",
    "before {n}",
    "for a proverb",
]


@pytest.fixture(scope="module")
def paraphrase(engines):
    generator = FormsGenerator(engines)
    return lambda text, **more: list(generator.paraphrases(Seed(text, values=VALUES, **more)))


@pytest.fixture(scope="module")
def said(paraphrase):
    return lambda text, **more: [found.text for found in paraphrase(text, **more)]


@pytest.mark.parametrize(
    ("seed", "kind", "core"),
    [
        ("book table for two", UtteranceKind.ACTION, "book a table for two"),
        ("could you please water the ferns", UtteranceKind.ACTION, "water the ferns"),
        ("to reset password", UtteranceKind.ACTION, "reset my password"),
        ("Read me a Poem please", UtteranceKind.COMMAND, "read me a poem"),
        ("help me sleep", UtteranceKind.COMMAND, "help me sleep"),
        ("let me know when it lands", UtteranceKind.COMMAND, "let me know when it lands"),
        ("climb the ladder", UtteranceKind.MOVE, "climb the ladder"),
        ("I'd like to lose weight", UtteranceKind.WISH, "lose weight"),
        ("send no alerts", UtteranceKind.PROHIBITION, "send any alerts"),
        ("whats on tonight", UtteranceKind.QUESTION, "what is on tonight"),
        ("do owls migrate", UtteranceKind.QUESTION, "do owls migrate"),
        ("Can I pay by cheque?", UtteranceKind.QUESTION, "can i pay by cheque"),
        ("do you know where my keys are", UtteranceKind.QUESTION, "where my keys are"),
        ("that the oven is hot", UtteranceKind.STATEMENT, "the oven is hot"),
        ("that's wrong", UtteranceKind.STATEMENT, "that is wrong"),
        ("for a proverb", UtteranceKind.THING, "a proverb"),
        ("order history", UtteranceKind.ANSWER, "order history"),
        ("for {n} people", UtteranceKind.DETAIL, "for {n} people"),
    ],
)
def test_a_seed_is_read_for_what_it_is(seed, kind, core):
    parsed = parse_seed(read_utterance(Seed(seed, values=VALUES)))
    assert (parsed.kind, parsed.text) == (kind, core)


@pytest.mark.parametrize(
    ("question", "clause"),
    [
        ("when does the museum open", "when the museum opens"),
        ("how much did i spend", "how much i spent"),
        ("what is the area of peru", "what the area of peru is"),
        ("what is the moon made of", "what the moon is made of"),
        ("what is my credit rating", "what my credit rating is"),
        ("how far is the beach from here", "how far the beach is from here"),
        ("how many eggs are in the fridge", "how many eggs are in the fridge"),
        ("which is bigger", "which is bigger"),
        ("what happens if i do not pay", "what happens if i do not pay"),
        ("how do i pay", "how to pay"),
        ("why is my bill so high", "why my bill is so high"),
        ("has my parcel arrived", "if my parcel has arrived"),
        ("is there a lift", "if there is a lift"),
        ("is the flight to oslo on time", None),
        ("isn't it open", None),
    ],
)
def test_an_embedded_question_has_a_statements_order(question, clause):
    assert embed(question, lambda words: set()) == clause


def test_the_tagger_settles_which_word_is_the_verb(said):
    assert any("if my plan covers travel" in text for text in said("Does my plan cover travel?"))


@pytest.mark.parametrize(
    ("action", "fitting", "unfitting"),
    [
        ("start the podcast", "play the podcast", "switch on the podcast"),
        ("start the dryer", "switch on the dryer", "play the dryer"),
        ("close the gate", "shut the gate", "delete the gate"),
        ("close my account", "delete my account", "shut my account"),
        ("turn it off", "switch it off", "switch off it"),
        ("turn the fan on", "switch on the fan", "enable the fan"),
    ],
)
def test_a_verbs_synonyms_depend_on_its_object(action, fitting, unfitting):
    others = other_verbs(action, {}, verb_first=True)
    assert fitting in others
    assert unfitting not in others


def test_a_noun_keeps_its_number_and_article_and_a_compound_stays_whole():
    assert other_words("two movies") == ["two films"]
    assert "an interesting fact" in other_words("a fact")
    assert other_words("the movie ticket") == other_words("what does movie mean") == []


@pytest.mark.parametrize("seed", SEEDS)
def test_every_kind_of_seed_gets_twenty_valid_samples(said, seed):
    found = said(seed)
    assert len(set(found)) == len(found) >= 20
    for text in found:
        assert sorted(SLOT_REFERENCE.findall(text)) == sorted(SLOT_REFERENCE.findall(seed))
        assert re.fullmatch(r"[a-z'{}]+( [a-z'{}]+)*", text)
        assert not re.search(r"\b(\w+) \1\b", text)
    assert found == said(seed)


def test_the_first_ones_vary_in_form_and_vocabulary(paraphrase):
    first = paraphrase("tell me a riddle")[:20]
    assert {found.form for found in first} == SIX_FORMS
    assert sum("tell me a riddle" in found.text for found in first) <= 5
    assert max(Counter(tuple(found.text.split()[:2]) for found in first).values()) <= 3


@pytest.mark.parametrize(
    ("seed", "kept"),
    [
        ("don't delete my photos", r"n't|\bnot\b|no need"),
        ("the towels are not dry", r"are not dry"),
        ("transfer $1,250.50 to savings before 5:30", r"\$1,250\.50 to savings before 5:30"),
        ('Who directed "The Kid"?', r"the kid"),
        ("find a shop near Movie Park", r"movie park"),
        ("send a note saying buy a couch", r"saying buy a couch"),
        ("{reply} the bins are full", r"^\{reply\} "),
        ("My card broke. Where do I get one?", r"^my card broke "),
        ("If I leave early, do I get a refund?", r"^if i leave early "),
    ],
)
def test_what_constrains_a_request_is_untouched(said, seed, kept):
    found = said(seed)
    assert found
    assert [text for text in found if not re.search(kept, text)] == []


def test_the_assistants_part_is_never_given_to_the_user(said):
    for found in map(said, ("tell me a riddle", "remind me to stretch")):
        assert found
        assert not any(re.search(r"(i want to|let's|can i) (tell|remind) me", t) for t in found)


def test_a_bare_slot_is_said_as_its_intent_suggests(said):
    assert "my guess is {n}" in said("{n}", intent="GuessIntent")
    assert "my guess is {n}" not in said("{n}", intent="SeatIntent")


def test_another_intents_sample_is_no_paraphrase(said):
    first = said("start the dryer")[0]
    assert first not in said("start the dryer", rivals=(first.title(),))


@pytest.mark.parametrize("seed", ["", " ?! ", "erzähl mir einen witz", "天気を教えて", "go " * 500])
def test_what_is_not_an_english_utterance_gets_none(said, seed):
    assert said(seed) == []


WORDS = """what how is do don't i you me to for that the a no please can want let's play set
take off {n} {city} {reply} {n}'s song if and Paris 7 , ? . " ' <it> {#0} {
of as every random""".split()


def test_any_text_keeps_its_slots(said):
    with_slots = []

    @given(st.lists(st.sampled_from(WORDS), max_size=7).map(" ".join) | st.text(max_size=30))
    @example("play {n} songs for {city}")
    @example("play {#0} for Paris")
    def check(seed):
        slots = sorted(SLOT_REFERENCE.findall(seed))
        for text in said(seed):
            assert sorted(SLOT_REFERENCE.findall(text)) == slots
            with_slots.extend(slots)

    check()
    assert with_slots


def test_the_notation_expands_nested_choices():
    assert set(lexicon.expand("[(go|run) to] bed")) == {"bed", "go to bed", "run to bed"}


def test_the_lexicon_names_only_what_exists():
    assert lexicon.frames() and lexicon.synonyms("verbs")
    classes = SHAPES.union(*lexicon.noun_classes().values())
    for frame in lexicon.frames():
        variables = [re.findall(r"<(\w+):?([^>]*)>", pattern) for pattern in frame.patterns]
        wanted = {
            name for found in variables for _, text in found for name in re.findall(r"\w+", text)
        }
        templates = " ".join(r for listed in frame.templates.values() for t in listed for r in t)
        assert wanted <= classes
        assert frame.templates
        assert set(frame.templates) <= {*UtteranceKind, *SIX_FORMS, "declarative"}
        assert all(
            {name for name, _ in found} == set(re.findall(r"<(\w+)", templates))
            for found in variables
        ), frame.patterns[0]
    for group in lexicon.synonyms("verbs"):
        assert group.objects <= classes
        assert [verb for verb in group.said if not is_base_verb(verb.split()[0])] == []
