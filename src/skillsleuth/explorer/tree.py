"""The skill tree: outputs are nodes, and the user's words are branches."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from skillsleuth.explorer.questions.understanding import (
    CandidateReply,
    QuestionReader,
    QuestionType,
    Understanding,
)
from skillsleuth.explorer.states import State, States, outcome
from skillsleuth.language.speakers import is_rejection
from skillsleuth.model.interaction import FALLBACK_INTENT
from skillsleuth.model.recording import Purpose, Step
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.turn import Service, Source, Speaker, Turn
from skillsleuth.model.twist import AsUser, Mishap, Twist

_NOTHING_ASKED = Understanding(QuestionType.STATEMENT)


@dataclass(eq=False)
class Node:
    """A root stands for a new user who has said nothing yet, and has no id.

    `seen` is the turn as the explorer may look at it, which in black-box mode is less than `turn`.
    `stored` names what last made the skill store something, and `earlier` what did so in a session
    that has ended.
    """

    id: int | None
    parent: "Node | None"
    turn: Turn
    seen: Turn
    purpose: Purpose
    scenario: Scenario
    understood: Understanding
    state: State
    depth: int = 0
    stored: str = ""
    earlier: str = ""
    snapshot: object = None
    replayed: bool = False
    children: dict[str, list["Node"]] = field(default_factory=dict)

    @cached_property
    def twists(self) -> tuple[Twist, ...]:
        """Those of the whole dialogue."""
        return tuple(twist for node in self.path() for twist in node.turn.twists)

    @property
    def is_staged(self) -> bool:
        """Whether a mishap or a second user came before, so that no experiment should go on."""
        return any(isinstance(twist, Mishap | AsUser) for twist in self.twists)

    @property
    def wrote(self) -> bool:
        return _writes(self.seen)

    @property
    def is_unproved(self) -> bool:
        """Whether a server failed here, and it is not known that these words were the cause."""
        return any(fault.may_pass and fault.excuse for fault in self.turn.faults)

    @cached_property
    def was_refused(self) -> bool:
        """Whether the words that led here were not understood, or broke the skill."""
        turn, before = self.seen, self.parent.seen if self.parent else None
        unheard = turn.speaker is Speaker.PLATFORM or turn.intent == FALLBACK_INTENT
        asked_again = bool(turn.eliciting and before and turn.heard == before.heard)
        return unheard or asked_again or turn.threw or is_rejection(turn.heard)

    def lineage(self) -> Iterator["Node"]:
        """This node, then its ancestors, without the root."""
        node = self
        while node.parent is not None:
            yield node
            node = node.parent

    def path(self) -> list["Node"]:
        return list(self.lineage())[::-1]


class SkillTree:
    def __init__(self, reader: QuestionReader, *, black_box: bool) -> None:
        self.nodes: list[Node] = []
        self.states: set[str] = set()
        self._states = States()
        self._reader = reader
        self._black_box = black_box
        self._roots: dict[Scenario, Node] = {}
        self._understood: dict[str, Understanding] = {}

    def root(self, scenario: Scenario) -> Node:
        if scenario not in self._roots:
            silence = Turn("", session_ended=True)
            state = self._states.of(silence, _NOTHING_ASKED, scenario, "")
            self._roots[scenario] = Node(
                None, None, silence, silence, Purpose.LAUNCH, scenario, _NOTHING_ASKED, state
            )
        return self._roots[scenario]

    def grow(self, parent: Node, turn: Turn, purpose: Purpose) -> Node:
        """The child that this turn is: a known one, or a new one if the output has changed."""
        siblings = parent.children.setdefault(turn.said, [])
        for sibling in siblings:
            if outcome(sibling.turn) == outcome(turn):
                if sibling.is_unproved:
                    sibling.turn = turn
                return sibling
        seen = _as_heard(turn) if self._black_box else turn
        understood = self._understand(seen)
        if labels := [part.text for part in seen.parts if part.source is Source.BUTTON]:
            buttons = CandidateReply.each(labels, "a button")
            understood = replace(understood, replies=(*buttons, *understood.replies))
        stored = (seen.intent or "launch") if _writes(seen) else parent.stored
        # Where storage is out of sight, any session may have left something behind.
        earlier = (stored or "session" * self._black_box) if turn.session_ended else parent.earlier
        state = self._states.of(seen, understood, parent.scenario, earlier)
        if turn.speaker is Speaker.PLATFORM and not turn.session_ended:
            state = parent.state  # Alexa did not understand, and the skill is where it was
        node = Node(
            len(self.nodes), parent, turn, seen, purpose, parent.scenario, understood, state
        )
        node.depth, node.stored, node.earlier = parent.depth + 1, stored, earlier
        siblings.append(node)
        self.nodes.append(node)
        self.states.add(state.key)
        return node

    def steps(self) -> tuple[Step, ...]:
        return tuple(
            Step(
                id=index,
                parent=node.parent.id if node.parent else None,
                turn=node.turn,
                purpose=node.purpose,
                scenario=node.scenario,
                state=node.state.label,
                replayed=node.replayed,
            )
            for index, node in enumerate(self.nodes)
        )

    def _understand(self, turn: Turn) -> Understanding:
        """Some skills ask their question only in the reprompt."""
        spoken = self._read(turn.heard)
        if turn.session_ended or not turn.reprompt or turn.reprompt in turn.heard:
            return spoken
        reprompted = self._read(turn.reprompt)
        if spoken.question_type is QuestionType.STATEMENT:
            return reprompted
        more = (reply for reply in reprompted.replies if reply not in spoken.replies)
        number_range = spoken.number_range or reprompted.number_range
        return replace(spoken, replies=(*spoken.replies, *more), number_range=number_range)

    def _read(self, text: str) -> Understanding:
        if text not in self._understood:
            self._understood[text] = self._reader.understand(text) if text else _NOTHING_ASKED
        return self._understood[text]


def _writes(turn: Turn) -> bool:
    return any(c.writes and c.service is not Service.PROGRESSIVE_RESPONSE for c in turn.calls)


def _as_heard(turn: Turn) -> Turn:
    """What a person at the device would know."""
    heard = Turn(turn.said, turn.parts, turn.speaker, turn.session_ended)
    return replace(heard, directives=turn.directives, gestures=turn.gestures)
