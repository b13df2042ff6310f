"""Telling a log of conversations from a table of listings.

A log that was read as listings would lose its conversations, and pass.
"""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from skillsleuth.corpora import load, packs
from skillsleuth.language.scripts import UNSPACED
from skillsleuth.listings.catalogue import cells
from skillsleuth.listings.catalogue.columns import Columns, field_of, listed_columns
from skillsleuth.listings.catalogue.records import Record, Records
from skillsleuth.listings.store.labels import folded
from skillsleuth.model.errors import InputError

_PROSE = re.compile(rf"[^\W\d]+[\s,]+[^\W\d]+[\s,]+[^\W\d]|[{UNSPACED}]{{6}}")
_LOOKED_AT = 300  # characters of a cell
_words = partial(load.words, "catalogues/columns", "logs")


@dataclass(frozen=True, slots=True)
class Log:
    """Its columns. The user's words stand in `user`, before or after the skill's in that row; or
    else in `output` too, in the rows where `speaker` names the user.

    One that `names_speakers` says whose words they are, unlike a log of all that was heard.
    """

    output: str
    user: str = ""
    user_first: bool = False
    speaker: str = ""
    names_speakers: bool = True

    def lines(self, row: Record) -> list[tuple[bool, str]]:
        """In order: whether it was the user who spoke, and the words."""
        output, said = (_cell(row, column) for column in (self.output, self.user))
        if self.speaker:
            return [(_is_user(_cell(row, self.speaker)), output)]
        return [(True, said), (False, output)][:: 1 if self.user_first else -1]


def find_log(records: Records, columns: Columns, mapped: Mapping[str, str]) -> Log | None:
    """None for listings. InputError for what may be a log whose columns are not understood."""
    given = {found[0] for name in mapped if (found := field_of(name))}
    output, reply, said, speaker = (
        next(iter(columns.fields.get(field, ())), "")
        for field in ("output", "reply", "input", "speaker")
    )
    if "output" in given and not output:
        return None
    if output and reply and "input" not in given:
        return Log(output, reply, names_speakers=False)
    if output and said:
        is_first = records.columns.index(said) < records.columns.index(output)
        is_answered = any(word in folded(said) for word in _words("asking")) or any(
            word in folded(output) for word in _words("answering")
        )
        return Log(output, said, is_first or is_answered or "input" in given)
    rows = _sample(records)
    text = output or next((c for c in records.columns if folded(c) in _words("text")), "")
    if speaker and text and any(_is_user(_cell(row, speaker)) for row in rows):
        return Log(text, speaker=speaker)
    if "speaker" in given:
        users = ", ".join(load.table("catalogues/columns")["logs"]["users"])
        cause = f"no row of {speaker} names the user, as {users} would"
        raise InputError(f"{records.path}: {cause if text else 'add --map output=COLUMN'}")
    if "output" in given:
        return Log(output)
    if suspects := _conversation_columns(records, columns, rows):
        raise InputError(_how_to_map(records, suspects, rows))
    return None


def unread_prose(records: Records, columns: Columns) -> list[str]:
    """The columns that hold sentences, and that no field takes."""
    rows = _sample(records)
    return [column for column in _unread(records, columns) if _has_prose(rows, column)]


def _conversation_columns(records: Records, columns: Columns, rows: Sequence[Record]) -> list[str]:
    """Those named as a conversation's are, or whose sentences change while the skill stays."""
    unread = [c for c in _unread(records, columns) if not _stems(c) & _words("not_talk")]
    naming = [c for field in ("id", "name", "locale") for c in columns.fields.get(field, ())[:1]]
    naming = [c for c in naming if not all(_cell(row, c).isdecimal() for row in rows)] or naming
    repeats = [
        (one, other)
        for one, other in pairwise(sorted(rows, key=lambda row: [_cell(row, c) for c in naming]))
        if naming and all(_cell(one, column) == _cell(other, column) for column in naming)
    ]
    prose = [column for column in unread if _has_prose(rows, column)]
    changing = [
        column
        for column in prose
        if 4 * sum(_cell(one, column) != _cell(other, column) for one, other in repeats) > len(rows)
    ]
    named = [column for column in unread if _is_talk(column) and _has_words(rows, column)]
    is_nested = any(isinstance(row.cells.get(column), list) for column in named for row in rows)
    is_telling = len(named) > 1 or is_nested or "description" not in columns.fields
    if changing or (is_telling and set(named) & set(prose)):
        return [column for column in unread if column in named or column in changing]
    return []


def _how_to_map(records: Records, suspects: Sequence[str], rows: Sequence[Record]) -> str:
    """The wordiest column is likeliest to be the skill's."""
    output = max(suspects, key=lambda column: sum(len(_cell(row, column)) for row in rows))
    user = next((column for column in suspects if column != output), "")
    is_first = bool(user) and suspects.index(user) < suspects.index(output)
    flags = [f"output={output}", *([f"{'input' if is_first else 'reply'}={user}"] if user else [])]
    advice = (
        "Name the skill's words with --map output=COLUMN, and the user's with --map input=COLUMN "
        "if they led to those words, or --map reply=COLUMN if they answered them. Perhaps: "
        + " ".join(f"--map {shlex.quote(flag[:60])}" for flag in flags)
    )
    if any(isinstance(row.cells.get(output), list) for row in rows):
        advice = "Give each turn a row of its own, with the keys name, input and output"
    return (
        f"{records.path}: this looks like a log of conversations, but it is not clear who speaks "
        f"in {', '.join(column[:40] for column in suspects[:4])}; {listed_columns(records)}. "
        f"{advice}. If it holds only listings, add --map output="
    )


def _unread(records: Records, columns: Columns) -> list[str]:
    talk = load.table("catalogues/columns")["conversation"]
    read = {c for field, names in columns.fields.items() if field not in talk for c in names}
    return [column for column in records.columns if column not in read]


def _sample(records: Records) -> list[Record]:
    """With its cells cut short."""
    return [
        Record(row.where, {column: _short(value) for column, value in row.cells.items()})
        for row in records.top()
    ]


def _short(value: object) -> object:
    if isinstance(value, list):
        return [str(item)[:_LOOKED_AT] for item in value[:3]]
    return value[:_LOOKED_AT] if isinstance(value, str) else value


def _cell(row: Record, column: str) -> str:
    return cells.one_line(cells.text(row.cells.get(column))) if column else ""


def _has_prose(rows: Sequence[Record], column: str) -> bool:
    return any(_PROSE.search(_cell(row, column)) for row in rows)


def _has_words(rows: Sequence[Record], column: str) -> bool:
    return any(letter.isalpha() for row in rows for letter in _cell(row, column))


def _is_talk(column: str) -> bool:
    is_field = (field_of(column) or ("",))[0] in load.table("catalogues/columns")["conversation"]
    talk = {*_words("talk"), *map(folded, packs.gathered("store", "columns", "talk"))}
    return is_field or bool(_stems(column) & talk)


def _stems(column: str) -> set[str]:
    pieces = {folded(piece) for piece in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[^\WA-Z_\d]+", column)}
    return {piece.removesuffix("s") for piece in pieces} | pieces


def _is_user(speaker: str) -> bool:
    return folded(speaker) in _words("users")
