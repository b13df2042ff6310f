"""What is asked of an invented reply, and what comes of it."""

from dataclasses import dataclass

from skillsleuth.emulator.backend import HttpReply


@dataclass(frozen=True, slots=True)
class Wishes:
    """`variant` 0 is the likeliest success. `extra` ends every free text, escaped as is due."""

    variant: int = 0
    is_empty: bool = False  # its lists have no items, and its counts are 0
    extra: str = ""
    in_sentences: bool = False  # `extra` goes in prose alone, and in no name or title


@dataclass(frozen=True, slots=True)
class Invention:
    reply: HttpReply
    texts: tuple[str, ...] = ()  # those in it that are ours
    variants: int = 0  # how many other replies there are to this request
