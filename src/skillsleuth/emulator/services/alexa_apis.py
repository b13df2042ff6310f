"""The Alexa service APIs, each granted, denied or empty as the scenario says."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple
from urllib.parse import parse_qsl

from skillsleuth.corpora.personas import Persona, neighbour_for
from skillsleuth.corpora.regions import Region, region_of
from skillsleuth.emulator.backend import HttpReply, HttpRequest
from skillsleuth.emulator.services.purchases import answer_about, find_product, wares
from skillsleuth.emulator.services.refusals import refusal_of
from skillsleuth.emulator.state import Account, Json, User
from skillsleuth.files.json_shapes import as_object
from skillsleuth.files.structured import parse_json
from skillsleuth.model import limits
from skillsleuth.model.errors import InputError
from skillsleuth.model.project import Product
from skillsleuth.model.scenario import Consent
from skillsleuth.model.skill import Skill
from skillsleuth.model.turn import Problem, Service, ServiceCall, Ware

_FULL_ADDRESS = "alexa::devices:all:address:full:read"
_POSTAL_CODE = "alexa:devices:all:address:country_and_postal_code:read"
_SET_REMINDERS = "alexa::alerts:reminders:skill:readwrite"
_SET_TIMERS = "alexa::alerts:timers:skill:readwrite"
_READ_LISTS = "alexa::household:lists:read"
_ADDRESS = "/v1/devices/[^/]+/settings/address"
_SPEAKER = "/v2/persons/~current/profile/"
_PROFILE = rf"(?:/v2/accounts/~current/settings/Profile\.|{_SPEAKER})"
_SCOPES = {
    "name": "name",
    "givenName": "given_name",
    "email": "email",
    "mobileNumber": "mobile_number",
}
_PURCHASES = "/v1/users/~current/skills/~current"
_STANDARD_LISTS = ("Alexa shopping list", "Alexa to-do list")
_NO_CONTENT = HttpReply(204)
_NOT_FOUND = HttpReply.of_json({"code": "NOT_FOUND", "message": "There is no such resource."}, 404)
_DENIED = {"code": "ACCESS_DENIED", "message": "The user has not granted this permission."}


class ApiResult(NamedTuple):
    service: Service
    permission: str
    reply: HttpReply
    account: Account
    invented: tuple[str, ...] = ()  # the texts in the reply that are ours
    refusal: Problem | None = None


@dataclass(slots=True)
class _Call:
    method: str
    path: str
    body: Json
    user: User
    account: Account
    has_no_data: bool
    persona: Persona
    query: str
    region: Region


class _Route(NamedTuple):
    path: str
    service: Service
    permission: str
    answer: Callable[[_Call], HttpReply]


class AlexaApis:
    def __init__(
        self,
        skill: Skill,
        persona: Persona,
        products: tuple[Product, ...],
        *,
        sees_host: bool = False,
    ) -> None:
        self._skill = skill
        self.locale = skill.locale
        self._region = region_of(skill.locale)
        self._sees_host = sees_host
        self.products = products
        self._invented = tuple(t for p in products if p.invented for t in (p.name, p.summary))
        self._persona = persona
        self._routes = [
            _Route(_PROFILE + key, Service.PROFILE, f"alexa::profile:{scope}:read", _profile)
            for key, scope in _SCOPES.items()
        ]
        self._routes += [
            _Route(_ADDRESS, Service.ADDRESS, _FULL_ADDRESS, _address),
            _Route(f"{_ADDRESS}/countryAndPostalCode", Service.ADDRESS, _POSTAL_CODE, _address),
            _Route(r"/v2/devices/[^/]+/settings/System\.\w+", Service.SETTINGS, "", _setting),
            _Route(f"{_PURCHASES}/.+", Service.PURCHASES, "", self._purchases),
            _Route("/v1/alerts/reminders(/.*)?", Service.REMINDERS, _SET_REMINDERS, _reminders),
            _Route("/v1/alerts/timers(/.*)?", Service.TIMERS, _SET_TIMERS, _timers),
            _Route("/v2/householdlists(/.*)?", Service.LISTS, _READ_LISTS, _lists),
            _Route("/v1/directives", Service.PROGRESSIVE_RESPONSE, "", lambda call: _NO_CONTENT),
            _Route("/v1/(proactiveEvents|skillmessages).*", Service.EVENTS, "", _answer({}, 202)),
            _Route("/v1/datastore/commands", Service.EVENTS, "", _answer({"results": []})),
            _Route("/v1/endpoints/?", Service.SETTINGS, "", _answer({"endpoints": []})),
        ]

    def serve(self, request: HttpRequest, path: str, user: User) -> ApiResult | None:
        """None for an API that is not emulated."""
        route = next((route for route in self._routes if re.fullmatch(route.path, path)), None)
        if route is None:
            return None
        permission = route.permission
        if route.service is Service.LISTS and request.method != "GET":
            permission = permission.replace(":read", ":write")
        if permission == _POSTAL_CODE and _FULL_ADDRESS in self._skill.permissions:
            permission = _FULL_ADDRESS
        body, has_no_data = json_body(request), user.scenario.consent is Consent.EMPTY
        is_of_speaker = path.startswith(_SPEAKER)
        is_first = user.number == 1 and not (is_of_speaker and user.voice != 1)
        persona = self._persona if is_first else neighbour_for(self.locale)
        query = request.url.partition("?")[2]
        path = path.rstrip("/")
        region, refusal = self._region, None
        call = _Call(
            request.method, path, body, user, user.account, has_no_data, persona, query, region
        )
        if self._is_allowed(permission, user) and (user.scenario.recognised or not is_of_speaker):
            reply = route.answer(call)
            refusal = refusal_of(request, route.service, body, region if self._sees_host else None)
        else:
            # The alert APIs refuse with 401, and the rest with 403.
            status = 401 if route.service in (Service.REMINDERS, Service.TIMERS) else 403
            reply = HttpReply.of_json(_DENIED, status)
        ours = self._invented if route.service is Service.PURCHASES else ()
        return ApiResult(route.service, permission, reply, call.account, ours, refusal)

    def product(self, product_id: str) -> Product | None:
        return find_product(self.products, product_id)

    def on_sale(self, user: User, calls: Iterable[ServiceCall]) -> tuple[Ware, ...]:
        """For the record of a turn, if that had to do with them."""
        if self.products and (user.offer or any(c.service is Service.PURCHASES for c in calls)):
            return wares(self.products, user)
        return ()

    def _purchases(self, call: _Call) -> HttpReply:
        resource, query = call.path.removeprefix(f"{_PURCHASES}/"), dict(parse_qsl(call.query))
        answer = answer_about(self.products, resource, query, call.user)
        return _NOT_FOUND if answer is None else HttpReply.of_json(answer)

    def _is_allowed(self, permission: str, user: User) -> bool:
        if not permission or permission in user.account.granted_by_voice:
            return True
        is_unknown = not self._skill.manifest_file or "permissions" in self._skill.unstated
        is_declared = is_unknown or permission in self._skill.permissions
        return is_declared and user.scenario.consent is not Consent.DENIED


def json_body(request: HttpRequest) -> Json:
    text = request.body[: limits.ALEXA_RESPONSE_BYTES].decode(errors="replace")
    try:
        return as_object(parse_json(text, "the request"))
    except InputError:
        return {}


def _profile(call: _Call) -> HttpReply:
    persona = call.persona
    profile = {
        "name": persona.name,
        "givenName": persona.first_name,
        "email": persona.email,
        "mobileNumber": {"countryCode": call.region.dialling_code, "phoneNumber": persona.phone},
    }
    key = re.split(r"[./]", call.path)[-1]
    return _NO_CONTENT if call.has_no_data else HttpReply.of_json(profile[key])


def _address(call: _Call) -> HttpReply:
    persona = call.persona
    address: Json = {"countryCode": call.region.country, "postalCode": persona.postal_code}
    if call.path.endswith("/address"):
        address = {
            **address,
            **dict.fromkeys(("addressLine2", "addressLine3", "districtOrCounty")),
            "addressLine1": persona.street,
            "city": persona.city,
            "stateOrRegion": persona.state,
        }
    return HttpReply.of_json(dict.fromkeys(address) if call.has_no_data else address)


def _answer(body: Json, status: int = 200) -> Callable[[_Call], HttpReply]:
    return lambda call: HttpReply.of_json(body, status)


def _setting(call: _Call) -> HttpReply:
    value = {
        "timeZone": call.region.time_zone,
        "distanceUnits": "METRIC" if call.region.is_metric else "IMPERIAL",
        "temperatureUnit": "CELSIUS" if call.region.uses_celsius else "FAHRENHEIT",
    }.get(call.path.rpartition(".")[2])
    return HttpReply.of_json(value) if value else _NOT_FOUND


def _members(call: _Call, collection: str) -> list[Json]:
    records = call.account.records
    return [record for path, record in records.items() if path.rpartition("/")[0] == collection]


def _collection(call: _Call, collection: str, id_field: str, defaults: Json) -> HttpReply:
    """Create, read, update and delete, which reminders, timers and lists all share."""
    records, path = dict(call.account.records), call.path
    stamp = f"{call.user.now:%Y-%m-%dT%H:%M:%SZ}"
    if call.method == "POST" and path == collection:
        new_id = f"record-{call.user.requests}-{len(records) + 1}"
        path = f"{collection}/{new_id}"
        records[path] = {id_field: new_id, "createdTime": stamp, "updatedTime": stamp, **defaults}
    if path not in records and path != collection:
        return _NOT_FOUND
    if call.method == "DELETE":
        kept = {at: record for at, record in records.items() if not f"{at}/".startswith(f"{path}/")}
        call.account = replace(call.account, records=kept)
        return HttpReply(200)
    records[path] = {**records.get(path, {}), **call.body}
    call.account = replace(call.account, records=records)
    is_new_list = call.method == "POST" and "householdlists" in collection
    return HttpReply.of_json(records[path], 201 if is_new_list else 200)


def _reminders(call: _Call) -> HttpReply:
    collection = "/v1/alerts/reminders"
    if call.method == "GET" and call.path == collection:
        alerts = _members(call, collection)
        return HttpReply.of_json({"totalCount": str(len(alerts)), "alerts": alerts, "links": None})
    return _collection(call, collection, "alertToken", {"status": "ON", "version": "1"})


def _timers(call: _Call) -> HttpReply:
    collection = "/v1/alerts/timers"
    if call.method == "GET" and call.path == collection:
        timers = _members(call, collection)
        return HttpReply.of_json({"totalCount": len(timers), "timers": timers, "nextToken": None})
    call.path = call.path.removesuffix("/pause").removesuffix("/resume")
    return _collection(call, collection, "id", {"status": "ON"})


def _lists(call: _Call) -> HttpReply:
    collection = "/v2/householdlists"
    defaults = {"state": "active", "version": 1, "statusMap": []}
    standard = {
        f"{collection}/list-{number}": {"listId": f"list-{number}", "name": name, **defaults}
        for number, name in enumerate(_STANDARD_LISTS, start=1)
    }
    call.account = replace(call.account, records=standard | dict(call.account.records))
    list_path, _, last = call.path.rpartition("/")
    if call.method == "GET" and call.path == collection:
        return HttpReply.of_json({"lists": _members(call, collection)})
    if last in ("active", "completed") and list_path in call.account.records:
        items = [i for i in _members(call, f"{list_path}/items") if i.get("status") == last]
        return HttpReply.of_json({**call.account.records[list_path], "items": items, "links": None})
    if "/items" in call.path:
        items_path = call.path.partition("/items")[0] + "/items"
        return _collection(call, items_path, "id", {"status": "active", "version": 1})
    return _collection(call, collection, "listId", defaults)
