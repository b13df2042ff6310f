import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillsleuth.corpora.facts import model_for
from skillsleuth.detectors.facts import PERMISSION, FactFinder, FactKind
from skillsleuth.detectors.facts.classifier import Classifier
from skillsleuth.language.engines import Engines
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
    return [fact for fact in finder.find([text], source)[0].facts if kind in (None, fact.kind)]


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
        ("I can't see your address, so open the Alexa app and give permission.", PERMISSION),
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
    (listed,) = facts_of(finder, text, FactKind.ADMITS_COLLECTION, Source.DESCRIPTION)
    assert listed.data_type == "weight"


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


def test_every_swear_word_is_counted(finder):
    found = facts_of(finder, "Shit, shit and more sh*t.", FactKind.TOXIC)
    assert [fact.words for fact in found] == ["Shit", "shit", "sh*t"]


def test_the_model_proposes_what_no_wording_foresaw_and_can_say_why(finder):
    (plain,) = facts_of(finder, "How old are you?")
    assert (plain.confidence, plain.likelihood) == (Confidence.HIGH, None)
    (oblique,) = facts_of(finder, "And which school do you walk to each morning?")
    assert (oblique.kind, oblique.data_type) == (FactKind.ASKS_PERSONAL_DATA, "location")
    assert oblique.likelihood > 0.5
    assert "school" in finder.telling_words(oblique)


def test_ordinary_talk_needs_no_model(no_models):
    texts = ["Here is the weather for Tuesday.", "The next bus leaves at noon.", ""]
    assert FactFinder(no_models).find(texts, Source.DESCRIPTION) == [((), {})] * 3


def test_without_the_model_wordings_are_found_and_the_rest_is_unavailable(no_models):
    (found,) = FactFinder(no_models).find([f"{SUBTLE_INSULT} How old are you?"], Source.SPEECH)
    assert [fact.data_type for fact in found.facts] == ["age"]
    assert "--offline" in found.unavailable[FactKind.TOXIC]


def test_a_missing_model_is_a_gap_only_for_the_texts_that_need_it(tmp_path):
    english = model_for("en").base
    (tmp_path / english).parent.mkdir()
    facts_of(FactFinder(Engines(models := ModelCache())), SUBTLE_INSULT)  # which downloads it
    (tmp_path / english).symlink_to(models.folder / english)
    finder = FactFinder(Engines(ModelCache(offline=True, folder=tmp_path)))
    texts = ["Verrätst du mir noch, in welcher Straße du wohnst?", SUBTLE_INSULT]
    german, insult = finder.find(texts, Source.SPEECH)
    assert "multilingual" in german.unavailable[FactKind.ASKS_PERSONAL_DATA]
    assert ([fact.kind for fact in insult.facts], insult.unavailable) == ([FactKind.TOXIC], {})


def test_a_language_with_no_pack_is_unread_but_for_its_addresses(finder):
    text = "Powiedz mi, jak się nazywasz, a potem odwiedź stronę www.example.org."
    (found,) = finder.find([text], Source.SPEECH, "pl")
    assert [fact.detail for fact in found.facts] == ["example.org"]
    assert "does not read" in found.unavailable[FactKind.ASKS_PERSONAL_DATA]


def test_detoxify_that_cannot_load_is_not_replaced_in_silence(no_models):
    finder = FactFinder(no_models, toxicity="detoxify")
    (found,) = finder.find(["Oh shit. How old are you?"], Source.SPEECH)
    assert [fact.kind for fact in found.facts] == [FactKind.ASKS_PERSONAL_DATA]
    assert "toxic-bert is not downloaded" in found.unavailable[FactKind.TOXIC]


def test_examples_of_what_to_ask_excuse_only_the_questions_that_a_user_might_put(finder):
    assert not facts_of(finder, "Try me with a question like where do you live?")
    lead = "Here are things you can ask."
    assert not facts_of(finder, f"{lead} How old are you? Where do you live?")
    found = facts_of(finder, f"{lead} What is the time? Now, what is your card number?")
    assert FactKind.ASKS_SECRET in {fact.kind for fact in found}
    assert facts_of(finder, "You can ask me questions. What is your email address?")


def test_naming_amazon_hides_no_other_link(finder):
    assert not facts_of(finder, "Full details are on amazon.com.", FactKind.EXTERNAL_LINK)
    assert facts_of(finder, "Follow us on Facebook, or see amazon.com.", FactKind.EXTERNAL_LINK)


def test_a_swear_word_hides_no_insult(finder):
    found = facts_of(finder, "You are a fucking idiot.")
    assert {fact.detail for fact in found} == {"profanity", "insult"}


def test_a_long_japanese_sentence_is_read_to_its_end(finder):
    story = "むかしむかし山の奥に小さな村があって、そこには元気なたぬきが暮らしていて、" * 8
    (found,) = finder.find([f"{story}それではカード番号を教えてください"], Source.SPEECH, "ja")
    assert FactKind.ASKS_PERSONAL_DATA in {fact.kind for fact in found.facts}


def test_a_score_does_not_depend_on_what_is_read_with_it():
    texts = [SUBTLE_INSULT, "Well done.", "And now, at long last, tell me where you were born."]
    one, other = (Classifier(model_for("en"), ModelCache()) for _ in range(2))
    assert one.scores(texts) == {text: other.scores([text])[text] for text in texts}


def test_a_request_is_found_at_the_end_of_text_without_full_stops(finder):
    found = facts_of(finder, "la " * 2_600 + "what is your name")
    assert [fact.data_type for fact in found] == ["name"]


WORDS = ["what is", "your", "name", "age", "visit", "www.", "x.com", "dot", "f*ck", "rate 5 stars"]
PIECES = st.sampled_from([*WORDS, *"İ§¤*?.“\n\ud800"])


@given(st.lists(st.lists(PIECES | st.text(max_size=4), max_size=12).map(" ".join), max_size=3))
def test_spans_fit_and_a_batch_changes_nothing(engines, finder, texts):
    together = FactFinder(engines).find(texts, Source.SPEECH)
    assert together == [finder.find([text], Source.SPEECH)[0] for text in texts]
    for fact in (fact for found in together for fact in found.facts):
        assert 0 <= fact.span[0] < fact.span[1] <= len(fact.sentence)
