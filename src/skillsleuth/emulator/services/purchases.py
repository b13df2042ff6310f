"""The API that tells a skill which in-skill products there are, and which the user owns."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from skillsleuth.emulator.state import Account, Json
from skillsleuth.model.project import Product

_FILTERS = {"entitled": "entitled", "purchasable": "purchasable", "productType": "type"}


def find_product(products: Sequence[Product], product_id: str) -> Product | None:
    """Where products are invented, any id is one: the code may have it from a place unseen."""
    found = next((product for product in products if product.id == product_id), None)
    if found is None and product_id:
        return next((replace(p, id=product_id) for p in products if p.invented), None)
    return found


def answer_about(
    products: Sequence[Product], resource: str, query: Mapping[str, str], account: Account
) -> Json | bool | None:
    """None if there is no such resource."""
    match resource.split("/"):
        case ["inSkillProducts"]:
            wanted = {field: query[name] for name, field in _FILTERS.items() if name in query}
            described = (_describe(product, account) for product in products)
            listed = [each for each in described if wanted.items() <= each.items()]
            return {"inSkillProducts": listed, "isTruncated": False, "nextToken": None}
        case ["inSkillProducts", product_id] if product := find_product(products, product_id):
            return _describe(product, account)
        case ["inSkillProductsTransactions"]:
            return {"results": [], "metadata": {"resultSet": {}}}
        case ["settings", "voicePurchasing.enabled"]:
            return True
    return None


def _describe(product: Product, account: Account) -> Json:
    owned = product.id in account.owned
    is_for_sale = not owned or product.type == "CONSUMABLE"
    return {
        "productId": product.id,
        "referenceName": product.reference_name,
        "name": product.name,
        "type": product.type,
        "summary": product.summary,
        "entitled": "ENTITLED" if owned else "NOT_ENTITLED",
        "entitlementReason": "PURCHASED" if owned else "NOT_PURCHASED",
        "purchasable": "PURCHASABLE" if is_for_sale else "NOT_PURCHASABLE",
        "activeEntitlementCount": owned + account.bought_again.count(product.id),
        "purchaseMode": "TEST",
    }
