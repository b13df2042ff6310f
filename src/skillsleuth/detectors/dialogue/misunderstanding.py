"""What a skill answers to words that it does not understand, and which turns got that answer.

Nonsense may rightly get the help, the welcome or the skill's one fact. To share such an answer
proves nothing, so it counts only if it also sounds puzzled.
"""

import re

from skillsleuth.detectors.case import Case
from skillsleuth.detectors.dialogue.listening import explains, tells_what_to_say
from skillsleuth.detectors.dialogue.probes import asks_for_access
from skillsleuth.language.nonsense import NonsenseAnswers
from skillsleuth.language.pack_wording import cue_in
from skillsleuth.language.prompts import gives_up, is_question, sounds_puzzled
from skillsleuth.language.speakers import StockReply, attribute_speech
from skillsleuth.language.text import sentences
from skillsleuth.model.interaction import FALLBACK_INTENT, is_custom
from skillsleuth.model.recording import Purpose, Step
from skillsleuth.model.turn import Speaker, Turn

_ANSWERED_ANYWAY = (Purpose.LAUNCH, Purpose.STOP)
_ASKS_FOR_A_REPEAT = re.compile("repeat|again|startover", re.IGNORECASE)
_NAME_OF_CODE = re.compile(r"[a-z][A-Z]|[._]")


def not_understood(case: Case, step: Step) -> bool:
    """Whether the step got what this skill, or Alexa for it, says to words that it cannot place."""
    turn = step.turn
    if turn.speaker is Speaker.PLATFORM:
        return attribute_speech(turn.heard, case.skill.locale).stock is StockReply.NOT_UNDERSTOOD
    if turn.intent == FALLBACK_INTENT or gives_up(turn.speech):
        return True
    is_caught = any(fault.handled and not (fault.excuse or fault.request) for fault in turn.faults)
    return is_caught or falls_through(case, step)


def falls_through(case: Case, step: Step) -> bool:
    """Whether behaviour shows that no handler took the request, whatever the wording."""
    turn, language, known = step.turn, case.skill.language, case.shared(_Answers)
    if names_its_intent(turn) or known.nonsense.drew_one(turn):
        return True
    if not as_to_nonsense(case, step) or _repeats_as_asked(case, step):
        return False
    if not _news(case, step):
        return _is_put_off(case, step)
    # A quiz or a guessing game may take nonsense for one more wrong answer.
    is_guess = turn.slots and (turn.intent, _place(case, step)) in known.taken
    if (is_guess or cue_in("marks_wrong", turn.heard, language)) and not gives_up(turn.heard):
        return False
    # An intent with no slot may be another way to ask for help.
    is_help = turn.heard in known.helps and not turn.slots
    is_shared = is_help or turn.heard in known.anyway or not known.taken
    return sounds_puzzled(turn.heard, language) or not (is_shared or _is_repeated(case, step))


def as_to_nonsense(case: Case, step: Step) -> bool:
    """Whether nonsense got this answer too, apart from the question that is put again after it."""
    turn, known = step.turn, case.shared(_Answers)
    # A gate, and a back end that is canned or invented, give one answer to everything.
    if asks_for_access(turn) or any(call.heeded for call in turn.back_end_calls):
        return False
    return turn in known.nonsense or _news(case, step) in known.news


def names_its_intent(turn: Turn) -> bool:
    """As the catch-all handler of Amazon's templates does."""
    name = turn.intent or ""
    return bool(_NAME_OF_CODE.search(name)) and name in turn.speech


class _Answers:
    def __init__(self, case: Case) -> None:
        steps = [step for step in case.steps() if not step.turn.has_failed]
        self.nonsense = NonsenseAnswers(steps)
        self.news = {_news(case, step) for step in self.nonsense.steps} - {()}
        self.by_place = {(_place(case, s), s.turn.heard) for s in self.nonsense.steps}
        self.anyway = {step.turn.heard for step in steps if step.purpose in _ANSWERED_ANYWAY}
        helps = {step.turn.heard: step.turn for step in steps if step.purpose is Purpose.HELP}
        self.helps = {
            heard
            for heard, turn in helps.items()
            if turn in self.nonsense and (tells_what_to_say(case, turn) or explains(case, turn))
        }
        # Where each custom intent got an answer of its own.
        self.taken = {
            (step.turn.intent, _place(case, step))
            for step in steps
            if is_custom(step.turn.intent) and step.turn not in self.nonsense
        }


def _news(case: Case, step: Step) -> tuple[str, ...]:
    """Its sentences, without those at its end that only put the pending question again."""
    parent = case.parent(step) if case.in_session(step) else None
    pending = {*sentences(parent.turn.heard), *sentences(parent.turn.reprompt)} if parent else set()
    said = list(sentences(step.turn.heard))
    if said and (is_question(said[-1], case.skill.language) or pending.issuperset(said)):
        while said and said[-1] in pending:
            said.pop()
    return tuple(said)


def _is_repeated(case: Case, step: Step) -> bool:
    """Whether nonsense got this answer only where the skill had just given it."""
    alike = (s for s in case.shared(_Answers).nonsense.steps if s.turn.heard == step.turn.heard)
    repeats = [_place(case, each) == each.turn.heard for each in alike]
    return bool(repeats) and all(repeats)


def _repeats_as_asked(case: Case, step: Step) -> bool:
    if not _ASKS_FOR_A_REPEAT.search(step.turn.intent or ""):
        return False
    news = _news(case, step)
    return not news or not set(news).isdisjoint(sentences(_place(case, step)))


def _is_put_off(case: Case, step: Step) -> bool:
    """Whether it only got the pending question again, as nonsense did at that very point."""
    turn, parent = step.turn, case.parent(step)
    if parent is None or turn.intent == parent.turn.intent or turn.drew_random:
        return False
    if turn.attributes != parent.turn.attributes:
        return False
    return (_place(case, step), turn.heard) in case.shared(_Answers).by_place


def _place(case: Case, step: Step) -> str:
    parent = case.parent(step)
    return parent.turn.heard if parent else ""
