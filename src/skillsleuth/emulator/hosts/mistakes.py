"""Exceptions that no value, and no answer to a call, would have prevented.

A missing member may only be data that never came, so it takes proof that its name is misspelt, or
that it was asked of something which no service and no setting had a hand in.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from rapidfuzz.distance import OSA

from skillsleuth.corpora import load
from skillsleuth.emulator.hosts.crash import Crash
from skillsleuth.emulator.hosts.source_texts import CODE, texts_in

_FILE = "surroundings/blame"
_INTO = r"""(?:\s*\.get\(['"]|\s*\??\.|\[['"])"""  # from an owner to its member
_OUT = r"""['"]?[\])]?"""
_PATH = r"""[A-Za-z_]\w*(?:\.\w+|\[(?:\d+|['"]\w+['"])\]|\([\w., ='"]*\))*"""
_CONSTANTS = r"""'[^'\\]*'|"[^"\\]*"|\w+:|\b(?:\d+|true|false|True|False)\b"""
_LITERAL = r"\{[\s,:.{}\[\]]*\}|\[[\s,:.{}\[\]]*\]"
_LINES_ABOVE = 40
_SHORT, _DISTINCTIVE = 5, 12  # letters


@dataclass(frozen=True, slots=True)
class Mistake:
    """Of a misspelt name, what was meant and where it stands."""

    hint: str = ""
    line: int | None = None


class MistakeFinder:
    """`root` holds the skill's source, which is read when it is first needed."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._meant: dict[tuple[str, str, bool], str] = {}

    def find(self, crash: Crash, *, in_package: bool) -> Mistake | None:
        if not crash.lines:
            return None
        for name, line in _suspects(crash):
            if meant := self._meant_by(name, crash, line):
                return Mistake(f"did you mean {meant}, not {name}?", line)
        is_plain = not in_package and (self._is_plain(crash) or _is_on_own_data(crash))
        return Mistake() if is_plain else None

    def _is_plain(self, crash: Crash) -> bool:
        if load.pattern("runtimes", "loading", "plain").search(str(crash)):
            return "<unknown>" not in crash.message  # which is data that was parsed as Python
        if load.pattern(_FILE, "mistakes", "arguments").search(str(crash)):
            return not re.search(r"[(,]\s*\*", crash.statement)
        if name := _named("member_of_code", crash):
            return not self._has(rf"\b{name}\s*=(?!=)|\bglobal .*\b{name}\b")
        name = _named("variable", crash)
        return bool(name) and not self._may_be_assigned(name, crash)

    def _may_be_assigned(self, name: str, crash: Crash) -> bool:
        """By a step that was skipped, for want of a value or an answer."""
        own = "\n".join(crash.lines)
        if crash.name == "NameError":
            text = self._source if re.search(r"import \*", own) else own
            among = rf"(?:\(?\w+, ?){{0,20}}{name}(?:, ?\w+){{0,20}}\)?"
            ways = (
                rf"(?:^|[:;])[ \t]*(?:\w+ = )?{among}(?:: [^=\n]{{1,80}}?)? *=(?!=|.*,$)",
                rf"\bfor {among} in\b|\b{name} ?:=|\b(?:as|import) {among}\b",
            )
            return bool(re.search("|".join(ways), text, re.MULTILINE))
        # In JavaScript, only a global that is never declared comes of an assignment.
        is_declared = re.search(rf"\b(?:const|let|var)\s+{name}\b", own)
        # Not a member, a part of an address, or another file's own variable.
        assignment = rf"(?m)(?:^|[;{{}}(),=>]|\belse |\bglobal(?:This)?\.)[ \t]*{name}\s*=(?![=>])"
        return not is_declared and bool(re.search(assignment, f"{own}\n{self._source}"))

    def _meant_by(self, name: str, crash: Crash, line: int) -> str:
        text = "\n".join(crash.lines[max(line - 2, 0) : line])
        use = re.search(rf"(\w{{0,80}}){_OUT}{_INTO}{name}\b(\()?", text)
        if not use:
            return ""
        key = name, use[1], bool(use[2])
        if key not in self._meant:
            self._meant[key] = next(self._spellings(*key), "")
        return self._meant[key]

    def _spellings(self, name: str, owner: str, is_called: bool) -> Iterator[str]:
        """The names that this may be a slip for, if the skill has it on only one line."""
        methods, members = (load.words(_FILE, "known", kind) for kind in ("methods", "members"))
        known = methods if is_called else members
        lines = {line.strip() for line in self._source.split("\n") if name in line}
        if name in methods | members or sum(name in re.findall(r"\w+", t) for t in lines) > 1:
            return
        for other in sorted(word for word in known | self._words if _is_slip(name, word)):
            is_sibling = bool(owner) and self._has(rf"\b{owner}{_OUT}{_INTO}{other}\b")
            if other in known:
                is_meant = is_called or is_sibling or len(other) >= _DISTINCTIVE
            elif is_called:
                is_meant = is_sibling or self._has(rf"\b{other}\s*[(:=]")
            else:  # a web service's fields are not the skill's to spell
                is_defined = self._has(rf"""\b{other}['"]?\]?\s*(?::|=(?!=))""")
                is_meant = is_defined and (is_sibling or set(name) == set(other))
            if is_meant:
                yield other

    def _has(self, pattern: str) -> bool:
        return bool(re.search(pattern, self._source))

    @cached_property
    def _source(self) -> str:
        return "\n".join(texts_in(self._root, (*CODE, ".json")).values())

    @cached_property
    def _words(self) -> frozenset[str]:
        return frozenset(re.findall(r"\w+", self._source))


def _named(kind: str, crash: Crash) -> str:
    found = load.pattern(_FILE, "mistakes", kind).search(str(crash)[:500])
    return next(filter(None, found.groups())) if found else ""


def _is_on_own_data(crash: Crash) -> bool:
    """Whether each thing that the statement asks for the missing member is a slot or a literal."""
    name, statement = _named("lacking", crash), crash.statement
    if not name or crash.in_a_call:
        return False
    asking = rf"""(?:\.{name}\b|\[['"]{name}['"]\])"""
    owners = re.findall(rf"(?<![\w.)\]])({_PATH}?){asking}", statement)
    is_each = 0 < len(owners) == len(re.findall(rf"\b{name}\b", statement))
    return is_each and all(_is_own(owner, crash) for owner in owners)


def _is_own(path: str, crash: Crash) -> bool:
    if load.pattern(_FILE, "mistakes", "slot").search(path):
        return True
    variable = re.split(r"\W", path)[0]
    # It must be set once, close above, and then be left alone.
    mentions = re.findall(rf"(?m)^.*(?<![\w.'\"]){variable}\b.*$", crash.above(_LINES_ABOVE))[:-1]
    given = re.fullmatch(
        rf"\s*(?:const |let |var )?{variable} ?= ?(.*?);?\s*", "".join(mentions[-1:])
    )
    if not given or "(" in path:
        return False
    # One that stands further out than the statement may be shared, or stand in another function.
    between = crash.above(_LINES_ABOVE).rpartition(mentions[-1])[2].split("\n")
    depth = len(mentions[-1]) - len(mentions[-1].lstrip())
    if not depth or any(line[:depth].strip() for line in between):
        return False
    is_slot = re.fullmatch(_PATH, given[1]) and load.pattern(_FILE, "mistakes", "slot").search(
        given[1]
    )
    return bool(is_slot or re.fullmatch(_LITERAL, re.sub(_CONSTANTS, "", given[1])))


def _suspects(crash: Crash) -> Iterator[tuple[str, int]]:
    """The members that were not found, each with its line."""
    if not crash.statement:
        return
    if name := _named("member", crash):
        yield name, crash.line
    asked, text = _named("member_of_nothing", crash), crash.above(_LINES_ABOVE)
    uses = re.finditer(rf"(?<!\w)(\w+){_OUT}(?:{_INTO}|\[){asked}\b", text) if asked else ()
    for use in (each for each in uses if "\n" not in text[each.end() :]):
        yield use[1], crash.line - text.count("\n", use.start())
        # A variable may have been given nothing a few lines earlier.
        for given in list(re.finditer(rf"(?<![\w.]){use[1]} ?=(?!=)(.*)", text))[-1:]:
            for member in re.findall(rf"{_INTO}(\w+)", given[1])[-1:]:
                yield member, crash.line - text.count("\n", given.start())


def _is_slip(name: str, other: str) -> bool:
    """Of one letter, or of case. A plural, or a number, makes another name."""
    if name == other or abs(len(name) - len(other)) > 1:
        return False
    if name.lower() == other.lower():
        return name[0] == other[0]
    if name.rstrip("s0123456789") == other.rstrip("s0123456789") or name[1:] == other[1:]:
        return False
    is_long_enough = len(other) >= _SHORT or set(name) == set(other)
    return is_long_enough and OSA.distance(name, other, score_cutoff=1) <= 1
