"""Why some code never ran, in a clause that is true of all that was tried."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from skillsleuth.corpora.conditions import depended_on, means
from skillsleuth.explorer.code_map import CodeMap
from skillsleuth.files.json_shapes import as_text, dig
from skillsleuth.language.text import first_few
from skillsleuth.model.conditions import Check, Region, RegionKind, Spot
from skillsleuth.model.interaction import InteractionModel
from skillsleuth.model.turn import INVENTED_REPLY, LINKED_DOCUMENT, FaultKind, Turn

_NAME = re.compile(r"[^\W\d][\w. -]{0,79}")


class Reasons:
    """A reason is empty where none is sure."""

    def __init__(
        self, code: CodeMap, model: InteractionModel | None, turns: Sequence[Turn]
    ) -> None:
        self._code = code
        self._model = model
        self._reached = code.trace.reached
        self._loaded = {code.trace.marks[number].file for number in self._reached}
        self._by_marks: defaultdict[frozenset[int], list[Turn]] = defaultdict(list)
        self._sent: defaultdict[str, list[Turn]] = defaultdict(list)
        self._at_mark: dict[int | None, list[Turn]] = {}
        self._known: dict[Region, str] = {}
        faults = [fault for turn in turns for fault in turn.faults if fault.is_failure]
        self._has_thrown = any(fault.kind is FaultKind.EXCEPTION for fault in faults)
        answered = (turn for turn in turns if turn.payloads and not turn.threw)
        self._never_began = any(fault.at_load for fault in faults) and not any(answered)
        for turn in turns:
            self._by_marks[turn.ran].append(turn)
            for request in (payload.request for payload in turn.payloads):
                for name in (request.get("type"), dig(request, "intent.name")):
                    self._sent[as_text(name)].append(turn)

    def handler_of(self, mark: int) -> str:
        """The name of the handler that holds it, if the rest of its file ran."""
        region = self._region_of(mark)
        is_loaded = self._code.trace.marks[mark].file in self._loaded and not self._never_began
        return region.name if is_loaded and region and region.kind is RegionKind.HANDLER else ""

    def _region_of(self, mark: int) -> Region | None:
        """The widest one around it that was never entered."""
        shut = [region for region in self._code.around(mark) if not self._code.was_entered(region)]
        return shut[-1] if shut else None

    def why(self, number: int) -> str:
        mark = self._code.trace.marks[number]
        if self._never_began:
            return "the skill failed as it loaded"
        if mark.file not in self._loaded:
            return "this file was never loaded"
        if (region := self._region_of(number)) is None:
            return self._stopped_before(Spot(mark.file, mark.line, mark.column))
        if region not in self._known:
            self._known[region] = ""  # for functions that call each other
            self._known[region] = self._why_shut(region)
        return self._known[region]

    def _why_shut(self, region: Region) -> str:
        if region.kind is RegionKind.HANDLER:
            return self._of_handler(region)
        if region.name:
            return self._of_named(region)
        if region.kind is RegionKind.DEAD:
            return "it follows a return or a throw"
        if region.kind is RegionKind.CATCH:
            return "it handles an error that never came"
        check, start = region.check, region.start
        spot = check.at if check and check.at else start._replace(column=start.column - 1)
        if (mark := self._code.mark_at(spot)) is not None and mark not in self._reached:
            return self._stopped_before(spot)
        turns = self._turns_at(mark)
        if check is None:  # a function without a name
            return f"it waits on {gap}" if (gap := _gap_of(turns)) else "it was never called"
        arms = self._code.arms[check]
        is_decided = any(map(self._code.was_entered, arms))
        if not is_decided and (len(arms) > 1 or _always_failed(turns, spot)):
            return self._stopped_before(spot)
        return self._unmet(region) or _of_check(check, region.kind, turns)

    def _of_named(self, region: Region) -> str:
        if region.kind is RegionKind.CATCH:
            if self._is_unregistered(region):
                return f"`{region.name}` is never registered"
            if self._has_thrown:
                return "it took none of the errors that came"
            return "it handles an error that never came"
        if region.uses is None:
            return f"`{region.name}` was never called"
        uses = [spot for spot in region.uses if not region.start <= spot < region.end]
        if not uses:
            return f"nothing calls `{region.name}` by name"
        marks = [self._code.mark_at(spot) for spot in uses]
        callers = {mark for mark in marks if mark is not None and mark not in self._reached}
        if len(callers) < len(set(marks)):
            return f"`{region.name}` was never called"
        reasons = {self.why(mark) for mark in callers}
        # One that quotes the caller's code, or speaks of its file, would mislead here.
        if len(reasons) == 1 and (shared := reasons.pop()).startswith(("the model", "Alexa")):
            return shared
        return f"only code that never ran calls `{region.name}`"

    def _of_handler(self, region: Region) -> str:
        check = region.check
        gate = self._code.mark_at(check.at) if check else None
        if self._is_unregistered(region) and gate not in self._reached:
            return f"`{region.name}` is never registered"
        if unmet := self._unmet(region):
            return unmet
        names = min(region.needs, key=self._times_sent, default=frozenset())
        turns = [turn for name in names for turn in self._sent.get(name, ())]
        if check and gate in self._reached and (not turns or any(gate in t.ran for t in turns)):
            at_gate = self._turns_at(gate)
            if check.at and _always_failed(at_gate, check.at):
                return self._stopped_before(check.at)
            return _of_check(check, RegionKind.THEN, at_gate)
        if turns and not all(turn.threw for turn in turns):
            return f"another handler takes every {_either(names & self._sent.keys())}"
        return "no request ever came to it"

    def _is_unregistered(self, handler: Region) -> bool:
        """That nothing names it proves nothing where another ran unnamed, as by `Object.values`."""
        regions = self._code.conditions.regions
        unnamed = (r for r in regions if r.kind is RegionKind.HANDLER and r.uses == ())
        return handler.uses == () and not any(map(self._code.was_entered, unnamed))

    def _times_sent(self, names: frozenset[str]) -> int:
        return sum(len(self._sent.get(name, ())) for name in names)

    def _unmet(self, region: Region) -> str:
        unsent = [names for names in region.needs if not self._times_sent(names)]
        for names in unsent:
            is_intent = not means("request_type", *names)
            if is_intent and self._model and not any(map(self._model.intent, names)):
                return f"the model has no {_either(names)}"
        # An intent says more than "IntentRequest" does.
        return f"Alexa never sent {_either(unsent[-1])}" if unsent else ""

    def _stopped_before(self, spot: Spot) -> str:
        last = next((mark for mark in self._code.before(spot) if mark in self._reached), None)
        if last is None:
            return ""
        turns, mark = self._turns_at(last), self._code.trace.marks[last]
        turns = [turn for turn in turns if not turn.mishap] or turns
        if gap := _gap_of(turns):
            return f"line {mark.line} never got past {gap}"
        if turns and all(turn.threw for turn in turns):
            faults = [fault for turn in turns for fault in turn.faults if fault.is_failure]
            codes = _either({fault.code for fault in faults})
            if all(INVENTED_REPLY in fault.excuse for fault in faults):
                return f"line {mark.line} never got past an invented reply ({codes})"
            return f"line {mark.line} always fails, with {codes}"
        # One that is indented less may hold the spot, and need not have left it.
        is_earlier = mark.is_statement and mark.last < spot.line and mark.column >= spot.column
        return f"the statement on line {mark.line} always returned or threw" * is_earlier

    def _turns_at(self, mark: int | None) -> list[Turn]:
        if mark not in self._at_mark:
            found = (turns for ran, turns in self._by_marks.items() if mark in ran)
            self._at_mark[mark] = [turn for turns in found for turn in turns]
        return self._at_mark[mark]


def _of_check(check: Check, kind: RegionKind, turns: Sequence[Turn]) -> str:
    if not check.clue.quote:
        return "it turned down every request"
    outcomes = {
        RegionKind.THEN: "was never true",
        RegionKind.ELSE: "was always true",
        RegionKind.DEFAULT: "always matched a case",
        RegionKind.LOOP: "was always empty",
    }
    clause = f"`{check.clue.quote}` {outcomes[kind]}"
    if name := check.clue.set_at_load:
        return f"{clause}; `{name}` is set only once, as the code loads"
    is_speaker = {"system", "person"} <= set(map(str.lower, check.clue.near))
    if subject := "a recognised speaker" if is_speaker else depended_on(check.clue.near):
        return f"it depends on {subject}: {clause}"
    if not means("reply", *check.clue.near):
        return clause
    if gap := _gap_of(turns):
        return f"{clause}, in turns with {gap}"
    if turns and all(any(call.invented for call in turn.calls) for turn in turns):
        return f"{clause}, with the back end's replies made up"
    return clause


def _always_failed(turns: Sequence[Turn], spot: Spot) -> bool:
    def failed_here(turn: Turn) -> bool:
        places = (fault.location for fault in turn.faults if fault.is_failure)
        return any(p and (p.file, p.line) == (spot.file, spot.line) for p in places)

    return bool(turns) and all(map(failed_here, turns))


def _gap_of(turns: Sequence[Turn]) -> str:
    """What we could not give the skill, if that was so in each of these turns."""
    gaps = [
        [fault.message for fault in turn.faults if fault.is_gap and fault.code != LINKED_DOCUMENT]
        for turn in turns
    ]
    return gaps[0][0] if gaps and all(gaps) else ""


def _either(names: Iterable[str]) -> str:
    shown = sorted(name if _NAME.fullmatch(name) else "…" for name in names)
    return " or ".join(shown) if len(shown) <= 3 else first_few(shown, 3)
