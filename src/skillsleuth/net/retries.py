"""Sending a request to the user's own service again, where that cannot do anything twice."""

from collections.abc import Callable, Collection

from skillsleuth.model.errors import UnreachableError
from skillsleuth.net.client import HttpResponse, retry
from skillsleuth.net.errors import ConnectionLostError, TimedOutError

TOO_MANY_REQUESTS, UNAVAILABLE = 429, 503
SERVER_FAULTS = (500, 502, UNAVAILABLE, 504)
# Seconds between tries. A server on this machine needs less courtesy, and has no quota a minute.
_WAITS = (1, 2, 4, 8, 16, 32)
_NEAR_WAITS = (0.1, 0.5, 1, 2, 4, 8, 16)
# In all. The Alexa SDKs refuse a request that is more than 150 s old.
_MOST_SECONDS = 120


class BusyError(UnreachableError):
    def __init__(self, response: HttpResponse) -> None:
        super().__init__(stayed_busy(f"status {response.status}"))
        self.response = response


def stayed_busy(answer: str) -> str:
    return f"the service stayed busy: {answer}. Try a longer --pace"


class RetryPolicy:
    """For one service. An address that has never answered is wrong rather than down."""

    def __init__(self) -> None:
        self._has_answered = False

    def send(
        self,
        request: Callable[[], HttpResponse],
        *,
        is_near: bool,
        busy: Collection[int] = (TOO_MANY_REQUESTS,),
        is_repeatable: bool = False,
    ) -> HttpResponse:
        """Wait out the `busy` statuses, and a server that takes no connection.

        After any other fault the server may have acted on the request, so it goes again only if it
        `is_repeatable`. A 503 gets one more try if it asks for one with Retry-After: a proxy also
        sends that status when it has lost the answer.
        """
        was_put_off = False

        def should_retry(outcome: HttpResponse | BaseException) -> bool:
            nonlocal was_put_off
            if isinstance(outcome, ConnectionLostError) and not outcome.was_sent:
                return self._has_answered
            if isinstance(outcome, BaseException):
                return is_repeatable and isinstance(outcome, ConnectionLostError | TimedOutError)
            self._has_answered = True
            if outcome.status in busy or (is_repeatable and outcome.status in SERVER_FAULTS):
                return True
            if was_put_off:
                return False
            was_put_off = outcome.status == UNAVAILABLE and "retry-after" in outcome.headers
            return was_put_off

        waits = _NEAR_WAITS if is_near else _WAITS
        response = retry(request, should_retry, waits, lambda waited: _MOST_SECONDS - waited)
        if response.status in busy:
            raise BusyError(response)
        return response
