"""Guichard et al.'s baseline, as VUI-UPSET's paper describes it: one synonym at a time.

Three of its six metrics are computed. The language model needs a corpus, and translation pivoting
and web search need paid services. The fitted weights are not given, so the three count alike.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from skillsleuth.language.engines import Engines
from skillsleuth.language.text import words
from skillsleuth.language.wordnet import Sense, load_wordnet
from skillsleuth.model.phrasing import Paraphrase, Seed
from skillsleuth.phrasing.generators.substitution import TaggedWord, sentence_of, synonyms, tag_seed

THRESHOLD = 0.59


@dataclass(frozen=True, slots=True)
class _Swap:
    text: str
    synonym: str
    in_likeliest_sense: bool
    shared_senses: int


class SingleSwapGenerator:
    name = "single-swap"

    def __init__(self, engines: Engines) -> None:
        self._engines = engines

    def paraphrases(self, seed: Seed) -> Iterator[Paraphrase]:
        for text, score in self.scored(seed).items():
            if score >= THRESHOLD:
                yield Paraphrase(text, self.name, "synonym")

    def scored(self, seed: Seed) -> dict[str, float]:
        """Every candidate with the mean of its normalised metrics, the best first."""
        terms = tag_seed(seed, self._engines)
        swaps = list(self._swaps(terms))
        if not swaps:
            return {}
        embed = self._engines.embedder.embed
        context = embed([term.text for term in terms if not term.is_stop_word])
        word_vectors = (embed([swap.synonym for swap in swaps]) @ context.T).mean(axis=1)
        metrics = np.array(
            [
                word_vectors.clip(min=0),
                [swap.in_likeliest_sense for swap in swaps],
                [swap.shared_senses for swap in swaps],
            ]
        )
        scores = (metrics / metrics.max(axis=1, keepdims=True).clip(min=1e-9)).mean(axis=0)
        best_first = np.argsort(-scores, kind="stable")
        return {swaps[at].text: float(scores[at]) for at in best_first}

    def _swaps(self, terms: Sequence[TaggedWord]) -> Iterator[_Swap]:
        wordnet = self._engines.load(load_wordnet)
        texts = [term.text for term in terms]
        for at, term in enumerate(terms):
            found = synonyms(term, wordnet)
            if not found or term.part is None:
                continue
            senses = wordnet.senses(term.lemma, term.part)
            others = {t.lemma for t in terms if t is not term and not t.is_stop_word}
            likeliest = _simplified_lesk(senses, others)
            for text, lemma in found.items():
                yield _Swap(
                    sentence_of(terms, [*texts[:at], text, *texts[at + 1 :]]),
                    lemma,
                    lemma in likeliest.words,
                    sum(lemma in sense.words for sense in senses),
                )


def _simplified_lesk(senses: Sequence[Sense], context: set[str]) -> Sense:
    """The sense that shares most words with the sentence; in a tie, the commonest."""
    return max(senses, key=lambda sense: len(context & {*words(sense.gloss), *sense.words}))
