"""Questions after which a no does what a yes does, or a yes says goodbye."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from skillsleuth.corpora.builtins import invocation_phrases
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.dialogue.listening import ending
from skillsleuth.detectors.dialogue.misunderstanding import not_understood
from skillsleuth.detectors.dialogue.probes import farewells, is_turned_away
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.wording import clip, trigger
from skillsleuth.files.json_shapes import dig
from skillsleuth.language.invitation import Kind, pattern
from skillsleuth.language.invitations import invitations_in, yes_and_no
from skillsleuth.language.prompts import takes_leave
from skillsleuth.language.text import sentences, spoken_form, words
from skillsleuth.model.finding import Confidence
from skillsleuth.model.recording import Step
from skillsleuth.model.turn import Service, Source, Turn


class _Fork(NamedTuple):
    asker: Step
    yes: Step
    no: Step


def mistaken_answers(case: Case) -> Iterator[Hit]:
    """Only if it is so wherever the question was put: a list may have run out in one place."""
    forks = list(_forks(case))
    # A questionnaire notes the answer, and goes on in the same way.
    keeps_score = any(
        yes.turn.heard == no.turn.heard and yes.turn.attributes != no.turn.attributes
        for _, yes, no in forks
        if not _denied(no.turn)
    )
    by_question: defaultdict[tuple[str, str, str], list[_Fork]] = defaultdict(list)
    for fork in forks:
        denied = _denied(fork.no.turn)
        question = "" if denied or keeps_score else _proposal(case, fork.asker.turn)
        if denied or question:
            by_question[trigger(fork.asker), denied, question].append(fork)
    for (after, denied, question), alike in by_question.items():
        asker, yes, no = alike[0]
        agreed = {fork.yes.turn.heard for fork in alike}
        if all(_is_ignored(fork, agreed) for fork in alike):
            step, does = no, f'gets what "{yes.turn.said}" gets'
            fix = "Give AMAZON.NoIntent an answer of its own at this point."
            if denied:
                fix = f'Do not go on when the confirmationStatus of {denied} is "DENIED".'
        elif _offers_more(case, question) and all(_only_leaves(case, f.yes.turn) for f in alike):
            step, does = yes, "ends the session"
            fix = "Let AMAZON.YesIntent do what the question offers, and AMAZON.NoIntent close."
        else:
            continue
        message = (
            f'After {after} the skill asks "{clip(sentences(asker.turn.heard)[-1], 60)}", and '
            f'"{step.turn.said}" {does}: "{clip(step.turn.heard, 80)}".'
        )
        subject, evidence = f"{step.turn.said}:{denied or after}", ending(asker.turn)
        yield Hit(subject, message, evidence, step, Confidence.MEDIUM, fix=fix, cause=fix)


def _forks(case: Case) -> Iterator[_Fork]:
    """Where both were said, and understood."""
    both = list(map(spoken_form, yes_and_no(case.skill.locale)))
    replies: defaultdict[int | None, dict[str, Step]] = defaultdict(dict)
    for step in case.recording.steps:
        turn, said = step.turn, spoken_form(step.turn.said)
        if said not in both or step.id in case.transcript.after_mishap or not turn.intent:
            continue
        if case.in_session(step) and not (turn.has_failed or not_understood(case, step)):
            replies[step.parent].setdefault(said, step)
    for pair in (each for each in replies.values() if len(each) == 2):
        yes, no = (pair[word] for word in both)
        if (asker := case.parent(yes)) and asker.turn.heard and not is_turned_away(yes.turn):
            yield _Fork(asker, yes, no)


def _denied(turn: Turn) -> str:
    """The intent or slot that the skill was told is not confirmed."""
    for payload in turn.payloads[:1]:
        intent = payload.request.get("intent") or {}
        for each in (intent, *(intent.get("slots") or {}).values()):
            if dig(each, "confirmationStatus") == "DENIED":
                return str(each.get("name"))
    return ""


def _proposal(case: Case, turn: Turn) -> str:
    """Its closing question, if that offers something or asks for a go-ahead."""
    asked = (each for each in invitations_in(turn, case.skill) if each.source is Source.SPEECH)
    question = next((each.sentence for each in asked if each.kind is Kind.YES_OR_NO), "")
    return "" if pattern("opinion", case.skill.locale).search(question) else question


def _is_ignored(fork: _Fork, agreed: set[str]) -> bool:
    yes, no = fork.yes.turn, fork.no.turn
    if any(call.service is Service.REMINDERS and call.writes for call in no.calls):
        return False  # reminder-without-consent has it
    is_drawn = yes.drew_random and no.drew_random
    is_same = no.heard == yes.heard or (is_drawn and no.heard in agreed)
    is_noted = no.attributes != yes.attributes and not (is_drawn or _denied(no))
    # To ask for a value again is right after a no, and after a yes to one that will not do.
    asks_again = no.eliciting and no.eliciting.rpartition(".")[2] in fork.asker.turn.slots
    return is_same and _deeds(yes) == _deeds(no) and not (is_noted or asks_again)


def _deeds(turn: Turn) -> object:
    calls = [(call.method, call.target, call.sent) for call in turn.calls]
    return turn.session_ended, turn.directives, turn.text(Source.CARD, Source.SCREEN), calls


def _offers_more(case: Case, question: str) -> bool:
    locale = case.skill.locale
    is_about_leaving = not set(words(question)).isdisjoint(invocation_phrases(locale).exit)
    return bool(pattern("again", locale).search(question)) and not is_about_leaving


def _only_leaves(case: Case, turn: Turn) -> bool:
    if not turn.session_ended or turn.directives or turn.back_end_calls or not turn.heard:
        return False
    said, language = sentences(turn.heard), case.skill.language
    return turn.heard in case.shared(farewells) or all(takes_leave(each, language) for each in said)
