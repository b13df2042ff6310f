from collections import Counter

import pytest

from skillsleuth.corpora.personas import Persona
from skillsleuth.corpora.questions import labelled_prompts, word_lists
from skillsleuth.explorer.questions.default import DefaultReader
from skillsleuth.explorer.questions.topics import topic_replies
from skillsleuth.explorer.questions.understanding import QuestionType
from skillsleuth.language.text import words


@pytest.fixture(scope="module")
def prompts():
    return labelled_prompts()


def test_the_corpus_is_large_balanced_and_free_of_repeats(prompts):
    counts = Counter(prompt.question_type for prompt in prompts)
    assert set(counts) == set(QuestionType)
    assert min(counts.values()) >= 250
    assert len({tuple(words(prompt.text)) for prompt in prompts}) == len(prompts)


def test_every_question_has_its_answers(prompts):
    assert prompts
    for prompt in prompts:
        assert bool(prompt.answers or prompt.topic) == (prompt.question_type != "statement"), prompt


def test_every_topic_can_be_answered(prompts):
    topics = word_lists("topics")["topics"]
    assert {prompt.topic for prompt in prompts} - {""} <= set(topics)
    for topic in topics:
        assert {bool(reply.text) for reply in topic_replies(topic, Persona())} == {True}


def test_the_shipped_weights_still_fit_the_features(engines, prompts):
    """If this fails after a change to cues or features, run scripts/train_questions.py."""
    reader = DefaultReader(engines, Persona())
    right = sum(reader.understand(p.text).question_type == p.question_type for p in prompts)
    assert right / len(prompts) > 0.98
