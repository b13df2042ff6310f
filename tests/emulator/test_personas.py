"""The invented user of each locale."""

import pytest

from skillsleuth.corpora import packs
from skillsleuth.corpora.personas import Persona, neighbour_for, persona_for, recorded_persona
from tests.support.skills import intent, manifest, model, talk, write_skill

PROFILE = """
import json, urllib.request
def handler(event, context):
    system = event["context"]["System"]
    def get(path):
        headers = {"Authorization": "Bearer " + system["apiAccessToken"]}
        request = urllib.request.Request(system["apiEndpoint"] + path, headers=headers)
        return json.load(urllib.request.urlopen(request))
    if name(event) == "Alarm":
        return say(event["request"]["intent"]["slots"]["at"]["value"])
    home = get("/v1/devices/d/settings/address")
    given = get("/v2/accounts/~current/settings/Profile.givenName")
    return say(" ".join([given, home["city"], home["postalCode"], home["countryCode"]]))
"""


def test_the_services_know_the_user_and_the_clock_of_the_locale(tmp_path):
    permissions = ["alexa::profile:given_name:read", "alexa::devices:all:address:full:read"]
    alarm = intent("Alarm", "wecke mich {at}", at="AMAZON.TIME")
    listing = manifest(permissions=permissions, locales=["de-DE"])
    skill = write_skill(tmp_path, python=PROFILE, listing=listing, interaction=model(alarm))
    models = skill / "skill-package/interactionModels/custom"
    (models / "en-US.json").rename(models / "de-DE.json")

    turns = talk(skill, "öffne paper lantern", "wecke mich jetzt")

    assert [turn.speech for turn in turns] == ["Irmelin Dinkelsbühl 91550 DE", "17:00"]


def test_alexa_speaks_the_language_of_the_locale(tmp_path):
    listing = manifest(locales=["ja-JP"])
    skill = write_skill(tmp_path, python=PROFILE, listing=listing, interaction=model())
    models = skill / "skill-package/interactionModels/custom"
    (models / "en-US.json").rename(models / "ja-JP.json")

    (turn,) = talk(skill, "おはよう")

    assert turn.heard == "すみません、わかりません。"


@pytest.mark.parametrize("language", packs.languages())
def test_two_users_share_nothing_that_is_traced(language):
    for country in ("", *packs.table(language, "values").get("countries", ())):
        first, second = (who(f"{language}-{country}") for who in (persona_for, neighbour_for))
        assert not set(first.traceable().values()) & set(second.traceable().values())
        assert all(first.spoken().values())


def test_a_birthday_is_said_as_it_is_there():
    said = [persona_for(each).spoken()["birthday"] for each in ("en-US", "es-MX", "ja-JP")]
    assert said == ["October 23 1987", "23 de octubre de 1987", "1987年10月23日"]


def test_a_code_of_four_digits_is_not_traced():
    assert "postal_code" not in persona_for("en-AU").traceable()


def test_an_old_recording_keeps_its_user():
    old, new = Persona().traceable(), persona_for("ja-JP").traceable()
    then = recorded_persona(old, "ja-JP")
    assert (then.first_name, then.postal_code) == ("Marisol", "390-0874")
    assert recorded_persona(new, "ja-JP") == persona_for("ja-JP")
    assert recorded_persona(old, "en-US") == persona_for("en-US") == persona_for("sv-SE")
