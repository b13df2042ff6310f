"""Where a skill saves who spoke, another voice on the same account comes next."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from skillsleuth.explorer.navigator import Navigator
from skillsleuth.explorer.planner import Planner
from skillsleuth.explorer.tree import Node
from skillsleuth.model.action import Wordless, spelled, twisted
from skillsleuth.model.recording import Purpose
from skillsleuth.model.twist import InVoice

_VISITS, _ASKS, _SLOTS = 6, 10, 4


@dataclass
class Housemate:
    navigator: Navigator
    planner: Planner
    _seen: int = 0
    _followed: set[object] = field(default_factory=set)

    def trials(self) -> Iterator[object]:
        nodes = self.navigator.tree.nodes
        while self._seen < len(nodes) and len(self._followed) < _VISITS:
            node = nodes[self._seen]
            self._seen += 1
            is_usual = node.scenario == self.navigator.capabilities.scenarios[0]
            if not (is_usual and _saves_the_speaker(node)) or node.is_staged:
                continue
            voice = [1, *(twist.number for twist in node.twists if isinstance(twist, InVoice))][-1]
            # The launch saves again whatever it loaded, which is nothing new.
            if node.turn.intent and (voice, node.turn.intent) not in self._followed:
                self._followed.add((voice, node.turn.intent))
                self._visit(node, InVoice(3 - voice))
                yield None

    def _visit(self, node: Node, voice: InVoice) -> None:
        say, planner = self.navigator.say, self.planner
        left = (
            node
            if node.turn.session_ended
            else say(node, spelled(Wordless.SILENCE), Purpose.SILENCE)
        )
        if left is None or self.navigator.is_too_deep(left, 1):
            return
        welcome = say(left, twisted(planner.launch, voice), Purpose.LAUNCH)
        for move in [move for move in planner.requests() if move.is_basic and move.intent][:_ASKS]:
            if welcome and not welcome.turn.session_ended:
                self._finish(say(welcome, move.words, Purpose.INTENT))
            else:
                said = twisted(planner.one_shot(move.words), voice)
                self._finish(say(left, said, Purpose.ONE_SHOT))

    def _finish(self, node: Node | None) -> None:
        """Alexa's questions are the same for every voice. What follows them may not be."""
        for _ in range(_SLOTS):
            if node and node.turn.eliciting and (answers := self.planner.answers(node)):
                node = self.navigator.say(node, answers[0].words, Purpose.ANSWER)


def _saves_the_speaker(node: Node) -> bool:
    written = (f"{call.target} {call.sent}" for call in node.turn.calls if call.writes)
    return any("amzn1.ask.person." in each for each in written)
