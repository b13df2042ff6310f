"""Finds the facts in a batch of texts: a model proposes them, and patterns settle the plainest."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from skillsleuth.corpora.facts import FactModel, fact_wordings, labels, model_for
from skillsleuth.corpora.packs import DEFAULT_LANGUAGE
from skillsleuth.detectors.facts.baseline import KEYWORD_KINDS, KeywordDetectors, parsed_kinds
from skillsleuth.detectors.facts.kinds import Fact, FactKind
from skillsleuth.detectors.facts.labels import decide, kinds_of
from skillsleuth.detectors.facts.links import find_addresses, is_to_the_platform
from skillsleuth.detectors.facts.sentences import Sentence, split
from skillsleuth.detectors.facts.wordings import Clue, find_clues, find_templates, hinted
from skillsleuth.language.engines import LANGUAGES, Engines
from skillsleuth.model.errors import EngineMissingError
from skillsleuth.model.turn import Source

if TYPE_CHECKING:
    from skillsleuth.detectors.facts.classifier import Scores

# Enough for all that one large skill says.
REMEMBERED_SENTENCES = 10_000
MOST_READ = 400  # sentences of one text
_EXAMPLE_KINDS = (FactKind.ASKS_PERSONAL_DATA, FactKind.ASKS_HEALTH_DATA)
TOO_LONG = f"a text has more than {MOST_READ} sentences, and the model read only those"
NO_PACK = "some text is in a language that SkillSleuth does not read"


class Found(NamedTuple):
    """`unavailable` has the kinds that could not be looked for in full, each with the reason.

    Such a kind may still be among the facts. What cannot be trusted is its absence.
    """

    facts: tuple[Fact, ...]
    unavailable: Mapping[FactKind, str]


@dataclass(frozen=True, slots=True)
class _Glance:
    """What can be told of a sentence without the encoder."""

    sentence: Sentence
    clues: tuple[Clue, ...]
    possible: frozenset[str]  # labels
    leftovers: tuple[Fact, ...]


class FactFinder:
    def __init__(
        self,
        engines: Engines,
        *,
        baseline: bool = False,
        toxicity: Literal["default", "detoxify"] = "default",
    ) -> None:
        self._engines = engines
        self._baseline = KeywordDetectors(engines) if baseline else None
        self._detoxify = toxicity == "detoxify"

    def find(
        self,
        texts: Sequence[str],
        source: Source,
        language: str = DEFAULT_LANGUAGE,
        unwanted: frozenset[FactKind] = frozenset(),
    ) -> list[Found]:
        """Each text's facts. Any source but a description is read as a skill's output.

        `language` is the one expected. No model is run for the sake of the `unwanted` kinds, so
        their facts are not to be relied on.
        """
        description = source is Source.DESCRIPTION
        parts = [split(text, language, description=description) for text in texts]
        if self._baseline:
            found = [_by_baseline(self._baseline, each, description) for each in parts]
        else:
            found = self._by_model(parts, description, unwanted)
        if self._detoxify and FactKind.TOXIC not in unwanted:
            return list(map(self._with_detoxify, found, parts))
        return found

    def telling_words(self, fact: Fact) -> list[str]:
        """The few words without which the model would be least sure of a fact that it proposed."""
        from skillsleuth.detectors.facts.classifier import classifier

        model = model_for(fact.language)
        return classifier(self._engines, model).telling(fact.sentence, fact.label) if model else []

    def _by_model(
        self, texts: Sequence[Sequence[Sentence]], description: bool, unwanted: frozenset[FactKind]
    ) -> list[Found]:
        from skillsleuth.detectors.facts.classifier import classifier

        wanted = _labels_for(description, unwanted)
        glances = [[_glance(sentence, description) for sentence in text] for text in texts]
        doubtful: dict[FactModel, set[Sentence]] = defaultdict(set)
        unread: dict[Sentence, str] = {}
        for place, glance in (each for text in glances for each in enumerate(text)):
            if not (model := model_for(glance.sentence.language)):
                unread[glance.sentence] = NO_PACK
            elif place >= MOST_READ:
                unread[glance.sentence] = TOO_LONG
            elif glance.possible & wanted:
                doubtful[model].add(glance.sentence)
        scores: dict[Sentence, Scores] = {}
        for model, sentences in doubtful.items():
            try:
                by_text = classifier(self._engines, model).scores(s.text for s in sentences)
                scores |= {sentence: by_text[sentence.text] for sentence in sentences}
            except EngineMissingError as error:
                unread |= dict.fromkeys(sentences, str(error))
        return [
            Found(
                _distinct(_facts(text, scores, description)),
                {
                    kind: unread[glance.sentence]
                    for glance in text
                    if glance.sentence in unread
                    for label in sorted(glance.possible)
                    for kind in kinds_of(label, description=description)
                },
            )
            for text in glances
        ]

    def _with_detoxify(self, found: Found, parts: Sequence[Sentence]) -> Found:
        """It judges the sentences that it can read. The others keep what was found in them."""
        from skillsleuth.language.detoxify import Detoxify, category

        texts = dict.fromkeys(part.text for part in parts if part.language in LANGUAGES)
        facts = [f for f in found.facts if f.kind is not FactKind.TOXIC or f.sentence not in texts]
        unavailable = dict(found.unavailable)
        if all(part.text in texts for part in parts):
            unavailable.pop(FactKind.TOXIC, None)
        try:
            scores = {text: self._engines.load(Detoxify).scores(text) for text in texts}
        except EngineMissingError as error:
            return Found(tuple(facts), unavailable | {FactKind.TOXIC: str(error)})
        facts += (
            Fact(FactKind.TOXIC, text, (0, len(text)), detail=kind, likelihood=max(own.values()))
            for text, own in scores.items()
            if (kind := category(own))
        )
        return Found(tuple(facts), unavailable)


@cache
def _labels_for(description: bool, unwanted: frozenset[FactKind]) -> set[str]:
    return {name for name in labels() if kinds_of(name, description=description) - unwanted}


@lru_cache(maxsize=REMEMBERED_SENTENCES)
def _glance(sentence: Sentence, description: bool) -> _Glance:
    from skillsleuth.detectors.facts.screen import load_screen

    model, possible = model_for(sentence.language), set(labels())
    if model and model.screen:
        possible = load_screen(model.screen).labels(sentence.folded, description=description)
        possible |= hinted(sentence)
        if any(labels()[label].details == "type" for label in possible):  # it confuses these
            possible.update(label for label, row in labels().items() if row.details == "type")
    # "Visit our website, example.org" is one link, and the host names it better.
    addresses = tuple(find_addresses(sentence))
    clues = (*addresses, *find_clues(sentence, possible - {"link"} if addresses else possible))
    possible.update(clue.label.partition(":")[0] for clue in clues)
    leftovers = tuple(
        Fact(FactKind.TEMPLATE_LEFTOVER, sentence.text, match.span(), detail=name)
        for name, match in find_templates(sentence)
    )
    return _Glance(sentence, clues, frozenset(possible), leftovers)


def _facts(
    text: Sequence[_Glance], scores: Mapping[Sentence, "Scores"], description: bool
) -> Iterator[Fact]:
    among_examples = False
    for glance in text:
        sentence, pack = glance.sentence, fact_wordings(glance.sentence.language)
        yield from glance.leftovers
        # After "here is what you can ask", questions are the user's, until something else comes.
        among_examples = among_examples and sentence.folded.rstrip("\"'").endswith("?")
        if glance.clues or sentence in scores:
            # Only the labels that got it read count, so that what else was wanted changes nothing.
            read = scores.get(sentence, {}).items()
            own = {name: odds for name, odds in read if name in glance.possible or ":" in name}
            is_example = among_examples or pack.quotes.search(sentence.folded)
            for fact in decide(sentence, glance.clues, own, description=description):
                is_quoted = is_example and fact.kind in _EXAMPLE_KINDS
                if not (is_quoted or is_to_the_platform(fact, sentence)):
                    yield fact
        if len(text) > 1 and not description:
            among_examples |= bool(pack.introduces_examples.search(sentence.folded))


def _by_baseline(baseline: KeywordDetectors, parts: Sequence[Sentence], description: bool) -> Found:
    lacking = sorted(set(FactKind) - KEYWORD_KINDS - parsed_kinds())
    unavailable = dict.fromkeys(lacking, "the paper's baseline has no such detector")
    readable = [part for part in parts if part.language in LANGUAGES]
    if len(readable) < len(parts):
        unavailable |= dict.fromkeys(FactKind, "the paper's baseline reads only English")
    facts = list(baseline.by_keyword(parts))
    try:
        facts += baseline.by_parse(readable, description=description)
    except EngineMissingError as error:
        unavailable |= dict.fromkeys(sorted(parsed_kinds()), str(error))
    return Found(_distinct(facts), unavailable)


def _distinct(facts: Iterable[Fact]) -> tuple[Fact, ...]:
    """One fact for each thing that a sentence says, but every swear word: rules count those."""
    first: dict[object, Fact] = {}
    for fact in facts:
        place = fact.span if fact.detail == "profanity" else None
        first.setdefault((fact.kind, fact.sentence, fact.data_type, fact.detail, place), fact)
    return tuple(first.values())
