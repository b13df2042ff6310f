"""What the two WordNet methods share: a tagged seed, and inflected synonyms for its words."""

from collections.abc import Sequence
from dataclasses import dataclass

from skillsleuth.language.engines import Engines
from skillsleuth.language.text import tidy
from skillsleuth.language.wordnet import WordNet, load_wordnet
from skillsleuth.model.interaction import SLOT_REFERENCE
from skillsleuth.model.phrasing import Seed
from skillsleuth.phrasing.generators.vocabulary import inflect

SLOT_TAG = "SLOT"
_PARTS = {"NN": "noun", "VB": "verb", "JJ": "adj", "RB": "adv"}
_INFLECTED = frozenset("NNS VBD VBG VBN VBZ JJR JJS".split())


@dataclass(frozen=True, slots=True)
class TaggedWord:
    """A word, a phrasal verb or a slot, with its Penn Treebank tag. `glued` is as in "n't"."""

    text: str
    lemma: str
    tag: str
    is_stop_word: bool
    glued: bool = False

    @property
    def part(self) -> str | None:
        """WordNet's name for its part of speech."""
        return _PARTS.get(self.tag[:2])


def tag_seed(seed: Seed, engines: Engines) -> list[TaggedWord]:
    """The parser reads the seed with its slots filled, and each slot comes back as one term."""
    sentence, slots = _fill(seed)
    wordnet = engines.load(load_wordnet)
    terms: list[TaggedWord] = []
    for token in engines.parser(sentence):
        slot = next((span for span in slots if token.idx in span), None)
        if slot is not None:
            if token.idx == slot.start:
                terms.append(TaggedWord(slots[slot], "", SLOT_TAG, True))
        elif token.dep_ == "prt" and terms and _is_phrasal(terms[-1], token.text, wordnet):
            verb = terms.pop()
            text, lemma = f"{verb.text} {token.text}", f"{verb.lemma} {token.text}"
            terms.append(TaggedWord(text, lemma, verb.tag, False))
        elif any(character.isalnum() for character in token.text) or token.text == "-":
            glued = token.idx > 0 and sentence[token.idx - 1] not in ' "(/,'
            is_stop = token.is_stop or sentence.startswith("let's", token.idx)
            terms.append(TaggedWord(token.text, token.lemma_.lower(), token.tag_, is_stop, glued))
    return terms


def _fill(seed: Seed) -> tuple[str, dict[range, str]]:
    sentence, slots = "", {}
    for position, piece in enumerate(SLOT_REFERENCE.split(tidy(seed.text))):
        if position % 2:
            value = " ".join(seed.values.get(piece, "").split()) or "something"
            sentence = f"{sentence.rstrip()} ".lstrip()
            slots[range(len(sentence), len(sentence) + len(value))] = f"{{{piece}}}"
            sentence += f"{value} "
        else:
            sentence += piece.lower().lstrip()
    return sentence.strip(), slots


def _is_phrasal(verb: TaggedWord, particle: str, wordnet: WordNet) -> bool:
    return verb.part == "verb" and bool(wordnet.senses(f"{verb.lemma} {particle}", "verb"))


def synonyms(term: TaggedWord, wordnet: WordNet) -> dict[str, str]:
    """Each synonym, inflected like the term, with its lemma. Alexa's samples hold no digits."""
    if term.is_stop_word or term.part is None:
        return {}
    lemmas = [
        lemma
        for lemma in wordnet.synonyms(term.lemma, term.part)
        if all(character.isalpha() or character in " '-" for character in lemma)
    ]
    inflected = {
        inflect(each, term.tag) if term.tag in _INFLECTED else each: each for each in lemmas
    }
    return {text: lemma for text, lemma in inflected.items() if text != term.text}


def sentence_of(terms: Sequence[TaggedWord], choices: Sequence[str]) -> str:
    """One choice for each term; an empty one omits it."""
    pieces = zip(terms, choices, strict=True)
    return "".join(("" if term.glued else " ") + text for term, text in pieces if text).strip()
