"""Requests in the format that Alexa sends."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from skillsleuth.corpora.personas import person_id
from skillsleuth.corpora.regions import region_of
from skillsleuth.emulator import device_context
from skillsleuth.emulator.identity import access_token
from skillsleuth.emulator.request_kinds import kind_of
from skillsleuth.emulator.state import Json, User
from skillsleuth.model.scenario import Consent
from skillsleuth.model.skill import Skill
from skillsleuth.model.twist import NewMembers

API_ENDPOINT = "https://api.amazonalexa.com"
API_TOKEN = "skillsleuth-api-token"
GEOLOCATION = "alexa::devices:all:geolocation:read"

SCREEN_INTERFACES: dict[str, Json] = {
    "ALEXA_PRESENTATION_APL": {"Alexa.Presentation.APL": {"runtime": {"maxVersion": "2024.3"}}},
    "RENDER_TEMPLATE": {"Display": {"templateVersion": "1.0", "markupVersion": "1.0"}},
    "VIDEO_APP": {"VideoApp": {}},
}
_NEW_MEMBER = {"futureProperty": {"addedLater": True}}


@dataclass(frozen=True)
class Envelopes:
    skill: Skill
    application_id: str
    access_token: str = ""
    api_endpoint: str = ""  # in place of the region's own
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
            "apiEndpoint": self.api_endpoint or region_of(self.skill.locale).endpoint,
            "apiAccessToken": API_TOKEN,
        }
        if user.scenario.recognised:
            system["person"] = {"personId": person_id(user.number, user.voice, self.skill.locale)}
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
                "attributes": user.session.attributes,
                "user": identity,
            }
        if user.twists and NewMembers() in user.twists:
            parts = (envelope.get(name, {}) for name in ("session", "context", "request"))
            for part in (envelope, system, identity, *parts):
                part.update(_NEW_MEMBER)
        return envelope

    def _identity(self, user: User) -> dict[str, Any]:
        identity: dict[str, Any] = {"userId": user.id}
        if token := access_token(user, self.access_token, self.skill.locale):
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
        state = dict(device_context.ANY_DEVICE)
        if user.scenario.screen:
            state |= device_context.SCREEN
            state |= {"Display": {}} if self.has("RENDER_TEMPLATE") else {}
        if user.player:
            state["AudioPlayer"] = {**user.player.position, "playerActivity": user.player.activity}
        elif self._plays:
            state["AudioPlayer"] = {"playerActivity": "IDLE"}
        if self._may_locate and not user.scenario.stationary:
            consent = user.scenario.consent
            if consent is not Consent.DENIED or GEOLOCATION in user.account.granted_by_voice:
                is_off = consent is Consent.EMPTY
                where = device_context.NOT_SHARED if is_off else device_context.ON_THE_MOVE
                state["Geolocation"] = {"timestamp": timestamp, **where}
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
