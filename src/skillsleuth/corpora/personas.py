"""The invented user whose details are given to a skill that asks."""

from dataclasses import asdict, dataclass
from datetime import date


@dataclass(frozen=True, slots=True)
class Persona:
    """Values are rare enough to be recognised again in storage, a log or an outbound request.

    The phone number and the email's domain are ones reserved for fiction.
    """

    first_name: str = "Marisol"
    last_name: str = "Quillfeather"
    email: str = "marisol.quillfeather@example.com"
    phone: str = "2065550147"
    street: str = "4817 Tamarind Hollow Lane"
    city: str = "Walla Walla"
    state: str = "Washington"
    postal_code: str = "99362"
    country: str = "US"
    birthday: date = date(1987, 10, 23)
    age: int = 38
    gender: str = "female"
    country_name: str = "United States"
    star_sign: str = "scorpio"
    weight_pounds: int = 147
    height: str = "five feet six inches"

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}"

    def spoken(self) -> dict[str, str]:
        """Every detail as it would be said aloud."""
        month, day, year = f"{self.birthday:%B}", self.birthday.day, self.birthday.year
        return {field: str(value) for field, value in asdict(self).items()} | {
            "name": self.name,
            "birthday": f"{month} {day} {year}",
            "birth_day": f"{month} {day}",
            "birth_month": month,
            "birth_year": str(year),
        }

    def traceable(self) -> dict[str, str]:
        """The values, by data type, that could not turn up in a skill's data by chance."""
        return {
            "name": self.first_name,
            "email": self.email,
            "phone": self.phone,
            "address": self.street,
            "postal_code": self.postal_code,
            "location": self.city,
            "birthday": self.birthday.isoformat(),
        }


# A second user, or a second voice in the first one's home.
NEIGHBOUR = Persona(
    first_name="Thaddeus",
    last_name="Brambleworth",
    email="thaddeus.brambleworth@example.com",
    phone="5095550182",
    street="73 Juniper Kiln Road",
    city="Wenatchee",
    postal_code="98801",
    birthday=date(1979, 4, 9),
    age=46,
    gender="male",
    star_sign="aries",
)
_PERSON = "amzn1.ask.person."


def person_id(user: int, voice: int) -> str:
    return f"{_PERSON}U{user}V{voice}SPEAKERSPEAKERSPEAKERU{user}V{voice}"


def name_of(person: str) -> str:
    """The first name that Alexa says for a person's id; none for an id that is not ours."""
    if person == person_id(1, 1):
        return Persona().first_name
    return NEIGHBOUR.first_name if person.startswith(f"{_PERSON}U") else ""
