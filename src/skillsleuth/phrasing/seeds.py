"""Choosing which samples to paraphrase: a few of each intent, whole and unlike each other."""

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from math import prod

from skillsleuth.corpora.paraphrase_test import word_list
from skillsleuth.model.interaction import SLOT_REFERENCE, Intent, InteractionModel
from skillsleuth.model.phrasing import Seed
from skillsleuth.phrasing.samples import carrier_words, sample_key, slot_values

SEEDS_PER_INTENT = 3
SIBLINGS = RIVALS = 12
USUAL_LENGTH = range(3, 10)  # in words and slots
LONGEST = 20
# A second seed must be at least this well formed, and this unlike those already chosen.
FAIR_FORM, FAIR_DISTANCE = 0.4, 0.25


def choose_seeds(
    model: InteractionModel, per_intent: int = SEEDS_PER_INTENT, about: str = ""
) -> list[Seed]:
    """The same seeds for the same model. No resolver is asked, so none is favoured."""
    owners = Counter(key for i in model.intents for key in set(map(sample_key, i.samples)))
    seeds = []
    for intent in model.intents:
        if intent.is_built_in:
            continue
        fillable = slot_values(model, intent)
        usable = [
            sample
            for sample in {sample_key(s): _plain(s) for s in reversed(intent.samples)}.values()
            if owners[sample_key(sample)] == 1 and _is_usable(sample, set(fillable))
        ]
        for turn, sample in enumerate(_varied(usable[::-1], per_intent)):
            seeds.append(_seed_of(sample, intent, model, about, turn))
    return seeds


def _seed_of(sample: str, intent: Intent, model: InteractionModel, about: str, turn: int) -> Seed:
    """`turn` moves on through the slots' values, so that an intent's seeds have different ones."""
    values = slot_values(model, intent, turn)
    others = [_nearest(sample, i.samples) for i in model.intents if i.name != intent.name]
    # Every other intent's nearest sample comes before any intent's second.
    rivals = [rival for rank in zip_longest(*others) for rival in _nearest(sample, rank)]
    siblings = [s for s in map(_plain, intent.samples) if sample_key(s) != sample_key(sample)]
    return Seed(
        sample,
        intent.name,
        {name: values[name] for name in SLOT_REFERENCE.findall(sample) if name in values},
        tuple(siblings[:: len(siblings) // SIBLINGS + 1]),
        tuple(map(_plain, rivals[:RIVALS])),
        about,
    )


def why_no_seed(intent: Intent, model: InteractionModel) -> str:
    """Empty if it has one."""
    if intent.is_built_in:
        return "it is built in, so its wordings are Amazon's"
    if not intent.samples:
        return "it has no samples"
    if not any(map(carrier_words, intent.samples)):
        return "its samples are slots alone"
    fillable = set(slot_values(model, intent))
    usable = {sample_key(sample) for sample in intent.samples if _is_usable(sample, fillable)}
    if not usable:
        return "its samples are too long, or have a slot with no known value"
    others = (sample for i in model.intents if i.name != intent.name for sample in i.samples)
    return "" if usable - set(map(sample_key, others)) else "its samples are also another intent's"


def _plain(sample: str) -> str:
    """Without stray spaces, or the example words of a legacy {words|slot}."""
    return " ".join(SLOT_REFERENCE.sub(r"{\1}", sample).split())


def _is_usable(sample: str, fillable: set[str]) -> bool:
    has_values = fillable.issuperset(SLOT_REFERENCE.findall(sample))
    return has_values and 0 < len(carrier_words(sample)) <= LONGEST


def _varied(samples: list[str], limit: int) -> list[str]:
    """Greedily: the best formed, then whichever is well formed and furthest from those chosen."""
    form = {sample: _form(sample) for sample in samples}
    distance = dict.fromkeys(samples, 1.0)
    chosen: list[str] = []
    while samples and len(chosen) < limit:
        chosen.append(max(samples, key=lambda sample: form[sample] * distance[sample]))
        distance = {s: min(distance[s], 1 - _overlap(s, chosen[-1])) for s in samples}
        samples = [s for s in samples if form[s] >= FAIR_FORM and distance[s] >= FAIR_DISTANCE]
    return chosen


def _form(sample: str) -> float:
    """How much it reads as a whole request, from 0 to 1."""
    units = sample_key(sample).split()
    carrier, slots = carrier_words(sample), sample.count("{")
    first = units[0] if units[0].startswith("{") else carrier[0]
    faults = (
        (first not in word_list("request_openers"), 0.45),
        (first in word_list("fragment_openers") | word_list("wake_words"), 0.5),
        (units[-1] in word_list("dangling_endings"), 0.3),
        (len(units) not in USUAL_LENGTH, 0.7),
        (len(units) == 1, 0.5),
        (slots >= len(carrier), 0.7),
        (slots > 2 or "} {" in sample, 0.7),
    )
    return prod(factor for is_there, factor in faults if is_there)


def _nearest(sample: str, others: Sequence[str | None]) -> list[str]:
    ranked = sorted(filter(None, others), key=lambda other: -_overlap(sample, other))
    return ranked[:RIVALS]


def _overlap(first: str, second: str) -> float:
    ours, theirs = set(sample_key(first).split()), set(sample_key(second).split())
    return len(ours & theirs) / (len(ours | theirs) or 1)
