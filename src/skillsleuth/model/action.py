"""What a user does in one turn, and how a stored dialogue spells it."""

from enum import Enum


class Wordless(Enum):
    """What a user does without words. The values are stored, so they never change."""

    SILENCE = "<silence>"
    AUDIO_ENDS = "<let the audio finish>"
    NEXT_DAY = "<wait until the next day>"


# Words are a plain string. Nothing else is, so that no transport can send it as words by mistake.
Action = str | Wordless

_BY_SPELLING = {action.value: action for action in Wordless}
_WITHHELD = "<not said: "


def spelled(action: Action) -> str:
    """As it stands in `Turn.said`, a finding's `reproduce` and `Branch.words`."""
    return action if isinstance(action, str) else action.value


def action_of(said: str) -> Action:
    """The reverse of `spelled`."""
    return _BY_SPELLING.get(said, said)


def withheld(words: str) -> str:
    """What stands in a dialogue for words that the guard did not send."""
    return f"{_WITHHELD}{words}>"


def is_withheld(said: str) -> bool:
    return said.startswith(_WITHHELD)
