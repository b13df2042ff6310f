"""The rule on code that reaches the user as text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from skillsleuth.corpora.rules import advice, pattern
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.crash_context import is_due_to_the_value
from skillsleuth.detectors.facts import FactKind
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.missing_values import last_word, missing_values
from skillsleuth.detectors.rule import built_in
from skillsleuth.detectors.texts import Text, with_mark
from skillsleuth.detectors.wording import trigger
from skillsleuth.model.finding import Confidence
from skillsleuth.model.recording import Step
from skillsleuth.model.skill import Platform
from skillsleuth.model.turn import Source

_SPOKEN = (Source.SPEECH, Source.REPROMPT)
_JOINED_WORDS = re.compile(r"[a-z][A-Z]|_")
_QUERY = re.compile(r"[?&][\w.-]{1,40}=$")
_HOLE = "\0"


@dataclass(frozen=True, slots=True)
class _Leak:
    """`kind` names its advice, and is the finding's subject for all but a missing value."""

    kind: str
    does: str
    match: re.Match[str]


@built_in("code-in-response")
def code_in_response(case: Case) -> Iterator[Hit]:
    for text in case.written():
        step = text.step
        # back-end-failure-unhandled has those after a mishap.
        if step is None or step.id in case.transcript.after_mishap:
            continue
        if step.turn.has_failed or step.turn.is_spoiled:
            continue
        leaks = (leak for leak in _leaks(case, text, step) if _is_its_own(case, step, leak))
        if leak := next(leaks, None):
            subject = trigger(step) if leak.kind == "value" else leak.kind
            sure = Confidence.LOW if leak.kind == "format" else Confidence.HIGH
            evidence, fix = text.excerpt(leak.match), advice(f"leaked_{leak.kind}")
            yield text.hit(subject, leak.does, evidence, fix=fix, confidence=sure)


def _leaks(case: Case, text: Text, step: Step) -> Iterator[_Leak]:
    def found(kind: str, does: str, *names: str) -> list[_Leak]:
        matches = filter(None, (pattern(name).search(text.text) for name in names))
        return [_Leak(kind, does.format(match[0]), match) for match in matches]

    # A chat window draws markup and Markdown.
    is_voice = case.skill.platform is not Platform.CHAT
    is_spoken = is_voice and text.source in _SPOKEN
    if text.source is Source.CARD:
        yield from found("markup", "shows SSML tags", "markup")
        yield from found("markup", "shows HTML, which a card does not draw", "web_markup")
    if match := _intent_name(case, text):
        verb = "holds" if text.source in _SPOKEN else "shows"
        yield _Leak("intent-name", f"{verb} the name of an intent", match)
    if match := _missing_value(case, text, step):
        leak = match.groupdict().get("leak") or match[0]
        yield _Leak("value", f'has "{leak}" where a value should be', match)
    code = found("raw", "holds a service's raw answer", "raw_error")
    code += found(
        "object", "holds a list, an object or an escape as code prints it", "printed_object"
    )
    if is_spoken:
        code += found("spoken-markup", "has markup, which is read aloud", "markup", "web_markup")
        code += found("markdown", "has Markdown, which is read aloud", "markdown")
        keys = found("key", 'has "{}", a name from the code', "string_key")
        code += (key for key in keys if not case.may_say("handle", with_mark(key.match)))
        code += found(
            "format", "has a value in a form that is meant for programs", "machine_format"
        )
    elif is_voice:
        code += found("markdown", "has Markdown, which is not drawn", "markdown")
    if code and not _is_about_code(case):
        yield from code


def _is_about_code(case: Case) -> bool:
    return case.may_say("about_code", case.about)


def _is_in_a_query(match: re.Match[str]) -> bool:
    """Nobody reads the parameters of a link."""
    return bool(_QUERY.search(match.string, 0, match.start()))


def _intent_name(case: Case, text: Text) -> re.Match[str] | None:
    match = pattern("intent_name").search(text.text)
    if text.source in _SPOKEN:
        facts = case.facts_in(text.text).facts if match else ()
        # The templates' reflector says one, and template-leftover has it.
        is_left = any(fact.kind is FactKind.TEMPLATE_LEFTOVER for fact in facts)
        return None if is_left or (match and case.says("template_speech", text.text)) else match
    name = text.step and text.step.turn.intent
    if match or not name or not _JOINED_WORDS.search(name):
        return match
    title = "".join(f"{case.skill.name}{case.skill.invocation_name}".lower().split())
    return None if name.lower() in title else re.search(rf"(?:^| - ){re.escape(name)}$", text.text)


def _missing_value(case: Case, text: Text, step: Step) -> re.Match[str] | None:
    blanks = pattern("any_blank").finditer(text.text)
    if match := next((each for each in blanks if _stands_for_a_slot(case, step, each)), None):
        return match
    for match in missing_values(case, text.text, "stray_none", "stray_null"):
        word = last_word(match)
        is_maths = word == "undefined" and case.may_say("about_maths", case.about)
        is_unread = text.source not in _SPOKEN and _is_in_a_query(match)
        if not (is_maths or is_unread) and word not in case.shared(_slot_values):
            return None if _is_about_code(case) else match
    return None


def _stands_for_a_slot(case: Case, step: Step, match: re.Match[str]) -> bool:
    """Whether the skill says the same with a slot's value there, once it has one."""
    if match[0].lower() in (value.lower() for value in step.turn.slots.values()):
        return False
    shape = match.string[: match.start()] + _HOLE + match.string[match.end() :]
    return (step.turn.intent, shape.lower()) in case.shared(_shapes)


def _shapes(case: Case) -> set[tuple[str | None, str]]:
    return {
        (step.turn.intent, part.text.lower().replace(value.lower(), _HOLE, 1))
        for step in case.transcript.steps
        for value in filter(None, step.turn.slots.values())
        for part in step.turn.parts
    }


def _slot_values(case: Case) -> set[str]:
    """A skill that lets the user say "none" may say it too."""
    types = case.skill.model.types if case.skill.model else ()
    return {name.lower() for kind in types for v in kind.values for name in (v.value, *v.synonyms)}


def _is_its_own(case: Case, step: Step, leak: _Leak) -> bool:
    """A value may be missing, or odd, because of an earlier fault or a reply of ours."""
    if leak.kind in ("markup", "spoken-markup", "intent-name", "markdown"):
        return True
    doubtful = case.transcript.after_spoiling if leak.kind == "raw" else case.shared(_after_a_fault)
    if step.id in doubtful:
        return False
    if step.id not in case.transcript.after_invention or is_due_to_the_value(case, step):
        return True
    if leak.kind != "format":
        case.not_checked_at(step, "a value that was spoken oddly may be from an invented reply")
    return False


def _after_a_fault(case: Case) -> set[int]:
    return case.transcript.onwards_from(lambda turn: turn.has_failed or turn.is_spoiled)
