"""One cell of a catalogue, without what the scraper or the spreadsheet added to it."""

import ast
import html
import json
import re
import unicodedata
from contextlib import suppress
from functools import cache
from warnings import catch_warnings

from skillsleuth.corpora import load, packs
from skillsleuth.files.text import without_mojibake
from skillsleuth.listings.store.labels import boilerplate

_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{1,6}|#x[\da-fA-F]{1,5});")
_BREAK = re.compile(r"<br ?/?>|(?:\\r)?\\n|\r\n?", re.IGNORECASE)
_BETWEEN_PHRASES = re.compile(
    r'\s*(?:[\n|;]|(?<=[”"]),? ?(?=[“"])|,(?= ?alexa\b))\s*', re.IGNORECASE
)
_LONGEST_WORD = 20
_MAX_LIST_CHARACTERS = 20_000


def text(value: object) -> str:
    """Lines are kept. Placeholders such as "N/A" are not: see `is_word`."""
    if not isinstance(value, str):
        if isinstance(value, list):
            return "\n".join(filter(None, (text(x) for x in value if not isinstance(x, list))))
        if isinstance(value, dict):
            return str(value.get("name") or "")
        return "" if value is None else str(value)
    if not value.isascii():
        value = unicodedata.normalize("NFC", without_mojibake(value)).replace("\xa0", " ")
    if "&" in value:
        value = _ENTITY.sub(lambda entity: html.unescape(entity[0]), value)
    if "\\" in value or "<" in value or "\r" in value:
        value = _BREAK.sub("\n", value).replace("\\t", " ")
    return value.strip()


def is_word(cell: str, kind: str) -> bool:
    """`kind` is yes, no, nothing, unknown or total."""
    return len(cell) < _LONGEST_WORD and cell.lower() in _cell_words(kind)


def flag(cell: str) -> bool | None:
    return True if is_word(cell, "yes") else False if is_word(cell, "no") else None


def items(value: object, separator: re.Pattern[str]) -> list[str]:
    """A list, however it was written: as JSON, as Python prints it, or with separators."""
    if isinstance(value, str) and value.startswith("[") and len(value) < _MAX_LIST_CHARACTERS:
        value = _literal(value)
    found = map(text, value) if isinstance(value, list) else separator.split(text(value))
    return [item for item in map(str.strip, found) if item and not is_word(item, "nothing")]


def phrase_items(value: object) -> list[str]:
    if isinstance(value, str):  # the store breaks the line before a closing quote
        value = re.sub(r"\s{1,40}”", "”", value)
    return items(value, _BETWEEN_PHRASES)


def description(cell: str) -> str:
    heading, _, rest = cell.partition("\n")
    is_heading = heading.strip(" :").lower() in boilerplate("description")
    return rest.strip() if is_heading else cell


def credit(developer: str) -> str:
    """The word before a name in "by Ada", if there is one."""
    word, space, _ = developer.partition(" ")
    return word if space and word.lower() in boilerplate("by") else ""


def one_line(cell: str) -> str:
    return " ".join(cell.split())


@cache
def _cell_words(kind: str) -> frozenset[str]:
    signs = load.table("catalogues/columns")["cells"].get(kind, ())
    return frozenset({*signs, *packs.gathered("store", "cells", kind)})


def _literal(cell: str) -> object:
    for parse in (json.loads, ast.literal_eval):
        with (
            suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError),
            catch_warnings(action="ignore"),
        ):
            return parse(cell)
    return cell.strip("[]")
