"""A repair, and what it is worth on wordings that it has not seen."""

from collections.abc import Iterable, Sequence
from random import Random

from skillsleuth.model.interaction import InteractionModel
from skillsleuth.model.paraphrase_test import Fold, Probe, Rebuild, Repair
from skillsleuth.phrasing.repair import mend, own_samples
from skillsleuth.phrasing.samples import sample_key
from skillsleuth.phrasing.testing import failing, passing


def unlike(probes: Iterable[Probe], taken: Iterable[str]) -> list[Probe]:
    """Those that are none of the `taken` wordings, with their slots filled or not."""
    keys = set(map(sample_key, taken))
    return [p for p in probes if keys.isdisjoint(map(sample_key, (p.said, p.template or p.said)))]


def halves(probes: Sequence[Probe], seed: int) -> tuple[list[Probe], list[Probe]]:
    """Each intent's wordings are shuffled and dealt in turn, blind to their results.

    Probes that differ only in their slots' values are one wording, and stay together.
    """
    wordings: dict[str, dict[str, list[Probe]]] = {}
    for probe in probes:
        key = sample_key(probe.template or probe.said)
        wordings.setdefault(probe.intent, {}).setdefault(key, []).append(probe)
    dealt: tuple[list[Probe], list[Probe]] = ([], [])
    sides: dict[str, int] = {}
    for intent, some in wordings.items():
        for key in Random(f"{seed} {intent}").sample(sorted(some), len(some)):
            dealt[sides.setdefault(key, len(sides) % 2)].extend(some[key])
    return dealt


def cross_validate(
    model: InteractionModel,
    probes: Sequence[Probe],
    rebuild: Rebuild,
    seed: int,
    fewest: bool = False,
    spare: Sequence[Probe] = (),
) -> tuple[Fold, ...]:
    """Repair from one half and test on the other; then the other way round.

    The `spare` wordings are only ever repaired from, so none may be in either half.
    """
    spare = unlike(spare, (text for probe in probes for text in (probe.said, probe.template)))
    first, second = halves(probes, seed)
    unchanged, folds = rebuild(model), []
    for seen, unseen in ((first, second), (second, first)):
        mended = mend(model, [*seen, *spare], rebuild, fewest)
        resolver = rebuild(mended.model)
        passed = passing(unseen, unchanged)
        before, after = len(unseen) - len(passed), len(failing(unseen, resolver))
        broken = len(failing(passed, resolver))
        folds.append(Fold(len(unseen), len(mended.added), before, after, broken))
    return tuple(folds)


def repair(
    model: InteractionModel,
    probes: Sequence[Probe],
    rebuild: Rebuild,
    folds: tuple[Fold, ...],
    fewest: bool = False,
    spare: Sequence[Probe] = (),
) -> Repair:
    """From all the probes. The figures are counted afresh, on the model as it will be written."""
    mended = mend(model, [*probes, *spare], rebuild, fewest)
    before, after = rebuild(model), rebuild(mended.model)
    samples = passing(own_samples(model), before)
    return Repair(
        resolver=after.name,
        added=mended.added,
        refused=mended.refused,
        before=len(failing(probes, before)),
        after=len(failing(probes, after)),
        folds=folds,
        samples_checked=len(samples),
        samples_broken=len(failing(samples, after)),
        spare=len(spare),
        spare_failures=len(failing(spare, before)),
    )
