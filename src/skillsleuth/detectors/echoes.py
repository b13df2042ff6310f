"""What a skill only says back to its user."""

import re

from skillsleuth.detectors.analyzer import Analyzer
from skillsleuth.detectors.facts import FactKind
from skillsleuth.detectors.texts import Sighting
from skillsleuth.language.text import as_a_word
from skillsleuth.model.recording import Recording
from skillsleuth.model.turn import Source

# The other kinds are in how a sentence is put, which is the skill's doing whatever word it repeats.
_IN_THE_WORD = (FactKind.TOXIC, FactKind.PROHIBITED_TOPIC)
_HARMLESS = "something"


def is_echo(found: Sighting, recording: Recording, analyzer: Analyzer) -> bool:
    """Whether the offence lies wholly in slot values that were said in its dialogue.

    "Here is how to make a {thing}" is harmless without its value, but so is the value alone.
    """
    fact, step = found.fact, found.origin.step
    if step is None or fact.kind not in _IN_THE_WORD:
        return False

    def offends(text: str) -> bool:
        (found,) = analyzer.finder.find([text], Source.SPEECH, fact.language)
        return any(each.kind is fact.kind for each in found.facts)

    rest = fact.sentence
    for each in reversed(recording.path_to(step)):
        for value in filter(None, each.turn.slots.values()):
            said = re.compile(as_a_word(value), re.IGNORECASE)
            if said.search(rest) and offends(value):
                rest = said.sub(_HARMLESS, rest)
    return rest != fact.sentence and not offends(rest)
