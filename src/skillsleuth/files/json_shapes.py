"""Taking what is expected out of JSON that may hold anything."""

from typing import Any

from skillsleuth.model.limits import MAX_TEXT_CHARACTERS


def as_object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def as_text(value: Any) -> str:
    is_scalar = isinstance(value, str | int | float) and not isinstance(value, bool)
    return str(value)[:MAX_TEXT_CHARACTERS] if is_scalar else ""


def dig(value: Any, path: str) -> Any:
    """What lies at a path such as "result.error.message"; None if nothing does."""
    for name in path.split("."):
        value = as_object(value).get(name)
    return value
