"""What a skill's code asks about its user and their device, as far as its words show."""

from enum import StrEnum

from skillsleuth.corpora import load
from skillsleuth.listings.code.sources import joined, own_sources, source_text
from skillsleuth.model.project import SkillCode

SIGNS = "code/signs"
_PLAIN = str.maketrans("[", ".", " \t\r\n_'\"`?!$])")


class Sign(StrEnum):
    PERSON = "person"
    TOKEN = "token"
    OPENS_TOKEN = "opens_token"
    PRODUCTS = "products"
    FOR_SALE = "for_sale"
    PERMISSIONS = "permissions"
    SCREEN = "screen"
    GEOLOCATION = "geolocation"


def whole_source(code: SkillCode) -> str:
    folders = (code.root, *code.deployment.layers)
    paths = [path for folder in folders for path in own_sources(folder, code.entry)]
    return joined(map(source_text, dict.fromkeys([*paths, *code.scripts.compiled])))


def signs_in(source: str) -> frozenset[Sign]:
    plain = source.lower().translate(_PLAIN)
    for written, meant in ((",{}", ""), ("or{}", ""), ("||{}", ""), (".get(", ".")):
        plain = plain.replace(written, meant)
    return frozenset(
        sign for sign in Sign if any(word in plain for word in load.words(SIGNS, "signs", sign))
    )
