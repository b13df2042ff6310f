"""Language packs. All that is known of a language is in `data/languages/CODE/`, a file a topic."""

from functools import cache
from typing import Any

from skillsleuth.corpora import load

FOLDER = load.DATA / "languages"
# The language of Amazon's templates, of untranslated text, and of a skill that names no locale.
DEFAULT_LANGUAGE = "en"


def language_of(locale: str) -> str:
    return locale.replace("_", "-").partition("-")[0].lower()


@cache
def languages(topic: str = "builtins") -> tuple[str, ...]:
    """Those whose pack has a file on this topic. Every pack has `builtins`."""
    return tuple(sorted(path.parent.name for path in FOLDER.glob(f"*/{topic}.toml")))


def table(locale: str, topic: str) -> dict[str, Any]:
    """A file of the pack for this locale or language; empty if there is none."""
    language = language_of(locale)
    return load.table(f"languages/{language}/{topic}") if language in languages(topic) else {}


@cache
def gathered(topic: str, *keys: str) -> tuple[str, ...]:
    """A list from every pack that has it, for text whose language is not known.

    The default language's words come first. In place of a list, a string is split at spaces.
    """
    found: list[str] = []
    for language in sorted(languages(topic), key=lambda each: each != DEFAULT_LANGUAGE):
        entry: Any = table(language, topic)
        for key in keys:
            entry = entry.get(key, {})
        found += entry.split() if isinstance(entry, str) else entry
    return tuple(dict.fromkeys(found))
