"""Secrets, and striking them out of whatever is recorded or shown."""

import base64
import html
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, is_dataclass, replace
from enum import Enum
from typing import Any, TypeVar, cast
from urllib.parse import quote, quote_plus, unquote, urlsplit

from skillsleuth.model.errors import InputError
from skillsleuth.model.turn import REDACTED
from skillsleuth.net.secret_values import (
    Kind,
    is_key_like,
    kind_of,
    names_a_secret,
    secrets_in,
    secrets_in_url,
)

IN_A_URL = "the password of a URL"
# Servers quote a key cut short, so any run of this many of its characters is struck out too.
_RUN = 12
# Every run holds one of the key's blocks whole, so text without any needs no closer look.
_BLOCK = _RUN // 2
# A URL gives these away by itself, so they need not be known beforehand.
_URL_PASSWORD = re.compile(r"""://[^\s/:@"']*:(?!\[redacted\]@)([^\s/"'<>]+)@(?=[\w\[])""")
_URL_PARAMETER = re.compile(r"[?&](?:amp;)?([\w-]{1,40})=([\w%~+/.=-]{8,})")
# In a message of our own, whatever might be one is struck out.
_POSSIBLY_IN_URL = (
    # Digits and a slash after the colon are a port. A Path has only one slash after the scheme.
    re.compile(r":/+[^/\s:]*:(?!\d+/)(\S+)@"),
    re.compile(r"(?i)[?&;][\w.-]*(?:password|pwd|secret|token|key|sig|code)=([^&;\s'\"]+)"),
)
_SHORTEST_ARGUMENT = 4  # a shorter secret would be struck out of ordinary words
_STARS = "***"
# A key's readable prefix, such as "production-key-", may stand in ordinary text too.
_PLAIN_WORDS = re.compile(r"[a-z]*(?:[_.-][a-z]*)+")
_LOWER_CASE = {code: code + 32 for code in range(ord("A"), ord("Z") + 1)}

Value = TypeVar("Value")


@dataclass(frozen=True, slots=True, order=True)
class SecretMatch:
    """Where a secret stands in a text. `name` is empty if showing it need not be a fault."""

    start: int
    end: int
    name: str


class Secrets:
    def __init__(self) -> None:
        self._runs: dict[str, str] = {}
        self._whole: dict[re.Pattern[str], str] = {}
        self._blocks: set[str] = set()

    @property
    def names(self) -> tuple[str, ...]:
        """Of those that a skill may be blamed for showing."""
        return tuple(sorted({*self._runs.values(), *self._whole.values()} - {""}))

    def read(self, variable: str) -> str:
        """Empty if the variable is not set."""
        value = os.environ.get(variable, "").strip()
        if not (value.isascii() and value.isprintable()):
            raise InputError(f"{variable} holds a line break or a character that is not ASCII")
        return self.add(value, variable)

    def add(self, secret: str, name: str = "") -> str:
        """A value that is a secret, whatever it looks like."""
        if secret:
            self._add(secret, Kind.KEY if len(secret) >= _RUN else kind_of(secret), name)
        return secret

    def add_variables(self, variables: Mapping[str, str], *, doubtful: bool = True) -> None:
        """Short and plainly public values are spared, and without `doubtful` all but sure ones."""
        for name, value in variables.items():
            for secret, kind in secrets_in(name, value):
                is_sure = names_a_secret(name) or secret != value
                if doubtful or is_sure or kind is Kind.KEY:
                    self._add(secret, kind, name)

    def add_from_url(self, url: str, name: str = "") -> None:
        try:
            address = urlsplit(url)
        except ValueError as error:
            raise InputError(f"--url: {error}") from error
        for secret, kind in secrets_in_url(url):
            # A bot or skill may well know its own address, so only a login is held against it.
            self._add(secret, kind, name if secret in unquote(address.netloc) else "")
        if address.password:
            login = unquote(f"{address.username}:{address.password}")
            self.add(base64.b64encode(login.encode()).decode(), name)

    def add_arguments(self, arguments: Iterable[str]) -> None:
        """Of a command line: what its URLs hold, and the values of --env and --token."""
        flag = ""
        for word in arguments:
            if word.startswith("--"):
                flag, _, word = word.partition("=")
            found = [secret for pattern in _POSSIBLY_IN_URL for secret in pattern.findall(word)]
            given = {"--env": word.partition("=")[2], "--token": word}.get(flag, "")
            for secret in (*found, *map(unquote, found), given):
                if len(secret) >= _SHORTEST_ARGUMENT:
                    self._add(secret, Kind.PASSWORD, "")
            flag = "" if word else flag

    def scrub(self, value: Value) -> Value:
        """Text, JSON data or a record, without the secrets."""
        return cast(Value, self._scrub(value)) if self.are_in(value) else value

    def scrub_message(self, message: str) -> str:
        """An error's, where any password or key of a URL goes too, however plain it looks."""
        message = _struck(message, sorted(self._known_in(message)), _STARS)
        for pattern in _POSSIBLY_IN_URL:
            spans = (match.span(1) for match in pattern.finditer(message) if match[1] != REDACTED)
            message = _struck(message, [SecretMatch(*span, "") for span in spans], _STARS)
        return message

    def are_in(self, value: object) -> bool:
        return bool(self.find("\n".join(_texts(value))))

    def find(self, text: str) -> list[SecretMatch]:
        return sorted([*(_in_urls(text) if "://" in text else ()), *self._known_in(text)])

    def _known_in(self, text: str) -> Iterator[SecretMatch]:
        folded = text.casefold() if self._blocks else ""
        if blocks := [block for block in self._blocks if block in folded]:
            yield from self._parts_in(text.translate(_LOWER_CASE), blocks)
            for pattern, name in self._whole.items():
                yield from (SecretMatch(*match.span(), name) for match in pattern.finditer(text))

    def _add(self, secret: str, kind: Kind, name: str) -> None:
        name = "" if kind is Kind.DOUBTFUL else name
        for form in _forms(secret):
            # A short or plain one must not eat the letters of other words.
            edge = r"\b" if kind is Kind.DOUBTFUL and form.isalnum() else ""
            whole = re.compile(edge + re.escape(form) + edge, re.I if kind is Kind.KEY else 0)
            self._whole[whole] = self._whole.get(whole) or name
            self._blocks.add(form[:_BLOCK].casefold())
            if kind is Kind.KEY and form.isascii() and " " not in form:
                self._add_runs(form.lower(), name)

    def _add_runs(self, form: str, name: str) -> None:
        for start in range(len(form) - _RUN + 1):
            if not _PLAIN_WORDS.fullmatch(run := form[start : start + _RUN]):
                self._runs[run] = self._runs.get(run) or name
        self._blocks.update(re.findall(f"(?s).{{{_BLOCK}}}", form))

    def _parts_in(self, text: str, blocks: list[str]) -> Iterator[SecretMatch]:
        starts = {
            start
            for block in blocks
            for match in re.finditer(f"(?={re.escape(block)})", text)
            for start in range(max(match.start() - _BLOCK, 0), match.start() + 1)
        }
        for start in starts:
            if (name := self._runs.get(text[start : start + _RUN])) is not None:
                yield SecretMatch(start, start + _RUN, name)

    def _scrub(self, value: Any) -> Any:
        if isinstance(value, Enum):
            return value
        if isinstance(value, str):
            return _struck(value, self.find(value))
        if isinstance(value, list | tuple):
            return type(value)(map(self._scrub, value))
        if isinstance(value, Mapping):
            return {self._scrub(key): self._scrub_member(item) for key, item in value.items()}
        if is_dataclass(value) and not isinstance(value, type):
            names = value.__dataclass_fields__
            return replace(value, **{name: self._scrub(getattr(value, name)) for name in names})
        return value

    def _scrub_member(self, value: Any) -> Any:
        """In JSON a PIN may be a number."""
        return REDACTED if type(value) is int and self.find(str(value)) else self._scrub(value)


def shown_url(url: str) -> str:
    secrets = Secrets()
    secrets.add_from_url(url)
    return secrets.scrub(url)


def _forms(secret: str) -> set[str]:
    """As it may come back: in a URL, JSON, markup or a Basic login, or spelt out."""
    raw = secret.encode(errors="replace")
    forms = {secret, quote(raw, safe=""), quote(raw), quote_plus(raw), html.escape(secret)}
    forms |= {json.dumps(secret)[1:-1]}
    if len(secret) >= _BLOCK:
        forms |= {" ".join(secret), ", ".join(secret), base64.b64encode(raw).decode().rstrip("=")}
        # Behind a user's name it falls across base64's groups in one of two other ways.
        forms |= {base64.b64encode(b"x" * n + raw).decode()[4:-4] for n in (1, 2) if len(raw) > 14}
    return forms


def _in_urls(text: str) -> Iterator[SecretMatch]:
    for match in _URL_PASSWORD.finditer(text):
        is_real = any(kind is not Kind.DOUBTFUL for _, kind in secrets_in("password", match[1]))
        yield SecretMatch(*match.span(1), IN_A_URL if is_real else "")
    for match in _URL_PARAMETER.finditer(text):
        if names_a_secret(match[1]) and is_key_like(match[2]):
            yield SecretMatch(*match.span(2), "")


def _struck(text: str, found: list[SecretMatch], mark: str = REDACTED) -> str:
    pieces, end = [], -1
    for each in found:
        if each.start > end:
            pieces += [text[max(end, 0) : each.start], mark]
        end = max(end, each.end)
    return "".join(pieces) + text[max(end, 0) :]


def _texts(value: object) -> list[str]:
    texts, waiting = [], [value]
    for item in waiting:  # every turn comes through here, so it is a loop and no recursion
        if isinstance(item, str):
            texts.append(item)
        elif isinstance(item, dict):
            waiting += (*item, *[str(v) if type(v) is int else v for v in item.values()])
        elif isinstance(item, list | tuple):
            waiting += item
        elif names := getattr(item, "__dataclass_fields__", None):
            waiting += [getattr(item, name) for name in names]
    return texts


def check_url(flag: str, url: str) -> None:
    if url and not re.match(r"https?://[^/\s]", url):
        raise InputError(f"{flag} {shown_url(url)}: it should begin with http:// or https://")


def storable_urls(urls: Mapping[str, str]) -> dict[str, str]:
    """Those without a login, a query or a part that looks like a key."""
    return {
        name: url
        for name, url in urls.items()
        if not ("@" in urlsplit(url).netloc or urlsplit(url).query or any(secrets_in_url(url)))
    }
