"""Which column of a catalogue holds which field."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from skillsleuth.corpora import load, packs
from skillsleuth.language.text import first_few
from skillsleuth.listings.catalogue.records import Records
from skillsleuth.listings.store.labels import folded, permission_scope
from skillsleuth.model.errors import InputError

# These may be spread over columns. Of several ids or ratings, a row's first is taken.
_NUMBERED = ("example_phrases", "permissions")
_SEVERAL = (*_NUMBERED, "id", "content_rating")
_PERMISSION_PREFIXES = ("permissions", "permission", "perm")
_SHOWN = 12  # column names in a message


@dataclass(frozen=True, slots=True)
class Columns:
    """`fields` has only those that the catalogue has. `flags` are the yes-or-no columns of
    single permissions, each with its scope."""

    fields: Mapping[str, Sequence[str]]
    flags: Mapping[str, str]


def field_of(column: str) -> tuple[str, int] | None:
    """The field that a column's name stands for, and its rank among that field's columns."""
    key = folded(column)
    for name in (key, key.removeprefix("skill")):
        stem = name.rstrip("0123456789")
        unnumbered = _aliases().get(stem)
        if name in _aliases():
            return _aliases()[name]
        if unnumbered and unnumbered[0] in _NUMBERED:
            return unnumbered[0], unnumbered[1] + int(name[len(stem) :][:4])
    return None


def match_columns(records: Records, mapped: Mapping[str, str]) -> Columns:
    """`mapped` is --map: a field's column, several joined by +, or none at all."""
    chosen = {_field(name): _named(records, name, value) for name, value in mapped.items()}
    taken = {column for columns in chosen.values() for column in columns}
    free = [column for column in records.columns if column not in taken]
    recognised = [(found, column) for column in free if (found := field_of(column))]
    fields: dict[str, list[str]] = {}
    for (field, _), column in sorted(recognised, key=lambda pair: pair[0]):
        if field in _SEVERAL or field not in fields:
            fields.setdefault(field, []).append(column)
    fields = {field: columns for field, columns in (fields | chosen).items() if columns}
    if not fields.keys() & {"name", "id", "folder", "invocation_name", "url"}:
        raise InputError(
            f"{records.path}: no column holds a skill's name or id; {listed_columns(records)}. "
            "Say which does with --map name=COLUMN"
        )
    others = () if "permissions" in chosen else (c for c in free if not field_of(c))
    return Columns(fields, {column: scope for column in others if (scope := _flag_scope(column))})


def _flag_scope(column: str) -> str | None:
    """A bare "Email Address" may be the developer's: only a yes in it counts as a permission."""
    for prefix in _PERMISSION_PREFIXES:
        if column.lower().startswith(prefix) and not column[len(prefix) :][:1].isalpha():
            label = column[len(prefix) :].strip(" ._:-")
            return None if folded(label) in ("count", "") else permission_scope(label) or label
    return permission_scope(column, whole=True) if ":" not in column or "alexa" in column else None


def _field(name: str) -> str:
    if found := field_of(name):
        return found[0]
    raise InputError(f"--map {name}: no such field. The fields: {', '.join(_fields())}")


def _named(records: Records, field: str, value: str) -> list[str]:
    known = {folded(column): column for column in reversed(records.columns)}
    if value in records.columns:
        return [value] if value else []
    names = [name for name in value.split("+") if name.strip()]
    for name in names:
        if folded(name) not in known:
            raise InputError(
                f"{records.path}: --map {field}={value}: no such column; {listed_columns(records)}"
            )
    return [known[folded(name)] for name in names]


def listed_columns(records: Records) -> str:
    names = [column[:40] for column in records.columns if column]
    return f"the columns are {first_few(names, _SHOWN)}" if names else "there are no columns"


def _fields() -> dict[str, list[str]]:
    """Each with the other names of its column."""
    names = load.table("catalogues/columns")
    return {
        field: [*aliases, *packs.gathered("store", "columns", field)]
        for field, aliases in (names["listing"] | names["conversation"]).items()
    }


@cache
def _aliases() -> dict[str, tuple[str, int]]:
    return {
        folded(alias): (field, rank)
        for field, aliases in _fields().items()
        for rank, alias in enumerate(aliases if field in aliases else [field, *aliases])
    }
