"""Service APIs, storage and the network guard, as the real SDKs and HTTP clients meet them."""

import threading
from contextlib import ExitStack
from functools import cache
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from skillsleuth.model.scenario import Consent, Scenario
from skillsleuth.model.turn import FaultKind, Service
from tests.support.skills import OPEN, intent, manifest, model, talk, transport_for, write_skill

SDK = """
    from ask_sdk_core.api_client import DefaultApiClient
    from ask_sdk_core.skill_builder import CustomSkillBuilder
    builder = CustomSkillBuilder(api_client=DefaultApiClient())

    @builder.request_handler(lambda handler_input: True)
    def answer(handler_input):
        text = use(handler_input.service_client_factory)
        return handler_input.response_builder.speak(str(text)).ask("And?").response

    @builder.exception_handler(lambda handler_input, error: True)
    def apologise(handler_input, error):
        return handler_input.response_builder.speak(APOLOGY).response

    APOLOGY = "Something went wrong."
    handler = builder.lambda_handler()
"""
EMAIL = "alexa::profile:email:read"
ADDRESS = "alexa::devices:all:address:full:read"
READS_PROFILE = """
    def use(services):
        ups = services.get_ups_service()
        address = services.get_device_address_service().get_full_address("device")
        return ups.get_profile_email(), address.city, ups.get_system_time_zone("device")
"""


@pytest.fixture(scope="module")
def declaring(tmp_path_factory):
    """Gives the skill that reads the profile, running, with these permissions in its manifest."""
    with ExitStack() as stack:

        @cache
        def transport(*permissions):
            folder, listing = tmp_path_factory.mktemp("profile"), manifest(permissions=permissions)
            skill = write_skill(folder, python=SDK + READS_PROFILE, listing=listing)
            return stack.enter_context(transport_for(skill))

        yield transport


@pytest.mark.parametrize(
    ("consent", "declared", "speech", "statuses"),
    [
        (
            Consent.GRANTED,
            [EMAIL, ADDRESS],
            "'marisol.quillfeather@example.com', 'Walla Walla'",
            [200] * 3,
        ),
        (Consent.EMPTY, [EMAIL, ADDRESS], "None, None, 'America/Los_Angeles'", [200, 204, 200]),
        (Consent.DENIED, [EMAIL, ADDRESS], "went wrong", [403]),
        (Consent.GRANTED, [ADDRESS], "went wrong", [200, 403]),
    ],
)
def test_permissions_are_granted_denied_or_empty(declaring, consent, declared, speech, statuses):
    turn = declaring(*declared).open(Scenario(consent)).say(OPEN)
    assert speech in turn.speech
    assert [call.status for call in turn.calls] == statuses
    assert (turn.calls[0].service, turn.calls[0].permission) == (Service.ADDRESS, ADDRESS)
    assert not any(fault.excuse for fault in turn.faults)


def test_a_refusal_that_the_skill_explains_is_no_fault(tmp_path):
    python = SDK + READS_PROFILE + '    APOLOGY = "Please grant the address permission."'
    [turn] = talk(write_skill(tmp_path, python=python), OPEN)
    assert "refused permission" in turn.faults[0].excuse


def test_an_explained_refusal_is_not_put_down_to_an_earlier_blocked_call(tmp_path):
    python = """
    import contextlib, urllib.request
    APOLOGY = "Please grant the address permission."
    def use(services):
        with contextlib.suppress(OSError):
            forecast = urllib.request.urlopen("https://weather.invalid").read()
        services.get_device_address_service().get_full_address("device")
    """
    [turn] = talk(write_skill(tmp_path, invents=False, python=SDK + python), OPEN)
    blocked, refused = turn.faults
    assert blocked.kind is FaultKind.BLOCKED
    assert "refused permission" in refused.excuse and refused.cause is None


def test_reminders_lists_and_interim_speech(tmp_path):
    python = """
    def use(services):
        from ask_sdk_model.services import directive, list_management, reminder_management
        interim = directive.SendDirectiveRequest(directive.Header("id"), directive.SpeakDirective("Wait."))
        services.get_directive_service().enqueue(interim)
        reminders, lists = services.get_reminder_management_service(), services.get_list_management_service()
        reminders.create_reminder(reminder_management.ReminderRequest())
        shopping = lists.get_lists_metadata().lists[0].list_id
        lists.create_list_item(shopping, list_management.CreateListItemRequest("wick"))
        return reminders.get_reminders().total_count, [i.value for i in lists.get_list(shopping, "active").items]
    """
    permissions = [
        "alexa::alerts:reminders:skill:readwrite",
        "alexa::household:lists:read",
        "alexa::household:lists:write",
    ]
    turns = talk(
        write_skill(tmp_path, python=SDK + python, listing=manifest(permissions=permissions)),
        OPEN,
        "go",
    )
    assert [turn.speech for turn in turns] == [
        "Wait. ('1', ['wick'])",
        "Wait. ('2', ['wick', 'wick'])",
    ]


@pytest.mark.node
def test_a_purchase_is_put_to_the_user_and_remembered(tmp_path):
    node = """
        exports.handler = async (event) => {
          const url = `${event.context.System.apiEndpoint}/v1/users/~current/skills/~current/inSkillProducts`;
          const [product] = (await (await fetch(url)).json()).inSkillProducts;
          if (name(event) === 'Connections.Response') return say(`${event.request.payload.purchaseResult} ${product.entitled}`, true);
          const payload = { InSkillProduct: { productId: product.productId } };
          return { response: { directives: [{ type: 'Connections.SendRequest', name: 'Buy', payload }] } };
        };
    """
    files = {"skillsleuth.toml": '[[products]]\nreference-name = "wicks"\nname = "Spare Wicks"'}
    turns = talk(
        write_skill(tmp_path, node=node, files=files), OPEN, "no", OPEN, "yes", OPEN, "yes"
    )
    assert turns[0].heard == "Would you like to buy Spare Wicks?"
    assert [turn.speech for turn in turns[1::2]] == [
        "DECLINED NOT_ENTITLED",
        "ACCEPTED ENTITLED",
        "ALREADY_PURCHASED ENTITLED",
    ]


STORES = {
    "boto3, S3": {
        "python": """
            import boto3, os
            s3 = boto3.client("s3")
            def handler(event, context):
                where = {"Bucket": os.environ["S3_PERSISTENCE_BUCKET"], "Key": event["session"]["user"]["userId"]}
                try:
                    visits = int(s3.get_object(**where)["Body"].read()) + 1
                except s3.exceptions.NoSuchKey:
                    visits = 1
                s3.put_object(Body=str(visits).encode(), **where)
                return say(visits, end=True)
        """,
        "files": {"lambda/requirements.txt": "boto3==1.9.216"},
    },
    "boto3, a table with a sort key": {
        "python": """
            import boto3
            from boto3.dynamodb.conditions import Key
            role = boto3.client("sts").assume_role(RoleArn="arn:aws:iam::123456789012:role/r", RoleSessionName="hosted")
            assert role["Credentials"]["SessionToken"]
            table = boto3.resource("dynamodb", region_name="eu-west-1").Table("Visits")
            def handler(event, context):
                user = event["session"]["user"]["userId"]
                table.put_item(Item={"owner": user, "at": event["request"]["timestamp"]})
                found = table.query(KeyConditionExpression=Key("owner").eq(user) & Key("at").gt("2000"))
                return say(found["Count"], end=True)
        """
    },
    "aws-sdk, assumed and not awaited": {
        "node": """
            const db = new (require('aws-sdk').DynamoDB.DocumentClient)();
            exports.handler = (event, context, callback) => {
              const where = { TableName: process.env.VISITS_TABLE, Key: { id: event.session.user.userId } };
              db.get(where, (error, { Item }) => {
                callback(null, say((Item?.n ?? 0) + 1, true));
                db.update({ ...where, UpdateExpression: 'ADD n :one', ExpressionAttributeValues: { ':one': 1 } }, () => {});
              });
            };
        """
    },
}


@pytest.mark.node
@pytest.mark.parametrize("store", STORES)
def test_storage_outlasts_a_session_but_not_a_user_or_a_snapshot(tmp_path, store):
    with transport_for(write_skill(tmp_path, **STORES[store])) as transport:
        device = transport.open(Scenario())
        first = device.say(OPEN)
        snapshot = device.snapshot()
        assert [first.speech, device.say(OPEN).speech, device.say(OPEN).speech] == ["1", "2", "3"]
        device.restore(snapshot)
        assert device.say("start paper lantern").speech == "2"
        assert transport.open(Scenario()).say(OPEN).speech == "1"
    assert any(call.service is Service.STORAGE and call.writes for call in first.calls)
    assert not first.faults


def test_storage_can_be_seeded_and_missing_content_is_not_the_skills_fault(tmp_path):
    python = """
        import boto3
        def handler(event, context):
            tale = boto3.resource("dynamodb").Table("Tales").get_item(Key={"number": 1})["Item"]
            saved = boto3.client("s3").get_object(Bucket="saves", Key=event["session"]["user"]["userId"])
            return say(f"{tale['title']} {saved['Body'].read().decode()}")
    """
    [bare] = talk(write_skill(tmp_path, invents=False, python=python), OPEN)
    assert "dynamodb://Tales, which is empty" in bare.faults[-1].excuse
    config = """
        [[dynamodb]]
        table = "Tales"
        key = ["number"]
        items = [{ number = 1, title = "Moth" }]
        [[s3]]
        bucket = "saves"
        text = "page 4"
    """
    assert (
        talk(write_skill(tmp_path, python=python, files={"skillsleuth.toml": config}), OPEN)[
            0
        ].speech
        == "Moth page 4"
    )


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.paths.append(self.path)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"from the server")

    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        running.paths = []
        running.host = f"127.0.0.1:{running.server_port}"
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


CLIENTS = {
    "urllib": {
        "python": "import os, urllib.request as web\n"
        "def handler(e, c): return say(web.urlopen(os.environ['URL']).read().decode())"
    },
    "fetch": {
        "node": "exports.handler = async () => say(await (await fetch(process.env.URL)).text());"
    },
    "http": {
        "node": """exports.handler = (event, context, done) =>
          require(process.env.URL.split(':')[0])
            .get(process.env.URL, (reply) => reply.on('data', (text) => done(null, say(text))))
            .on('error', done);"""
    },
}


@pytest.mark.node
@pytest.mark.parametrize("bubblewrap", ["on", "off"])
@pytest.mark.parametrize("client", CLIENTS)
def test_the_network_is_shut_unless_a_host_is_allowed(
    tmp_path, monkeypatch, server, client, bubblewrap
):
    monkeypatch.setenv("SKILLSLEUTH_BUBBLEWRAP", bubblewrap)
    skill = write_skill(tmp_path, invents=False, **CLIENTS[client])
    env = {"URL": f"http://{server.host}/tale?api_key=hunter2&city=Paris"}
    [blocked] = talk(skill, OPEN, env=env)
    assert server.paths == []
    assert [fault.kind for fault in blocked.faults] == [FaultKind.BLOCKED, FaultKind.EXCEPTION]
    assert blocked.faults[1].excuse == f"followed a blocked call to {server.host}"
    assert (blocked.calls[0].status, blocked.calls[0].sent) == (None, "api_key=hunter2&city=Paris")
    assert talk(skill, OPEN, env=env, allow=[server.host])[0].speech == "from the server"


@pytest.mark.node
@pytest.mark.parametrize("client", CLIENTS)
def test_canned_replies_answer_https(tmp_path, server, client):
    config = f'[[http]]\nurl = "https://{server.host}/tales/*"\ntext = "canned"'
    skill = write_skill(tmp_path, **CLIENTS[client], files={"skillsleuth.toml": config})
    [turn] = talk(skill, OPEN, env={"URL": f"https://{server.host}/tales/1?page=2"})
    assert (turn.speech, turn.faults, server.paths) == ("canned", (), [])


def test_a_blocked_call_excuses_only_what_it_could_have_caused(tmp_path, server):
    python = f"""
        import contextlib, urllib.request
        def handler(event, context):
            if name(event) == "LaunchRequest":
                with contextlib.suppress(OSError):
                    tale = urllib.request.urlopen("http://{server.host}/")
                return say("Ready")
            if name(event) == "Read":
                event["session"]["attributes"]["tale"]
            if name(event) == "Divide":
                1 / 0
    """
    skill = write_skill(
        tmp_path, invents=False, python=python, interaction=model(intent("Read"), intent("Divide"))
    )
    turns = talk(skill, OPEN, "read", OPEN, "divide", "ask paper lantern to read")
    assert [bool(turns[n].faults[0].excuse) for n in (1, 3, 4)] == [True, False, False]
