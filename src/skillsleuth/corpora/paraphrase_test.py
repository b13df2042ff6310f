"""The word lists and thresholds of the paraphrase test."""

import re

from skillsleuth.corpora import load

_FILE = "trials/trials"
_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


def word_list(name: str) -> frozenset[str]:
    return load.words(_FILE, "words", name)


def pattern(name: str) -> re.Pattern[str]:
    return load.pattern(_FILE, "patterns", name, flags=re.VERBOSE)


def threshold(name: str) -> float:
    return float(load.table(_FILE)["thresholds"][name])


def natural_values(kind: str, slot_name: str, language: str) -> tuple[str, ...]:
    """Words that suit a built-in slot of this kind and name; empty if any would do."""
    named = {word.lower() for word in _NAME_WORD.findall(slot_name)}
    for entry in load.table(_FILE)["values"].get(language, ()):
        suits = "names" not in entry or named.intersection(entry["names"].split())
        if suits and kind in entry["kinds"].split():
            return tuple(entry["say"])
    return ()
