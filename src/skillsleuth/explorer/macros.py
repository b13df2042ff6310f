"""Fixed runs of several turns, for behaviour that no single new move would reach."""

from collections.abc import Iterable

from skillsleuth.explorer.navigator import Navigator
from skillsleuth.explorer.tree import Node
from skillsleuth.model.action import Wordless, action_of, spelled
from skillsleuth.model.recording import Purpose

_REPEATS = 10
_DAYS = 7


def repeat(navigator: Navigator, node: Node) -> None:
    """Say the same again and again, for whatever happens at the fifth item or the last life."""
    last: Node | None = node
    for _ in range(_REPEATS):
        if last and last.turn.session_ended == node.turn.session_ended:
            last = _say_all(navigator, last, [(node.turn.said, node.purpose)])


def return_daily(navigator: Navigator, node: Node, launch: str) -> None:
    """Come back twice on the same day, then on each day of a week."""
    visit = [(launch, Purpose.LAUNCH), (spelled(Wordless.SILENCE), Purpose.SILENCE)]
    week = [(spelled(Wordless.NEXT_DAY), Purpose.INTENT), (launch, Purpose.LAUNCH)] * _DAYS
    _say_all(navigator, node, [*visit, *visit, visit[0], *week])


def refuse_permissions(navigator: Navigator, node: Node) -> None:
    """Go the same way as a user who answered the permission request otherwise."""
    dialogue = [(step.turn.said, step.purpose) for step in node.path()]
    for scenario in navigator.capabilities.scenarios:
        if scenario.consent is not node.scenario.consent:
            _say_all(navigator, navigator.tree.root(scenario), dialogue)


def _say_all(
    navigator: Navigator, start: Node, dialogue: Iterable[tuple[str, Purpose]]
) -> Node | None:
    node: Node | None = start
    for words, purpose in dialogue:
        if node is None or node.turn.threw or navigator.is_too_deep(node):
            return None
        if not (action_of(words) is Wordless.SILENCE and node.turn.session_ended):
            node = navigator.say(node, words, purpose)
    return node
