"""Wrapped, labelled lines for a terminal. Whatever is given as a string is made inert."""

import codecs
from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO, TextIO, TypeVar, cast

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from skillsleuth.model.skill import Skill
from skillsleuth.reports.inert import inert
from skillsleuth.reports.text import head

MIN_WIDTH, MAX_WIDTH, FILE_WIDTH = 40, 110, 100
INDENT = "  "
LABEL_WIDTH = 13
_MARK = "bold underline"

Piece = str | tuple[str, str]  # text, or text and its style
Item = TypeVar("Item")


def console_on(out: BinaryIO, like: Console | None = None) -> Console:
    """With the width and colours of a terminal, or else plain."""
    file = cast(TextIO, codecs.getwriter("utf-8")(out))
    if like:
        return Console(file=file, width=like.width, force_terminal=like.is_terminal)
    return Console(file=file, width=FILE_WIDTH, color_system=None)


class TerminalPage:
    """One that is `verbose` shortens nothing."""

    def __init__(self, console: Console, verbose: bool = False) -> None:
        self._console, self.verbose = console, verbose
        self.width = max(MIN_WIDTH, min(console.width, MAX_WIDTH))
        self.room = self.width - len(INDENT) - LABEL_WIDTH  # for a row's text

    def shortened(self, text: str, limit: int) -> str:
        return text if self.verbose else head(text, limit)

    def first(self, items: Sequence[Item], most: int) -> Sequence[Item]:
        return items if self.verbose else items[:most]

    def gap(self) -> None:
        self._console.line()

    def title(self, skill: Skill, *more: Piece, locales: str = "") -> None:
        known_as = f"  ({skill.id}, {locales or skill.locale})"
        self.paragraph((skill.name or skill.id, "bold"), (known_as, "dim"), *more)

    def heading(self, title: str, style: str = "") -> None:
        self.gap()
        rule = "-" * (self.width - cell_len(title) - 1)
        self.paragraph((title, f"bold {style}"), " ", (rule, "dim"))

    def paragraph(self, *pieces: Piece, indent: str = "") -> None:
        for line in self._wrap(_text(*pieces), self.width - len(indent)):
            self._print(Text(indent) + line)

    def row(self, label: str, *pieces: Piece, label_style: str = "dim", indent: str = "") -> None:
        for number, line in enumerate(self._wrap(_text(*pieces), self.room - len(indent))):
            self._print(_margin("" if number else label, label_style) + indent + line)

    def notices(self, notices: Iterable[str]) -> None:
        for notice in notices:
            self.row("Notice", notice, label_style="yellow")

    def more(self, hidden: int) -> None:
        """Ends a list that may have been cut short."""
        if hidden:
            self.paragraph((f"and {hidden:,} more (see --verbose)", "dim"), indent=INDENT)

    def verbatim(self, *pieces: Piece) -> None:
        """Neither indented nor broken: a line of a diff."""
        self._print(_text(*pieces))

    def line(self, *pieces: Piece) -> None:
        """Indented and never broken: a row of a table."""
        self._print(Text(INDENT) + _text(*pieces))

    def command(self, prefix: str, words: str) -> None:
        """A row that is never broken, so that it can be copied."""
        self._print(_margin("", "") + _text((prefix, "dim"), words))

    def quote(self, label: str, before: str, marked: str, after: str, colour: str) -> None:
        """A row with some words marked: by style, or by carets where styles do not show."""
        mark = f"{_MARK} {colour}"
        for number, line in enumerate(self._wrap(_text(before, (marked, mark), after), self.room)):
            self._print(_margin("" if number else label, "dim") + line)
            span = next((span for span in line.spans if span.style == mark), None)
            if span and self._console.color_system is None:
                lead = " " * cell_len(line.plain[: span.start])
                if carets := "^" * cell_len(line.plain[span.start : span.end]):
                    self._print(_margin("", "") + lead + carets)

    def _wrap(self, text: Text, width: int) -> Iterator[Text]:
        for line in text.wrap(self._console, width, overflow="fold"):
            line.rstrip()
            yield line

    def _print(self, line: Text) -> None:
        line.rstrip()
        self._console.print(line, soft_wrap=True)


def _text(*pieces: Piece) -> Text:
    styled = ((piece, "") if isinstance(piece, str) else piece for piece in pieces)
    return Text.assemble(*((inert(text), style) for text, style in styled))


def _margin(label: str, style: str) -> Text:
    return Text.assemble(INDENT, (label, style), " " * (LABEL_WIDTH - len(label)))
