"""A closer look for one label, where something outside the text makes it likely."""

from collections.abc import Iterator

from skillsleuth.corpora.facts import model_for
from skillsleuth.detectors.facts.finder import MOST_READ
from skillsleuth.detectors.facts.kinds import Fact
from skillsleuth.detectors.facts.labels import decide
from skillsleuth.detectors.facts.sentences import split
from skillsleuth.detectors.facts.wordings import ASSENT, Clue
from skillsleuth.language.engines import Engines


def suspected_facts(
    engines: Engines, label: str, description: str, language: str
) -> Iterator[Fact]:
    """The model reads each sentence, unscreened, and need only assent as it does to a clue."""
    from skillsleuth.detectors.facts.classifier import classifier

    for sentence in split(description, language, description=True)[:MOST_READ]:
        if model := model_for(sentence.language):
            scores = classifier(engines, model).scores([sentence.text])[sentence.text]
            clue = Clue(label, (0, len(sentence.text)), ASSENT, plain=False)
            yield from decide(sentence, [clue], {label: scores[label]}, description=True)
