"""What goes wrong on a real console, for tests to arrange. No request can switch one on."""

from collections import defaultdict, deque
from enum import StrEnum


class InjectedFault(StrEnum):
    SLOW = "slow"  # the bubbles and the log's rows come one by one
    DROP = "drop"  # the skill hears the words, but its reply is lost
    WRONG_SKILL = "wrong_skill"  # Alexa opens another skill, and names it
    IMPOSTOR = "impostor"  # another skill answers, unannounced
    STUCK = "stuck"  # the session stays open
    PAID_OFFER = "paid_offer"
    RATING_GATE = "rating_gate"
    DID_YOU_MEAN = "did_you_mean"
    ACCOUNT_LINKING = "account_linking"
    SIGN_OUT = "sign_out"
    CHALLENGE = "challenge"


class FaultInjector:
    def __init__(self) -> None:
        self._waiting: defaultdict[str, deque[InjectedFault]] = defaultdict(deque)

    def arrange(self, fault: InjectedFault, *, on: str, times: int = 1) -> None:
        """It strikes the next times that exactly these words are said."""
        self._waiting[on].extend([fault] * times)

    def take(self, words: str) -> InjectedFault | None:
        waiting = self._waiting.get(words)
        return waiting.popleft() if waiting else None
