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
    """The defined products, or if there are none, one for each name in the code.

    Only the console gives out ids, so each id in the code is some product's.
    """
    given = {name: v for name, v in variables.items() if v and _pattern("named").search(name)}
    ids = [*_pattern("id").findall(source), *(v for name, v in given.items() if _is_id(name))]
    names = [value for name, value in given.items() if not _is_id(name)]
    is_counted = bool(_pattern("counted").search(source))
    products = list(defined) or _named_in(source, _slot_values(model), names, is_counted)
    ids = [each for each in dict.fromkeys(ids) if each not in {p.id for p in products}][:_MOST]
    extra: list[Product] = []
    for id_ in ids:
        line = source[: max(source.find(id_), 0)].rpartition("\n")[2]
        label = " ".join([line[-200:], *(name for name in given if given[name] == id_)])
        free = [p for p in products if p.id == product_id(p.reference_name)]
        meant = [p for p in free if _letters(p.reference_name) in _letters(label)]
        if meant := free if len(ids) == len(products) == 1 else meant:
            product = max(meant, key=lambda product: len(product.reference_name))
            products[products.index(product)] = replace(product, id=id_)
        else:
            extra.append(replace(_invented(f"pack_{len(extra) + 1}", is_counted), id=id_))
    return (*products, *extra)


def _named_in(source: str, values: list[str], given: list[str], is_counted: bool) -> list[Product]:
    compared = _terms("compared", source)
    spelt = {name for term in compared for name in _names(term, source, ())}
    names = [name for term in compared for name in _names(term, source, values)]
    names += (name for term in _terms("passed", source) for name in _names(term, source, ()))
    names = list(filter(_REFERENCE.fullmatch, dict.fromkeys([*names, *given] or values)))
    chosen = names[:_MOST] or ["premium"]
    return [replace(_invented(name, is_counted), guessed=name not in spelt) for name in chosen]


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).lower()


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
