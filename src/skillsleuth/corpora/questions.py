"""The labelled prompts, word lists and weights that the question readers use."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

from skillsleuth.corpora import load, packs

TOPIC = "questions"
WEIGHTS = load.DATA / "questions" / "weights"
MARKED = re.compile(r"\[(?!object )([^\]]+)\]")


@dataclass(frozen=True, slots=True)
class Prompt:
    """Something that a skill might say, model-labelled. `marked` is its text with [answers].

    An open question has the `topic` of the value that it wants in place of `answers`.
    """

    text: str
    question_type: str
    answers: tuple[str, ...] = ()
    topic: str = ""
    marked: str = ""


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


def labelled_prompts(language: str = packs.DEFAULT_LANGUAGE) -> list[Prompt]:
    """The pack's questions.txt. The English one explains the layout."""
    path = packs.FOLDER / language / f"{TOPIC}.txt"
    prompts, question_type = [], ""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("== "):
            question_type = line.removeprefix("== ")
        elif line and not line.startswith("#"):
            prompts.append(parse_prompt(line, question_type))
    return prompts


def parse_prompt(line: str, question_type: str) -> Prompt:
    marked, _, listed = line.partition(" => ")
    text = MARKED.sub(r"\1", marked)
    if listed.startswith("<"):
        return Prompt(text, question_type, topic=listed.strip("<>"), marked=marked)
    answers = MARKED.findall(marked)
    if ".." in listed:
        low, high = map(int, listed.split(".."))
        answers += map(str, range(low, high + 1))
    elif listed:
        answers += listed.split(" | ")
    elif question_type == "binary":
        answers = ["yes", "no"]
    return Prompt(text, question_type, tuple(answers), marked=marked)
