"""A value that has a shape.

Wherever there is a choice, the first option is taken. A variant takes another, at one place.
"""

import json
from typing import Any

from skillsleuth.emulator.services.inventing.choosing import merged
from skillsleuth.emulator.services.inventing.leaves import Leaves, is_named
from skillsleuth.model import limits
from skillsleuth.model.reading import ANY, ELEMENT, INNER, ITEM, PIECE, Shape, Use

Path = tuple[str, ...]
Variant = tuple[Path, int]

_FEW, _MANY, _MOST = 3, 7, 100
_MOST_OPTIONS = 8
_CHARACTERS_A_VALUE = 500
_PLAIN = Use.TEXT | Use.NUMBER | Use.DIGITS | Use.DATE


class Filler:
    """`variants` gathers those that it passes by."""

    def __init__(self, leaves: Leaves, variant: Variant | None = None) -> None:
        self.leaves = leaves
        self.variants: dict[Variant, None] = {}
        self._variant = variant
        self._room = limits.MAX_INVENTED_VALUES

    def fill(self, shape: Shape, path: Path = (), place: int = 0) -> Any:
        """`place` is that of the nearest item in its list."""
        self._room -= 1
        name = next((key for key in reversed(path) if not key.startswith("[")), "item" * bool(path))
        if INNER in shape.fields:
            return json.dumps(self.fill(shape.fields[INNER], (*path, INNER), place))
        if _is_list(shape, name):
            return self._list(shape, path)
        if _is_object(shape):
            return self._object(shape, path, place)
        is_whole = is_named("date", name) or shape.has(Use.DATE) or shape.slots
        if PIECE in shape.fields and not is_whole:
            split = shape.fields[PIECE]  # Python may unpack it, and then counts on their number
            pieces = self._list(split, (*path, PIECE), few=2 if split.places else _FEW)
            return shape.form.join(
                piece if isinstance(piece, str) else json.dumps(piece) for piece in pieces
            )
        options = self.leaves.options(shape, name, place)
        self._room -= len(str(options[0])) // _CHARACTERS_A_VALUE
        value = self.choose(path, options, place if place < self._kinds(shape) else 0)
        return self.leaves.ours(value) if value in shape.sought else value

    def choose(self, path: Path, options: list[Any], usual: int = 0) -> Any:
        options = options[:_MOST_OPTIONS]
        self.variants |= dict.fromkeys((path, at) for at in range(1, len(options)))
        at = self._variant[1] if self._variant and self._variant[0] == path else usual
        return options[at % len(options)]

    def _object(self, shape: Shape, path: Path, place: int) -> dict[str, Any]:
        fields = {key: Shape(uses=Use.TESTED) for key in shape.sought} | shape.named
        each = [shape.fields[key] for key in (ANY, ITEM) if key in shape.fields]
        if each or shape.has(Use.MAP):
            fields = {key: merged([field, *each[:1]]) for key, field in fields.items()}
            occasion, is_indexed = self.leaves.occasion, ANY in shape.fields
            keys = (*occasion.words(shape.slots), *occasion.keys)
            asked = keys if is_indexed and not shape.has(Use.MAP) else ()
            is_gone_through = not (asked or fields or self.leaves.wishes.is_empty)
            samples = ["sample", *(f"sample {at + 1}" for at in range(1, shape.least))]
            keys = (*asked, *samples * is_gone_through)
            fields = dict.fromkeys(keys, shape.fields.get(ANY, Shape())) | fields
        made: dict[str, Any] = {}
        for key, field in fields.items() if self._room > 0 else ():
            here = (*path, key if key in shape.fields or key in shape.sought else ANY)
            if shape.form == ELEMENT and field.least and not _is_list(field, ""):  # all that match
                made[key] = self._list(Shape(fields={ITEM: field}, least=field.least), here)
            elif self._is_there(field, shape, here):
                made[key] = self.fill(field, here, place)
            elif Use.REQUIRED | Use.TESTED in field.uses and key not in shape.sought:
                made[key] = None
        return made

    def _is_there(self, field: Shape, owner: Shape, path: Path) -> bool:
        key, is_tested = path[-1], field.has(Use.TESTED) or path[-1] in owner.sought
        if is_named("endless", key) and not (field.fields or field.has(Use.SAID)):
            return False  # or else the next page would be asked for, and the next
        weight = owner.sought.get(key) or field.literals.get(True, 0) * field.has(Use.TESTED)
        is_compared = any(literal is not True for literal in field.literals)
        is_bad = weight < 0 or (is_named("error", key) and not weight and not is_compared)
        if is_named("flag", key) and not field.fields:
            return True
        if not is_tested:
            return not is_bad or (field.has(Use.REQUIRED | Use.MEASURED) and not field.named)
        return bool(self.choose((*path, "?"), [not is_bad, is_bad]))

    def _list(self, shape: Shape, path: Path, few: int = _FEW) -> list[Any]:
        each = shape.fields.get(ITEM) or shape.fields.get(ANY)
        kinds = max(map(self._kinds, [each, *each.named.values()])) if each else 1
        is_single = (1 in shape.literals or not each) and path[-1:] != (PIECE,)
        usual = max(shape.least, kinds, 1 if is_single else few)
        sizes = [int(n) for n in shape.literals if not isinstance(n, str | bool)]
        sizes += (int(bound) + 1 for bound in shape.bounds if bound >= usual)
        sizes += [0, _MANY, 1] * shape.has(Use.MEASURED) + [0] * bool(each and not shape.least)
        sizes = [min(max(size, 0), _MOST) for size in dict.fromkeys([usual, *sizes])]
        size = self.choose((*path, "#"), sizes)
        if self.leaves.wishes.is_empty or (
            path and is_named("error", path[-1]) and not self._variant
        ):
            size = 0
        made = [self.leaves.ours(text) for text, weight in shape.sought.items() if weight >= 0][
            :size
        ]
        objects = [place for place in shape.places if place.named][:_MOST_OPTIONS]
        for at in range(size):
            if self._room <= 0:
                break
            key = f"[{at}]" if f"[{at}]" in shape.fields else ITEM
            known = [s for s in (shape.fields.get(f"[{at}]"), each) if s]
            # Once the list is filtered or sorted, any item may come to any place.
            known += objects if key == ITEM or shape.fields[key].named else ()
            made.append(self.fill(merged(known or shape.places[:1] or [Shape()]), (*path, key), at))
        return made

    def _kinds(self, shape: Shape) -> int:
        """How many items it takes for each search of a list to find one."""
        words = self.leaves.occasion.words(shape.slots)
        wanted = [k for k, weight in shape.literals.items() if weight > 0 and isinstance(k, str)]
        return min(max(len({*words, *wanted}), 1), _MOST_OPTIONS)


def _is_object(shape: Shape) -> bool:
    is_searched = bool(shape.sought) and shape.has(Use.JSON)
    is_indexed = ANY in shape.fields and not shape.has(_PLAIN)
    return bool(shape.named) or is_indexed or shape.has(Use.MAP) or is_searched


def _is_list(shape: Shape, name: str) -> bool:
    if shape.has(Use.MAP) or (shape.has(Use.TEXT) and not shape.has(Use.LIST)):
        return False
    places = [*shape.places, *filter(None, [shape.fields.get(ITEM)])]
    if shape.named:  # code that allows for both is given what it reads more of
        is_flat = shape.has(Use.LIST) and not any(field.fields for field in shape.named.values())
        return any(len(place.named) + is_flat > len(shape.named) for place in places)
    if places or shape.has(Use.LIST):
        return True
    is_plural = not name or (name.endswith("s") and not name.endswith(("ss", "us")))
    is_whole = shape.has(_PLAIN | Use.SAID) or (shape.sought and not name)
    return shape.has(Use.MEASURED) and (ANY in shape.fields or (is_plural and not is_whole))
