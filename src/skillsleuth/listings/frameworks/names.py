"""What the names of a file and its folders say: its locale, its stage, or that it is a copy."""

import re
from itertools import pairwise
from pathlib import Path

from skillsleuth.corpora import load
from skillsleuth.listings.store.locales import alexa_locales, declared_locale

SIGNS = "catalogues/projects"


def is_aside(path: Path) -> bool:
    """Whether it is a backup, a build's copy or an example. The path is relative."""
    folders, names = load.words(SIGNS, "aside", "folders"), load.pattern(SIGNS, "aside", "names")
    return any(part.lower() in folders or names.search(part) for part in path.parts)


def stage_order(name: object) -> int:
    """Production sorts first, and then what names no stage."""
    words = _words(str(name))
    first, last = (load.words(SIGNS, "stages", key) for key in ("first", "last"))
    return 0 if not first.isdisjoint(words) else 1 if last.isdisjoint(words) else 2


def locale_in(name: str) -> str:
    """The locale in a name such as model-en_GB, or else its language, or else nothing."""
    words = _words(name)
    joined = {*words, *map("".join, pairwise(words))}
    joined |= {word.removesuffix("uk") + "gb" for word in joined if word.endswith("uk")}
    locale = next((n for n in alexa_locales() if n.replace("-", "").lower() in joined), "")
    # In the midst of a name, "it" and "de" are more likely to be words.
    return locale or (declared_locale(words[-1]) if words else "")


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*", name)]
