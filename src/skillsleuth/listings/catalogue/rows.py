"""One row of a catalogue, read into a listing."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from skillsleuth.listings.catalogue import cells
from skillsleuth.listings.catalogue.columns import Columns
from skillsleuth.listings.catalogue.records import Record
from skillsleuth.listings.store import labels, locales
from skillsleuth.listings.store.example_phrases import guess_invocation_name, whole_phrases
from skillsleuth.model.errors import InputError
from skillsleuth.model.skill import DEFAULT_LOCALE, Platform, PolicyStatus, PrivacyPolicy, Skill

MADE_UP_ID = "listing-"
NO_POLICY_COLUMN = "the catalogue does not say whether there is one"
_LISTING = ("description", "example_phrases", "permissions", "privacy_policy")
_LINE_BREAK = re.compile("\n")
_BETWEEN_LABELS = re.compile(r"[\n|;,、،；，]")
_ADDRESS = re.compile(r"(?i)https?://\S.*|[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}(?:[/?#:]\S*)?")


class RowReader:
    """`sample` is the top of the file, which shows its habits: its language, and whether it puts
    "by" before every developer."""

    def __init__(self, columns: Columns, sample: Iterable[Record]) -> None:
        self._columns = columns
        self._usual_locale = DEFAULT_LOCALE
        rows = list(sample)
        developers = [name for row in rows if (name := self.text(row, "developer"))]
        credits_ = Counter(map(cells.credit, developers))
        # "De Agostini" is a name, unless all the others begin so too.
        habit = {word for word, n in credits_.items() if n > 0.8 * len(developers) and n > 1}
        self._credits = {"by", *habit} - {""}
        spoken = Counter(filter(None, (self._language(row) for row in rows)))
        for language, _ in spoken.most_common(1):
            self._usual_locale = locales.choose_locale(language, ())
        self._flags = {
            column: scope
            for column, scope in columns.flags.items()
            if column.lower().startswith("perm")
            or any(cells.flag(cells.text(row.cells.get(column))) is not None for row in rows)
        }

    def text(self, row: Record, field: str) -> str:
        for column in self._columns.fields.get(field, ()):
            cell = cells.text(row.cells.get(column))
            if cell and (field == "name" or not cells.is_word(cell, "nothing")):
                return cell
        return ""

    def place(self, row: Record) -> str:
        """The row's project or saved page. In a Windows path, \\n is no line break."""
        columns = self._columns.fields.get("folder", ())
        path = str(row.cells.get(columns[0]) or "").strip() if columns else ""
        return "" if cells.is_word(path, "nothing") else path.replace("\\", "/")

    def skill(self, row: Record, base: Skill | None = None) -> Skill:
        """With a `base`, from a project or saved page, the row's filled cells are laid over it."""
        given = {field: value for field, value in self._fields(row).items() if _is_filled(value)}
        skill_id = self._id(row)
        if base:
            if given.keys() & set(_LISTING):
                unstated = base.unstated if base.has_listing else _LISTING
                given |= _unknowns(field for field in unstated if field not in given)
            return replace(base, **given, id=skill_id or base.id)
        examples, description = given.get("example_phrases", ()), given.get("description", "")
        if not given.setdefault("name", given.get("invocation_name", "").title() or skill_id):
            raise InputError("no name or id")
        # The store requires these two, so an empty cell is the scraper's gap and not the skill's.
        given |= _unknowns(
            field
            for field in (*_LISTING, "terms_url", "invocation_name")
            if field not in given
            and (field in ("description", "invocation_name") or not self._has(row, field))
        )
        if "invocation_name" not in given:
            given["invocation_name"] = guess_invocation_name(examples)
        locale = self._locale(row, locales.language_of(examples, description))
        skill = Skill(skill_id, locale=locale, **given)
        return skill if skill_id else replace(skill, id=_made_up_id(skill))

    def declared_locale(self, row: Record) -> str:
        """Of several, the one that the listing is written in."""
        listed = self._items(row, "locale", _BETWEEN_LABELS)
        declared = list(filter(None, map(locales.declared_locale, listed)))
        language = self._language(row) if len(declared) > 1 else ""
        return next((d for d in declared if d.startswith(language)), "".join(declared[:1]))

    def _locale(self, row: Record, language: str) -> str:
        declared = self.declared_locale(row)
        if "-" in declared:
            return declared
        places = (self.text(row, "store"), self.text(row, "url"))
        offered = next(filter(None, map(locales.store_locales, filter(None, places))), ())
        if declared:
            offered = [locale for locale in offered if locale.startswith(declared)]
        return locales.choose_locale(declared or language, offered, self._usual_locale)

    def _fields(self, row: Record) -> dict[str, Any]:
        def line(field: str) -> str:
            return cells.one_line(self.text(row, field)) if field in self._columns.fields else ""

        crumbs = (self._items(row, field, _LINE_BREAK) for field in ("category", "subcategory"))
        category, subcategory = labels.category_levels(
            cells.one_line(crumb) for level in crumbs for crumb in level
        )
        developer = line("developer")
        if (word := cells.credit(developer)) in self._credits:
            developer = developer.removeprefix(f"{word} ")
        purchases = _says_so(line("allows_purchases"))
        return {
            "name": line("name"),
            "platform": Platform.GOOGLE if "google" in line("platform").lower() else None,
            "developer": developer,
            "category": category,
            "subcategory": subcategory,
            "summary": line("summary"),
            "description": cells.description(self.text(row, "description")),
            "invocation_name": line("invocation_name").strip('"“”'),
            "example_phrases": self._examples(row),
            "permissions": self._permissions(row),
            "privacy_policy": _policy(line("privacy_policy")),
            "terms_url": _address(line("terms_url")),
            "account_linking": _says_so(line("account_linking")),
            "allows_purchases": labels.offers_purchases(line("price")) or purchases,
            "child_directed": cells.flag(line("child_directed")),
            "contains_ads": cells.flag(line("contains_ads")),
            "content_rating": self._rating(row),
        }

    def _id(self, row: Record) -> str:
        """A bare number may be no more than the row's position, so an address's ASIN beats it."""
        given = cells.one_line(self.text(row, "id"))
        if given and not given.isdecimal() and "://" not in given:
            return given
        return labels.asin_in(given) or labels.asin_in(self.text(row, "url")) or given

    def _has(self, row: Record, field: str) -> bool:
        columns = [
            *self._columns.fields.get(field, ()),
            *(self._flags if field == "permissions" else ()),
        ]
        reached = bool(columns) and all(column in row.cells for column in columns)
        return reached and not cells.is_word(self.text(row, field), "unknown")

    def _items(self, row: Record, field: str, separator: re.Pattern[str]) -> list[str]:
        values = (row.cells.get(column) for column in self._columns.fields.get(field, ()))
        return [item for value in values for item in cells.items(value, separator)]

    def _examples(self, row: Record) -> tuple[str, ...]:
        columns = self._columns.fields.get("example_phrases", ())
        if len(columns) == 1:
            return whole_phrases(cells.phrase_items(row.cells.get(columns[0])))
        each = (cells.text(row.cells.get(column)) for column in columns)
        return whole_phrases("" if cells.is_word(phrase, "nothing") else phrase for phrase in each)

    def _language(self, row: Record) -> str:
        return locales.language_of(self._examples(row), self.text(row, "description"))

    def _permissions(self, row: Record) -> tuple[str, ...]:
        listed = self._items(row, "permissions", _BETWEEN_LABELS)
        scopes = [
            labels.permission_scope(label) or label
            for label in listed
            if not (labels.is_denial(label) or cells.flag(label) is False)
            and not cells.is_word(label, "unknown")
        ]
        for column, scope in self._flags.items():
            cell = cells.text(row.cells.get(column))
            if cells.flag(cell):
                scopes.append(scope)
            elif cell and cells.flag(cell) is None and not cells.is_word(cell, "nothing"):
                raise InputError(f'the column {column} holds "{cell[:40]}"; expected yes or no')
        return tuple(dict.fromkeys(scopes))

    def _rating(self, row: Record) -> str:
        """A yes stands for the column's own name: "guidance", or "mature"."""
        for column in self._columns.fields.get("content_rating", ()):
            cell = cells.text(row.cells.get(column))
            if rating := labels.content_rating(column if cells.flag(cell) else cell):
                return rating
        return ""


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def _made_up_id(skill: Skill) -> str:
    """From what a new version leaves alone, so that two crawls can be compared."""
    owner = (skill.developer.casefold(), skill.invocation_name.casefold())
    rest = owner if any(owner) else (skill.description, skill.example_phrases)
    return MADE_UP_ID + digest(skill.name.casefold(), *rest)


def _unknowns(fields: Iterable[str]) -> dict[str, Any]:
    """The values that keep these fields from reading as empty."""
    unstated = tuple(sorted(fields))
    has_listing = not set(_LISTING) <= set(unstated)
    values: dict[str, Any] = {"unstated": unstated, "has_listing": has_listing}
    if has_listing and "privacy_policy" in unstated:
        values["privacy_policy"] = PrivacyPolicy(PolicyStatus.UNREACHABLE, reason=NO_POLICY_COLUMN)
    return values


def _is_filled(value: object) -> bool:
    return bool(value) or value is False


def _says_so(cell: str) -> bool | None:
    """Scrapers copy the store's notice, such as "Account linking required", for a yes."""
    if not cell or cells.is_word(cell, "unknown"):
        return None
    return not (cells.flag(cell) is False or labels.is_denial(cell))


def _address(cell: str) -> str:
    match = _ADDRESS.fullmatch(cell.strip("<>\"'[] "))
    return "" if not match else match[0] if "://" in match[0] else f"https://{match[0]}"


def _policy(cell: str) -> PrivacyPolicy | None:
    if address := _address(cell):
        return PrivacyPolicy.declared(address)
    if _says_so(cell):
        return PrivacyPolicy(PolicyStatus.UNREACHABLE, reason="the catalogue gives no address")
    return None
