"""Refunds that sell or are denied, and requests for what was bought that are refused."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from skillsleuth.corpora.rules import advice
from skillsleuth.detectors.accounts.counterparts import FILLER, counterpart, is_regret, quoted
from skillsleuth.detectors.accounts.purchases import product_names
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.wording import trigger
from skillsleuth.language.selling import BUY, CANCEL, UPSELL, names, sale_in
from skillsleuth.language.text import sentences, spoken_length
from skillsleuth.model.finding import Evidence
from skillsleuth.model.recording import Step
from skillsleuth.model.turn import Service, Source, Ware


def refunds_that_sell(case: Case) -> Iterator[Hit]:
    """Not an Upsell, which may fairly follow "you have not bought that"."""
    refunds = _intents_about(case, "refund_request", share=0.5)
    for step in case.steps():
        if step.turn.intent in refunds and (sale := sale_in(step.turn)) and sale.kind == BUY:
            message = f"{trigger(step)} asks for a refund, but the skill starts a purchase."
            evidence = Evidence(Source.RESPONSE, f'"name": "{BUY}"')
            yield Hit("refund sells", message, evidence, step, fix=advice("purchase_cancel"))


def refunds_denied(case: Case) -> Iterator[Hit]:
    """The model has an intent for refunds, and not even an owner is led from it to a Cancel."""
    steps, refunds = case.steps(), _intents_about(case, "refund_request", share=0.5)
    asked = [step for step in steps if step.turn.intent in refunds]
    if not product_names(case) or any(s.turn.has_failed or s.turn.is_spoiled for s in asked):
        return
    if any((sale := sale_in(step.turn)) and sale.kind == CANCEL for step in steps):
        return
    # It may first ask which product, or whether the user is sure.
    is_heard_out = case.recording.coverage.stop_reason.is_settled
    for step in asked:
        is_owners = step.scenario.owns_products and step.id not in case.transcript.after_invention
        if is_owners and (is_heard_out or step.turn.session_ended):
            message = f"{trigger(step)} asks for a refund, but not even an owner is given one."
            fix = advice("purchase_refund_denied")
            yield Hit("refund", message, quoted(step.turn), step, fix=fix)
            return


def _intents_about(case: Case, topic: str, share: float) -> set[str]:
    """The custom ones whose name speaks of it, or more than this share of whose samples do."""
    says = partial(case.says, topic)
    return {
        intent.name
        for intent in (case.skill.model.intents if case.skill.model else ())
        if not intent.is_built_in
        if says(intent.name)
        or sum(bool(says(sample)) for sample in intent.samples) > share * len(intent.samples)
    }


def could_know_owner(case: Case, step: Step) -> bool:
    """Whether the skill had asked Alexa what the user owns, or had sold it in this dialogue."""
    return step.id in case.shared(_told_of_purchases)


def _told_of_purchases(case: Case) -> set[int]:
    told = case.transcript.onwards_from(
        lambda turn: (
            any(call.service is Service.PURCHASES for call in turn.calls)
            or any(each.request.get("name") in (BUY, UPSELL) for each in turn.payloads)
        )
    )
    return told - case.transcript.after_spoiling - case.transcript.after_invention


def owners_refused(case: Case) -> Iterator[Hit]:
    """The owner is turned down in the words that a user hears who has not paid."""
    owners = [step for step in case.steps() if step.scenario.owns_products]
    # A consumable stays for sale, and may have been used up.
    kept = {w for step in owners for w in step.turn.products if w.is_owned and not w.is_for_sale}
    if not (kept and case.skill.model):
        return
    unpaid = {w.id for step in case.steps() for w in step.turn.products if not w.is_owned}
    traded = case.transcript.onwards_from(sale_in)
    uses = {intent.name for intent in case.skill.model.intents if not intent.is_built_in}
    uses -= _intents_about(case, "shopping", 0) | _intents_about(case, "refund_request", 0)
    for step in owners:
        is_fair = could_know_owner(case, step) and not (step.id in traded or step.turn.has_failed)
        for ware in sorted(kept, key=str) if is_fair and step.turn.intent in uses else ():
            if ware.id in unpaid and _is_refused(case, step, ware):
                message = f"{trigger(step)} turns away a user who has bought {ware.name}."
                fix = advice("purchase_owner")
                yield Hit(f"owner of {ware.name}", message, quoted(step.turn), step, fix=fix)


def _is_refused(case: Case, step: Step, ware: Ware) -> bool:
    """By the answer's first sentence: a later one may only be an advertisement."""
    lines = sentences(step.turn.speech)
    lead = next((line for line in lines if spoken_length(line) >= FILLER), "")
    usual = replace(step.scenario, owns_products=False)
    other = counterpart(case, step, usual)
    plays = any(part.source is Source.AUDIO for part in step.turn.parts)
    if plays or not (lead and other):
        return False
    is_locked = bool(case.says("locked", lead)) and names(lead, ware.name)
    if lead in other.turn.speech:
        return is_locked
    sale, barred = sale_in(other.turn), counterpart(case, step, replace(usual, cannot_buy=True))
    if not (sale and sale.product_id == ware.id and barred and lead in barred.turn.speech):
        return False
    # One who cannot buy it may be let in for nothing.
    return is_locked or is_regret(case, lead)
