"""Shortening long lists, as the end of Lewis's report advises."""

import math
from collections.abc import Mapping
from random import Random

from skillsleuth.grammar.productions import Production, Productions, Symbol
from skillsleuth.grammar.tree import TranslationPart
from skillsleuth.model.grammar import CoverOptions

_LONG_LIST = 20  # a share is taken only of lists longer than this


def shorten_lists(
    grammar: Productions, rules: set[Symbol], owners: Mapping[Symbol, str], options: CoverOptions
) -> tuple[Productions, list[str]]:
    """The grammar with only the chosen members of each list, and a line on each list cut.

    A list is a choice that refers to no rule. An intent's samples are never one.
    """
    if options.top is None and options.share is None:
        return grammar, []
    referring = grammar.above(
        line.head for line in grammar.all if not rules.isdisjoint(line.symbols)
    )
    dropped: set[Production] = set()
    notes = []
    for symbol, members in grammar.of.items():
        is_intent = grammar.meaning is TranslationPart.INTENTS and members[0].sentence_level
        if symbol in owners and symbol not in referring and not is_intent:
            kept = _chosen(members, options, Random(f"{options.seed} {owners[symbol]!a}"))
            if len(kept) < len(members):
                dropped |= set(members) - set(kept)
                notes.append(f"{owners[symbol]}: {len(kept):,} of {len(members):,}")
    lines = [line for line in grammar.all if line not in dropped]
    return Productions(lines, grammar.meaning), notes


def _chosen(members: list[Production], options: CoverOptions, random: Random) -> list[Production]:
    if options.share is None:
        return sorted(members, key=lambda member: -member.weight)[: options.top]
    if len(members) <= _LONG_LIST:
        return members
    return random.sample(members, math.ceil(len(members) * options.share / 100))
