"""Why a request got no answer. Each message is a plain clause that can follow a colon."""

from skillsleuth.model.errors import SkillSleuthError


class NetworkError(SkillSleuthError):
    """No usable response came back."""


class RefusedError(NetworkError):
    """The request was never sent, because of --offline or the address policy."""


class TimedOutError(NetworkError):
    """The deadline for the whole request passed."""


class ConnectionLostError(NetworkError):
    """A failure that another try may not meet. Unless it `was_sent`, the server knows nothing."""

    def __init__(self, message: str, *, was_sent: bool) -> None:
        super().__init__(message)
        self.was_sent = was_sent
