"""Errors whose message is written for the user: the command line shows it without a traceback."""


class SkillSleuthError(Exception):
    """The base of every error that SkillSleuth raises on purpose."""


class InputError(SkillSleuthError):
    """A file or an option is wrong. The message names it and the cause."""


class EngineMissingError(SkillSleuthError):
    """A model, extra or program is not available. The message says how to get it."""


class DamagedModelError(EngineMissingError):
    """The user has it, and expects its results, so nothing lesser may stand in for it."""


def first_line(error: object) -> str:
    """Of an error or a message, which may go on for pages."""
    return str(error).strip().partition("\n")[0]


def missing_extra(engine: str, extra: str) -> EngineMissingError:
    return EngineMissingError(f"{engine} is not installed; run: {install_extra_command(extra)}")


def install_extra_command(extra: str) -> str:
    """Not pip's own: the first pip on the PATH may belong to another environment."""
    return f"skillsleuth doctor --install {extra}"


class UnreachableError(SkillSleuthError):
    """The skill cannot be talked to at all: it does not install, load or accept requests."""


class InstallError(UnreachableError):
    """The skill's packages could not be installed. Its registry may only be down."""


class SignedOutError(UnreachableError):
    """The account's login is wrong or has expired, so no other skill can be reached either."""
