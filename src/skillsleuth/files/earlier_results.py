"""Telling a result that SkillSleuth wrote, in this release or an earlier one, from other files."""

import re
import zipfile
from pathlib import Path

_HEAD_BYTES = 1 << 16
_SHEETS = (b'name="Findings"', b'name="Citation"')
_REPORTS = (
    # Text: an id and its locales.
    rb".{,1000}?(?:  |\n)\((?:[^\n]+\n){,3}[^\n]*?,\s+[a-z]{2,3}-\w{2,3}\)\n\n",
    rb"Only: [^\n]*\n+\Z|.{,1000}?\bCite +SkillSleuth \d",
    rb"[\w.-]+  \[[0-9a-f]{16}\]  in ",  # a replay
    rb'\{\s*"skillId":.{,2000}?"userInput":',  # its scripts for other tools
    rb'[\w .-]+ [0-9a-f]{16}\n\n#me\n|---\n.{,200}?\n- test: "[\w .-]+ [0-9a-f]{16}"',
    rb"<!doctype html>.{,2000}?\xb7 SkillSleuth</title>",
    rb'\{\s*"schema_version":\s*\d+,.{,2000}?"(?:skills|transport)":',
    rb'\{\s*"recording_version":',
    rb'"skill_id","skill_name",|"question","expected","set",',
    rb"# SkillSleuth (?:report|diff)\r?\n",
    rb'<\?xml[^>]*>\s*<testsuites name="SkillSleuth"',
    rb'\{.{,500}?"driver":\s*\{\s*"name":\s*"SkillSleuth"',
    rb"TN:SkillSleuth\r?\n",
    rb"flowchart LR\s+%% .{,1000}?SkillSleuth",
    rb"(?://[^\n]*\n)+digraph skill \{",
)
_ANNOTATION_SET = rb'\{\s*"data":\s*\[\s*(?:\]|\{\s*"inputs":)|utterance,referenceTimestamp,intent'
_MODEL = rb'(?:\xef\xbb\xbf)?\s*\{.*?"languageModel"'
_LOCALE = re.compile(r"[a-z]{2}[-_][a-z]{2}", re.IGNORECASE)


def is_earlier_result(path: Path, flag: str = "--output") -> bool:
    """Whether the file is of the kind that this flag writes."""
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
        if flag == "--fix-output":  # a model that is named for a locale is the skill's own
            return _begins(head, _MODEL) and not _LOCALE.fullmatch(path.stem)
        if flag == "--export-annotations":
            return _begins(head, _ANNOTATION_SET)
        return _is_workbook(path) if head.startswith(b"PK\3\4") else _begins(head, *_REPORTS)
    except (OSError, KeyError, zipfile.BadZipFile):
        return False


def _begins(head: bytes, *patterns: bytes) -> bool:
    return any(re.match(pattern, head, re.DOTALL) for pattern in patterns)


def _is_workbook(path: Path) -> bool:
    with zipfile.ZipFile(path) as book, book.open("xl/workbook.xml") as index:
        head = index.read(_HEAD_BYTES)
    return all(sheet in head for sheet in _SHEETS)
