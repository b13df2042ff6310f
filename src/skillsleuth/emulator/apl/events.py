"""The UserEvent requests that a document can send, each with what sets it off."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from skillsleuth.emulator.apl.binding import UNKNOWN, Partial, as_string, is_true
from skillsleuth.emulator.apl.context import Context, parameter_name, top_context
from skillsleuth.emulator.state import Cause, Json, ScreenEvent
from skillsleuth.files.json_shapes import as_list, as_object, as_text
from skillsleuth.model import limits

_CAUSES = {
    **dict.fromkeys(("onPress", "onDown", "onUp", "onTap", "onSinglePress"), Cause.TOUCH),
    **dict.fromkeys(("onDoublePress", "onLongPressEnd", "onSwipeDone", "onSubmit"), Cause.TOUCH),
    "onMount": Cause.AT_ONCE,
    "onEnd": Cause.VIDEO_ENDS,
    "handleTick": Cause.TIMER,
}
_ONE_CHILD = ("TouchWrapper", "Frame", "ScrollView")
_GO_BACK = {"type": "SendEvent", "arguments": ["goBack"]}
_LOOKS = ("text", "color", "backgroundColor", "borderColor", "opacity", "source", "transform")
_TAKE_NO_TIME = ("SendEvent", "SetValue", "SetState", "Sequential", "Parallel", "Select")
_DEEPEST = 60
_LONGEST_LABEL = 40


class Document:
    """Responsive components, such as AlexaTextList, are known by the names of their properties."""

    def __init__(self, document: Json, data: Json) -> None:
        self._document = document
        self._top = top_context(document, data)
        self._room = limits.MAX_SCREEN_STEPS

    def events(self) -> list[ScreenEvent]:
        own = self._handlers({**self._document, "type": "Document"}, self._top)
        return [*own, *self._first(as_object(self._document.get("mainTemplate")), self._top, 0)]

    def executed(self, commands: Any) -> ScreenEvent:
        """What an ExecuteCommands directive does. It cannot see the data sources."""
        source = {"type": "Document", "handler": "External"}
        return self._event(Cause.AT_ONCE, commands, source, top_context(self._document, {}), "")

    def _has_room(self, depth: int) -> bool:
        self._room -= 1
        return self._room > 0 and depth < _DEEPEST

    def _first(
        self, holder: Json, context: Context, depth: int, passed: Json | None = None
    ) -> Iterator[ScreenEvent]:
        for child in context.children(holder):
            if self._has_room(depth) and (inside := context.entering(child)):
                yield from self._component({**child, **(passed or {})}, inside, depth + 1)
                return

    def _component(self, node: Json, context: Context, depth: int) -> Iterator[ScreenEvent]:
        kind = as_text(node.get("type"))
        if layout := as_object(as_object(self._document.get("layouts")).get(kind)):
            taken = {"type", "when", *map(parameter_name, as_list(layout.get("parameters")))}
            inside = context.given(layout.get("parameters"), node).bound(layout)
            yield from self._first(
                layout, inside, depth, {k: node[k] for k in node if k not in taken}
            )
            return
        context = context.bound(node)
        if context.value(node.get("display")) in ("none", "invisible", UNKNOWN):
            context = context.doubted()  # a command may show it later
        yield from self._handlers(node, context)
        if kind.startswith("Alexa"):
            yield from self._responsive(node, context)
        elif kind in _ONE_CHILD:
            yield from self._first(node, context, depth)
        else:
            yield from self._children(node, context, depth)

    def _children(self, node: Json, context: Context, depth: int) -> Iterator[ScreenEvent]:
        is_numbered = context.value(node.get("numbered")) is True
        yield from self._first({"item": node.get("firstItem")}, context, depth)
        if "data" in node:
            for inside in _rows(node["data"], context, is_numbered=is_numbered):
                yield from self._first(node, inside, depth)
        else:
            children = context.children(node)
            for index, child in enumerate(children):
                place = {"index": index, "length": len(children)}
                inside = context.knowing(place | ({"ordinal": index + 1} if is_numbered else {}))
                yield from self._first({"item": child}, inside, depth)
        yield from self._first({"item": node.get("lastItem")}, context, depth)

    def _responsive(self, node: Json, context: Context) -> Iterator[ScreenEvent]:
        if context.value(node.get("headerBackButton")) is True:
            commands = node.get("headerBackButtonCommand", _GO_BACK)
            yield from self._handlers(
                {"type": "TouchWrapper", "onPress": commands, "text": "back"}, context
            )
        rows = [(context, {})]
        if "listItems" in node:
            listed = _rows(node["listItems"], context, is_numbered=True)
            rows = [(inside, as_object(inside.scope["data"])) for inside in listed]
        for inside, own in rows:
            for name, commands in {**node, **own}.items():
                if name.lower().endswith("primaryaction"):
                    button = {"type": "TouchWrapper", "onPress": commands}
                    label = node.get(f"{name[: -len('primaryAction')] or 'button'}Text")
                    whole = {} if inside.item != context.item else {"id": node.get("id")}
                    state = {"disabled": node.get("disabled"), "text": label}
                    yield from self._handlers(button | whole | state, inside)

    def _handlers(self, node: Json, context: Context) -> Iterator[ScreenEvent]:
        holders = [node, *map(as_object, as_list(node.get("gestures", node.get("gesture"))))]
        for name, commands in (pair for holder in holders for pair in holder.items()):
            if not (commands and (cause := _CAUSES.get(name))):
                continue
            if name == "onSwipeDone" and "listItems" in node:
                continue  # it belongs to each item, and the direction is the user's
            if name == "handleTick":
                commands = [as_object(tick) | {"type": "Sequential"} for tick in as_list(commands)]
            kind = as_text(node.get("type"))
            source: dict[str, Any] = {
                "type": kind,
                "handler": name.removeprefix("on").removeprefix("handle"),
            }
            source["id"] = as_text(context.value(node.get("id")))
            if kind == "TouchWrapper":
                source["value"] = context.value(node.get("checked")) is True
            is_off = cause is Cause.TOUCH and is_true(context.value(node.get("disabled")))
            inside = context.doubted() if is_off or kind == "EditText" else context
            event = self._event(cause, commands, source, inside, _label(node))
            if event.requests or event.alters:
                yield event

    def _event(
        self, cause: Cause, commands: Any, source: Json, context: Context, label: str
    ) -> ScreenEvent:
        event = ScreenEvent(cause, context.item or label)
        inside = context.knowing({"event": Partial(source=Partial(source))})
        for command, at in self._commands(commands, inside, 0):
            kind = command.get("type")
            if (
                event.cause is Cause.AT_ONCE
                and not event.requests
                and (command.get("delay") or kind not in _TAKE_NO_TIME)
            ):
                event = replace(event, cause=Cause.TIMER)
            if kind == "SetValue" and command.get("property") not in _LOOKS:
                event = replace(event, alters=True)
            elif kind == "SendEvent":
                doubts: list[Any] = [] if at.is_sure else [command]
                arguments = _arguments(command.get("arguments"), at, doubts)
                # What the user has typed or ticked is not known.
                components = dict.fromkeys(map(as_text, at.listed(command.get("components"))), "")
                request = {"arguments": arguments, "source": source, "components": components}
                is_sure = event.is_sure and not (doubts or components)
                event = replace(event, requests=(*event.requests, request), is_sure=is_sure)
        words = (a for r in event.requests[:1] for a in r["arguments"][:1] if isinstance(a, str))
        return replace(
            event, name=event.name or next(words, "")[:_LONGEST_LABEL] or source.get("id", "")
        )

    def _commands(
        self, written: Any, context: Context, depth: int
    ) -> Iterator[tuple[Json, Context]]:
        """In the order in which they run."""
        for command in map(as_object, context.listed(written)):
            if not (self._has_room(depth) and (inside := context.entering(command))):
                continue
            kind = as_text(command.get("type"))
            if defined := as_object(as_object(self._document.get("commands")).get(kind)):
                yield {"type": "Sequential", "delay": command.get("delay")}, inside
                body = defined.get("commands", defined.get("command"))
                yield from self._commands(
                    body, inside.given(defined.get("parameters"), command), depth + 1
                )
                continue
            yield command, inside
            if kind == "SetValue" and (name := as_text(command.get("property"))) in context.scope:
                context = context.knowing({name: inside.value(command.get("value"))})
            body = inside.listed(command.get("commands"))
            if kind == "Select":
                chosen = (each for each in map(as_object, body) if inside.entering(each))
                body = [
                    next(chosen, None)
                    or {"type": "Sequential", "commands": command.get("otherwise")}
                ]
            yield from self._commands(
                [*body, *inside.listed(command.get("finally"))], inside, depth + 1
            )


def _rows(written: Any, context: Context, *, is_numbered: bool) -> Iterator[Context]:
    """The first few items of a list, and its last."""
    data = context.listed(written)
    if len(data) == 1 and as_text(as_object(data[0]).get("type")).startswith("dynamic"):
        data = as_list(data[0].get("items"))
    for index, item in enumerate(data):
        if index < limits.MAX_TOUCHED_ITEMS - 1 or index == len(data) - 1:
            place = {"data": item, "index": index, "length": len(data)}
            inside = context.knowing(place | ({"ordinal": index + 1} if is_numbered else {}))
            name = f"{context.item}.{index + 1}" if context.item else f"item {index + 1}"
            yield replace(inside, item=name)


def _arguments(written: Any, context: Context, doubts: list[Any]) -> list[Any]:
    """It adds to `doubts` what a device may send otherwise."""

    def filled(part: Any) -> Any:
        if isinstance(part, dict):
            return {key: filled(value) for key, value in part.items()}
        if isinstance(part, list):
            return list(map(filled, part))
        value = context.value(part)
        if value is UNKNOWN or "${" in str(value) or as_string(value).startswith("@"):
            doubts.append(part)
        return None if value is UNKNOWN else value

    if not isinstance(written, list):
        value = filled(written)
        return value if isinstance(value, list) else [] if value is None else [value]
    arguments: list[Any] = filled(written)
    # Whether an array that is bound here is unpacked has changed between versions of APL.
    doubts += (
        a
        for a, b in zip(written, arguments, strict=True)
        if isinstance(a, str) and isinstance(b, list)
    )
    return arguments


def _label(node: Any, depth: int = 0) -> str:
    """The first fixed text in a component. One that is bound would change from turn to turn."""
    if depth > _DEEPEST or not isinstance(node, list | dict):
        return ""
    text = as_text(as_object(node).get("text"))
    if text and "${" not in text and not text.startswith("@"):
        return text[:_LONGEST_LABEL]
    inside = node if isinstance(node, list) else (node.get("item"), node.get("items"))
    return next(filter(None, (_label(child, depth + 1) for child in inside)), "")
