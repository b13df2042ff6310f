"""Rules on a launch or an intent that gets nothing done."""

import re
from collections import defaultdict
from collections.abc import Iterator

from rapidfuzz import fuzz

from skillsleuth.corpora.wording import bare
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.crash_context import has_unlisted_value
from skillsleuth.detectors.dialogue.listening import awaited, speech_of
from skillsleuth.detectors.dialogue.misunderstanding import falls_through, names_its_intent
from skillsleuth.detectors.dialogue.playback import failed_controls
from skillsleuth.detectors.dialogue.probes import features, is_turned_away, sound
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.replies.invited import Lack, letdowns
from skillsleuth.detectors.rule import NotApplicable, built_in, unless_spoiled
from skillsleuth.language.pack_wording import cue, cue_in
from skillsleuth.language.text import sentences, spoken_form
from skillsleuth.model.finding import Confidence
from skillsleuth.model.interaction import is_custom
from skillsleuth.model.recording import Purpose, Step
from skillsleuth.model.turn import Source, Turn

# In bytes of UTF-8, which say about as much in any script: "to the" and a word, or "this is".
_MOST_BESIDE_A_GREETING, _MOST_BESIDE_THE_NAME = 16, 8
_QUOTED_NAME = re.compile(r"['\"](\w{4,80})['\"]")
_MISSPELT = 85  # RapidFuzz ratio, out of 100
_REQUESTS = (Purpose.EXAMPLE, Purpose.ONE_SHOT, Purpose.ANSWER, Purpose.INTENT)
_LEAVES = re.compile(
    "(?i:stop|exit|quit|leave|close|bye|cancel|pause|silen|quiet|^end)|End|^No(?![a-z])"
)


@built_in("launch-broken")
@unless_spoiled
def launch_broken(case: Case) -> Iterator[Hit]:
    launches = sound(case, case.steps(Purpose.LAUNCH))
    closing = [step for step in launches if step.turn.session_ended and step.turn.payloads]
    for step in closing:
        if _is_silent(step.turn):
            message = "Opening the skill gets no answer, and the session ends."
            yield Hit("silent", message, speech_of(step.turn), step)
    # A skill whose job is to greet has no other answer, or gives this one to an example phrase.
    answers = {step.turn.heard for step in case.steps() if is_custom(step.turn.intent)}
    jobs = answers if len(answers) == 1 else case.shared(features)
    if answers and all(s.turn.heard not in jobs and _only_welcomes(case, s) for s in closing):
        for step in closing:
            message = "The launch does nothing but greet the user, and the session ends."
            yield Hit("welcome", message, speech_of(step.turn), step, Confidence.MEDIUM)


def _is_silent(turn: Turn) -> bool:
    is_heard = turn.heard or any(part.source is Source.AUDIO for part in turn.parts)
    return not (is_heard or turn.directives or turn.eliciting)


def _only_welcomes(case: Case, step: Step) -> bool:
    turn, language = step.turn, case.skill.language
    plays = any(part.source is Source.AUDIO for part in turn.parts) or any(
        not name.endswith(("RenderDocument", "RenderTemplate")) for name in turn.directives
    )
    acts = any(call.heeded or call.writes for call in turn.back_end_calls)
    # prompt-without-open-session has one that asks.
    if plays or acts or is_turned_away(turn) or awaited(case, step):
        return False
    first, *rest = sentences(turn.speech) or ("",)
    if not (first and case.can_read(turn.speech) and _only_greets(case, turn, first)):
        return False
    if rest and (turn.drew_random or any(map(str.isdigit, "".join(rest)))):
        return False
    kinds = ("introduces", "instructs", "farewell")
    return all(
        _only_greets(case, turn, each) or any(cue_in(kind, each, language) for kind in kinds)
        for each in rest
    )


def _only_greets(case: Case, turn: Turn, sentence: str) -> bool:
    """Whether nothing is told beside a greeting, the skill's name, and what the skill is."""
    skill = case.skill
    left, greets = cue("greeting", sentence, skill.language).subn("", bare(sentence))
    left = whole = spoken_form(left)
    for name in (skill.name, skill.invocation_name):
        left = left.replace(spoken_form(bare(name)), "")
    signs = bool(greets) + (left != whole)
    # What is drawn at random is more likely to be the skill's own matter.
    if signs <= turn.drew_random or any(map(str.isdigit, left)):
        return False
    size = len(left.replace(" ", "").encode(errors="replace"))
    if not greets:  # "Garage door is open" may be the answer, once something has been looked up
        return size <= _MOST_BESIDE_THE_NAME and not turn.calls
    introduces = cue_in("introduces", left.strip(), skill.language)
    return size <= _MOST_BESIDE_A_GREETING or bool(introduces)


@built_in("intent-unanswered")
@unless_spoiled
def intent_unanswered(case: Case) -> Iterator[Hit]:
    if not case.transport.sees_intents:
        raise NotApplicable
    tries: dict[str, list[Step]] = defaultdict(list)
    for step in case.steps():
        if is_custom(step.turn.intent) and step.turn.payloads:
            tries[str(step.turn.intent)].append(step)
    for intent, steps in tries.items():
        proper = [step for step in steps if _is_proper(step)]
        # skill-error has an intent that throws, and example-phrase-broken a phrase that fails.
        if not proper or any(s.purpose is Purpose.EXAMPLE and _fails(case, s) for s in steps):
            continue
        throws = any(step.turn.has_failed for step in steps)
        if not throws and all(falls_through(case, step) for step in proper):
            if intent not in _invited_in_vain(case):
                yield _unhandled(case, intent, proper[0])
        elif not _LEAVES.search(intent):
            yield from (_silent(intent, s) for s in proper if _leaves_in_silence(s.turn))
    yield from failed_controls(case)


def _invited_in_vain(case: Case) -> set[str | None]:
    """The rules on invited words have these."""
    return {each.step.turn.intent for each in case.shared(letdowns) if each.lack is Lack.CODE}


def _is_proper(step: Step) -> bool:
    return step.purpose in _REQUESTS and not (step.turn.has_failed or has_unlisted_value(step))


def _fails(case: Case, step: Step) -> bool:
    return _is_silent(step.turn) or falls_through(case, step)


def _leaves_in_silence(turn: Turn) -> bool:
    return turn.session_ended and _is_silent(turn)


def _silent(intent: str, step: Step) -> Hit:
    message = f"{intent} ends the session without a word."
    fix = f"Make sure that a handler takes {intent}, and says what it did or why it cannot."
    # One that does a deed may be meant to keep quiet. A remote control often does it with a GET.
    acts = any(call.writes or (call.to_back_end and not call.heeded) for call in step.turn.calls)
    sure = Confidence.LOW if acts else Confidence.MEDIUM
    return Hit(
        f"{intent} silent", message, speech_of(step.turn), step, sure, fix=fix, cause="silent"
    )


def _unhandled(case: Case, intent: str, step: Step) -> Hit:
    message = f"Wherever it was tried, {intent} got the answer for words that are not understood."
    # With a memory, a skill may take the intent only at a point that was never reached.
    is_sure = case.shared(_has_no_memory)
    if names_its_intent(step.turn):
        message = f"No handler takes {intent}: the skill only says the intent's name."
    if spelt := _misspelling(case, intent):
        message += f" {spelt}"
    sure = Confidence.MEDIUM if is_sure or spelt else Confidence.LOW
    return Hit(intent, message, speech_of(step.turn), step, sure, cause=spelt or "unhandled")


def _misspelling(case: Case, intent: str) -> str:
    """Where code that never ran waits for nearly this name, and the model has no such intent."""
    code, model = case.recording.coverage.code, case.skill.model
    for stretch in code.unreached if code and model else ():
        for name in _QUOTED_NAME.findall(stretch.why):
            is_near = fuzz.ratio(name.lower(), intent.lower()) >= _MISSPELT
            if is_near and model and not model.intent(name):
                return f'The code at {stretch.file}:{stretch.first} waits for "{name}".'
    return ""


def _has_no_memory(case: Case) -> bool:
    turns = [step.turn for step in case.steps()]
    return not any(turn.attributes or any(call.writes for call in turn.calls) for turn in turns)
