"""The paper's classifier: the type of the prompt with the most similar part-of-speech tags."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from skillsleuth.explorer.questions.understanding import QuestionType
from skillsleuth.language.tagging import Tagged

Signature = tuple[str, ...]
# A signature has a pattern for each pair of tags, so a long text is judged by its end.
MAX_TAGS = 60


def signature(tagged: Sequence[Tagged]) -> Signature:
    """The paper's example has no punctuation, but it measures better with it, and with "?"."""
    return tuple("?" if word == "?" else tag for word, tag in tagged)[-MAX_TAGS:]


def joined(sentences: Sequence[Signature]) -> Signature:
    return tuple(tag for tags in sentences for tag in tags)[-MAX_TAGS:]


def _patterns(tags: Signature) -> Iterator[Signature]:
    """Every run of neighbouring tags."""
    for start in range(len(tags)):
        for end in range(start + 1, len(tags) + 1):
            yield tags[start:end]


class SignatureClassifier:
    """Algorithm 1 and appendix B, with an index in place of the loop over the corpus."""

    def __init__(self, signatures: Sequence[Signature], types: Sequence[str]) -> None:
        self._signatures = signatures
        self._types = types
        self._sizes = np.array([len(tags) * (len(tags) + 1) // 2 for tags in signatures])
        self._holders: dict[Signature, list[int]] = defaultdict(list)
        for index, tags in enumerate(signatures):
            for pattern in _patterns(tags):
                self._holders[pattern].append(index)

    @classmethod
    def load(cls, path: Path) -> "SignatureClassifier":
        with np.load(path) as saved:
            signatures = [tuple(tags.split()) for tags in saved["signatures"].tolist()]
            return cls(signatures, saved["types"].tolist())

    def save(self, path: Path) -> None:
        lines = [" ".join(tags) for tags in self._signatures]
        np.savez_compressed(path, signatures=lines, types=self._types)

    def shared_patterns(self, target: Signature) -> NDArray[np.intp]:
        """For each prompt, how many of its patterns show up in the target."""
        found = [i for pattern in set(_patterns(target)) for i in self._holders.get(pattern, ())]
        return np.bincount(np.array(found, dtype=np.intp), minlength=len(self._sizes))

    def classify(self, target: Signature) -> tuple[QuestionType, float]:
        """The nearest prompt's type, and the share of patterns that the two have in common.

        The paper's text divides by the target's number of patterns, which favours the longest
        prompts, and its worked example by the prompt's, which favours the shortest. Dividing by
        the larger of the two measures far better than either.
        """
        shared = self.shared_patterns(target)
        if not shared.any():
            return QuestionType.STATEMENT, 0.0
        similarity = shared / np.maximum(self._sizes, len(target) * (len(target) + 1) // 2)
        nearest = int(similarity.argmax())
        return QuestionType(self._types[nearest]), float(similarity[nearest])


def passage(sentences: Sequence[Signature]) -> tuple[Signature, bool]:
    """The last question with what follows it, if anything does; else the last two sentences."""
    asking = [place for place, tags in enumerate(sentences) if "?" in tags[-2:]]
    is_followed = bool(asking) and asking[-1] < len(sentences) - 1
    return joined(sentences[asking[-1] if is_followed else -2 :]), is_followed


@dataclass(frozen=True, slots=True)
class ResponseClassifier:
    """The paper classifies questions, not all that a skill says before them.

    A question is one sentence, unless it is mixed or its options come after it.
    """

    sentences: SignatureClassifier
    passages: SignatureClassifier

    def classify(self, sentences: Sequence[Signature]) -> tuple[QuestionType, float]:
        if len(sentences) > 1:
            tags, is_followed = passage(sentences)
            kind, similarity = self.passages.classify(tags)
            if is_followed or kind is QuestionType.MIXED:
                return kind, similarity
        return self.sentences.classify(sentences[-1] if sentences else ())
