"""What a twist changes in the user's world. Those of a back end are read as it is called."""

import zlib
from dataclasses import replace

from skillsleuth.emulator.state import User
from skillsleuth.model.twist import Clock, Luck, Twist


def apply_twist(user: User, twist: Twist) -> User:
    match twist:
        case Clock(moment):
            return replace(user, now=moment)
        case Luck(number):
            return replace(user, seed=zlib.crc32(f"{user.seed} {number}".encode()))
    return user
