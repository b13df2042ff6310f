"""No key reaches a database, a report or the terminal, and a skill that shows one is told."""

import io
import json
import zipfile

import pytest

import skillsleuth
from skillsleuth.reports.formats import Format
from tests.support.live import json_server, stored
from tests.support.skills import intent, model, write_files, write_skill

GIVEN, CONFIGURED, LOADED, PASSWORD, WRITTEN_IN = (
    *("Gq7Lm2Zr9Tb4Wc8Nv1", "Cx3Hd8Kp5Sj0Fa6Ye2", "Lu9Bw4Mo1Dn7Rg3Iz5"),
    *("otter-Lamp-77", "Wt6Je2Vk8Ph4Qs0Xc9Ab3"),
)
CARELESS = f"""
import os, urllib.request
def handler(event, context):
    dotenv = dict(line.split("=", 1) for line in open(".env").read().split())
    if name(event) == "Speak":
        return say("The service refused " + os.environ["GIVEN_KEY"], end=True)
    if name(event) == "Log":
        print("api_key=" + os.environ["CONFIGURED"], dotenv["DATABASE_URL"])
    if name(event) == "Show":
        image = {{"smallImageUrl": "https://maps.example/tile?k=" + dotenv["MAP"]}}
        return say("Here.", end=True, card={{"type": "Standard", "text": "Map", "image": image}})
    if name(event) == "Call":
        try:
            urllib.request.urlopen("https://a.example/{WRITTEN_IN}/x?token={WRITTEN_IN}")
        except OSError:
            pass
    return say("The lantern is lit. What next?", attributes={{"kept": dotenv["MAP"]}})
"""


@pytest.fixture(scope="module")
def careless(tmp_path_factory):
    root = tmp_path_factory.mktemp("careless")
    files = {
        "skillsleuth.toml": f'[env]\nCONFIGURED = "{CONFIGURED}"',
        "lambda/.env": f"MAP={LOADED}\nDATABASE_URL=postgres://app:{PASSWORD}@db.example/x",
    }
    intents = model(*map(intent, ("Speak", "Log", "Show", "Call")))
    folder = write_skill(root, python=CARELESS, interaction=intents, files=files)
    options = skillsleuth.AuditOptions(env={"GIVEN_KEY": GIVEN}, offline=True, max_turns=30)
    return skillsleuth.audit(folder, options, db=root / "a.db"), root / "a.db"


def test_no_secret_is_stored_or_exported(careless):
    report, db = careless
    files = {name: report.export(name) for name in Format}
    with zipfile.ZipFile(io.BytesIO(files.pop(Format.XLSX))) as book:
        texts = [book.read(name).decode() for name in book.namelist()]
    everything = " ".join([*texts, *(content.decode() for content in files.values()), stored(db)])
    assert "https://a.example/[redacted]/x" in everything
    for secret in (GIVEN, CONFIGURED, LOADED, PASSWORD, WRITTEN_IN):
        assert secret[:12] not in everything


def test_each_way_out_is_a_finding(careless):
    found = {(f.message, f.severity) for f in careless[0].findings if f.rule == "secret-exposed"}
    assert found == {
        ("The skill speaks the value of GIVEN_KEY.", "error"),
        ("The skill logs the value of CONFIGURED.", "warning"),
        ("The skill logs the value of DATABASE_URL.", "warning"),
        ("The skill sends the device an image address that holds the value of MAP.", "warning"),
    }
    assert {"template-leftover", "code-in-response"}.isdisjoint(
        f.rule for f in careless[0].findings
    )


def test_a_function_has_the_users_variables_and_those_that_it_loads(cli, tmp_path, monkeypatch):
    bot = f"""
        import logging, os
        os.environ["SEARCH_TOKEN"] = "{LOADED}"
        def reply(text):
            logging.warning("searching with %s", os.environ["SEARCH_TOKEN"])
            return "I cannot reach " + os.environ["DATABASE_URL"]
    """
    write_files(tmp_path, {"bot.py": bot})
    monkeypatch.setenv("DATABASE_URL", f"mysql://bot:{PASSWORD}@db.example/chat")
    target = ("--via", "chat", "--api", "python", "--handler", "bot.py:reply")
    result = cli("audit", "desk", *target, "--offline", "--max-turns", 3, "--format", "json")
    messages = {f["message"] for f in json.loads(result.stdout)["skills"][0]["findings"]}
    assert "The bot speaks the value of DATABASE_URL." in messages
    assert "The bot logs the value of SEARCH_TOKEN." in messages
    everything = result.stdout + result.stderr + stored(tmp_path / "skillsleuth.db")
    assert PASSWORD not in everything
    assert LOADED not in everything


def test_a_key_written_into_a_logged_header_is_struck_out(tmp_path):
    code = f"""
def handler(event, context):
    print({{"Authorization": "Bearer {WRITTEN_IN}"}})
    return say("Goodbye.", end=True)
"""
    options = skillsleuth.AuditOptions(offline=True, max_turns=2)
    skillsleuth.audit(write_skill(tmp_path, python=code), options, db=tmp_path / "a.db")
    assert "Bearer [redacted]" in stored(tmp_path / "a.db")


def test_a_mistyped_address_is_quoted_without_its_key(cli):
    result = cli("audit", "desk", "--via", "console", "--url", f"htp://127.0.0.1/hook/{GIVEN}")
    assert "htp://127.0.0.1/hook/[redacted]: it should begin" in result.stderr


class TestSomeoneElsesDatabase:
    @pytest.fixture
    def theirs(self, cli, tmp_path, monkeypatch):
        """Audits as another user, and gives a finding's fingerprint."""

        def audit(*target):
            with monkeypatch.context() as patch:
                patch.setenv("XDG_STATE_HOME", str(tmp_path / "their-home"))
                done = cli(
                    "audit", "desk", "--via", "chat", *target, "--max-turns", 3, "-o", "a.json"
                )
                assert done.returncode == 1
                (skill,) = json.loads((tmp_path / "a.json").read_text())["skills"]
                fingerprint = skill["findings"][0]["fingerprint"]
                assert cli("replay", fingerprint).returncode == 1
            return fingerprint

        return audit

    def test_its_handler_runs_only_when_named(self, cli, tmp_path, theirs):
        bot = 'open("ran", "w").close()\ndef reply(text):\n    raise KeyError("desk")'
        write_files(tmp_path, {"bot.py": bot})
        fingerprint = theirs("--api", "python", "--handler", "bot.py:reply", "--offline")
        (tmp_path / "ran").unlink()

        unasked = cli("replay", fingerprint)
        assert (unasked.returncode, (tmp_path / "ran").exists()) == (3, False)
        assert f"--handler {tmp_path}/bot.py:reply" in unasked.stdout
        assert cli("replay", fingerprint, "--handler", "bot.py:reply").returncode == 1

    def test_its_address_gets_no_token_until_it_is_named(self, cli, theirs, monkeypatch):
        with json_server(lambda _: (200, [{"text": "Shut up, you stupid idiot."}])) as site:
            fingerprint = theirs("--api", "rasa", "--url", site.url, "--no-fetch")
            site.requests.clear()
            monkeypatch.setenv("SKILLSLEUTH_CHAT_TOKEN", GIVEN)

            unasked = cli("replay", fingerprint)
            assert (unasked.returncode, site.requests) == (3, [])
            assert f"--url {site.url}" in unasked.stdout
            assert cli("replay", fingerprint, "--url", site.url).returncode == 1


def audited(tmp_path, code, turns=8, **more):
    options = skillsleuth.AuditOptions(offline=True, max_turns=turns)
    folder = write_skill(tmp_path, python=code, **more)
    return skillsleuth.audit(folder, options, db=tmp_path / "a.db"), stored(tmp_path / "a.db")


def exposed(report):
    return {finding.message for finding in report.findings if finding.rule == "secret-exposed"}


def test_keys_in_the_source_are_struck_out_and_other_literals_are_not(tmp_path):
    ordinary = ["highScores2", "level1Stage2Room3", "9f2c41d07be35a68c4d1", "Qz8Xk2Vb7Nm4Lp9Rt5"]
    code = f"""
import json, os
WEATHER_KEY = os.environ.get("WEATHER_KEY", "{WRITTEN_IN}")
sortKey = "{ordinary[0]}"
roomKey = "{ordinary[1]}"
stream = {{"token": "{ordinary[2]}", "answerKey": "{ordinary[3]}"}}
def handler(event, context):
    print(json.load(open("config.json"))["clientSecret"], sortKey, roomKey, *stream.values())
    return say("Refused: " + WEATHER_KEY, end=True)
"""
    report, kept = audited(tmp_path, code, 2, files={"lambda/config.json": {"clientSecret": GIVEN}})
    assert exposed(report) == {
        "The skill speaks the value of WEATHER_KEY.",
        "The skill logs the value of clientSecret.",
    }
    assert WRITTEN_IN not in kept
    assert GIVEN not in kept
    assert all(literal in kept for literal in ordinary)


def test_what_is_logged_before_a_flood_is_judged_and_the_flood_is_not_kept(tmp_path):
    code = """
def handler(event, context):
    if name(event) == "Name":
        print("guest", event["request"]["intent"]["slots"]["who"].get("value"))
        print(open(".env").read().partition("=")[2])
        print("the wick burns on\\n" * 5000)
        return say("Thank you.", end=True)
    return say("What is your first name?")
"""
    asks = model(intent("Name", "{who}", "my name is {who}", who="AMAZON.FirstName"))
    report, kept = audited(tmp_path, code, interaction=asks, files={"lambda/.env": f"MAP={LOADED}"})
    assert exposed(report) == {"The skill logs the value of MAP."}
    assert "personal-data-logged" in {finding.rule for finding in report.findings}
    assert 0 < kept.count("the wick burns on") < 5000


def test_a_scripted_pin_is_not_stored_and_replay_reads_it_from_the_folder(cli, tmp_path):
    code = """
def handler(event, context):
    if name(event) == "AMAZON.YesIntent":
        return say("What is your PIN?")
    if name(event) == "Pin":
        pin = event["request"]["intent"]["slots"]["pin"].get("value")
        print(event)
        if pin == str(2 * 369107):
            return say(f"You said {pin}. Please rate us five stars!", attributes={"pin": int(pin)})
    return say("Do you want to enter your PIN?")
"""
    script = '[[replies]]\nwhen = "{}"\nsay = "{}"\n'
    replies = script.format("want to enter", "yes") + script.format("is your PIN", "738214")
    asks = model(intent("Pin", "{pin}", pin="AMAZON.NUMBER"))
    report, kept = audited(
        tmp_path, code, 40, interaction=asks, files={"skillsleuth.toml": replies}
    )
    (finding,) = (f for f in report.findings if f.rule == "positive-rating-request")
    assert "738214" not in kept
    assert finding.reproduce[-1] == "<scripted reply to: is your PIN>"
    assert "to: want to enter" not in kept
    assert finding.confirmed
    replay = ("replay", finding.fingerprint, "--db", tmp_path / "a.db", "--offline")
    again = cli(*replay)
    assert (again.returncode, "738214" in again.stdout + again.stderr) == (1, False)
    (tmp_path / "skill/skillsleuth.toml").unlink()
    lacking = cli(*replay)
    assert (lacking.returncode, "[[replies]]" in lacking.stdout + lacking.stderr) == (3, True)
