"""Which samples to try next: few, and those that teach most about wordings still unseen."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import ceil, sqrt

from skillsleuth.corpora.paraphrase_test import pattern, threshold
from skillsleuth.model.interaction import Intent, InteractionModel, Resolver
from skillsleuth.model.paraphrase_test import Addition, Probe
from skillsleuth.phrasing.samples import as_sample, carrier_words, invalidity, sample_key
from skillsleuth.phrasing.testing import failing, rank

# A round proposes one sample for so many weak wordings, since each mends more than itself.
WORDINGS_A_SAMPLE = 3
# How much a word that the intent has, or is about to get, counts beside a new one.
KNOWN = 0.2


def core_of(sample: str) -> str:
    """The request without its courtesies: "i was hoping you could" would draw other requests."""
    core = pattern("closers").sub("", pattern("openers").sub("", sample))
    return core if len(core.split()) > 1 and carrier_words(core) else sample


class Proposer:
    """No sample is proposed twice. `invalid` gathers those that Alexa would refuse.

    An intent's failures come first. Unless the `fewest` are wanted, an intent that had any then
    gets a few samples for what barely passes, since unseen wordings fail next to those.
    """

    def __init__(
        self, model: InteractionModel, probes: Sequence[Probe], resolver: Resolver, fewest: bool
    ) -> None:
        self._probes = [probe for probe in probes if probe.template]
        self._tried = {sample_key(sample) for intent in model.intents for sample in intent.samples}
        failures = Counter(probe.intent for probe in failing(self._probes, resolver))
        scale = 0 if fewest else threshold("shoring")
        self._allowance = Counter({name: ceil(scale * sqrt(n)) for name, n in failures.items()})
        self.invalid: list[Addition] = []

    def propose(self, model: InteractionModel, resolver: Resolver) -> list[Addition]:
        proposals = []
        for intent in model.intents:
            if not intent.samples or intent.is_built_in:
                continue
            probes = [probe for probe in self._probes if probe.intent == intent.name]
            if weak := self._failing(probes, resolver):
                proposals += self._best(weak, intent, model, len(weak))
            elif allowance := self._allowance[intent.name]:
                weak = self._barely(probes, intent, resolver)
                shoring = self._best(weak, intent, model, allowance)
                self._allowance[intent.name] -= len(shoring)
                proposals += shoring
        return proposals

    def _failing(self, probes: Sequence[Probe], resolver: Resolver) -> dict[str, float]:
        """Untried samples, each with the number of failures that call for it."""
        weak: dict[str, float] = defaultdict(float)
        for probe in failing(probes, resolver):
            whole = as_sample(probe.template)
            if sample := next(filter(self._is_untried, (core_of(whole), whole)), None):
                weak[sample] += 1
        return weak

    def _barely(
        self, probes: Sequence[Probe], intent: Intent, resolver: Resolver
    ) -> dict[str, float]:
        """Untried samples, each with how far its wordings are from passing safely."""
        weak: dict[str, float] = defaultdict(float)
        known = _words_of(intent)
        for probe in probes:
            core, matches = core_of(as_sample(probe.template)), rank(probe, resolver)
            if matches and self._is_untried(core):
                safe = "safe" if known.issuperset(carrier_words(core)) else "safe_with_new_word"
                rivalry = threshold("rivalry") if len(matches) > 1 else 0
                if (doubt := threshold(safe) + rivalry - matches[0].score) > 0:
                    weak[core] += doubt
        return weak

    def _is_untried(self, sample: str) -> bool:
        return sample_key(sample) not in self._tried

    def _best(
        self, weak: dict[str, float], intent: Intent, model: InteractionModel, most: int
    ) -> list[Addition]:
        """Greedily, those with the words that most of the weak wordings have."""
        known, most = _words_of(intent), min(most, ceil(len(weak) / WORDINGS_A_SAMPLE))
        words = {sample: sorted(set(carrier_words(sample))) for sample in weak}
        need: dict[str, float] = defaultdict(float)
        for sample, weight in weak.items():
            for word in words[sample]:
                need[word] += weight * (KNOWN if word in known else 1)
        chosen: list[Addition] = []
        while words and len(chosen) < most:
            best = max(words, key=lambda s: weak[s] * sum(need[word] for word in words[s]))
            taught = words.pop(best)
            if not self._is_untried(best):
                continue
            self._tried.add(sample_key(best))
            if reason := invalidity(best, intent, model):
                self.invalid.append(Addition(intent.name, best, reason))
                continue
            chosen.append(Addition(intent.name, best))
            need.update({word: need[word] * KNOWN for word in taught})
        return chosen


def _words_of(intent: Intent) -> set[str]:
    return {word for sample in intent.samples for word in carrier_words(sample)}
