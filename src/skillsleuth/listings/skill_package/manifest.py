"""Reading skill.json, and the files that lie beside it."""

from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from skillsleuth.files.json_shapes import as_list, as_object, as_text, dig
from skillsleuth.listings.documents.document import UNKNOWN, Document, Partial, Slip, known, member
from skillsleuth.listings.documents.loose_json import read_loosely
from skillsleuth.model.project import Product
from skillsleuth.model.skill import CONVERSATIONS, PolicyStatus, PrivacyPolicy, Skill

_TOP_KEYS = ("manifest", "skillManifest")
_PUBLISHING, _PRIVACY = "publishingInformation", "privacyAndCompliance"
_SECTIONS = (_PUBLISHING, _PRIVACY, "apis", "permissions")
_MOST_SLIPS, _MOST_LOCALES = 20, 50
_CUSTOM = ("apis", "custom")
_KINDS = {str: "a string", bool: "true or false", list: "a list", dict: "an object"}
_DECLARATIONS = {
    "child_directed": "isChildDirected",
    "uses_personal_info": "usesPersonalInfo",
    "uses_health_info": "usesHealthInfo",
    "allows_purchases": "allowsPurchases",
    "contains_ads": "containsAds",
}
# Those that a rule or the emulator would take for empty, and so has to be told of.
_MAY_BE_UNSTATED = (
    *("summary", "description", "example_phrases", "category", "testing_instructions"),
    *("permissions", "interfaces", "child_directed", "uses_personal_info"),
    *("privacy_policy", "terms_url"),
)


class Manifest:
    """Each field is read by itself, so that one mistake costs no other."""

    def __init__(self, document: Document) -> None:
        self.file = document.file
        self.document = document
        self._slips = {slip.subject: slip for slip in document.slips}
        self.body = self._find_body(document.data)
        listings = self._read(dict, _PUBLISHING, "locales")
        # A brace out of place may have put other members among them.
        names = () if listings is UNKNOWN else listings or ()
        self.locales = dict.fromkeys(n for n in names if not document.slips or "-" in n).keys()
        self.may_list_more = listings is UNKNOWN or isinstance(listings, Partial)
        self.source_folder: str = known(self._read(str, *_CUSTOM, "endpoint", "sourceDir")) or ""
        self.apis = tuple(as_object(member(self.body, "apis")))
        for locale in ("", *islice(self.locales, _MOST_LOCALES)):  # reading finds the mistakes
            self._fields(locale)
        self.slips = tuple(self._slips.values())

    def clones(self) -> dict[str, str]:
        """The listed locales for which Amazon copies another's model, each with that other."""
        rules = as_list(dig(self.body, f"{_PUBLISHING}.automaticClonedLocale.locales"))
        return {
            locale: source
            for rule in rules[:_MOST_LOCALES]
            if (source := as_text(dig(rule, "source")))
            for locale in islice(self.locales, _MOST_LOCALES)
            if locale[:2] == source[:2] and locale in (as_list(dig(rule, "targets")) or [locale])
        }

    def slip_at_listing(self, locale: str, subject: str, cause: str) -> Slip:
        return self.document.slip_at((_PUBLISHING, "locales", locale), subject, cause)

    def describe(self, skill: Skill) -> Skill:
        """The skill with its listing filled in, for its own locale."""
        fields = self._fields(skill.locale)
        unstated = [name for name in _MAY_BE_UNSTATED if fields[name] is UNKNOWN]
        listing = self._read(dict, _PUBLISHING, "locales", skill.locale)
        if listing is UNKNOWN:
            unstated.append("locales")
        given = {name: value for name, value in fields.items() if value not in (UNKNOWN, None, "")}
        policy = PrivacyPolicy.declared(given.pop("privacy_policy", "").strip())
        if "privacy_policy" in unstated:
            reason = "its address could not be read from the manifest"
            policy = PrivacyPolicy(PolicyStatus.UNREACHABLE, reason=reason)
        return replace(
            skill,
            **given | {"terms_url": given.get("terms_url", "").strip()},
            has_listing=isinstance(listing, dict),
            privacy_policy=policy,
            other_locales=tuple(sorted({*islice(self.locales, _MOST_LOCALES)} - {skill.locale})),
            unstated=(*skill.unstated, *unstated),
        )

    def _fields(self, locale: str) -> dict[str, Any]:
        listing, links = (_PUBLISHING, "locales", locale), (_PRIVACY, "locales", locale)
        interfaces = self._texts(*_CUSTOM, "interfaces", under="type")
        managers = self._texts(*_CUSTOM, "dialogManagement", "dialogManagers", under="type")
        opener = dig(
            self.body, "apis.custom.dialogManagement.sessionStartDelegationStrategy.target"
        )
        return {
            "events": self._events(),
            "opens_in_conversations": opener == CONVERSATIONS,
            "name": self._read(str, *listing, "name"),
            "summary": self._read(str, *listing, "summary"),
            "description": self._read(str, *listing, "description"),
            "example_phrases": self._texts(*listing, "examplePhrases"),
            "category": self._read(str, _PUBLISHING, "category"),
            "testing_instructions": self._read(str, _PUBLISHING, "testingInstructions"),
            "permissions": self._texts("permissions", under="name"),
            "interfaces": UNKNOWN
            if interfaces is UNKNOWN
            else interfaces + (known(managers) or ()),
            "privacy_policy": self._read(str, *links, "privacyPolicyUrl"),
            "terms_url": self._read(str, *links, "termsOfUseUrl"),
            **{name: self._read(bool, _PRIVACY, key) for name, key in _DECLARATIONS.items()},
        }

    def _events(self) -> tuple[str, ...]:
        events = dig(self.body, "events")
        is_own = dig(events, "endpoint.uri") == dig(self.body, "apis.custom.endpoint.uri")
        subscriptions = as_list(dig(events, "subscriptions")) if is_own else ()
        return tuple(as_text(dig(each, "eventName")) for each in subscriptions)

    def _find_body(self, data: Any) -> Any:
        body = next((data[key] for key in _TOP_KEYS if key in as_object(data)), None)
        if not isinstance(body, dict) and data is not UNKNOWN and body is not UNKNOWN:
            self._note((), "top", 'it has no "manifest" object at the top')
            body = _holder(data, _PUBLISHING)
        if not isinstance(body, dict):
            return UNKNOWN
        strays = (_holder(data, key) for key in _SECTIONS if member(body, key) is UNKNOWN)
        found = {key: at[key] for at in filter(None, strays) for key in _SECTIONS if key in at}
        return type(body)(found | body)

    def _read(self, kind: type, *keys: str) -> Any:
        """A value of that kind, None if there is none, or UNKNOWN."""
        value = self.body
        for depth, key in enumerate(keys, start=1):
            value = member(value, key)
            wanted = kind if depth == len(keys) else dict
            if value is None or value is UNKNOWN:
                break
            if not isinstance(value, wanted):
                return self._mistyped(keys[:depth], value, wanted)
        return value

    def _mistyped(self, keys: tuple[str, ...], value: Any, wanted: type) -> Any:
        # Amazon's service takes a number for its digits, and "true" for true.
        if wanted is str and type(value) in (int, float):
            return str(value)
        if wanted is bool and str(value).lower() in ("true", "false"):
            return str(value).lower() == "true"
        path = ".".join(keys)
        self._note(keys, path, f"{path} should be {_KINDS[wanted]}")
        return UNKNOWN

    def _texts(self, *keys: str, under: str = "") -> Any:
        """A list's strings, or those that its objects hold `under` a key."""
        items = self._read(list, *keys)
        if items is UNKNOWN:
            return UNKNOWN
        items = [item for item in items or () if item is not None]
        texts = [member(item, under) for item in items] if under else items
        if not all(isinstance(text, str) or text is UNKNOWN for text in texts):
            path, kind = ".".join(keys), f'an object with a "{under}"' if under else "a string"
            self._note(keys, path, f"each item of {path} should be {kind}")
            return UNKNOWN
        return UNKNOWN if UNKNOWN in texts else tuple(filter(None, texts))

    def _note(self, keys: tuple[str, ...], subject: str, cause: str) -> None:
        # After a mistake of syntax, it may only follow from that.
        if not self.document.slips and len(self._slips) < _MOST_SLIPS:
            self._slips[subject] = self.document.slip_at(keys, subject, cause)


def _holder(data: Any, key: str) -> dict[str, Any] | None:
    """The outermost object that has this key."""
    level = [data]
    while level := [item for item in level if isinstance(item, dict)]:
        if found := next((item for item in level if key in item), None):
            return as_object(found)
        level = [value for item in level for value in item.values()]
    return None


def read_linking(path: Path) -> tuple[str, bool, list[Slip]]:
    """The address at which users sign in, whether all must, and the file's mistakes."""
    document = read_loosely(path)
    linking = as_object(dig(document.data, "accountLinkingRequest")) or document.data
    slips = [replace(slip, subject="account linking") for slip in document.slips]
    return (
        as_text(dig(linking, "authorizationUrl")),
        dig(linking, "skipOnEnablement") is False,
        slips,
    )


def read_product(document: Document, locale: str) -> tuple[Product | None, list[Slip]]:
    """The in-skill product that a file under isps/ defines, if any, and the file's mistakes."""
    data = document.data
    reference = as_text(dig(data, "referenceName"))
    slips = [replace(slip, subject=f"product {reference}".strip()) for slip in document.slips]
    if not reference:
        return None, slips
    listing = dig(data, f"{_PUBLISHING}.locales.{locale}")
    name, summary = (as_text(dig(listing, key)) for key in ("name", "summary"))
    kind = as_text(dig(data, "type")) or "ENTITLEMENT"
    return Product(product_id(reference), reference, name or reference, kind, summary), slips


def product_id(reference_name: str) -> str:
    return f"amzn1.adg.product.{reference_name}"
