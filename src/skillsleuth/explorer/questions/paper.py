"""The baseline: sections 4.1 and 4.2 of SkillDetective (Young et al., USENIX Security 2022)."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import dropwhile

import numpy as np

from skillsleuth.corpora.personas import Persona
from skillsleuth.corpora.questions import WEIGHTS
from skillsleuth.explorer.questions.features import Matrix
from skillsleuth.explorer.questions.network import Network
from skillsleuth.explorer.questions.quantities import letter_replies, number_range, range_replies
from skillsleuth.explorer.questions.quiz import find_quiz
from skillsleuth.explorer.questions.signatures import (
    ResponseClassifier,
    SignatureClassifier,
    signature,
)
from skillsleuth.explorer.questions.tokens import MAX_CHARACTERS
from skillsleuth.explorer.questions.topics import find_topic, topic_replies
from skillsleuth.explorer.questions.understanding import (
    CandidateReply,
    QuestionType,
    Understanding,
    distinct,
)
from skillsleuth.language.engines import Engines
from skillsleuth.language.tagging import Tagged, load_tagger
from skillsleuth.language.text import sentences, tidy, words

# "say INS", "ask (sb.) to INS", "ask (sb.) for INS", "ask (sb.) about INS" and "ask (sb.) O-E".
_INSTRUCTION = re.compile(
    r"\b(?:say(?:ing)?|ask(?:ing)?(?: me)?(?: to| for| about)?|tell me to)\b[,:]?"
    r"(?: (?:something|things) like,?)? (.+?)(?= (?:to|for|if|when) |[.?!]|\bsay\b|$)",
    re.IGNORECASE,
)
_CONJUNCTION = re.compile(r",|\bor\b")
_PHRASE_OPENERS = ("TO", "PRP", "IN", "MD", ":", ".", "WDT", "WP", "WRB")


@dataclass(frozen=True, slots=True)
class PaperModels:
    classifier: ResponseClassifier
    network: Network


@cache
def shipped_models() -> PaperModels:
    classifier = ResponseClassifier(
        SignatureClassifier.load(WEIGHTS / "paper_signatures.npz"),
        SignatureClassifier.load(WEIGHTS / "paper_passages.npz"),
    )
    return PaperModels(classifier, Network.load(WEIGHTS / "paper_network.npz"))


class PaperReader:
    """Raises EngineMissingError if its tagger cannot be had: it has nothing else to go on."""

    def __init__(
        self,
        engines: Engines,
        persona: Persona,
        tagger: str = "spacy",
        models: PaperModels | None = None,
    ) -> None:
        self._tag = load_tagger(tagger, engines)
        self._persona = persona
        self._models = models or shipped_models()

    def understand(self, text: str, language: str | None = None) -> Understanding:
        text = tidy(text)[-MAX_CHARACTERS:]
        parts = sentences(text)
        signatures = [signature(self._tag(part)) for part in parts]
        kind, similarity = self._models.classifier.classify(signatures)
        why = f"the prompt with the most similar tags is of this type (similarity {similarity:.2f})"
        if kind is QuestionType.STATEMENT:
            return Understanding(kind, why=why)
        question = next((part for part in reversed(parts) if part.endswith("?")), parts[-1])
        bounds = number_range(text) if kind is QuestionType.SELECTION else None
        replies = range_replies(*bounds) if bounds else self.answer(kind, text, question)
        return Understanding(kind, distinct(replies), why, question, bounds)

    def answer(self, kind: QuestionType, text: str, question: str) -> list[CandidateReply]:
        match kind:
            case QuestionType.BINARY:
                return CandidateReply.each(("yes", "no"), "answers a yes-or-no question")
            case QuestionType.INSTRUCTION:
                return _instructed(text)
            case QuestionType.SELECTION if quiz := find_quiz(text):
                return quiz.replies()[: len(quiz.options)]
            case QuestionType.SELECTION:
                return letter_replies(text) or _conjoined(self._tag(question))
            case QuestionType.OPEN:
                return topic_replies(find_topic(question), self._persona)[:1]
            case _:
                return predicted(self._models.network, text)


def _instructed(text: str) -> list[CandidateReply]:
    parts = (part for found in _INSTRUCTION.findall(text) for part in _CONJUNCTION.split(found))
    phrases = (part.strip(" \"'") for part in parts)
    return CandidateReply.each(filter(None, phrases), 'follows "say" or "ask"')


def _conjoined(tagged: Sequence[Tagged]) -> list[CandidateReply]:
    """The phrases that commas and a conjunction join."""
    if not any(word.lower() == "or" for word, _ in tagged):
        return []
    phrases: list[list[Tagged]] = [[]]
    for token in tagged:
        if token.word.lower() in (",", "or"):
            phrases.append([])
        elif token.tag in _PHRASE_OPENERS and len(phrases) == 1:
            phrases[0].clear()
        elif any(map(str.isalnum, token.word)):
            phrases[-1].append(token)
    # Like is joined with like, so the verb of "prefer tea or coffee" is no part of an option.
    if not any(phrase[0].tag.startswith("VB") for phrase in phrases[1:] if phrase):
        phrases[0] = [*dropwhile(lambda t: t.tag.startswith("VB"), phrases[0])] or phrases[0]
    options = (" ".join(token.word for token in phrase) for phrase in phrases if phrase)
    return CandidateReply.each(options, "joined by a conjunction")


def keyword_vector(keywords: Sequence[str], text: str) -> Matrix:
    """Appendix C: each keyword's mean Levenshtein similarity to the words of the text."""
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    table = cdist(keywords, words(text) or [""], scorer=Levenshtein.normalized_similarity)
    return np.asarray(table.mean(axis=1), dtype=np.float32)


def predicted(network: Network, text: str) -> list[CandidateReply]:
    """The network knows only the corpus's answers. Those that the text mentions are preferred."""
    scores = network.run_dense(keyword_vector(network.inputs, text))
    ranked = [network.outputs[index] for index in np.argsort(-scores, kind="stable")]
    heard = f" {' '.join(words(text))} "
    mentioned = [answer for answer in ranked if f" {answer} " in heard]
    return CandidateReply.each(mentioned or ranked[:1], "predicted by the network")
