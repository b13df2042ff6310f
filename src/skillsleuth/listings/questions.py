"""Questions for a chatbot, with or without their answers: text, a table, JSON or JSON Lines."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from skillsleuth.files.structured import parse_json
from skillsleuth.files.text import TextFile, decode, read_bytes
from skillsleuth.listings.tables import Row, read_table
from skillsleuth.model import limits
from skillsleuth.model.chatbot_test import OR, Question
from skillsleuth.model.errors import InputError

_QUESTION = re.compile(r"(?:user|original|test)?(?:q|question|query|utterance|prompt|input|text)s?")
_ANSWER = re.compile(r"expected|(?:expected|correct|bot)?(?:a|answer|response|reply|output)s?")
_TABLES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls")
_LIST_MARK = re.compile(r"(?:[-*•]|\d{1,4}[.)])\s+")
_BEFORE_ANSWER = re.compile(r"\t+|\s*=>\s*")
_DEBRIS = re.compile(r"\x1b\[[\d;]*m|\x00")  # a terminal's colours, a fixed-width export's padding

# Where it stands, the question, and the expected answer.
Found = tuple[str, str, str]


def read_questions(path: Path, encoding: str = "") -> list[Question]:
    content, suffix = read_bytes(path), path.suffix.lower()
    if suffix in _TABLES or content.startswith(b"PK\x03\x04"):
        return _checked(_from_table(TextFile(path, encoding)), path)
    text = decode(content, encoding, path).rstrip("\x1a")
    if "\0" in text:
        raise InputError(f"{path}: expected text, CSV, TSV, XLSX, JSON or JSON Lines")
    if suffix in (".json", ".jsonl", ".ndjson") or re.match(r'\s*(\{\s*"|\[\s*["{])', text):
        return _checked(_from_json(text, path), path)
    return typed_questions(text, path)


def typed_questions(text: str, origin: object) -> list[Question]:
    """One a line, with any expected answer after a tab or "=>". A "#" begins a comment line."""
    found: list[Found] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), start=1):
        if mark := _LIST_MARK.match(line):
            line = line[mark.end() :]
        question, expected = [*_BEFORE_ANSWER.split(line, maxsplit=1), ""][:2]
        is_header = not found and _names(_QUESTION, question)
        if line and not line.startswith("#") and not is_header:
            found.append((f"line {number}", question, expected))
    return _checked(found, origin)


def _checked(found: Iterable[Found], origin: object) -> list[Question]:
    """A question that comes twice is asked once, and either of its answers will do."""
    questions: dict[str, tuple[str, list[str]]] = {}
    for where, *cells in found:
        text, expected = (" ".join(_DEBRIS.sub("", cell).split()) for cell in cells)
        if text.startswith("```"):  # pasted from Markdown
            continue
        if not text:
            raise InputError(f"{origin}, {where}: the question is missing")
        for what, given, most in (
            ("question", text, limits.MAX_QUESTION_CHARACTERS),
            ("answer", expected, limits.MAX_EXPECTED_CHARACTERS),
        ):
            if len(given) > most:
                raise InputError(f"{origin}, {where}: the {what} has over {most:,} characters")
        questions.setdefault(text.casefold(), (text, []))[1].append(expected)
        if len(questions) > limits.MAX_QUESTIONS:
            raise InputError(f"{origin}: too many questions: the limit is {limits.MAX_QUESTIONS:,}")
    if not questions:
        raise InputError(f"{origin}: there are no questions")
    return [
        Question(text, OR.join(filter(None, dict.fromkeys(answers))))
        for text, answers in questions.values()
    ]


def _names(kind: re.Pattern[str], name: str) -> bool:
    return bool(kind.fullmatch(re.sub(r"\(.*\)|[\W_]", "", name.lower())))


def _column(kind: re.Pattern[str], names: Iterable[str]) -> int | None:
    """Of "answer" and "expected answer", the second; of "text" and "question" too."""
    known = [(name.lower(), at) for at, name in enumerate(names) if _names(kind, name)]
    plainest = (at for name, at in known if "expected" in name or "question" in name)
    return next(plainest, known[0][1] if known else None)


def _from_table(source: TextFile) -> Iterator[Found]:
    path = source.path
    table = read_table(source, lambda name: _names(_QUESTION, name) or _names(_ANSWER, name))
    asks, expects = _column(_QUESTION, table.columns), _column(_ANSWER, table.columns)
    rows: Iterable[Row] = table
    if asks is None:
        # Without a header, the first cell must be plainly a question or a request.
        if expects is not None or len(table.columns) > 2 or " " not in table.columns[0]:
            raise InputError(
                f'{path}: no column is named "question": {", ".join(table.columns[:8])}'
            )
        if table.header.line > 1 and path.suffix.lower() not in (".xlsx", ".xlsm"):
            raise InputError(f'{path}: its rows differ in width; begin with "question,answer"')
        asks, expects, rows = 0, 1, (table.header, *table)
    for row in rows:
        if row.problem:
            raise InputError(f"{path}, line {row.line}: {row.problem}")
        cells = dict[int | None, str](enumerate(row.cells))
        yield f"line {row.line}", cells.get(asks, ""), cells.get(expects, "")


def _from_json(text: str, path: Path) -> Iterator[Found]:
    lines = [(n, line) for n, line in enumerate(text.split("\n"), start=1) if line.strip()]
    is_whole_line = len(lines) > 1 and re.fullmatch(r'\s*(\{.*\}|".*")\s*', lines[0][1])
    if is_whole_line or not lines:
        items = ((f"line {n}", parse_json(line, f"{path}, line {n}")) for n, line in lines)
    else:
        listed = _items(parse_json(text, path))
        items = ((f"item {n}", item) for n, item in enumerate(listed, start=1))
    for where, item in items:
        fields = item if isinstance(item, dict) else {"question": item}
        values = dict[int | None, Any](enumerate(fields.values()))
        question, answer = (values.get(_column(kind, fields)) for kind in (_QUESTION, _ANSWER))
        options = [
            each for each in (answer if isinstance(answer, list) else [answer]) if each != ""
        ]
        if not isinstance(question, str) or any(isinstance(o, dict | list) for o in options):
            raise InputError(f'{path}, {where}: expected {{"question": "...", "answer": "..."}}')
        yield where, question, OR.join(_as_text(each) for each in options if each is not None)


def _items(data: Any) -> list[Any]:
    """A list; one under some name; one question; or answers by their questions."""
    if not isinstance(data, dict):
        return data if isinstance(data, list) else [data]
    lists = [value for name, value in data.items() if isinstance(value, list) and " " not in name]
    if (at := _column(_QUESTION, data)) is not None:
        named = list(data.values())[at]
        return named if isinstance(named, list) else [data]
    if len(lists) == 1:
        return lists[0]
    if any(" " in name for name in data):
        return [{"question": question, "answer": answer} for question, answer in data.items()]
    return [data]


def _as_text(value: object) -> str:
    return {True: "yes", False: "no"}[value] if isinstance(value, bool) else str(value)
