"""Holds a session again at the dates and hours that the code looks out for.

The clock is set as the session opens, and only ever forwards, as it would be for a user.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import chain, islice, product

from skillsleuth.corpora.builtins import slot_examples
from skillsleuth.corpora.conditions import calendar_parts, means
from skillsleuth.corpora.packs import DEFAULT_LANGUAGE
from skillsleuth.explorer.experiments.bench import (
    Bench,
    Streak,
    opener_of,
    time_of,
    with_twist,
    words_in,
)
from skillsleuth.explorer.experiments.rounds import A_DAY_LATER, LONGEST_ROUND, once_more, round_of
from skillsleuth.explorer.tree import Node
from skillsleuth.language.lexicon import lexicon_for
from skillsleuth.model.conditions import Check
from skillsleuth.model.twist import Clock

_SHARE = 0.16
_FOR_A_GUARD = 48
_NODES_A_GUESS = 2
_NOON = 12  # the date is then the same from California to Sydney
_BEHIND_UTC = (0, 7, 8)  # Lambda's hours, and the device's in summer and in winter
_HOUR, _DAY = timedelta(hours=1), timedelta(days=1)
# For time since the last visit, and for a guard that we cannot read.
_LATER = (3 * _HOUR, 35 * _HOUR, 8 * _DAY + 11 * _HOUR, 101 * _DAY - 7 * _HOUR, 400 * _DAY)
_RANGES = {"month": range(1, 13), "day": range(1, 32), "weekday": range(7), "hour": range(24)}
_NUMERIC_DATE = re.compile(r"(?:(\d{4})[-/])?(\d\d?)[-/.](\d\d?)(?:[-/.](\d{4})|[T ][\d:.Z+-]+)?")


class Moments:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._allowance = bench.allowance(_SHARE)
        self._tried: set[object] = set()
        self._guessed: dict[str, set[Node]] = {}
        # Code names dates in the default language, whatever the skill speaks.
        self._locales = list(dict.fromkeys([bench.planner.skill.locale, DEFAULT_LANGUAGE]))
        types = product(("AMAZON.Month", "AMAZON.DayOfWeek"), self._locales)
        names = [name.lower() for each in types for name in slot_examples(*each)]
        # A date that is only read out is no news.
        self._known: set[object] = {*names, *(name[:3] for name in names)}
        self._known |= words_in(" ".join(names))

    def trials(self) -> Iterator[object]:
        return self._allowance.spend(self._trials())

    def _trials(self) -> Iterator[object]:
        bench, code = self._bench, self._bench.code
        for check in (*bench.lookups(), *bench.shut_checks()):
            for node in self._new_nodes(check):
                visits = self._visit(node, self._for_check(check, node))
                for trial in chain(self._come_back(check, node), visits):
                    yield trial
                    if check in code.arms and not code.is_shut(check):
                        break
        for check in code.conditions.readings:
            for node in self._new_nodes(check):
                now = time_of(node)
                yield from self._visit(node, self._dates_in(_told(node), now))
                for part in sorted(calendar_parts(check.clue.about)):
                    if self._may_guess(part, node):
                        yield from self._visit(node, _round(part, now), until_dry=part != "weekday")

    def _come_back(self, check: Check, node: Node) -> Iterator[object]:
        """Where the time is compared with what was stored, as for a daily streak."""
        unspelt = (each for each in check.clue.comparisons if not each.values)
        is_timed = any(means("clock", *each.about) for each in unspelt)
        can_return = node.wrote and len(round_of(node)) <= LONGEST_ROUND
        if is_timed and can_return and self._may_guess("return", node):
            yield once_more(self._bench, node, node, later=A_DAY_LATER)

    def _for_check(self, check: Check, node: Node) -> Iterator[datetime]:
        """Those that it names; then, if it is beyond us, a few others."""
        now, clue = time_of(node), check.clue
        values = (_as_text(value) for each in clue.comparisons for value in each.values)
        named = self._dates_in([*values, *sorted(clue.about)], now)
        yield from islice(chain(named, _fitting(check, now)), _FOR_A_GUARD)
        is_timed = any(means("clock", *each.about) for each in clue.comparisons)
        if is_timed and check in self._bench.code.arms and self._may_guess("guard", node):
            yield from self._dates_in(_told(node), now)
            yield from (now + later for later in _LATER)

    def _may_guess(self, subject: str, node: Node) -> bool:
        """Moments that the code does not name are tried at a few nodes only."""
        nodes = self._guessed.setdefault(subject, set())
        if len(nodes) < _NODES_A_GUESS + 2 * (subject == "guard"):
            nodes.add(node)
        return node in nodes

    def _new_nodes(self, check: Check) -> Iterator[Node]:
        """The plainest of a first visit, and of a later one."""
        for node in self._bench.nodes_at(check.at) if means("clock", *check.clue.about) else ():
            if (kind := (check, opener_of(node).depth > 1)) not in self._tried:
                self._tried.add(kind)
                yield node

    def _visit(
        self, node: Node, moments: Iterable[datetime], *, until_dry: bool = False
    ) -> Iterator[object]:
        opener, streak = opener_of(node), Streak(self._known)
        streak.note(node.turn)
        for moment in moments:
            if until_dry and streak.is_dry:
                return
            is_new = (trial := (node.turn.ran, moment)) not in self._tried
            self._tried.add(trial)
            if is_new:
                words = with_twist(opener, Clock(moment.replace(second=0, microsecond=0)))
                yield self._bench.again(opener, words, node, streak)
            else:
                streak.note(None)

    def _dates_in(self, texts: Iterable[str], now: datetime) -> Iterator[datetime]:
        """Each date that is still to come; and the day after one that may be a deadline."""
        for text in dict.fromkeys(texts):
            for year, month, day in self._read_date(text.lower()):
                with suppress(ValueError, OverflowError):
                    if (moment := datetime(year, month, day, _NOON, tzinfo=UTC)) > now:
                        yield from (moment, moment + 2 * _DAY)
                        break
                if yearly := _next(now, {"month": month, "day": day}):
                    yield yearly
                    break

    def _read_date(self, text: str) -> list[tuple[int, int, int]]:
        """The ways to read it, the likeliest first. A year of 0 is none."""
        if numeric := _NUMERIC_DATE.fullmatch(text.upper()):
            year, one, two = int(numeric[1] or numeric[4] or 0), int(numeric[2]), int(numeric[3])
            return [(year, one, two), (year, two, one)][:: -1 if "." in text[:3] else 1]
        if re.fullmatch(r"(0?\d|1[0-2])[0-3]\d", text):
            return [(0, int(text[:-2]), int(text[-2:]))]
        for locale in self._locales:
            tokens = list(lexicon_for(locale).scan(text[:40], {"month", "cardinal", "ordinal"}))
            months = [token.value for token in tokens if token.role == "month"]
            days = [token.value for token in tokens if 0 < len(token.text) <= 2]
            if months and days:
                year = max(token.value for token in tokens if token.text)
                return [(year * (year > 1000), months[0], days[0])]
        return []


def _told(node: Node) -> list[str]:
    """What the user has said that may be a date, such as a birthday: whole, or in pieces."""
    filled = [each.turn.slots.values() for each in node.lineage()]
    return [text for values in filled for text in (*values, " ".join(values))]


def _as_text(value: str | float) -> str:
    return value if isinstance(value, str) else f"{value:.0f}"


def _round(part: str, now: datetime) -> Iterable[datetime]:
    """Moments that take this part of the date through its values, the first few far apart."""
    match part:
        case "hour":
            return (now + 7 * step % 24 * _HOUR for step in range(1, 24))
        case "weekday" | "day":
            return (now + days * _DAY for days in range(1, 7 if part == "weekday" else 62))
        case "month" | "month_from_zero":
            months = ((now.month + 5 * step - 1) % 12 + 1 for step in range(1, 12))
            return filter(None, (_next(now, {"month": month, "day": 1}) for month in months))
    return (now + later for later in (_LATER[1::2] if part == "whole" else _LATER[-1:]))


def _fitting(check: Check, now: datetime) -> Iterator[datetime]:
    """Moments at and beside the numbers that the check compares the parts of the date with."""
    wanted: dict[str, list[int]] = {}
    for comparison in check.clue.comparisons:
        parts = calendar_parts(comparison.about) - {"whole"}
        if len(parts) == 1 and means("clock", *comparison.about):
            [part] = parts
            texts = map(_as_text, comparison.values)
            numbers = [int(t) + (part == "month_from_zero") for t in texts if _is_number(t)]
            steps = (0, 1, -1) if comparison.is_order else (0,)
            found = [number + step for step in steps for number in numbers]
            wanted.setdefault(part.removesuffix("_from_zero"), []).extend(found)
    if "weekday" in wanted:  # each library numbers them in its own way
        wanted["weekday"] = []
    if "hour" in wanted:
        wanted["hour"] = [hour + behind for behind in _BEHIND_UTC for hour in wanted["hour"]]
    parts_in_order = sorted(wanted, key=lambda part: part != "hour")
    choices = (dict.fromkeys(wanted[part] or [*_RANGES.get(part, ())]) for part in parts_in_order)
    for values in islice(product(*choices), 4 * _FOR_A_GUARD * bool(wanted)):
        yield from filter(None, [_next(now, dict(zip(parts_in_order, values, strict=True)))])


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"[0-9]{1,4}", text))


def _next(now: datetime, wanted: dict[str, int]) -> datetime | None:
    """The first such moment after this one. An hour past 23 is early on the next day."""
    midnight = now.replace(hour=0, minute=0, second=0, microsecond=0)
    if now.year < wanted.get("year", 0) < now.year + 100:
        midnight = midnight.replace(year=wanted["year"], month=1, day=1)
    is_past = wanted.get("year", now.year) < now.year
    if is_past or any(wanted.get(part, 1) not in _RANGES[part] for part in ("month", "day")):
        return None
    for days in range(4 * 366):
        day = midnight + days * _DAY
        has = {"year": day.year, "month": day.month, "day": day.day, "weekday": day.weekday()}
        moment = day + wanted.get("hour", _NOON) * _HOUR
        if moment > now and all(has.get(part, value) == value for part, value in wanted.items()):
            return moment
    return None
