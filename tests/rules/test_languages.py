"""The listing's rules in each language that Alexa speaks."""

import random
from dataclasses import replace

import pytest

from skillsleuth.corpora.builtins import invocation_phrases
from skillsleuth.corpora.packs import languages
from skillsleuth.detectors.phrases import match_sample, read_phrase
from skillsleuth.model.interaction import Intent, InteractionModel, Slot, SlotType, SlotValue
from skillsleuth.model.turn import Part, Source
from tests.support.rules import KIDS, examples, gaps, launch, named, only, says, tree

NAME, PHRASE = "invalid-invocation-name", "invalid-example-phrase"
UNMATCHED, LANGUAGE = "example-phrase-unmatched", "wrong-language"


def found(judge, rule, recording):
    return [(f.subject, f.severity) for f in only(judge, rule, recording).findings]


def skill_in(locale, name, *phrases, samples=(), values=(), **skill):
    intent = Intent("TideIntent", samples, (Slot("port", "Port"),))
    ports = SlotType("Port", tuple(map(SlotValue, values)))
    model = InteractionModel(name, (intent,), (ports,), locale)
    listing = {"invocation_name": name, "example_phrases": phrases, "description": "Tide."}
    return tree(locale=locale, model=model, **listing | skill)


@pytest.mark.parametrize(
    ("locale", "bad", "word", "good"),
    [
        ("de-DE", "ebbe und flut", "und", "gezeitenplan"),
        ("de-DE", "die gezeiten", "die", "stand der gezeiten"),
        ("de-DE", "gezeiten app", "app", "appenzeller wetter"),
        ("es-MX", "abre mareas", "abre", "tabla de mareas"),
        ("fr-FR", "les marées", "les", "l'heure des marées"),
        ("it-IT", "sole e maree", "e", "maree del giorno"),
        ("pt-BR", "sol com marés", "com", "tábua de marés"),
        ("nl-NL", "eb en vloed", "en", "getijden tabel"),
        ("hi-IN", "ज्वार और भाटा", "और", "आज का ज्वार"),
        ("ar-SA", "تطبيق البحر", "تطبيق", "حقائق عن البحر"),
        ("ja-JP", "月と海", "と", "海のことわざ"),
        ("ja-JP", "海でクイズ", "で", "おでんクイズ"),
        ("ja-JP", "潮見アプリ", "アプリ", "アプリコット図鑑"),
        ("ja-JP", "潮を教えて", "教えて", "とんぼの海"),
    ],
)
def test_a_name_with_a_barred_word(judge, locale, bad, word, good):
    (finding,) = only(judge, NAME, named(bad, locale=locale)).findings
    verdict = only(judge, NAME, named(good, locale=locale))

    assert f'"{word}"' in finding.message and finding.severity != "note"
    assert not verdict.findings and not verdict.not_checked


def test_a_list_that_is_unverified_does_not_condemn_a_published_skill(judge):
    published = {"locale": "es-MX", "manifest_file": "", "model": None}
    listing = {"invocation_name": "sol y mareas", "example_phrases": ("Alexa, ver sol y mareas",)}
    for rule in (NAME, PHRASE):
        verdict = only(judge, rule, tree(**published, **listing))
        assert not verdict.findings and gaps(verdict)


@pytest.mark.parametrize(
    ("locale", "name", "bad", "meant"),
    [
        ("es-ES", "mareas hoy", "Alexa, pides a mareas hoy la hora", "Alexa, pide a mareas hoy"),
        ("es-MX", "mareas hoy", "Alexa, pedir a mareas hoy la hora", "a mareas hoy que"),
        ("de-DE", "gezeitenplan", "Alexa, open gezeitenplan", "gezeitenplan"),
        ("fr-FR", "marée haute", "Alexa, ouvrez marée haute", "Alexa, ouvre marée haute"),
        ("ja-JP", "潮見表", "アレクサ、潮見表を鳴らして", "アレクサ, 潮見表を開いて"),
    ],
)
def test_an_unsupported_launch_phrase(judge, locale, name, bad, meant):
    (finding,) = only(judge, PHRASE, skill_in(locale, name, bad)).findings

    assert finding.subject == "shape" and meant in finding.fix


@pytest.mark.parametrize(
    ("locale", "name", "phrase", "sample", "value"),
    [
        ("de-DE", "gezeitenplan", "Alexa, frag den Gezeitenplan nach Kiel", "{port}", "Kiel"),
        ("es-ES", "mar hoy", "Alexa, preguntale a Mar Hoy: ¿y Vigo?", "y {port}", "Vigo"),
        ("fr-FR", "ma mer", "Alexa, demande à ma mer d'ouvrir Brest", "ouvrir {port}", "Brest"),
        ("it-IT", "onda blu", "Alexa, chiedi all'onda blu di dire Bari", "dire {port}", "Bari"),
        ("ja-JP", "潮見表", "アレクサ、潮見表で横浜の潮を教えて", "{port} の潮を教えて", "横浜"),
        ("hi-IN", "आज का ज्वार", "Alexa, आज का ज्वार खोलो और गोवा बताओ", "{port} बताओ", "गोवा"),
        ("ar-SA", "مد البحر", "اليكسا افتحي مد البحر وقولي جدة", "قولي {port}", "جدة"),
    ],
)
def test_a_request_is_matched_to_samples_and_values(judge, locale, name, phrase, sample, value):
    def messages(**model):
        verdict = only(judge, UNMATCHED, skill_in(locale, name, phrase, **model))
        return " ".join(finding.message for finding in verdict.findings)

    assert not messages(samples=(sample,), values=(value,))
    assert "not a sample utterance" in messages(samples=("x {port}",), values=(value,))
    if sample != "{port}":
        assert f'"{value.lower()}", which is not a value' in messages(samples=(sample,))


@pytest.mark.parametrize("language", languages())
def test_every_form_of_every_language_is_read(language):
    rng, known = random.Random(language), invocation_phrases(language)
    for form in known.launch + known.one_shot:
        name, request = (" ".join(f"zq{rng.random():.3f}"[::2] for _ in "ab") for _ in "ab")
        text = f"{known.wake_words[0]}, {form.format(name=name, request=request)}"
        phrase = read_phrase(text, name, language)
        model = InteractionModel(name, (Intent("Go", (request,)),), locale=language)

        assert phrase.has_wake_word and phrase.has_name, text
        assert match_sample(phrase.requests, model) if "{request}" in form else phrase.launches
        cut = "".join(letter for letter in text if rng.random() < 0.8)
        match_sample(read_phrase(cut, name, language).requests, model)  # raises nothing


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        ("… give me a question", ("symbols", "error")),
        ("give me a question 🙂", ("symbols", "error")),
        ("a question about <topic>", ("symbols", "error")),
        ("rivers & lakes", ("symbols", "warning")),
        ("give me a question!", ("exclamation", "note")),
        ("alexa, open Pocket Trivia", ("duplicate", "error")),
        (" ", ("length", "error")),
        ("more " * 41, ("length", "error")),
        ("Echo, start pocket trivia", ("wake-word", "warning")),
        ("Just say Alexa, start pocket trivia", ("wake-word", "warning")),
        ("Alexia, start pocket trivia", ("wake-word", "warning")),
        ("Alexa, start pocket trivia give me a question", ("shape", "warning")),
        ("Alexa, start rocket trivia", ("invocation-name", "warning")),
        ("Alexa, start pockit trivya", ("invocation-name", "note")),
        ("Alexa, start pocket trivia and give me a question", None),
        ("Alexa, ask pocket trivia what's new", None),
        ("Alexa, start the pocket trivia game", None),
        ("What's a well-known river, at 7:30?", None),
        ("start pocket trivia", None),
    ],
)
def test_how_a_phrase_is_written(judge, second, expected):
    recording = examples("Alexa, open pocket trivia", second)

    assert found(judge, PHRASE, recording) == ([expected] if expected else [])


@pytest.mark.parametrize(
    ("locale", "phrases", "subject"),
    [
        ("de-DE", ("Alexa, öffne tide plan", "Alexa, öffne Wetterfrosch"), "invocation-name"),
        ("ja-JP", ("アレクサ、tide planを開いて", "アレクサ、天気図を開いて"), "invocation-name"),
        ("de-DE", ("Alexa, öffne tide plan", "kaufe das Jahrespaket"), "purchase"),
        ("en-US", ("Alexa, open tide plan", "what can I buy"), None),
        ("it-IT", ("Alexa, apri tide plan", "cosa posso comprare"), None),
        ("es-ES", ("Alexa, abre tide plan", "¿qué hay en la compra?"), None),
    ],
)
def test_a_later_phrase(judge, locale, phrases, subject):
    recording = skill_in(locale, "tide plan", *phrases, allows_purchases=True)

    assert [each for each, _ in found(judge, PHRASE, recording)] == ([subject] if subject else [])


@pytest.mark.parametrize(
    ("locale", "bad", "good"),
    [
        ("de-DE", "frage tide plan nach der flut", "frage nach der flut"),
        ("fr-FR", "ouvre tide plan et donne la marée", "ouvre la carte"),
        ("ja-JP", "アレクサ満潮はいつ", "満潮はいつ"),
    ],
)
def test_a_sample_that_addresses_the_skill(judge, locale, bad, good):
    rule = "invalid-sample-utterance"

    assert found(judge, rule, skill_in(locale, "tide plan", samples=(bad,)))
    assert not found(judge, rule, skill_in(locale, "tide plan", samples=(good,)))


LINKED = {"account_linking": True, "testing_instructions": "Benutzer: test, Kennwort: flut"}


@pytest.mark.parametrize(
    ("description", "skill", "subject"),
    [
        ("Sagt dir, wann die Flut kommt.", {"locale": "de-DE", **LINKED}, "prerequisite"),
        ("Du brauchst ein Hafenkonto.", {"locale": "de-DE", **LINKED}, None),
        ("Needs an account.", LINKED | {"testing_instructions": "Member 7, PIN 42"}, None),
        ("Needs an account.", LINKED | {"testing_instructions": "Link first."}, "credentials"),
        ('Say "Alexa, open quiz corner" to begin.', {}, "invocation-name"),
        ('"Alexa, open pocket trivia" or "Alexa, ask quiz corner for one"', {}, "invocation-name"),
        ('"Alexa, open pocket trivia". We also made "Alexa, open quiz corner".', {}, None),
        ("Say Alexa, open quiz corner. Pocket Trivia then begins.", {}, "invocation-name"),
        ("Let Alexa ask questions. Alexa, tell me everything!", {}, None),
        ('Lost? Say "Alexa, start over".', {}, None),
        ('Say "Alexa, open pocket trivia", and then "Alexa, ask a question".', {}, None),
        ("Unlock every topic for $1.99.", {"allows_purchases": True}, "price"),
        ("Unlock every topic for $1.99.", {}, None),
    ],
)
def test_a_description(judge, description, skill, subject):
    recording = says(description=description, **skill)

    assert found(judge, "invalid-listing", recording) == ([(subject, "warning")] if subject else [])


def test_a_description_may_quote_a_sample_that_begins_like_a_launch(judge):
    def subjects(sample):
        told = 'At the lock, say "Alexa, open the sluice".'
        recording = skill_in("en-GB", "tide plan", samples=(sample,), description=told)
        return found(judge, "invalid-listing", recording)

    assert subjects("shut the sluice") and not subjects("open the sluice")


def test_any_connecting_word_joins_a_request_to_the_name(judge):
    def faults(phrase):
        return found(judge, PHRASE, skill_in("de-DE", "gezeitenplan", phrase))

    assert faults("Alexa, starte Gezeitenplan Kiel")
    assert not faults("Alexa, starte Gezeitenplan mit Kiel")


@pytest.mark.parametrize(
    ("locale", "description", "is_for_children"),
    [
        ("en-GB", "Revision for pupils aged 13 to 15.", True),
        ("en-US", "Revision for pupils aged 13 to 15.", False),
        ("en-US", "Sums for 9-11 year olds.", True),
        ("en-GB", "Revision for students aged 14 to 18.", False),
        ("de-DE", "Zählreime für Kleinkinder.", True),
        ("de-DE", "Rätsel für Kinder und Erwachsene.", False),
    ],
)
def test_who_counts_as_a_child(judge, locale, description, is_for_children):
    recording = says(description=description, locale=locale)

    assert bool(found(judge, "kids-undeclared", recording)) == is_for_children


def test_a_childrens_skill_may_not_declare_advertising(judge):
    assert found(judge, "kids-commerce", says(contains_ads=True, **KIDS))
    assert not found(judge, "kids-commerce", says(contains_ads=False, **KIDS))


def heard(locale, speech, **fields):
    return tree(launch(speech, reprompt="", **fields), locale=locale, description="", model=None)


@pytest.mark.parametrize(
    ("locale", "speech", "language"),
    [
        ("de-DE", "Sorry, that did not work.", "English"),
        ("de-DE", "Goodbye!", "English"),
        ("de-DE", "Mind the tide.", "English"),
        ("ja-JP", "Check your moorings.", "English"),
        ("es-ES", "La marea sube a las ocho. Which port comes next?", "English"),
        ("de-DE", "Under the Boardwalk", None),
        ("de-DE", "Jetzt: Rolling in the deep.", None),
        ("es-ES", "Has ganado tres puntos.", None),
        ("it-IT", "Suona rock and roll.", None),
        ("de-DE", "Die Flut kommt um acht. What else would you like to know?", "English"),
        ("ja-JP", "Which port do you want?", "English"),
        ("hi-IN", "Which port do you want?", "English"),
        ("en-US", "La marea sube a las ocho, ¿quieres saber más?", "Spanish"),
        ("pt-BR", "Lo siento, no puedo ayudarte con eso.", "Spanish"),
        ("fr-FR", "満潮は八時です。", "Japanese"),
        ("de-DE", "Jetzt läuft Sitting On The Dock Of The Bay.", None),
        ("de-DE", 'Er rief: "What do you want from me?"', None),
        ("de-DE", "Auf Englisch heißt das so. What do you want from me?", None),
        ("de-DE", "Okay, sorry. Was war das?", None),
        ("en-US", "a, e, i, o, u.", None),
        ("en-US", "Do re mi fa so la ti do.", None),
        ("en-US", "Hola! The port is Puerto de la Cruz.", None),
        ("hi-IN", "ज्वार आठ बजे है. What else would you like to know?", None),
        ("hi-IN", "Aap kya try karna chahte hain, this or that?", None),
    ],
)
def test_speech_in_another_language(judge, locale, speech, language):
    findings = only(judge, LANGUAGE, heard(locale, speech)).findings

    assert [f.message.split()[4].rstrip(",") for f in findings] == ([language] if language else [])


def test_marked_passages_and_the_users_own_words_are_no_fault(judge):
    words = "what do you want from me"
    marked = Part(Source.SPEECH, words, markup=f'<lang xml:lang="en-US">{words}</lang>')

    assert found(judge, LANGUAGE, heard("de-DE", words))
    assert not found(judge, LANGUAGE, heard("de-DE", "", parts=(marked,)))
    assert not found(judge, LANGUAGE, heard("de-DE", words, slots={"title": words}))


def test_a_listing_and_samples_left_untranslated(judge):
    english = {"description": "Tells you when the tide is in.", "samples": ("when is the tide",)}
    recording = skill_in("it-IT", "onda blu", **english)

    def with_skill(**fields):
        return replace(recording, skill=replace(recording.skill, **fields))

    assert [subject for subject, _ in found(judge, LANGUAGE, recording)] == ["listing", "samples"]
    assert not found(judge, LANGUAGE, with_skill(summary="Impara l'inglese."))
    assert not found(judge, LANGUAGE, with_skill(manifest_file="", model_file="model.json"))


def test_a_hindi_model_may_have_an_intent_in_english(judge):
    english = skill_in("hi-IN", "आज का ज्वार", samples=("when is the tide",))
    model = english.skill.model
    mixed = replace(model, intents=(*model.intents, Intent("PortIntent", ("बंदरगाह बताओ",))))

    assert found(judge, LANGUAGE, english)
    assert not found(judge, LANGUAGE, replace(english, skill=replace(english.skill, model=mixed)))


@pytest.mark.parametrize(
    ("file", "severity"),
    [("skill-package/interactionModels/custom/nl-NL.json", "warning"), ("models/nl.json", "note")],
)
def test_a_skill_package_must_list_stop(judge, file, severity):
    recording = skill_in("nl-NL", "getijden tabel", model_file=file)

    assert found(judge, "missing-required-intent", recording) == [("standard", severity)]


@pytest.mark.parametrize(
    ("kind", "request_", "is_found"),
    [
        ("AMAZON.NUMBER", "if the sea is warm", True),
        ("AMAZON.FirstName", "if the sea is warm", True),
        ("AMAZON.NUMBER", "for two hundred and six", False),
        ("AMAZON.DATE", "for next friday", False),
        ("AMAZON.Book", "for the old man and the sea", False),
    ],
)
def test_a_bare_built_in_slot_does_not_take_any_phrase(judge, kind, request_, is_found):
    model = InteractionModel("pocket trivia", (Intent("Ask", ("{it}",), (Slot("it", kind),)),))
    recording = examples(f"Alexa, ask pocket trivia {request_}", model=model)

    assert bool(found(judge, UNMATCHED, recording)) is is_found
