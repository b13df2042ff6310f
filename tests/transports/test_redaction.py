import base64
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillsleuth.model import limits
from skillsleuth.model.errors import InputError
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.turn import Turn
from skillsleuth.net.secrets import REDACTED, Secrets
from skillsleuth.reports.unforeseen import without_passwords
from skillsleuth.transports.scrubbed import Scrubbed
from tests.support.guard import Script


@given(st.text("abcXYZ019|/+-_", min_size=12, max_size=80), st.text(max_size=30))
def test_no_form_of_a_secret_survives(secret, around):
    secrets = Secrets()
    secrets.add(secret)
    encoded = base64.b64encode(secret.encode()).decode()
    for form in (secret, secret.upper(), secret[:12], quote(secret, safe=""), encoded):
        assert form not in repr(secrets.scrub({form: [around + form + around, 1, None]}))


def test_other_words_are_left_alone():
    secrets = Secrets()
    secrets.add("x")
    secrets.add_from_url("http://me:hunter2@127.0.0.1/?lang=en&api_key=abc123")
    assert secrets.scrub("x: six, en, hunter2, abc123") == "?: six, en, ?, ?".replace("?", REDACTED)


def test_a_secret_that_cannot_be_sent_is_named_but_not_shown(monkeypatch):
    monkeypatch.setenv("A_TOKEN", "top\nsecret")
    with pytest.raises(InputError, match=r"^A_TOKEN holds a line break"):
        Secrets().read("A_TOKEN")


@pytest.mark.parametrize(
    ("name", "value", "secret"),
    [
        ("MAPS_KEY", "harbour2041lights", None),
        ("openaiApiKey", "sk-live-Qm4Tz8Lw2Rb6Yc0Vn", None),
        ("WEATHER", "9c1e77ab40d2f3856be0a41d", None),
        ("SESSION", "3f2b8c1e-9a4d-4c7b-8e21-5d6f0a9b7c33", None),
        ("DB_PASSWORD", "otter", None),
        ("SMTP_PASS", "four quiet otters swim", None),
        ("DOOR_PIN", "4821", None),
        ("DATABASE_URL", "postgres://app:p%40ssOtter7@db.example/tides", "p@ssOtter7"),
        ("DATABASE_URL", "postgres://app:Otter#7/x@db.example/tides", "Otter#7/x"),
        ("DATABASE_URL", "postgres://app:Ott@er77@db.example/tides?by=a@b", "Ott@er77"),
        ("API_KEY2", "harbourlightsatdusk", None),
        ("ACCESS_CODE", "open-sesame-at-dusk", None),
        ("JWT_SECRET", "four quiet otters swim", None),
        ("STORE_SECRET", "/q7Lm2/Zr9Tb4Wc8NXq7Lm2Zr9", None),
        ("STREAM_URL", "https://radio.example/live?token=tides2041", "tides2041"),
        ("HOOK", "https://hooks.example/services/T04K2/Xq7Lm2Zr9Tb4Wc8N", "Xq7Lm2Zr9Tb4Wc8N"),
        ("FEED", "https://feed.example/v1?lang=en&apikey=tides2041", "tides2041"),
        ("SENTRY_DSN", "https://5be0a41d9c1e77ab40d2@o1.example/7", "5be0a41d9c1e77ab40d2"),
        ("STORAGE", "Server=db;User Id=app;Password=Otter-77x;", "Otter-77x"),
        ("ACCOUNT", '{"client_id": "tides", "client_secret": "k2Otter9Lamp"}', "k2Otter9Lamp"),
    ],
)
def test_a_variables_secret_is_struck_out(name, value, secret):
    secrets = Secrets()
    secrets.add_variables({name: value})
    assert secrets.scrub(f"It is {secret or value}, I think") == f"It is {REDACTED}, I think"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("API_KEY", "test"),
        ("API_KEY", "your-api-key-here"),
        ("TOKEN", "<paste the token>"),
        ("PARTITION_KEY", "listenerName"),
        ("AUDIO_KEY_FILE", "clips/intro2.mp3"),
        ("TABLE_NAME", "TideTables2041"),
        ("REGION", "eu-west-1"),
        ("MODEL", "gpt-4"),
        ("GREETING", "Welcome to the harbour, sailor"),
        ("API_URL", "https://api.harbour.example/v2/tides?units=metric"),
        ("SKILL_ID", "amzn1.ask.skill.3f2b8c1e-9a4d-4c7b-8e21-5d6f0a9b7c33"),
        ("MAX_TOKENS", "2048"),
        ("DEBUG", "true"),
        ("PWD", "/home/ann/bots"),
        ("SERVICE_CREDENTIALS", "/etc/harbour/login.json"),
        ("ZIP_CODE", "98109-1234"),
        ("HOCKEY_TEAM", "Harbour-Otters-United"),
        ("KEY_FACT", "Tides turn 4 times a day"),
        ("PASSWORD_PROMPT", "What is the magic word?"),
        ("STREAM_URL", "https://radio.example/f3w7vb2qm9dg8uv"),
    ],
)
def test_a_setting_is_left_alone(name, value):
    secrets = Secrets()
    secrets.add_variables({name: value})
    assert (secrets.scrub(f"It is {value}"), secrets.names) == (f"It is {value}", ())


def test_a_voucher_may_be_spoken_without_blame():
    secrets = Secrets()
    secrets.add_variables({"PROMO_CODE": "HARBOUR2041"})
    assert secrets.names == ()


def test_a_key_is_known_spelt_out_and_inside_a_basic_login():
    key, secrets = "Qm4Tz8Lw2Rb6Yc0VnPa1", Secrets()
    secrets.add_variables({"KEY": key})
    assert secrets.scrub(" ".join(key)) == REDACTED
    for user in ("a", "ab", "abc"):
        login = base64.b64encode(f"{user}:{key}".encode()).decode()
        assert len(secrets.scrub(login).replace(REDACTED, "")) <= 12


def test_a_url_gives_its_own_secrets_away():
    text = "redis://:Otter-77x@cache.example and https://a.example/b?page=2&key=Qm4Tz8Lw2Rb6Yc0Vn"
    assert Secrets().scrub(text) == text.replace("Otter-77x", REDACTED).replace(
        "Qm4Tz8Lw2Rb6Yc0Vn", REDACTED
    )


@pytest.mark.parametrize(
    "arguments",
    [
        ["--token", "open sesame"],
        ["--token=open sesame"],
        ["--env", "GREETING=open sesame"],
        ["--env=GREETING=open sesame"],
        ["--db", "postgresql://ann:open%20sesame@db.invalid/results"],
        ["--url=https://bot.invalid/?code=open%20sesame"],
    ],
)
def test_a_commands_secret_is_struck_out_of_a_message(arguments):
    message = "no luck with 'xopen sesamex', open+sesame or b3BlbiBzZXNhbWU"
    assert without_passwords(message, arguments) == "no luck with 'x***x', *** or ***"


def test_a_commands_other_words_stay_in_a_message():
    message = "story-time: on failed at redis://:[redacted]@cache.invalid"
    assert without_passwords(message, ["--env", "DEBUG=on", "story-time"]) == message


@pytest.mark.parametrize(
    ("name", "line", "is_kept"),
    [
        ("Robin", "the user is robin.", True),
        ("Robin", "probing the robinia", False),
        ("さくら", "名前はさくらです", True),
        ("प्रिया", "नाम प्रिया है", True),
        ("प्रिया", "नाम प्रियांका है", False),
    ],
)
def test_a_long_log_keeps_the_place_where_a_name_stands(name, line, is_kept):
    logged = Turn("", (), log=f"{line}\n{'.' * limits.KEPT_LOG_BYTES}")
    turn = Scrubbed(Script(logged), Secrets(), [name]).open(Scenario()).say("hello")
    assert (line in turn.log) is is_kept
