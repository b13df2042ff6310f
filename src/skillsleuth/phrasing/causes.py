"""Finding the sample, and the word in it, that draws a paraphrase to the wrong intent.

Samples of that intent are removed in turn, and the model rebuilt, until the paraphrase goes
elsewhere. Then the same is done with each word of the sample that was found.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from skillsleuth.model.interaction import InteractionModel, Resolver
from skillsleuth.model.paraphrase_test import Cause, Probe, Rebuild, Trial
from skillsleuth.phrasing.likeness import Likeness
from skillsleuth.phrasing.samples import carrier_words, with_samples
from skillsleuth.phrasing.testing import hear

MAX_REBUILDS = 160
# The samples nearest to the paraphrase that are tried, alone and then together.
SUSPECTS = 5
_KEPT_RESOLVERS = 32


class _OutOfRebuildsError(Exception):
    pass


class CauseFinder:
    def __init__(self, model: InteractionModel, rebuild: Rebuild, likeness: Likeness) -> None:
        self._model = model
        self._rebuild = rebuild
        self._likeness = likeness
        self._unchanged = rebuild(model)
        self._changed = lru_cache(_KEPT_RESOLVERS)(self._new_resolver)
        self._rebuilds = 0
        self.unsearched = 0

    def explain(self, trials: Sequence[Trial]) -> list[Trial]:
        """The trials with their causes. Each pair of intents has one before any has a second."""
        seen: Counter[tuple[str, str | None]] = Counter()
        queue = []
        for place, trial in enumerate(trials):
            if trial.result.is_misroute:
                seen[pair := (trial.probe.intent, trial.reached)] += 1
                queue.append((seen[pair], trial.reached or "", place))
        explained = list(trials)
        for _, wrong, place in sorted(queue):
            try:
                cause = self._cause(trials[place].probe, wrong)
            except _OutOfRebuildsError:
                self.unsearched += 1
            else:
                explained[place] = replace(trials[place], cause=cause)
        return explained

    def _cause(self, probe: Probe, wrong: str) -> Cause | None:
        intent = self._model.intent(wrong)
        # Another resolver may have made the mistake, and then this one cannot explain it.
        if intent is None or not intent.samples or _reached(probe, self._unchanged) != wrong:
            return None

        def without(*samples: str) -> str | None:
            kept = tuple(sample for sample in intent.samples if sample not in samples)
            return _reached(probe, self._changed(wrong, kept))

        nearest = (sample for sample, _ in self._likeness.nearest(probe.said, wrong))
        suspects = [sample for sample in nearest if sample in intent.samples][:SUSPECTS]
        if without(*suspects) == wrong:
            return None
        for sample in suspects:
            if (reached := without(sample)) != wrong:
                words = self._words(probe, wrong, intent.samples, sample)
                return Cause((sample,), words, reached == probe.intent)
        for sample in reversed(suspects[:]):
            if without(*(others := [s for s in suspects if s != sample])) != wrong:
                suspects = others
        return Cause(tuple(suspects), mends=without(*suspects) == probe.intent)

    def _words(
        self, probe: Probe, wrong: str, samples: tuple[str, ...], sample: str
    ) -> tuple[str, ...]:
        """Only words that the paraphrase has too can draw it. If none does, all are tried."""
        units, said = sample.split(), set(carrier_words(probe.said))
        places = [place for place, unit in enumerate(units) if carrier_words(unit)]
        shared = [place for place in places if said.issuperset(carrier_words(units[place]))]

        def matters(place: int) -> bool:
            shorter = " ".join(units[:place] + units[place + 1 :])
            changed = tuple(filter(None, (shorter if s == sample else s for s in samples)))
            return _reached(probe, self._changed(wrong, changed)) != wrong

        found = [place for place in shared if matters(place)]
        found = found or [place for place in places if place not in shared and matters(place)]
        return tuple(dict.fromkeys(units[place] for place in found))

    def _new_resolver(self, intent: str, samples: tuple[str, ...]) -> Resolver:
        if self._rebuilds == MAX_REBUILDS:
            raise _OutOfRebuildsError
        self._rebuilds += 1
        return self._rebuild(with_samples(self._model, intent, samples))


def _reached(probe: Probe, resolver: Resolver) -> str | None:
    match = hear(probe, resolver)
    return match.intent if match else None
