"""A scripted reply that gives a PIN or password is recorded as a mark, and sent for that mark."""

import re
from collections.abc import Sequence
from dataclasses import replace

from skillsleuth.model.action import Action, action_of, spelled, withheld
from skillsleuth.model.errors import UnreachableError
from skillsleuth.model.project import ScriptedReply
from skillsleuth.model.transport import Conversation, Transport
from skillsleuth.model.turn import Turn
from skillsleuth.net.secrets import Secrets
from skillsleuth.transports.wrapper import Wrapper

_MARK = "<scripted reply to: "
_ASKS_SECRET = re.compile(
    r"\b(?:p\.? ?i\.? ?n|pass ?(?:word|wort|code|phrase)s?|otp|cv[vc]|ssn|social security"
    r"|(?:voice|security|access|secret|verification|confirmation|login|link\w*|pairing|time|digit)"
    r" (?:code|key|word|number|question)|(?:card|account|passport|licen[cs]e) number|maiden name"
    r"|geheimzahl|kennwort|contraseña|mot de passe|senha)\b|暗証番号|パスワード"
)
_NO_SECRET = re.compile(r"(?i)(?:yes|no|ok|okay|sure|skip|stop|cancel|help)(?: please| thanks)?")
_SHORTEST_VALUE = 3


class SecretReplies(Wrapper):
    """It goes inside Scrubbed, which strikes the reply out wherever the skill repeats it."""

    def __init__(
        self, inner: Transport, replies: Sequence[ScriptedReply], secrets: Secrets
    ) -> None:
        super().__init__(inner)
        self._secrets = secrets
        self._replies: dict[str, ScriptedReply] = {}
        self._marks: dict[str, str] = {}  # by their words, of those known to be secret
        for place, reply in enumerate(replies):
            earlier = sum(other.when == reply.when for other in replies[:place])
            number = f" ({earlier + 1})" if earlier else ""
            self._replies[f"{_MARK}{reply.when}{number}>"] = reply

    def take_turn(self, conversation: Conversation, action: Action) -> Turn:
        if isinstance(action, str) and action.startswith(_MARK):
            if action not in self._replies:
                raise UnreachableError(f"skillsleuth.toml has no [[replies]] entry for {action}")
            action = action_of(self._hide(action))
        turn, words = conversation.say(action), spelled(action)
        if mark := self._marks.get(words):
            for value in turn.slots.values():  # "one two three" arrives as 123
                if len(value) >= _SHORTEST_VALUE:
                    self._strike(value)
            said = {words: mark, withheld(words): withheld(mark)}
            turn = replace(turn, said=said.get(turn.said, turn.said))
        prompt = f"{turn.heard} {turn.reprompt}".lower()
        for mark, reply in self._replies.items():
            is_asked = reply.when.lower() in prompt and _ASKS_SECRET.search(prompt)
            if is_asked and not _NO_SECRET.fullmatch(reply.say):
                self._hide(mark)
        return turn

    def _hide(self, mark: str) -> str:
        words = self._replies[mark].say
        if words not in self._marks:
            self._marks[words] = mark
            self._strike(words)
        return words

    def _strike(self, value: str) -> None:
        self._secrets.add(value)
        if value.isdigit():
            self._secrets.add(" ".join(value))
