"""Sending a request to the user's own service again, where that cannot do anything twice."""

from collections.abc import Callable, Collection

from skillsleuth.model.errors import UnreachableError
from skillsleuth.net import pacing
from skillsleuth.net.client import ConnectionLostError, HttpResponse, TimedOutError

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


class Patience:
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
        waits = iter(_NEAR_WAITS if is_near else _WAITS)
        waited, was_unavailable = 0.0, False
        while True:
            wait = next(waits, _MOST_SECONDS + 1)
            try:
                response = request()
            except (ConnectionLostError, TimedOutError) as error:
                was_sent = isinstance(error, TimedOutError) or error.was_sent
                may_go_again = is_repeatable if was_sent else self._has_answered
                if not may_go_again or waited + wait > _MOST_SECONDS:
                    raise
            else:
                self._has_answered = True
                status, wait = response.status, max(wait, pacing.retry_after(response.headers))
                is_too_long = waited + wait > _MOST_SECONDS
                if status in busy:
                    if is_too_long:
                        raise BusyError(response)
                elif is_too_long or status not in SERVER_FAULTS:
                    return response
                elif not is_repeatable:
                    is_put_off = status == UNAVAILABLE and "retry-after" in response.headers
                    if was_unavailable or not is_put_off:
                        return response
                    was_unavailable = True
            pacing.back_off(wait)
            waited += wait
