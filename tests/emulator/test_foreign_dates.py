"""A day of the month that is said in words, in other languages than English."""

from datetime import date

import pytest

from skillsleuth.emulator.nlu.dates import parse_date


@pytest.mark.parametrize(
    ("locale", "text", "day"),
    [
        ("fr-FR", "le trois mai", "05-03"),
        ("fr-FR", "premier avril", "04-01"),
        ("fr-FR", "vingt-et-un juin", "06-21"),
        ("es-ES", "el treinta y uno de octubre", "10-31"),
        ("it-IT", "il diciassette luglio", "07-17"),
        ("pt-BR", "dia vinte e cinco de dezembro", "12-25"),
        ("de-DE", "am dritten oktober", "10-03"),
        ("de-DE", "vierter mai", "05-04"),
        ("de-DE", "den vierundzwanzigsten dezember", "12-24"),
    ],
)
def test_it_is_a_day_and_not_only_its_month(locale, text, day):
    assert parse_date(text, date(2026, 3, 18), locale) == f"2026-{day}"
