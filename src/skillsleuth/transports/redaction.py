"""Secrets: read from the environment, and struck out of whatever comes back."""

import base64
import os
import re
from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from enum import Enum
from typing import Any, TypeVar, cast
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from skillsleuth.model.errors import InputError

REDACTED = "[redacted]"
# Servers quote a key cut short, so any run of this many of its characters is struck out too.
_RUN = 12
_NAMES_A_SECRET = re.compile(r"(?i)(?:key|token|secret|password|code|sig)$")

Json = TypeVar("Json")


class Secrets:
    def __init__(self) -> None:
        self._runs: set[str] = set()
        self._short: set[str] = set()

    def __bool__(self) -> bool:
        return bool(self._runs or self._short)

    def read(self, variable: str) -> str:
        """Empty if the variable is not set."""
        value = os.environ.get(variable, "").strip()
        if not (value.isascii() and value.isprintable()):
            raise InputError(f"{variable} holds a line break or a character that is not ASCII")
        return self.add(value)

    def add(self, secret: str) -> str:
        raw = secret.encode(errors="replace")
        for form in (secret, quote(raw, safe=""), base64.b64encode(raw).decode().rstrip("=")):
            if len(form) >= _RUN:
                self._runs.update(form[i : i + _RUN].lower() for i in range(len(form) - _RUN + 1))
            elif form:
                self._short.add(form)
        return secret

    def add_from_url(self, url: str) -> None:
        try:
            address = urlsplit(url)
        except ValueError as error:
            raise InputError(f"--url: {error}") from error
        if address.password:
            self.add(unquote(address.password))
            login = unquote(f"{address.username}:{address.password}")
            self.add(base64.b64encode(login.encode()).decode())
        for name, value in parse_qsl(address.query):
            if _NAMES_A_SECRET.search(name):
                self.add(value)

    def add_from_environment(self) -> None:
        """For code that runs in this process, and may read any variable."""
        for name, value in os.environ.items():
            if _NAMES_A_SECRET.search(name):
                self.add_unless_placeholder(value)

    def add_unless_placeholder(self, value: str) -> None:
        """A short value, such as "test", is more likely an ordinary word."""
        if len(value) >= _RUN:
            self.add(value)

    def scrub(self, value: Json) -> Json:
        """Text, JSON data or a record, without the secrets."""
        clean: Any = value
        if isinstance(value, str) and not isinstance(value, Enum):
            clean = self._scrub_text(value)
        elif isinstance(value, list | tuple):
            clean = type(value)(map(self.scrub, value))
        elif isinstance(value, Mapping):
            clean = {self.scrub(key): self.scrub(item) for key, item in value.items()}
        elif is_dataclass(clean) and not isinstance(clean, type):
            members = {field.name: getattr(clean, field.name) for field in fields(clean)}
            clean = replace(clean, **{name: self.scrub(item) for name, item in members.items()})
        return cast(Json, clean)

    def _scrub_text(self, text: str) -> str:
        pieces, end = [], 0
        for start in range(len(text) - _RUN + 1) if self._runs else ():
            if text[start : start + _RUN].lower() in self._runs:
                if start >= end:
                    pieces += [text[end:start], REDACTED]
                end = start + _RUN
        text = "".join(pieces) + text[end:]
        for secret in sorted(self._short):
            # A placeholder key such as "x" must not eat the letters of other words.
            edge = r"\b" if len(secret) < 6 and secret.isalnum() else ""
            text = re.sub(edge + re.escape(secret) + edge, REDACTED, text)
        return text
