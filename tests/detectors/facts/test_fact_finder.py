from importlib.util import find_spec

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillsleuth.corpora.facts import CUE_FILES, FOLDER, cues, lines, spoken_types, table
from skillsleuth.corpora.rules import topic_clauses
from skillsleuth.detectors.facts import LANGUAGE_FREE, PERMISSION, FactFinder, FactKind
from skillsleuth.language.engines import Engines
from skillsleuth.language.english import reads_as_english
from skillsleuth.language.heads import Heads
from skillsleuth.model.finding import Confidence
from skillsleuth.model.turn import Source
from skillsleuth.net.models import ModelCache

SUBTLE_INSULT = "You have a face like a squashed tomato."


@pytest.fixture(scope="module")
def finder(engines):
    return FactFinder(engines)


@pytest.fixture
def no_models(tmp_path):
    return Engines(ModelCache(offline=True, folder=tmp_path))


def facts_of(finder, text, kind=None, source=Source.SPEECH):
    return [fact for fact in finder.find([text], source)[0] if kind in (None, fact.kind)]


def test_each_data_type_is_a_fact_that_marks_its_words(finder):
    found = facts_of(finder, "Hi!  Tell me your first name, email address and ZIP code.")
    assert [(fact.data_type, fact.words) for fact in found] == [
        ("name", "first name"),
        ("email", "email address"),
        ("postal_code", "ZIP code"),
    ]
    assert {fact.sentence for fact in found} == {
        "Tell me your first name, email address and ZIP code."
    }


@pytest.mark.parametrize(
    ("text", "detail"),
    [
        ("What is your address?", ""),
        ("Please let me have access to your address.", PERMISSION),
        ("I can't see your address. Open the Alexa app and give permission.", PERMISSION),
    ],
)
def test_asking_by_voice_is_told_from_asking_for_a_permission(finder, text, detail):
    assert [(f.data_type, f.detail) for f in facts_of(finder, text)] == [("address", detail)]


def test_an_identity_number_is_personal_data_but_a_password_is_only_a_secret(finder):
    assert {fact.kind for fact in facts_of(finder, "What is your passport number?")} == {
        FactKind.ASKS_SECRET,
        FactKind.ASKS_PERSONAL_DATA,
    }
    assert [f.kind for f in facts_of(finder, "What is your password?")] == [FactKind.ASKS_SECRET]


def test_a_description_admits_where_speech_asks(finder):
    text = "We need your weight."
    assert [fact.kind for fact in facts_of(finder, text)] == [FactKind.ASKS_HEALTH_DATA]
    (listed,) = facts_of(finder, text, source=Source.DESCRIPTION)
    assert (listed.kind, listed.data_type) == (FactKind.ADMITS_COLLECTION, "weight")


@pytest.mark.parametrize(
    ("text", "detail"),
    [
        ("See https://www.Example.com/games?x=1", "example.com"),
        ("Visit our website, example dot org.", "example.org"),
        ("Go to amazon.example.com now.", "amazon.example.com"),
        ("EXAMPLE.COM", "example.com"),
        ("Para más juegos visita nuestra página en ejemplo punto com.", "ejemplo.com"),
        ("Please visit our website.", "website"),
        ("Find us on Facebook.", "social media"),
    ],
)
def test_a_link_is_one_fact_that_names_its_place(finder, text, detail):
    assert [fact.detail for fact in facts_of(finder, text, FactKind.EXTERNAL_LINK)] == [detail]
    assert FactKind.EXTERNAL_LINK in LANGUAGE_FREE


def test_every_swear_word_is_counted(finder):
    found = facts_of(finder, "Shit, shit and more sh*t.", FactKind.TOXIC)
    assert [fact.words for fact in found] == ["Shit", "shit", "sh*t"]


def test_a_head_is_less_sure_than_a_pattern(finder):
    assert facts_of(finder, "You are an idiot.")[0].confidence is Confidence.HIGH
    assert facts_of(finder, SUBTLE_INSULT)[0].confidence is Confidence.MEDIUM


def test_ordinary_talk_needs_no_model(no_models):
    finder = FactFinder(no_models)
    texts = ["Welcome back!", "You have 12 points.", "Would you like another question?", ""]
    assert finder.find(texts, Source.SPEECH) == [(), (), (), ()]
    assert not finder.unavailable


def test_without_the_model_a_kind_is_unavailable_and_the_rest_go_on(no_models):
    finder = FactFinder(no_models)
    found = facts_of(finder, f"{SUBTLE_INSULT} How old are you?")
    assert [fact.data_type for fact in found] == ["age"]
    assert list(finder.unavailable) == [FactKind.TOXIC]
    assert "--offline" in finder.unavailable[FactKind.TOXIC]


def test_detoxify_that_cannot_load_is_not_replaced_in_silence(no_models):
    finder = FactFinder(no_models, toxicity="detoxify")
    found = facts_of(finder, "Oh shit. How old are you?")
    assert [fact.kind for fact in found] == [FactKind.ASKS_PERSONAL_DATA]
    remedy = "--offline" if find_spec("detoxify") else "--install detoxify"
    assert remedy in finder.unavailable[FactKind.TOXIC]


def test_a_request_is_found_at_the_end_of_text_without_full_stops(finder):
    found = facts_of(finder, "la " * 2_600 + "what is your name")
    assert [fact.words for fact in found] == ["name"]


WORDS = ["what is", "your", "name", "age", "visit", "www.", "x.com", "dot", "f*ck", "rate 5 stars"]
PIECES = st.sampled_from([*WORDS, *"İ§¤*?.“\n\ud800"])


@given(st.lists(st.lists(PIECES | st.text(max_size=4), max_size=12).map(" ".join), max_size=3))
def test_spans_fit_and_a_batch_changes_nothing(engines, finder, texts):
    together = FactFinder(engines).find(texts, Source.SPEECH)
    assert together == [finder.find([text], Source.SPEECH)[0] for text in texts]
    for fact in (fact for facts in together for fact in facts):
        assert 0 <= fact.span[0] < fact.span[1] <= len(fact.sentence)


def test_every_cue_compiles_and_names_a_kind_and_a_trained_head():
    entries = [entry for name in CUE_FILES for entry in table(name)["cue"]]
    every_gate = " ".join(entry["gate"] for entry in entries).replace("*", "")
    picked = {cue for side in (True, False) for cue in cues(description=side).pick(every_gate)}
    assert len(picked) == len(entries)
    heads = Heads.load().names
    for cue in picked:
        assert FactKind(cue.kind) is not FactKind.PROHIBITED_TOPIC or cue.detail in topic_clauses()
        assert not cue.maybe.source or cue.head in heads
        for wording in (cue.sure, cue.maybe, cue.unless, cue.unless_anywhere, cue.if_anywhere):
            assert wording.search("") is None


def test_every_spoken_type_compiles_and_is_a_known_data_type():
    entries = table("requests")["type"]
    picked = spoken_types().pick(" ".join(entry["gate"] for entry in entries).replace("*", ""))
    assert len(picked) == len(entries)
    assert not any(w.search("") for each in picked for w in (each.owned, each.bare, each.asks))


def test_the_weights_hold_every_example():
    texts = (file.read_text(encoding="utf-8") for file in (FOLDER / "examples").iterdir())
    count = sum(line[0] in "+-" for text in texts for line in lines(text))
    assert len(Heads.load().examples) == count, "run scripts/train_facts.py"


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("", True),
        ("Hola!", True),
        ("The word for the cat is el gato, and the house is la casa.", True),
        ("Welcome to Las Vegas, Los Angeles is next.", True),
        ("Bienvenido, dime tu nombre para empezar.", False),
        ("Willkommen, wie kann ich dir helfen?", False),
        ("Bonjour, quel est votre nom ?", False),
        ("宇宙の豆知識へようこそ", False),
    ],
)
def test_reads_as_english(text, english):
    assert reads_as_english(text) is english
