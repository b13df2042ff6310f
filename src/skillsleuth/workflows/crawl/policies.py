"""Fetching each privacy policy once for a whole crawl."""

import time
from functools import cached_property

from skillsleuth.listings.policy import fetch_policy
from skillsleuth.model.events import Listener, Working
from skillsleuth.model.skill import PolicyStatus, PrivacyPolicy
from skillsleuth.net.client import HttpClient, HttpResponse, NetworkError, RefusedError
from skillsleuth.storage.crawling.policies import CachedPolicy, PolicyCache
from skillsleuth.storage.database import Database
from skillsleuth.workflows.crawl.timing import back_off

_POLL_SECONDS = 0.2
_BUSY = (408, 425, 429)


class WatchedClient(HttpClient):
    """Notes whether its last answer, or the lack of one, was a fault that may pass."""

    may_pass = False

    def get(self, url: str, **options: object) -> HttpResponse:
        try:
            response = super().get(url, **options)
        except NetworkError as error:
            self.may_pass = not isinstance(error, RefusedError)
            raise
        self.may_pass = response.status in _BUSY or response.status >= 500
        return response


class SharedPolicies:
    def __init__(self, db: str, run: int, client: WatchedClient, listener: Listener) -> None:
        self._db, self._run = db, run
        self._client = client
        self._listener = listener

    @cached_property
    def _shelf(self) -> PolicyCache:
        return PolicyCache(Database(self._db, create=False), self._run)

    def get(self, url: str, job: int) -> CachedPolicy:
        """A fault that may pass is kept for longer each time, so a dead host costs little."""
        while (claim := self._shelf.claim(url, job)) is None:
            self._listener(Working("Waiting for the privacy policy"))
            time.sleep(_POLL_SECONDS)
        if isinstance(claim, CachedPolicy):
            return claim
        policy: PrivacyPolicy = fetch_policy(url, self._client)
        may_pass = policy.status is PolicyStatus.UNREACHABLE and self._client.may_pass
        failures = claim.failures + may_pass
        self._shelf.keep(url, policy, failures, back_off(failures) if may_pass else None)
        return CachedPolicy(policy, may_pass)
