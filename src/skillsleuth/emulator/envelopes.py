"""Requests in the format that Alexa sends."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import md5
from typing import Any

from skillsleuth.corpora.personas import person_id
from skillsleuth.emulator.identity import access_token
from skillsleuth.emulator.request_kinds import kind_of
from skillsleuth.emulator.state import Json, User
from skillsleuth.model.interaction import Intent, SlotFill, SlotValue
from skillsleuth.model.scenario import Consent
from skillsleuth.model.skill import Skill

API_ENDPOINT = "https://api.amazonalexa.com"
API_TOKEN = "skillsleuth-api-token"
GEOLOCATION = "alexa::devices:all:geolocation:read"

SCREEN_INTERFACES: dict[str, Json] = {
    "ALEXA_PRESENTATION_APL": {"Alexa.Presentation.APL": {"runtime": {"maxVersion": "2024.3"}}},
    "RENDER_TEMPLATE": {"Display": {"templateVersion": "1.0", "markupVersion": "1.0"}},
    "VIDEO_APP": {"VideoApp": {}},
}
_VIEWPORT = {
    "experiences": [{"arcMinuteWidth": 246, "arcMinuteHeight": 144, "canRotate": False}],
    "mode": "HUB",
    "shape": "RECTANGLE",
    "pixelWidth": 1280,
    "pixelHeight": 800,
    "currentPixelWidth": 1280,
    "currentPixelHeight": 800,
    "dpi": 160,
    "touch": ["SINGLE"],
    "video": {"codecs": ["H_264_42", "H_264_41"]},
}
_ON_THE_MOVE = {
    "locationServices": {"access": "ENABLED", "status": "RUNNING"},
    "coordinate": {
        "latitudeInDegrees": 46.0646,
        "longitudeInDegrees": -118.343,
        "accuracyInMeters": 50,
    },
    "altitude": {"altitudeInMeters": 287.0, "accuracyInMeters": 30},
    "heading": {"directionInDegrees": 124.0, "accuracyInDegrees": 5},
    "speed": {"speedInMetersPerSecond": 10.0, "accuracyInMetersPerSecond": 1.1},
}
_NOT_SHARED = {"locationServices": {"access": "DISABLED", "status": "STOPPED"}}


@dataclass(frozen=True)
class Envelopes:
    skill: Skill
    application_id: str
    access_token: str = ""
    api_endpoint: str = API_ENDPOINT
    locates: bool = False  # the code reads the geolocation, and no manifest says that it may not

    def wrap(self, request: Json, user: User) -> dict[str, Any]:
        application = {"applicationId": self.application_id}
        identity = self._identity(user)
        timestamp = f"{user.now.isoformat()[:19]}Z"
        system = {
            "application": application,
            "user": identity,
            "device": {
                "deviceId": user.id.replace(".account.", ".device."),
                "supportedInterfaces": self._interfaces(user),
            },
            "apiEndpoint": self.api_endpoint,
            "apiAccessToken": API_TOKEN,
        }
        if user.scenario.recognised:
            system["person"] = {"personId": person_id(user.number, user.voice)}
        envelope: dict[str, Any] = {
            "version": "1.0",
            "context": {"System": system} | self._device_state(user, timestamp),
            "request": {
                "requestId": f"amzn1.echo-api.request.{user.requests:08d}",
                "timestamp": timestamp,
                "locale": self.skill.locale,
                **request,
            },
        }
        if user.session and kind_of(request).has_session:
            envelope["session"] = {
                "new": user.session.is_new,
                "sessionId": f"amzn1.echo-api.session.{user.id[-8:]}-{user.session.number:06d}",
                "application": application,
                "user": identity,
            }
            if user.session.attributes:
                envelope["session"]["attributes"] = user.session.attributes
        return envelope

    def intent(
        self, intent: Intent, fills: Sequence[SlotFill], dynamic: Collection[str] = ()
    ) -> dict[str, Any]:
        """The request's `intent` member. Every slot is in it, filled or not.

        `dynamic` names the types with dynamic entities, whose authority answers even with no match.
        """
        body: dict[str, Any] = {"name": intent.name, "confirmationStatus": "NONE"}
        if intent.slots:
            body["slots"] = {slot.name: empty_slot(slot.name) for slot in intent.slots}
        for slot in intent.slots:
            own = (fill for fill in fills if fill.name == slot.name)
            values = [self._value(fill, slot.type, dynamic) for fill in own]
            if len(values) > 1:
                body["slots"][slot.name] |= {"slotValue": {"type": "List", "values": values}}
            elif values:
                simple = {key: value for key, value in values[0].items() if key != "type"}
                body["slots"][slot.name] |= simple | {"source": "USER", "slotValue": values[0]}
        return body

    def _value(self, fill: SlotFill, type_name: str, dynamic: Collection[str]) -> dict[str, Any]:
        model = self.skill.model
        authorities = []
        if fill.matches or (model and model.slot_type(type_name)):
            authorities.append(self._authority("echo-sdk", type_name, fill.matches))
        if fill.dynamic_matches or type_name in dynamic:
            authorities.append(self._authority("echo-sdk.dynamic", type_name, fill.dynamic_matches))
        value: dict[str, Any] = {"type": "Simple", "value": fill.value}
        if authorities:
            value["resolutions"] = {"resolutionsPerAuthority": authorities}
        return value

    def _authority(self, source: str, type_name: str, matches: Sequence[SlotValue]) -> Json:
        authority = f"amzn1.er-authority.{source}.{self.application_id}.{type_name}"
        if not matches:
            return {"authority": authority, "status": {"code": "ER_SUCCESS_NO_MATCH"}}
        # A value without an id of its own gets the MD5 of its name.
        values = [
            {"name": m.value, "id": m.id or md5(m.value.encode(errors="replace")).hexdigest()}
            for m in matches
        ]
        found = {"status": {"code": "ER_SUCCESS_MATCH"}, "values": [{"value": v} for v in values]}
        return {"authority": authority} | found

    def _identity(self, user: User) -> Json:
        identity: dict[str, Any] = {"userId": user.id}
        if token := access_token(user, self.access_token):
            identity["accessToken"] = token
        granted = user.scenario.consent is not Consent.DENIED
        if (self._may_ask and granted) or user.account.granted_by_voice:
            identity["permissions"] = {"consentToken": API_TOKEN}
        if self._may_locate:
            granted |= GEOLOCATION in user.account.granted_by_voice
            scopes = {GEOLOCATION: {"status": "GRANTED" if granted else "DENIED"}}
            identity["permissions"] = identity.get("permissions", {}) | {"scopes": scopes}
        return identity

    def _interfaces(self, user: User) -> Json:
        interfaces: dict[str, Any] = {"AudioPlayer": {}} if self._plays else {}
        for name, supported in SCREEN_INTERFACES.items() if user.scenario.screen else ():
            if self.has(name):
                interfaces |= supported
        if self._may_locate and not user.scenario.stationary:
            interfaces["Geolocation"] = {}
        return interfaces

    def _device_state(self, user: User, timestamp: str) -> dict[str, Any]:
        state: dict[str, Any] = {"Viewport": _VIEWPORT} if user.scenario.screen else {}
        if user.player:
            activity = {"playerActivity": user.player.activity, "offsetInMilliseconds": 0}
            state["AudioPlayer"] = activity | {"token": user.player.tokens[0]}
        elif self._plays:
            state["AudioPlayer"] = {"playerActivity": "IDLE"}
        if self._may_locate and not user.scenario.stationary:
            consent = user.scenario.consent
            if consent is not Consent.DENIED or GEOLOCATION in user.account.granted_by_voice:
                where = _NOT_SHARED if consent is Consent.EMPTY else _ON_THE_MOVE
                state["Geolocation"] = {"timestamp": timestamp} | where
        return state

    @cached_property
    def _may_locate(self) -> bool:
        return self.locates or GEOLOCATION in self.skill.permissions

    @cached_property
    def _may_ask(self) -> bool:
        return bool(self.skill.permissions) or self._is_unknown("permissions")

    @cached_property
    def _plays(self) -> bool:
        return self.has("AUDIO_PLAYER")

    def has(self, interface: str) -> bool:
        return interface in self.skill.interfaces or self._is_unknown("interfaces")

    def _is_unknown(self, field: str) -> bool:
        """Where no manifest says, the skill may use any."""
        return not self.skill.manifest_file or field in self.skill.unstated


def empty_slot(name: str) -> dict[str, Any]:
    return {"name": name, "confirmationStatus": "NONE"}
