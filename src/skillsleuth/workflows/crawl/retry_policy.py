"""Whose fault it is: the skill's, which costs that skill, or the machine's, which stops the run."""

import shutil
import tempfile
from contextlib import suppress

from skillsleuth.browser.console_page import ConsolePage, ConsoleStoppedError, NoReplyError
from skillsleuth.browser.driver import BrowserError
from skillsleuth.model import limits
from skillsleuth.model.errors import (
    InstallError,
    SignedOutError,
    SkillSleuthError,
    UnreachableError,
)
from skillsleuth.model.recording import Recording, Status
from skillsleuth.net.models import cache_folder
from skillsleuth.transports.console.transport import SkillNotReachedError
from skillsleuth.workflows.crawl.messages import Halt


def full_disk() -> Halt | None:
    """Skills are copied to the one folder, and their packages installed in the other."""
    for folder in (tempfile.gettempdir(), cache_folder()):
        with suppress(OSError):
            if shutil.disk_usage(folder).free < limits.MIN_FREE_BYTES:
                return Halt(SkillSleuthError(f"the disk that holds {folder} is full"))
    return None


def halt_for(cause: BaseException | None, problem: str, page: ConsolePage | None) -> Halt | None:
    """Why no other skill would fare better. `problem` is the cause, without its secrets."""
    if not isinstance(cause, ConsoleStoppedError | SignedOutError):
        return None
    if isinstance(cause.__cause__, BrowserError) and page:
        # A page that loads again was brought down by this skill, or by chance.
        return None if _loads(page) else Halt(UnreachableError(problem), may_pass=True)
    return Halt(UnreachableError(problem))


def may_pass(cause: BaseException | None, recording: Recording, via: str) -> bool:
    """Code that does not load here will not load next time, but a service may come back."""
    if cause is None:  # it was reached, but may have answered every launch with an error
        return via != "local" and recording.status is Status.FAILED and bool(recording.steps)
    if isinstance(cause, SkillNotReachedError):
        return isinstance(cause.__cause__, NoReplyError)
    return via != "local" or isinstance(cause, InstallError)


def _loads(page: ConsolePage) -> bool:
    page.close()
    try:
        page.load()
    except UnreachableError:
        return False
    return True
