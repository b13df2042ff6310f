"""Doing once more what a turn did: in the same session, in the next, or some days later."""

from datetime import timedelta

from skillsleuth.explorer.experiments.bench import Bench, opener_of, purpose_of, time_of
from skillsleuth.explorer.tree import Node
from skillsleuth.model.action import twisted, untwisted
from skillsleuth.model.recording import Purpose
from skillsleuth.model.twist import Clock

LONGEST_ROUND = 6
A_DAY_LATER = timedelta(days=1, minutes=5)  # for code that counts dates, and code that counts hours


def round_of(node: Node) -> list[Node]:
    """The turns that it takes to do once more what the node did."""
    before = node.parent.turn if node.parent else node.turn
    is_one_of_a_row = node.turn.intent == before.intent and not before.eliciting  # as in a quiz
    is_visit = node.turn.session_ended and not is_one_of_a_row
    first = opener_of(node) if is_visit else node
    while first.parent and first.parent.turn.eliciting:
        first = first.parent
    return node.path()[first.depth - 1 :]


def plain_words(node: Node) -> str:
    """Its words, without setting the clock back."""
    words, twists = untwisted(node.turn.said)
    return twisted(words, *(twist for twist in twists if not isinstance(twist, Clock)))


def once_more(
    bench: Bench, node: Node, after: Node, words: str = "", later: timedelta | None = None
) -> Node | None:
    """Go on from `after` with the node's round, which ends in other `words` if they are given."""
    navigator, planner, steps = bench.navigator, bench.planner, round_of(node)
    said = [*map(plain_words, steps[:-1]), words or plain_words(node)]
    dialogue = [(each, purpose_of(step, each)) for step, each in zip(steps, said, strict=True)]
    opens = steps[0] is opener_of(node)
    if not opens and (later or after.turn.session_ended):
        dialogue.insert(0, (planner.launch, Purpose.LAUNCH))
    if later:
        plain, twists = untwisted(dialogue[0][0])
        moment = (time_of(after) + later).replace(second=0, microsecond=0)
        dialogue[0] = twisted(plain, *twists, Clock(moment)), dialogue[0][1]
    if (opens or later) and not after.turn.session_ended:
        stop = next(move for move in planner.exits() if move.purpose is Purpose.STOP)
        dialogue.insert(0, (stop.words, Purpose.STOP))
    here: Node | None = after
    for each, purpose in dialogue:
        if here is None or here.turn.threw or navigator.is_too_deep(here):
            return None
        here = navigator.say(here, each, purpose)
    return here
