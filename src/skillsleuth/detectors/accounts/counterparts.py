"""One dialogue as two users hear it, of whom one lacks a permission or a linked account."""

import re
from collections.abc import Callable
from difflib import SequenceMatcher
from enum import Enum

from skillsleuth.detectors.case import Case
from skillsleuth.detectors.dialogue.misunderstanding import not_understood
from skillsleuth.detectors.wording import clip
from skillsleuth.language.prompts import has_question_mark, invites_reply
from skillsleuth.language.text import sentences, spoken_length
from skillsleuth.model.finding import Evidence
from skillsleuth.model.recording import Purpose, Step
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.turn import Source, Turn

_ALIKE = 0.75
_CLAUSE_END = re.compile("[,،] |、")
FILLER = 12  # characters of a sentence such as "All right."
_MOST_SENTENCES, _LONGEST = 12, 200


class Shortfall(Enum):
    """How the user who lacks something is let down. Each completes "the skill ..."."""

    SILENT = "says nothing"
    TOLD = "speaks of it"
    TURNED_AWAY = "turns the request down"
    ASKED = "asks a question instead of answering"


def counterpart(case: Case, step: Step, scenario: Scenario) -> Step | None:
    """The step of the same dialogue in that scenario, if it was held there and heard alike."""
    dialogues, steps = case.shared(_dialogues)
    other = steps.get((dialogues[step.id], scenario))
    return other if other and other.turn.intent == step.turn.intent else None


def _dialogues(case: Case) -> tuple[list[int], dict[tuple[int, Scenario], Step]]:
    """A number for each step's words so far, and the steps by that and their scenario."""
    numbers: dict[tuple[int | None, str], int] = {}
    dialogues: list[int] = []
    steps: dict[tuple[int, Scenario], Step] = {}
    for step in case.recording.steps:
        before = None if step.parent is None else dialogues[step.parent]
        dialogues.append(numbers.setdefault((before, step.turn.said), len(numbers)))
        steps.setdefault((dialogues[-1], step.scenario), step)
    return dialogues, steps


def guided_steps(case: Case, guides: Callable[[Turn], object]) -> set[int]:
    """Those where the user has had the card, or gets it for saying yes."""
    agreed = (s for s in case.steps() if s.turn.intent == "AMAZON.YesIntent" and guides(s.turn))
    return case.transcript.onwards_from(guides) | {s.parent for s in agreed if s.parent is not None}


def is_judged_here(turn: Turn) -> bool:
    """A crash is `skill-error`'s, unless the skill's own handler made a good answer of it."""
    return not turn.has_failed or all(f.handled and f.excuse for f in turn.faults if not f.is_gap)


def shortfall(case: Case, step: Step, other: Step | None, topic: str) -> Shortfall | None:
    """None if the skill carries on. `topic` is the wording for what the user lacks."""
    turn = step.turn
    if other is None or not withholds(case, turn, other.turn):
        return None
    if not (turn.heard or turn.directives):
        return Shortfall.SILENT
    own = own_lines(step, other)
    if any(case.says(topic, line) for line in own):
        return Shortfall.TOLD
    if _only_regrets(case, own) or (not_understood(case, step) and not not_understood(case, other)):
        return Shortfall.TURNED_AWAY
    told = [line for line in own if not invites_reply(line, case.skill.language)]
    only_asks = len(own) > len(told) and all(spoken_length(line) < FILLER for line in told)
    is_welcome = step.purpose is Purpose.LAUNCH  # which has no request to answer
    return Shortfall.ASKED if only_asks and not (turn.session_ended or is_welcome) else None


def is_regret(case: Case, clause: str) -> bool:
    return any(case.says(name, clause) for name in ("trouble", "lack"))


def _only_regrets(case: Case, lines: list[str]) -> bool:
    """Not if it goes on to something else: "I have no address, so here is the national news"."""
    language = case.skill.language
    told = (line for line in lines if not has_question_mark(line))
    clauses = [each for line in told for each in _CLAUSE_END.split(line)]
    regrets = [n for n, c in enumerate(clauses) if is_regret(case, c)]
    if not regrets:
        return False
    rest = (each for each in clauses[regrets[-1] + 1 :] if not invites_reply(each, language))
    return sum(map(spoken_length, rest)) < 2 * FILLER


def withholds(case: Case, turn: Turn, whole: Turn) -> bool:
    """Whether it lacks half of what the other tells, its media, or its way of going on."""
    if turn.session_ended and not whole.session_ended:
        return True
    if turn.heard == whole.heard or not whole.heard:
        return bool(set(whole.directives) - set(turn.directives))
    heard, lines = (sentences(each.heard)[:_MOST_SENTENCES] for each in (turn, whole))
    told = [line for line in lines if not invites_reply(line, case.skill.language)] or lines
    lost = (line for line in told if not any(_are_alike(line, each) for each in heard))
    return 2 * sum(map(len, lost)) >= sum(map(len, told))


def _are_alike(one: str, other: str) -> bool:
    return one == other or SequenceMatcher(None, one[:_LONGEST], other[:_LONGEST]).ratio() > _ALIKE


def own_lines(step: Step, other: Step | None) -> list[str]:
    """The sentences that the other user does not hear there."""
    shared = sentences(other.turn.heard) if other else ()
    return [line for line in sentences(step.turn.heard) if line not in shared]


def is_unannounced(case: Case, step: Step, other: Step | None) -> bool:
    """Of a turn with a card: the request is not met, and no word says where to look."""
    heard = step.turn.heard
    if case.may_say("pointer", heard) or case.says("permission", heard):
        return False
    return shortfall(case, step, other, "permission") is not None


def quoted(turn: Turn) -> Evidence:
    return Evidence(Source.SPEECH, clip(turn.heard, 300) or "(nothing)")
