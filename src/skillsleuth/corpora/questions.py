"""The labelled prompts, word lists and weights that the question readers use."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

from skillsleuth.corpora import load, packs

TOPIC = "questions"
FOLDER = load.DATA / "questions"
WEIGHTS = FOLDER / "weights"
_MARKED = re.compile(r"\[(?!object )([^\]]+)\]")


@dataclass(frozen=True, slots=True)
class Prompt:
    """Something that a skill might say, model-labelled.

    An open question has the `topic` of the value that it wants in place of `answers`.
    """

    text: str
    question_type: str
    answers: tuple[str, ...] = ()
    topic: str = ""


def section(name: str, locale: str) -> dict[str, Any]:
    """A table of the language's questions.toml; empty if there is none."""
    found: dict[str, Any] = packs.table(locale, TOPIC).get(name, {})
    return found


@cache
def game_wording(name: str, locale: str) -> re.Pattern[str]:
    """The language's own or the English one, since a translated game often keeps some English."""
    languages = dict.fromkeys([packs.language_of(locale), packs.DEFAULT_LANGUAGE])
    listed = [section("games", language).get(name, []) for language in languages]
    patterns = [each for some in listed for each in ([some] if isinstance(some, str) else some)]
    return re.compile("|".join(patterns), re.IGNORECASE)


def word_lists(name: str) -> dict[str, Any]:
    return load.table(f"questions/{name}")


def labelled_prompts() -> list[Prompt]:
    """The corpus: a file for each type, and a prompt on each line.

    Answers are [marked] where they stand. Others follow "=>", split by "|": words, a range such
    as 1..10, or a <topic>. A binary prompt's answers are yes and no unless it lists them.
    """
    return [
        _parse(line, path.stem)
        for path in sorted((FOLDER / "prompts").glob("*.txt"))
        for line in path.read_text(encoding="utf-8").splitlines()
    ]


def _parse(line: str, question_type: str) -> Prompt:
    marked, _, listed = line.partition(" => ")
    text = _MARKED.sub(r"\1", marked)
    if listed.startswith("<"):
        return Prompt(text, question_type, topic=listed.strip("<>"))
    answers = _MARKED.findall(marked)
    if ".." in listed:
        low, high = map(int, listed.split(".."))
        answers += map(str, range(low, high + 1))
    elif listed:
        answers += listed.split(" | ")
    elif question_type == "binary":
        answers = ["yes", "no"]
    return Prompt(text, question_type, tuple(answers))
