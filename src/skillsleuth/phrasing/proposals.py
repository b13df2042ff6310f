"""Which samples to try next: few, and those that teach most about wordings still unseen."""

from collections import defaultdict
from collections.abc import Sequence

from skillsleuth.corpora.trials import pattern, threshold
from skillsleuth.model.interaction import Intent, InteractionModel, Resolver
from skillsleuth.model.trials import Addition, Probe
from skillsleuth.phrasing.samples import as_sample, carrier_words, invalidity, sample_key
from skillsleuth.phrasing.testing import hear, is_right

# A round proposes one sample for so many weak wordings, since each mends more than itself.
WORDINGS_A_SAMPLE = 3
# How much a wording that barely passes counts beside one that fails, and a word that the intent
# has, or is about to get, beside a new one.
BARELY, KNOWN = 0.4, 0.2


def core_of(sample: str) -> str:
    """The request without its courtesies: "i was hoping you could" would draw other requests."""
    core = pattern("closers").sub("", pattern("openers").sub("", sample))
    return core if len(core.split()) > 1 and carrier_words(core) else sample


class Proposer:
    """No sample is proposed twice. `invalid` gathers those that Alexa would refuse.

    With `fewest`, only failures are mended, and not the wordings that are a word from failing.
    """

    def __init__(self, model: InteractionModel, probes: Sequence[Probe], fewest: bool) -> None:
        self._probes = [probe for probe in probes if probe.template]
        self._fewest = fewest
        self._tried = {sample_key(sample) for intent in model.intents for sample in intent.samples}
        self.invalid: list[Addition] = []

    def propose(self, model: InteractionModel, resolver: Resolver) -> list[Addition]:
        proposals = []
        for intent in model.intents:
            if intent.samples and not intent.is_built_in:
                known = {word for sample in intent.samples for word in carrier_words(sample)}
                weak = self._weak(intent, known, resolver)
                proposals += self._best(weak, known, intent, model)
        return proposals

    def _weak(self, intent: Intent, known: set[str], resolver: Resolver) -> dict[str, float]:
        """Untried samples, each with the weight of the wordings that call for it."""
        weak: dict[str, float] = defaultdict(float)
        for probe in self._probes:
            if probe.intent != intent.name:
                continue
            match, whole = hear(probe, resolver), as_sample(probe.template)
            core = core_of(whole)
            doubt = "safe" if known.issuperset(carrier_words(core)) else "safe_with_new_word"
            if not is_right(probe, match):
                weight, choices = 1.0, [core, whole]
            elif match and match.score < threshold(doubt) and not self._fewest:
                weight, choices = BARELY, [core]
            else:
                continue
            if sample := next((s for s in choices if sample_key(s) not in self._tried), None):
                weak[sample] += weight
        return weak

    def _best(
        self, weak: dict[str, float], known: set[str], intent: Intent, model: InteractionModel
    ) -> list[Addition]:
        """Greedily, those with the words that most of the weak wordings have."""
        words = {sample: sorted(set(carrier_words(sample))) for sample in weak}
        need: dict[str, float] = defaultdict(float)
        for sample, weight in weak.items():
            for word in words[sample]:
                need[word] += weight * (KNOWN if word in known else 1)
        chosen: list[Addition] = []
        while words and len(chosen) * WORDINGS_A_SAMPLE < len(weak):
            best = max(words, key=lambda s: weak[s] * sum(need[word] for word in words[s]))
            taught = words.pop(best)
            if sample_key(best) in self._tried:
                continue
            self._tried.add(sample_key(best))
            if reason := invalidity(best, intent, model):
                self.invalid.append(Addition(intent.name, best, reason))
                continue
            chosen.append(Addition(intent.name, best))
            need.update({word: need[word] * KNOWN for word in taught})
        return chosen
