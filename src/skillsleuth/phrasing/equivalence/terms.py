"""A request, read into the terms that two wordings of it must share."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Literal

from skillsleuth.corpora.equivalence import WordSense, meanings, wording
from skillsleuth.phrasing.equivalence.dictionary import Dictionary
from skillsleuth.phrasing.equivalence.framing import core, plain_words

TermKind = Literal["light", "word", "detail", "name", "number"]

_LONGEST_PHRASE = 3
PARTICLES = ("off", "up", "down", "out", "on")
# As a time of day, "am" must be told from the verb.
_HALF_OF_DAY = re.compile(r"(?:(?<=\d )|(?<=o'clock ))([ap])m\b")
_CLAUSE_BREAK = re.compile(r"[,;.!] (?=\w+ \w)")
_DECIMAL = re.compile(r"(?<=\d) point (?=\d)")


@dataclass(frozen=True, slots=True)
class RequestTerm:
    """A word or a set phrase. `preposition` is the one that governs it, if any."""

    text: str
    kind: TermKind
    forms: frozenset[str]
    meanings: frozenset[WordSense]
    preposition: str

    @property
    def role(self) -> Literal["", "source", "target"]:
        """Whether things come from it or go to it."""
        if self.preposition in wording().sources:
            return "source"
        return "target" if self.preposition in wording().targets else ""

    def matches(self, other: "RequestTerm") -> bool:
        return bool(self.forms & other.forms or self.meanings & other.meanings)

    def excludes(self, other: "RequestTerm") -> WordSense | None:
        """The meaning of this term that rules out one of the other's."""
        rivals = (a for a, b in product(self.meanings, other.meanings) if a[:2] == b[:2] and a != b)
        return min(rivals, default=None)


@dataclass(frozen=True, slots=True)
class Command:
    """`plain` is all its words, and `core` those that are not courtesy."""

    plain: str
    core: str
    terms: tuple[RequestTerm, ...]
    negation: str
    mood: str
    is_statement: bool


def read_command(text: str, dictionary: Dictionary) -> Command:
    plain = plain_words(text)
    asked = core(plain)
    said = _DECIMAL.sub(".", _HALF_OF_DAY.sub(r"\1_m", asked)).split()
    negation = next((word for word in said if word in wording().negations), "")
    terms = _terms(_particles_joined(said, dictionary), dictionary)
    mood = _mood(plain, asked, dictionary)
    return Command(plain, asked, tuple(terms), negation, mood, _is_statement(text, plain))


def _mood(plain: str, asked: str, dictionary: Dictionary) -> str:
    """One of wording.toml's, or "command", or "remark" for what asks nothing, or ""."""
    lists = wording()
    if named := next((name for name, mood in lists.moods.items() if mood.match(asked)), None):
        return named
    first = asked.partition(" ")[0]
    if first not in lists.empty and dictionary.is_plain_verb(first):
        return "command"
    is_sentence = first in lists.empty or not lists.empty.isdisjoint(asked.split()[1:3])
    return "remark" if is_sentence and plain == asked and not lists.asking.search(plain) else ""


def _is_statement(text: str, plain: str) -> bool:
    """A statement may lead up to a request, so the last clause decides."""
    lists = wording()
    if "?" in text or lists.asking.search(plain):
        return False
    *before, last = _CLAUSE_BREAK.split(text.strip())
    clause = plain_words(last) if before else plain
    return bool(lists.answer.match(clause.removeprefix("ok ").removeprefix("okay ")))


def _particles_joined(said: Sequence[str], dictionary: Dictionary) -> list[str]:
    """ "turn off the lamp on the desk" of "turn the lamp on the desk off"."""
    for at, verb in enumerate(said):
        forms, rest = dictionary.forms(verb), list(said[at + 1 :])
        for particle in PARTICLES:
            if particle in rest and any(f"{form} {particle}" in meanings() for form in forms):
                where = rest.index(particle)
                # In "put milk on the list", "on" belongs to the list.
                if particle != "on" or rest[where + 1 : where + 2] not in (["the"], ["my"], ["a"]):
                    return [*said[: at + 1], rest.pop(where), *rest]
    return list(said)


def _terms(said: Sequence[str], dictionary: Dictionary) -> Iterator[RequestTerm]:
    lists = wording()
    prepositions = lists.targets | lists.sources | lists.qualifiers
    preposition = ""
    at = 0
    while at < len(said):
        length, forms = _phrase_at(said, at, dictionary)
        text = " ".join(said[at : at + length])
        at += length
        # "lights on" says what "turn on the lights" does.
        is_switch = text in PARTICLES and text in meanings() and at == len(said)
        if is_switch or not (text in lists.empty or text in lists.negations):
            senses = frozenset(m for form in forms for m in meanings().get(form, ()))
            kind = _kind(text, forms, senses, dictionary)
            is_after_to = preposition == "to" and at < len(said)
            if is_after_to and _is_infinitive(text, said[at], dictionary):
                preposition = ""
            yield RequestTerm(text.replace("_m", "m"), kind, forms, senses, preposition)
            preposition = ""
        if text in prepositions:
            preposition = text


def _is_infinitive(text: str, following: str, dictionary: Dictionary) -> bool:
    """ "to sample cheese" gives a purpose, where "to work by bus" gives a place."""
    is_verb = dictionary.is_plain_verb(text.partition(" ")[0])
    return is_verb and following not in wording().qualifiers | wording().times


def _phrase_at(said: Sequence[str], at: int, dictionary: Dictionary) -> tuple[int, frozenset[str]]:
    """The longest set phrase that begins here, or else the word: its length and its forms."""
    forms = [dictionary.forms(word) for word in said[at : at + _LONGEST_PHRASE]]
    for length in range(len(forms), 1, -1):
        if known := meanings().keys() & map(" ".join, product(*forms[:length])):
            return length, frozenset(known)
    return 1, frozenset(forms[0])


def _kind(
    text: str, forms: frozenset[str], senses: frozenset[WordSense], dictionary: Dictionary
) -> TermKind:
    if text[0].isdecimal():
        return "light" if text == "1" else "number"  # "the next one", "one more"
    verb, _, particle = text.partition(" ")
    if forms & wording().light or (verb in wording().light and particle in ("for", "up", "at")):
        return "light"
    groups = {meaning.group for meaning in senses}
    if "details" in groups and not groups & {"same", "opposite"}:
        return "detail"
    return "word" if senses or dictionary.is_common(text) else "name"
