"""The commands that the manual shows, and what it says they print."""

import re
import shlex
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
_OUTSIDE_DOCS = ("README.md", "CHANGELOG.md", "examples/README.md")
PAGES = [*(ROOT / name for name in _OUTSIDE_DOCS), *sorted(ROOT.glob("docs/**/*.md"))]
_COMMAND = re.compile(r"\s*(\$ )?(?:skillsleuth|scripts/run) (.*?)(?: \|\| .*)?")


@dataclass(frozen=True)
class Command:
    arguments: tuple[str, ...]
    shown: str = ""

    def __str__(self):
        return f"skillsleuth {shlex.join(self.arguments)}"


def page_named(stem):
    (page,) = ROOT.glob(f"docs/**/{stem}.md")
    return page


@cache
def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def commands_of(page):
    """After `$ skillsleuth`, the block's lines up to the next prompt are its output."""
    for block in (token for token in tokens_of(page) if token.tag == "code"):
        lines = block.content.replace("\\\n", " ").splitlines()
        for number, line in enumerate(lines, 1):
            if found := _COMMAND.fullmatch(line):
                shown = re.split(r"(?m)^\$ ", "\n".join(lines[number:]))[0] if found[1] else ""
                yield Command(tuple(shlex.split(found[2], comments=True)), shown.strip())


def file_shown(stem, after):
    """The text of the first fenced block that follows these words."""
    text = page_named(stem).read_text(encoding="utf-8").partition(after)[2]
    return re.search(r"```\w*\n(.*?)```", text, re.DOTALL)[1]
