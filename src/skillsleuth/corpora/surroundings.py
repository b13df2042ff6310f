"""What the names of variables and functions say of a skill's settings."""

import re
from functools import lru_cache

from skillsleuth.corpora import load

_FILE = "surroundings/variables"


def snake_case(name: str) -> str:
    return "_".join(re.findall(r"[A-Z]+\d*(?![a-z])|[A-Z]?[a-z]+\d*|\d+", name)).lower()


@lru_cache(maxsize=4096)
def is_named(kind: str, name: str) -> bool:
    """Whether a variable's name has one of the words that are listed for this kind."""
    return bool(load.pattern(_FILE, "names", kind).search(snake_case(name).replace("_", " ")))


def worded(kind: str, text: str) -> bool:
    return bool(text and load.pattern(_FILE, "code", kind, flags=re.NOFLAG).search(text))


def shape_named_by(kind: str, word: str) -> str:
    shapes = load.entry(_FILE, "shapes", kind)
    found = (s for s in shapes if load.pattern(_FILE, "shapes", kind, s, flags=0).search(word))
    return next(found, "")


def is_placeholder(value: str) -> bool:
    return bool(load.pattern(_FILE, "placeholder").search(value[:500]))


def says_not_set_up(text: str) -> bool:
    return bool(load.pattern(_FILE, "not_set_up").search(text))


def values_by_name() -> dict[str, str]:
    return dict(load.entry(_FILE, "values"))


def read_by_packages() -> dict[str, list[str]]:
    return dict(load.entry(_FILE, "packages"))


def vendored_names() -> frozenset[str]:
    return load.words(_FILE, "vendored")


def asks_a_model(url: str, sent: str) -> bool:
    """Whether a request seems to be for a language model, or for a server in front of one."""
    return bool(load.pattern("surroundings/blame", "models", "request").search(f"{url} {sent}"))
