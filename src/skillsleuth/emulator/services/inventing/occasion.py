"""What a reply may take from the turn in which it is asked for."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from urllib.parse import parse_qsl, unquote, urlsplit

from skillsleuth.corpora import load
from skillsleuth.corpora.packs import DEFAULT_LANGUAGE
from skillsleuth.emulator.state import Json
from skillsleuth.files.json_shapes import as_list, as_object, as_text, dig
from skillsleuth.model.interaction import InteractionModel
from skillsleuth.model.variables import STAND_IN
from skillsleuth.net.secret_values import is_key_like

_MOST_WORDS = 4
_HOUR = timedelta(hours=1)
_SHORTEST_KEY = 12
_PLAIN = re.compile(r"[\w .,'-]{1,80}")


@dataclass(frozen=True, slots=True)
class Occasion:
    """`heard` is by slot, `sought` is in the address, and `keys` may index the reply.

    `usual` is a value of each slot, for a reply that is kept and compared with a later answer.
    """

    soon: datetime
    heard: Mapping[str, list[str]] = field(default_factory=dict)
    sought: Sequence[str] = ()
    keys: tuple[str, ...] = ()
    usual: Mapping[str, str] = field(default_factory=dict)
    locale: str = DEFAULT_LANGUAGE

    def words(self, slots: Sequence[str]) -> tuple[str, ...]:
        """What the skill may look for in a field that it matches with these slots."""
        if days := [slot for slot in slots if "%" in slot]:
            return tuple((self.soon - _HOUR).strftime(day) for day in days[:_MOST_WORDS])
        heard = (
            word for name, words in self.heard.items() for word in words if {name, ""} & {*slots}
        )
        usual = [self.usual[slot] for slot in slots if slot in self.usual]
        return _plain([*heard]) or _plain([*self.sought, *usual] if slots else [])


def occasion_of(address: str, asked: Json, now: datetime, locale: str) -> Occasion:
    url, heard = urlsplit(address), {}
    ids: list[str] = []
    for name, slot in as_object(dig(asked, "intent.slots")).items():
        found = as_list(dig(slot, "resolutions.resolutionsPerAuthority"))
        values = [dig(value, "value") for f in found for value in as_list(dig(f, "values"))[:1]]
        heard[name] = [
            as_text(dig(slot, "value")),
            *(as_text(dig(value, "name")) for value in values),
        ]
        ids += (as_text(dig(value, "id")) for value in values)
    is_search = load.pattern("surroundings/invented", "searches").search
    # A key in the address must not come back, where the skill might say it in another case.
    query = parse_qsl(url.query[:2000])
    sought = [value for name, value in query if is_search(name) and not _may_be_key(value)]
    last = unquote(url.path[-200:]).rpartition("/")[2]
    words = (word for each in heard.values() for word in each)
    parts = (part for value in sought for part in value.split(","))
    keys = _plain(
        [*words, *parts, *ids, f"{now:%Y-%m-%d}", last * (not _may_be_key(last))],
        2 * _MOST_WORDS,
    )
    spellings = (spelling for key in keys for spelling in (key, key.lower(), key.upper()))
    # On the hour, so that the same words bring the same speech a few turns later.
    soon = now.replace(minute=0, second=0, microsecond=0) + _HOUR
    return Occasion(soon, heard, sought, tuple(dict.fromkeys(spellings)), locale=locale)


def usual_values(model: InteractionModel | None) -> dict[str, str]:
    kinds = {kind.name: kind.values for kind in model.types} if model else {}
    slots = (slot for intent in (model.intents if model else ()) for slot in intent.slots)
    return {slot.name: kinds[slot.type][0].value for slot in slots if kinds.get(slot.type)}


def _may_be_key(text: str) -> bool:
    return is_key_like(text) or (len(text) >= _SHORTEST_KEY and any(map(str.isdigit, text)))


def _plain(texts: Sequence[str], most: int = _MOST_WORDS) -> tuple[str, ...]:
    kept = (text for text in texts if _PLAIN.fullmatch(text) and STAND_IN not in text)
    return tuple(dict.fromkeys(kept))[:most]
