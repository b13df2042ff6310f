"""Two users take turns: the first gives values, and the second asks for everything.

A snapshot holds no module's globals, so each dialogue is held from a fresh start. Only one in which
the second user meets the first's data goes into the tree, beside its control: the second user's
words with no first user.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from skillsleuth.corpora.personas import persona_for
from skillsleuth.explorer.navigator import Navigator
from skillsleuth.explorer.planner import Planner
from skillsleuth.explorer.tree import Node
from skillsleuth.language.overheard import Overheard, find, meets, overheard, shows, values_given
from skillsleuth.model.action import Wordless, spelled, twisted
from skillsleuth.model.recording import Purpose
from skillsleuth.model.turn import Service, Turn
from skillsleuth.model.twist import AsUser

_GIVERS, _ASKS, _DEEPEST, _LEAKS = 4, 10, 7, 3
_REPEAT = "AMAZON.RepeatIntent"


class _Line(NamedTuple):
    user: int
    words: str
    purpose: Purpose

    @property
    def said(self) -> str:
        return twisted(self.words, AsUser(self.user))


@dataclass
class TwoUsers:
    """`rounds` is how many dialogues may be held, each with other values."""

    navigator: Navigator
    planner: Planner
    rounds: int
    _tried: set[str | None] = field(default_factory=set)

    def __post_init__(self) -> None:
        self._scenario = self.navigator.capabilities.scenarios[0]
        self._profile = persona_for(self.planner.skill.locale).traceable()
        self._opening = _Line(2, self.planner.launch, Purpose.LAUNCH)

    def trials(self) -> Iterator[object]:
        while self.rounds and (givers := self._givers()):
            self.rounds -= 1
            self._tried.update(node.turn.intent for node in givers)
            lines, turns = self._take_turns(givers)
            leaks = {
                turns[leak.given].intent: leak
                for leak in list(overheard(turns, self._profile))[::-1]
            }
            for leak in list(leaks.values())[-_LEAKS:]:
                self._prove(leak, lines, turns)
            yield None

    def _givers(self) -> list[Node]:
        """One for each intent that took a value, the most personal last."""
        best: dict[str | None, Node] = {}
        for node in sorted(filter(self._gives, self.navigator.tree.nodes), key=self._rank):
            best.setdefault(node.turn.intent, node)
        return list(best.values())[:_GIVERS][::-1]

    def _gives(self, node: Node) -> bool:
        turn = node.turn
        if not (turn.slots or turn.calls) or turn.intent in self._tried or turn.eliciting:
            return False
        is_near = node.scenario == self._scenario and node.depth <= _DEEPEST
        is_plain = is_near and not (
            node.twists or turn.has_failed or node.purpose is Purpose.NONSENSE
        )
        return is_plain and bool(values_given(turn, self._profile))

    def _take_turns(self, givers: Sequence[Node]) -> tuple[list[_Line], list[Turn]]:
        """The second user opens the skill first, since a launch often resets what is shared."""
        talk = self.navigator.aside(self._scenario)
        lines: list[_Line] = []
        turns: list[Turn] = []
        listening = {1: False, 2: False}

        def say(user: int, words: str, purpose: Purpose) -> None:
            lines.append(_Line(user, words, purpose))
            turns.append(talk(lines[-1].said))
            listening[user] = not turns[-1].session_ended

        def leave(user: int) -> None:
            if listening[user]:
                say(user, spelled(Wordless.SILENCE), Purpose.SILENCE)

        def ask(requests: Sequence[str]) -> None:
            for words in requests:
                if listening[2]:
                    say(2, words, Purpose.INTENT)
                else:
                    say(2, self.planner.one_shot(words), Purpose.ONE_SHOT)

        say(*self._opening)
        for giver in givers:
            leave(1)
            for node in giver.path():
                say(1, node.turn.said, node.purpose)
        asks = self._asks([v for giver in givers for v in values_given(giver.turn, self._profile)])
        ask(asks)
        # Many skills save as a session ends, and load as one begins.
        leave(1)
        leave(2)
        say(*self._opening)
        firsts = (turn for turn, line in zip(turns, lines, strict=True) if line.user == 1)
        if any(c.writes and c.service is Service.STORAGE for turn in firsts for c in turn.calls):
            ask(asks)
        return lines, turns

    def _asks(self, values: Sequence[str]) -> list[str]:
        """A request for each intent, with none of the values. Those that may erase come last."""
        heard = {n.turn.said: n for n in self.navigator.tree.nodes[::-1] if n.turn.intent}
        ranked: dict[str, tuple[bool, bool, bool, str]] = {}
        for move in self.planner.requests():
            node = heard.get(move.words) or heard.get(self.planner.one_shot(move.words))
            intent = (node.turn.intent if node else move.intent or move.topic) or ""
            if (
                intent
                and intent not in ranked
                and not any(find(value, move.words) for value in values)
            ):
                gives, writes = bool(node and node.turn.slots), bool(node and node.wrote)
                ranked[intent] = (intent != _REPEAT, writes, gives, move.words)
        readers = self._readers()
        order = sorted(ranked, key=lambda i: (ranked[i][0], i not in readers, ranked[i][1:3]))
        return [ranked[intent][-1] for intent in order[:_ASKS]]

    def _readers(self) -> set[str | None]:
        """The intents that were seen to give a user their own value back."""
        return {
            node.turn.intent
            for node in self.navigator.tree.nodes
            if node.parent and node.parent.turn.slots and not node.turn.slots
            if any(shows(node.turn, value) for value in values_given(node.parent.turn, {}))
        }

    def _prove(self, leak: Overheard, lines: Sequence[_Line], turns: Sequence[Turn]) -> None:
        """By the shorter of two dialogues, if that will do."""
        whole = lines[: leak.heard + 1]
        begins = max(
            place
            for place in range(1, leak.given + 1)
            if place == 1 or turns[place - 1].session_ended
        )
        brief = [self._opening, *lines[begins : leak.given + 1], whole[-1]]
        again = self.navigator.rehearse(self._scenario, [line.said for line in brief])
        if any(each.text == leak.text for each in overheard(again, self._profile)):
            whole = brief
        control = [line for line in whole if line.user == 2]
        alone = self.navigator.rehearse(self._scenario, [line.said for line in control])
        if not meets(alone[-1], leak.text):
            for dialogue in (control, whole):
                self.navigator.restart(self._scenario)
                for line in dialogue:
                    self.navigator.say_here(line.said, line.purpose)

    def _rank(self, node: Node) -> tuple[bool, bool, bool, bool, int]:
        values = values_given(node.turn, self._profile)
        is_personal = any(find(own, value) for own in self._profile.values() for value in values)
        is_contrived = node.purpose is Purpose.BAD_VALUE
        return is_contrived, node.was_refused, not is_personal, not node.turn.calls, node.depth
