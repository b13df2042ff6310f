"""Whose fault it is when a skill's code does not load."""

import pytest

from skillsleuth.model.errors import UnreachableError
from tests.support.skills import OPEN, talk, write_skill

pytestmark = pytest.mark.node

HANDLERS = {
    "py": ("lambda/lambda_function.py", "def handler(event, context): ..."),
    "js": ("lambda/index.js", "exports.handler = async () => ({});"),
    "mjs": ("lambda/index.mjs", "export const handler = async () => ({});"),
}


def launch(folder, kind, source):
    file, handler = HANDLERS[kind]
    files = {file: f"{source}\n{handler}\n", "lambda/words.py": "hello = 1"}
    return talk(write_skill(folder, invents=False, files=files), OPEN, offline=True)[0]


@pytest.mark.parametrize(
    ("kind", "source", "code"),
    [
        ("py", "a = 1\nif a = 2: pass", "SyntaxError"),
        ("py", "a = f'{1}'\nprint 'hello'", "SyntaxError"),
        ("py", "import os; key = os.getenv('MODE')\nlogger.info(key)", "NameError"),
        ("py", "a = 1\nfrom words import helo", "ImportError"),
        ("py", "a = []\na[1]", "IndexError"),
        ("py", "a = 1\nopen('fatcs.txt')", "FileNotFoundError"),
        ("js", "const a = 1;\nconst a = 2;", "SyntaxError"),
        ("js", "const mode = process.env.MODE;\nnew Array(-1);", "RangeError"),
        ("js", "const mode = process.env.MODE;\n[].pusch(mode);", "TypeError"),
        ("js", "const key = process.env.API_KEY;\nprocess.evn.TITLE;", "TypeError"),
        ("mjs", "const a = 1;\nconst b = (;", "SyntaxError"),
    ],
)
def test_a_plain_error_is_the_skills_with_its_line(tmp_path, kind, source, code):
    [fault] = launch(tmp_path, kind, source).faults
    assert (fault.code, str(fault.location), fault.excuse) == (code, f"{HANDLERS[kind][0]}:2", "")
    assert fault.at_load


@pytest.mark.parametrize(
    ("kind", "source", "cause"),
    [
        ("py", "print 'hello'", "the code is Python 2"),
        ("py", "import urllib.request as r\nr.urlopen('https://tides.example/')", r"py:2.*blocked call to tides\.example.*canned reply"),
        ("py", "import urllib.request as r\ntry: data = r.urlopen('https://tides.example/')\nexcept OSError: pass\ndata.read()", "NameError.*blocked call"),
        ("py", "import os\nif os.getenv('debug_mode'.upper()) is None: raise ValueError('DEBUG_MODE is missing')", "DEBUG_MODE.*--env"),
        ("py", "open('credentials.json')", "credentials.json is not in the project"),
        ("js", "throw new Error('The API key is missing');", "lack a setting.*--env"),
        ("js", "require('child_process').execFileSync('no-such-program');", "sandbox may lack"),
    ],
)  # fmt: skip
def test_any_other_failure_names_its_cause_and_the_next_step(tmp_path, kind, source, cause):
    with pytest.raises(UnreachableError, match=cause):
        launch(tmp_path, kind, source)


def test_a_settings_module_that_was_made_up_is_named(tmp_path):
    python = """
        from keys import TOKEN
        if len(TOKEN) != 4: raise ValueError("It is too long")
        def handler(event, context): ...
    """
    skill = write_skill(tmp_path, python=python, files={".gitignore": "keys.py"})
    with pytest.raises(UnreachableError, match=r"lambda/keys\.py is only a stand-in"):
        talk(skill, OPEN)
