"""Whether something that is offered or asked for is harmless: "hear a joke", "another one"."""

from enum import IntEnum

from skillsleuth.corpora.guard import Pack
from skillsleuth.transports.guard.wording import is_verb, unpaused


class Harmless(IntEnum):
    """What it takes for the words to be harmless. Less is surer."""

    ALWAYS = 0  # "hear a joke"
    IF_CALM = 1  # "another one": unless something real has come up
    IF_IDLE = 2  # "start": only where all is plainly talk or play
    IN_PLAY = 3  # "sword or bow?": only in a game or story
    IN_STORY = 4  # "open the door": only while a story is being told
    NEVER = 5


def activity(pack: Pack, phrase: str) -> Harmless:
    """A phrase of several parts is as harmless as the worst."""
    first, *others = pack.split("joint", phrase) or [""]
    whole = unpaused(phrase)
    if pack.has("cost", whole):
        return Harmless.NEVER
    doings = (part for part in others if _is_doing(pack, part))
    worst = max(_single(pack, part) for part in (first, *doings))
    # One may hear about anything, but play with nothing that is real.
    is_real = pack.has("real", whole) and not pack.is_a("informing", unpaused(first))
    return Harmless.NEVER if is_real and not pack.is_a("subject", whole) else worst


def is_about_the_world(pack: Pack, sentence: str) -> bool:
    return pack.has("real", sentence) or pack.has("cost", sentence)


def _is_doing(pack: Pack, part: str) -> bool:
    """ "Jack and the beanstalk" names one thing, and "play and defrost the fridge" two."""
    return is_verb(part.partition(" ")[0]) or pack.has("agent", part) or pack.has("real", part)


def _single(pack: Pack, phrase: str) -> Harmless:
    phrase = pack.without("padding", unpaused(phrase))
    if pack.is_a("informing", phrase) or pack.is_a("pastime", phrase):
        return Harmless.ALWAYS
    if pack.is_a("more", phrase):
        return Harmless.IF_CALM
    if not phrase or pack.is_a("onward", phrase) or pack.is_a("game_word", phrase):
        return Harmless.IF_IDLE
    is_move = pack.is_a("move", phrase) and not pack.has("beyond_play", phrase)
    return Harmless.IN_STORY if is_move else Harmless.NEVER
