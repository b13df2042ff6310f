"""The in-skill products that a skill's code asks for. Most are defined only in the console."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from skillsleuth.corpora import load
from skillsleuth.listings.code.signs import SIGNS
from skillsleuth.listings.skill_package.manifest import product_id
from skillsleuth.model.interaction import InteractionModel
from skillsleuth.model.project import Product

_MOST = 12
_QUOTED = r"""f?['"`]([^'"`\n]{1,80})['"`]"""
_PLACEHOLDER = re.compile(r"\$?\{[^{}]*\}|%s")
_REFERENCE = re.compile(r"[\w-]{2,50}")


def with_invented(
    defined: Sequence[Product],
    source: str,
    model: InteractionModel | None,
    variables: Mapping[str, str],
) -> tuple[Product, ...]:
    """The defined products, and one for each name or id in the code that they lack."""
    values = _slot_values(model)
    given = {name: v for name, v in variables.items() if v and _pattern("named").search(name)}
    ids = [*_pattern("id").findall(source), *(v for name, v in given.items() if _is_id(name))]
    compared = _terms("compared", source)
    names = [name for term in compared for name in _names(term, source, values)]
    spelt = {name for term in compared for name in _names(term, source, ())}
    if not defined:  # the doubtful clues count only where there is nothing better
        names += (name for term in _terms("passed", source) for name in _names(term, source, ()))
        names += (value for name, value in given.items() if not _is_id(name))
        names = names or values
    known = {product.reference_name.lower() for product in defined}
    lacking = [
        n for n in dict.fromkeys(names) if _REFERENCE.fullmatch(n) and n.lower() not in known
    ]
    is_counted = bool(_pattern("counted").search(source))
    made = (replace(_invented(name, is_counted), guessed=name not in spelt) for name in lacking)
    products = [*defined, *islice(made, _MOST)]
    products = products or [_invented("premium", is_counted)]
    ids = [each for each in dict.fromkeys(ids) if each not in {p.id for p in products}][:_MOST]
    if len(ids) == len(products) == 1 and products[0].id == product_id(products[0].reference_name):
        return (replace(products[0], id=ids[0]),)
    by_id = (replace(_invented(f"pack_{n}", is_counted), id=id_) for n, id_ in enumerate(ids, 1))
    return (*products, *by_id)


def _pattern(name: str) -> re.Pattern[str]:
    return load.pattern(SIGNS, "products", name)


def _is_id(variable: str) -> bool:
    return variable.lower().endswith("id")


def _terms(kind: str, source: str) -> list[str]:
    found = ("".join(filter(None, match.groups())) for match in _pattern(kind).finditer(source))
    return list(dict.fromkeys(islice(found, 200)))[: 2 * _MOST]


def _names(term: str, source: str, values: Sequence[str]) -> Iterator[str]:
    """What a literal or a variable may hold. What is worked out is taken to come from a slot."""
    if literal := re.fullmatch(_QUOTED, term):
        texts = [literal[1]]
    else:
        name = re.escape(term.rpartition(".")[2])
        assigned = rf"""{name}(?<![\w$]{name})['"]?(?:: ?\w+)? ?(\+=|=[\w .()]{{1,60}}\+|[=:]) ?"""
        found = islice(re.finditer(assigned + _QUOTED, source), _MOST)
        texts = [match[2] if match[1] in "=:" else "{}" + match[2] for match in found] or ["{}"]
    for text in texts:
        before, *after = _PLACEHOLDER.split(text)
        if not after:
            yield text
        elif len(after) == 1:
            yield from (before + value.removesuffix(after[0]) + after[0] for value in values)


def _slot_values(model: InteractionModel | None) -> list[str]:
    """Of the slots in which a user names a product: each value's id, or else the value."""
    slots = (slot for intent in model.intents for slot in intent.slots) if model else ()
    named = (slot.type for slot in slots if _pattern("named").search(f"{slot.name} {slot.type}"))
    kinds = filter(None, map(model.slot_type, dict.fromkeys(named))) if model else ()
    values = (value.id or value.value for kind in kinds for value in kind.values)
    return [value.replace(" ", "_") for value in islice(values, _MOST)]


def _invented(reference: str, is_counted: bool) -> Product:
    kind = "ENTITLEMENT"
    if _pattern("subscription").search(reference):
        kind = "SUBSCRIPTION"
    elif is_counted or _pattern("consumable").search(reference):
        kind = "CONSUMABLE"
    # Not the bare words, which the skill may well say itself.
    name = f"{re.sub(r'[_-]+', ' ', reference).strip().title()} Extra"
    summary = "It adds more of what you enjoy."
    return Product(
        product_id(reference), reference, name, kind, summary, invented=True, guessed=True
    )
