"""The invented user whose details are given to a skill that asks. Each pack has its own."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from datetime import date
from functools import cache

from skillsleuth.corpora import packs
from skillsleuth.corpora.builtins import slot_examples, type_kind
from skillsleuth.corpora.regions import region_of
from skillsleuth.corpora.slots import day_in_words, month_in_words

_PERSON = "amzn1.ask.person."
_SHORTEST_CODE = 5  # four digits could be anything


@dataclass(frozen=True, slots=True)
class Persona:
    """Values are rare enough to be recognised again in storage, a log or an outbound request.

    The phone number and the email's domain are ones reserved for fiction. A pack gives what
    differs from these defaults.
    """

    first_name: str = "Marisol"
    last_name: str = "Quillfeather"
    email: str = "marisol.quillfeather@example.com"
    phone: str = "2065550147"
    street: str = "4817 Tamarind Hollow Lane"
    city: str = "Walla Walla"
    state: str = "Washington"
    postal_code: str = "99362"
    birthday: date = date(1987, 10, 23)
    age: int = 38
    gender: str = "female"
    country_name: str = "United States"
    star_sign: str = "scorpio"
    weight: str = "147 pounds"
    height: str = "five feet six inches"
    name_order: str = "{first} {last}"
    language: str = packs.DEFAULT_LANGUAGE

    @property
    def name(self) -> str:
        return self.name_order.format(first=self.first_name, last=self.last_name)

    def spoken(self) -> dict[str, str]:
        """Every detail as it would be said aloud."""
        amount = "".join(filter(str.isdecimal, self.weight))
        return {field: str(value) for field, value in asdict(self).items()} | {
            "name": self.name,
            "birthday": day_in_words(self.birthday, self.language, with_year=True),
            "birth_day": day_in_words(self.birthday, self.language),
            "birth_month": month_in_words(self.birthday, self.language),
            "birth_year": str(self.birthday.year),
            "weight_number": amount,
        }

    def for_slot(self, type_name: str) -> tuple[str, ...]:
        """The detail that a built-in type takes, if there is one."""
        is_american = self.state in slot_examples("AMAZON.US_STATE", self.language)
        value = {
            "firstname": self.first_name,
            "person": self.name,
            "city": self.city,
            "us_state": self.state if is_american else "",
            "streetaddress": self.street,
            "phonenumber": self.phone,
            "four_digit_number": str(self.birthday.year),
        }.get(type_kind(type_name) or "")
        return (value,) if value else ()

    def traceable(self) -> dict[str, str]:
        """The values, by data type, that could not turn up in a skill's data by chance."""
        code = {"postal_code": self.postal_code} if len(self.postal_code) >= _SHORTEST_CODE else {}
        return {
            "name": self.first_name,
            "email": self.email,
            "phone": self.phone,
            "address": self.street,
            **code,
            "location": self.city,
            "birthday": self.birthday.isoformat(),
        }


@cache
def persona_for(locale: str) -> Persona:
    return _described("user", locale, Persona())


@cache
def neighbour_for(locale: str) -> Persona:
    """A second user, or a second voice in the first one's home."""
    unlike = replace(persona_for(locale), birthday=date(1979, 4, 9), age=46)
    return _described("neighbour", locale, unlike)


def recorded_persona(traced: Mapping[str, str], locale: str) -> Persona:
    """Who spoke in a recording. Earlier releases had the default one in every locale."""
    usual = Persona()
    if traced != usual.traceable():
        return persona_for(locale)
    return replace(usual, postal_code=region_of(locale).postal_code or usual.postal_code)


def _described(role: str, locale: str, base: Persona) -> Persona:
    language = _language(locale)
    pack = packs.table(language, "values")
    local = pack.get("countries", {}).get(locale.partition("-")[2], {})
    return replace(base, language=language, **pack.get(role, {}) | local.get(role, {}))


def _language(locale: str) -> str:
    return packs.language_of(locale) if packs.table(locale, "values") else packs.DEFAULT_LANGUAGE


def person_id(user: int, voice: int, locale: str) -> str:
    """It ends in the language, which `name_of` needs, unless that is the default one."""
    language = _language(locale).removeprefix(packs.DEFAULT_LANGUAGE).upper()
    return f"{_PERSON}U{user}V{voice}SPEAKERSPEAKERSPEAKERU{user}V{voice}{language}"


def name_of(person: str) -> str:
    """The first name that Alexa says for a person's id; none for an id that is not ours."""
    if not person.startswith(f"{_PERSON}U"):
        return ""
    language = _language(person[-2:])
    is_first = person == person_id(1, 1, language)
    return (persona_for if is_first else neighbour_for)(language).first_name
