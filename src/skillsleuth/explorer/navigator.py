"""Gets the conversation to any node of the tree, by snapshot or by replay, and counts the cost."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import cast

from skillsleuth.explorer.retries import RetriedConversation, Retrying
from skillsleuth.explorer.tree import Node, SkillTree
from skillsleuth.model.action import action_of, is_withheld
from skillsleuth.model.code import CodeTrace
from skillsleuth.model.errors import UnreachableError
from skillsleuth.model.recording import Purpose, StopReason
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.transport import Conversation, Restorable, Transport
from skillsleuth.model.turn import Fault, FaultKind, Turn

# Each costs seconds, and a new process.
_MOST_LOSSES = {FaultKind.TIMEOUT: 5, FaultKind.CRASH: 25}
# Words that the guard holds back cost no turn, up to this many, so that a search still ends.
_MOST_UNSENT = 2000


@dataclass(frozen=True, slots=True)
class Budget:
    """`depth` is the most turns in one dialogue; None leaves that to the other two."""

    turns: int
    seconds: float
    depth: int | None = None


class OutOfBudgetError(Exception):
    def __init__(self, reason: StopReason) -> None:
        self.reason = reason


class UnsoundSnapshotError(Exception):
    """The skill keeps state where a snapshot does not see it, such as in a module's globals."""


class Navigator:
    """Its `words` are an action as dialogues spell it, since the tree's branches are stored.

    `code` is None where the skill's code is out of sight, as in a black box.
    """

    def __init__(
        self,
        transport: Transport,
        tree: SkillTree,
        budget: Budget,
        on_turn: Callable[[Turn], None],
        code: CodeTrace | None = None,
    ) -> None:
        self.code = code
        self.tree = tree
        self.capabilities = transport.capabilities
        self.uses_snapshots = self.capabilities.snapshots
        self.position: Node | None = None
        self.budget: Budget | None = budget
        self.retrying = Retrying(transport)
        self._transport = transport if self.uses_snapshots else self.retrying
        self._asked = 0
        self._unsent = 0
        self._on_turn = on_turn
        self._started = time.monotonic()
        self._conversation: Conversation | None = None
        self._restored = False
        self._losses = dict.fromkeys(_MOST_LOSSES, 0)

    @property
    def turns(self) -> int:
        return self._asked - min(self._unsent, _MOST_UNSENT) + self.retrying.extra_turns

    def is_too_deep(self, node: Node, further: int = 0) -> bool:
        """Whether nothing more may be said at the node, or that many turns beyond it."""
        return bool(self.budget and self.budget.depth and node.depth + further >= self.budget.depth)

    def say(
        self, node: Node, words: str, purpose: Purpose, keep: Callable[[Turn], bool] | None = None
    ) -> Node | None:
        """What follows these words at this node; None if the skill no longer leads there.

        A turn that `keep` turns down is counted, but stays out of the tree, and gives None too.
        """
        if known := [child for child in node.children.get(words, ()) if not child.is_unproved]:
            return known[0]
        if not self._reach(node):
            return None
        parent, turn = self._hear(words)
        if self._restored and _losses_in(turn):
            turn = self._hear_afresh(parent, words)
        return self._grow(parent, turn, words, purpose) if keep is None or keep(turn) else None

    def say_here(self, words: str, purpose: Purpose) -> Node:
        return self._grow(*self._hear(words), words, purpose)

    def _hear_afresh(self, node: Node, words: str) -> Turn:
        """A snapshot turns the clock back, which can hang a skill that paces its own calls."""
        if self.replay(node) is not node or not _losses_in(turn := self._hear(words)[1]):
            raise UnsoundSnapshotError
        return turn

    def _hear(self, words: str) -> tuple[Node, Turn]:
        """The turn, and the node that it follows."""
        assert self._conversation is not None and self.position is not None
        parent, self.position = self.position, None
        extra_turns = self.retrying.extra_turns
        turn = self._send(self._conversation, words)
        if self.retrying.extra_turns > extra_turns:
            retried = cast(RetriedConversation, self._conversation).attempt
            parent = self._regrow(parent, retried.turns[:-1])
        return parent, turn

    def _grow(self, parent: Node, turn: Turn, words: str, purpose: Purpose) -> Node:
        # A live transport may refuse an offer instead, which is then no test of these words.
        node = self.tree.grow(parent, turn, purpose if turn.said == words else Purpose.ANSWER)
        if self.uses_snapshots and node.snapshot is None:
            node.snapshot = cast(Restorable, self._conversation).snapshot()
        node.replayed |= not self._restored
        self.position = node
        self._count_losses(node.turn)
        return node

    def restart(self, scenario: Scenario) -> None:
        self.position = None
        self._conversation = self._transport.open(scenario)
        self._restored = False
        self.position = self.tree.root(scenario)

    def replay(self, node: Node) -> Node | None:
        """Say the node's words again as a new user, and return where that leads.

        Output that changes between runs grows new nodes, and the replay goes on through them for
        as long as it keeps to the same questions.
        """
        self.restart(node.scenario)
        return self._follow(node.path())

    def verify(self, node: Node) -> None:
        """Check that a node which was reached through a snapshot can be reached without."""
        if not node.replayed and self.replay(node) is not node and self.uses_snapshots:
            raise UnsoundSnapshotError

    def aside(self, scenario: Scenario) -> Callable[[str], Turn]:
        """A conversation that stays out of the tree, and is steered a turn at a time."""
        self.position = None
        conversation = self._transport.open(scenario)
        return lambda words: self._send(conversation, words)

    def rehearse(self, scenario: Scenario, dialogue: Sequence[str]) -> list[Turn]:
        """Hold a conversation that stays out of the tree."""
        self.restart(scenario)
        return self.rehearse_from(self.tree.root(scenario), dialogue)

    def rehearse_from(self, node: Node, dialogue: Sequence[str]) -> list[Turn]:
        """Likewise, from a root or from a node that has a snapshot."""
        self._reach(node)
        assert self._conversation is not None
        self.position = None
        return [self._send(self._conversation, words) for words in dialogue]

    def _regrow(self, node: Node, turns: Sequence[Turn]) -> Node:
        """Where a retry got to with the node's words: the skill may have answered otherwise."""
        reached = self.tree.root(node.scenario)
        for expected, turn in zip(node.path(), turns, strict=False):
            purpose = expected.purpose if turn.said == expected.turn.said else Purpose.ANSWER
            reached = self.tree.grow(reached, turn, purpose)
            reached.replayed = True
        return reached

    def _reach(self, node: Node) -> Node | None:
        if self.position is node:
            return node
        if node.parent is None:
            self.restart(node.scenario)
            return node
        if self.uses_snapshots and self._conversation:
            cast(Restorable, self._conversation).restore(node.snapshot)
            self._restored = True
            self.position = node
            return node
        path = node.path()
        if self.position in path:
            return self._follow(path[path.index(self.position) + 1 :])
        return self.replay(node)

    def _follow(self, path: Sequence[Node]) -> Node | None:
        for expected in path:
            reached = self.say_here(expected.turn.said, expected.purpose)
            if not reached.is_like(expected):
                return None
        return self.position

    def _send(self, conversation: Conversation, words: str) -> Turn:
        if self.budget and self.turns >= self.budget.turns:
            raise OutOfBudgetError(StopReason.TURN_BUDGET)
        if self.budget and time.monotonic() - self._started > self.budget.seconds:
            raise OutOfBudgetError(StopReason.TIME_BUDGET)
        self._asked += 1
        turn = conversation.say(action_of(words))
        self._unsent += is_withheld(turn.said)
        self._on_turn(turn)
        return turn

    def _count_losses(self, turn: Turn) -> None:
        for fault in _losses_in(turn) if self.budget else ():
            self._losses[fault.kind] += 1
            if self._losses[fault.kind] >= (limit := _MOST_LOSSES[fault.kind]):
                raise UnreachableError(
                    f"gave up after {limit} times that the skill {fault.message}"
                )


def _losses_in(turn: Turn) -> list[Fault]:
    """A delay that we staged or canned is not waited for, and loses no process."""
    faults = () if turn.mishap else turn.faults
    return [f for f in faults if f.kind in _MOST_LOSSES and f.code != "late-reply"]
