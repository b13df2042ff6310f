"""Rules on what a skill does when a permission is refused, and on how it asks for one."""

from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches

from skillsleuth.corpora import load
from skillsleuth.corpora.rules import advice, word_list
from skillsleuth.detectors.accounts.consent import (
    ACCOUNTS,
    is_among,
    is_closed,
    is_real,
    permission_for,
    real_permissions,
    scopes_asked,
)
from skillsleuth.detectors.accounts.counterparts import (
    Shortfall,
    counterpart,
    guided_steps,
    is_judged_here,
    is_unannounced,
    quoted,
    shortfall,
)
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.dialogue.misunderstanding import not_understood
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.rule import NotApplicable, built_in
from skillsleuth.detectors.wording import clip, label, series, trigger
from skillsleuth.files.json_shapes import dig
from skillsleuth.language.payloads import CONSENT_CARD, has_card
from skillsleuth.language.text import spoken_form
from skillsleuth.model.finding import Confidence, Evidence, Severity
from skillsleuth.model.recording import Step
from skillsleuth.model.scenario import Consent
from skillsleuth.model.turn import Source, Turn

_REFUSED = (401, 403)


@built_in("permission-unhandled")
def permission_unhandled(case: Case) -> Iterator[Hit]:
    steps = case.steps()
    denied = [step for step in steps if step.scenario.consent is Consent.DENIED]
    if not denied:
        if word_list("observable_permissions").isdisjoint(case.skill.permissions):
            raise NotApplicable
        case.not_checked("the skill was never heard with its permissions refused")
    guided = guided_steps(case, lambda turn: scopes_asked(turn) is not None)
    for step in denied:
        other = _granted(case, step)
        needed = _permissions(step.turn, refused=True) or _permissions((other or step).turn)
        # A permission that the manifest lacks is refused to everyone, and has its own rule.
        is_ours = not needed or any(_is_open(case, each) for each in needed)
        if not (is_ours and is_judged_here(step.turn)):
            continue
        if does := _fault_when_denied(case, step, other, guided):
            message = f"When {series(needed) or 'permission'} is refused, {trigger(step)} {does}."
            yield Hit(" ".join(needed) or "refused", message, quoted(step.turn), step)
    for step in steps:
        if not step.turn.has_failed and (does := _after_spoken_consent(case, step)):
            message, fix = f"The skill {does}.", advice("consent_result")
            yield Hit("spoken consent", message, quoted(step.turn), step, fix=fix)
        if step.scenario.consent is Consent.EMPTY and (other := _granted(case, step)):
            yield from _blanks(case, step, other)


def _granted(case: Case, step: Step) -> Step | None:
    return counterpart(case, step, replace(step.scenario, consent=Consent.GRANTED))


def _permissions(turn: Turn, *, refused: bool = False) -> list[str]:
    calls = (call for call in turn.calls if call.permission)
    return sorted({call.permission for call in calls if (call.status in _REFUSED) == refused})


def _is_open(case: Case, permission: str) -> bool:
    """Whether a user could grant it."""
    is_unknown = not case.skill.manifest_file or "permissions" in case.skill.unstated
    return not is_closed(permission) and (
        is_unknown or is_among(permission, case.skill.permissions)
    )


def _fault_when_denied(case: Case, step: Step, other: Step | None, guided: set[int]) -> str:
    turn = step.turn
    if has_card(turn, CONSENT_CARD):
        is_silent = is_unannounced(case, step, other)
        return "sends a consent card, but does not say so" if is_silent else ""
    was_lost = any(c.permission and c.method == "POST" and c.status in _REFUSED for c in turn.calls)
    is_the_same = other and turn.heard == other.turn.heard
    if was_lost and is_the_same and case.says("reminder", turn.heard):
        return "answers as if the call had worked"
    if step.id in guided:
        return ""
    fault = shortfall(case, step, other, "permission")
    if fault is Shortfall.TOLD:
        return "tells the user to grant it, but sends no consent card"
    return f"{fault.value}, with no consent card and no word on how to grant it" if fault else ""


def _after_spoken_consent(case: Case, step: Step) -> str:
    turn, parent = step.turn, case.parent(step)
    if not (parent and turn.payloads and scopes_asked(parent.turn)):
        return ""
    request = turn.payloads[0].request
    status = dig(request, "payload.status") or dig(request, "cause.result.status")
    if status == "DENIED" and scopes_asked(turn) and not has_card(turn, CONSENT_CARD):
        return "asks for consent again as soon as the user has said no"
    if status in ("ACCEPTED", "DENIED") and not (turn.heard or turn.directives):
        return "says nothing once Alexa has asked for consent"
    if status == "ACCEPTED" and not turn.is_spoiled and not_understood(case, step):
        return "does not go on once the user has given consent by voice"
    return ""


def _blanks(case: Case, step: Step, other: Step) -> Iterator[Hit]:
    """A greeting does well without a name. "None" and "null" are `code-in-response`'s."""
    whole, heard = other.turn.heard, spoken_form(step.turn.heard)
    given = {k: v for k, v in case.recording.persona.items() if k != "name" and v and v in whole}
    for value in given.values():
        whole = whole.replace(value, "")
    gap = any(mark in step.turn.heard for mark in (" .", " ,", " ?", " !"))
    if given and gap and heard == spoken_form(whole):
        what = series(sorted(map(label, given)))
        message = f"When the user has set no {what}, {trigger(step)} speaks a blank in its place."
        yield Hit("unset", message, quoted(step.turn), step, fix=advice("data_unset"))


@built_in("wrong-permission-request")
def wrong_permission_request(case: Case) -> Iterator[Hit]:
    for step in case.steps():
        if (scopes := scopes_asked(step.turn)) is None:
            continue
        evidence = Evidence(Source.RESPONSE, clip(", ".join(scopes)) or '"permissions": []')
        asks = f"{trigger(step)} asks for"
        wanted = set(map(permission_for, scopes))
        if not scopes:
            message = f"{asks} consent, but gives no list of permissions."
            yield Hit("none", message, evidence, step, severity=Severity.ERROR)
        for scope in sorted(each for each in wanted if not is_real(each)):
            if scope not in case.skill.permissions:  # or else the manifest is at fault
                yield _unknown(scope, asks, evidence, step)
        if wanted and all(is_real(each) and _is_open(case, each) for each in wanted):
            yield from _needless(case, step, wanted, evidence)


def _unknown(scope: str, asks: str, evidence: Evidence, step: Step) -> Hit:
    known = [*load.entry(ACCOUNTS, "card_scopes"), *real_permissions()]
    meant = get_close_matches(scope[:100], sorted(known), n=1)
    message = f'{asks} "{clip(scope, 80)}", which is not among Amazon\'s permissions.'
    return Hit(
        clip(scope, 80), message + "".join(f" The nearest is {m}." for m in meant), evidence, step
    )


def _needless(case: Case, step: Step, wanted: set[str], evidence: Evidence) -> Iterator[Hit]:
    """Granting what it asks for would change nothing."""
    turn, asks = step.turn, f"{trigger(step)} asks for {series(sorted(wanted))}"
    refused = [each for each in _permissions(turn, refused=True) if _is_open(case, each)]
    if refused and not any(is_among(each, wanted) for each in refused):
        message = f"{asks}, but the call that was refused needs {series(refused)}."
        yield Hit(f"for {refused[0]}", message, evidence, step)
    elif wanted <= set(_permissions(turn)) and not _permissions(turn, refused=True):
        if step.scenario.consent is Consent.EMPTY:
            message = f"{asks} when that is granted, and the user has only left the data unset."
            yield Hit("granted", message, evidence, step, Confidence.LOW, fix=advice("data_unset"))
        elif not (turn.is_spoiled or step.id in case.transcript.after_invention):
            message = f"{asks}, though the user has granted it and the call succeeded."
            yield Hit(
                "granted", message, evidence, step, Confidence.LOW, fix=advice("consent_needless")
            )
