"""What every format says of a paraphrase test, and its part of the JSON report."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from skillsleuth.model.paraphrase_test import (
    Addition,
    Meaning,
    ParaphraseTest,
    Repair,
    Trial,
    TrialResult,
)
from skillsleuth.model.recording import is_local_resolver
from skillsleuth.reports.phrases import RESOLVER_CAVEAT
from skillsleuth.reports.streaming import Json
from skillsleuth.reports.text import counted

FAILURES = tuple(result for result in TrialResult if result.is_failure)


@dataclass(frozen=True, slots=True)
class ConfusionRow:
    """An intent's line of the confusion matrix. `strays` are keyed by the other intent's number.

    `own` counts the wordings that reached it, with the right slots or not.
    """

    number: int
    intent: str
    tested: int
    own: int
    none: int
    strays: dict[int, int]


def confusion_rows(test: ParaphraseTest) -> list[ConfusionRow]:
    """An intent that was only ever reached has a row too, which gives its column a name."""
    confusion = test.confusion
    reached = (name for row in confusion.values() for name in row if name)
    numbers = {name: n for n, name in enumerate(dict.fromkeys([*confusion, *reached]), start=1)}
    rows = []
    for name, number in numbers.items():
        row = confusion.get(name, Counter())
        strays = {numbers[other]: n for other, n in row.items() if other and other != name}
        rows.append(ConfusionRow(number, name, row.total(), row[name], row[None], strays))
    return rows


def stray_columns(rows: list[ConfusionRow]) -> list[int]:
    return sorted({number for row in rows for number in row.strays})


def share(part: int, whole: int) -> str:
    """Rounded down, so that only all reads as 100%."""
    return f"{1000 * part // whole / 10:g}%" if whole else "0%"


def headline(test: ParaphraseTest) -> str:
    tested, passed = len(test.counted), test.results[TrialResult.PASSED]
    return f"{passed:,} of {counted(tested, 'wording')} understood ({share(passed, tested)})"


def facts(test: ParaphraseTest) -> Iterator[tuple[str, str]]:
    results, seeds = test.results, test.seeds
    source = f"{counted(len(seeds), 'sample')}, by {', '.join(test.generators)}"
    if test.trials:
        yield "Tested", headline(test)
        yield "Made from", source if seeds else "an annotation set"
    if failures := test.failures:
        kinds = ", ".join(f"{results[kind]:,} {kind.label}" for kind in FAILURES if results[kind])
        yield "Failed", f"{len(failures):,}: {kinds}"
    if aside := results[TrialResult.SET_ASIDE]:
        yield "Set aside", f"{aside:,}, since another intent has those very words as a sample"
    by_reason: dict[str, list[str]] = {}
    for intent, reason in test.untested.items():
        by_reason.setdefault(reason, []).append(intent)
    for reason, intents in by_reason.items():
        yield "Not tested", f"{', '.join(intents)}: {reason}"
    caveat = RESOLVER_CAVEAT if is_local_resolver(test.resolver) else ""
    yield "Resolver", test.resolver + caveat


def repair_facts(repair: Repair) -> Iterator[tuple[str, str]]:
    before, after = repair.unseen
    broken = sum(fold.broken for fold in repair.folds)
    intents = counted(len({addition.intent for addition in repair.added}), "intent")
    yield (
        "Added",
        f"{counted(len(repair.added), 'sample')} to {intents}" if repair.added else "none",
    )
    if repair.refused:
        yield "Refused", f"{len(repair.refused):,}, as invalid or because they broke something"
    yield "Failures", f"{repair.before:,} before, {repair.after:,} after, on these same wordings"
    if repair.spare:
        yield (
            "Spare",
            f"{repair.spare:,} more wordings were tried, and {repair.spare_failures:,} failed. "
            "Each repair learns from them, and none is scored on them",
        )
    removed = f" ({share(before - after, before)} removed)" if before > after else ""
    newly = f", {broken:,} of which had passed" if broken else ""
    yield (
        "Unseen",
        f"{before:,} before, {after:,} after{newly}{removed}, by two-fold cross-validation: "
        "repaired from a random half of each intent's wordings, tested on the other, then swapped",
    )
    yield "Samples", f"{repair.samples_broken:,} of {repair.samples_checked:,} original ones broken"
    yield "Resolver", repair.resolver
    yield "Written to", repair.file


def happened(trial: Trial) -> str:
    """What became of a wording, in a few words."""
    if trial.reason:
        return trial.reason
    if not trial.result.is_misroute:
        return trial.result.label
    text = f"reaches {trial.reached} ({trial.result.label})"
    if cause := trial.cause:
        words = "".join(f'"{word}" in ' for word in cause.words[:1])
        text += f", drawn by {words}" + " with ".join(f'"{sample}"' for sample in cause.samples)
    return text


def as_json(test: ParaphraseTest) -> Json:
    return {
        "resolver": test.resolver,
        "generators": test.generators,
        "seeds": [{"intent": intent, "sample": sample} for intent, sample in test.seeds],
        "tested": len(test.counted),
        "failures": len(test.failures),
        "results": {result.value: test.results[result] for result in TrialResult},
        "untested": [{"intent": name, "reason": why} for name, why in test.untested.items()],
        "confusion": [
            {"expected": expected, "reached": reached, "count": count}
            for expected, row in test.confusion.items()
            for reached, count in row.items()
        ],
        "overlaps": [
            {"intents": o.intents, "samples": o.samples, "likeness": o.likeness, "strays": o.strays}
            for o in test.overlaps
        ],
        "trials": [_trial(trial, test.resolver) for trial in test.trials],
        "repair": test.repair and _repair(test.repair),
    }


def _trial(trial: Trial, resolver: str) -> Json:
    probe, cause = trial.probe, trial.cause
    return {
        "utterance": probe.said,
        "template": probe.template or None,
        "seed": probe.seed or None,
        "generator": probe.generator,
        "form": probe.form or None,
        "equivalence": probe.score and round(probe.score, 3),
        "expected": list(map(_meaning, probe.meanings)),
        "reached": trial.reached and _meaning(Meaning(trial.reached, trial.slots)),
        "confidence": trial.confidence,
        "resolver": resolver,
        "result": trial.result.value,
        "reason": trial.reason or None,
        "cause": cause and {"samples": cause.samples, "words": cause.words, "mends": cause.mends},
    }


def _meaning(meaning: Meaning) -> Json:
    return {"intent": meaning.intent, "slots": dict(meaning.slots)}


def _repair(repair: Repair) -> Json:
    before, after = repair.unseen
    figures = ("tested", "added", "before", "after", "broken")
    folds = [{name: getattr(fold, name) for name in figures} for fold in repair.folds]
    return {
        "resolver": repair.resolver,
        "file": repair.file,
        "added": list(map(_addition, repair.added)),
        "refused": [_addition(some) | {"reason": some.reason} for some in repair.refused],
        "before": repair.before,
        "after": repair.after,
        "spare": {"tried": repair.spare, "failures": repair.spare_failures},
        "cross_validation": {"before": before, "after": after, "folds": folds},
        "samples_checked": repair.samples_checked,
        "samples_broken": repair.samples_broken,
        "diff": repair.diff,
    }


def _addition(addition: Addition) -> Json:
    return {"intent": addition.intent, "sample": addition.sample}
