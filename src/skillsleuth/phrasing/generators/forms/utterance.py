"""A seed as lower-case words, with its slots, names and quotations held aside as single words."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count

from skillsleuth.corpora.phrasing import noun_classes, word_list
from skillsleuth.language.text import sentences, tidy
from skillsleuth.model.interaction import SLOT_REFERENCE
from skillsleuth.model.phrasing import Seed
from skillsleuth.phrasing.generators.vocabulary import (
    among,
    is_function_word,
    is_slot,
    uncontract,
)

_TOKEN = re.compile(
    r"\{[^{}\s]+\}(?:'s)?"
    r"|(?:[^\W\d_]\.){2,}"  # p.m.
    r"|(?:(?<!\S)-(?=\d))?[$£€#]?\w+(?:[-'.:/@&+]\w+|,\d{3})*(?:[%+#°]+|(?<=s)')?"
    r"|(?<!\S)[-+*/=&×÷](?!\S)(?= [\d{])|&"
)
_QUOTATION = re.compile(r'"([^"{}]+)"|(?<!\S)\'([^\'{}]+)\'(?!\w)')
_HELD = re.compile(r"\{#\d+\}")
_CLAUSE_BREAK = re.compile(r"[,;:] | - | ?[—–] ?")


@dataclass(frozen=True, slots=True)
class SeedClause:
    text: str
    has_question_mark: bool


@dataclass(frozen=True, slots=True)
class Utterance:
    """`values` has the words behind each "{slot}" and each held-aside "{#1}"."""

    clauses: tuple[SeedClause, ...]
    values: Mapping[str, str]

    def restore(self, text: str) -> str:
        return _HELD.sub(lambda held: self.values.get(held[0], held[0]), text)


def read_utterance(seed: Seed) -> Utterance:
    text = SLOT_REFERENCE.sub(lambda slot: f"{{{slot[1]}}}", tidy(seed.text))
    values = {f"{{{name}}}": tidy(value).lower() for name, value in seed.values.items()}

    def hold(words: str) -> str:
        keys = (f"{{#{number}}}" for number in count(len(values)))
        key = next(key for key in keys if key not in values and key not in seed.text)
        values[key] = " ".join(_TOKEN.findall(words.lower()))
        return key

    text = _QUOTATION.sub(lambda quoted: hold(quoted[1] or quoted[2]), text)
    clauses = []
    for sentence in sentences(text):
        for piece in _split(sentence):
            tokens = _TOKEN.findall(piece)
            words = [
                word if is_slot(word) else hold(word) if _is_name(tokens, at) else word.lower()
                for at, word in enumerate(tokens)
            ]
            free = _free_text_start(words)
            words[free:] = [word if is_slot(word) else hold(word) for word in words[free:]]
            if words:
                clauses.append(SeedClause(uncontract(" ".join(words)), sentence.endswith("?")))
    return Utterance(tuple(clauses), values)


def _split(sentence: str) -> list[str]:
    """At a comma only where a question or request begins, so that a list stays whole."""
    pieces: list[str] = []
    for piece in _CLAUSE_BREAK.split(sentence):
        opening = uncontract(" ".join(piece.lower().split()[:2])).removeprefix("so ").split()[:1]
        begins = any(among(word, "question_words", "auxiliaries", "openers") for word in opening)
        if not pieces or (begins and opening != ["which"]):
            pieces.append(piece)
        else:
            pieces[-1] += f" {piece}"
    return pieces


def _is_name(tokens: list[str], at: int) -> bool:
    """Capitals mark a name, unless they are only a careless author's: "Give me a Hint"."""
    word = tokens[at].lower()
    if at == 0 or not tokens[at][0].isupper() or is_function_word(uncontract(word).split()[0]):
        return False
    if all(token[0].isupper() for token in tokens if not is_slot(token)):
        return False
    return not (word in noun_classes() and tokens[at - 1] in ("a", "an", "my", "the"))


def _free_text_start(words: list[str]) -> int:
    """Where a title or a message begins, which is the user's own text and must not change."""
    markers = word_list("free_text_markers")
    return next((at + 1 for at, word in enumerate(words) if at > 1 and word in markers), len(words))
