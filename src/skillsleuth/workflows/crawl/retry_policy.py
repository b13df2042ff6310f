"""Whose fault it is: the skill's, which costs that skill, or the machine's, which stops the run."""

import shutil
import tempfile
from contextlib import suppress

from skillsleuth.model import limits
from skillsleuth.model.errors import SkillSleuthError, UnreachableError
from skillsleuth.model.recording import Recording, Status
from skillsleuth.net.client import HttpClient, HttpResponse
from skillsleuth.net.errors import NetworkError, RefusedError
from skillsleuth.net.models import cache_folder
from skillsleuth.transports.connector import Connector, Outage
from skillsleuth.workflows.crawl.messages import CannotWork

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


def full_disk() -> CannotWork | None:
    """Skills are copied to the one folder, and their packages installed in the other."""
    for folder in (tempfile.gettempdir(), cache_folder()):
        with suppress(OSError):
            if shutil.disk_usage(folder).free < limits.MIN_FREE_BYTES:
                return CannotWork(SkillSleuthError(f"the disk that holds {folder} is full"))
    return None


def outage_for(
    cause: BaseException | None, problem: str, connector: Connector
) -> CannotWork | None:
    """Why no other skill would fare better. `problem` is the cause, without its secrets."""
    outage = connector.outage(cause) if cause else None
    return CannotWork(UnreachableError(problem), outage is Outage.PASSING) if outage else None


def may_pass(cause: BaseException | None, recording: Recording, connector: Connector) -> bool:
    if cause:
        return connector.may_pass(cause)
    # It was reached, but a service may have answered every launch with an error.
    is_service = not connector.capabilities.runs_here
    return is_service and recording.status is Status.FAILED and bool(recording.steps)
