from collections import Counter

import pytest

from skillsleuth.corpora.packs import DEFAULT_LANGUAGE, languages
from skillsleuth.corpora.personas import Persona, persona_for
from skillsleuth.corpora.questions import labelled_prompts, section
from skillsleuth.explorer.questions.default import DefaultReader
from skillsleuth.explorer.questions.topics import find_topic, topic_replies
from skillsleuth.explorer.questions.understanding import QuestionType
from skillsleuth.language.text import words

pytestmark = pytest.mark.parametrize("language", languages())


def test_the_corpus_is_large_has_every_type_and_is_free_of_repeats(language):
    prompts = labelled_prompts(language)
    counts = Counter(prompt.question_type for prompt in prompts)
    assert set(counts) == set(QuestionType)
    assert min(counts.values()) >= 35
    assert len({tuple(words(prompt.text)) for prompt in prompts}) == len(prompts) >= 300


def test_every_question_has_its_answers(language):
    for prompt in labelled_prompts(language):
        assert bool(prompt.answers or prompt.topic) == (prompt.question_type != "statement"), prompt


def test_a_pack_names_only_classes_and_topics_that_the_default_one_explains(language):
    for table in ("words", "topics"):
        assert set(section(table, language)) <= set(section(table, DEFAULT_LANGUAGE))


def test_every_topic_can_be_answered(language):
    for topic in section("topics", language):
        replies = topic_replies(topic, persona_for(language), language)
        assert {bool(reply.text) for reply in replies} == {True}, topic


def test_the_topics_are_found_by_their_words(language):
    asked = [prompt for prompt in labelled_prompts(language) if prompt.topic]
    right = sum(find_topic(prompt.text, language) == prompt.topic for prompt in asked)
    assert right / len(asked) > 0.85


def test_the_shipped_weights_still_fit_the_features(engines, language):
    """If this fails after a change to classes or features, run scripts/train_questions.py."""
    reader, prompts = DefaultReader(engines, Persona()), labelled_prompts(language)[::4]
    right = sum(
        reader.understand(p.text, language).question_type == p.question_type for p in prompts
    )
    assert right / len(prompts) > 0.95
