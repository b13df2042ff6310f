"""How the process ends, whatever befalls it. Status 1 is for findings alone."""

import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

import typer
from typer.core import TyperGroup

from skillsleuth.cli.output import ExitStatus, print_error
from skillsleuth.files.standard_streams import outlast_readers
from skillsleuth.model.errors import InputError, SkillSleuthError
from skillsleuth.reports.unforeseen import describe, without_passwords

# `timeout` and a closing terminal each send their signal twice, and the second must not cut
# short the storing of what was found.
_ECHO_SECONDS = 5


class _EscapedError(Exception):
    """Carries its cause past Typer, which would end with status 1 or 130, or with its code."""


class ErrorCarryingGroup(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except (typer.Exit, SkillSleuthError):
            raise
        except BaseException as error:
            if getattr(error, "exit_code", None) != ExitStatus.BAD_INPUT:
                raise _EscapedError from error
            # Typer's own words on bad usage, which quote what was typed.
            vars(error)["message"] = without_passwords(getattr(error, "message", ""))
            raise


def run_to_the_end(app: Callable[[], object]) -> NoReturn:
    try:
        if sys.platform == "win32":
            raise InputError("it needs Linux or macOS. On Windows, run it in WSL: wsl --install")
        outlast_readers()
        _take_signals_as_ctrl_c()
        _keep_tracebacks_in()
        _sweep_drafts()
        try:
            app()
        finally:
            sys.stdout.flush()
    except SystemExit:
        raise
    except _EscapedError as escaped:
        sys.exit(_explained(escaped.__cause__ or escaped))
    except BaseException as error:
        sys.exit(_explained(error))
    sys.exit(ExitStatus.CLEAN)


def _explained(error: BaseException) -> ExitStatus:
    with suppress(Exception, KeyboardInterrupt):  # the status matters more than the words
        if isinstance(error, SkillSleuthError):
            print_error(str(error))
        elif isinstance(error, KeyboardInterrupt):
            print_error("; ".join(["interrupted", *map(str, error.args)]))
        else:
            print_error(describe(error))
    return ExitStatus.BAD_INPUT if isinstance(error, InputError) else ExitStatus.INCOMPLETE


def _take_signals_as_ctrl_c() -> None:
    """So that a cancelled CI job or a closed terminal stores its work and cleans up."""
    deaf_until = 0.0

    def interrupt(*_: object) -> None:
        nonlocal deaf_until
        if time.monotonic() >= deaf_until:
            deaf_until = time.monotonic() + _ECHO_SECONDS
            raise KeyboardInterrupt

    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
            signal.signal(number, interrupt)


def _keep_tracebacks_in() -> None:
    def in_thread(failure: threading.ExceptHookArgs) -> None:
        if failure.exc_value and not isinstance(failure.exc_value, SystemExit):
            print_error(describe(failure.exc_value))

    threading.excepthook = in_thread
    # What fails as it is collected, such as a half-written ZIP file, has been reported already.
    sys.unraisablehook = lambda _: None


def _sweep_drafts() -> None:
    import tempfile

    from skillsleuth.files.drafts import sweep

    sweep(Path())
    with suppress(OSError):
        sweep(Path(tempfile.gettempdir()))
