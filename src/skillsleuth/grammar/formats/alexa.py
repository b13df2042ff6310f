"""An interaction model as a grammar: samples are an intent's alternatives, values a type's."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from skillsleuth.grammar.interaction import distinct_phrases, slot_phrases
from skillsleuth.grammar.tree import (
    JOINER,
    Alternative,
    Choice,
    Grammar,
    Item,
    Place,
    Reference,
    Rule,
    TranslationPart,
    references,
)
from skillsleuth.model.interaction import SLOT_REFERENCE, Intent, InteractionModel


def model_grammar(
    model: InteractionModel, path: Path, built_in_values: Mapping[str, Sequence[str]]
) -> Grammar:
    place = Place(path)
    samples: dict[str, list[Alternative]] = {}
    for intent in model.intents:
        for sample in distinct_phrases(intent.samples):
            items = tuple(_items(sample, intent, place))
            line = Alternative(items, translation=(intent.name,), sentence_level=True)
            samples.setdefault(intent.name, []).append(line)
    if not samples:
        raise place.error("no intent has a sample utterance")
    rules = {name: Rule(name, Choice(tuple(lines)), place) for name, lines in samples.items()}
    # A type may share its name with an intent, so its key is the name in braces.
    for name, phrases in slot_phrases(model, built_in_values).items():
        if phrases:
            values = Choice(tuple(Alternative(tuple(text.split())) for text in phrases))
            rules[f"{{{name}}}"] = Rule(name, values, place)
    links = {
        reference: key
        for name in samples
        for reference in references(rules[name].body)
        if (key := f"{{{reference.name}}}") in rules
    }
    return Grammar(path, rules, tuple(samples), TranslationPart.INTENTS, links)


def _items(sample: str, intent: Intent, place: Place) -> Iterator[Item]:
    parts = SLOT_REFERENCE.split(sample)
    for index, part in enumerate(parts):
        if index % 2:
            slot = intent.slot(part)
            yield Reference(slot.type if slot else "", place, slot=part)
            continue
        # Words that touch a slot, as in "{name}'s", stay attached to its value.
        before = JOINER if index > 0 and part[:1].strip() else ""
        after = JOINER if index < len(parts) - 1 and part[-1:].strip() else ""
        yield from f"{before}{part}{after}".split()
