"""Setting one audit's faults beside a baseline's: which are known, which new, and which gone."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from skillsleuth.detectors.folding import SAME_GOES_FOR, Group
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.wording import trigger
from skillsleuth.model.finding import Crash, Fixed, Severity, digest
from skillsleuth.model.recording import Purpose, Recording, Status
from skillsleuth.model.rules import BaselineFinding, RuleSettings
from skillsleuth.model.skill import DEFAULT_LOCALE, STORE_ID_PREFIX, Skill


class Baseline:
    def __init__(self, settings: RuleSettings) -> None:
        self._other_ids = settings.other_ids
        self._by_skill: dict[str, list[BaselineFinding]] = defaultdict(list)
        for known in settings.known:
            self._by_skill[known.skill_id].append(known)
        bare = settings.baseline - {known.fingerprint for known in settings.known}
        self.bare = bare | {known.fingerprint for known in self._by_skill.pop("", ())}

    def of(self, recording: Recording) -> "Comparison":
        skill = recording.skill
        ids = (skill.id, *self._other_ids)
        own = [known for each in dict.fromkeys(ids) for known in self._by_skill.get(each, ())]
        notice = ""
        if not own and len(self._by_skill) == 1 and skill.model_file:
            ((other_id, own),) = self._by_skill.items()
            if not _is_namesake(skill, own):
                own, notice = [], f"The baseline is of another skill, {other_id}, and hid nothing."
        # A report that lists members covered every locale that it speaks for.
        locale = DEFAULT_LOCALE if _went_by_default_locale(skill, own) else skill.locale
        own = [known for known in own if known.members is None or known.locale == locale]
        return Comparison(recording, own, self.bare, ids, notice)


def _went_by_default_locale(skill: Skill, known: Sequence[BaselineFinding]) -> bool:
    """Earlier releases took a model for en-US unless its file was named after a locale."""
    name = PurePosixPath(skill.model_file).stem
    is_unnamed = name and not re.fullmatch(r"(?i)[a-z]{2}[-_][a-z]{2}", name)
    return bool(is_unnamed) and all(each.locale == DEFAULT_LOCALE for each in known)


def _is_namesake(skill: Skill, known: Sequence[BaselineFinding]) -> bool:
    """One checkout may have the store's id, and another only one that was made up."""
    have_store_ids = all(each.startswith(STORE_ID_PREFIX) for each in (skill.id, known[0].skill_id))
    return not have_store_ids and any(each.skill_name == skill.name for each in known)


@dataclass(slots=True)
class Comparison:
    """`bare` are fingerprints of which nothing else is known, so each hides its whole finding."""

    recording: Recording
    known: Sequence[BaselineFinding]
    bare: Collection[str]
    ids: Sequence[str]
    notice: str
    seen: set[str] = field(default_factory=set)

    def split(
        self, rule: str, group: Group, severity: Callable[[Hit], Severity]
    ) -> tuple[Group, Group]:
        """The new subjects, each with its new hits first, and the known ones."""
        if any(digest(rule, each, s) in self.bare for each in self.ids for s in group):
            return {}, group
        known: dict[str, tuple[BaselineFinding, Sequence[Crash]]] = {}
        for entry in (entry for entry in self.known if entry.rule in (rule, "")):
            for subject, crashes in _covered(rule, group, entry):
                earlier = known[subject][1] if subject in known else ()
                known[subject] = entry, (*earlier, *crashes)
                self.seen.add(entry.fingerprint)
        new, old = {}, {}
        for subject, hits in group.items():
            fresh = hits
            if subject in known and severity(hits[0]).rank <= known[subject][0].severity.rank:
                fresh = new_crashes(hits, known[subject][1])
            if fresh:
                new[subject] = fresh + hits
            else:
                old[subject] = hits
        return new, old

    def fixed(self, checked: Collection[str]) -> tuple[Fixed, ...]:
        """Only where the rule could look, and the words that showed the fault were said again."""
        recording = self.recording
        if not self.known or recording.status is not Status.COMPLETE:
            return ()
        said = {"", *(step.turn.said for step in recording.steps)}
        tried_all = recording.steps and recording.coverage.stop_reason.is_settled
        return tuple(
            Fixed(known.rule, known.fingerprint, known.message)
            for known in self.known
            if known.fingerprint not in self.seen
            and known.locale == recording.skill.locale
            and known.rule in checked
            and (tried_all or known.last_words in said)
        )


def _covered(
    rule: str, group: Group, known: BaselineFinding
) -> Iterator[tuple[str, Sequence[Crash]]]:
    """The group's subjects that a finding of the baseline stands for, with their known crashes."""
    if known.members is not None:
        keys = {subject: digest(rule, subject) for subject in group}
        yield from ((s, known.members[key]) for s, key in keys.items() if key in known.members)
        return
    lead = next((s for s in group if digest(rule, known.skill_id, s) == known.fingerprint), None)
    if lead is None:
        return
    # A report of that age knew no gestures, so it could not have named one.
    asked = {
        subject: trigger(step) if step and step.purpose is not Purpose.GESTURE else ""
        for subject, step in ((subject, hits[0].step) for subject, hits in group.items())
    }
    listed = known.message.partition(SAME_GOES_FOR)[2].removesuffix(".")
    named = re.split(", | and ", listed)
    unnamed = set(asked.values()) - {"", asked[lead], *named}
    if more := re.fullmatch(r"(\d+) more", named[-1]):
        # The message gives the first few in alphabetical order, and counts the rest.
        later = {name for name in unnamed if name > named[-2]}
        unnamed -= later if len(later) <= int(more[1]) else set()
    yield from ((s, ()) for s in group if asked[s] not in unnamed or not asked[lead])


def new_crashes(hits: Sequence[Hit], known: Sequence[Crash]) -> list[Hit]:
    """A known crash accounts for one place: one with its message, best its own, or else its own."""
    if not known:
        return []
    now: dict[str, set[str]] = defaultdict(set)
    crashed = [(hit, hit.crash.digested()) for hit in hits if hit.crash]
    for _, crash in crashed:
        now[crash.place].add(crash.message)
    same = {crash for crash in known if crash.message in now.get(crash.place, ())}
    for crash in same:
        now.pop(crash.place, None)
    for crash in (crash for crash in known if crash not in same):
        now.pop(next((place for place in now if crash.message in now[place]), crash.place), None)
    return [hit for hit, crash in crashed if crash.place in now]
