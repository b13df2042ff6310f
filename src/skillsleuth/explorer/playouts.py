"""Playing a quiz, a game or a form through to its end.

Merging folds twelve questions into a few states, so nothing else would get as far as the ending.
A playout keeps to one style of answering, and different styles reach different endings.
"""

import random
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from typing import Any

from skillsleuth.corpora.questions import game_wording, section
from skillsleuth.corpora.slots import day_in_words, month_in_words
from skillsleuth.explorer.frontier import ALWAYS, Frontier, QueuedMove
from skillsleuth.explorer.guessing import bisect
from skillsleuth.explorer.moves import GUESS, Cost, Macro, Move
from skillsleuth.explorer.navigator import Navigator
from skillsleuth.explorer.novelty import outcome
from skillsleuth.explorer.planner import Planner
from skillsleuth.explorer.questions.understanding import QuestionType
from skillsleuth.explorer.states import State
from skillsleuth.explorer.tree import Node
from skillsleuth.language.text import sentences, words
from skillsleuth.model.recording import Purpose
from skillsleuth.model.scenario import DEFAULT_CLOCK

Style = Callable[[Node], list[str]]  # the replies to try at a node, in order

_MOVES_ON = (Purpose.ANSWER, Purpose.INTENT)
_FORM_STYLES = ("first", "last", "option 2", "random 1", "random 2", "random 3")
_BISECT, _WIN, _SIDE, _TODAY = "bisect", "win", "side", "today"
_REPEATS = 3  # the very same turn, more often than this, means going round in circles
_STAYS = 12  # in one state
_OPTIONS = 5
_HINTS = 6
_MOST_GAMES = 24
_TRIES_A_TURN = 4
_TRIES_TO_WIN = 12
_PATIENCE = 3


class Playouts:
    def __init__(
        self, navigator: Navigator, planner: Planner, frontier: Frontier, seed: int, thorough: bool
    ) -> None:
        self._navigator = navigator
        self._planner = planner
        self._wording = partial(game_wording, locale=planner.skill.locale)
        self._frontier = frontier
        self._untaken = frontier.untaken
        self._random = random.Random(seed)
        self._longest = 300 if thorough else 80
        self._dullest = 100 if thorough else 26
        self._games: set[object] = set()
        self._right: dict[str, list[str]] = {}
        self._led_on: dict[State, list[str]] = {}
        self._refused: dict[State, set[str]] = {}
        self._wrong: dict[str, set[str]] = {}
        self._styles: dict[str, Style] = {
            "first": partial(self._nth, 0),
            _WIN: self._winning,
            **{f"option {n + 1}": partial(self._nth, n) for n in range(1, _OPTIONS)},
            "last": lambda node: self._replies(node)[:_OPTIONS][::-1],
            **{f"random {n + 1}": self._shuffled for n in range(12 if thorough else 3)},
        }

    def notice(self, node: Node) -> None:
        """Learn which replies get anywhere. Queue playouts where a form or a loop begins."""
        parent = node.parent
        if parent is None or node.purpose not in (*_MOVES_ON, Purpose.ONE_SHOT, Purpose.LAUNCH):
            return
        if node.was_refused:
            self._refused.setdefault(parent.state, set()).add(node.turn.said)
            return
        if node.news and node.purpose in _MOVES_ON:
            self._led_on.setdefault(parent.state, []).append(node.turn.said)
        intent = node.seen.intent or ""
        if node.seen.eliciting and not parent.seen.eliciting:
            self._queue(node, intent, intent, _FORM_STYLES)
        elif (node.state is not parent.state or node.news) and (start := _start_of_loop(node)):
            # One intent may take the answers of several games, each with attributes of its own.
            game = intent or node.understood.question_type, frozenset(node.seen.attributes)
            if game not in self._games:
                self._queue(start, game, intent, self._styles_for(start))
        if (
            node.news
            and not self._untaken.sees_lines
            and self._wording("birthday").search(node.question)
        ):
            self._queue(node, _TODAY, intent, [_TODAY])

    def play(self, start: Node, style: str, intent: str) -> None:
        if style == _BISECT:
            return bisect(self._navigator, self._planner, start)
        if style.startswith(_SIDE):
            for marks in self._sides(start, intent)[int(style[-1]) :][:1]:
                self._play_once(start, partial(self._keep_to, marks, intent, []), 2)
            return None
        # Without snapshots a wrong answer cannot be taken back, only remembered for another go.
        for _ in range(3 if style == _WIN and not self._navigator.uses_snapshots else 1):
            known = len(self._right) + sum(map(len, self._wrong.values()))
            self._play_once(start, partial(self._advance, style), 2 if style == _WIN else 1)
            if len(self._right) + sum(map(len, self._wrong.values())) == known:
                break
        return None

    def _styles_for(self, start: Node) -> list[str]:
        has_sides = self._navigator.uses_snapshots and start.seen.ran
        sides = [f"{_SIDE} {n}" for n in range(_OPTIONS) if has_sides]
        return [_BISECT, *sides, *self._styles]

    def _queue(self, start: Node, game: Hashable, intent: str, styles: Iterable[str]) -> None:
        if game in self._games or len(self._games) >= _MOST_GAMES:
            return
        self._games.add(game)
        for rank, style in enumerate(styles):
            cost = Cost.HELP if style == _BISECT else Cost.PLAYOUT + rank / 20
            move = Move("", Purpose.ANSWER, cost, style, macro=Macro.PLAY, topic=intent)
            patience = ALWAYS if style.startswith((_BISECT, _SIDE)) else _PATIENCE
            is_main = patience == ALWAYS or style in ("first", _WIN, _TODAY)
            fate = Macro.PLAY, is_main and (intent or game)
            self._frontier.push(QueuedMove(start, move, fate, patience, 2, exact=True))

    def _play_once(self, node: Node, advance: Callable[[Node], Node | None], tries: int) -> None:
        """`tries` is about how many turns a step takes."""
        visits: Counter[object] = Counter()
        navigator = self._navigator
        dull, last_news = 0, navigator.turns
        for _ in range(self._longest):
            if node.turn.session_ended or dull > self._dullest or navigator.is_too_deep(node):
                break
            if (following := advance(node)) is None:
                break
            node = following
            last_news = navigator.turns if node.news else last_news
            dull = (navigator.turns - last_news) // tries
            exactly = outcome(node.seen), node.memory.counts
            visits.update((exactly, node.state))
            if visits[exactly] > _REPEATS or visits[node.state] > _STAYS:
                break
        if node.turn.session_ended and node.memory.stored and not navigator.is_too_deep(node):
            navigator.say(node, self._planner.launch, Purpose.LAUNCH)

    def _sides(self, start: Node, intent: str) -> list[frozenset[int]]:
        """The lines that only some answers run, such as those for right and for wrong."""
        runs = dict.fromkeys(child.seen.ran for _, child in self._answered(start, intent, []))
        common = frozenset.intersection(*runs) if runs else frozenset()
        own = (ran.difference(*(other for other in runs if other is not ran)) for ran in runs)
        return [marks or ran - common for marks, ran in zip(own, runs, strict=True) if ran - common]

    def _keep_to(
        self, marks: frozenset[int], intent: str, lucky: list[str], at: Node
    ) -> Node | None:
        """The answer that runs most of these lines. `lucky` names the source of the last one."""
        best, runs = None, set()
        for source, child in self._answered(at, intent, lucky):
            if best is None or len(child.seen.ran & marks) > len(best.seen.ran & marks):
                best, lucky[:] = child, [source]
            runs.add(child.seen.ran)
            if marks <= child.seen.ran or (len(runs) > 1 and best.seen.ran & marks):
                break
        return best

    def _answered(self, node: Node, intent: str, lucky: list[str]) -> Iterator[tuple[str, Node]]:
        """Each reply's source is the place of an option, or the name of an attribute."""
        untaken = self._untaken
        replies = [r for r in self._replies(node) if untaken.request_of(r) in ("", intent)]
        tries = {str(rank): reply for rank, reply in enumerate(replies[:_OPTIONS])}
        tries |= self._hints(node)
        for source in sorted(tries, key=lambda source: source not in lucky):
            child = self._navigator.say(node, tries[source], Purpose.ANSWER)
            if child and child.seen.intent == intent and not child.turn.threw:
                yield source, child

    def _advance(self, style: str, node: Node) -> Node | None:
        """The first reply that the skill takes; when playing to win, the first that is right."""
        accepted = None
        tried: list[str] = []
        choose = self._anniversary if style == _TODAY else self._styles[style]
        led_on = self._led_on.get(node.state, [])[:2]
        limit = _TRIES_TO_WIN if style == _WIN else _TRIES_A_TURN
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
            if not (is_in_doubt and style == _WIN and self._navigator.uses_snapshots):
                return child
            accepted = accepted or child
        return accepted

    def _mark(self, node: Node, reply: str, child: Node) -> bool:
        """Remember what the skill thought of a reply. True if it was wrong."""
        question = self._question(node)
        feedback = child.seen.heard.replace(child.understood.question, " ")
        verdict = " ".join(sentences(feedback)[:3])
        if not self._wording("blame").search(verdict):
            if self._wording("praise").search(verdict):
                self._right[question] = [reply]
            return False
        self._wrong.setdefault(question, set()).add(reply)
        matches = map(self._wording("revealed").search, sentences(verdict))
        named = (match[match.lastindex or 0] for match in matches if match)
        revealed = [answer for answer in named if not self._wording("blame").match(answer)]
        if revealed and question not in self._right:
            self._right[question] = [self._planner.phrase(answer) for answer in revealed]
        return True

    def _question(self, node: Node) -> str:
        """What is asked, wherever in the quiz it comes."""
        asked = " ".join(sentences(node.understood.question))
        return self._wording("question_number").sub("", asked)

    def _replies(self, node: Node) -> list[str]:
        answers = self._planner.answers(node)
        replies = [move for move in answers if move.purpose is Purpose.ANSWER]
        options = [move.words for move in replies if move.kind != GUESS]
        # What was refused at this question once is likely to be again.
        refused = self._refused.get(node.state, ())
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

    def _shuffled(self, node: Node) -> list[str]:
        replies = self._replies(node)[:_OPTIONS]
        if node.understood.question_type is not QuestionType.BINARY:
            self._random.shuffle(replies)
        return replies

    def _anniversary(self, node: Node) -> list[str]:
        """Dates are answered with today's, the boundary where birthdays and deadlines fire."""
        asked, today = node.understood.question.lower(), DEFAULT_CLOCK
        locale = self._planner.skill.locale
        day = section("games", locale).get("day_of_month", "{}").format(today.day)
        dates = {
            "month": month_in_words(today, locale),
            "day": day,
            "birthday": day_in_words(today, locale).replace(str(today.day), day),
        }
        fitting = [date for name, date in dates.items() if self._wording(name).search(asked)]
        return fitting[:1] + self._replies(node)

    def _winning(self, node: Node) -> list[str]:
        question = self._question(node)
        replies = [
            *self._right.get(question, ()),
            *self._hints(node).values(),
            *self._replies(node),
        ]
        return sorted(replies, key=lambda reply: reply in self._wrong.get(question, ()))

    def _hints(self, node: Node) -> dict[str, str]:
        """A skill has to keep the right answer somewhere, and that is usually its session."""
        vocabulary = self._planner.vocabulary
        if not vocabulary or node.understood.question_type is QuestionType.BINARY:
            return {}
        held = [pair for pair in _scalars(node.seen.attributes) if vocabulary.slots_for(pair[1])]
        # A score or the number of the question is small, and an operand has been spoken.
        held.sort(key=lambda pair: (pair[1] in words(node.seen.heard), pair[1] in ("0", "1")))
        return {name: self._planner.phrase(value) for name, value in held[:_HINTS]}


def _scalars(value: Any, name: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, dict) and name.count(".") < 3:
        for key, item in value.items():
            yield from _scalars(item, f"{name}.{key}")
    elif type(value) in (str, int):
        yield name, str(value)


def _start_of_loop(node: Node) -> Node | None:
    """Where answering began to lead to more of the same."""
    for later in node.lineage():
        earlier = later.parent
        if earlier is None or earlier.turn.session_ended or later.purpose is not Purpose.ANSWER:
            break
        if earlier.is_like(node) or earlier.state is node.state:
            before, after = earlier.seen, node.seen
            has_moved = (before.heard, before.attributes) != (after.heard, after.attributes)
            return earlier if has_moved else None
    return None
