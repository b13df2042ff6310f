"""The commands that the manual shows, and what it says they print."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
_OUTSIDE_DOCS = ("README.md", "CHANGELOG.md", "examples/README.md")
PAGES = [*(ROOT / name for name in _OUTSIDE_DOCS), *sorted(ROOT.glob("docs/*.md"))]
_COMMAND = re.compile(r"\s*(\$ )?(?:skillsleuth|scripts/run) (.*?)(?: \|\| .*)?")


@dataclass(frozen=True)
class Command:
    arguments: tuple[str, ...]
    shown: tuple[str, ...] = ()

    def __str__(self):
        return f"skillsleuth {shlex.join(self.arguments)}"


def commands_of(page):
    lines = page.read_text(encoding="utf-8").replace("\\\n", " ").splitlines()
    for number, line in enumerate(lines):
        if found := _COMMAND.fullmatch(line):
            shown = _output(lines[number + 1 :]) if found[1] else ()
            yield Command(tuple(shlex.split(found[2], comments=True)), tuple(shown))


def _output(lines):
    for line in map(str.strip, lines):
        if not line or line.startswith(("$ ", "```")):
            return
        yield line


def file_shown(page, after):
    """The text of the first fenced block that follows these words."""
    text = (ROOT / "docs" / page).read_text(encoding="utf-8").partition(after)[2]
    return re.search(r"```\w*\n(.*?)```", text, re.DOTALL)[1]
