"""Any transport, with the words in its audio and images filled in as they arrive."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from skillsleuth.model.action import Action
from skillsleuth.model.transport import Conversation
from skillsleuth.model.turn import Part, Turn
from skillsleuth.transports.wrapper import Wrapper


@dataclass
class WithMedia(Wrapper):
    read: Callable[[Part], Part]

    def take_turn(self, conversation: Conversation, action: Action) -> Turn:
        turn = conversation.say(action)
        if not any(part.url for part in turn.parts):
            return turn
        return replace(turn, parts=tuple(map(self.read, turn.parts)))
