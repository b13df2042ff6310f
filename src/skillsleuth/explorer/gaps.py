"""What stood between a request and its real answer, through no fault of the skill's."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from skillsleuth.corpora.builtins import intent_wordings
from skillsleuth.corpora.packs import DEFAULT_LANGUAGE
from skillsleuth.explorer.answer_lines import (
    QUESTION_MARKS,
    content_of,
    is_apology,
    lines_of,
    only_reports,
)
from skillsleuth.language.pack_wording import wording_in
from skillsleuth.language.payloads import LINK_CARD, has_card
from skillsleuth.language.text import sentences, spoken_form
from skillsleuth.model.recording import Purpose, Recording, Step
from skillsleuth.model.turn import LEFT_OUT, LINKED_DOCUMENT, Fault, FaultKind, Source, Turn
from skillsleuth.model.twist import Mishap
from skillsleuth.model.variables import STAND_IN, by_variable

_INSTALL = "Install the packages beside package.json, and that node_modules is used."


class GapKind(Enum):
    BLOCKED = auto()
    EMULATOR = auto()
    EXCUSED = auto()  # a failure that is not held against the skill
    ACCOUNT = auto()
    GUARD = auto()
    INVENTED = auto()  # a reply of ours that the skill made nothing of
    REFUSED = auto()  # the skill's own refusal, for want of something that was never said


@dataclass(frozen=True, slots=True)
class Gap:
    """`what` is a phrase for the user. Gaps with the same `target` are one call of the skill's.

    `remedy` is the next step, where the usual one for its kind would not work.
    """

    kind: GapKind
    what: str
    target: str = ""
    remedy: str = ""


ACCOUNT_CARD = Gap(GapKind.ACCOUNT, "a request to link an account")
ACCOUNT_WORDS = Gap(GapKind.ACCOUNT, "words that ask to link an account")
GUARD = Gap(GapKind.GUARD, "the guard, which holds back what might have consequences")


def gaps_by_step(recording: Recording) -> list[list[Gap]]:
    turns = [step.turn for step in recording.steps]
    in_outage = {content_of(turn) for turn in turns if turn.mishap is Mishap.DOWN}
    found = [[*_unused_replies(turn, in_outage), *_gaps_in(turn)] for turn in turns]
    for step in _held_questions(recording):
        found[step.id].append(GUARD)
    return found


def refusals(locale: str) -> set[str]:
    """What the guard says in place of the words that it holds back."""
    names = ("AMAZON.NoIntent", "AMAZON.CancelIntent", "AMAZON.StopIntent")
    locales = (locale, DEFAULT_LANGUAGE)
    return {words for name in names for at in locales for words in intent_wordings(name, at)}


def asks_for_account(turn: Turn) -> bool:
    return has_card(turn, LINK_CARD)


def invented_calls(turn: Turn) -> list[str]:
    """Those whose reply the skill may have needed."""
    calls = (f"{c.method} {c.target}".lower() for c in turn.calls if c.invented and c.heeded)
    return [call for call in calls if not only_reports(call)]


def unguessed(call: str) -> Gap:
    host = by_variable(call.partition("://")[2].partition("/")[0])
    what = f"a call to {host}, whose reply could not be guessed"
    return Gap(GapKind.INVENTED, what, call, _remedy_for(call))


def _unused_replies(turn: Turn, in_outage: set[tuple[str, ...]]) -> Iterator[Gap]:
    """Where the skill fails, apologises, or answers as it does when its back end is down."""
    if not (calls := invented_calls(turn)):
        return
    content = content_of(turn)
    is_plain = content not in in_outage if content else not turn.parts
    if turn.has_failed or not is_plain or is_apology(next(lines_of(turn), "")):
        yield from map(unguessed, reversed(calls))  # it got past the earlier ones


def _gaps_in(turn: Turn) -> Iterator[Gap]:
    has_failed = any(_is_excused(fault, turn) for fault in turn.faults)
    for fault in turn.faults:
        if fault.kind is FaultKind.BLOCKED:
            for target in _needed_targets(turn, fault.code):
                if has_failed or not only_reports(target):
                    yield Gap(GapKind.BLOCKED, fault.message, target, _remedy_for(target))
        elif fault.kind is FaultKind.UNSUPPORTED and fault.code != LINKED_DOCUMENT:
            remedy = _INSTALL if fault.code == LEFT_OUT else ""
            yield Gap(GapKind.EMULATOR, fault.message, fault.message, remedy)
        elif _is_excused(fault, turn):
            where = f" at {fault.location}" if fault.location else ""
            what = f"a failure{where} ({fault.message}; {fault.excuse})"
            yield Gap(GapKind.EXCUSED, what, fault.code)
    if asks_for_account(turn):
        yield ACCOUNT_CARD
    elif wording_in("asks_to_link", turn.heard):
        yield ACCOUNT_WORDS


def _remedy_for(target: str) -> str:
    if re.search(r"\b(?:tcp|tls|dns)://", target):
        return "Only HTTP can be answered here, so audit the deployed skill with --via endpoint."
    if STAND_IN in target:
        return "Give canned replies in skillsleuth.toml, or pass --env and --allow-host."
    return ""


def _needed_targets(turn: Turn, host: str) -> list[str]:
    """A call that was made as the skill loaded is known only by its host."""
    calls = [call for call in turn.calls if call.status is None and host in call.target]
    needed = [f"{call.method} {call.target}".lower() for call in calls if call.heeded]
    return needed if calls else [f"//{host}"]


def _is_excused(fault: Fault, turn: Turn) -> bool:
    """A refused permission that the skill explains is an answer, to a user who refused it."""
    was_refused = any(call.permission and call.status in (401, 403) for call in turn.calls)
    return bool(fault.excuse) and not fault.is_gap and not (fault.handled and was_refused)


def held_choices(recording: Recording) -> list[str]:
    """The opening words and the options on offer that the guard did not let through."""
    offered = (
        words for step, held in _held_at(recording) for words in held if _names(step.turn, words)
    )
    opening = (entry.words for entry in recording.held_back if not entry.question)
    declining = refusals(recording.skill.locale)
    return [words for words in dict.fromkeys((*opening, *offered)) if words not in declining]


def _held_questions(recording: Recording) -> Iterator[Step]:
    """The turns whose question the guard let nothing but a refusal answer."""
    locale = recording.skill.locale
    declining, agreeing = refusals(locale), intent_wordings("AMAZON.YesIntent", locale)
    passed: defaultdict[str, set[Purpose]] = defaultdict(set)
    standing: dict[int | None, str] = {None: ""}  # the question that is open after each step
    for step in recording.steps:
        turn = step.turn
        standing[step.id] = turn.heard if turn.parts else standing[step.parent]
        if turn.parts and turn.said.lower() not in declining:
            passed[standing[step.parent]].add(step.purpose)
    for step, held in _held_at(recording):
        purposes = passed[step.turn.heard]
        # At a menu, one request that is held back leaves the others.
        asks = any(mark in step.turn.heard for mark in QUESTION_MARKS)
        was_invited = any((asks and w in agreeing) or _names(step.turn, w) for w in held)
        is_dead_end = asks and Purpose.INTENT not in purposes
        if Purpose.ANSWER not in purposes and (was_invited or is_dead_end):
            yield step


def _held_at(recording: Recording) -> Iterator[tuple[Step, list[str]]]:
    """By a question's last sentence, since the guard may quote it in part or with its reprompt."""
    by_question = defaultdict(list)
    for entry in recording.held_back:
        if entry.question:
            by_question[sentences(entry.question)[-1:]].append(entry.words)
    answered = {step.parent for step in recording.steps} if by_question else set()
    for step in (step for step in recording.steps if step.id in answered):
        endings = (sentences(text)[-1:] for text in (step.turn.heard, step.turn.reprompt))
        if held := [words for ending in endings for words in by_question.get(ending, ())]:
            yield step, held


def _names(turn: Turn, words: str) -> bool:
    offer = spoken_form(f"{turn.heard} {turn.text(Source.BUTTON)}")
    return f" {spoken_form(words)} " in f" {offer} "
