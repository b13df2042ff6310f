"""A dialogue that is too long to repeat whole: its last turns, after a count of the others."""

import re
from collections.abc import Sequence

from skillsleuth.model.finding import Finding

_COUNT = re.compile(r"<(\d[\d,]{0,12}) earlier turns>")


def earlier_turns(count: int) -> str:
    return f"<{count:,} earlier turns>"


def left_out(words: Sequence[str]) -> int:
    """How many turns came before those that a dialogue's words give."""
    match = _COUNT.fullmatch(words[0]) if words else None
    return int(match[1].replace(",", "")) if match else 0


def depth(finding: Finding) -> int:
    """The turns that it takes to get there."""
    return len(finding.reproduce) + max(left_out(finding.reproduce) - 1, 0)


def quoted_turns(finding: Finding) -> int | None:
    """How many turns its dialogue was shortened to. None if it is whole."""
    return len(finding.reproduce) - 1 if left_out(finding.reproduce) else None
