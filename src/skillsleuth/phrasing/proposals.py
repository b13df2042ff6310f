"""Which samples to try next."""

from collections import Counter
from collections.abc import Sequence

from skillsleuth.model.interaction import DialogContext, Intent, InteractionModel, Resolver
from skillsleuth.model.trials import Addition, Probe
from skillsleuth.phrasing.samples import as_sample, carrier_words, invalidity, sample_key
from skillsleuth.phrasing.testing import hear, is_right

KNOBS = dict(safe=0.0, share=3, rival=False)


class Proposer:
    def __init__(self, model: InteractionModel, probes: Sequence[Probe]) -> None:
        self._probes = [probe for probe in probes if probe.template]
        self._tried: set[str] = set()
        self.invalid: list[Addition] = []

    def propose(self, model: InteractionModel, resolver: Resolver) -> list[Addition]:
        weak: dict[str, dict[str, float]] = {}
        for probe in self._probes:
            match = hear(probe, resolver)
            sample = as_sample(probe.template)
            if not is_right(probe, match):
                weak.setdefault(probe.intent, {})[sample] = 1.0
            elif match and (
                match.score < KNOBS["safe"]
                or (
                    KNOBS["rival"]
                    and match.score < 0.9
                    and len(resolver.resolve(probe.said, DialogContext())) > 1
                )
            ):
                weak.setdefault(probe.intent, {})[sample] = 0.4
        proposals = []
        for intent in model.intents:
            if intent.samples and not intent.is_built_in and intent.name in weak:
                proposals += self._for_intent(intent, weak[intent.name], model)
        return proposals

    def _for_intent(
        self, intent: Intent, weak: dict[str, float], model: InteractionModel
    ) -> list[Addition]:
        known = {word for sample in intent.samples for word in carrier_words(sample)}
        need: Counter[str] = Counter()
        for sample, weight in weak.items():
            for word in set(carrier_words(sample)):
                need[word] += weight * (0.2 if word in known else 1)
        open_ = [s for s in weak if sample_key(s) not in self._tried]
        chosen = []
        limit = -(-len(open_) // KNOBS["share"])
        while open_ and len(chosen) < limit:
            best = max(open_, key=lambda s: weak[s] * sum(need[w] for w in set(carrier_words(s))))
            open_.remove(best)
            if sample_key(best) in self._tried:
                continue
            self._tried.add(sample_key(best))
            if reason := invalidity(best, intent, model):
                self.invalid.append(Addition(intent.name, best, reason))
                continue
            chosen.append(Addition(intent.name, best))
            for word in carrier_words(best):
                need[word] *= 0.2
        return chosen
