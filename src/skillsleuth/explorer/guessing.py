"""Finding a secret number, in any language: it lies where the skill's answer changes."""

from skillsleuth.corpora.questions import game_wording
from skillsleuth.explorer.navigator import Navigator
from skillsleuth.explorer.novelty import masked
from skillsleuth.explorer.planner import Planner
from skillsleuth.explorer.tree import Node
from skillsleuth.model.interaction import FALLBACK_INTENT
from skillsleuth.model.recording import Purpose

_USUAL_RANGE = 1, 1000
_FEWEST = 6  # numbers, or they are the options of a quiz


def bisect(navigator: Navigator, planner: Planner, start: Node) -> None:
    """Snapshots take each guess back, so that no limit on tries gets in the way."""
    ranges = (node.understood.number_range for node in start.lineage())
    low, high = next(filter(None, ranges), _USUAL_RANGE)
    asks_a_number = any(char.isdigit() for m in planner.answers(start) for char in m.words)
    if high - low < _FEWEST or not asks_a_number:
        return
    here: Node | None = start

    def answer_to(number: int) -> object:
        nonlocal here
        at = start if navigator.uses_snapshots else here
        if at is None or at.turn.session_ended or navigator.is_too_deep(at):
            return None
        here = navigator.say(at, planner.phrase(str(number)), Purpose.ANSWER)
        if here is None or here.seen.intent == FALLBACK_INTENT:
            return None
        return _gist(here, planner.skill.locale)

    below = answer_to(low)
    above = below and answer_to(high)
    while above not in (None, below) and high - low > 1:
        middle = (low + high) // 2
        if (answer := answer_to(middle)) == below:
            low = middle
        else:
            high, above = middle, answer


def _gist(node: Node, locale: str) -> object:
    """Without lines, a hint is surer than the whole text, whose wording may be drawn at random."""
    heard = node.seen.heard
    hints = [bool(game_wording(way, locale).search(heard)) for way in ("lower", "higher")]
    return node.seen.ran or (hints if sum(hints) == 1 else masked(heard))
