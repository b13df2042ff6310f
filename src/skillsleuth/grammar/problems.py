"""What is wrong with a grammar: undefined, endless and unreachable rules, and conflicts."""

from collections.abc import Iterable, Iterator
from itertools import chain

from skillsleuth.grammar.bounds import TooLargeError
from skillsleuth.grammar.counting import SentenceCount
from skillsleuth.grammar.derivation import Derivation
from skillsleuth.grammar.flatten import Flattened
from skillsleuth.grammar.productions import Productions, shortest_productions
from skillsleuth.grammar.translator import Translator
from skillsleuth.grammar.tree import Grammar, Reference, TranslationPart, references, spoken
from skillsleuth.model.finding import Severity
from skillsleuth.model.grammar import GrammarProblem

_MAX_CONFLICTS = 50
_QUOTED = 1_000


def rule_problems(grammar: Grammar, flat: Flattened, useful: Productions) -> list[GrammarProblem]:
    problems = list(_undefined(grammar))
    # A rule that only lacks an undefined or VOID rule is not to blame.
    void = [flat.symbols[key] for key, rule in grammar.rules.items() if not rule.body.alternatives]
    finishing, _ = shortest_productions(flat.productions, given={flat.void, *void})
    unreachable = []
    for key, rule in grammar.rules.items():
        symbol = flat.symbols[key]
        if symbol not in finishing and rule.body.alternatives:
            message = f"{rule.place}: <{rule.name}> is endless: no alternative of it ever finishes"
            problems.append(GrammarProblem("endless", Severity.ERROR, message))
        elif symbol in useful.size and symbol not in useful.of and rule.place.path == grammar.path:
            unreachable.append(f"<{rule.name}>")
    if unreachable and useful.all:
        message = f"no sentence reaches {', '.join(unreachable)}"
        problems.append(GrammarProblem("unreachable", Severity.NOTE, message))
    return problems


def _undefined(grammar: Grammar) -> Iterator[GrammarProblem]:
    named = set()
    for rule in grammar.rules.values():
        for reference in references(rule.body):
            identity = (reference.place.path, reference.uri, reference.name or reference.slot)
            if reference not in grammar.links and identity not in named:
                named.add(identity)
                yield _undefined_problem(reference, rule.name)


def _undefined_problem(reference: Reference, rule: str) -> GrammarProblem:
    name, skipped = reference.name, "so what needs it is not tested"
    if reference.slot and name.startswith("AMAZON."):
        message = f"no example of {name} is known, {skipped}"
        return GrammarProblem("not-checked", Severity.NOTE, message)
    if reference.slot and name:
        cause = f"the slot type {name} is not defined or has no values"
    elif reference.slot:
        cause = f"{rule} declares no slot {{{reference.slot}}}"
    elif reference.uri:
        cause = f"<{reference.uri}{'#' if name else ''}{name}> is not defined in any local file"
    else:
        cause = f"<{name}> is not defined"
    return GrammarProblem("undefined", Severity.ERROR, f"{reference.place}: {cause}, {skipped}")


def conflicts(
    grammar: Productions, counted: SentenceCount, tests: Iterable[Derivation]
) -> list[GrammarProblem]:
    """One sentence for each set of translations that share one. Each is confirmed by parsing."""
    if grammar.meaning is TranslationPart.NONE:
        return []
    complete = counted.complete
    others = () if complete else (test.words() for test in tests)
    translator = Translator(grammar)
    found: dict[tuple[str, ...], str] = {}
    try:
        for words in chain(sorted(counted.suspects, key=len), others):
            if len(translations := translator.translations(words)) > 1:
                found.setdefault(tuple(sorted(translations)), spoken(words))
            if len(found) == _MAX_CONFLICTS:
                complete = False
                break
    except TooLargeError:
        complete = False
    kind = "intent" if grammar.meaning is TranslationPart.INTENTS else "translation"
    problems = [
        GrammarProblem(
            "conflict",
            Severity.WARNING,
            f'"{sentence}" has more than one {kind}: '
            + " and ".join(text[:_QUOTED] or "(nothing)" for text in translations),
        )
        for translations, sentence in found.items()
    ]
    if not complete:
        message = f"not every sentence was checked for a second {kind}"
        problems.append(GrammarProblem("not-checked", Severity.NOTE, message))
    return problems
