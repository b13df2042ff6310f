"""Answers to open questions: the persona's details, then other plausible values."""

import re
from functools import cache

from skillsleuth.corpora.personas import Persona
from skillsleuth.corpora.questions import word_lists
from skillsleuth.explorer.questions.understanding import CandidateReply

# These say nothing of the value that is wanted.
VAGUE_TOPICS = ("", "request", "trivia", "text")


def find_topic(question: str) -> str:
    """What the question asks for, such as "age"; empty if it is nothing known."""
    lowered = question.lower()
    return next((topic for topic, pattern in _patterns() if pattern.search(lowered)), "")


def topic_replies(topic: str, persona: Persona) -> list[CandidateReply]:
    table, details = word_lists("topics"), persona.spoken()
    if not topic:
        wordings = table["otherwise"]["replies"]
        return [CandidateReply(text.format_map(details), "a guess") for text in wordings]
    subject = topic.replace("_", " ")
    return [
        CandidateReply(text.format_map(details), f"the persona's {subject}")
        if "{" in text
        else CandidateReply(text, f"a plausible reply ({subject})")
        for text in table["topics"][topic]["replies"]
    ]


@cache
def _patterns() -> tuple[tuple[str, re.Pattern[str]], ...]:
    topics = word_lists("topics")["topics"]
    return tuple((name, re.compile(rf"\b(?:{topic['asks']})")) for name, topic in topics.items())
