"""Whose fault a missing module is, and a crash after a blocked call."""

import json

import pytest

from skillsleuth.emulator.hosts.fire_and_forget import is_forgotten_in_node, is_forgotten_in_python
from tests.support.skills import OPEN, talk, write_skill
from tests.support.steps import IN_NODE, IN_PYTHON, NUMBERED, excuses


def test_python_modules(tmp_path):
    expected = {
        "helpres": "",
        "tales.missing": "",
        "json.decodr": "",
        "lantern_tools": "the skill lists lantern_tools",
        "yaml": "the skill lists yaml",
        "bs4": "the skill lists bs4",
        "boto3": "Lambda provides boto3",
        "from_layer": "it comes from a Lambda layer",
    }
    python = f"""
        import importlib
        modules = {list(expected)}
        def handler(event, context):
            if name(event) == "Step":
                importlib.import_module(modules[{IN_PYTHON}])
    """
    files = {
        "lambda/requirements.txt": "git+https://example.com/lantern-tools.git  # not helpres",
        "Pipfile": '[packages]\nPyYAML = "*"\nbeautifulsoup4 = "*"',
        "lambda/tales/__init__.py": "",
        "layer/python/from_layer.py": "",
    }
    skill = write_skill(tmp_path, python=python, interaction=NUMBERED, files=files)
    pipfile = skill / "Pipfile"
    pipfile.write_text(pipfile.read_text(), encoding="utf-16", newline="\r\n")  # as by PowerShell
    found = excuses(skill, len(expected))
    assert [excuse.split(",")[0].split(";")[0] for excuse in found] == list(expected.values())


@pytest.mark.node
def test_node_modules(tmp_path):
    expected = {
        "helpres": "",
        "./helpres": "",
        "utils/missing": "",
        "description": "",
        "lantern-tools/words": "the skill lists lantern-tools",
        "@aws-sdk/client-polly": "Lambda provides @aws-sdk/client-polly",
        "/opt/nodejs/words": "it comes from a Lambda layer",
        "./dist/words": "it is made by the skill's build",
    }
    node = f"""
        require('beside');
        const modules = {json.dumps(list(expected))};
        exports.handler = async (event) => name(event) === 'Step' && require(modules[{IN_NODE}]);
    """
    package = {"description": "Tales", "dependencies": {"lantern-tools": "someone/lantern-tools"}}
    files = {"lambda/package.json": package, "lambda/beside.js": "", "lambda/tsconfig.json": {}}
    found = excuses(
        write_skill(tmp_path, node=node, interaction=NUMBERED, files=files), len(expected)
    )
    assert [excuse.split(",")[0].split(";")[0] for excuse in found] == list(expected.values())


@pytest.mark.node
def test_what_a_package_lacks_is_not_the_skills_fault(tmp_path, monkeypatch):
    monkeypatch.setenv("SKILLSLEUTH_CACHE", str(tmp_path / "cache"))
    files = {
        "lambda/package.json": {"dependencies": {"native": "1"}},
        "lambda/node_modules/native/index.js": "require('./build/Release/native.node');",
    }
    skill = write_skill(tmp_path, node="exports.handler = () => require('native');", files=files)
    assert "one of the skill's packages needs" in talk(skill, OPEN)[0].faults[0].excuse


@pytest.mark.node
@pytest.mark.parametrize(
    ("file", "source"),
    [
        ("lambda_function.py", "def handler(event, context):\n    import helpres"),
        ("lambda_function.py", "import os\nimport helpres\ndef handler(event, context): ..."),
        ("index.js", "exports.handler = () => {};\nrequire('helpres');"),
        ("index.mjs", "export const handler = () => {};\nimport './helpres.mjs';"),
    ],
)
def test_a_misspelt_import_is_a_finding_with_its_module_and_line(cli, tmp_path, file, source):
    skill = write_skill(tmp_path, files={f"lambda/{file}": source})
    result = cli("audit", skill, "--offline", "--max-turns", "3", "--format", "json")
    findings = json.loads(result.stdout)["skills"][0]["findings"]
    error = next(finding for finding in findings if finding["rule"] == "skill-error")
    assert result.returncode == 1
    assert f"lambda/{file}:2" in error["message"] and "helpres" in error["evidence"]["text"]


AFTER_A_CALL = {
    "python": """
        import logging, urllib.request
        def handler(event, context):
            tale = None
            try:
                {}urllib.request.urlopen("https://counter.invalid/visit")
            except Exception as error:
                logging.warning("not counted: %s", error)
            {}
    """,
    "node": """
        exports.handler = async () => {{
          let tale;
          {}await fetch('https://counter.invalid/visit').catch(() => {{}});
          {};
        }};
    """,
}


@pytest.mark.node
@pytest.mark.parametrize(
    ("runtime", "keeping", "crash", "is_excused"),
    [
        ("python", "", "tale.title", False),
        ("python", "tale = ", "tale.title", True),
        ("python", "tale = ", "import helpres", False),
        ("node", "", "tale.title", False),
        ("node", "tale = ", "tale.title", True),
    ],
)
def test_only_a_call_that_is_heeded_excuses_a_crash(tmp_path, runtime, keeping, crash, is_excused):
    skill = write_skill(
        tmp_path, invents=False, **{runtime: AFTER_A_CALL[runtime].format(keeping, crash)}
    )
    blocked, failure = talk(skill, OPEN)[0].faults
    assert (blocked.code, bool(failure.excuse)) == ("counter.invalid", is_excused)


@pytest.mark.parametrize(
    ("code", "is_forgotten"),
    [
        ("try {\n await axios.post(url, { n: 1 }); } catch (e) { console.log(e.message); }", True),
        ("count()\n void fetch(`${url}/a)`).catch(console.error)", True),
        ("try {\n await axios.get(url); ready = true; } catch {}", False),
        ("try {\n await fetch(url); } catch (e) { console.log(e.response.status); }", False),
        ("try { tale =\n await fetch(url); } catch {}", False),
        ("const tale =\n await fetch(url).catch(() => {});", False),
        (";\n await fetch(url).then(keep).catch(() => {});", False),
        (";\n await fetch(url).catch(() => { failed = true; });", False),
        (";\n await client.connect(url).catch(() => {});", False),
        (";\n await fetch(url);", False),
    ],
)
def test_which_node_calls_are_fired_and_forgotten(code, is_forgotten):
    assert is_forgotten_in_node(code, 2) == is_forgotten


@pytest.mark.parametrize(
    ("code", "is_forgotten"),
    [
        ("with suppress(OSError):\n requests.post(url)", True),
        ("try:\n requests.post(url)\n print('sent')\nexcept:\n pass", True),
        ("try:\n requests.post(url)\nexcept ValueError:\n pass", False),
        ("try:\n requests.post(url)\n ready = True\nexcept Exception:\n pass", False),
        ("try:\n requests.post(url)\nexcept Exception:\n tale = None", False),
        ("try:\n urlretrieve(url, file)\nexcept Exception:\n pass", False),
    ],
)
def test_which_python_calls_are_fired_and_forgotten(code, is_forgotten):
    assert is_forgotten_in_python(code, 2) == is_forgotten
