"""The smallest set of sentences that exercises a whole grammar."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches

from skillsleuth.grammar import bounds
from skillsleuth.grammar.counting import count_sentences
from skillsleuth.grammar.dealing import deal
from skillsleuth.grammar.derivation import Derivation, as_tests
from skillsleuth.grammar.flatten import Flattened
from skillsleuth.grammar.lewis import lewis_cover
from skillsleuth.grammar.lists import shorten_lists
from skillsleuth.grammar.padding import pad
from skillsleuth.grammar.problems import conflicts, rule_problems
from skillsleuth.grammar.productions import Productions
from skillsleuth.grammar.solver import solve
from skillsleuth.grammar.tree import Grammar
from skillsleuth.model.errors import InputError
from skillsleuth.model.finding import Severity
from skillsleuth.model.grammar import CoverMethod, CoverOptions, GrammarCover, GrammarProblem


def start_at(grammar: Grammar, names: Sequence[str]) -> Grammar:
    """The grammar with other start rules, named with or without their <> or $."""
    starts = tuple(dict.fromkeys(name.strip("<>$") for name in names))
    for name in starts:
        if name not in grammar.rules:
            near = get_close_matches(name, grammar.rules, n=1)
            hint = f"; did you mean {near[0]}?" if near else ""
            raise InputError(f"{grammar.path}: cannot start at {name}: it is not defined{hint}")
    return replace(grammar, starts=starts or grammar.starts)


def cover_grammar(grammar: Grammar, options: CoverOptions) -> GrammarCover:
    if not grammar.starts:
        raise InputError(f"{grammar.path}: there is no root and no public rule; give --start")
    try:
        return _cover(grammar, options)
    except bounds.TooLargeError as error:
        raise InputError(f"{grammar.path}: {error}") from error


def _cover(grammar: Grammar, options: CoverOptions) -> GrammarCover:
    flat = Flattened(grammar)
    whole = Productions(flat.productions, grammar.meaning)
    problems = rule_problems(grammar, flat, whole)
    if not whole.all:
        causes = "".join(f"\n  {problem.message}" for problem in problems)
        raise InputError(f"{grammar.path}: the grammar allows no sentence{causes}")
    bounds.SENTENCE.check(max(whole.size[symbol] for symbol in whole.of))

    wanted, shortened = shorten_lists(whole, set(flat.symbols.values()), flat.owners, options)
    cover, lower_bound = _fewest_sentences(wanted, options)
    tests = as_tests(cover, grammar.meaning)
    if options.at_least:
        padding = as_tests(pad(whole, cover, options.at_least, options.seed), grammar.meaning)
        tests += (replace(test, covers=()) for test in padding)
        if len(tests) < options.at_least:
            message = f"no more sentences were found to pad the set to {options.at_least:,}"
            problems.append(GrammarProblem("not-checked", Severity.NOTE, message))

    counted = count_sentences(whole)
    problems += conflicts(whole, counted, cover)
    problems.sort(key=lambda problem: -problem.severity.rank)
    return GrammarCover(
        counted.sentences, tuple(tests), len(cover), lower_bound, tuple(problems), tuple(shortened)
    )


def _fewest_sentences(grammar: Productions, options: CoverOptions) -> tuple[list[Derivation], int]:
    """A cover, and a size that no cover is below."""
    uses, lower_bound = solve(grammar, options.seconds)
    if options.method is CoverMethod.LEWIS or uses is None:
        return lewis_cover(grammar), lower_bound
    cover = deal(uses, options.seed)
    order = {production: index for index, production in enumerate(grammar.all)}
    cover.sort(key=lambda derivation: [order[node.production] for node in derivation.nodes()])
    if len(cover) > lower_bound:  # the solver was stopped early
        cover = min(cover, lewis_cover(grammar), key=len)
    return cover, lower_bound
