"""From the grammar tree to productions, one for each thing that a test set must cover."""

from collections.abc import Iterable, Iterator
from itertools import count
from math import ceil
from typing import Any

from skillsleuth.grammar import bounds
from skillsleuth.grammar.productions import START, Production, Symbol
from skillsleuth.grammar.tree import (
    NULL,
    VOID,
    Alternative,
    Choice,
    Grammar,
    Item,
    Reference,
    Repeat,
    Tag,
    TranslationPart,
    group,
    spoken,
    walk,
)

_LABEL_LENGTH = 70
_Part = str | Symbol | Tag


class Flattened:
    """`symbols` has the symbol of each rule, and `owners` the rule that each choice is in."""

    def __init__(self, grammar: Grammar) -> None:
        self.productions: list[Production] = []
        self.symbols = {key: symbol for symbol, key in enumerate(grammar.rules, START + 1)}
        self.owners: dict[Symbol, str] = {}
        self._grammar = grammar
        self._fresh = count(START + 1 + len(self.symbols))
        self.void = next(self._fresh)  # what VOID and undefined rules become: it has no production
        self._items = self._alternatives = 0
        for key, self._rule in grammar.rules.items():
            # A bracket can add four levels: an optional part, its choice, a repeat and a tag.
            levels = max(depth for _, depth in walk(self._rule.body))
            bounds.NESTING.check(ceil(levels / 4), self._rule.place)
            self._choice(self.symbols[key], self._rule.body)
        # The starts come first, since Lewis's method works from the last line up.
        rules, self.productions = self.productions, []
        for key in grammar.starts:
            self._add(START, [self.symbols[key]])
        self.productions += rules

    def _choice(self, head: Symbol, choice: Choice) -> Symbol:
        self.owners[head] = self._rule.name
        self._alternatives += len(choice.alternatives)
        bounds.ALTERNATIVES.check(self._alternatives, self._rule.place)
        labelled = choice is self._rule.body or len(choice.alternatives) > 1
        seen = set()
        for line in choice.alternatives:
            # A written translation counts the items, so each must stay one part.
            inline = line.translation is None
            parts = self._parts(line.items) if inline else list(map(self._part, line.items))
            said = tuple(part.casefold() if isinstance(part, str) else part for part in parts)
            slots = tuple(i.slot for i in line.items if isinstance(i, Reference) and i.slot)
            if (said, line.translation, slots) not in seen:
                seen.add((said, line.translation, slots))
                self._add(
                    head,
                    parts,
                    line.translation,
                    label=self._label(_show_line(line)) if labelled else "",
                    weight=line.weight,
                    sentence_level=line.sentence_level,
                    slots=slots,
                )
        return head

    def _parts(self, items: Iterable[Item]) -> list[_Part]:
        parts: list[_Part] = []
        for item in items:
            if isinstance(item, Choice) and len(item.alternatives) == 1:
                parts += self._parts(item.alternatives[0].items)
            else:
                parts.append(self._part(item))
        return parts

    def _part(self, item: Item) -> _Part:
        if isinstance(item, Reference):
            key = self._grammar.links.get(item)
            return self.void if key is None else self.symbols[key]
        if isinstance(item, Tag):
            return Tag(" ".join(item.text.split()))
        if isinstance(item, Repeat):
            return self._repeat(item)
        if isinstance(item, Choice):
            return self._choice(next(self._fresh), item) if item.alternatives else self.void
        return item

    def _repeat(self, repeat: Repeat) -> Symbol:
        bounds.REPEATS.check(repeat.most or repeat.least, self._rule.place)
        head = next(self._fresh)
        if repeat.most == 0:
            self._add(head, [])
            return head
        once = self._part(repeat.item)
        least = max(repeat.least, 1)
        present = [once] * least + self._more(once, repeat.most and repeat.most - least)
        if repeat.least:
            self._add(head, present)
        else:
            self._add(head, present, label=self._label(f"with {_show(repeat)}"))
            self._add(head, [], label=self._label(f"without {_show(repeat)}"))
        return head

    def _more(self, once: _Part, times: int | None) -> list[_Part]:
        """What says `once` up to so many more times; without end, for None."""
        rest: list[_Part] = []
        for _ in range(1 if times is None else times):
            head = next(self._fresh)
            self._add(head, [once, head] if times is None else [once, *rest], required=False)
            self._add(head, [], required=False)
            rest = [head]
        return rest

    def _add(
        self,
        head: Symbol,
        parts: list[_Part],
        translation: tuple[str | int, ...] | None = None,
        **details: Any,
    ) -> None:
        self._items += 1 + len(parts)
        bounds.ITEMS.check(self._items, self._rule.place)
        body = tuple(part for part in parts if not isinstance(part, Tag))
        template = tuple(self._template(parts)) if translation is None else translation
        self.productions.append(
            Production(head, body, template, translation is not None, **details)
        )

    def _template(self, parts: list[_Part]) -> Iterator[str | int]:
        index = 0
        for part in parts:
            if isinstance(part, Tag):
                yield part.text
                continue
            if isinstance(part, int) or self._grammar.meaning is TranslationPart.TEMPLATES:
                yield index
            index += 1

    def _label(self, text: str) -> str:
        text = spoken([text])
        if len(text) > _LABEL_LENGTH:
            text = f"{text[: _LABEL_LENGTH - 3]}..."
        return f"{self._rule.name[:_LABEL_LENGTH]}: {text}"


def _show_line(line: Alternative) -> str:
    return " ".join(filter(None, map(_show, line.items))) or "<NULL>"


def _show(item: Item) -> str:
    """The item much as JSGF would write it, without its tags."""
    if isinstance(item, str):
        return item
    if isinstance(item, Reference):
        return f"{{{item.slot}}}" if item.slot else f"<{item.name or item.uri}>"
    if isinstance(item, Repeat):
        return _show_repeat(item)
    if isinstance(item, Tag) or item == NULL:
        return ""
    if item == VOID:
        return "<VOID>"
    return f"({_show_choice(item)})" if len(item.alternatives) > 1 else _show_choice(item)


def _show_choice(choice: Choice) -> str:
    return " | ".join(map(_show_line, choice.alternatives[:_LABEL_LENGTH]))


def _show_repeat(repeat: Repeat) -> str:
    item = repeat.item
    while isinstance(item, Choice) and [len(line.items) for line in item.alternatives] == [1]:
        item = item.alternatives[0].items[0]
    text = _show_choice(item if isinstance(item, Choice) else group(item))
    if (repeat.least, repeat.most) == (0, 1):
        return f"[{text}]"
    if isinstance(item, Choice):
        text = f"({text})"
    if repeat.most is None and repeat.least < 2:
        return text + "*+"[repeat.least]
    return f"{text}<{repeat.least}-{'' if repeat.most is None else repeat.most}>"
