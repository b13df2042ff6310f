"""Whose fault a missing module is."""

import json

import pytest

from skillsleuth.model.scenario import Scenario
from tests.support.skills import OPEN, talk, transport_for, write_skill


def excuses(skill, count):
    with transport_for(skill) as transport:
        device = transport.open(Scenario())
        return [device.say(OPEN).faults[0].excuse for _ in range(count)]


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
        modules = iter({list(expected)})
        def handler(event, context):
            if name(event) == "LaunchRequest":
                importlib.import_module(next(modules))
    """
    files = {
        "lambda/requirements.txt": "git+https://example.com/lantern-tools.git  # not helpres",
        "Pipfile": '[packages]\nPyYAML = "*"\nbeautifulsoup4 = "*"',
        "lambda/tales/__init__.py": "",
        "layer/python/from_layer.py": "",
    }
    found = excuses(write_skill(tmp_path, python=python, files=files), len(expected))
    assert [excuse.split(",")[0].split(";")[0] for excuse in found] == list(expected.values())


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
        exports.handler = async (e) => name(e) === 'LaunchRequest' && require(modules.shift());
    """
    package = {"description": "Tales", "dependencies": {"lantern-tools": "someone/lantern-tools"}}
    files = {"lambda/package.json": package, "lambda/beside.js": "", "lambda/tsconfig.json": {}}
    found = excuses(write_skill(tmp_path, node=node, files=files), len(expected))
    assert [excuse.split(",")[0].split(";")[0] for excuse in found] == list(expected.values())


def test_what_a_package_lacks_is_not_the_skills_fault(tmp_path, monkeypatch):
    monkeypatch.setenv("SKILLSLEUTH_CACHE", str(tmp_path / "cache"))
    files = {
        "lambda/package.json": {"dependencies": {"native": "1"}},
        "lambda/node_modules/native/index.js": "require('./build/Release/native.node');",
    }
    skill = write_skill(tmp_path, node="exports.handler = () => require('native');", files=files)
    assert "one of the skill's packages needs" in talk(skill, OPEN)[0].faults[0].excuse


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
