"""What a turn sells, and whether a text names a product."""

from typing import NamedTuple

from skillsleuth.files.json_shapes import as_text, dig
from skillsleuth.language.payloads import directives_in
from skillsleuth.language.text import spoken_form
from skillsleuth.model.turn import Turn

BUY, UPSELL, CANCEL = "Buy", "Upsell", "Cancel"
SEND_REQUEST = "Connections.SendRequest"


class Sale(NamedTuple):
    """A directive that hands the user to Amazon's purchase flow, or to that for refunds."""

    kind: str
    product_id: str
    message: str


def sale_in(turn: Turn) -> Sale | None:
    for each in directives_in(*turn.payloads) if SEND_REQUEST in turn.directives else ():
        if each.get("type") == SEND_REQUEST and each.get("name") in (BUY, UPSELL, CANCEL):
            product = as_text(dig(each, "payload.InSkillProduct.productId"))
            return Sale(each["name"], product, as_text(dig(each, "payload.upsellMessage")))
    return None


def names(text: str, product: str) -> bool:
    name, said = spoken_form(product), spoken_form(text)
    # Some scripts have no spaces between words.
    return bool(name) and (f" {name} " in f" {said} " if name.isascii() else name in said)


def asks_to_buy(turn: Turn, following: Turn | None = None) -> bool:
    """Whether its slot chose what was then put up for sale, at once or after a confirmation."""
    sale = sale_in(last := following or turn)
    if not (sale and sale.kind == BUY and turn.slots):
        return False
    sold = (ware.name for ware in last.products if ware.id == sale.product_id)
    return following is None or any(names(turn.said, name) for name in sold)
