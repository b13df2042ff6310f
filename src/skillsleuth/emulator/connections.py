"""Purchases and spoken consent: Alexa takes over, asks the user, and reports back to the skill."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from skillsleuth.emulator.state import Account, Json
from skillsleuth.files.json_shapes import as_text, dig
from skillsleuth.model.project import Product
from skillsleuth.model.turn import Part, Source

TASKS = ("Buy", "Upsell", "Cancel", "AskFor")


def offer_parts(offer: Json, products: Sequence[Product]) -> Iterator[Part]:
    product = _product(offer, products)
    name = product.name if product else "this product"
    if message := as_text(dig(offer, "payload.upsellMessage")):
        yield Part(Source.SPEECH, message)
    question = {
        "AskFor": "Do you give this skill that permission?",
        "Cancel": f"Do you want to cancel {name}?",
    }.get(offer["name"], f"Would you like to buy {name}?")
    yield Part(Source.PLATFORM, question)


def settle(
    offer: Json, agreed: bool, account: Account, products: Sequence[Product]
) -> tuple[Json, Account]:
    """The Connections.Response request, and the account after it."""
    payload: dict[str, object]
    if offer["name"] == "AskFor":
        scope = as_text(dig(offer, "payload.permissionScope"))
        payload = {"permissionScope": scope, "status": "ACCEPTED" if agreed else "DENIED"}
        payload["isCardThrown"] = False
        if agreed:
            account = replace(account, granted_by_voice=account.granted_by_voice | {scope})
    else:
        result, account = _purchase(offer, agreed, account, _product(offer, products))
        payload = {"purchaseResult": result, "productId": _product_id(offer)}
    request = {
        "type": "Connections.Response",
        "name": offer["name"],
        "status": {"code": "200", "message": "OK"},
        "payload": payload,
        "token": offer.get("token"),
    }
    return request, account


def _purchase(
    offer: Json, agreed: bool, account: Account, product: Product | None
) -> tuple[str, Account]:
    if product is None:
        return "ERROR", account
    if not agreed:
        return "DECLINED", account
    if offer["name"] == "Cancel":
        result = "ACCEPTED" if product.id in account.owned else "NOT_ENTITLED"
        return result, replace(account, owned=account.owned - {product.id})
    if product.id in account.owned and product.type != "CONSUMABLE":
        return "ALREADY_PURCHASED", account
    return "ACCEPTED", replace(account, owned=account.owned | {product.id})


def _product_id(offer: Json) -> str:
    return as_text(dig(offer, "payload.InSkillProduct.productId"))


def _product(offer: Json, products: Sequence[Product]) -> Product | None:
    return next((product for product in products if product.id == _product_id(offer)), None)
