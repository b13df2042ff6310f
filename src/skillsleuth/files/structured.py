"""JSON and TOML from strangers, parsed within limits."""

import json
import re
import tomllib
from pathlib import Path
from typing import Any

from skillsleuth.files.text import read_text
from skillsleuth.model import limits
from skillsleuth.model.errors import InputError

_UP_TO_MARK = r'(?:[^",\[{]++|"(?:[^"\\]++|\\.?)*+"?)*+[,\[{]'
_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
# tomllib's time and memory grow with the square of a dotted key's length.
_LONG_KEY = re.compile(rf"(?:\.{_KEY_PART}){{{limits.MAX_NESTING}}}")
_TOO_DEEP = f"nested too deeply: the limit is {limits.MAX_NESTING}"
_FENCE = "remove the ``` lines"
_UNCLOSED = ("Unterminated string starting at", "the string that begins there is never closed")
_NO_BREAK_SPACE = "there is a non-breaking space; type an ordinary one"
_DECODER = json.JSONDecoder(strict=False)
_HUGE_NUMBER = "a number has thousands of digits"


def read_json(path: Path, most_values: int = limits.MAX_JSON_VALUES, encoding: str = "") -> Any:
    text = read_text(path, encoding)
    if not text.strip():
        raise InputError(f"{path}: the file is empty")
    return parse_json(text, path, most_values)


def parse_json(text: str, origin: object, most: int = limits.MAX_JSON_VALUES) -> Any:
    """`origin` is what the InputError names. Strings may hold raw line breaks and tabs."""
    if has_more_values(text, most):
        raise InputError(f"{origin}: too many JSON values: the limit is {most:,}")
    try:
        data = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        fault = _explained(error)
        where = f"line {fault.lineno}, column {fault.colno}"
        raise InputError(f"{origin}: not valid JSON at {where}: {fault.msg}") from error
    except RecursionError as error:
        raise InputError(f"{origin}: {_TOO_DEEP}") from error
    except ValueError as error:
        raise InputError(f"{origin}: {_HUGE_NUMBER}") from error
    if text.count("{") + text.count("[") > limits.MAX_NESTING and _is_too_deep(data):
        raise InputError(f"{origin}: {_TOO_DEEP}")
    return data


def parse_toml(text: str, origin: object) -> dict[str, Any]:
    if len(text) > limits.MAX_TOML_CHARACTERS:
        raise InputError(
            f"{origin}: too many characters: the limit is {limits.MAX_TOML_CHARACTERS:,}"
        )
    if _LONG_KEY.search(text):
        raise InputError(f"{origin}: {_TOO_DEEP}")
    try:
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{origin}: not valid TOML: {error}{_toml_hint(error, text)}") from error
    except RecursionError as error:
        raise InputError(f"{origin}: {_TOO_DEEP}") from error
    except ValueError as error:
        raise InputError(f"{origin}: {_HUGE_NUMBER}") from error
    if _is_too_deep(data):
        raise InputError(f"{origin}: {_TOO_DEEP}")
    return data


def has_more_values(text: str, most: int) -> bool:
    """Each JSON value costs up to thirty times its size in memory, so they are counted first."""
    if len(text) <= most or sum(map(text.count, ",[{")) <= most:
        return False
    return bool(re.match(f"(?:{_UP_TO_MARK}){{{most + 1}}}+", text, re.DOTALL))


def _is_too_deep(data: Any) -> bool:
    level = [data]
    for _ in range(limits.MAX_NESTING + 1):
        containers = [item for item in level if isinstance(item, dict | list)]
        if not containers:
            return False
        level = [m for item in containers for m in (item.values() if type(item) is dict else item)]
    return True


def _explained(error: json.JSONDecodeError) -> json.JSONDecodeError:
    """A last comma is placed where it stands. Before 3.13, Python points at the bracket."""
    text = error.doc
    before, after = text[: error.pos].rstrip(), text[error.pos :]
    is_at_bracket = before.endswith(",") and after.startswith(("]", "}"))
    if is_at_bracket or "trailing comma" in error.msg:
        comma = len(before) - 1 if is_at_bracket else error.pos
        return json.JSONDecodeError("JSON allows no comma after the last item", text, comma)
    cause = _json_cause(after) or error.msg.replace(*_UNCLOSED)
    return json.JSONDecodeError(cause, text, error.pos)


def _json_cause(after: str) -> str:
    if after.startswith(("//", "/*")):
        return "JSON has no comments"
    if after.startswith(("'", "“", "‘")):
        return 'JSON needs straight double quotes (")'
    if after.startswith("```"):
        return _FENCE
    if after.startswith("\xa0"):
        return _NO_BREAK_SPACE
    if not after.strip():
        return "it ends too soon"
    return ""


def _toml_hint(error: tomllib.TOMLDecodeError, text: str) -> str:
    place = re.search(r"at line (\d+)", str(error))
    line = text.split("\n")[int(place[1]) - 1] if place else ""
    if "\\" in line and re.search("Unescaped|hex value", str(error)):
        return "; write a Windows path with / or in 'single quotes'"
    if line.startswith("```") or "\xa0" in line:
        return f"; {_FENCE if line.startswith('```') else _NO_BREAK_SPACE}"
    return '; use straight quotes (")' if re.search("[“”‘’]", line) else ""
