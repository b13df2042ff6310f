"""Rules on a skill's calls to Alexa's own APIs."""

from collections import defaultdict
from collections.abc import Iterator

from skillsleuth.corpora.rules import advice
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.collection import quote_call
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.rule import NotApplicable, built_in, unless_spoiled
from skillsleuth.detectors.wording import trigger
from skillsleuth.files.json_shapes import dig
from skillsleuth.language.text import spoken_form
from skillsleuth.model.finding import Confidence
from skillsleuth.model.recording import Purpose, Step
from skillsleuth.model.turn import Service, ServiceCall, Turn

_UNSEEN = "the skill's service calls can be seen only in a local audit"
_NOT_ALEXAS = (Service.STORAGE, Service.OUTBOUND)
_MAY_AGREE = 4  # turns before a reminder in which it may have been spoken of


@built_in("invalid-service-call")
def invalid_service_call(case: Case) -> Iterator[Hit]:
    """Only what is wrong every time: a skill may leave it to Alexa to refuse an odd value."""
    if not (case.steps() and case.needs(case.transport.sees_calls, _UNSEEN)):
        return
    alike: dict[object, list[tuple[Step, ServiceCall]]] = defaultdict(list)
    for step in case.steps():
        is_fair = not (step.turn.is_spoiled or step.id in case.transcript.after_invention)
        for call in step.turn.calls if step.purpose is not Purpose.BAD_VALUE else ():
            is_of_body = call.refusal and call.refusal.code in ("reminder", "timer")
            was_allowed = call.service not in _NOT_ALEXAS and call.status not in (401, 403)
            if was_allowed and (is_fair or not is_of_body):
                alike[trigger(step), call.method, call.target].append((step, call))
    for calls in alike.values():
        step, call = calls[0]
        if (refusal := call.refusal) and all(each.refusal for _, each in calls):
            sure = Confidence.HIGH if refusal.certain else Confidence.LOW
            # A user's region is that of their account, and need not be that of the locale.
            sure = Confidence.MEDIUM if refusal.code == "api_host" else sure
            would = "would" if sure is Confidence.HIGH else "may"
            api = call.service.replace("_", " ")
            message = f"Alexa {would} refuse this call to the {api} API: {refusal.message}."
            yield Hit(refusal.code, message, quote_call(call), step, sure, fix=advice(refusal.code))


@built_in("reminder-without-consent")
@unless_spoiled
def reminder_without_consent(case: Case) -> Iterator[Hit]:
    setting = [(step, call) for step in case.steps() for call in _reminders_set(step.turn)]
    if not setting:
        if any(":reminders:" in each for each in case.skill.permissions):
            case.not_checked("the skill was never seen to set a reminder")
            return
        raise NotApplicable
    agreed = {(s.parent, call.sent) for s, call in setting if s.turn.intent == "AMAZON.YesIntent"}
    for step, call in setting:
        path = case.recording.path_to(step, _MAY_AGREE + 1)
        requests = (payload.request for payload in step.turn.payloads)
        is_denied = any(dig(each, "intent.confirmationStatus") == "DENIED" for each in requests)
        # A no may answer some other question, but then it makes a difference.
        if step.turn.intent == "AMAZON.NoIntent" and (step.parent, call.sent) in agreed:
            is_denied |= any(case.says("reminder", each.turn.heard) for each in path[-2:-1])
        said = [f"{each.turn.said} {each.turn.intent}" for each in path]
        said += (each.turn.heard for each in path[:-1])
        if is_denied:
            message = f"{trigger(step)} sets a reminder after the user has said no."
            yield Hit("refused", message, quote_call(call), step)
        elif not _speaks_of_one(case, said) and not _follows_a_question(path):
            message = f"{trigger(step)} sets a reminder that the user was never asked about."
            yield Hit("unasked", message, quote_call(call), step)


def _speaks_of_one(case: Case, said: list[str]) -> bool:
    """To say the name of "Egg Timer" is not to ask for a reminder."""
    text = spoken_form(" ".join(said))
    for name in filter(None, (case.skill.invocation_name, case.skill.name)):
        text = text.replace(spoken_form(name), "")
    return case.may_say("reminder", text)


def _reminders_set(turn: Turn) -> list[ServiceCall]:
    made = (call for call in turn.calls if call.service is Service.REMINDERS and call.writes)
    return [call for call in made if call.method == "POST"]


def _follows_a_question(path: list[Step]) -> bool:
    """A yes may be to a reminder in words that no list has."""
    requests = (payload.request for step in path for payload in step.turn.payloads)
    return any(
        dig(request, "intent.name") == "AMAZON.YesIntent"
        or dig(request, "intent.confirmationStatus") == "CONFIRMED"
        or dig(request, "type") in ("Connections.Response", "SessionResumedRequest")
        for request in requests
    )
