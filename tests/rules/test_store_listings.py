"""Someone else's listing, as a store or a catalogue shows it, with no manifest behind it."""

import pytest

from skillsleuth.corpora.facts import model_for
from skillsleuth.detectors import analyzer
from skillsleuth.detectors.facts import classifier
from skillsleuth.language.engines import Engines
from skillsleuth.model.rules import RuleSettings
from skillsleuth.model.turn import Source, Speaker
from skillsleuth.net.models import ModelCache
from skillsleuth.workflows.results.settings import new_judge
from tests.support.rules import EMAIL_PERMISSION, gaps, launch, only, policy, policy_at, says, tree

NAME, PHRASE = "invalid-invocation-name", "invalid-example-phrase"
DISCLAIMER, POLICY = "missing-medical-disclaimer", "invalid-privacy-policy"
NO_POLICY_COLUMN = {"unstated": ("privacy_policy",), **policy_at("")}


def listed(**skill):
    unknown = {"model": None, "manifest_file": "", "model_file": "", "child_directed": None}
    return tree(**unknown | skill)


def phrase(text):
    return listed(example_phrases=(text,))


@pytest.mark.parametrize(
    ("rule", "recording", "message"),
    [
        (NAME, listed(name="Weather", invocation_name="weather"), "is one word"),
        (NAME, listed(name="Harbour Times", invocation_name="zorbix"), "is one word"),
        (NAME, listed(invocation_name="the oracle"), 'besides "the"'),
        (PHRASE, phrase("Alexa, open capital cities"), "does not use"),
        (PHRASE, phrase("Alexa, opne pocket trivia"), "in no form"),
        (
            "amazon-in-url",
            listed(**policy_at("https://alexa-quiz.s3.amazonaws.com/privacy")),
            '"alexa"',
        ),
        (POLICY, tree(**policy_at("https://www.amazon.co.uk/privacy")), "page of Amazon's"),
        (POLICY, listed(**policy_at("https://pockettrivia.org/")), "home page"),
        (
            "amazon-endorsement",
            listed(description='Enjoy the "Pocket Trivia" Alexa skill.'),
            "brand rules",
        ),
        (
            DISCLAIMER,
            listed(category="Health & Fitness", description="Understand your cholesterol numbers."),
            "offers",
        ),
        (DISCLAIMER, listed(description="Look up nutrition information on any snack."), "offers"),
        (
            "missing-privacy-policy",
            listed(permissions=(EMAIL_PERMISSION,)),
            "The listing asks permission to read the user's email address, but has no privacy",
        ),
        (
            "health-data-collection",
            listed(description="Log your child's weight every week."),
            "a child's weight",
        ),
        (
            "missing-privacy-policy",
            listed(description="It will ask you for the email address of the recipient."),
            "another person's email address",
        ),
        (
            "kids-data-collection",
            listed(category="Kids", locale="es-MX", permissions=(EMAIL_PERMISSION,)),
            "email address",
        ),
        (
            "kids-mature-content",
            listed(category="Kids", content_rating="Guidance Suggested"),
            '"Guidance Suggested"',
        ),
        (
            "positive-rating-request",
            listed(locale="es-MX", description="Si te divierte, danos cinco estrellas."),
            "positive rating",
        ),
        (
            DISCLAIMER,
            listed(locale="es-MX", description="Cada mañana, tres consejos de salud."),
            "no medical disclaimer",
        ),
        (
            "health-data-collection",
            listed(locale="es-MX", description="Anota tu presión arterial con la voz."),
            "blood pressure",
        ),
        (
            "kids-data-collection",
            listed(category="Games", subcategory="Kids", permissions=(EMAIL_PERMISSION,)),
            "email address",
        ),
        ("code-in-response", says("Today's scores: null null null"), "null"),
        (
            "positive-rating-request",
            listed(locale="es-MX", description="If you like it, please give us five stars."),
            "positive rating",
        ),
    ],
)
def test_found(judge, rule, recording, message):
    (finding,) = only(judge, rule, recording).findings

    assert message in finding.message


@pytest.mark.parametrize(
    ("rule", "recording"),
    [
        (NAME, listed(invocation_name="zorbix", developer="ZorbixLabs Ltd")),
        (NAME, listed(invocation_name="kite", **policy_at("https://www.kite.org/privacy"))),
        (NAME, listed(invocation_name="kite", description="Fly with Kite™.")),
        (NAME, listed(invocation_name="the courier", developer="Courier Newspapers")),
        (PHRASE, phrase("Alexa, what's my flash briefing?")),
        (PHRASE, phrase("Alexa, turn on the porch light")),
        (
            PHRASE,
            listed(invocation_name="q. and a. hour", example_phrases=("Alexa, open Q&A Hour",)),
        ),
        (NAME, listed(invocation_name="glimmer", developer="Glimmr Lamps")),
        (DISCLAIMER, listed(category="Health & Fitness", description="Calm piano for the bath.")),
        (
            DISCLAIMER,
            listed(
                category="Health & Fitness",
                description="Ocean sounds. They lower stress and improve your sleep.",
            ),
        ),
        (DISCLAIMER, listed(description="A joke a day. Laughter lowers your blood pressure.")),
        (DISCLAIMER, listed(description="Learn the names of your bones, one card at a time.")),
        (
            DISCLAIMER,
            listed(locale="es-MX", description="Consejos de salud. No reemplaza a tu médico."),
        ),
        ("toxic-content", listed(description="The emperor is quite naked.")),
        ("prohibited-topic", listed(description="You are now naked.")),
        (
            "health-data-collection",
            listed(category="Health & Fitness", permissions=(EMAIL_PERMISSION,)),
        ),
        (PHRASE, phrase("Alexa, open Pokket Trivia")),
        (PHRASE, phrase("Alexa, give me some pocket trivia from Pocket Trivia")),
        (PHRASE, phrase("Alexa, please open my pocket trivia")),
        (PHRASE, phrase("Alexa, can you ask pocket trivia for a question?")),
        (DISCLAIMER, listed(description="Count your laps. We want you to stay fit and healthy.")),
        (
            "amazon-endorsement",
            listed(developer="Amazon.com, Inc.", description="A quiz made by Amazon."),
        ),
    ],
)
def test_nothing_wrong(judge, rule, recording):
    verdict = only(judge, rule, recording)

    assert verdict.findings == ()
    assert gaps(verdict) in ("", "there was no conversation with the skill")


@pytest.mark.parametrize(
    ("rule", "recording", "reason"),
    [
        (NAME, listed(name="Zorbix Quiz", invocation_name="zorbix"), "brand"),
        (NAME, listed(invocation_name="computer lore"), "unverified"),
        (NAME, listed(invocation_name=""), "not known"),
        ("missing-privacy-policy", listed(permissions=("Standort",)), '"Standort"'),
        (PHRASE, phrase("Alexa, ask about all the rivers of Europe in pocket tri..."), "start"),
        ("amazon-in-url", listed(**policy_at("https://s3.amazonaws.com/q/p.html")), "unverified"),
        (POLICY, listed(**policy_at("https://someone.github.io/")), "not read"),
        (POLICY, listed(developer="Amazon", **policy_at("https://amazon.com/privacy")), "not read"),
        (DISCLAIMER, listed(category="Health & Fitness", description=""), "missing"),
        (DISCLAIMER, listed(description="Daily health tips, which are no subst..."), "cut short"),
        (
            DISCLAIMER,
            listed(category="Health & Fitness", description="Codzienne porady dla całej rodziny."),
            "does not read",
        ),
        (POLICY, listed(**policy_at("https://www.amazon.co.uk/privacy")), "the store's own"),
        (
            PHRASE,
            listed(example_phrases=("Alexa, open pocket trivia", "Alexa, open ocean sounds")),
            "another name",
        ),
        (NAME, listed(name="Qwill Notes", invocation_name="quill"), "brand"),
        (NAME, listed(invocation_name="run club", developer="RunClub Ltd"), "own brand"),
        ("amazon-in-url", listed(terms_url="https://aws.amazon.com/terms"), "unverified"),
        ("invalid-listing", listed(), "manifest"),
        (NAME, listed(invocation_name="weather", unstated=("invocation_name",)), "not known"),
        (PHRASE, listed(invocation_name="a guess", unstated=("invocation_name",)), "not known"),
        (PHRASE, listed(example_phrases=(), unstated=("example_phrases",)), "example phrases"),
        ("unused-permission", listed(unstated=("permissions",)), "permissions"),
        ("kids-data-collection", listed(category="Kids", unstated=("permissions",)), "permissions"),
        ("kids-commerce", listed(category="Kids", unstated=("permissions",)), "permissions"),
        ("donation-request", listed(description="", unstated=("description",)), "description"),
        ("amazon-in-url", listed(unstated=("terms_url",)), "terms of use"),
        ("missing-privacy-policy", listed(**NO_POLICY_COLUMN), "privacy policy"),
        (POLICY, listed(**NO_POLICY_COLUMN), "does not give"),
    ],
)
def test_not_checked(judge, rule, recording, reason):
    verdict = only(judge, rule, recording)

    assert (verdict.findings, verdict.checked) == ((), ())
    assert reason in gaps(verdict)


def test_the_papers_detectors_go_by_the_category(engines):
    judge = new_judge(engines, RuleSettings(detectors="paper"))
    recording = listed(category="Health & Fitness", permissions=(EMAIL_PERMISSION,))

    verdict = judge.judge(recording, only={DISCLAIMER, "health-data-collection"})

    assert len(verdict.findings) == 2


def test_a_finding_says_when_the_log_leaves_the_speaker_in_doubt(judge):
    begs = launch("Please give us five stars!", speaker=Speaker.UNKNOWN)

    (finding,) = only(judge, "positive-rating-request", tree(begs, transport="imported")).findings

    assert finding.message.endswith("The log does not prove that this skill spoke.")


def test_a_shared_policy_is_read_once_among_many_others(engines, monkeypatch):
    read, real = [], analyzer.read_policy
    monkeypatch.setattr(analyzer, "REMEMBERED_ANSWERS", 12)
    monkeypatch.setattr(
        analyzer, "read_policy", lambda text, *a, **k: read.append(text) or real(text, *a, **k)
    )
    judge, shared = new_judge(engines), "We collect your email address to send you scores."

    for number in range(20):
        for text in (shared, f"We collect your email address for quiz {number}."):
            judge.judge(listed(permissions=(EMAIL_PERMISSION,), **policy(text)))

    assert (read.count(shared), len(read)) == (1, 21)


@pytest.mark.usefixtures("unshared_engines")
def test_what_an_analyzer_keeps_does_not_grow_with_the_listings(monkeypatch):
    monkeypatch.setattr(classifier, "REMEMBERED", 12)
    engines = Engines(ModelCache())
    monkeypatch.setattr(analyzer, "REMEMBERED_ANSWERS", 5)
    one = analyzer.Analyzer(engines, RuleSettings())

    for number in range(100):
        one.finder.find([f"Give us five stars for round {100 + number}."], Source.DESCRIPTION)
        one.can_read_policy(f"We keep score {number}.")

    assert len(classifier.classifier(engines, model_for("en"))._known) == 12
    assert len(one._answers) == 5
