"""Choosing a few new samples that mend failures and break nothing.

Each round proposes samples, rebuilds the model and says everything again. If something that
passed now fails, the proposals are halved until the guilty ones are found, and those are refused.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from skillsleuth.corpora.builtins import intent_wordings
from skillsleuth.model.interaction import SLOT_REFERENCE, InteractionModel
from skillsleuth.model.paraphrase_test import Addition, Probe, Rebuild
from skillsleuth.model.phrasing import filled
from skillsleuth.phrasing.proposals import Proposer
from skillsleuth.phrasing.samples import slot_values, with_samples
from skillsleuth.phrasing.testing import failing, passing

MAX_ROUNDS = 8


@dataclass(frozen=True, slots=True)
class Mended:
    model: InteractionModel
    added: tuple[Addition, ...]
    refused: tuple[Addition, ...]


def own_samples(model: InteractionModel) -> list[Probe]:
    """Every sample of the model, said with values in its slots."""
    probes = []
    for intent in model.intents:
        values = slot_values(model, intent)
        for sample in intent.samples:
            slots = {name: values.get(name, name) for name in SLOT_REFERENCE.findall(sample)}
            probes.append(Probe(filled(sample, slots), intent.name, slots, sample))
    return probes


def mend(
    model: InteractionModel, probes: Sequence[Probe], rebuild: Rebuild, fewest: bool = False
) -> Mended:
    """Knows of no wording but `probes` and the model's own."""
    if not failing(probes, rebuild(model)):
        return Mended(model, (), ())
    repairer = _Repairer(model, probes, rebuild)
    proposer = Proposer(model, probes, repairer.resolver, fewest)
    for _ in range(MAX_ROUNDS):
        proposals = proposer.propose(repairer.model, repairer.resolver)
        if not proposals:
            break
        repairer.admit(proposals)
    refused = (*proposer.invalid, *repairer.refused)
    return Mended(repairer.model, tuple(repairer.added), refused)


class _Repairer:
    def __init__(self, model: InteractionModel, probes: Sequence[Probe], rebuild: Rebuild) -> None:
        self._rebuild = rebuild
        self.model, self.resolver = model, rebuild(model)
        self.added: list[Addition] = []
        self.refused: list[Addition] = []
        self._probes = probes
        self._own = passing([*own_samples(model), *_built_in_wordings(model)], self.resolver)

    def admit(self, proposals: list[Addition]) -> None:
        """What an earlier round mended is guarded like what always passed."""
        guarded = [*passing(self._probes, self.resolver), *self._own]
        while proposals:
            model = self._with(proposals)
            resolver = self._rebuild(model)
            broken = failing(guarded, resolver)
            if not broken:
                self.model, self.resolver = model, resolver
                self.added += proposals
                return
            while broken and proposals:
                guilty = self._guilty(proposals, broken[0])
                proposals = [other for other in proposals if other != guilty]
                reason = f'it breaks "{broken[0].said}" of {broken[0].intent}'
                self.refused.append(Addition(guilty.intent, guilty.sample, reason))
                broken = failing(broken, self._rebuild(self._with(proposals)))

    def _guilty(self, proposals: list[Addition], victim: Probe) -> Addition:
        """The first that, with those before it, breaks the victim. Its own intent's go first."""
        ordered = sorted(proposals, key=lambda proposal: proposal.intent != victim.intent)
        harmless, harmful = 0, len(ordered)
        while harmful - harmless > 1:
            middle = (harmless + harmful) // 2
            if passing([victim], self._rebuild(self._with(ordered[:middle]))):
                harmless = middle
            else:
                harmful = middle
        return ordered[harmful - 1]

    def _with(self, additions: Sequence[Addition]) -> InteractionModel:
        model = self.model
        for intent in model.intents:
            if new := tuple(some.sample for some in additions if some.intent == intent.name):
                model = with_samples(model, intent.name, intent.samples + new)
        return model


def _built_in_wordings(model: InteractionModel) -> Iterator[Probe]:
    for intent in model.intents:
        for wording in intent_wordings(intent.name, model.locale):
            yield Probe(wording, intent.name)
