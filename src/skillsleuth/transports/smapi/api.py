"""Signed-in calls about one stage of one skill."""

import os
import re
from typing import Any

from skillsleuth.files.json_shapes import as_object, as_text
from skillsleuth.model import limits
from skillsleuth.model.errors import InputError, SignedOutError, UnreachableError
from skillsleuth.net.addresses import is_on_this_machine
from skillsleuth.net.client import HttpClient
from skillsleuth.net.errors import TimedOutError
from skillsleuth.net.retries import SERVER_FAULTS, TOO_MANY_REQUESTS, UNAVAILABLE
from skillsleuth.net.secrets import Secrets
from skillsleuth.transports.service import JsonService, ServiceResponse, UnansweredError

_AMAZON_URL = "https://api.amazonalexa.com"
_TOKEN_HOST = "https://api.amazon.com"
_ACCESS_TOKEN = "ASK_ACCESS_TOKEN"
# The names are ask-cli's. Its own login is not ours to use, so its files are never read.
_PROFILE = {
    "refresh_token": "ASK_REFRESH_TOKEN",
    "client_id": "ASK_LWA_CLIENT_ID",
    "client_secret": "ASK_LWA_CLIENT_CONFIRMATION",
}
_SKILL_ID = re.compile(r"amzn1\.[\w.-]{1,249}")
_CLASH = 409  # another simulation of this user's is running
_BUSY = (TOO_MANY_REQUESTS, UNAVAILABLE, _CLASH)
_REFUSED = (400, 401, 403)  # by Login with Amazon, as opposed to a fault of its own
_ADVICE = {
    401: f"The token is wrong or has expired: set a new {_ACCESS_TOKEN}, or a security profile",
    403: "SMAPI reaches only your own skills, with testing enabled and the right scopes",
    404: "Check --skill-id, --stage and --locale, and that the model is built",
}


class Smapi:
    def __init__(self, client: HttpClient, url: str, skill_id: str, stage: str) -> None:
        if not _SKILL_ID.fullmatch(skill_id):
            raise InputError("SMAPI needs the skill's id: give --skill-id amzn1.ask.skill...")
        self.url = (url or _AMAZON_URL).rstrip("/")
        self.skill_id = skill_id
        self.stage = stage
        self.secrets = Secrets()
        self.secrets.add_from_url(self.url)
        self._service = JsonService(client, self.secrets, limits.SMAPI_REQUEST_SECONDS)
        self._token = self.secrets.read(_ACCESS_TOKEN)
        self._profile = {field: self.secrets.read(name) for field, name in _PROFILE.items()}
        self._can_refresh = all(self._profile.values())
        if not (self._token or self._can_refresh):
            unset = ", ".join(name for field, name in _PROFILE.items() if not self._profile[field])
            raise InputError(f"SMAPI needs {_ACCESS_TOKEN}, or for your security profile {unset}")

    def call(
        self, method: str, version: str, path: str, body: object = None, *, speaks: bool = False
    ) -> dict[str, Any]:
        """Raises UnreachableError for anything but a JSON object.

        A call that `speaks` to the skill is not repeated if it may have been heard, and raises
        UnansweredError then.
        """
        url = f"{self.url}/{version}/skills/{self.skill_id}/stages/{self.stage}/{path}"

        def send() -> ServiceResponse:
            headers = {"Authorization": f"Bearer {self._token}"}
            return self._service.call(
                method, url, body, headers, busy=_BUSY, is_repeatable=not speaks
            )

        try:
            answer = send() if self._token else ServiceResponse(401, None)
            if answer.status == 401 and self._can_refresh:
                self._refresh()
                answer = send()
        except TimedOutError as error:
            raise UnansweredError(f"cannot reach SMAPI: {error}") from error
        if answer.status in SERVER_FAULTS:
            raise UnansweredError(f"SMAPI answered with {answer.describe()}")
        if answer.status != 200 or not isinstance(answer.data, dict):
            advice = f". {_ADVICE[answer.status]}" if answer.status in _ADVICE else ""
            kind = SignedOutError if answer.status == 401 else UnreachableError
            raise kind(f"SMAPI answered with {answer.describe()}{advice}")
        return answer.data

    def _refresh(self) -> None:
        stand_in = self.url if is_on_this_machine(self.url) else ""
        host = os.environ.get("ASK_LWA_TOKEN_HOST") or stand_in or _TOKEN_HOST
        # Not scrubbed: a new token begins as the old one did.
        answer = JsonService(self._service.client, Secrets(), limits.SMAPI_REQUEST_SECONDS).call(
            "POST",
            f"{host.rstrip('/')}/auth/o2/token",
            {"grant_type": "refresh_token", **self._profile},
            is_repeatable=True,
        )
        self._token = self.secrets.add(as_text(as_object(answer.data).get("access_token")))
        if not self._token:
            refusal = ServiceResponse(answer.status, self.secrets.scrub(answer.data)).describe()
            kind = SignedOutError if answer.status in _REFUSED else UnreachableError
            raise kind(f"Login with Amazon gave no token for your profile: {refusal}")
