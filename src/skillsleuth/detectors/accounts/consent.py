"""The permissions that a turn asks for, on a card or aloud."""

from collections.abc import Collection

from skillsleuth.corpora import load
from skillsleuth.files.json_shapes import as_list, as_text, dig
from skillsleuth.language.payloads import CONSENT_CARD, directives_in, has_card
from skillsleuth.model.skill import Skill
from skillsleuth.model.turn import Turn

ACCOUNTS = "surroundings/accounts"
_MOST_SCOPES = 20


def scopes_asked(turn: Turn) -> list[str] | None:
    """As the skill wrote them. None if it asks for no consent."""
    for payload in turn.payloads:
        if has_card(turn, CONSENT_CARD) and dig(payload.response, "response.card"):
            listed = as_list(dig(payload.response, "response.card.permissions"))
            return list(map(as_text, listed[:_MOST_SCOPES]))
        for each in directives_in(payload):
            if dig(each, "name") == "AskFor" or "AskForPermissions" in as_text(dig(each, "uri")):
                asked = dig(each, "payload") or dig(each, "input")
                wanted = [asked, *as_list(dig(asked, "permissionScopes"))[:_MOST_SCOPES]]
                return [scope for one in wanted if (scope := as_text(dig(one, "permissionScope")))]
    return None


def permission_for(scope: str) -> str:
    """Its name in the manifest."""
    return str(load.entry(ACCOUNTS, "card_scopes").get(scope, scope))


def is_among(permission: str, permissions: Collection[str]) -> bool:
    wider = load.entry(ACCOUNTS, "wider").get(permission)
    return permission in permissions or wider in permissions


def declared_or_meant(skill: Skill) -> set[str]:
    """With one that the manifest misspells, if `invalid-manifest` gives its right spelling."""
    fixes = " ".join(each.fix for each in skill.defects if each.subject.startswith("permissions."))
    return {*skill.permissions, *real_permissions().intersection(fixes.split('"'))}


def real_permissions() -> frozenset[str]:
    return load.words("package/manifest", "names", "permission")


def is_real(permission: str) -> bool:
    return permission in real_permissions()


def is_closed(permission: str) -> bool:
    """Amazon has closed the List API, which `deprecated-feature` reports."""
    return ":household:lists:" in permission
