"""What the twists of a turn do to the back end's replies."""

from collections.abc import Sequence

from skillsleuth.emulator.backend import HttpReply
from skillsleuth.emulator.services.inventing.wishes import Wishes
from skillsleuth.model.twist import OtherReply, Twist


def wishes_of(twists: Sequence[Twist]) -> Wishes:
    return Wishes(next((twist.number for twist in twists if isinstance(twist, OtherReply)), 0))


def befallen(reply: HttpReply, twists: Sequence[Twist], *, invented: bool) -> HttpReply | None:
    """None drops the connection."""
    return reply
