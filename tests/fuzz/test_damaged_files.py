"""However a file is damaged, it is read, or refused with an InputError that names it."""

import json
import re
from contextlib import contextmanager
from xml.parsers import expat

import pytest
from hypothesis import example, given

from skillsleuth.browser.selectors import parse_selectors
from skillsleuth.language import ssml
from skillsleuth.listings.folder import SkillFolder
from skillsleuth.listings.policy import read_policy_file
from skillsleuth.model.errors import InputError
from skillsleuth.model.grammar import CoverOptions
from skillsleuth.model.skill import PolicyStatus
from skillsleuth.reports import grammar as grammar_report
from skillsleuth.workflows.grammar import cover_file
from tests.fuzz.damage import damaged_json, damaged_text, fuzzing
from tests.fuzz.samples import CONFIG, GRAMMARS, MODELS, POLICY, SELECTORS, SPEECH
from tests.support.skills import manifest, write_skill

MODEL_FILE = "skill-package/interactionModels/custom/en-US.json"
RESOURCES = {
    "profiles": {
        "default": {
            "skillMetadata": {"src": "./skill-package"},
            "code": {"default": {"src": "./lambda"}},
            "skillInfrastructure": {"userConfig": {"handler": "lambda_function.handler"}},
        }
    }
}
PROJECT_FILES = {
    MODEL_FILE: MODELS,
    "skill-package/skill.json": [manifest(permissions=["a"], interfaces=["AUDIO_PLAYER"])],
    "ask-resources.json": [RESOURCES],
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    files = {"SampleUtterances.txt": "Pour pour {tea|drink}", "body.json": "{}"}
    files["skill-package/interactionModels/custom/SampleUtterances.txt"] = "Pour pour {tea|drink}"
    return write_skill(tmp_path_factory.mktemp("fuzz"), python="handler = name", files=files)


@contextmanager
def holding(path, text):
    before = path.read_bytes() if path.exists() else None
    path.write_bytes(text.encode(errors="surrogatepass"))
    try:
        yield path
    except InputError as refusal:
        assert str(path.parent).partition("/skill-package")[0] in str(refusal)
    finally:
        path.unlink() if before is None else path.write_bytes(before)


def read_whole(path):
    project = SkillFolder(path)
    for locale in project.locales():
        assert project.skill(locale).invocation_name
        project.fixtures(locale)
    assert project.code().entry.is_file()


def assert_covered(path):
    cover = cover_file(path, CoverOptions(at_least=3)).cover
    assert cover.tests
    assert len(json.loads(grammar_report.as_json(cover, None))["tests"]) == len(cover.tests)
    if isinstance(cover.sentences, int):
        assert len({test.sentence.casefold() for test in cover.tests}) <= cover.sentences


@fuzzing(30)
@given(text=damaged_text(GRAMMARS))
def test_grammars(folder, text):
    with holding(folder / "main.gram", text) as path:
        assert_covered(path)


@fuzzing(40)
@given(data=damaged_json(MODELS))
def test_interaction_models_as_grammars(folder, data):
    with holding(folder / "model.json", json.dumps(data)) as path:
        assert_covered(path)


@pytest.mark.parametrize("name", PROJECT_FILES)
def test_a_projects_json_files(folder, name):
    @fuzzing(50)
    @given(damaged_json(PROJECT_FILES[name]))
    def check(data):
        with holding(folder / name, json.dumps(data)):
            read_whole(folder)

    check()


@fuzzing(100)
@given(text=damaged_text([CONFIG]))
@example(text="locale = " + "9" * 5000)
@example(text='handler = "a\\u0000.b"')
@example(text=f'[[http]]\nurl = "*"\nfile = "{"x" * 300}"')
def test_configuration(folder, text):
    with holding(folder / "skillsleuth.toml", text):
        read_whole(folder)


@fuzzing(50)
@given(damaged_text([SELECTORS]))
def test_selectors(text):
    try:
        assert all(parse_selectors(text, "mine.toml").page.values())
    except InputError as refusal:
        assert str(refusal).startswith("mine.toml: ")


@fuzzing(100)
@given(text=damaged_text([POLICY]))
def test_policies(folder, text):
    with holding(folder / "policy.html", text) as path:
        policy = read_policy_file(path)
        assert policy.status is PolicyStatus.TEXT or policy.reason


@fuzzing(300)
@given(damaged_text([SPEECH, SPEECH.replace("sub", "w")]))
@example("<speak>&#" + "9" * 5000 + ";</speak>")
@example("""<speak><phoneme alphabet="x-sampa" ph="k_>a">ka</phoneme></speak>""")
def test_ssml(text):
    """If it is accepted, its words are those that an XML parser finds."""
    words, problem = ssml.to_text(text), ssml.find_problem(text)
    assert words == " ".join(words.split())
    if problem is None and "<sub" not in text and text.isascii():
        parser = expat.ParserCreate()
        parser.CharacterDataHandler = (pieces := []).append
        parser.Parse(text.strip(), True)
        assert re.findall("[A-Za-z]", words) == re.findall("[A-Za-z]", "".join(pieces))
