"""Puts each wording in the forms that suit its kind."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from skillsleuth.corpora.phrasing import forms
from skillsleuth.phrasing.generators.forms.indirect_questions import VerbFinder, embed, is_direct
from skillsleuth.phrasing.generators.forms.parsing import ParsedSeed, UtteranceKind
from skillsleuth.phrasing.generators.forms.wordings import CHANGES, Change, Rewording, fill
from skillsleuth.phrasing.generators.vocabulary import (
    among,
    contract,
    is_function_word,
    is_slot,
    uncontract,
)

_ENOUGH_CANDIDATES = 200
# Templates that are right but wordy, and so are left until the others run out.
_RESERVE, _RESERVE_RANK = ("longing", "filler"), 12
_SHORTENED = re.compile(r"\b(i|you|we) a(m|re)(?= (?:\w+ing|able|located|allowed|required|an?)\b)")


@dataclass(frozen=True, slots=True)
class _Template:
    form: str
    rank: int
    expansions: tuple[str, ...]
    own_words: frozenset[str]


def apply_forms(
    wordings: Sequence[Rewording], parsed: ParsedSeed, find_verbs: VerbFinder
) -> Iterator[Rewording]:
    """Many wordings share the templates out, so the work does not grow with their number."""

    @cache
    def embedded(question: str) -> str | None:
        clause = embed(uncontract(question), find_verbs)
        return clause and _SHORTENED.sub(r"\1'\2", clause)

    @cache
    def direct(question: str) -> str | None:
        return question if is_direct(uncontract(question)) else None

    def clause_after(opening: str) -> Change:
        def clause(question: str) -> str | None:
            first, _, rest = (embedded(question) or "").partition(" ")
            return rest if first == opening else None

        return clause

    changes: dict[str, Change] = {
        **CHANGES,
        "embedded": embedded,
        "direct": direct,
        "if": clause_after("if"),
        "why": clause_after("why"),
    }
    suited = [
        _templates(_sets_for(w, parsed)) if w.role in tuple(UtteranceKind) else () for w in wordings
    ]
    stride = sum(map(len, suited)) // _ENOUGH_CANDIDATES + 1
    for number, (wording, templates) in enumerate(zip(wordings, suited, strict=True)):
        if not templates:
            yield replace(wording, template=wording.family)
            continue
        body, words = {"it": contract(wording.text)}, wording.text.split()
        share = templates[number % stride :: stride] if wording.distance else templates
        for turn, template in enumerate(share, start=number):
            text = fill(template.expansions[turn % len(template.expansions)], body, changes)
            # No word twice, as in "please tell me what you can tell me".
            if text and template.own_words.isdisjoint(words):
                key = wording.family if text == body["it"] else template.expansions[0]
                yield replace(
                    wording, role=template.form, text=text, template=key, rank=template.rank
                )


@cache
def _templates(sets: tuple[str, ...]) -> tuple[_Template, ...]:
    return tuple(
        _Template(
            form,
            rank + _RESERVE_RANK * (name in _RESERVE),
            expansions,
            frozenset(word for word in expansions[0].split() if not is_function_word(word)),
        )
        for name in sets
        for form, templates in forms()[name].items()
        for rank, expansions in enumerate(templates)
    )


def _sets_for(wording: Rewording, parsed: ParsedSeed) -> tuple[str, ...]:
    """The tables of forms.toml that apply."""
    words = wording.text.split()
    reserve = ("longing",) if parsed.kind == wording.role else ()
    match wording.role:
        case UtteranceKind.ACTION:
            return ("command", "wish", "action")
        case UtteranceKind.MOVE:
            return ("wish", "move", *reserve)
        case UtteranceKind.WISH:
            return ("wish", *reserve)
        case UtteranceKind.QUESTION:
            return _question_sets(words)
        case UtteranceKind.STATEMENT:
            # Nobody says "i think" of their own name, nor "by the way" after "yes".
            is_own = among(words[0], "first_person") or is_slot(words[0])
            is_own = is_own and "are" not in words[2:]
            news = () if parsed.before else ("news", "filler")
            return ("statement", *news, *(() if is_own else ("opinion",)))
    return (wording.role,)


def _question_sets(words: list[str]) -> tuple[str, ...]:
    if {"you", "your", "yourself"} & set(words):
        return ("question",)
    is_advice = words[0] == "why" or words[:2] in (["how", "to"], ["how", "do"], ["how", "can"])
    if is_advice or "should" in words or words[-1] == "again":
        return ("question", "knowledge")
    return ("question", "knowledge", "lookup")
