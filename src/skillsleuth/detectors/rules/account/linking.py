"""The rule on users whose account is not linked, or whose link no longer works."""

from collections.abc import Iterator
from dataclasses import replace

from skillsleuth.corpora.rules import advice
from skillsleuth.detectors.accounts.counterparts import (
    Shortfall,
    counterpart,
    guided_steps,
    is_judged_here,
    is_unannounced,
    own_lines,
    quoted,
    shortfall,
    withholds,
)
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.dialogue.misunderstanding import not_understood
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.rule import NotApplicable, built_in
from skillsleuth.detectors.wording import trigger
from skillsleuth.files.json_shapes import as_text
from skillsleuth.language.payloads import LINK_CARD, directives_in, has_card
from skillsleuth.model.finding import Confidence
from skillsleuth.model.interaction import is_custom
from skillsleuth.model.recording import Purpose, Step
from skillsleuth.model.scenario import Link
from skillsleuth.model.turn import Credential, Turn
from skillsleuth.model.twist import Mishap


@built_in("account-link-unhandled")
def account_link_unhandled(case: Case) -> Iterator[Hit]:
    links = {step.scenario.link for step in case.recording.steps}
    if not (case.skill.account_linking or links - {Link.CONFIGURED}):
        raise NotApplicable
    steps = case.steps()
    # The configured link has a token only where another user is said to have none.
    unlinked = Link.NONE if Link.NONE in links else Link.CONFIGURED
    linked = sorted(links - {unlinked})
    case.needs(linked and unlinked in links, "the skill was not heard both linked and unlinked")
    guided = guided_steps(case, _offers_to_link)
    pairs = [
        (step, _linked(case, step, linked))
        for step in steps
        if step.scenario.link is unlinked and step.turn.payloads and is_judged_here(step.turn)
    ]
    # Amazon's own example welcomes without a card, since some of its requests need no link.
    is_gated = case.skill.requires_linking and not any(_serves(case, *pair) for pair in pairs)
    for step, other in pairs:
        does = _fault(case, step, other, guided)
        # Without a counterpart it may be the developer's own account, which may be linked.
        if is_gated and other and step.purpose is Purpose.LAUNCH and step.id not in guided:
            does = "sends no LinkAccount card, though nothing works without a link"
        if does:
            message = f"With no account linked, {trigger(step)} {does}."
            yield Hit("unlinked", message, quoted(step.turn), step)
    for step in case.all_steps():
        if step.turn.mishap is Mishap.EXPIRED and _is_stranded(case, step):
            message = (
                f"When the back end rejects the account's token, {trigger(step)} sends no "
                "LinkAccount card, so the user cannot link again."
            )
            # Amazon's guide asks for the card, but no test is known that spoils a token.
            fix = advice("token_expired")
            yield Hit("expired", message, quoted(step.turn), step, Confidence.LOW, fix=fix)


def _linked(case: Case, step: Step, links: list[Link]) -> Step | None:
    others = (counterpart(case, step, replace(step.scenario, link=each)) for each in links)
    return next(filter(None, others), None)


def _serves(case: Case, step: Step, other: Step | None) -> bool:
    """Whether a request of the skill's own is met without a link."""
    turn = step.turn
    is_gated = _offers_to_link(turn) or case.says("of_an_account", turn.heard)
    if is_gated or not is_custom(turn.intent):
        return False
    return not not_understood(case, step) and not shortfall(case, step, other, "of_an_account")


def _offers_to_link(turn: Turn) -> bool:
    tasks = (as_text(each.get("uri")) for each in directives_in(*turn.payloads))
    return has_card(turn, LINK_CARD) or any("Link" in task and "Account" in task for task in tasks)


def _fault(case: Case, step: Step, other: Step | None, guided: set[int]) -> str:
    turn = step.turn
    if has_card(turn, LINK_CARD):
        is_silent = is_unannounced(case, step, other)
        return "sends a LinkAccount card, but does not say so" if is_silent else ""
    if step.id in guided:
        return ""
    if other and (_hosts(turn, Credential.BLANK) & _hosts(other.turn, Credential.LINKED)):
        return "calls its back end with an empty token, and sends no LinkAccount card"
    fault = shortfall(case, step, other, "of_an_account")
    # In passing it may speak of linking, if the card comes where a link is needed.
    own = own_lines(step, other)
    is_alone = case.recording.steps[0].scenario == step.scenario  # so most have no counterpart
    if not (fault or guided or turn.intent == "AMAZON.HelpIntent") and (other or is_alone):
        fault = Shortfall.TOLD if any(case.says("asks_to_link", line) for line in own) else None
    if fault is Shortfall.TOLD:
        return "says that one is needed, but sends no LinkAccount card"
    return f"{fault.value}, and sends no LinkAccount card" if fault else ""


def _hosts(turn: Turn, credential: Credential) -> set[str]:
    return {call.host for call in turn.calls if call.credential is credential and call.heeded}


def _is_stranded(case: Case, step: Step) -> bool:
    """One that crashes is reported with the back end's other failures."""
    turn, said = step.turn, step.turn.said.rpartition(" <")[0]
    if not turn.heard or _offers_to_link(turn):
        return False
    usual = (s.turn for s in case.steps() if (s.parent, s.turn.said) == (step.parent, said))
    return any(withholds(case, turn, each) and not _offers_to_link(each) for each in usual)
