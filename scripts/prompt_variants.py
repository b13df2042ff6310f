"""Prompts as real skills have them: after other talk, with other options, and untidy."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from skillsleuth.corpora import packs
from skillsleuth.corpora.builtins import invocation_phrases
from skillsleuth.corpora.questions import MARKED, Prompt
from skillsleuth.explorer.questions.tokens import Passage, read_passage
from skillsleuth.language.cues import word_class

_INVITING = ("?", "say", "said", "ask", "tell", "choose", "handover", "whether", "wake", "example")
_QUOTE = "[\"„“«»「」']"
# How often each is done, and what it replaces with what.
_UNTIDY = (
    (0.12, r"[.。।]$", ""),
    (0.15, rf"{_QUOTE} ?(?=\[)|(?<=\]) ?{_QUOTE}", ""),
    (0.08, r"(?<!\])[,:] (?=\[)", " "),
    (0.08, r"(?<=\w) (?=\[)", ", "),
    (0.02, r"(?<=\w)[,:] (?=\[)", ". "),
    (0.05, r"(?<=[^\W\d]{2}[.!?]) ", ""),
    (0.04, r"(?<=[^\W\d]{2})[.!](?= )|(?<=\])\.(?= )", ""),
    (0.04, r"(?<=\w\w)\.(?= )", ","),
    (0.04, r"(?<=[\w\]]), ", " , "),
    (0.04, rf"(?<!{_QUOTE} )(?<!{_QUOTE})(\[[^]]{{2,}}\])", r'"\1"'),
)


def takes_a_yes(prompt: Prompt) -> bool:
    unmarked = set(prompt.answers) - set(MARKED.findall(prompt.marked))
    return bool(unmarked & {"yes", "no"})


class Variants:
    def __init__(self, prompts: Sequence[Prompt], language: str, draw: random.Random) -> None:
        self._draw, self._language = draw, language
        self._talk = [p for p in map(self._read, _ordinary(language)) if not _has(p, *_INVITING)]
        statements = (self._read(p.text) for p in prompts if p.question_type == "statement")
        self._talk += [p for p in statements if p.text and not _has(p, "farewell", "say", "said")]
        # Before "Which one?" a list is one of options, and so no mere talk.
        self._plain = [
            p for p in self._talk if not (_has(p, "offer", "can") and _has(p, "or", "and"))
        ]
        self._asked = [p.marked for p in prompts if p.topic == "request" and "?" in p.text[-1]]
        self._told = [
            p.marked
            for p in prompts
            if p.question_type == "instruction" and not _has(self._read(p.text), "yes", "tell")
        ]
        self._options = defaultdict(list)
        for prompt in prompts:
            for words in filter(self._is_content, MARKED.findall(prompt.marked)):
                self._options[_pool(prompt.question_type, words)].append(words)
        self._names = [name for passage in self._talk for name in _names(passage)]

    def of(self, prompt: Prompt) -> tuple[str, str, bool]:
        """The marked text, its type, and whether it takes a yes."""
        kind = prompt.question_type
        text = self._with_other_options(prompt.marked, kind)
        parts = re.fullmatch(r"([^?？؟]*\][^?？؟\]]*[.。।]) ?([^.。।\[]+[?？؟])", text)
        if parts and kind == "mixed" and self._now(0.25):
            text = f"{parts[2]} {parts[1]}"
        if self._now(0.08) and text[0] != "[":
            fillers = [
                *word_class("filler", self._language),
                *word_class("greeting", self._language),
            ]
            text = (
                f"{self._draw.choice(fillers).strip('*').capitalize()}, {text[0].lower()}{text[1:]}"
            )
        if kind == "statement" and self._now(0.4):
            text = self._draw.choice(self._plain).text
        elif self._now(0.2):
            text, kind = self._combined(text, prompt)
        elif kind == "instruction" and self._now(0.1):
            text += f" {self._draw.choice(self._plain).text}"
        if self._now(0.15) and self._asks_in_words(prompt):
            text = re.sub(" ?[?？؟]$", self._draw.choice(["", "."]), text)
        talk = self._talk if kind in ("binary", "selection", "instruction") else self._plain
        before = self._draw.choices(talk, k=self._draw.choice([0, 0, 0, 1, 1, 2, 3]))
        text = " ".join([*(passage.text for passage in before), text])
        for chance, pattern, replacement in _UNTIDY:
            text = re.sub(pattern, replacement, text) if self._now(chance) else text
        return text.lower() if self._now(0.1) else text, kind, takes_a_yes(prompt)

    def _with_other_options(self, text: str, kind: str) -> str:
        if self._now(0.1):
            more = self._draw.randint(1, 5)
            text = re.sub(r"\[[^]]{3,}\](?:, |、|، )(?=\[)", lambda m: m[0] * more, text, count=1)
        if self._now(0.6):
            text = MARKED.sub(lambda option: f"[{self._another(option[1], kind)}]", text)
        if kind in ("instruction", "mixed"):
            text = self._padded(text, kind)
        if self._now(0.05):
            text = text.replace("], [", f"] {word_class('or', self._language)[0]} [")
        if self._now(0.1):
            text = MARKED.sub(lambda option: option[0].title(), text)
        return text

    def _padded(self, text: str, kind: str) -> str:
        """With a word such as "just", or the skill's name, before the words to say."""
        draw, first = self._draw, MARKED.search(text)
        if not first or not _has(self._read(text[: first.start()][-16:]), "say"):
            return text
        words = first[0]
        if self._now(0.1) and text[first.start() - 1] == " ":
            words = f"{draw.choice(word_class('filler', self._language)[:12])} {words}"
        elif self._now(0.08) and kind == "instruction" and not _has(self._read(text), "wake"):
            phrases = invocation_phrases(self._language)
            name = draw.choice(self._names).title()
            request = draw.choice(phrases.one_shot[:6]).format(name=name, request=first[1])
            words = f"{phrases.wake_words[0].title()}{draw.choice([', ', ' '])}[{request}]"
        return text[: first.start()] + words + text[first.end() :]

    def _combined(self, text: str, prompt: Prompt) -> tuple[str, str]:
        """An instruction beside a question is mixed; beside another, still an instruction."""
        draw, kind = self._draw, prompt.question_type
        if prompt.marked in self._told and self._asked and self._now(0.5):
            asked = draw.choice(self._asked)
            return f"{asked} {text}" if self._now(0.25) else f"{text} {asked}", "mixed"
        if kind != "statement" and (prompt.marked in self._told or re.search("[?？؟]", text)):
            parts = draw.sample([text, draw.choice(self._told)], 2)
            parts[1:1] = [draw.choice(self._plain).text] * self._now(0.2)
            return " ".join(parts), kind if kind == "instruction" else "mixed"
        return text, kind

    def _asks_in_words(self, prompt: Prompt) -> bool:
        """Whether it would be heard as a question without its mark."""
        last = self._read(prompt.text).sentences[-1:]
        return any(len(s.tokens) > 3 and s.has("whether", "handover", "wh") for s in last)

    def _another(self, words: str, kind: str) -> str:
        if not self._is_content(words) or self._now(0.3):
            return words
        is_named = self._now(0.15 if kind == "instruction" else 0.4) and words.count(" ") < 2
        return self._draw.choice(self._names if is_named else self._options[_pool(kind, words)])

    def _is_content(self, words: str) -> bool:
        fixed = (word_class(name, self._language) for name in ("number", "yes", "truth"))
        return len(words) > 1 and not any(words.lower() in some for some in fixed)

    def _now(self, chance: float) -> bool:
        return self._draw.random() < chance

    def _read(self, text: str) -> Passage:
        return read_passage(text, self._language, is_sure=True)


def _has(passage: Passage, *names: str) -> bool:
    return any(sentence.has(*names) for sentence in passage.sentences)


def _pool(kind: str, words: str) -> str:
    """Only options of a like kind stand in for one another."""
    return "told" if kind == "instruction" else f"listed {min(words.count(' '), 2)}"


def _ordinary(language: str) -> list[str]:
    """The whole sentences among the pack's examples of harmless speech."""
    path = packs.FOLDER / language / "examples" / "ordinary.txt"
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return [line for line in lines if re.fullmatch(r"[^\W\d][^\[\]<>]{12,}[.!。।]", line)]


def _names(passage: Passage) -> Iterator[str]:
    """Short runs of words that are in no class, which could be the name of anything."""
    signs = ("opens phrase", "closes phrase", ".", ",", "!", ":", "quote", "dash", "kana", "digit")
    for is_sign, run in groupby(passage.tokens, key=lambda token: token.is_a(*signs)):
        tokens = list(run)
        name = passage.text[tokens[0].start : tokens[-1].end]
        if not is_sign and len(tokens) <= 3 and len(name) > 1:
            yield name
