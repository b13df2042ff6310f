"""What Alexa says in her own voice, and what we say for a back end, in the skill's language."""

from typing import Any

from skillsleuth.corpora import packs

TOPIC = "alexa"


def alexa_says(sentence: str, locale: str, name: str = "") -> str:
    """`name` is that of the skill or the product, for a sentence that has one."""
    return str(_table(locale)["says"][sentence]).format(name=name)


def invented_text(kind: str, locale: str) -> str:
    """A short "text", or a sentence of "prose"."""
    return str(_table(locale)["invented"][kind])


def _table(locale: str) -> dict[str, Any]:
    return packs.table(locale, TOPIC) or packs.table(packs.DEFAULT_LANGUAGE, TOPIC)
