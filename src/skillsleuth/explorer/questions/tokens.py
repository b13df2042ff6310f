"""A response as words, each marked with the classes that its language's pack puts it in."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from skillsleuth.corpora import packs
from skillsleuth.corpora.questions import TOPIC, section
from skillsleuth.explorer.questions.quiz import Quiz, find_quiz
from skillsleuth.language.cues import folded, word_class
from skillsleuth.language.identify import identify
from skillsleuth.language.scripts import MARKS, OPTIONAL_MARKS, UNSPACED
from skillsleuth.language.speakers import AUDIO_MARKER
from skillsleuth.language.text import sentences, tidy

# What a response asks comes at its end, so a long story before it is not read.
MAX_CHARACTERS = 1500

_LETTER = rf"(?:[^\W\d_{UNSPACED}]|[{MARKS}{OPTIONAL_MARKS}])"
# Where nothing shows the end of a word, each character is one; but a run of katakana is whole.
_TOKEN = rf"\d+(?:[.,:]\d+)*|[\u30a1-\u30fa\u30fc]+|{_LETTER}+(?:['-]{_LETTER}+)*|\.{{2,}}|\S"
_SHAPES = {
    "?": "[?؟]",
    "¿": "¿",
    ".": r"[.。।॥۔]",
    "!": "[!¡]",
    ",": "[,;、،؛]",
    ":": ":",
    "quote": "[\"'„‚«»「」『』]",
    "dash": r"[-–—()・/]|\.\.+",
    "digit": r"\d.*",
    "kana": "[\u3041-\u309f]",
    "unspaced": f"[{UNSPACED}]+",
}
_SHAPE = re.compile("|".join(f"({pattern})" for pattern in _SHAPES.values()))
_QUOTATION = re.compile(
    r"""["„«»「『][^"„«»「」『』]{1,160}["«»」』]"""
    r"|(?<![\w'])['‚](?:[^']|(?<=\w)'(?=\w)){1,160}'(?!\w)"
)
_DIGIT = re.compile(r"(?![0-9])\d")
_OTHERS = ("capital", "glued", "quoted", "quiz", "quiz label", "opens phrase", "closes phrase")


@cache
def classes() -> dict[str, int]:
    """A bit for each. The default pack names all the classes of words."""
    names = (*section("words", packs.DEFAULT_LANGUAGE), *_SHAPES, *_OTHERS)
    return {name: 1 << place for place, name in enumerate(names)}


@cache
def mask(*names: str) -> int:
    return sum(classes()[name] for name in names)


@dataclass(slots=True)
class Token:
    """`key` is its plainest spelling, and `start` and `end` its place in the passage."""

    key: str
    start: int
    end: int
    marks: int

    def is_a(self, *names: str) -> bool:
        return bool(self.marks & mask(*names))


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    language: str
    tokens: Sequence[Token]

    def has(self, *names: str) -> bool:
        wanted = mask(*names)
        return any(token.marks & wanted for token in self.tokens)


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    sentences: Sequence[Sentence]
    quiz: Quiz | None

    @property
    def tokens(self) -> list[Token]:
        return [token for sentence in self.sentences for token in sentence.tokens]


def read_passage(text: str, expected: str, *, is_sure: bool = False) -> Passage:
    """Unless one `is_sure` of the `expected` language, each sentence may be in another."""
    text = AUDIO_MARKER.sub(" ", tidy(text[-2 * MAX_CHARACTERS :])).strip()[-MAX_CHARACTERS:]
    parts = sentences(_DIGIT.sub(lambda digit: str(int(digit[0])), text))
    text = " ".join(parts)
    main = expected if is_sure else _with_pack(identify(text, expected), expected)
    found, start = [], 0
    for part in parts:
        languages = [main] if is_sure else [_with_pack(identify(part, main), main), expected]
        found.append(_better(*(_sentence(part, start, each) for each in dict.fromkeys(languages))))
        start += len(part) + 1
    passage = Passage(text, found, find_quiz(text, main))
    _mark_places(passage)
    return passage


def _with_pack(language: str, otherwise: str) -> str:
    return language if language in packs.languages(TOPIC) else otherwise


def _better(identified: Sentence, expected: Sentence | None = None) -> Sentence:
    if expected is None:
        return identified
    known = _places(identified, "opens phrase")
    # A choice between foreign names is in the language of its "or".
    if _places(expected, "or") - known and not identified.has("or"):
        return expected
    # Hindi in Latin letters passes for something else, but its pack knows the words.
    return expected if len(_places(expected, "opens phrase")) > len(known) else identified


def _places(sentence: Sentence, name: str) -> set[int]:
    return {token.start for token in sentence.tokens if token.is_a(name)}


def _sentence(text: str, start: int, language: str) -> Sentence:
    tokens, end, glued = [], -1, mask("glued")
    for match in _tokeniser(language).finditer(text):
        key, marks = _word(match[0], language)
        marks |= glued if match.start() == end else 0
        end = match.end()
        tokens.append(Token(key, start + match.start(), start + end, marks))
    phrases, keys = _lexicon(language)[0], [token.key for token in tokens]
    for at, key in enumerate(keys):
        for phrase, marks in phrases.get(key, ()):
            if keys[at : at + len(phrase)] == phrase:
                for token in tokens[at : at + len(phrase)]:
                    token.marks |= marks
                tokens[at].marks |= mask("opens phrase")
                tokens[at + len(phrase) - 1].marks |= mask("closes phrase")
    # In a title such as "Now Or Never" it offers nothing.
    for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if before.marks & token.marks & after.marks & mask("capital") and len(token.key) > 1:
            token.marks &= ~mask("or")
    return Sentence(text, language, tokens)


def _mark_places(passage: Passage) -> None:
    places: list[tuple[str, Sequence[int]]] = [
        ("quoted", range(*match.span())) for match in _QUOTATION.finditer(passage.text)
    ]
    if quiz := passage.quiz:
        places += [("quiz", range(quiz.start, quiz.end)), ("quiz label", quiz.labels)]
    for name, offsets in places:
        for token in passage.tokens:
            if token.start in offsets:
                token.marks |= mask(name)


@lru_cache(maxsize=1 << 15)
def _word(word: str, language: str) -> tuple[str, int]:
    key, stems = folded(word).lower() or word, _lexicon(language)[1]
    shape = _SHAPE.fullmatch(word)
    marks = mask([*_SHAPES][(shape.lastindex or 0) - 1]) if shape else 0
    for size in range(2, min(len(key), 16) + 1):
        if key[:size] in stems:
            marks |= stems[key[:size]] | mask("opens phrase", "closes phrase")
    return key, marks | (mask("capital") if word[0].isupper() else 0)


@cache
def _tokeniser(language: str) -> re.Pattern[str]:
    clitic = section("patterns", language).get("clitic")
    return re.compile(rf"(?<!\w)(?i:{clitic})|{_TOKEN}" if clitic else _TOKEN)


@cache
def _lexicon(language: str) -> tuple[dict[str, list[tuple[list[str], int]]], dict[str, int]]:
    """The phrases by their first word, and the stems; each with its classes."""
    phrases = defaultdict(list)
    stems: dict[str, int] = defaultdict(int)
    for name in section("words", language):
        for entry in word_class(name, language):
            keys = [folded(word) for word in _tokeniser(language).findall(entry.rstrip("*"))]
            if entry.endswith("*"):
                stems["".join(keys)] |= mask(name)
            else:
                phrases[keys[0]].append((keys, mask(name)))
    return dict(phrases), dict(stems)
