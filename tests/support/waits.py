"""A clock that only the waits for a failing server move."""

from skillsleuth.net import pacing


def skip_waits(monkeypatch):
    """The list that each wait's seconds are added to."""
    waits = []
    monkeypatch.setattr(pacing, "back_off", waits.append)
    return waits
