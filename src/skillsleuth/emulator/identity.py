"""Who a user is to a skill: their ids, their profile, and the token of their linked account."""

import json
import re
from base64 import urlsafe_b64encode
from functools import lru_cache

from skillsleuth.corpora import load
from skillsleuth.corpora.personas import neighbour_for, persona_for
from skillsleuth.emulator.backend import HttpRequest
from skillsleuth.emulator.state import User
from skillsleuth.model.scenario import Link
from skillsleuth.model.turn import Credential, Fault

# Every invented token ends with this, by which it is known again.
_SIGNATURE = "invented0by0skillsleuth0000000000000000000A"
_NO_TOKEN = re.compile(r"(?:^bearer|access_?token=) ?(?:undefined|null|none)?(?:&|$)", re.I)
_ISSUED, _EXPIRES = 1_500_000_000, 4_000_000_000  # around any date that the clock is set to


def other_id(first: str, number: int) -> str:
    """It differs at both ends, since some skills keep only a part of an id."""
    kind, _, mark = first.rpartition(".")
    return f"{kind}.U{number}{mark}U{number}"


def access_token(user: User, configured: str, locale: str) -> str:
    """Empty if no account is linked. The configured one is the first user's alone."""
    is_configured = bool(configured) and user.scenario.link is Link.CONFIGURED
    if is_configured and user.number == 1:
        return configured
    if is_configured or _has_invented_token(user):
        return _invented(user.number, locale, is_jwt=user.scenario.link is not Link.INVENTED)
    return ""


def _has_invented_token(user: User) -> bool:
    return user.scenario.link.is_invented or user.account.linked_by_voice


def holds_invented_token(request: HttpRequest, user: User) -> bool:
    """The skill may have encoded it, or kept it from another user's turn."""
    if _has_invented_token(user) or user.number != 1:  # nor does a second user call a real host
        return True
    return credential_in(request) is Credential.LINKED


def credential_in(request: HttpRequest) -> Credential | None:
    sent = [request.url, *request.headers.values()]
    if _SIGNATURE in " ".join(sent) or _SIGNATURE.encode() in request.body:
        return Credential.LINKED
    return Credential.BLANK if any(map(_NO_TOKEN.search, sent)) else None


def token_gap(fault: Fault, user: User) -> str:
    """The excuse for a failure that the shape of an invented token may have caused."""
    if not (fault.is_failure and (_has_invented_token(user) or user.number != 1)):
        return ""
    is_named = load.pattern("surroundings/people", "token_errors").search(
        f"{fault.code} {fault.message}"
    )
    lacks_data = fault.code in load.words("surroundings/blame", "for_want_of_data", "errors")
    is_opened = user.scenario.link is Link.INVENTED_JWT
    return "an invented access token" if is_named or (is_opened and lacks_data) else ""


@lru_cache(maxsize=16)
def _invented(number: int, locale: str, *, is_jwt: bool) -> str:
    name = f"user{number}"
    if not is_jwt:
        return f"{name}{_SIGNATURE}"
    persona = persona_for(locale) if number == 1 else neighbour_for(locale)
    claims = dict.fromkeys(load.words("surroundings/people", "id_claims"), name) | {
        "email": persona.email,
        "name": persona.name,
        "given_name": persona.first_name,
        "family_name": persona.last_name,
        "iss": "https://accounts.invalid",
        "scope": "openid profile email",
        "iat": _ISSUED,
        "exp": _EXPIRES,
    }
    parts = (json.dumps(part, sort_keys=True) for part in ({"alg": "HS256", "typ": "JWT"}, claims))
    encoded = (urlsafe_b64encode(part.encode()).decode().rstrip("=") for part in parts)
    return ".".join([*encoded, _SIGNATURE])
