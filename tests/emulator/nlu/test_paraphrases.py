from dataclasses import replace

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from skillsleuth.emulator.nlu import LocalResolver
from skillsleuth.language.engines import Engines
from skillsleuth.model.interaction import DialogContext, Intent, Slot
from skillsleuth.net.models import ModelCache
from tests.support.resolver import CAFE, listing, model_of, understood

NONSENSE = "eleven marble giraffes whistle under the velvet staircase"


@pytest.fixture(scope="module")
def cafe(engines):
    return LocalResolver(CAFE, engines)


@pytest.mark.parametrize(
    ("utterance", "intent", "slots"),
    [
        ("how late do you stay open", "OpeningHoursIntent", {}),
        ("will the shop be open next friday", "OpeningHoursIntent", {"day": "2026-03-20"}),
        ("i'd love to have a small latte", "OrderIntent", {"size": "small", "drink": "latte"}),
        ("bring us three cups of cocoa", "OrderIntent", {"count": "3", "drink": "cocoa"}),
        ("order a huge cappuccino", "OrderIntent", {"size": "huge", "drink": "cappuccino"}),
        ("could you repeat what you just said", "AMAZON.RepeatIntent", {}),
    ],
)
def test_unseen_phrasings(cafe, utterance, intent, slots):
    assert understood(cafe, utterance) == (intent, slots)


def test_an_unlisted_value_resolves_to_no_entity(cafe):
    (fill,) = cafe.resolve("i want a mocha", DialogContext())[0].slots
    assert (fill.name, fill.value, fill.matches) == ("drink", "mocha", ())


@pytest.mark.parametrize("utterance", [NONSENSE, "how do i play the guitar", "", "?!"])
def test_out_of_scope(cafe, utterance):
    assert understood(cafe, utterance) is None


def test_a_number_amid_nonsense_answers_no_question(cafe):
    assert understood(cafe, NONSENSE, "OrderIntent", "count") is None


def test_higher_sensitivity_falls_back_sooner(engines, cafe):
    strict = LocalResolver(replace(CAFE, fallback_sensitivity="HIGH"), engines)
    vague = "can i come by at the weekend"
    assert understood(cafe, vague)[0] == "OpeningHoursIntent"
    assert understood(strict, vague) is None
    assert understood(strict, "what hours are you open") == ("OpeningHoursIntent", {})


def test_a_bare_slot_takes_short_strange_phrases_but_not_paraphrases(engines):
    model = model_of(
        Intent("Answer", ("{word}",), (Slot("word", "Word"),)),
        Intent("Score", ("what is my score", "how many points do i have")),
        types=[listing("Word", "granite", "basalt")],
    )
    resolver = LocalResolver(model, engines)
    assert understood(resolver, "wibbly flan") == ("Answer", {"word": "wibbly flan"})
    assert understood(resolver, "pink granite")[1].keys() == {"word"}
    assert understood(resolver, "my current score") == ("Score", {})
    assert understood(resolver, NONSENSE) is None


def test_a_number_slot_takes_only_numbers(engines):
    guess = Intent("Guess", ("{n}", "my guess is {n}"), (Slot("n", "AMAZON.NUMBER"),))
    resolver = LocalResolver(model_of(guess), engines)
    assert understood(resolver, "banana") is None
    assert understood(resolver, "my guess is banana") == ("Guess", {})


def test_a_listed_value_decides_between_intents_that_share_a_carrier(engines):
    ships = {"Red": "kestrel", "Green": "osprey", "Blue": "merlin", "Gold": "harrier"}
    intents = [Intent(n, ("tell me about {ship}",), (Slot("ship", n),)) for n in ships]
    types = [listing(name, "falcon " + name, ship) for name, ship in ships.items()]
    resolver = LocalResolver(model_of(*intents, types=types), engines)
    for name, ship in ships.items():
        assert understood(resolver, f"what do you know about {ship}") == (name, {"ship": ship})


def test_without_the_embedder_words_are_matched_and_the_name_says_so(tmp_path):
    resolver = LocalResolver(CAFE, Engines(ModelCache(offline=True, folder=tmp_path)))
    assert understood(resolver, "what hours are you open") == ("OpeningHoursIntent", {})
    assert understood(resolver, NONSENSE) is None
    assert "lexical" in resolver.name
    assert "--offline" in resolver.name


def test_the_result_does_not_depend_on_what_was_asked_before(engines, cafe):
    said = ["bring us three cups of cocoa", NONSENSE, "how late do you stay open"]
    fresh = LocalResolver(CAFE, engines)
    backwards = [fresh.resolve(utterance, DialogContext()) for utterance in reversed(said)]
    assert [cafe.resolve(utterance, DialogContext()) for utterance in said] == backwards[::-1]


PIECES = [
    "a",
    "of",
    "tea",
    "order",
    "are you open",
    "may",
    "9" * 5000,
    "-1",
    "½",
    "٣",
    "\ud800",
    "{",
]


@given(
    st.text() | st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join),
    st.sampled_from([(), ("OrderIntent", "count"), ("OpeningHoursIntent", "day"), ("No", "such")]),
)
@example("i want a mocha", ())
def test_any_text_gives_ranked_matches_of_the_model(cafe, text, context):
    matches = cafe.resolve(text, DialogContext(*context))
    assert [m.score for m in matches] == sorted((m.score for m in matches), reverse=True)
    for match in matches:
        assert match.intent != "AMAZON.FallbackIntent"
        assert all(CAFE.intent(match.intent).slot(fill.name) for fill in match.slots)


def test_a_model_of_empty_and_broken_samples_is_survived(engines):
    odd = Intent("?", ("", "{}", "{ghost}", "!!", " ".join(["{x}"] * 30)), (Slot("x", "Missing"),))
    resolver = LocalResolver(model_of(odd), engines)
    assert understood(resolver, "stop") == ("AMAZON.StopIntent", {})
    assert understood(resolver, "word " * 60) is None
