"""The intents that were asked for, and never did what they are there for.

Where the code is in sight it decides: a handler that was run in full has nothing more to say.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from skillsleuth.explorer.answer_lines import content_of, is_apology, lines_of
from skillsleuth.language.speakers import is_rejection
from skillsleuth.model.code import CodeTrace, Mark
from skillsleuth.model.interaction import FALLBACK_INTENT
from skillsleuth.model.recording import Purpose, Step
from skillsleuth.model.turn import Turn

# They have nothing to do but answer, and rules of their own judge that.
_ALWAYS_DONE = (FALLBACK_INTENT, "AMAZON.HelpIntent", "AMAZON.StopIntent", "AMAZON.CancelIntent")


@dataclass(frozen=True, slots=True)
class Refusal:
    """`words` are the skill's, if it did not only fail. It `is_unexplained` if more lies behind."""

    words: str = ""
    is_unexplained: bool = False


@dataclass(frozen=True, slots=True)
class _Handler:
    """The statements that one intent alone ran, and those among or after them that never ran."""

    ran: Sequence[Mark]
    missed: Sequence[Mark]

    @property
    def left_early(self) -> bool:
        """Whether it never came to its end, and left the greater part undone."""
        outermost = min(mark.column for mark in self.ran)
        is_cut = any(mark.column == outermost for mark in self.missed)
        return is_cut and len(self.missed) >= len(self.ran)


def refused_intents(steps: Sequence[Step], code: CodeTrace | None) -> dict[str, Refusal]:
    by_intent: dict[str, list[Turn]] = defaultdict(list)
    for turn in (step.turn for step in steps):
        for name in turn.intents or ("",):
            own = tuple(fault for fault in turn.faults if fault.request in ("", name))
            by_intent[name].append(turn if own == turn.faults else replace(turn, faults=own))
    handlers = _handlers(by_intent, code) if code else {}
    to_nonsense = {
        step.turn.heard
        for step in steps
        if step.purpose is Purpose.NONSENSE and step.turn.intent == FALLBACK_INTENT
    }
    refusals = (
        (name, _refusal(turns, handlers.get(name), to_nonsense))
        for name, turns in by_intent.items()
        if name and name not in _ALWAYS_DONE
    )
    return {name: refusal for name, refusal in refusals if refusal}


def _refusal(
    turns: Sequence[Turn], handler: _Handler | None, to_nonsense: set[str]
) -> Refusal | None:
    """A question for a slot is neither an answer nor a refusal."""
    finished = [turn for turn in turns if not turn.eliciting]
    answers = [turn for turn in finished if not turn.has_failed]
    if not answers:
        return Refusal() if finished else None
    if any(not turn.heard or _acts(turn) for turn in answers):
        return None
    is_refused = all(turn.heard in to_nonsense or _only_apologises(turn) for turn in answers)
    if handler:
        has_one_answer = len(set(map(content_of, answers)) - {()}) <= 1
        is_refused = (is_refused and bool(handler.missed)) or (
            has_one_answer and handler.left_early
        )
    is_unexplained = bool(handler) or _only_apologises(answers[0])
    return Refusal(answers[0].heard, is_unexplained) if is_refused else None


def _acts(turn: Turn) -> bool:
    return any(
        name.startswith(("AudioPlayer.", "VideoApp.", "Connections.")) for name in turn.directives
    )


def _only_apologises(turn: Turn) -> bool:
    return is_rejection(turn.heard) or is_apology(next(lines_of(turn), ""))


def _handlers(by_intent: dict[str, list[Turn]], code: CodeTrace) -> dict[str, _Handler]:
    runners: dict[int, set[str]] = defaultdict(set)
    for name, turns in by_intent.items():
        for number in frozenset[int]().union(*{turn.ran for turn in turns}):
            runners[number].add(name)
    ran: dict[str, list[Mark]] = defaultdict(list)
    missed: dict[str, list[Mark]] = defaultdict(list)
    owner = ""
    for number, mark in _in_order(code):
        if number in code.reached:
            owner = min(runners[number]) if len(runners[number]) == 1 else ""
            ran[owner].append(mark)
        elif owner and _is_within(mark, ran[owner]):
            missed[owner].append(mark)
        else:
            owner = ""
    return {name: _Handler(marks, missed[name]) for name, marks in ran.items() if name}


def _in_order(code: CodeTrace) -> Iterator[tuple[int, Mark]]:
    statements = (pair for pair in enumerate(code.marks) if pair[1].is_statement)
    yield from sorted(statements, key=lambda pair: (pair[1].file, pair[1].line, pair[1].column))


def _is_within(mark: Mark, handler: Sequence[Mark]) -> bool:
    return any(own.file == mark.file and own.column <= mark.column for own in handler)
