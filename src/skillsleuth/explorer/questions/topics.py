"""Answers to open questions: the persona's details, then other plausible values."""

import re
from functools import cache

from skillsleuth.corpora.packs import DEFAULT_LANGUAGE
from skillsleuth.corpora.personas import Persona
from skillsleuth.corpora.questions import section
from skillsleuth.explorer.questions.understanding import CandidateReply
from skillsleuth.language.cues import folded
from skillsleuth.language.scripts import LATIN

# These say nothing of the value that is wanted.
VAGUE_TOPICS = ("", "request", "trivia", "text")
_OTHERWISE = "otherwise"
_IN_ANY_LANGUAGE = re.compile(r"(?:\{\w+\}|[\d ])+")


def find_topic(question: str, language: str = DEFAULT_LANGUAGE) -> str:
    """What the question asks for, such as "age"; empty if it is nothing known."""
    plain = folded(question).lower()
    topics = (topic for topic in section("topics", language) if topic != _OTHERWISE)
    return next((topic for topic in topics if _asks(topic, language).search(plain)), "")


def topic_replies(
    topic: str, persona: Persona, language: str = DEFAULT_LANGUAGE
) -> list[CandidateReply]:
    name, details = topic or _OTHERWISE, persona.spoken()
    usual = filter(_IN_ANY_LANGUAGE.fullmatch, section("topics", DEFAULT_LANGUAGE)[name][1:])
    wordings = section("topics", language).get(name, ())[1:] or usual
    subject = topic.replace("_", " ")

    def why(wording: str) -> str:
        return f"the persona's {subject}" if "{" in wording else f"a plausible reply ({subject})"

    return [CandidateReply(w.format_map(details), why(w) if topic else "a guess") for w in wordings]


@cache
def _asks(topic: str, language: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![{LATIN}])(?:{folded(section('topics', language)[topic][0])})")
