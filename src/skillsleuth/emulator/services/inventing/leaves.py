"""The texts, numbers and dates of an invented reply, by their use and then by their name."""

import re
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

from skillsleuth.corpora import load
from skillsleuth.corpora.alexa import invented_text
from skillsleuth.corpora.surroundings import snake_case
from skillsleuth.emulator.services.inventing.occasion import Occasion
from skillsleuth.emulator.services.inventing.wishes import Wishes
from skillsleuth.model.reading import Literal, Shape, Use
from skillsleuth.model.turn import INVENTED_HOST

_FILE = "surroundings/invented"
_ANY_NUMBER = 12
_SHORTEST_STRUCK = 4
# A list has something that comes soon, something for tomorrow, and something that is under way.
_SHIFTS = (timedelta(), timedelta(days=1), timedelta(hours=-1))


@lru_cache(maxsize=8192)
def is_named(kind: str, name: str) -> bool:
    return bool(load.pattern(_FILE, "names", kind).search(_spaced(name)))


def _spaced(name: str) -> str:
    return snake_case(name).replace("_", " ")


@lru_cache(maxsize=4096)
def _usual(name: str) -> Any:
    rows, spaced = load.entry(_FILE, "values"), _spaced(name)
    return next((value for words, value in rows if re.search(rf"\b(?:{words})$", spaced)), None)


@dataclass
class Leaves:
    """`texts` gathers those that are ours."""

    occasion: Occasion
    wishes: Wishes
    texts: dict[str, None] = field(default_factory=dict)

    def options(self, shape: Shape, name: str, place: int) -> list[Any]:
        """What it may be, the likeliest success first. `place` is that of its item in a list."""
        plain = self._plain(shape, name, place)
        weights = {
            k: v for k, v in shape.literals.items() if k is not True or not shape.has(Use.TESTED)
        }
        if isinstance(plain, bool):
            weight = shape.literals.get(True, 0) - shape.literals.get(False, 0)
            first = weight > 0 if weight else plain
            return [first, not first]
        if isinstance(plain, str):
            weights |= {f"{text}": weight for text, weight in shape.sought.items()}
        ranked = sorted(weights, key=lambda literal: -_worth(literal, weights[literal], name))
        good = [lit for lit in ranked if _worth(lit, weights[lit], name) >= 0]
        is_free_text = shape.has(Use.SAID | Use.DIGITS) or (shape.sought and not shape.literals)
        if is_free_text:  # its literals are special cases
            good = [literal for literal in good if _worth(literal, weights[literal], name) > 0]
        words = self.occasion.words(shape.slots)
        heard = [_like(plain, word) for word in words]
        around = (n for bound in shape.bounds for n in (bound + 1, bound - 1) if _is_number(plain))
        sides = {tuple(n > b for b in shape.bounds): n for n in (*around, plain) if _is_number(n)}
        past = [self._date(shape, name, -timedelta(days=2))] * shape.has(Use.DATE)
        found = [*(word for word in heard if word is not None), *good, plain, *ranked]
        return list(dict.fromkeys([*found, *sides.values(), *past]))

    def prose(self) -> str:
        return self.ours(invented_text("prose", self.occasion.locale)) + self.wishes.extra

    def _plain(self, shape: Shape, name: str, place: int) -> Any:
        if shape.has(Use.ADDRESS):
            return self.ours(f"https://{INVENTED_HOST}/sample")
        usual, kinds = _usual(name), {type(k) for k in shape.literals if k is not True}
        is_text = shape.has(Use.TEXT | Use.MEASURED) or bool(shape.sought) or str in kinds
        is_number = shape.has(Use.NUMBER) or bool(kinds & {int, float})
        is_read = is_text or is_number or shape.has(Use.SAID | Use.DIGITS | Use.DATE)
        is_flag = is_named("flag", name) or shape.has(Use.FLAG) or bool in kinds
        if not is_read and (is_flag or (True in shape.literals and not shape.has(Use.TESTED))):
            return not is_named("off", name)
        if shape.has(Use.DATE) or (is_named("date", name) and not shape.has(Use.DIGITS)):
            return self._date(shape, name, _SHIFTS[place % len(_SHIFTS)])
        is_number |= shape.has(Use.LINKED) and not (shape.slots or shape.has(Use.SAID))
        if is_number or shape.has(Use.DIGITS) or (_is_number(usual) and str not in kinds):
            number = usual if _is_number(usual) else _ANY_NUMBER
            if shape.has(Use.LINKED) or is_named("id", name):
                number = 1 + place * (name.lower() == "id")
            elif self.wishes.is_empty and is_named("count", name):
                number = 0
            return str(number) if is_text and not shape.has(Use.NUMBER) else number
        if isinstance(usual, str):
            return self.ours(usual) if "sample" in usual else usual
        if is_named("prose", name):
            return self.prose()
        text = self.ours(invented_text("text", self.occasion.locale))
        text += f" {place + 1}" if place else ""
        is_plain = self.wishes.in_sentences or is_named("plain", name)
        return text + ("" if is_plain else self.wishes.extra)

    def _date(self, shape: Shape, name: str, shift: timedelta) -> str | int:
        moment: datetime = self.occasion.soon + shift + timedelta(hours=is_named("end", name))
        if "%" in shape.form:
            return moment.strftime(re.sub(r"[^ -~]", "", shape.form))
        is_epoch = is_named("epoch", name) and not shape.has(Use.TEXT | Use.DATE)
        if is_epoch or shape.has(Use.NUMBER):
            return int(moment.timestamp())
        forms = load.entry(_FILE, "dates")
        is_day = is_named("day", name) and shape.form != "T"
        is_time = is_named("time", name) and not shape.has(Use.DATE | Use.TEXT | Use.MEASURED)
        usual = forms["-"] if is_day else "%H:%M" if is_time else forms["T"]
        return moment.strftime(forms.get(shape.form, usual))

    def ours(self, text: str) -> str:
        """A word that the code looks for counts too: it may be one that it means to keep out."""
        if len(text) >= _SHORTEST_STRUCK:
            self.texts[text] = None
        return text


def _worth(literal: Literal, weight: int, name: str) -> int:
    """Above 0 if it stands for success, and below if for failure."""
    if weight:
        return 2 * weight
    if load.pattern(_FILE, "success").search(str(literal)):
        return 1
    is_none = literal == 0 and not is_named("status", name)
    return -1 if is_none or load.pattern(_FILE, "failure").search(str(literal)) else 0


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _like(plain: object, word: str) -> str | int | None:
    return word if isinstance(plain, str) else int(word) if word.isdecimal() else None
