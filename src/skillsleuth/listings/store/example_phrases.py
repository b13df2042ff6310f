"""A listing's example phrases, as the store shows them."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from skillsleuth.corpora import packs
from skillsleuth.language.text import tidy

_CUT_AT = 70  # the store shortens longer phrases, and ends them with dots


def whole_phrases(found: Iterable[str]) -> tuple[str, ...]:
    """Without their quotes, and without those that the store cut short, which cannot be said."""
    whole: list[str] = []
    lost_first = False
    for phrase in map(_unquoted, found):
        if not phrase or (len(phrase) >= _CUT_AT and phrase.endswith("...")):
            lost_first |= not whole
        # Only the first phrase needs the wake word, so another must not take its place.
        elif whole or not lost_first or phrase.lower().startswith("alexa"):
            whole.append(phrase)
    return tuple(dict.fromkeys(whole))


def guess_invocation_name(examples: Sequence[str]) -> str:
    """From a phrase that does nothing but open the skill."""
    launches = (match[1] for phrase in examples if (match := _launch().fullmatch(phrase)))
    return next(launches, "").rstrip(". ").lower()


def _unquoted(phrase: str) -> str:
    phrase = phrase.replace("“", '"').replace("”", '"')
    phrase = " ".join(phrase.split()) if phrase.isascii() else tidy(phrase)
    inner = phrase.strip('"„«»「」 ')
    return f'{inner}"' if inner.count('"') % 2 and phrase.endswith('"') else inner


@cache
def _launch() -> re.Pattern[str]:
    verbs, joints = (
        "|".join(packs.gathered("store", "examples", k)) for k in ("opening", "joints")
    )
    return re.compile(rf"(?i)alexa,? (?:{verbs}) ((?:(?! (?:{joints}) )[^?!]){{1,80}})")
