"""One exploration of one skill, from the first launch to the confirmed findings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from skillsleuth.corpora.personas import Persona
from skillsleuth.explorer import paper
from skillsleuth.explorer.first_pass import FirstPass
from skillsleuth.explorer.navigator import Budget, Navigator, OutOfBudgetError, UnsoundSnapshotError
from skillsleuth.explorer.planner import Planner
from skillsleuth.explorer.questions.understanding import QuestionReader
from skillsleuth.explorer.retries import PassingFault
from skillsleuth.explorer.salvage import take_over
from skillsleuth.explorer.search import THOROUGH_BREADTH, Search
from skillsleuth.explorer.shrink import Shows, shrink
from skillsleuth.explorer.tree import Node, SkillTree
from skillsleuth.explorer.unreached import code_coverage
from skillsleuth.explorer.vocabulary import Vocabulary
from skillsleuth.model.code import CodeTrace
from skillsleuth.model.events import Exploring, Listener, ignore
from skillsleuth.model.project import ScriptedReply
from skillsleuth.model.recording import Coverage, Step, StopReason
from skillsleuth.model.skill import Skill
from skillsleuth.model.transport import Transport
from skillsleuth.model.turn import FaultKind, Turn

LOCAL_TURNS, SLOW_TURNS = 2500, 300
LOCAL_SECONDS, SLOW_SECONDS = 120, 1800
THOROUGH_FACTOR = 8
_AFTER_A_SCOUT = 0.4  # of the turns, at least, are left for the search without snapshots
_SHRINK_TURNS, _SLOW_SHRINK_TURNS = 120, 12


class Strategy(StrEnum):
    DEFAULT = "default"
    PAPER = "paper"


@dataclass(frozen=True, slots=True)
class SearchPlan:
    """Limits left as None take the default for the transport and the strategy.

    `share` scales the default turns and seconds, but not a limit that is given. The first pass,
    over help, stop, cancel and each feature, may use the whole.
    """

    strategy: Strategy = Strategy.DEFAULT
    black_box: bool = False
    thorough: bool = False
    seed: int = 0
    depth: int | None = None
    turns: int | None = None
    seconds: float | None = None
    scripted: Sequence[ScriptedReply] = ()
    share: float = 1.0

    def budget(self, *, slow: bool) -> Budget:
        factor = self.share * (THOROUGH_FACTOR if self.thorough else 1)
        return Budget(
            turns=self.turns or round(factor * (SLOW_TURNS if slow else LOCAL_TURNS)),
            seconds=self.seconds or factor * (SLOW_SECONDS if slow else LOCAL_SECONDS),
            depth=self.depth or self._usual_depth(slow=slow),
        )

    def _usual_depth(self, *, slow: bool) -> int | None:
        if self.strategy is Strategy.PAPER:
            return paper.THOROUGH_DEPTH if self.thorough else paper.DEPTH
        return paper.DEPTH if slow and not self.thorough else None


@dataclass
class Explorer:
    """If `explore` or `confirm` is cut short by an exception, what was seen can still be read."""

    skill: Skill
    transport: Transport
    reader: QuestionReader
    plan: SearchPlan
    persona: Persona
    listener: Listener = ignore
    code: CodeTrace | None = None

    def __post_init__(self) -> None:
        model, plan = self.skill.model, self.plan
        self._black_box = plan.black_box or plan.strategy is Strategy.PAPER
        self._vocabulary = None
        if model and not self._black_box:
            self._vocabulary = Vocabulary(model, self.persona, thorough=plan.thorough)
        self._stop_reason = StopReason.EXHAUSTED
        self._discarded_turns = 0
        self.snapshots_failed = False
        self._begin()

    def explore(self) -> None:
        search = self._search
        try:
            search.run()
        except UnsoundSnapshotError:
            return self._explore_without_snapshots(has_scouted=False)
        except OutOfBudgetError as spent:
            self._stop_reason = spent.reason
        else:
            is_left = search.unexplored() or (isinstance(search, Search) and search.has_given_up)
            done = StopReason.SATURATED if is_left else StopReason.EXHAUSTED
            self._stop_reason = StopReason.DEPTH_BUDGET if search.cut_by_depth else done
        if isinstance(search, Search) and search.is_scouting:
            self._explore_without_snapshots(has_scouted=True)
        return None

    def confirm(self, step: int, shows: Shows) -> bool:
        """Replay a step as a new user, and add the shortest dialogue that still shows its fault.

        False if that proved the snapshots unsound. The skill has then been explored again, and
        the steps have new ids.
        """
        navigator = self._navigator
        navigator.budget = None
        node = navigator.tree.nodes[step]
        try:
            navigator.verify(node)
        except UnsoundSnapshotError:
            search = self._search
            has_scouted = isinstance(search, Search) and search.is_good_scout
            self._explore_without_snapshots(has_scouted=has_scouted)
            return False
        if not any(fault.kind is FaultKind.TIMEOUT for fault in node.turn.faults):
            slow = self.transport.capabilities.slow
            shrink(navigator, node, shows, turns=_SLOW_SHRINK_TURNS if slow else _SHRINK_TURNS)
        return True

    def steps(self) -> tuple[Step, ...]:
        return self._navigator.tree.steps()

    def passing_faults(self) -> Sequence[PassingFault]:
        return self._navigator.retrying.passed

    def intents_by_words(self) -> dict[str, str]:
        """The custom intent that each request was meant for, even if it never got there."""
        return {
            words: move.intent
            for move in self._planner.requests()
            for words in (move.words, self._planner.one_shot(move.words))
            if move.intent
        }

    def coverage(self) -> Coverage:
        tree, model = self._navigator.tree, self.skill.model
        reached = {name for node in tree.nodes for name in node.turn.intents}
        is_known = self.transport.capabilities.sees_intents and tree.nodes
        declared = [intent.name for intent in model.intents] if model and is_known else []
        branches = tuple(self._search.unexplored())
        return Coverage(
            turns=self._discarded_turns + self._navigator.turns,
            states=len(tree.states),
            unexplored=len(branches),
            branches=branches,
            stop_reason=self._stop_reason,
            intents_reached=tuple(sorted(reached)),
            # Alexa answers "go home" herself.
            intents_missed=tuple(sorted(set(declared) - reached - {"AMAZON.NavigateHomeIntent"})),
            code=code_coverage(self.code, self.skill, tree.steps()) if self.code else None,
        )

    def _begin(self, scouted: Sequence[Node] = ()) -> None:
        plan, slow = self.plan, self.transport.capabilities.slow
        is_seen = self.transport.capabilities.sees_calls and not self._black_box
        tree = SkillTree(
            self.reader,
            black_box=self._black_box,
            has_hidden_memory=self.snapshots_failed or not is_seen,
            breadth=THOROUGH_BREADTH if plan.thorough else 1,
        )
        budget = plan.budget(slow=slow)
        if scouted:
            left = max(budget.turns - self._discarded_turns, round(budget.turns * _AFTER_A_SCOUT))
            budget = replace(budget, turns=left)
        code = None if self._black_box else self.code
        self._navigator = navigator = Navigator(self.transport, tree, budget, self._announce, code)
        self._planner = planner = Planner(self.skill, self._vocabulary, plan.scripted)
        whole = replace(plan, share=max(plan.share, 1)).budget(slow=slow)
        self.first_pass = FirstPass(navigator, planner, whole)
        self._search: Search | paper.PaperSearch
        if plan.strategy is Strategy.PAPER:
            navigator.uses_snapshots = False
            self._search = paper.PaperSearch(navigator, planner)
        else:
            navigator.uses_snapshots &= not self.snapshots_failed
            self._search = Search(
                navigator, planner, self.first_pass, plan.seed, plan.thorough, plan.share, scouted
            )

    def _explore_without_snapshots(self, *, has_scouted: bool) -> None:
        """What was seen through unsound snapshots may be what no user could see, so it goes."""
        self.snapshots_failed = True
        self._discarded_turns += self._navigator.turns
        nodes = self._navigator.tree.nodes
        if self.code:
            ran_soundly = {mark for node in nodes if node.replayed for mark in node.turn.ran}
            self.code.reached -= {mark for node in nodes for mark in node.turn.ran} - ran_soundly
        spent = self._stop_reason
        self._begin(nodes if has_scouted else ())
        take_over(self._navigator.tree, nodes, as_scout=has_scouted)
        self.explore()
        if has_scouted and not spent.is_settled:
            self._stop_reason = spent

    def _announce(self, turn: Turn) -> None:
        turns = self._discarded_turns + self._navigator.turns
        states = len(self._navigator.tree.states)
        self.listener(Exploring(turns, states, self._search.waiting, turn.said))
