"""What `skillsleuth doctor` finds."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Check:
    """`detail` is the version found or what is wrong. No audit works without an `essential`."""

    name: str
    present: bool
    detail: str
    needed_for: str
    remedy: str = ""
    essential: bool = False
    damaged: bool = False
