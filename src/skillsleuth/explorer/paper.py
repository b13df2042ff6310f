"""SkillDetective's navigator, kept as the baseline: depth first, and a restart for every path."""

from skillsleuth.corpora.builtins import invocation_phrases
from skillsleuth.explorer.navigator import Navigator
from skillsleuth.explorer.planner import Planner
from skillsleuth.explorer.tree import Node
from skillsleuth.model.recording import Branch, Purpose
from skillsleuth.model.turn import Speaker

DEPTH = 7
# This search sees no loop, so without a limit it would spend its whole budget in the first.
THOROUGH_DEPTH = 2 * DEPTH

# The paper puts a path back for as long as changing output leads elsewhere. This ends that.
_ATTEMPTS = 3


class PaperSearch:
    def __init__(self, navigator: Navigator, planner: Planner) -> None:
        self._navigator = navigator
        self._expanded = 0
        stop = next(move.words for move in planner.exits() if move.purpose is Purpose.STOP)
        leave = invocation_phrases(planner.skill.locale).exit[0]
        self._exits = ((stop, Purpose.STOP), (leave, Purpose.INTENT))
        root = navigator.tree.root(navigator.capabilities.scenarios[0])
        openings = [(planner.launch, Purpose.LAUNCH)]
        openings += ((phrase, Purpose.EXAMPLE) for phrase in planner.examples)
        self._unvisited = [(root, words, purpose, 1) for words, purpose in reversed(openings)]
        self.cut_by_depth: list[Branch] = []

    @property
    def waiting(self) -> int:
        return len(self._unvisited)

    def unexplored(self) -> list[Branch]:
        return self.cut_by_depth + [Branch(node.id, words) for node, words, *_ in self._unvisited]

    def run(self) -> None:
        while self._unvisited:
            node, words, purpose, attempt = self._unvisited.pop()
            reached = self._navigator.say(node, words, purpose)
            if reached is None and attempt < _ATTEMPTS:
                self._unvisited.append((node, words, purpose, attempt + 1))
            self._push_new_paths()
            here = self._navigator.position
            if here and not (self._unvisited and self._unvisited[-1][0] is here):
                self._leave(here)

    def _push_new_paths(self) -> None:
        nodes = self._navigator.tree.nodes
        for node in nodes[self._expanded :]:
            if node.turn.session_ended or node.turn.speaker is Speaker.PLATFORM:
                continue
            replies = [reply for reply in node.understood.replies if not reply.is_guess]
            if self._navigator.is_too_deep(node):
                self.cut_by_depth += (Branch(node.id, reply.text) for reply in replies)
            else:
                self._unvisited += ((node, r.text, Purpose.ANSWER, 1) for r in reversed(replies))
        self._expanded = len(nodes)

    def _leave(self, node: Node) -> None:
        """Close a session that is still open. What the skill says to that is not explored."""
        for words, purpose in self._exits:
            if not node.turn.session_ended:
                node = self._navigator.say_here(words, purpose)
        self._navigator.position = None
        self._expanded = len(self._navigator.tree.nodes)
