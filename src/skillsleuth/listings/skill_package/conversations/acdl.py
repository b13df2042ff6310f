"""Conversations as it is written by hand, in ACDL. What is not understood is passed over."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from skillsleuth.listings.skill_package.conversations.apis import Sketch, Utterances
from skillsleuth.model.interaction import InteractionModel

_STRING = r'"(?:[^"\\\n]|\\.)*"'
_COMMENT = re.compile(rf"({_STRING})|//.*|/\*(?s:.*?)(?:\*/|\Z)")
_BRACKET = re.compile(rf"{_STRING}|[(\[{{)\]}},]")
_TYPE = r"[\w.]{1,200}(?: ?< ?[\w.]{1,200} ?>)?"
_FIELD = re.compile(rf"\b(optional )?({_TYPE}) (\w+)( ?=)?")
_DECLARED = re.compile(rf"\btype (\w+)[^{{}}]{{0,200}}{{|\baction {_TYPE} (\w+) ?\(")
_ASSIGNED = re.compile(r"\b(\w+) ?= ?(?:utterances|apla|MultiModalResponse)\b[^({]{0,200}[({]")
_STEP = re.compile(r"\b(?:(\w+) ?= ?)?(?:[\w.]{1,200}\.)?(\w+) ?(?:<[\w.<> ]{1,200}> ?)?[({]")
_NAMED = re.compile(r"(\w+) ?= ?(.*)")
_LONGEST_CALL, _MOST = 20_000, 2_000


def read_acdl(
    sources: Sequence[str], model: InteractionModel, prompts: Collection[str]
) -> list[Sketch]:
    texts = [" ".join(_COMMENT.sub(lambda m: m[1] or " ", text).split()) for text in sources]
    reader = _Reader(model, prompts)
    for text in texts:
        reader.declare(text)
    for text in texts:
        reader.follow(text)
    return reader.sketches()


class _Reader:
    def __init__(self, model: InteractionModel, prompts: Collection[str]) -> None:
        self._model, self._prompts = model, prompts
        self._types: dict[str, str] = {}
        self._actions: dict[str, tuple[str, list[str]]] = {}
        self._values: dict[str, tuple[str, str]] = {}
        self._apis: dict[str, Sketch] = {}

    def sketches(self) -> list[Sketch]:
        return list(self._apis.values())

    def declare(self, text: str) -> None:
        namespace = re.search(r"\bnamespace ([\w.]+)", text)
        prefix = f"{namespace[1]}." if namespace else ""
        for match in islice(_DECLARED.finditer(text), _MOST):
            inside = _items(text, match.end())
            if match[1]:
                self._types[match[1]] = " ".join(inside)
            else:
                self._actions[match[2]] = prefix + match[2], inside
        for match in islice(_ASSIGNED.finditer(text), _MOST):
            self._values[match[1]] = (
                prefix + match[1],
                match[0] + ",".join(_items(text, match.end())),
            )

    def follow(self, text: str) -> None:
        """Through each sample dialog: the words before a call are the ones that lead to it."""
        said: list[tuple[bool, Utterances]] = []
        results: dict[str, str] = {}
        is_branched = False
        text = _DECLARED.sub("{", text.partition("dialog ")[2])
        for step in islice(_STEP.finditer(text), _MOST):
            name = step[2]
            if name == "sample":
                said, results, is_branched = [], {}, False
            elif name == "if":
                is_branched = True
            elif name == "expect":
                inside = " ".join(_items(text, step.end()))
                is_invoke = "Invoke" in re.findall(r"\w+", inside)
                said += ((is_invoke, each) for each in self._utterances(inside))
            elif name in ("response", "RequestArguments"):
                self._respond(_items(text, step.end()), results, is_branched=is_branched)
            elif api := self._api(name):
                for is_invoke, each in said:
                    (api.invoked_by if is_invoke else api.informed_by).append(each)
                    api.opens |= is_invoke and not results
                for argument, item in zip(api.arguments, _items(text, step.end()), strict=False):
                    named = _NAMED.fullmatch(item)
                    key, value = named.groups() if named else (argument, item)
                    api.passed[value.rpartition(".")[2]] = key
                said, results[name], is_branched = [], step[1] or "", False

    def _api(self, name: str) -> Sketch | None:
        if name in self._actions and name not in self._apis:
            full_name, parameters = self._actions[name]
            fields = [match for each in parameters if (match := _FIELD.search(each))]
            required = frozenset(f[3] for f in fields if not (f[1] or f[4]))
            self._apis[name] = Sketch(full_name, {f[3]: self._type(f[2]) for f in fields}, required)
        return self._apis.get(name)

    def _type(self, written: str) -> str:
        name = re.findall(r"\w+", f"_ {written}")[-1]
        is_own = (
            name in self._types
            or self._model.slot_type(name)
            or name in ("String", "Number", "Boolean", "Thing")
        )
        kind = name if is_own else f"AMAZON.{name}"
        return f"List<{kind}>" if "<" in written else kind

    def _utterances(self, expression: str) -> Iterator[Utterances]:
        named = (self._values[n] for n in re.findall(r"\w+", expression) if n in self._values)
        for name, written in named if "utterances" not in expression else [("", expression)]:
            if kind := re.search(r"utterances ?(?:< ?(?:[\w.]+\.)?(\w+))?", written):
                fields = _FIELD.finditer(self._types.get(kind[1], ""))
                samples = tuple(text[1:-1] for text in re.findall(_STRING, written))
                yield Utterances(
                    name or repr(samples), samples, {f[3]: self._type(f[2]) for f in fields}
                )

    def _respond(self, items: list[str], results: dict[str, str], *, is_branched: bool) -> None:
        whole = " , ".join(items)
        prompt = self._prompt(whole)
        asked = re.findall(r"(\w+)\.arguments\.(\w+)", whole)
        if len(asked) == 1 and (api := self._api(asked[0][0])) and "Confirm" not in whole:
            api.questions[asked[0][1]] = prompt
        notice = re.search(r"Notify ?\{[^{}]*?(?:actionName ?= ?)(?:[\w.]+\.)?(\w+)", whole)
        if notice and (api := self._api(notice[1])):
            result = re.escape(results.get(notice[1]) or "?")
            passed = re.findall(rf"(\w+) ?= ?{result}\b\.?([\w.]*)", whole)
            is_whole = any(re.fullmatch(rf"(?:payload ?= ?)?{result}", item) for item in items)
            payload = (("", ""),) if is_whole else tuple(passed)
            api.replies.add(("" if is_branched else prompt, payload))

    def _prompt(self, expression: str, depth: int = 0) -> str:
        for name in re.findall(r"[\w-]+", expression):
            if name in self._values and depth < 3:
                written = self._values[name][1].partition("=")[2]
                if found := self._prompt(written, depth + 1):
                    return found
            if name in self._prompts:
                return str(name)
        return ""


def _items(text: str, start: int) -> list[str]:
    """What stands between commas, from just inside a bracket to where it closes."""
    items, depth = [], 0
    for match in _BRACKET.finditer(text, start, start + _LONGEST_CALL):
        sign = match[0]
        depth += (sign in "([{") - (sign in ")]}")
        if depth < 0 or (depth == 0 and sign == ","):
            items.append(text[start : match.start()].strip())
            start = match.end()
        if depth < 0:
            break
    return items
