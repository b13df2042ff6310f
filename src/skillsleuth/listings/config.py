"""Reading skillsleuth.toml.

The file may be a stranger's, so it cannot open the network or name a file outside its folder.
"""

import json
import os
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from skillsleuth.files.links import refuse_links_outside, within
from skillsleuth.files.structured import parse_toml
from skillsleuth.files.text import read_bytes, read_text
from skillsleuth.files.validation import parse
from skillsleuth.listings.skill_package.manifest import product_id
from skillsleuth.model.errors import InputError
from skillsleuth.model.project import (
    CannedReply,
    Fixtures,
    Product,
    ScriptedReply,
    SeededObject,
    SeededTable,
)

CONFIG_NAME = "skillsleuth.toml"


def _as_json(value: Any) -> Any:
    """TOML has dates, and JSON has none."""
    return json.loads(json.dumps(value, default=str))


_Json = Annotated[Any, AfterValidator(_as_json)]


class _Table(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        alias_generator=lambda name: name.replace("_", "-"),
        populate_by_name=True,
        coerce_numbers_to_str=True,
        defer_build=True,
    )


class _Content(_Table):
    """A body, given in one of three ways."""

    text: str = ""
    data: _Json = Field(None, alias="json")
    file: str = ""

    def body(self, folder: Path) -> bytes:
        if self.file:
            return read_bytes(inside(folder, self.file))
        return (self.text if self.data is None else json.dumps(self.data)).encode()


class _Http(_Content):
    url: str
    method: str = "*"
    status: int = Field(200, ge=200, le=599)
    headers: dict[str, str] = Field(default_factory=dict)
    delay: float = Field(0, ge=0, le=900)  # no Lambda function runs for longer

    def reply(self, folder: Path) -> CannedReply:
        is_json = self.data is not None or self.file.endswith(".json")
        headers = {"content-type": "application/json" if is_json else "text/plain; charset=utf-8"}
        headers |= {name.lower(): value for name, value in self.headers.items()}
        body = self.body(folder)
        return CannedReply(self.url, self.method.upper(), self.status, headers, body, self.delay)


class _Object(_Content):
    bucket: str = ""
    key: str = "{user}"


class _DynamoTable(_Table):
    table: str = ""
    key: tuple[str, ...] = Field(("id",), min_length=1, max_length=2)
    items: tuple[dict[str, _Json], ...] = ()


class _Product(_Table):
    reference_name: str
    id: str = ""
    name: str = ""
    type: Literal["ENTITLEMENT", "SUBSCRIPTION", "CONSUMABLE"] = "ENTITLEMENT"
    summary: str = ""
    owned: bool = False

    def product(self) -> Product:
        reference = self.reference_name
        identifier = self.id or product_id(reference)
        name = self.name or reference
        return Product(identifier, reference, name, self.type, self.summary, self.owned)


class _Reply(_Table):
    when: str = Field(min_length=1)
    say: str = Field(min_length=1)


class Config(_Table):
    handler: str = ""
    command: str = ""
    route: str = ""
    locale: str = ""
    skill_id: str = ""
    invocation_name: str = ""
    policy: str = ""
    assets: str = ""
    access_token: str = ""
    invent_replies: bool = True
    env: dict[str, str] = Field(default_factory=dict)
    secrets: dict[str, _Json] = Field(default_factory=dict)
    http: tuple[_Http, ...] = ()
    s3: tuple[_Object, ...] = ()
    dynamodb: tuple[_DynamoTable, ...] = ()
    products: tuple[_Product, ...] = ()
    replies: tuple[_Reply, ...] = ()
    rules: dict[str, Literal["off", "note", "warning", "error"]] = Field(default_factory=dict)
    ignore: dict[str, str] = Field(default_factory=dict)

    def scripted_replies(self) -> tuple[ScriptedReply, ...]:
        return tuple(ScriptedReply(reply.when, reply.say) for reply in self.replies)

    def secret_texts(self) -> dict[str, str]:
        return {n: v if isinstance(v, str) else json.dumps(v) for n, v in self.secrets.items()}

    def fixtures(self, folder: Path) -> Fixtures:
        for table in self.dynamodb:
            if any(name not in item for item in table.items for name in table.key):
                key = " and ".join(table.key)
                raise InputError(f"{folder / CONFIG_NAME}: every dynamodb item needs its {key}")
        return Fixtures(
            http=tuple(entry.reply(folder) for entry in self.http),
            access_token=self.access_token,
            objects=tuple(SeededObject(o.bucket, o.key, o.body(folder)) for o in self.s3),
            tables=tuple(SeededTable(t.table, t.key, t.items) for t in self.dynamodb),
            products=tuple(entry.product() for entry in self.products),
            secrets=self.secret_texts(),
            invents=self.invent_replies,
        )


def read_config(folder: Path) -> Config:
    path = folder / CONFIG_NAME
    if not os.path.lexists(path):
        return Config()
    refuse_links_outside(folder, path)
    return parse(Config, parse_toml(read_text(path), path), path)


def inside(folder: Path, name: str) -> Path:
    """A file or folder that the configuration names."""
    if path := within(folder, name):
        return path
    written = os.path.normpath(name.replace("\\", "/"))
    is_outside = written.startswith(("..", "/")) or os.path.exists(folder / written)  # noqa: PTH110
    cause = "is outside the skill's folder" if is_outside else "does not exist"
    raise InputError(f"{folder / CONFIG_NAME}: {name} {cause}")
