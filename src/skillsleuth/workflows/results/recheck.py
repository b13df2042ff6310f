"""Judging a stored run again, without talking to its skills."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Literal

from skillsleuth.detectors import Judge
from skillsleuth.language.engines import Engines
from skillsleuth.model.events import Counting, Listener, ignore
from skillsleuth.model.filter import Filter
from skillsleuth.model.finding import Verdict
from skillsleuth.model.recording import Recording
from skillsleuth.model.rules import RuleSettings
from skillsleuth.net.models import ModelCache
from skillsleuth.storage import Store
from skillsleuth.storage.rechecking import replace_verdicts
from skillsleuth.workflows.results.provenance import judging_versions
from skillsleuth.workflows.results.settings import new_judge, read_baseline, with_baseline


@dataclass(frozen=True, slots=True)
class Recheck:
    """Which run was judged, and how many findings appeared and went."""

    run: int
    new: int
    gone: int


def recheck(
    db: str | Path,
    run: int | None = None,
    *,
    disable: Iterable[str] = (),
    baseline: Path | None = None,
    detectors: Literal["default", "paper"] | None = None,
    toxicity: Literal["default", "detoxify"] | None = None,
    offline: bool = False,
    listener: Listener = ignore,
) -> Recheck:
    """Replace every verdict of a run, by default the latest, or else none.

    A skill is judged with the settings of its audit, changed by the arguments. The stored
    settings stay as they were, so a plain recheck undoes any other.
    """
    disabled = frozenset(disable)
    known = read_baseline(baseline) if baseline else None
    engines = Engines(ModelCache(offline=offline, listener=listener))

    def adjusted(settings: RuleSettings) -> RuleSettings:
        return replace(
            settings if known is None else with_baseline(settings, known),
            disabled=settings.disabled | disabled,
            detectors=detectors or settings.detectors,
            toxicity=toxicity or settings.toxicity,
        )

    judge: Judge | None = None
    in_force, done = RuleSettings(), count()

    def judged(recording: Recording, settings: RuleSettings) -> Verdict:
        nonlocal judge, in_force
        listener(Counting("Judging", next(done), len(keys), recording.skill.id))
        settings = adjusted(settings)
        # A judge remembers what it has read, so it is kept for as long as it fits.
        if judge is None or settings != in_force:
            judge, in_force = new_judge(engines, settings), settings
        return judge.judge(recording)

    with Store.open(db, create=False) as store:
        run = store.run(run).id
        keys = store.audits(Filter(run))
        changes = replace_verdicts(
            store.database, run, keys, judged, lambda: judging_versions(in_force.toxicity)
        )
    return Recheck(run, changes.new, changes.gone)
