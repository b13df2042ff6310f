"""Conversations as the developer console exports it: acolade.json and its response templates."""

import re
from collections.abc import Callable
from typing import Any

from skillsleuth.files.json_shapes import as_list, as_object, as_text, dig
from skillsleuth.listings.skill_package.conversations.apis import Sketch, Utterances

_USER = re.compile(r"userNlg: *(\w+)")
_CALL = re.compile(r"call: *(\w+)\(.*-> *(\w+)")
_QUESTION = re.compile(r"response=(\w+)\([^()]*\), *arguments=\[(\w+)\]")
_ASKS_FOR = re.compile(r"request\(api=(\w+)")
_NOTICE = re.compile(r"notify\w*\(api=(\w+), *response=(\w+)\(([^()]*)")


def read_exported(data: Any, prompt_of: Callable[[str], str]) -> list[Sketch]:
    """`prompt_of` gives the prompt of a response template."""
    apis = {
        name: _sketch(name, api)
        for name, api in as_object(dig(data, "ActionAndEntity.APIs")).items()
    }
    groups = as_object(dig(data, "UserUtteranceGroup"))
    dialogs = dig(data, "GoldenConversations")
    said: list[str] = []
    results: dict[str, str] = {}
    for line in map(as_text, dialogs.splitlines() if isinstance(dialogs, str) else ()):
        if line.startswith("{start}"):
            said, results = [], {}
        elif user := _USER.search(line):
            said.append(user[1])
        elif (call := _CALL.search(line)) and (api := apis.get(call[1])):
            for name in said:
                is_invoke = dig(groups.get(name), "dialogAct") == "invoke"
                sets = api.invoked_by if is_invoke else api.informed_by
                sets.append(_utterances(name, groups.get(name)))
                api.opens |= is_invoke and not results
            said, results[api.name] = [], call[2]
        elif (asks := _ASKS_FOR.search(line)) and (api := apis.get(asks[1])):
            api.questions |= {name: prompt_of(each) for each, name in _QUESTION.findall(line)}
        elif (notice := _NOTICE.search(line)) and (api := apis.get(notice[1])):
            passed = re.findall(r"(\w+)=\$(\w+)", notice[3])
            payload = tuple((key, "") for key, name in passed if name == results.get(api.name))
            api.replies.add((prompt_of(notice[2]), payload))
    return list(apis.values())


def _sketch(name: str, api: Any) -> Sketch:
    arguments = as_object(dig(api, "args"))
    types = {key: as_text(dig(argument, "type")) for key, argument in arguments.items()}
    required = (key for key in arguments if str(dig(arguments[key], "optional")).lower() != "true")
    return Sketch(name, types, frozenset(required))


def _utterances(name: str, group: Any) -> Utterances:
    samples = (as_text(each).replace("${", "{") for each in as_list(dig(group, "formatters")))
    types = {slot: as_text(kind) for slot, kind in as_object(dig(group, "args")).items()}
    return Utterances(name, tuple(samples), types)
