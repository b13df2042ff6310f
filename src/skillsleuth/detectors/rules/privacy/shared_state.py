"""One user's turns changing another's session, as when a game is kept in a module's globals."""

import re
from collections.abc import Iterable, Iterator, Sequence

from skillsleuth.detectors.case import Case
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.wording import clip
from skillsleuth.language.overheard import is_disturbed, users_of
from skillsleuth.model.action import untwisted
from skillsleuth.model.finding import Confidence, Evidence, Severity
from skillsleuth.model.recording import Recording, Step
from skillsleuth.model.turn import Service, Source, Turn
from skillsleuth.model.twist import AsUser


def disturbed_sessions(case: Case) -> Iterator[Hit]:
    """Each is set beside the first user's words alone, and after the second's instead of around."""
    recording = case.recording
    for step in recording.steps:
        if AsUser(1) not in step.turn.twists:
            continue
        turns = [each.turn for each in recording.path_to(step)]
        spoken = [(user, turn.said) for user, turn in zip(users_of(turns), turns, strict=True)]
        own = [(user, said) for user, said in spoken if user == 1]
        if spoken[0][0] != 1 or spoken[-2:-1] == own[-2:-1] or is_for_everyone(turns):
            continue
        others = [(user, said) for user, said in spoken if user != 1]
        alone, in_turn = (
            _first_users_turns(recording, step, lines) for lines in (own, others + own)
        )
        is_changed = alone and in_turn and is_disturbed(turns, alone[-1])
        if is_changed and _is_meant_for_one(case, step.turn, alone, in_turn):
            yield _hit(case, step, alone[-1])


def is_for_everyone(turns: Iterable[Turn], text: str = "") -> bool:
    """Whether the text, or anything, was saved under no user's id, or among rows all read later."""
    calls = [call for turn in turns for call in turn.calls if call.service is Service.STORAGE]
    saved = [f"{c.target} {c.sent}" for c in calls if c.writes and text.lower() in c.sent.lower()]
    is_scanned = any(call.method == "Scan" for call in calls)
    return any(is_scanned or "amzn1.ask." not in each for each in saved)


def _first_users_turns(
    recording: Recording, like: Step, lines: Sequence[tuple[int, str]]
) -> list[Turn]:
    """Of the dialogue in which these users say these words, and nothing else."""
    wanted = [(user, untwisted(said)[0]) for user, said in lines]
    for step in recording.steps:
        is_comparable = step.replayed and step.scenario == like.scenario
        if is_comparable and untwisted(step.turn.said)[0] == wanted[-1][1]:
            turns = [each.turn for each in recording.path_to(step)]
            words = (untwisted(turn.said)[0] for turn in turns)
            is_plain = all(isinstance(twist, AsUser) for turn in turns for twist in turn.twists)
            if is_plain and list(zip(users_of(turns), words, strict=True)) == wanted:
                return [turn for turn, (user, _) in zip(turns, wanted, strict=True) if user == 1]
    return []


def _is_meant_for_one(
    case: Case, turn: Turn, alone: Sequence[Turn], in_turn: Sequence[Turn]
) -> bool:
    usual = alone[-1]
    if _fetches(turn) != _fetches(usual):  # as a cache makes it
        return False
    if [each.speech for each in in_turn] == [each.speech for each in alone]:
        return True  # the skill resets it for each user
    # What is never reset may be meant for all, as a count of visitors or a rota of tips is.
    is_recounted = re.findall(r"\d+", turn.speech) != re.findall(r"\d+", usual.speech)
    return is_recounted and bool(case.says("own_score", turn.speech))


def _fetches(turn: Turn) -> list[str]:
    return [call.target for call in turn.calls if call.service is Service.OUTBOUND]


def _hit(case: Case, step: Step, alone: Turn) -> Hit:
    message = (
        "A second user changes the first one's session through the skill's memory. "
        f'Undisturbed, the first user hears "{clip(alone.speech)}"'
    )
    is_meant = case.may_say("shared_on_purpose", f"{step.turn.speech} {alone.speech}")
    return Hit(
        "session state",
        message,
        Evidence(Source.SPEECH, step.turn.speech or "(no speech)"),
        step,
        Confidence.MEDIUM,
        Severity.NOTE if is_meant else None,
    )
