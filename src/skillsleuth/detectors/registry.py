"""Every rule there is: the built-in ones, and those that installed packages add."""

import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from importlib.metadata import EntryPoint, entry_points

from rapidfuzz import process

from skillsleuth.corpora.rules import catalogue
from skillsleuth.detectors.rule import Rule
from skillsleuth.detectors.rules import BUILT_IN
from skillsleuth.model.errors import InputError
from skillsleuth.model.finding import NotChecked, Severity

ENTRY_POINT_GROUP = "skillsleuth.rules"
_RULE_ID = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")


@dataclass(frozen=True, slots=True)
class Registry:
    """`rules` come in the order of the reference; `broken` are the plug-ins that did not load."""

    rules: Mapping[str, Rule]
    broken: tuple[NotChecked, ...] = ()

    def find(self, rule_id: str) -> Rule:
        if rule_id in self.rules:
            return self.rules[rule_id]
        # The paper's labels lead to the ids too.
        names = {rule.paper.lower(): rule.id for rule in self.rules.values() if rule.paper}
        nearest = names.get(rule_id.lower()) or process.extract(rule_id, list(self.rules))[0][0]
        raise InputError(
            f'there is no rule "{rule_id}". Did you mean {nearest}? `skillsleuth rules` lists them.'
        )


def load_registry() -> Registry:
    rules = {rule_id: BUILT_IN[rule_id] for rule_id in catalogue()}
    broken = []
    for entry in _plug_ins(tuple(sys.path)):
        try:
            rule = _load_plug_in(entry, rules)
        except Exception as error:
            reason = f"the plug-in {entry.value} did not load: {type(error).__name__}: {error}"
            broken.append(NotChecked(entry.name, reason))
        else:
            rules[rule.id] = rule
    return Registry(rules, tuple(broken))


@lru_cache(maxsize=4)
def _plug_ins(_import_path: tuple[str, ...]) -> list[EntryPoint]:
    """Once for each import path, since every installed package's metadata has to be read."""
    return sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name)


def _load_plug_in(entry: EntryPoint, taken: Mapping[str, Rule]) -> Rule:
    rule = entry.load()
    if not isinstance(rule, Rule):
        raise TypeError("it is not a skillsleuth.plugins.Rule")
    if not isinstance(rule.severity, Severity):
        raise TypeError("its severity is not a Severity")
    if not _RULE_ID.fullmatch(rule.id):
        raise ValueError(f'the id "{rule.id}" is not lower-case words joined by hyphens')
    if rule.id in taken:
        raise ValueError(f'the id "{rule.id}" is taken')
    return rule
