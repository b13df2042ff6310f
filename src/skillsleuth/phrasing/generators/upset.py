"""VUI-UPSET (Guglielmi et al., ASE 2022): every combination of each word's alternatives."""

import heapq
from collections.abc import Iterator, Sequence
from itertools import islice

from skillsleuth.language.engines import Engines
from skillsleuth.language.wordnet import WordNet, load_wordnet
from skillsleuth.model.phrasing import Paraphrase, Seed
from skillsleuth.phrasing.generators.substitution import TaggedWord, sentence_of, synonyms, tag_seed

# The product has millions of members for a long seed.
MOST_CANDIDATES = 500

# The paper's table 1. A tag that is in none of these stays unchanged.
_SYNONYMS = frozenset("JJ JJR JJS NN NNS NNP RB VB VBD VBG VBN VBP VBZ".split())
_OMITTED = frozenset("JJ JJR JJS PDT RB UH".split())
_PRONOUNS = {"PRP": ("me", "her", "him", "us"), "PRP$": ("my", "our")}


class UpsetGenerator:
    """Makes the candidates. The paper's second step is the equivalence filter."""

    name = "upset"

    def __init__(self, engines: Engines) -> None:
        self._engines = engines

    def paraphrases(self, seed: Seed) -> Iterator[Paraphrase]:
        wordnet = self._engines.load(load_wordnet)
        terms = tag_seed(seed, self._engines)
        seen = {"", sentence_of(terms, [term.text for term in terms])}
        options = [_alternatives(term, wordnet) for term in terms]
        for choices in islice(_nearest_first(options), MOST_CANDIDATES + 1):
            text = sentence_of(terms, choices)
            if text not in seen:
                seen.add(text)
                yield Paraphrase(text, self.name, "synonyms")


def _alternatives(term: TaggedWord, wordnet: WordNet) -> list[str]:
    """The word itself comes first, and "" omits it."""
    # Pronouns are stop words, yet the paper's own example changes "my".
    pronouns = _PRONOUNS.get(term.tag, ())
    if term.text in pronouns and not term.glued:
        return list(dict.fromkeys([term.text, "", *pronouns]))
    if term.is_stop_word:
        return [term.text]
    omitted = [""] if term.tag in _OMITTED else []
    return [term.text, *omitted, *(synonyms(term, wordnet) if term.tag in _SYNONYMS else ())]


def _nearest_first(options: Sequence[Sequence[str]]) -> Iterator[list[str]]:
    """The cartesian product by rising sum of ranks, so that a cut keeps the commonest senses."""
    queue = [(0, (0,) * len(options), 0)]
    while queue:
        total, ranks, first_free = heapq.heappop(queue)
        yield [words[rank] for words, rank in zip(options, ranks, strict=True)]
        # Never raising an earlier position than the last one raised reaches each member once.
        for at in range(first_free, len(options)):
            if ranks[at] + 1 < len(options[at]):
                raised = (*ranks[:at], ranks[at] + 1, *ranks[at + 1 :])
                heapq.heappush(queue, (total + 1, raised, at))
