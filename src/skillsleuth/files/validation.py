"""Checking a file's contents against the shape that it should have."""

from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, FailFast, ValidationError, model_validator
from pydantic.alias_generators import to_camel

from skillsleuth.model.errors import InputError

Shape = TypeVar("Shape", bound=BaseModel)
_Item = TypeVar("_Item")
# Only the first error is told, and those of a long list would take seconds to gather.
Items = Annotated[tuple[_Item, ...], FailFast()]


class AlexaJson(BaseModel):
    """A piece of one of Amazon's formats: camelCase, open to new fields, null meaning absent."""

    model_config = ConfigDict(
        alias_generator=to_camel, coerce_numbers_to_str=True, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, data: Any) -> Any:
        if isinstance(data, dict):
            return {key: value for key, value in data.items() if value is not None}
        return data


def parse(shape: type[Shape], data: Any, path: Path) -> Shape:
    try:
        return shape.model_validate(data)
    except ValidationError as error:
        first = error.errors(include_url=False, include_context=False, include_input=False)[0]
        where = "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in first["loc"])
        cause = {
            "missing": "is missing",
            "extra_forbidden": "is not a known setting",
            "model_type": "should be an object",
            "tuple_type": "should be a list",
        }.get(first["type"], first["msg"].removeprefix("Input ").removeprefix("Value error, "))
        raise InputError(f"{path}: {where.lstrip('.') or 'the top level'} {cause}") from error
