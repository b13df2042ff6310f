"""What Amazon would refuse in the definition of an in-skill product."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from skillsleuth.corpora import load
from skillsleuth.corpora.packs import language_of
from skillsleuth.files.json_shapes import as_text, dig
from skillsleuth.language.pack_wording import wording_in
from skillsleuth.listings.documents.document import Document
from skillsleuth.listings.skill_package.checks.breaches import (
    Breach,
    at,
    breach_of,
    folded,
    texts_at,
)
from skillsleuth.listings.skill_package.checks.shapes import name_breaches, shape_breaches
from skillsleuth.model.defect import Defect, DefectKind

_PRODUCT, _MANIFEST = "package/product", "package/manifest"
_LISTING = "publishingInformation.locales.*"
_PRICE = "publishingInformation.pricing.*.defaultPriceListing.price"
_NUMBERS = (_PRICE, "subscriptionInformation.subscriptionTrialPeriodDays")
_TOLD = ("name", "summary", "description", "customProductPrompts.*")

_broken = partial(breach_of, _PRODUCT)


def product_defects(document: Document, project: Path) -> Iterator[Defect]:
    data = document.data
    reference = as_text(dig(data, "referenceName"))
    # The folder also holds an index of the products.
    if not document.slips and (reference or dig(data, "publishingInformation")):
        breaches = (*_in_values(data), *_in_texts(data))
        for defect in folded(breaches, document, DefectKind.MANIFEST, project):
            yield replace(defect, subject=f"product {reference[:50]} {defect.subject}")


def _in_values(data: Any) -> Iterator[Breach]:
    yield from shape_breaches(data, _PRODUCT)
    for keys, name in texts_at(data, "referenceName"):
        if not re.fullmatch(r"\w{3,50}", name):
            yield _broken("reference-name", keys, name)
    for pattern in _NUMBERS:
        for keys, text in texts_at(data, pattern):
            if not re.fullmatch(r"\d+(?:\.\d+)?", text):  # Amazon takes digits for their number
                yield _broken("not-a-number", keys, text, member=keys[-1])
    for keys, _ in at(data, _LISTING):
        if isinstance(keys[-1], str):
            yield from name_breaches(keys, keys[-1], "locale", _MANIFEST)
    for keys, country in texts_at(data, "publishingInformation.distributionCountries.*"):
        yield from name_breaches(keys, country, "country", _MANIFEST)


def _in_texts(data: Any) -> Iterator[Breach]:
    emoticon, placeholder = (
        load.pattern(_PRODUCT, "patterns", name, flags=0) for name in ("emoticon", "placeholder")
    )
    own = {f"{n:.2f}" for _, n in at(data, _PRICE) if isinstance(n, float)}
    for member in _TOLD:
        for keys, text in texts_at(data, f"{_LISTING}.{member}"):
            sums = re.findall(r"(?<![\d.])\d{1,3}\.\d\d(?!\d)", text.replace(",", "."))
            if wording_in("price", text, language_of(str(keys[2]))) or own.intersection(sums):
                yield _broken("price", keys, text, member=keys[-1])
            if emoticon.search(text):
                yield _broken("emoticon", keys, text, member=keys[-1])
    for pattern in (f"{_LISTING}.*", f"{_LISTING}.*.*", "privacyAndCompliance.locales.*.*"):
        for keys, text in texts_at(data, pattern):
            if placeholder.search(text):
                yield _broken("placeholder", keys, text)
