"""The kinds of data that a skill may collect, and the permissions that give access to them."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from types import MappingProxyType

from skillsleuth.corpora import load


class Group(StrEnum):
    PERSONAL = "personal"
    HEALTH = "health"
    SECRET = "secret"


@dataclass(frozen=True, slots=True)
class DataType:
    """A policy that discloses a type in `covered_by` discloses this."""

    name: str
    label: str
    group: Group
    covered_by: tuple[str, ...] = ()


@cache
def data_types() -> Mapping[str, DataType]:
    types = {
        name: DataType(name, row["label"], group, tuple(row.get("covered_by", ())))
        for group in Group
        for name, row in load.table("privacy/data_types")[group].items()
    }
    return MappingProxyType(types)


@cache
def permission_data_types() -> Mapping[str, tuple[str, ...]]:
    """The data types behind each manifest permission; none for reminders, timers and the like."""
    permissions = load.table("privacy/data_types")["permissions"]
    return MappingProxyType({name: tuple(types) for name, types in permissions.items()})
