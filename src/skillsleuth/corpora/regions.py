"""Where a locale's users live, as Alexa's service APIs tell it."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, time
from functools import cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from skillsleuth.corpora import load


@dataclass(frozen=True, slots=True)
class Region:
    country: str
    host: str  # of the service APIs
    time_zone: str
    dialling_code: str
    postal_code: str = ""  # in recordings that have the default persona outside the US
    is_metric: bool = True
    uses_celsius: bool = True

    @property
    def endpoint(self) -> str:
        return f"https://{self.host}"

    def time_at(self, moment: datetime) -> time:
        """On a clock there; in UTC if this machine knows no time zones."""
        with suppress(ZoneInfoNotFoundError, OverflowError):
            moment = moment.astimezone(ZoneInfo(self.time_zone))
        return moment.time()


@cache
def region_of(locale: str) -> Region:
    regions, country = load.table("surroundings/regions"), locale.partition("-")[2]
    country = country if country in regions else "US"
    return Region(country, **regions[country])
