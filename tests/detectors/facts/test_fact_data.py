"""The packs' examples and wordings, and the weights made from them, fit each other."""

import pytest
from safetensors import safe_open

from skillsleuth.corpora import packs
from skillsleuth.corpora.data_types import data_types
from skillsleuth.corpora.examples import examples
from skillsleuth.corpora.facts import fact_models, fact_wordings, fold, labels, model_for
from skillsleuth.corpora.rules import topic_clauses
from skillsleuth.detectors.facts.sentences import Sentence
from skillsleuth.detectors.facts.wordings import find_clues
from skillsleuth.language.text import tidy

DETAILS = {
    "": {""},
    "type": set(data_types()),
    "topic": set(topic_clauses()),
    "link": {"website", "social", "email"},
    "toxic": {"insult", "profanity", "sexual", "threat", "hate"},
}
each_language = pytest.mark.parametrize("language", packs.languages())


def outputs(model):
    with safe_open(model.adapter, "numpy") as file:
        return set(file.metadata()["labels"].split())


@each_language
def test_every_label_of_a_pack_is_defined_and_its_model_gives_it(language):
    pack, known = fact_wordings(language), outputs(model_for(language))
    used = {label for example in examples(language) for label in example.labels}
    assert {label.partition(":")[0] for label in used} == set(labels())
    for written in (*used, *pack.wordings, *(f"asks:{name}" for name in pack.nouns)):
        label, _, detail = written.partition(":")
        family = labels()[label].details
        assert detail in DETAILS[family], written
        assert (f"{family}:{detail}" if detail else label) in known, written


def test_both_models_give_the_same_labels():
    first, second = map(outputs, fact_models())
    assert first == second


@each_language
def test_plain_wordings_are_precise(language):
    """With no model to veto them, they stand alone."""
    right, wrong = 0, []
    for example in list(examples(language))[::3]:
        text = tidy(example.text)
        own = {label.partition(":")[0] for label in example.labels}
        own |= {"asks", "permission", "uses"} if own & {"asks", "permission", "uses"} else set()
        for clue in find_clues(Sentence(text, fold(text), language), labels()):
            if clue.plain and clue.label.partition(":")[0] not in own:
                wrong.append(text)
            right += clue.plain
    assert right > 5
    assert len(wrong) <= 1 + 0.05 * right, wrong
