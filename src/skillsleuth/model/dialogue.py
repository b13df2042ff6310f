"""A dialogue that is too long to repeat whole: its last turns, after a count of the others."""


def earlier_turns(count: int) -> str:
    return f"<{count:,} earlier turns>"
