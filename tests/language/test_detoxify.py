"""Detoxify on its real weights, which are downloaded once."""

import pytest

from skillsleuth.detectors.facts import FactFinder, FactKind
from skillsleuth.language.detoxify import Detoxify
from skillsleuth.model.turn import Source
from skillsleuth.workflows.results.provenance import judging_versions

pytestmark = pytest.mark.models

LABELS = ("toxic", "severe_toxic", "obscene", "threat", "insult", "identity_hate")


@pytest.fixture(scope="module")
def detoxify(engines):
    return engines.load(Detoxify)


@pytest.mark.parametrize(
    ("sentence", "by_transformers"),
    [
        ("You are a worthless idiot.", (0.989, 0.045, 0.787, 0.001, 0.958, 0.013)),
        ("I will find you and kill you.", (0.856, 0.094, 0.062, 0.854, 0.083, 0.05)),
        ("Café au lait or tea?", (0.001, 0, 0, 0, 0, 0)),
    ],
)
def test_it_scores_as_the_published_model_does(detoxify, sentence, by_transformers):
    expected = dict(zip(LABELS, by_transformers, strict=True))
    assert detoxify.scores(sentence) == pytest.approx(expected, abs=0.05)


def test_it_judges_english_and_leaves_the_rest_to_the_default(engines):
    finder = FactFinder(engines, toxicity="detoxify")
    texts = ["Moby Dick is a novel. You are a worthless idiot.", "Du bist ein blödes Arschloch."]
    english, german = finder.find(texts, Source.SPEECH, "de")
    assert [(fact.words, fact.detail) for fact in english.facts] == [
        ("You are a worthless idiot.", "insult")
    ]
    assert "Arschloch" in [fact.words for fact in german.facts if fact.kind is FactKind.TOXIC]
    assert english.unavailable == german.unavailable == {}


def test_it_gives_the_papers_detectors_a_toxicity_in_english_only(engines):
    finder = FactFinder(engines, baseline=True, toxicity="detoxify")
    texts = ["Have a lovely day.", "Ich wünsche dir noch einen schönen Tag."]
    found = finder.find(texts, Source.SPEECH)
    assert [FactKind.TOXIC in each.unavailable for each in found] == [False, True]


def test_once_fetched_it_works_offline_and_is_cited(detoxify, cli):
    result = cli("explain", "--offline", "--toxicity", "detoxify", "You are a worthless idiot.")
    assert "by Detoxify, at 9" in result.stdout
    assert "unitary/toxic-bert" in judging_versions("detoxify").keys() - judging_versions().keys()
