import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from skillsleuth.grammar.cover import cover_grammar
from skillsleuth.grammar.formats.alexa import model_grammar
from skillsleuth.grammar.interaction import cover_utterances
from skillsleuth.model.grammar import CoverOptions
from skillsleuth.model.interaction import Intent, InteractionModel, Slot, SlotType, SlotValue
from tests.support.grammars import messages, translations

DRINKS = SlotType("Drink", (SlotValue("tea", synonyms=("chai", "Tea")), SlotValue("milk")))
ORDER = Intent(
    "Order",
    ("order", "get {drink}", "{count} cups", "add {extra}", "use {undeclared}", "Order"),
    (Slot("drink", "Drink"), Slot("count", "AMAZON.NUMBER"), Slot("extra", "Missing")),
)
CAFE = InteractionModel("cafe", (ORDER, Intent("AMAZON.HelpIntent")), (DRINKS,))
NUMBERS = {"AMAZON.NUMBER": ["two"]}


def solved(model, **options):
    grammar = model_grammar(model, Path("en-US.json"), NUMBERS)
    return cover_grammar(grammar, CoverOptions(seconds=600, **options))


def test_samples_keep_their_order_and_those_that_cannot_be_filled_are_skipped():
    found = cover_utterances(CAFE, built_in_values=NUMBERS)
    assert [(each.text, each.intent, each.slots) for each in found] == [
        ("order", "Order", {}),
        ("get tea", "Order", {"drink": "tea"}),
        ("get milk", "Order", {"drink": "milk"}),
        ("get chai", "Order", {"drink": "chai"}),
        ("two cups", "Order", {"count": "two"}),
    ]


def test_values_come_before_synonyms():
    found = cover_utterances(CAFE, built_in_values={}, values_per_type=2)
    assert [each.text for each in found] == ["order", "get tea", "get milk"]


def test_it_needs_neither_the_solver_nor_the_parser():
    code = (
        "import sys, skillsleuth.grammar.interaction; print({'highspy', 'lark'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def random_model(seed, most_values):
    random = Random(seed)
    types = tuple(
        SlotType(
            name, tuple(SlotValue(f"{name}{n}") for n in range(random.randint(1, most_values)))
        )
        for name in "abcd"
    )
    slots = tuple(Slot(f"{name}_{n}", name) for name in "abcd" for n in range(2))
    samples = tuple(
        " ".join([f"s{n}", *(f"{{{s.name}}}" for s in random.sample(slots, random.randint(0, 3)))])
        for n in range(random.randint(2, 7))
    )
    return InteractionModel("x", (Intent("One", samples, slots),), types)


def words(texts):
    return {word for text in texts for word in text.split()}


@pytest.mark.parametrize("seed", range(60))
def test_the_quick_cover_is_as_small_as_the_solvers(seed):
    model = random_model(seed, 8)
    quick, exact = cover_utterances(model, built_in_values={}), solved(model)
    assert len(quick) == len(exact.tests)
    assert words(each.text for each in quick) == words(test.sentence for test in exact.tests)


@pytest.mark.parametrize("seed", range(10))
def test_past_its_search_the_quick_cover_is_still_complete(seed):
    model = random_model(seed, 200)
    quick, exact = cover_utterances(model, built_in_values={}), solved(model)
    assert words(each.text for each in quick) == words(test.sentence for test in exact.tests)


def test_the_command_names_what_the_quick_cover_skips():
    cover = solved(CAFE)
    assert (cover.sentences, set(translations(cover).values())) == (5, {"Order"})
    assert cover.tests[1].slots == {"drink": "tea"}
    missing, undeclared = messages(cover, "undefined")
    assert "the slot type Missing is not defined" in missing
    assert "Order declares no slot {undeclared}" in undeclared


def test_top_shortens_slot_types_but_never_samples():
    model = InteractionModel("x", (ORDER, Intent("Chat", ("hi", "yo"))), (DRINKS,))
    assert list(translations(solved(model, top=1))) == ["order", "get tea", "two cups", "hi", "yo"]


def test_a_sentence_of_two_intents_is_named():
    model = InteractionModel("x", (ORDER, Intent("Drink", ("Get Chai",))), (DRINKS,))
    assert messages(solved(model), "conflict") == [
        '"get chai" has more than one intent: Drink and Order'
    ]


def test_words_that_touch_a_slot_stay_attached():
    intent = Intent("Ask", ("l'{drink} or {count}'s",), ORDER.slots)
    model = InteractionModel("x", (intent,), (DRINKS,))
    assert solved(model).tests[0].sentence == "l'tea or two's"
    assert cover_utterances(model, built_in_values=NUMBERS)[0].text == "l'tea or two's"
