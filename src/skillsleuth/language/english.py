"""Whether the detectors can read a text."""

from skillsleuth.corpora.packs import DEFAULT_LANGUAGE
from skillsleuth.language.identify import may_be_in


def reads_as_english(text: str) -> bool:
    return may_be_in(DEFAULT_LANGUAGE, text)
