"""Differences that change a request however alike its two wordings look."""

import re
from collections.abc import Iterator, Sequence, Set
from itertools import pairwise, product

from rapidfuzz.distance import Levenshtein

from skillsleuth.corpora.equivalence import wording
from skillsleuth.phrasing.equivalence.alignment import Alignment
from skillsleuth.phrasing.equivalence.dictionary import Dictionary
from skillsleuth.phrasing.equivalence.judgement import Doubt
from skillsleuth.phrasing.equivalence.proofing import bad_grammar, misspellings
from skillsleuth.phrasing.equivalence.terms import Command, RequestTerm

_UNDOING = ("un", "dis", "de", "non", "in", "im")
_SHORTEST_STEM = 4
_SMALL_EDIT = 2


def find_doubts(
    alignment: Alignment, dictionary: Dictionary, implied: Set[RequestTerm]
) -> tuple[Doubt, ...]:
    """The first of each kind. An `implied` term is neither dropped nor added."""
    seed, paraphrase = alignment.seed, alignment.paraphrase
    found = [
        *_polarity(alignment),
        *_deeds(alignment),
        *_details(alignment, implied),
        *_reversals(seed, paraphrase),
        *_answer(seed, paraphrase),
        *_edits(alignment),
        *_questions(alignment),
        *misspellings(seed, paraphrase, dictionary),
        *bad_grammar(seed, paraphrase, dictionary),
    ]
    first: dict[str, Doubt] = {}
    for doubt in found:
        first.setdefault(doubt.kind, doubt)
    if "reversed" in first:  # which also looks like a shuffle
        first.pop("grammar", None)
    return tuple(first.values())


def _polarity(alignment: Alignment) -> Iterator[Doubt]:
    """A negation and an opposite cancel out: "do not keep it" is "delete it"."""
    seed, paraphrase = alignment.seed, alignment.paraphrase
    opposites = [(a, b) for a, b in product(alignment.lost, alignment.gained) if _oppose(a, b)]
    if bool(seed.negation) == bool(paraphrase.negation):
        for old, new in opposites:
            if not _is_the_other_partys(new, paraphrase):
                yield Doubt("opposite", f'"{new.text}" in place of "{old.text}"')
        return
    affirmed = alignment.gained if seed.negation else alignment.lost
    refuses = any({*term.forms, *term.text.split()} & wording().refusals for term in affirmed)
    if not (refuses or opposites):
        yield Doubt("negation", f'only one of them says "{seed.negation or paraphrase.negation}"')


def _is_the_other_partys(verb: RequestTerm, command: Command) -> bool:
    """As in "shops that sell" and "where is it sold", but not "where can I sell"."""
    is_the_users = re.search(rf"(?:^|\b(?:i|we|me|to|and) ){re.escape(verb.text)}\b", command.core)
    return bool(verb.forms & wording().converses) and not is_the_users


def _oppose(old: RequestTerm, new: RequestTerm) -> bool:
    if (meaning := old.excludes(new)) and meaning.group != "details":
        return True
    return any(
        prefix + a == b or prefix + b == a
        for a, b in product(old.forms, new.forms)
        for prefix in _UNDOING
        if min(len(a), len(b)) >= _SHORTEST_STEM
    )


def _details(alignment: Alignment, implied: Set[RequestTerm]) -> Iterator[Doubt]:
    changes = [(a, b) for a, b in product(alignment.lost, alignment.gained) if _replaces(a, b)]
    for old, new in changes:
        yield Doubt("changed", f'"{new.text}" in place of "{old.text}"')
    changed = {term for change in changes for term in change} | implied
    for term in alignment.lost:
        if _is_constraint(term, alignment.gained) and term not in changed:
            yield Doubt("dropped", f'"{term.text}" is left out')
    for term in alignment.gained:
        if _is_constraint(term, alignment.lost) and term not in changed:
            yield Doubt("added", f'"{term.text}" is new')


def _is_constraint(term: RequestTerm, stand_ins: Sequence[RequestTerm]) -> bool:
    """Whether it narrows the request, and nothing on the other side could be a word for it."""
    if term.kind in ("number", "detail"):
        return True
    qualifies = term.kind == "word" and term.preposition in wording().qualifiers
    return (qualifies or term.kind == "name") and all(other.kind == "light" for other in stand_ins)


def _deeds(alignment: Alignment) -> Iterator[Doubt]:
    """Any verb with a meaning of its own may be the same deed, which is left to likeness."""
    for command, own, others in (
        (alignment.paraphrase, alignment.gained, alignment.lost),
        (alignment.seed, alignment.lost, alignment.gained),
    ):
        if command.terms and (verb := command.terms[0]) in own and verb.text in wording().deeds:
            if command.core.startswith(("a ", "an ", "any ", "the ")):
                continue  # "any store"
            is_negated = alignment.seed.negation or alignment.paraphrase.negation
            if not is_negated and all(other.kind == "light" for other in others):
                yield Doubt("deed", f'only one of them asks to "{verb.text}"')


def _replaces(old: RequestTerm, new: RequestTerm) -> bool:
    if old.text[0].isdecimal() and new.text[0].isdecimal():
        return True
    meaning = old.excludes(new)
    return old.kind == new.kind == "name" or bool(meaning and meaning.group == "details")


def _reversals(seed: Command, paraphrase: Command) -> Iterator[Doubt]:
    def roles(command: Command, term: RequestTerm) -> set[str]:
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
    # A lone word, or "I live in Leeds", is itself a reply, and a statement can say the same.
    is_reply = seed.is_statement or " " not in seed.core or seed.core.startswith(("i ", "we "))
    if paraphrase.is_statement and not is_reply:
        yield Doubt("answer", "it reads as a reply, not as a request")


def _questions(alignment: Alignment) -> Iterator[Doubt]:
    """A seed that is a question may ask for the same in other words: "what is the price"."""
    if alignment.seed.mood != "question":
        for term in alignment.gained:
            if term.text in wording().narrow_questions and term is alignment.paraphrase.terms[0]:
                yield Doubt("question", f'only one of them asks "{term.text}"')


def _edits(alignment: Alignment) -> Iterator[Doubt]:
    """Where all else is word for word the same, a small difference is no accident of wording."""
    lists = wording()
    before, after = alignment.seed.core.split(), alignment.paraphrase.core.split()
    if Levenshtein.distance(before, after) > _SMALL_EDIT:
        return
    old, new = set(before) - set(after), set(after) - set(before)
    if (mine := old & lists.first_person) and (theirs := new & lists.third_person):
        yield Doubt("changed", f'"{min(theirs)}" in place of "{min(mine)}"')
    # The verb may go unsaid: "a quiz, please".
    lost = [t.text for t in alignment.lost if t.kind != "light" and t.text != before[0]]
    gained = [t.text for t in alignment.gained if t.kind != "light"]
    if (lost and not new) or (gained and not old):
        yield Doubt("edited", f'they differ only in "{" ".join(lost or gained)}"')
