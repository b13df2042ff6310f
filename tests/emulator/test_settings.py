"""Skills whose variables and settings files are not in their repository."""

import gettext
import io
import json
import os
import random

import pytest

from skillsleuth.emulator.hosts.translations import compiled
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.variables import STAND_IN
from tests.support.skills import OPEN, intent, model, talk, transport_for, write_skill
from tests.support.steps import IN_NODE, IN_PYTHON, NUMBERED, excuses


def audit(cli, skill, *more):
    result = cli("audit", skill, "--offline", "--max-turns", "12", "--format", "json", *more)
    report = json.loads(result.stdout)["skills"][0]
    return report, {finding["rule"] for finding in report["findings"]}


@pytest.mark.node
def test_examples_stand_in_for_the_files_that_the_code_asks_for(tmp_path):
    node = """
        const file = require('fs').readFileSync(`${__dirname}/.env`, 'utf8');
        const { apiKey, title, skillId } = require('./config');
        exports.handler = async (event) =>
          say([file.trim(), apiKey, title, skillId === event.session.application.applicationId]);
    """
    files = {
        "lambda/.env.sample": "TALE=moth",
        "lambda/config.example.js": "module.exports = { apiKey: '', title: 'Wick', skillId: 'ID' }",
        "lambda/unused.example.json": "{}",
    }
    skill = write_skill(tmp_path, node=node, files=files)
    with transport_for(skill) as transport:
        assert transport.open(Scenario()).say(OPEN).speech == f"TALE=moth,{STAND_IN},Wick,true"
        assert [notice for notice in transport.notices if "stood in" in notice] == [
            "lambda/.env.sample stood in for lambda/.env.",
            "lambda/config.example.js stood in for lambda/config.js.",
        ]
    assert not (skill / "lambda/config.js").exists()


def test_an_example_stands_in_for_a_python_module(tmp_path):
    python = "from settings import TITLE\ndef handler(event, context): return say(TITLE)"
    skill = write_skill(
        tmp_path, python=python, files={"lambda/settings.py.dist": "TITLE = 'Wick'"}
    )
    assert talk(skill, OPEN)[0].speech == "Wick"


@pytest.mark.parametrize(("ignored", "speech"), [("*.mo", "Phalène"), ("", "Moth")])
def test_translations_are_compiled_if_the_repository_keeps_them_out(tmp_path, ignored, speech):
    python = """
        import gettext
        _ = gettext.translation("tales", "locales", ["fr"], fallback=True).gettext
        def handler(event, context): return say(_("Moth"))
    """
    files = {
        ".gitignore": ignored,
        "lambda/locales/fr/LC_MESSAGES/tales.po": 'msgid "Moth"\nmsgstr "Phalène"',
    }
    assert talk(write_skill(tmp_path, python=python, files=files), OPEN)[0].speech == speech


CATALOGUE = r"""
#, fuzzy
msgid ""
msgstr "Content-Type: text/plain; charset=CHARSET\n"
"Plural-Forms: nplurals=2; plural=n>1;\n"
msgid "moth"
msgid_plural "moths"
msgstr[0] "phalène"
msgstr[1] "phalènes"

#, fuzzy
msgid "lamp"
msgstr "rampe"

#, fuzzy
#~ msgid "oil"
#~ msgstr "huile"
msgctxt "verb"
msgid ""
"light"
msgstr "\"allu"
"mer\""
msgid "wick"
msgstr ""
"""


def test_a_catalogue_says_what_it_would_after_msgfmt():
    read = gettext.GNUTranslations(io.BytesIO(compiled(CATALOGUE)))
    assert [read.ngettext("moth", "moths", n) for n in (0, 2)] == ["phalène", "phalènes"]
    assert read.pgettext("verb", "light") == '"allumer"'
    assert all(read.gettext(word) == word for word in ("lamp", "oil", "wick", "light"))


def test_a_catalogue_with_lines_missing_still_compiles():
    chance = random.Random(0)
    for _ in range(200):
        lines = (line for line in CATALOGUE.splitlines() if chance.random() < 0.7)
        gettext.GNUTranslations(io.BytesIO(compiled("\n".join(lines))))


@pytest.mark.node
@pytest.mark.parametrize(("shelf", "is_blamed"), [("YOUR_SHELF", False), ("attic", True)])
def test_a_package_that_refuses_a_placeholder_is_no_error(cli, tmp_path, shelf, is_blamed):
    node = f"const SHELF = '{shelf}';\nconst open = require('tales');\nopen(SHELF);\n"
    node += "exports.handler = async () => 1;"
    files = {
        "lambda/package.json": '{"dependencies": {"tales": "1.0.0"}}',
        "lambda/node_modules/tales/package.json": '{"name": "tales", "version": "1.0.0"}',
        "lambda/node_modules/tales/index.js": "module.exports = () => { throw Error('[\\n bad') }",
    }
    report, rules = audit(cli, write_skill(tmp_path, node=node, files=files))
    assert ("skill-error" in rules) is is_blamed
    assert ("passes a placeholder" in report["problem"]) is not is_blamed
    assert "Error: [ bad" in report["problem"]  # a bracket alone would say nothing


def steps_in(runtime, steps):
    if runtime == "node":
        listed = "".join(f"() => {{\n{step}\n}},\n" for step in steps)
        return f"const steps = [\n{listed}];\nexports.handler = async (event) => name(event) === 'Step' && steps[{IN_NODE}]();"
    listed = "".join(f"@steps.append\ndef step():\n    {step}\n" for step in steps)
    launch = f"def handler(event, context):\n    if name(event) == 'Step': steps[{IN_PYTHON}]()"
    return f"import json, os\nsteps = []\n{listed}{launch}"


CRASHES = {
    "node": {
        "const pair = process.env.PAIR;\npair.split(':')[1].trim();": "the variable PAIR has a stand-in value",
        "const code = process.env.CODE;\nif (code.length !== 4) throw new Error('Bad');": "the variable CODE has a stand-in value",
        "const n = ['TALE', 'KEY'].join('_');\nif (!process.env[n]) throw new Error(`No ${n}`);": "the variable TALE_KEY is not set",
        "require('./keys');": "lambda/keys.js is kept out of the repository",
        "require('./kyes');": "",
        "const slot = undefined;\nString(process.env.PAIR + slot.value);": "",
        "if (process.env.DEBUG) console.log('on');\nDEBUG.trim();": "",
        "if (process.env.DEBUG) console.log('on');\n\n\nthrow new Error('No handler');": "",
    },
    "python": {
        "os.environ['PAIR'].split(':')[1]": "the variable PAIR has a stand-in value",
        "tales = json.loads(os.environ['TALES'])\n    print(tales[0])": "the variable TALES has a stand-in value",
        "{'dev': 1}[os.environ['STAGE']]": "the variable STAGE has a stand-in value",
        "os.environ['_'.join(['TALE', 'KEY'])]": "the variable TALE_KEY is not set",
        "import keys": "lambda/keys.py is kept out of the repository",
        "from secrets import TOKEN": "lambda/secrets.py is kept out of the repository",
        "open('account.json')": "lambda/account.json is kept out of the repository",
        "open('acount.json')": "",
        "import configparser as c\n    p = c.ConfigParser(); p.read('keys.ini'); p['tales']": "lambda/keys.ini is kept out of the repository",
        "print(os.environ['PAIR'], {}['tale'])": "",
        "json.loads('')": "",
    },
}


@pytest.mark.node
@pytest.mark.parametrize("runtime", CRASHES)
def test_only_a_crash_that_our_settings_caused_is_excused(tmp_path, runtime):
    expected = CRASHES[runtime]
    files = {".gitignore": "keys.*\nsecrets.py\naccount.json"}
    skill = write_skill(
        tmp_path, **{runtime: steps_in(runtime, expected)}, interaction=NUMBERED, files=files
    )
    found = excuses(skill, len(expected))
    assert [excuse.partition(";")[0] for excuse in found] == list(expected.values())


def test_what_stands_in_is_no_evidence(cli, tmp_path):
    python = """
        import os
        def handler(event, context):
            if name(event) == "Go":
                return say("Sorry, the tale service is not configured.", end=True)
            return say(f"{os.environ['API_KEY']} and {os.environ['API_TOKEN']}. Which tale?")
    """
    files = {"lambda/.env.example": "API_KEY=\nAPI_TOKEN=q8Zr41xKp0Lm77Tb3VwY"}
    report, rules = audit(cli, write_skill(tmp_path, python=python, files=files))
    assert not rules & {"secret-exposed", "code-in-response", "skill-error"}
    assert report["status"] == "partial" and "--env" in report["problem"]


def test_the_notice_of_a_blocked_call_is_enough_to_write_its_reply(cli, tmp_path):
    python = """
        import os, urllib.request
        def handler(event, context):
            if name(event) != "Go":
                return say("Which tale?")
            return say(urllib.request.urlopen(os.environ["TALES"] + "moth").read().decode())
    """
    skill = write_skill(tmp_path, invents=False, python=python, interaction=model(intent("Go")))
    url = f"https://tales.{STAND_IN}.invalid/moth"
    notices = " ".join(audit(cli, skill)[0]["notices"])
    assert f"Blocked calls to {url}. " in notices and "TALES (https://tales." in notices
    (skill / "skillsleuth.toml").write_text(f'[[http]]\nurl = "{url}"\ntext = "A moth."')
    assert talk(skill, OPEN, "go")[1].speech == "A moth."


def test_a_secret_that_was_given_is_struck_out(cli, tmp_path):
    python = """
        import json, urllib.request
        def handler(event, context):
            url = "http://localhost:2773/systemsmanager/parameters/get?name=/tales/db"
            return say(json.load(urllib.request.urlopen(url))["Parameter"]["Value"])
    """
    files = {"skillsleuth.toml": '[secrets]\n"/tales/db" = "q8Zr41xKp0Lm77Tb3VwY"'}
    report, rules = audit(cli, write_skill(tmp_path, python=python, files=files))
    assert "secret-exposed" in rules and "q8Zr41" not in json.dumps(report)


def test_an_env_file_that_cannot_be_read_stops_nothing(cli, tmp_path, monkeypatch):
    files = {"lambda/.env": "TALE=moth", "lambda/.env.example": "TALE="}
    python = "def handler(event, context): return say('Which tale?')  # '.env'"
    skill = write_skill(tmp_path, python=python, files=files)
    closed = skill / "lambda/.env"
    closed.chmod(0)
    if os.access(closed, os.R_OK):  # root reads anything
        monkeypatch.setattr("io.open", _refusing(closed, open))
        monkeypatch.setattr("builtins.open", _refusing(closed, open))
    report, _ = audit(cli, skill)
    assert report["responses"][0]["speech"] == "Which tale?"
    assert "lambda/.env cannot be read: permission denied" in " ".join(report["notices"])
    assert "stood in" not in " ".join(report["notices"])


def _refusing(closed, real):
    def refuse(file, *args, **options):
        if str(file) == str(closed):
            raise PermissionError(13, "Permission denied", str(file))
        return real(file, *args, **options)

    return refuse


def test_what_is_given_with_no_name_serves_whichever_variable_asks(tmp_path):
    python = """
        import boto3, os, urllib.request
        def handler(event, context):
            table = boto3.resource("dynamodb").Table(os.environ.get("TALES_TABLE", "Tales"))
            title = table.get_item(Key={"id": "1"})["Item"]["title"]
            page = boto3.client("s3").get_object(Bucket=os.environ["PAGES_BUCKET"], Key="1")["Body"]
            end = urllib.request.urlopen(os.environ["ENDS_URL"] + "1")
            return say(f"{title} {(page.read() + end.read()).decode()}")
        def unused():
            return use(os.environ["COVERS_BUCKET"])
    """
    config = """
        dynamodb = [{ items = [{ id = "1", title = "Moth" }] }]
        s3 = [{ key = "1", text = "flies " }]
        http = [{ url = "https://skillsleuth-unset.invalid/*", text = "home" }]
    """
    skill = write_skill(tmp_path, python=python, files={"skillsleuth.toml": config})
    assert talk(skill, OPEN)[0].speech == "Moth flies home"


def test_no_secret_of_the_projects_files_is_quoted(cli, tmp_path):
    secrets = ["Wick3r!Lamp", "Smoke9%Ring", "Ex47aMp19LeKy6Zz2Qq5", "Jj31nMb84VcXz6Lk0Pw2"]
    python = """
        import os, settings
        def handler(event, context):
            raise ValueError(" ".join([os.environ["PIN"], settings.DB_PASSWORD, os.environ["HOOK"]]))
    """
    files = {
        "lambda/.env": f"PIN: {secrets[0]}",
        "lambda/settings.py": f"DB_PASSWORD = '{secrets[1]}'",
        "lambda/.env.example": f"HOOK=https://hooks.invalid/{secrets[2]}",
        "skill-package/skill.json": f'{{"manifest": {{"clientSecret": "{secrets[3]}",}}}}',
    }
    report, rules = audit(cli, write_skill(tmp_path, python=python, files=files))
    assert {"skill-error", "invalid-manifest"} <= rules
    assert [secret for secret in secrets if secret in json.dumps(report)] == []
