"""Purchases, spoken consent, PINs and other tasks: Alexa takes over, asks, and reports back."""

from dataclasses import replace
from http import HTTPStatus
from typing import Any

from skillsleuth.corpora import load
from skillsleuth.corpora.alexa import alexa_says
from skillsleuth.emulator.exchange import Exchange
from skillsleuth.emulator.state import Account, Handover, Json
from skillsleuth.files.json_shapes import as_list, as_text, dig
from skillsleuth.model.action import Gesture, GestureKind, spelled
from skillsleuth.model.project import Product
from skillsleuth.model.turn import Part, Source

_SENT = {"Buy": "Buy", "Upsell": "Buy", "Cancel": "Cancel", "AskFor": "AskFor"}
_PIN = "AMAZON.VerifyPerson"


def hand_over(exchange: Exchange, directive: Json) -> bool:
    """Put the session aside, and ask Alexa's question. False for a task that is not emulated."""
    if not (task := _task(directive)):
        return False
    product = _product(exchange, directive)
    named = [name for name, row in _row(task).items() if isinstance(row, dict)][2:]
    if task == "Buy" and (product is None or product.type == "CONSUMABLE"):
        named.remove("it was bought already")
    outcomes = tuple(spelled(Gesture(GestureKind.OUTCOME, name)) for name in named)
    exchange.update_user(offer=Handover(directive, exchange.user.session, outcomes))
    if message := as_text(dig(directive, "payload.upsellMessage")):
        exchange.parts.append(Part(Source.SPEECH, message))
    locale = exchange.deployment.model.locale
    name = product.name if product else alexa_says("this_product", locale)
    question = alexa_says(_row(task)["question"], locale, name)
    exchange.parts.append(Part(Source.PLATFORM, question))
    return True


def settle(exchange: Exchange, offer: Handover, outcome: str) -> Json | None:
    """The request that tells the skill, if any does. `outcome` is "yes", "no" or another's name."""
    directive, task = offer.directive, _task(offer.directive)
    if task == _PIN and outcome == "yes" and not exchange.user.scenario.recognised:
        outcome = "no PIN is set up"  # a PIN belongs to a voice
    ending = _row(task).get(outcome)
    if not isinstance(ending, dict):
        return None
    code, result = HTTPStatus(ending.get("status", 200)), dict(ending.get("result", {}))
    account = exchange.user.account
    if task in ("Buy", "Cancel"):
        is_barred = task == "Buy" and exchange.user.scenario.cannot_buy
        product = None if is_barred else _product(exchange, directive)
        account = _purchase(task, result, account, product)
        result["productId"] = _product_id(directive)
    elif outcome == "yes":
        granted = account.granted_by_voice | set(_scopes(directive))
        is_linked = account.linked_by_voice or result.get("status") == "LINKED"
        account = replace(account, granted_by_voice=granted, linked_by_voice=is_linked)
    exchange.update_user(account=account)
    if directive.get("onCompletion") == "SEND_ERRORS_ONLY":
        return None
    told = {"token": directive.get("token"), "status": {"code": f"{code}", "message": code.phrase}}
    if directive["type"] == "Connections.SendRequest":
        exchange.begin_session()
        if task == "AskFor":
            result["permissionScope"] = next(iter(_scopes(directive)), "")
        return {"type": "Connections.Response", "name": directive["name"], "payload": result} | told
    exchange.update_user(session=offer.session)
    if _row(task).get("guessed"):
        exchange.update_session(gap="a task whose result is made up here")
    cause = {"type": "ConnectionCompleted", "result": result} | told
    return {"type": "SessionResumedRequest", "cause": cause}


def _row(task: str) -> Json:
    row: Json = load.entry("surroundings/people", "tasks", task)
    return row


def _task(directive: Json) -> str:
    if directive["type"] != "Connections.StartConnection":
        return _SENT.get(as_text(directive.get("name")), "")
    name = as_text(directive.get("uri")).removeprefix("connection://").partition("/")[0]
    is_known = name.startswith("AMAZON.") and name in load.entry("surroundings/people", "tasks")
    return name if is_known else "other"


def _scopes(directive: Json) -> list[str]:
    asked = directive.get("payload") or directive.get("input")
    each = [asked, *as_list(dig(asked, "permissionScopes"))]
    return [scope for one in each if (scope := as_text(dig(one, "permissionScope")))]


def _purchase(
    task: str, result: dict[str, Any], account: Account, product: Product | None
) -> Account:
    """The account afterwards. `result` is corrected where the account rules it out."""
    if product is None:
        result["purchaseResult"] = "ERROR"
    if product is None or result["purchaseResult"] not in ("ACCEPTED", "ALREADY_PURCHASED"):
        return account
    is_owned = product.id in account.owned
    if task == "Cancel":
        result["purchaseResult"] = "ACCEPTED" if is_owned else "NOT_ENTITLED"
        again = tuple(each for each in account.bought_again if each != product.id)
        return replace(account, owned=account.owned - {product.id}, bought_again=again)
    if is_owned and product.type == "CONSUMABLE":
        return replace(account, bought_again=(*account.bought_again, product.id))
    if is_owned:
        result["purchaseResult"] = "ALREADY_PURCHASED"
    return replace(account, owned=account.owned | {product.id})


def _product_id(directive: Json) -> str:
    return as_text(dig(directive, "payload.InSkillProduct.productId"))


def _product(exchange: Exchange, directive: Json) -> Product | None:
    return exchange.deployment.services.apis.product(_product_id(directive))
