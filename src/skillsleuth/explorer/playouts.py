"""Playing a quiz, a game or a form through to its end.

Merging folds twelve questions into a few states, so nothing else would get as far as the ending.
A playout keeps to one style of answering, and different styles reach different endings.
"""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from skillsleuth.corpora import load
from skillsleuth.explorer.moves import GUESS
from skillsleuth.explorer.navigator import Navigator
from skillsleuth.explorer.planner import Planner
from skillsleuth.explorer.questions.understanding import QuestionType
from skillsleuth.explorer.states import outcome
from skillsleuth.explorer.tree import Node
from skillsleuth.language.numbers import parse_number
from skillsleuth.language.text import sentences
from skillsleuth.model.recording import Purpose
from skillsleuth.model.scenario import DEFAULT_CLOCK

Style = Callable[[Node], list[str]]  # the replies to try at a node, in order

_ANSWER_ATTRIBUTE = re.compile(r"(?i)answer|correct|solution|target|secret|guess|lie|item|current")
_MOVES_ON = (Purpose.ANSWER, Purpose.INTENT)
_REPEATS = 3  # the very same words, more often than this, mean going round in circles
_OPTIONS = 5
_SLOT_STYLES = 8
_TRIES_A_TURN = 4
_TRIES_TO_WIN = 12

_wording = partial(load.pattern, "explorer/games")


class Playouts:
    def __init__(self, navigator: Navigator, planner: Planner, seed: int, thorough: bool) -> None:
        self._navigator = navigator
        self._planner = planner
        self._random = random.Random(seed)
        self._longest = 300 if thorough else 80
        self._dullest = 100 if thorough else 26
        self._right: dict[str, list[str]] = {}
        self._led_on: dict[str, list[str]] = {}
        self._refused: dict[str, set[str]] = {}
        self._wrong: dict[str, set[str]] = {}
        self._styles: dict[str, Style] = {
            "first": partial(self._nth, 0),
            "win": self._winning,
            "today": self._anniversary,
            **{f"option {n + 1}": partial(self._nth, n) for n in range(1, _OPTIONS)},
            "last": lambda node: self._replies(node)[:_OPTIONS][::-1],
            **{f"random {n + 1}": self._shuffled for n in range(12 if thorough else 3)},
        }

    def styles(self, start: Node) -> list[str]:
        """A personality quiz often has a slot for each ending, so each slot is a style too."""
        slots = dict.fromkeys(slot for reply in self._replies(start) for slot in self._slots(reply))
        return [*self._styles, *(list(slots)[:_SLOT_STYLES] if len(slots) > 1 else ())]

    def notice(self, node: Node, *, is_news: bool) -> None:
        """Learn which replies get anywhere, for states whose question is obscure."""
        if node.parent is None or node.purpose not in _MOVES_ON:
            return
        state = node.parent.state.key
        if node.was_refused:
            self._refused.setdefault(state, set()).add(node.turn.said)
        elif is_news:
            self._led_on.setdefault(state, []).append(node.turn.said)

    def play(self, start: Node, style: str, is_news: Callable[[Node], bool]) -> Node:
        """Returns where it ended. `is_news` is told of every node on the way."""
        # Without snapshots a wrong answer cannot be taken back, only remembered for another go.
        for _ in range(3 if style == "win" and not self._navigator.uses_snapshots else 1):
            known = len(self._right) + sum(map(len, self._wrong.values()))
            end = self._play_once(start, style, is_news)
            if len(self._right) + sum(map(len, self._wrong.values())) == known:
                break
        return end

    def _play_once(self, node: Node, style: str, is_news: Callable[[Node], bool]) -> Node:
        visits: Counter[object] = Counter()
        dull = 0
        for _ in range(self._longest):
            if node.turn.session_ended or dull > self._dullest or self._navigator.is_too_deep(node):
                break
            following = self._advance(node, style)
            if following is None:
                break
            node = following
            dull = 0 if is_news(node) else dull + 1
            visits[outcome(node.seen)] += 1
            if visits[outcome(node.seen)] > _REPEATS:
                break
        if node.turn.session_ended and node.earlier and not self._navigator.is_too_deep(node):
            node = self._navigator.say(node, self._planner.launch, Purpose.LAUNCH) or node
            is_news(node)
        return node

    def _advance(self, node: Node, style: str) -> Node | None:
        """The first reply that the skill takes; when playing to win, the first that is right."""
        accepted = None
        tried: list[str] = []
        choose = self._styles.get(style) or partial(self._favouring, style)
        led_on = self._led_on.get(node.state.key, [])[:2]
        limit = _TRIES_TO_WIN if style == "win" else _TRIES_A_TURN
        while True:
            preferred = choose(node) if len(tried) < limit else []
            reply = next((r for r in (*preferred, *led_on) if r not in tried), None)
            child = reply and self._navigator.say(node, reply, Purpose.ANSWER)
            if not (reply and child):
                break
            tried.append(reply)
            if child.was_refused:
                continue
            was_wrong = self._mark(node, reply, child)
            # The last question of a quiz may be marked only by which ending follows.
            is_in_doubt = was_wrong or child.turn.session_ended
            if not (is_in_doubt and style == "win" and self._navigator.uses_snapshots):
                return child
            accepted = accepted or child
        return accepted

    def _mark(self, node: Node, reply: str, child: Node) -> bool:
        """Remember what the skill thought of a reply. True if it was wrong."""
        question = _question(node)
        feedback = child.seen.heard.replace(child.understood.question, " ")
        verdict = " ".join(sentences(feedback)[:3])
        if _direction(child) or not _wording("blame").search(verdict):
            if _wording("praise").search(verdict):
                self._right[question] = [reply]
            return False
        self._wrong.setdefault(question, set()).add(reply)
        matches = map(_wording("revealed").search, sentences(verdict))
        revealed = [
            match[1] for match in matches if match and not _wording("blame").match(match[1])
        ]
        if revealed and question not in self._right:
            self._right[question] = [self._planner.phrase(answer) for answer in revealed]
        return True

    def _replies(self, node: Node) -> list[str]:
        answers = self._planner.answers(node)
        replies = [move for move in answers if move.purpose is Purpose.ANSWER]
        options = [move.words for move in replies if move.kind != GUESS]
        # What was refused at this question once is likely to be again.
        refused = self._refused.get(node.state.key, ())
        options = [reply for reply in options if reply not in refused]
        others = (move.words for move in replies if move.words not in refused)
        return options if len(options) > 1 else list(others)

    def _nth(self, index: int, node: Node) -> list[str]:
        replies = self._replies(node)
        # "No" usually leaves the game.
        if not replies or node.understood.question_type is QuestionType.BINARY:
            return replies
        start = index % len(replies)
        return replies[start:] + replies[:start]

    def _favouring(self, slot: str, node: Node) -> list[str]:
        return sorted(self._replies(node), key=lambda reply: slot not in self._slots(reply))

    def _slots(self, reply: str) -> list[str]:
        vocabulary = self._planner.vocabulary
        return [".".join(slot) for slot in vocabulary.slots_for(reply)] if vocabulary else []

    def _shuffled(self, node: Node) -> list[str]:
        replies = self._replies(node)[:_OPTIONS]
        if node.understood.question_type is not QuestionType.BINARY:
            self._random.shuffle(replies)
        return replies

    def _anniversary(self, node: Node) -> list[str]:
        """Dates are answered with today's, the boundary where birthdays and deadlines fire."""
        asked, today = node.understood.question.lower(), DEFAULT_CLOCK
        month = f"{today:%B}"
        if re.search(r"\bmonth\b", asked):
            return [month, *self._replies(node)]
        if re.search(r"\bday\b", asked):
            return [f"{today.day}th", *self._replies(node)]
        if re.search(r"\b(birthday|date|when)\b", asked):
            return [f"{month} {today.day}th", *self._replies(node)]
        return self._replies(node)

    def _winning(self, node: Node) -> list[str]:
        question = _question(node)
        guess = _bisection(node)
        hinted = [*([] if guess is None else [str(guess)]), *self._hints(node.seen.attributes)]
        if node.understood.question_type is QuestionType.BINARY:
            hinted = []
        likeliest = [*self._right.get(question, ()), *map(self._planner.phrase, hinted)]
        replies = likeliest + self._replies(node)
        return sorted(replies, key=lambda reply: reply in self._wrong.get(question, ()))

    def _hints(self, attributes: Any, name: str = "", depth: int = 0) -> Iterator[str]:
        """A skill has to keep the right answer somewhere, and that is usually its session."""
        vocabulary = self._planner.vocabulary
        if isinstance(attributes, dict) and depth < 3:
            for key, value in attributes.items():
                yield from self._hints(value, f"{name}.{key}", depth + 1)
        elif vocabulary and type(attributes) in (str, int):
            is_hint = _ANSWER_ATTRIBUTE.search(name) and vocabulary.slots_for(str(attributes))
            yield from [str(attributes)] if is_hint else []


def _question(node: Node) -> str:
    """What is asked, wherever in the quiz it comes."""
    return _wording("question_number").sub("", " ".join(sentences(node.understood.question)))


def _guessed(node: Node) -> int | None:
    digits = re.search(r"\d{1,9}", node.turn.said)
    return int(digits[0]) if digits else parse_number(node.turn.said)


def _direction(node: Node) -> int:
    """+1 if the skill wants a higher number than the one just said, -1 if lower, else 0."""
    if _guessed(node) is None:
        return 0
    lower, higher = (_wording(hint).search(node.seen.heard) for hint in ("lower", "higher"))
    first = min(filter(None, (lower, higher)), key=lambda match: match.start(), default=None)
    return 0 if first is None else 1 if first is higher else -1


def _bisection(node: Node) -> int | None:
    """The middle of what a guessing game's hints have left open."""
    low, high, hinted = 0, None, True
    for earlier in node.lineage():
        guess, direction = _guessed(earlier), _direction(earlier) if hinted else 0
        if guess is not None and direction > 0:
            low = max(low, guess + 1)
        elif guess is not None and direction < 0:
            high = guess - 1 if high is None else min(high, guess - 1)
        else:
            hinted = False
            if bounds := earlier.understood.number_range:
                low, high = max(low, bounds[0]), bounds[1] if high is None else high
                break
    if not _direction(node):
        return None
    return max(2 * low, 50) if high is None else (low + high) // 2
