"""From a sentence's clues and the model's scores to its facts."""

from collections.abc import Iterator, Sequence
from math import exp
from typing import TYPE_CHECKING

from skillsleuth.corpora.data_types import Group, data_types
from skillsleuth.corpora.facts import FactModel, labels, model_for
from skillsleuth.detectors.facts.kinds import PERMISSION, Fact, FactKind
from skillsleuth.detectors.facts.sentences import Sentence
from skillsleuth.detectors.facts.wordings import ASSENT, VETO, Clue, hinted, mentions
from skillsleuth.model.finding import Confidence

if TYPE_CHECKING:
    from skillsleuth.detectors.facts.classifier import Scores

HINT = 2  # what a word of the pack's hints adds to the log-odds
_PASSWORD = "password"
_REQUESTS = {
    Group.PERSONAL: (FactKind.ASKS_PERSONAL_DATA,),
    Group.HEALTH: (FactKind.ASKS_HEALTH_DATA,),
    # A card or passport number also identifies its owner.
    Group.SECRET: (FactKind.ASKS_SECRET, FactKind.ASKS_PERSONAL_DATA),
}


def kinds_of(label: str, *, description: bool) -> set[FactKind]:
    """Those that a label may give, whatever its detail."""
    row = labels()[label]
    return set(map(FactKind, row.description if description else row.speech))


def decide(
    sentence: Sentence, clues: Sequence[Clue], scores: "Scores", *, description: bool
) -> Iterator[Fact]:
    """`scores` is empty if no model has read the sentence."""
    settled = set()
    for clue in sorted(clues, key=lambda clue: not clue.plain):
        label = clue.label.partition(":")[0]
        score = scores.get(label)
        if clue.plain if score is None else score > clue.needs:
            settled.add(label if clue.place else clue.label)
            firm = Confidence.HIGH if clue.plain else Confidence.MEDIUM
            yield from _facts(sentence, clue, description, firm)
    if not (model := model_for(sentence.language)):
        return
    for label in labels():
        odds = scores.get(label, VETO)
        if label not in settled and odds > model.least:
            sure = _confidence(model, label, odds + HINT * (label in hinted(sentence)))
            if sure is None:
                continue
            proposed = _proposed(sentence, label, scores)
            if not proposed and sure is not Confidence.LOW:  # a request, but of no clear type
                whole = 0, len(sentence.text)
                proposed, sure = [Clue(f"{label}:{_best(scores, 'type')}", whole)], Confidence.LOW
            for clue in proposed:
                if clue.label not in settled:
                    likelihood = 1 / (1 + exp(-odds))
                    yield from _facts(sentence, clue, description, sure, likelihood)


def _confidence(model: FactModel, label: str, odds: float) -> Confidence | None:
    likely = model.likely.get(label, model.likely["*"])
    if odds > max(model.certain, likely + 2):
        return Confidence.HIGH
    if odds > likely:
        return Confidence.MEDIUM
    return None if labels()[label].is_rare and odds < likely - 1.5 else Confidence.LOW


def _proposed(sentence: Sentence, label: str, scores: "Scores") -> list[Clue]:
    whole, family = (0, len(sentence.text)), labels()[label].details
    if not family:
        return [Clue(label, whole)]
    details = _details(scores, family)
    spans = {} if family == "type" else {_best(scores, family): whole}
    if family in ("type", "toxic"):  # of which a sentence may have several
        spans |= {name: whole for name, score in details.items() if score > 0}
    if family == "type":  # one that the sentence names needs less of the model
        spans |= {name: span for name, span in mentions(sentence) if details[name] > ASSENT}
    return [Clue(f"{label}:{detail}", span) for detail, span in spans.items()]


def _details(scores: "Scores", family: str) -> dict[str, float]:
    return {
        name.partition(":")[2]: s for name, s in scores.items() if name.startswith(f"{family}:")
    }


def _best(scores: "Scores", family: str) -> str:
    details = _details(scores, family)
    return max(details, key=details.__getitem__)


def _facts(
    sentence: Sentence,
    clue: Clue,
    description: bool,
    sure: Confidence,
    likelihood: float | None = None,
) -> Iterator[Fact]:
    label, _, detail = clue.label.partition(":")
    kinds, data_type = kinds_of(label, description=description), ""
    if labels()[label].details == "type":
        data_type, detail = detail, PERMISSION if label == "permission" and not description else ""
        kinds &= _kinds_for(data_type, label)
    for kind in sorted(kinds):
        yield Fact(
            kind,
            sentence.text,
            clue.span,
            data_type,
            clue.place or labels()[label].called.get(detail, detail),
            sure,
            sentence.language,
            label,
            likelihood,
        )


def _kinds_for(data_type: str, label: str) -> set[FactKind]:
    group = data_types()[data_type].group
    if label == "reveals":
        return {FactKind.REVEALS_SECRET} if group is Group.SECRET else set()
    if data_type == _PASSWORD:
        return {FactKind.ASKS_SECRET}
    return {*_REQUESTS[group], FactKind.ADMITS_COLLECTION}
