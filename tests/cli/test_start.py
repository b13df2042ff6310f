"""What makes a command start soon, in a Python of its own."""

import json
import os
import subprocess
import sys

import pytest

from skillsleuth.storage import Store
from tests.support.skills import write_skill

pytestmark = pytest.mark.process

HELLO = "exports.handler = async () => say('Hello there. Shall we go on?');"
LIST_MODULES = """
import atexit, json, sys
atexit.register(lambda: print(json.dumps(list(sys.modules)), file=sys.stderr))
from skillsleuth.__main__ import main
main()
"""
NEVER_NEEDED = set(
    """
    alembic av boto3 botocore chardet cryptography ctranslate2 cv2 faster_whisper flask ftfy
    highspy httpx huggingface_hub jinja2 lark lemminflect lxml moto openpyxl PIL playwright psutil
    pypdf rapidocr rattler scipy sklearn spacy torch unearth urllib.request werkzeug wordfreq
    xlsxwriter yaml skillsleuth.browser skillsleuth.phrasing skillsleuth.web
    """.split()
)


def run_python(folder, code, *arguments):
    command = [sys.executable, "-P", "-c", code, *map(str, arguments)]
    return subprocess.run(command, cwd=folder, env=os.environ, capture_output=True, text=True)


def imported_by(folder, *arguments):
    done = run_python(folder, LIST_MODULES, *arguments)
    assert done.returncode in (0, 1) and done.stdout, done.stderr
    return set(json.loads(done.stderr.splitlines()[-1]))


def test_help_imports_nothing_that_does_the_work(tmp_path):
    work = {f"skillsleuth.{name}" for name in ("detectors", "emulator", "explorer", "listings")}
    heavy = NEVER_NEEDED | work | {"numpy", "onnxruntime", "sqlalchemy", "tree_sitter"}
    assert not heavy & imported_by(tmp_path, "--help")


@pytest.mark.node
@pytest.mark.models
def test_a_plain_audit_imports_only_what_it_needs_and_is_stored(tmp_path, engines):
    assert engines.embedder  # a download needs more
    skill = write_skill(tmp_path, node=HELLO)
    imported = imported_by(tmp_path, "audit", skill, "--no-fetch", "--format", "json")
    unused = ("emulator.hosts.python.packages", "reports.pseudonyms", "transports.guard")
    heavy = NEVER_NEEDED | {"rich", "packaging.specifiers", *(f"skillsleuth.{m}" for m in unused)}
    heavy -= {"ctranslate2", "yaml"}  # the first finds facts, and imports the second
    if sys.platform == "linux":
        heavy.add("sqlalchemy")  # a fork has it
    assert not heavy & imported
    with Store.open(tmp_path / "skillsleuth.db", create=False) as store:
        (report,) = store.reports()
        assert not store.run().unfinished
    assert "Hello there" in report.recording.steps[0].turn.speech


def test_a_store_apart_tells_of_errors_and_outlasts_ctrl_c_and_its_fork(tmp_path):
    code = """
import os, signal, sys, psutil
from skillsleuth.storage.apart import StoreApart
from skillsleuth.storage.errors import DatabaseError

StoreApart("untouched.db").close()
bad = StoreApart("text.db")
try:
    bad.reviews()
except DatabaseError as error:
    print(error)
bad.close()
store = StoreApart("good.db")
forks = psutil.Process().children()
for fork in forks:
    fork.send_signal(signal.SIGINT)
print(store.start_run("audit", {}), bool(forks) != ("sqlalchemy" in sys.modules))
for fork in forks:
    fork.kill()
print(store.start_run("audit", {}))
store.close()
print(psutil.Process().children())
"""
    (tmp_path / "text.db").write_text("a shopping list, and no database at all\n" * 9)
    done = run_python(tmp_path, code)
    refusal, *rest = done.stdout.splitlines()
    assert "text.db: not a database" in refusal
    assert rest == ["1 True", "2", "[]"], done.stderr
    assert not (tmp_path / "untouched.db").exists()


def test_our_dataclasses_behave_alike_after_a_quick_start_and_others_are_left_alone(tmp_path):
    code = """
import copy, dataclasses, inspect, pickle, sys
if sys.argv[1] == "quick":
    from skillsleuth.files.quick_start import start_quickly
    start_quickly()
from skillsleuth.model.turn import Part, Source

@dataclasses.dataclass
class Theirs:
    pass

class Hello(Part):
    def __init__(self):
        super().__init__(Source.SPEECH, "Hello")

print([inspect.isfunction(vars(kind)["__eq__"]) for kind in (Part, Theirs)])
yes, no = (Part(Source.SPEECH, text) for text in ("Yes", "No"))
print(Hello(), yes == no, len({yes, no, copy.copy(no)}), inspect.signature(Part))
print(pickle.loads(pickle.dumps(yes)), dataclasses.replace(yes, text="No") == no)
for wrong in (lambda: setattr(yes, "text", ""), Part):
    try:
        wrong()
    except (AttributeError, TypeError) as error:
        print(repr(error))
"""
    usual, quick = (run_python(tmp_path, code, how) for how in ("usual", "quick"))
    compiled, *rest = quick.stdout.splitlines()
    assert compiled == str([sys.version_info >= (3, 13), True]), quick.stderr
    assert rest == usual.stdout.splitlines()[1:] and len(rest) == 4
