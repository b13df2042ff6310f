"""Tidying and splitting the text that skills produce."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import Literal

from skillsleuth.corpora import packs
from skillsleuth.language.identify import identify
from skillsleuth.language.scripts import MARKS, OPTIONAL_MARKS, UNSPACED

_INVISIBLE = "\u00ad\u200b\u2060\ufeff\u061c\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069"
_PLAIN = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"'} | dict.fromkeys(_INVISIBLE))
_ESCAPED_BREAK = re.compile(r"\\[nrt]")
# After `tidy`, which makes ！ and ？ narrow. A sentence ends where a match does.
_SENTENCE_END = re.compile(
    # A short quotation in corner brackets or guillemets is passed over whole.
    r"(?P<quotation>[「『][^「」『』]{0,80}(?=[^「」『』][」』])|«[^«»]{0,80}(?=[.!?] ?»))"
    r"|[.!?؟](?: ?»|[\"')«])?(?= (?!»))"
    r"|[.!?](?:(?<=[a-zß-ÿ]{2}.)(?=[A-ZÀ-Ý](?:[a-zß-ÿ]| ))|(?=[¿¡]))"  # "Well done.Next one"
    r"|(?<=[a-zß-ÿ] )[!?](?=[A-ZÀ-Ý][a-zß-ÿ])"  # the same, with French spacing
    rf"|\.(?<=[{UNSPACED}].)(?=[{UNSPACED}])"
    r"|\|(?:(?<=[\u0900-\u097f].)|(?<=[\u0900-\u097f] .))"  # typed for a danda
    rf"|[。!?][」』](?![\u3041-\u309f、,。!?」』])|[。।॥؟۔](?![。।॥؟!?」』])[\"')]?"
    rf"|[!?](?:(?=[{UNSPACED}「『])|(?:(?<=[{UNSPACED}].)|(?<=[{UNSPACED}][!?].))(?=\w))"
)
_STRETCH = re.compile(r".{1,1000}(?![^ \n])|.{1,1000}", re.DOTALL)
_WORD = re.compile(rf"[\w{MARKS}]+(?:'\w+)*")
_OPTIONAL = re.compile(f"[{OPTIONAL_MARKS}]")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_SPACED_LETTER = rf"(?:[^\W_{UNSPACED}]|[{MARKS}])"
_LAST_WORD = re.compile(rf"(?<![\w{MARKS}])[\w{MARKS}][\w{MARKS}.-]*$")
_INITIAL = re.compile(r"(?:^|[.-])[A-Z]$")
_REACH = 24  # characters either side of a stop that bear on it


def normalised(form: Literal["NFC", "NFKC"], text: str) -> str:
    """A stretch at a time, since the time taken grows with the square of a run of accents."""
    if len(text) <= 1000 or text.isascii():
        return unicodedata.normalize(form, text)
    return _STRETCH.sub(lambda stretch: unicodedata.normalize(form, stretch[0]), text)


def tidy(text: str) -> str:
    """Straight quotes and single spaces, without soft hyphens or literal \\n."""
    text = normalised("NFKC", text).translate(_PLAIN)
    return " ".join(_ESCAPED_BREAK.sub(" ", text).split())


@lru_cache(maxsize=4096)
def sentences(text: str) -> tuple[str, ...]:
    """Abbreviations and ordinals are those of the language that the text is in."""
    text = tidy(text)
    ends = [m.end() for m in _SENTENCE_END.finditer(text) if not m["quotation"]]
    if ends:
        language = identify(text[:250])
        ends = [end for end in ends if not _carries_on(text, end, language)]
    found = (text[start:end].strip() for start, end in pairwise([0, *ends, len(text)]))
    return tuple(filter(None, found))


def _carries_on(text: str, end: int, language: str) -> bool:
    if text[end - 1] != ".":
        return text[end - 1] in "!?" and text.startswith(_listed(language, "continuations"), end)
    before = text[max(0, end - _REACH) : end - 1]
    last = _LAST_WORD.search(before.rpartition(" ")[2])
    if not last or text[end] != " ":
        return False
    if last[0].isdecimal() and len(last[0]) < 4:
        near = words(before)[-2:-1], _WORD.findall(text[end : end + _REACH])[:1]
        sides = zip(near, ("before_ordinal", "after_ordinal"), strict=True)
        return any(word in _listed(language, key) for side, key in sides for word in side)
    return bool(_INITIAL.search(last[0])) or any(
        last[0] in _listed(each, "abbreviations") for each in (language, packs.DEFAULT_LANGUAGE)
    )


@cache
def _listed(language: str, key: str) -> tuple[str, ...]:
    return tuple(packs.table(language, "text").get("sentences", {}).get(key, "").split())


def words(text: str) -> list[str]:
    """Lower-case words, without punctuation. A run of an unspaced script is one."""
    text = tidy(text).lower()
    return _WORD.findall(text if text.isascii() else _OPTIONAL.sub("", text))


@lru_cache(maxsize=4096)
def spoken_form(text: str) -> str:
    """Its words alone, so that two ways of writing one utterance compare equal."""
    return " ".join(words(text))


def spoken_length(text: str) -> int:
    """In letters. A character of an unspaced script says about as much as three."""
    return len(text) + 2 * len(_UNSPACED.findall(text))


def as_a_word(value: str) -> str:
    """A pattern for the value where it is no part of a longer word, as far as spaces show that."""
    return rf"(?<!{_SPACED_LETTER}){re.escape(value)}(?!{_SPACED_LETTER})"


def first_few(names: Sequence[str], most: int = 4, separator: str = ", ") -> str:
    """As in "a, b, c, d and 5 more"."""
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return separator.join(names[:most]) + more
