"""Rules from Amazon's certification guide for in-skill purchases."""

from collections.abc import Iterator

from skillsleuth.corpora.rules import advice
from skillsleuth.corpora.slots import phrase
from skillsleuth.detectors.accounts.counterparts import quoted
from skillsleuth.detectors.accounts.owners import (
    could_know_owner,
    owners_refused,
    refunds_denied,
    refunds_that_sell,
)
from skillsleuth.detectors.accounts.purchases import names_a_product, product_names
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.dialogue.misunderstanding import not_understood
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.rule import NotApplicable, built_in, unless_spoiled
from skillsleuth.detectors.texts import Text
from skillsleuth.detectors.wording import clip, trigger
from skillsleuth.files.json_shapes import dig
from skillsleuth.language.prompts import invites_reply
from skillsleuth.language.selling import (
    CANCEL,
    UPSELL,
    Sale,
    asks_to_buy,
    names,
    sale_in,
)
from skillsleuth.language.text import sentences
from skillsleuth.model.finding import Confidence, Evidence
from skillsleuth.model.recording import Step
from skillsleuth.model.turn import Service, Source
from skillsleuth.model.variables import STAND_IN

_ID_PREFIXES = ("amzn1.adg.", "amzn1.ask.skill.")  # a paid skill sells itself, by its own id
_RESULTS = ("ACCEPTED", "DECLINED", "ALREADY_PURCHASED")  # an apology is a fit answer to ERROR


def _sales(case: Case) -> list[tuple[Step, Sale]]:
    return [(step, sale) for step in case.steps() if (sale := sale_in(step.turn))]


def _offers(case: Case) -> list[tuple[Step, Sale]]:
    return [(step, sale) for step, sale in case.shared(_sales) if sale.kind != CANCEL]


def _saw_all(case: Case) -> bool:
    coverage = case.recording.coverage
    return coverage.stop_reason.is_settled and not coverage.intents_missed


@built_in("product-not-purchasable")
@unless_spoiled
def product_not_purchasable(case: Case) -> Iterator[Hit]:
    steps, products = case.steps(), product_names(case)
    looks_up = any(call.service is Service.PURCHASES for step in steps for call in step.turn.calls)
    if not (looks_up or case.shared(_sales)):
        raise NotApplicable
    for step, sale in case.shared(_sales):
        is_ours = STAND_IN in sale.product_id or step.id in case.transcript.after_invention
        if not (sale.product_id.startswith(_ID_PREFIXES) or sale.product_id in products or is_ours):
            given = f'"{clip(sale.product_id, 60)}"' if sale.product_id else "nothing"
            message = f"{trigger(step)} sends {sale.kind} with {given} as its productId."
            evidence = Evidence(Source.RESPONSE, f'"productId": "{clip(sale.product_id)}"')
            yield Hit("id", message, evidence, step, fix=advice("product_id"))
            return  # so nothing is sold, whatever is asked for
    if case.needs(products, "no product was seen that isps/ or skillsleuth.toml defines"):
        for product_id, name in products.items():
            yield from _unsold(case, product_id, name)


def _unsold(case: Case, product_id: str, name: str) -> Iterator[Hit]:
    sales = [step for step, sale in _offers(case) if sale.product_id == product_id]
    if any(names(s.turn.said, name) for step in sales for s in case.recording.path_to(step, 3)):
        return
    # A user who cannot buy it, or has done so, is rightly not sold it.
    barred = case.transcript.onwards_from(
        lambda turn: any(ware.id == product_id and not ware.is_for_sale for ware in turn.products)
    )
    steps = [s for s in case.steps() if s.id not in barred and not s.scenario.owns_products]
    offered = [s for s in steps if names(s.turn.speech, name) and not names(s.turn.said, name)]
    buying = case.shared(_buying_intents)
    asked = [s for s in steps if s.turn.intent in buying and names(s.turn.said, name)]
    for step in asked if offered or sales else ():
        if sale := sale_in(step.turn):
            other = product_names(case).get(sale.product_id, "another product")
            yield Hit(name, f"Asked for {name}, the skill sells {other}.", quoted(step.turn), step)
        elif _is_unknown(case, step, name) and not step.turn.has_failed:
            message = f"The skill offers {name}, but does not sell it when asked for it by name."
            yield Hit(name, message, quoted(step.turn), step)
    if offered and not (sales or asked):
        message = f"The skill speaks of {name}, but no explored path led to buying it."
        sure = Confidence.MEDIUM if _saw_all(case) else Confidence.LOW
        yield Hit(name, message, quoted(offered[0].turn), offered[0], sure)
    elif not _offers(case) and _saw_all(case):
        named = (s for s in steps if names(s.turn.said, name))
        wanted = (s for s in named if case.says("purchase", s.turn.said))
        if told := next((s for s in wanted if names(s.turn.speech, name)), None):
            message = f"Asked to sell {name}, the skill speaks of it, but never starts a purchase."
            yield Hit(name, message, quoted(told.turn), told, Confidence.MEDIUM)


def _buying_intents(case: Case) -> set[str | None]:
    """Those in which a slot says what to buy."""
    intents: set[str | None] = set()
    for step, _ in _offers(case):
        if asks_to_buy(step.turn):
            intents.add(step.turn.intent)
        elif (parent := case.parent(step)) and asks_to_buy(parent.turn, step.turn):
            intents.add(parent.turn.intent)
    return intents


def _is_unknown(case: Case, step: Step, name: str) -> bool:
    """A skill may know a product and still hold it back, as until a level is reached."""
    is_unmatched = any("ER_SUCCESS_NO_MATCH" in str(each.request) for each in step.turn.payloads)
    return is_unmatched or not_understood(case, step) or not names(step.turn.speech, name)


@built_in("purchase-flow-broken")
@unless_spoiled
def purchase_flow_broken(case: Case) -> Iterator[Hit]:
    if not (offers := _offers(case)):
        raise NotApplicable
    for step in case.steps():
        if step.id not in case.transcript.after_invention and not step.turn.has_failed:
            yield from _result(case, step)
    broken = list(refunds_that_sell(case)) or list(refunds_denied(case))
    yield from broken or _refunds(case, offers[0][0])
    yield from owners_refused(case)
    question = _shop_question(case)
    for step in case.steps() if question else ():
        if question in step.turn.said and _misses_the_shop(case, step):
            # Amazon asks for these very words only of a skill that is to be promoted.
            message = f'The skill sells products, but does not understand "{question}".'
            fix = advice("purchase_shop")
            yield Hit("shop", message, quoted(step.turn), step, Confidence.LOW, fix=fix)


def _result(case: Case, step: Step) -> Iterator[Hit]:
    turn = step.turn
    request = turn.payloads[0].request if turn.payloads else {}
    result = dig(request, "payload.purchaseResult")
    if result not in _RESULTS:
        return
    kind, again = request.get("name"), sale_in(turn)
    told = f"When {kind} ends in {result}, the skill"
    if again and again.kind != CANCEL and again.product_id == dig(request, "payload.productId"):
        if result == "DECLINED" and kind != CANCEL:
            message = f"{told} offers the same product again at once."
            yield Hit("declined", message, quoted(turn), step, fix=advice("purchase_declined"))
    elif not (turn.heard or turn.directives or kind == CANCEL):
        yield Hit("result", f"{told} says nothing.", quoted(turn), step)
    elif turn.heard and not_understood(case, step):
        message = f"{told} answers as if it had failed or not understood."
        yield Hit("result", message, quoted(turn), step)
    elif result == "DECLINED" and kind != CANCEL and case.says("bought", turn.speech):
        yield Hit("result", f"{told} speaks as if the user had bought it.", quoted(turn), step)


def _refunds(case: Case, selling: Step) -> Iterator[Hit]:
    """A note: Amazon's tips for certification ask for refunds, but no rejection was seen."""
    if any(sale.kind == CANCEL for _, sale in case.shared(_sales)):
        return
    model, steps = case.skill.model, case.steps()
    intents = {intent.name for intent in model.intents if not intent.is_built_in} if model else None
    tried = [step for step in steps if case.says("refund", step.turn.intent or "")]
    tried = [step for step in tried if step.turn.intent in (intents or ())]
    if any(step.turn.has_failed for step in tried):
        return
    # Such an intent may act only for an owner, whom we can play only if we know the products.
    is_fair = not tried or (product_names(case) and any(s.scenario.owns_products for s in tried))
    said_all = intents is not None and intents <= {step.turn.intent for step in steps}
    if case.needs(is_fair and said_all, "no refund was reached"):
        message = "The skill sells products, but no request leads to a refund or a cancellation."
        evidence, fix = quoted(selling.turn), advice("purchase_refund")
        yield Hit("refund", message, evidence, selling, Confidence.LOW, fix=fix)


def _shop_question(case: Case) -> str:
    """Empty if the model has it in other words, which do as well where Amazon names none."""
    intents = case.skill.model.intents if case.skill.model else ()
    samples = {sample.lower() for intent in intents for sample in intent.samples}
    question = phrase("shop", case.skill.locale)
    is_reworded = question not in samples and any(case.says("shop_question", s) for s in samples)
    return "" if is_reworded else question


def _misses_the_shop(case: Case, step: Step) -> bool:
    """Words that no sample has may also be taken for a request for help."""
    turn = step.turn
    is_built_in = (turn.intent or "").startswith("AMAZON.")
    is_answered = sale_in(turn) or names_a_product(case, turn.speech)
    return not is_answered and (is_built_in or not_understood(case, step))


@built_in("invalid-upsell")
def invalid_upsell(case: Case) -> Iterator[Hit]:
    if not (offers := _offers(case)):
        raise NotApplicable
    for step, sale in offers:
        if sale.kind == UPSELL:
            yield from _upsell(case, step, sale)
    for text in case.written():
        for line in sentences(text.text) if case.says("price", text.text) else ():
            if names_a_product(case, line) and (price := case.says("price", line)):
                yield text.hit("price", "names the price of a product", text.excerpt(price))


def _upsell(case: Case, step: Step, sale: Sale) -> Iterator[Hit]:
    text, said = Text(Source.SPEECH, sale.message, step), quoted(step.turn)
    if price := case.says("price", sale.message):
        yield Hit("price", "The upsell message names a price.", text.excerpt(price), step)
    if not invites_reply(sale.message, case.skill.language) and not step.turn.is_spoiled:
        message = "The upsell asks no question, though Alexa then waits for a yes or a no."
        yield Hit(
            "question",
            message,
            text.quote(clip(sale.message) or '"upsellMessage": ""'),
            step,
            fix=advice("upsell_question"),
        )
    for ware in step.turn.products:
        if ware.id == sale.product_id and not ware.is_for_sale:
            who = "already owns it" if ware.is_owned else "cannot buy it"
            message = f"{trigger(step)} offers {ware.name} to a user who {who}."
            # The only test of this that could be read is that for Amazon's retail products.
            sure = Confidence.LOW
            if ware.is_owned and not step.scenario.cannot_buy and could_know_owner(case, step):
                sure = Confidence.HIGH  # but what was paid for must be given
            yield Hit("not for sale", message, said, step, sure, fix=advice("upsell_owned"))


@built_in("undeclared-purchases")
def undeclared_purchases(case: Case) -> Iterator[Hit]:
    if not (offers := _offers(case)):
        raise NotApplicable
    if case.has_listing() and case.skill.allows_purchases is False and not case.is_published:
        step, sale = offers[0]
        message = f"{trigger(step)} sends {sale.kind}, but the manifest says that nothing is sold."
        yield Hit("declaration", message, case.in_manifest('"allowsPurchases": false'), step)
