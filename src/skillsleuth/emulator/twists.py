"""What a twist changes in the user's world. Those of a back end are read as it is called."""

from dataclasses import replace

from skillsleuth.emulator.identity import other_id
from skillsleuth.emulator.state import Account, User
from skillsleuth.model.twist import AsUser, Clock, InVoice, Twist


def apply_twist(user: User, twist: Twist) -> User:
    match twist:
        case Clock(moment):
            return replace(user, now=moment)
        case InVoice(number):
            return replace(user, voice=number)
        case AsUser(number) if number != user.number:
            return _change_user(user, number)
    return user


def _change_user(user: User, number: int) -> User:
    """Users share the clock and the skill's storage. Each has their own luck."""
    others = {**user.others, user.number: replace(user, others={})}
    first = others[1]
    new = User(other_id(first.id, number), first.scenario, number, user.now, number=number)
    other = others.pop(number, None) or replace(
        new, loading_gap=first.loading_gap, account=Account(owned=first.account.owned)
    )
    stored = replace(other.account, journal=user.account.journal, secrets=user.account.secrets)
    return replace(
        other,
        now=user.now,
        requests=user.requests,
        twists=user.twists,
        account=stored,
        others=others,
    )
