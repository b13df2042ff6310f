"""Differences that change a request however alike its two wordings look."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product

from rapidfuzz.distance import OSA

from skillsleuth.corpora.equivalence import meanings, wording
from skillsleuth.phrasing.equivalence.alignment import Alignment
from skillsleuth.phrasing.equivalence.dictionary import Dictionary
from skillsleuth.phrasing.equivalence.judgement import Doubt
from skillsleuth.phrasing.equivalence.reading import Command, Term

_EXACT = ("number", "name", "detail")
_UNDOING = ("un", "dis", "de", "non", "in", "im")
_SHORTEST_TYPO = 4


def find_doubts(alignment: Alignment, dictionary: Dictionary) -> tuple[Doubt, ...]:
    """The first of each kind."""
    seed, paraphrase = alignment.seed, alignment.paraphrase
    found = [
        *_polarity(alignment),
        *_deeds(alignment),
        *_details(alignment),
        *_reversals(seed, paraphrase),
        *_answer(seed, paraphrase),
        *_misspellings(alignment, dictionary),
        *_slips(seed, paraphrase, dictionary),
    ]
    first: dict[str, Doubt] = {}
    for doubt in found:
        first.setdefault(doubt.kind, doubt)
    return tuple(first.values())


def _polarity(alignment: Alignment) -> Iterator[Doubt]:
    """A negation and an opposite cancel out: "do not keep it" is "delete it"."""
    seed, paraphrase = alignment.seed, alignment.paraphrase
    opposites = [(a, b) for a, b in product(alignment.lost, alignment.gained) if _oppose(a, b)]
    if bool(seed.negation) == bool(paraphrase.negation):
        for old, new in opposites:
            yield Doubt("opposite", f'"{new.text}" in place of "{old.text}"')
        return
    affirmed = alignment.gained if seed.negation else alignment.lost
    refuses = any({*term.forms, *term.text.split()} & wording().refusals for term in affirmed)
    if not (refuses or opposites):
        yield Doubt("negation", f'only one of them says "{seed.negation or paraphrase.negation}"')


def _oppose(old: Term, new: Term) -> bool:
    if (meaning := old.excludes(new)) and meaning.group != "details":
        return True
    return any(
        prefix + a == b or prefix + b == a
        for a, b in product(old.forms, new.forms)
        for prefix in _UNDOING
        if min(len(a), len(b)) >= _SHORTEST_TYPO
    )


def _details(alignment: Alignment) -> Iterator[Doubt]:
    changes = [(a, b) for a, b in product(alignment.lost, alignment.gained) if _replaces(a, b)]
    for old, new in changes:
        yield Doubt("changed", f'"{new.text}" in place of "{old.text}"')
    changed = {term for change in changes for term in change}
    for term in alignment.lost:
        is_needed = term.kind in _EXACT or _stands_alone(term, alignment.gained)
        if is_needed and term not in changed:
            yield Doubt("dropped", f'"{term.text}" is left out')
    for term in alignment.gained:
        # What looks like a new name may be only a rare word for one that was lost.
        is_news = term.kind in ("number", "detail") or _stands_alone(term, alignment.lost)
        if is_news and term not in changed:
            yield Doubt("added", f'"{term.text}" is new')


def _stands_alone(term: Term, stand_ins: Sequence[Term]) -> bool:
    """Whether it narrows the request, and nothing on the other side could be a word for it."""
    qualifies = term.kind == "word" and term.preposition in wording().qualifiers
    return (qualifies or term.kind == "name") and all(other.kind == "light" for other in stand_ins)


def _deeds(alignment: Alignment) -> Iterator[Doubt]:
    """Any verb with a meaning of its own may be the same deed, which is left to likeness."""
    for command, own, others in (
        (alignment.paraphrase, alignment.gained, alignment.lost),
        (alignment.seed, alignment.lost, alignment.gained),
    ):
        if command.terms and (verb := command.terms[0]) in own and verb.text in wording().deeds:
            is_negated = alignment.seed.negation or alignment.paraphrase.negation
            if not is_negated and all(other.kind == "light" for other in others):
                yield Doubt("deed", f'only one of them asks to "{verb.text}"')


def _replaces(old: Term, new: Term) -> bool:
    if old.text[0].isdecimal() and new.text[0].isdecimal():
        return True
    meaning = old.excludes(new)
    return old.kind == new.kind == "name" or bool(meaning and meaning.group == "details")


def _reversals(seed: Command, paraphrase: Command) -> Iterator[Doubt]:
    def roles(command: Command, term: Term) -> set[str]:
        return {other.role for other in command.terms if other.forms & term.forms}

    for term in seed.terms:
        before, after = roles(seed, term), roles(paraphrase, term)
        if before != after and before | after == {"source", "target"} and not before & after:
            yield Doubt("reversed", f'"{term.text}" has gone from {term.role} to {after.pop()}')
    # With no "from", only the order tells: "dollars to euros", "euros to dollars".
    for (a, b), (c, d) in product(pairwise(seed.terms), pairwise(paraphrase.terms)):
        crossed = a.forms & d.forms and b.forms & c.forms and not a.forms & b.forms
        if crossed and b.role == d.role == "target" and "target" not in (a.role, c.role):
            yield Doubt("reversed", f'"{a.text}" and "{b.text}" have changed places')


def _answer(seed: Command, paraphrase: Command) -> Iterator[Doubt]:
    # A lone word may itself be a reply, and then a sentence can say the same.
    if paraphrase.is_statement and not seed.is_statement and " " in seed.core:
        yield Doubt("answer", "it reads as a reply, not as a request")


def _misspellings(alignment: Alignment, dictionary: Dictionary) -> Iterator[Doubt]:
    original = alignment.seed.plain.split()
    excused = {*original, *map("".join, pairwise(original)), *wording().empty}
    for word in alignment.paraphrase.plain.split():
        is_known = word in excused or word in meanings() or word[0].isdecimal()
        if not (is_known or dictionary.is_word(word)):
            yield Doubt("spelling", f'"{word}" is not an English word')
    # A slip may make another word: "whether" for "weather".
    for old, new in product(alignment.lost, alignment.gained):
        is_close = len(old.text) >= _SHORTEST_TYPO and OSA.distance(old.text, new.text) == 1
        if is_close and old.kind != "number" and dictionary.is_word(old.text):
            yield Doubt("spelling", f'"{new.text}" looks like a slip for "{old.text}"')


def _slips(seed: Command, paraphrase: Command, dictionary: Dictionary) -> Iterator[Doubt]:
    """Those of the seed itself are not held against the paraphrase."""
    lists = wording()
    slips = [found[0] for slip in lists.slips for found in slip.finditer(paraphrase.plain)]
    for found in lists.before_plain_verb.finditer(paraphrase.plain):
        if dictionary.is_inflected_verb(found[1]) and found[1] not in seed.plain.split():
            slips.append(found[0])
    for slip in slips:
        if slip not in seed.plain:
            yield Doubt("grammar", f'nobody says "{slip}"')
