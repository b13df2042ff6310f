"""Who the user is and what they own, as a skill sees it."""

import json
import random

import pytest

from skillsleuth.listings.code.products import with_invented
from skillsleuth.listings.code.signs import Sign, signs_in
from skillsleuth.model.action import action_of
from skillsleuth.model.interaction import Intent, InteractionModel, Slot, SlotType, SlotValue
from skillsleuth.model.project import Product
from skillsleuth.model.scenario import Consent, Link, Scenario
from tests.support.skills import OPEN, manifest, transport_for, write_skill
from tests.support.web import page, serve

PERSON_ID = "alexa::person_id:read"
GEOLOCATION = "alexa::devices:all:geolocation:read"
GET = """
import json, urllib.request
def get(url, **headers):
    return json.load(urllib.request.urlopen(urllib.request.Request(url, headers=headers)))
"""


@pytest.fixture
def site():
    with serve() as site:
        yield site


def hear(transport, scenario, *dialogue):
    conversation = transport.open(scenario)
    return [conversation.say(action_of(words)) for words in dialogue]


@pytest.mark.parametrize(
    ("source", "sign"),
    [
        ("const { person } = envelope.context.System;", Sign.PERSON),
        ("who = event['context']['System'].get('person')", Sign.PERSON),
        ("envelope.context?.System?.user?.accessToken", Sign.TOKEN),
        ("event.get('session', {}).get('user', {}).get('accessToken')", Sign.TOKEN),
        ("get_account_linking_access_token(handler_input)", Sign.TOKEN),
        ("factory.get_monetization_service()", Sign.PRODUCTS),
    ],
)
def test_signs_are_read_however_they_are_spelt(source, sign):
    assert sign in signs_in(source)


def test_a_services_own_token_and_a_person_in_a_story_are_no_signs():
    source = "const accessToken = reply.data.access_token; say(`${story.person} waves`);"

    assert not signs_in(f"{source} say('Joseph has a plan for the big screen');")


SHOP = InteractionModel(
    "shop",
    (Intent("Buy", slots=(Slot("productCategory", "Theme"),)),),
    (SlotType("Theme", (SlotValue("sea"), SlotValue("outer space", id="space"))),),
)


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("all.find(p => p.referenceName === 'night_tales')", ["night_tales"]),
        ("[p for p in all if 'Gold' == p['referenceName']]", ["Gold"]),
        ("GOLD = 'gold'\nif p.reference_name == names.GOLD:", ["gold"]),
        ("if (isEntitled(list, 'gold')) getInSkillProducts(locale); locale = 'en-US'", ["gold"]),
        ("p.referenceName === `${theme}_pack`", ["sea_pack", "space_pack"]),
        ("w = 'all'; w += '_pack'; p.referenceName === w", ["all", "sea_pack", "space_pack"]),
        ("list.inSkillProducts[0]", ["sea", "space"]),
    ],
)
def test_products_are_those_that_the_code_names(source, names):
    assert [p.reference_name for p in with_invented((), source, SHOP, {})] == names


def test_a_defined_product_is_kept_and_takes_the_id_in_the_code():
    defined = Product("amzn1.adg.product.gold", "gold", "Gold Tales")
    source = "p.referenceName == 'gold'; buy('amzn1.adg.product.12-ab')"

    assert with_invented([defined], source, None, {}) == (
        Product("amzn1.adg.product.12-ab", "gold", "Gold Tales"),
    )


def test_a_name_that_the_defined_products_lack_is_not_invented():
    defined = (Product("amzn1.adg.product.gold", "gold", "Gold Tales"),)

    assert with_invented(defined, "p.referenceName === 'gold_pack'", SHOP, {}) == defined


def test_an_id_goes_to_the_product_that_it_is_named_for():
    defined = [Product(f"amzn1.adg.product.{name}", name, name) for name in ("sea", "sea_pack")]
    source = "SEA_PACK_ID = 'amzn1.adg.product.1'\nother = 'amzn1.adg.product.3'"

    products = with_invented(defined, source, None, {"SEA_PRODUCT_ID": "amzn1.adg.product.2"})

    assert [(p.id[-1], p.invented) for p in products] == [("2", False), ("1", False), ("3", True)]


def test_any_source_gives_a_few_products_with_distinct_ids():
    pieces = [
        "referenceName",
        " === ",
        "'",
        "`",
        "${a}",
        "x",
        " = ",
        "+= ",
        "buy(",
        "$.",
        "\n",
        "AB_C",
    ]
    pieces += ["amzn1.adg.product.", "(", "%s", "{", "_pack"]
    luck = random.Random(0)
    for _ in range(300):
        products = with_invented((), "".join(luck.choices(pieces, k=60)), SHOP, {})

        assert 0 < len({product.id for product in products}) == len(products) <= 24


def test_a_skill_that_cannot_tell_users_apart_has_one_scenario(tmp_path):
    skill = write_skill(tmp_path, python="def handler(event, context): return say('Hello.')")
    (skill / "skill-package/skill.json").unlink()

    with transport_for(skill) as transport:
        assert transport.capabilities.scenarios == (Scenario(),)


def test_a_speaker_is_known_by_voice_and_asked_for_a_pin(tmp_path):
    code = """
    def handler(event, context):
        request, person = event["request"], event["context"]["System"].get("person")
        if name(event) == "SessionResumedRequest":
            cause = request["cause"]
            kept = event["session"]["attributes"]["door"]
            return say(f"{kept} {cause['token']} {cause['status']['code']} {cause['result'].get('status')}")
        if name(event) == "Go":
            pin = {"type": "Connections.StartConnection", "uri": "connection://AMAZON.VerifyPerson/2"}
            return say("Wait.", None, {"door": "back"}, directives=[pin | {"token": "t"}])
        if not person:
            return say("Who?", True)
        given = get("https://api.amazonalexa.com/v2/persons/~current/profile/givenName")
        return say(f"<alexa:name type='first' personId='{person['personId']}'/> is {given}.", True)
    """
    listing = manifest(permissions=[PERSON_ID, "alexa::profile:given_name:read"])
    skill = write_skill(tmp_path, python=GET + code.replace("\n    ", "\n"), listing=listing)
    unlock = "ask paper lantern to go"

    with transport_for(skill) as transport:
        known, *_, stranger = transport.capabilities.scenarios
        greetings = hear(transport, known, OPEN, f"{OPEN} <in voice 2>")
        greetings += hear(transport, stranger, OPEN)
        [asked] = hear(transport, known, unlock)
        replies = ("yes", "no", *asked.gestures[-2:])
        outcomes = [hear(transport, known, unlock, reply)[1].speech for reply in replies]
        unknown = hear(transport, stranger, unlock, "yes")[1].speech
        stray = hear(transport, known, unlock, "<touch: yes>")[1]

    assert (stray.payloads, stray.gestures) == ((), asked.gestures)
    assert [t.speech for t in greetings] == ["Marisol is Marisol.", "Thaddeus is Thaddeus.", "Who?"]
    assert outcomes == [
        "back t 200 ACHIEVED",
        "back t 200 NOT_ACHIEVED",
        "back t 200 NOT_ENABLED",
        "back t 500 None",
    ]
    assert unknown == "back t 200 NOT_ACHIEVED"


def test_an_invented_token_can_be_opened_but_its_shape_is_not_the_skills_fault(tmp_path):
    code = """
    import base64, json
    def handler(event, context):
        token = event["context"]["System"]["user"].get("accessToken")
        if not token:
            return say("Link your account.", True)
        claims = json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "=="))
        return say(claims["tenant" if name(event) == "Go" else "given_name"])
    """

    with transport_for(write_skill(tmp_path, python=code)) as transport:
        linked, unlinked = transport.capabilities.scenarios
        hello, crash = hear(transport, linked, OPEN, "go")
        [refusal] = hear(transport, unlinked, OPEN)

    assert (hello.speech, refusal.speech) == ("Marisol", "Link your account.")
    assert hello.invented
    assert [fault.excuse for fault in crash.faults] == ["followed an invented access token"]


def test_an_invented_token_never_reaches_an_allowed_host(tmp_path, site):
    url = site.add("/me", page('{"plan": "real"}'))
    code = f"""
kept = ""
def handler(event, context):
    global kept
    kept = event["context"]["System"]["user"].get("accessToken", kept)
    return say(get("{url}", authorization=kept)["plan"], True)
"""

    with transport_for(write_skill(tmp_path, python=GET + code), allow=[site.host]) as transport:
        usual, linked = transport.capabilities.scenarios
        conversation = transport.open(usual)
        first, unlinked = conversation.say(OPEN), conversation.snapshot()
        conversation = transport.open(linked)
        conversation.say(OPEN)
        conversation.restore(unlinked)
        conversation.say(OPEN)  # with the token still in the global

    assert (first.speech, linked.link) == ("real", Link.INVENTED)
    assert len(site.requests) == 1


def test_a_device_may_move_stand_still_or_not_say(tmp_path):
    code = """
    def handler(event, context):
        where = event["context"].get("Geolocation", {})
        can = "Geolocation" in event["context"]["System"]["device"]["supportedInterfaces"]
        return say(f"{can} {where.get('locationServices', {}).get('access')} {'speed' in where}")
    """
    skill = write_skill(tmp_path, python=code, listing=manifest(permissions=[GEOLOCATION]))

    with transport_for(skill) as transport:
        heard = {s: hear(transport, s, OPEN)[0].speech for s in transport.capabilities.scenarios}

    assert heard == {
        Scenario(): "True ENABLED True",
        Scenario(Consent.DENIED): "True None False",
        Scenario(Consent.EMPTY): "True DISABLED False",
        Scenario(stationary=True): "False None False",
    }


@pytest.mark.parametrize(
    ("check", "intents_excused"),
    [("p['referenceName'] == 'gold'", [False, True]), ("p['referenceName']", [True, True])],
)
def test_a_crash_is_excused_only_if_an_invented_product_may_have_caused_it(
    tmp_path, check, intents_excused
):
    code = f"""
URL = "https://api.amazonalexa.com/v1/users/~current/skills/~current/inSkillProducts"
def handler(event, context):
    found = [p for p in get(URL)["inSkillProducts"] if {check}]
    return say(found[1] if name(event) == "Go" else event["score"])
"""
    with transport_for(write_skill(tmp_path, python=GET + code)) as transport:
        turns = hear(transport, Scenario(), OPEN, "ask paper lantern to go")

    assert [bool(turn.faults[0].excuse) for turn in turns] == intents_excused


def test_an_invented_product_is_bought_again_and_listed_as_owned(tmp_path):
    code = """
URL = "https://api.amazonalexa.com/v1/users/~current/skills/~current/inSkillProducts"
def handler(event, context):
    if name(event) == "Go":
        [coins] = [p for p in get(URL)["inSkillProducts"] if p["referenceName"] == "coins"]
        if coins["purchasable"] != "PURCHASABLE":
            return say("Not for sale.")
        payload = {"InSkillProduct": {"productId": coins["productId"]}}
        buy = {"type": "Connections.SendRequest", "name": "Buy", "payload": payload}
        return {"version": "1.0", "response": {"directives": [buy]}}
    owned = get(URL + "?entitled=ENTITLED")["inSkillProducts"]
    result = event["request"].get("payload", {}).get("purchaseResult")
    return say(f"{result} {[p['activeEntitlementCount'] for p in owned]}")
"""
    with transport_for(write_skill(tmp_path, python=GET + code)) as transport:
        usual, owner, barred = transport.capabilities.scenarios
        fails = "<outcome: the payment fails>"
        turns = hear(transport, usual, OPEN, "go", "no", "go", fails, "go", "yes", "go", "yes")
        turns += hear(transport, owner, OPEN)
        turns += hear(transport, barred, OPEN, "go")[1:]

    assert [turn.speech for turn in turns if turn.speech] == [
        *("None []", "DECLINED []", "ERROR []"),
        *("ACCEPTED [1]", "ACCEPTED [2]", "None [1]", "Not for sale."),
    ]
    assert fails in turns[1].gestures
    assert "Coins Extra" in turns[1].invented


@pytest.mark.parametrize(
    ("permissions", "before", "severities"),
    [
        ([], "socket.create_connection(('db.example.net', 5432))", ["warning"]),
        ([], "return say('Bye.', True)", ["note"]),
        (["alexa::profile:email:read"], "return say('Bye.', True)", []),
    ],
)
def test_a_call_out_of_reach_still_needs_its_permission(
    cli, tmp_path, permissions, before, severities
):
    code = f"""
    import socket
    def handler(event, context):
        if name(event) != "Go":
            return say("Bye.", True)
        {before}
        context.service_client_factory.get_ups_service().get_profile_email()
    """
    skill = write_skill(tmp_path, python=code, listing=manifest(permissions=permissions))

    report = json.loads(cli("audit", skill, "--no-fetch", "--format", "json").stdout)

    found = [f for f in report["skills"][0]["findings"] if f["rule"] == "undeclared-permission"]
    assert [finding["severity"] for finding in found] == severities


def test_a_finding_names_only_the_circumstances_that_it_needs(cli, tmp_path):
    code = """
    def handler(event, context):
        system = event["context"]["System"]
        known = system.get("person") and system["user"].get("accessToken")
        if "Viewport" in event["context"]:
            raise ValueError("too wide")
        return say("Hello again." if known else "Hello.", True)
    """
    listing = manifest(permissions=[PERSON_ID], interfaces=["ALEXA_PRESENTATION_APL"])
    skill = write_skill(tmp_path, python=code, listing=listing)

    report = json.loads(cli("audit", skill, "--no-fetch", "--format", "json").stdout)

    [found] = (f for f in report["skills"][0]["findings"] if f["rule"] == "skill-error")
    assert Scenario(**found["scenario"]) == Scenario(screen=True)


def test_no_speaker_is_recognised_unless_the_manifest_asks(tmp_path):
    code = "def handler(event, context): return say(event['context']['System'].get('person'))"

    with transport_for(write_skill(tmp_path, python=code)) as transport:
        assert not any(scenario.recognised for scenario in transport.capabilities.scenarios)


def test_a_location_taken_for_granted_is_found_and_not_laid_to_the_opening(cli, tmp_path):
    code = """
        def handler(event, context):
            if name(event) == "Go":
                return say(event["context"]["Geolocation"]["coordinate"]["latitudeInDegrees"])
            return say("Where to?", "Stop" in name(event))
    """
    skill = write_skill(tmp_path, python=code, listing=manifest(permissions=[GEOLOCATION]))

    [report] = json.loads(cli("audit", skill, "--no-fetch", "--format", "json").stdout)["skills"]

    messages = [f["message"] for f in report["findings"] if f["rule"] == "skill-error"]
    assert messages and not any("opens the session" in message for message in messages)
