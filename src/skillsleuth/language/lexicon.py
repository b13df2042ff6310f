"""The words of a pack's numbers.toml, each with its role, and how a text is cut into them."""

import re
import unicodedata
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence, Set
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from skillsleuth.corpora import packs
from skillsleuth.language.scripts import MARKS, OPTIONAL_MARKS, UNSPACED

_MAX_CHARACTERS, _MAX_WORDS = 200, 40
# Accents, Arabic's vowel marks and hamza, and Devanagari's nukta: writers often leave them out.
_OPTIONAL = re.compile(f"[\u0300-\u036f\u093c\u200e\u200f{OPTIONAL_MARKS}]")
_ALIKE = str.maketrans("ةى\u0901\u2019\u066b\u066c\u2212", "هي\u0902'.,-")
_FIGURE = re.compile(r"[0-9]+(?:[.,:][0-9]+)*")
_LETTER = rf"(?:[^\W\d_〇{UNSPACED}]|[{MARKS}])"
_ENTRY = re.compile(r"(?:([-+>\w]+): )?(.+)")
_CHOICE = re.compile(r"\(([^)]*)\)")


class Token(NamedTuple):
    """`text` is a number's figures as they were written, or an entry's label."""

    role: str
    value: int = 0
    text: str = ""


class Words(NamedTuple):
    each: tuple[str, ...] = ()
    joined: frozenset[int] = frozenset()  # the places that have no gap before them


@cache
def lexicon_for(locale: str) -> "Lexicon":
    """A country's words come before its language's, and those before any that it borrows."""
    own = packs.table(locale, "numbers") or packs.table(packs.DEFAULT_LANGUAGE, "numbers")
    country = own.get("countries", {}).get(locale.partition("-")[2], {})
    borrowed = [packs.table(language, "numbers") for language in own.get("borrows", ())]
    return Lexicon(ChainMap(country, own), [country, own, *borrowed])


class Lexicon:
    def __init__(self, settings: Mapping[str, Any], tables: Sequence[Mapping[str, Any]]) -> None:
        self.settings = settings
        respellings = (each for table in tables for each in table.get("respell", {}).items())
        self._respellings = [(re.compile(old), new) for old, new in respellings]
        endings = "|".join(end for table in tables for end in table.get("after_figures", ()))
        ending = rf"|[0-9]+(?:{endings})(?!{_LETTER})" if endings else ""
        # A sign that is not mere punctuation is a word, which no pack knows: "5%" is no number.
        self._word = re.compile(
            rf"^-(?=\s*\w){ending}|{_FIGURE.pattern}|{_LETTER}+|[^\s.,!?'()\-、。،؟।¿¡]"
        )
        self.forms: dict[tuple[str, ...], list[Token]] = {("-",): [Token("minus")]}
        for table in tables:
            for role, entries in table.get("words", {}).items():
                for form, token in _entries(role, entries):
                    words = tuple(self._word.findall(self._folded(form)))
                    if token not in self.forms.setdefault(words, []):
                        self.forms[words].append(token)
        if settings.get("compounds"):  # "zweiter Weihnachtstag" is heard as "zwei ter ..."
            self.forms = {sum(map(self._pieces, form), ()): t for form, t in self.forms.items()}
        self._longest = {form[0]: len(form) for form in sorted(self.forms, key=len)}
        self._words = {word for form in self.forms for word in form}

    def may_know(self, word: str) -> bool:
        return word in self._words or word[0].isdecimal()

    def split(self, text: str) -> Words:
        """No words at all if there are too many to be a value."""
        each: list[str] = []
        joined, end = set(), -1
        for found in self._word.finditer(
            self._folded(text) if len(text) <= _MAX_CHARACTERS else ""
        ):
            pieces = self._pieces(found[0]) if self.settings.get("compounds") else (found[0],)
            joined |= set(range(len(each) + (found.start() != end), len(each) + len(pieces)))
            each += pieces
            end = found.end()
        return Words(tuple(each), frozenset(joined)) if len(each) <= _MAX_WORDS else Words()

    def tokens_at(self, words: Sequence[str], start: int) -> Iterator[tuple[Token, int]]:
        """What the words from there on may be, each with its end; the longest first."""
        for end in range(min(len(words), start + self._longest.get(words[start], 0)), start, -1):
            yield from ((token, end) for token in self.forms.get(tuple(words[start:end]), ()))
        if figure := _FIGURE.match(words[start]):
            yield from ((token, start + 1) for token in self._figure(figure[0], words[start]))

    def scan(self, text: str, roles: Set[str]) -> Iterator[Token]:
        """Those of these roles that a short text holds, whatever else it says."""
        words, end = self.split(text).each, 0
        for start in range(len(words)):
            found = (each for each in self.tokens_at(words, start) if each[0].role in roles)
            if start >= end and (first := next(found, None)):
                token, end = first
                yield token

    def _figure(self, figure: str, word: str) -> Iterator[Token]:
        point, group = ",." if self.settings.get("decimal_comma") else ".,"
        if figure != word:
            yield Token("ordinal", int(figure), figure)
        elif re.fullmatch(rf"\d+|[1-9]\d{{0,2}}(?:[{group}]\d\d\d?)*[{group}]\d{{3}}", word):
            yield Token("cardinal", int(word.replace(group, "")), word.replace(group, ""))
        elif re.fullmatch(rf"\d{{1,9}}[{point}]\d{{1,9}}", word):
            yield Token("decimal", round(60 * float(word.replace(point, "."))))
        if clock := re.fullmatch(r"([01]?\d|2[0-4])[:.]([0-5]\d)", word):
            yield Token("clock", 60 * int(clock[1]) + int(clock[2]))

    def _folded(self, text: str) -> str:
        text = text.casefold().strip()
        if not text.isascii():
            # Not "²", which the compatible forms would make a 2.
            text = re.sub("[ºª\uff01-\uff9f]", lambda c: unicodedata.normalize("NFKC", c[0]), text)
            text = _OPTIONAL.sub("", unicodedata.normalize("NFD", text.translate(_ALIKE)))
            text = re.sub(r"\d", lambda d: str(int(d[0])), unicodedata.normalize("NFC", text))
        for old, new in self._respellings:
            text = old.sub(new, text)
        return text

    def _pieces(self, word: str) -> tuple[str, ...]:
        """A compound as the words that it is made of, if it is made of nothing else."""
        if (word,) in self.forms or not word.isalpha():
            return (word,)
        heads: dict[int, tuple[str, ...]] = {0: ()}
        for end in range(1, len(word) + 1):
            for start in list(heads):
                tokens = self.forms.get((word[start:end],), ())
                if any(not token.role.endswith(("filler", "article")) for token in tokens):
                    heads[end] = (*heads[start], word[start:end])
                    break
        return heads.get(len(word), (word,))


def _entries(role: str, entries: str) -> Iterator[tuple[str, Token]]:
    value = -1
    for entry in filter(None, map(str.strip, re.split("[,\n]", entries))):
        found = _ENTRY.fullmatch(entry)
        assert found is not None
        label = found[1] or ""
        value, label = (int(label), "") if label.lstrip("-").isdecimal() else (value + 1, label)
        for spelling in found[2].split("/"):
            choices = (part.split("|") for part in _CHOICE.split(spelling))
            yield from (("".join(form), Token(role, value, label)) for form in product(*choices))
