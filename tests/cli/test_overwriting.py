"""No command writes over what it reads, or over a file that the user did not name."""

import io
import json
import shlex
from dataclasses import replace

import pytest

from skillsleuth.model.errors import InputError
from skillsleuth.model.filter import Filter
from skillsleuth.model.rules import RuleSettings
from skillsleuth.model.run import Origin
from skillsleuth.reports.chatbot import write_answers_csv, write_answers_json
from skillsleuth.reports.formats import Format
from skillsleuth.reports.terminal.audit import write_text
from skillsleuth.storage import Store
from skillsleuth.workflows.outputs.overwriting import Inputs, check_outputs
from tests.support import trials
from tests.support.exports import export_of, with_skill, written
from tests.support.results import finding, report
from tests.support.skills import write_files, write_skill

MODEL = "skill/skill-package/interactionModels/custom/en-US.json"
FILES = {
    "skills.csv": "id,name,folder\nk1,Lantern,skill\n",
    "policy.txt": "We keep nothing.",
    "base.json": '{"schema_version": 1, "skills": []}',
    "asked.txt": "When do you open?",
    "request.json": "{}",
    "page.toml": "[page]",
    "bot.py": "import wits",
    "wits.py": "ANSWER = 42",
    "shared/words.txt": "hello",
    "clips/intro.txt": "la la la",
    "main.gram": "#JSGF V1.0; grammar main; import <parts.*>; public <go> = <verb> now;",
    "parts.gram": "#JSGF V1.0; grammar parts; public <verb> = run | walk;",
    "skill/README.md": "# SkillSleuth notes\n\nWe speak (English, en-US)\n\n",
    "skill/lambda/check.js": "// SkillSleuth finds nothing here.\n",
}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def folder(tmp_path):
    write_skill(tmp_path, python="def handler(event, context): ...")
    write_files(tmp_path, FILES)
    write_files(tmp_path, {MODEL.replace("US", "GB"): (tmp_path / MODEL).read_text()})
    with Store.open(tmp_path / "skillsleuth.db") as store:
        run = store.start_run("crawl")
        for place in ("skill", "skills.csv"):
            store.save(run, report(skill_id=place), RuleSettings(), Origin(str(tmp_path / place)))
    (tmp_path / "old.db").write_bytes((tmp_path / "skillsleuth.db").read_bytes())
    (tmp_path / "soft.json").symlink_to(MODEL)
    (tmp_path / "hard.json").hardlink_to(tmp_path / MODEL)
    (tmp_path / "alias").symlink_to("skill")
    (tmp_path / "skill" / "shared").symlink_to("../shared")
    return tmp_path


@pytest.mark.parametrize(
    "command",
    [
        f"audit skill -o {MODEL}",
        "audit skill -o soft.json",
        "audit skill -o hard.json",
        "audit alias -o shared/../skill/README.md",
        "audit skill -o alias/lambda/check.js",
        "audit skill -o shared/words.txt",
        "audit skill --policy policy.txt -o ./policy.txt",
        "audit skill --assets clips -o clips/intro.txt",
        "audit skill --baseline base.json -o base.json",
        "audit skill --db sqlite:///new.db?timeout=5 -o new.db",
        "audit skill --selectors page.toml -o page.toml",
        "audit bot --via chat --api json --template request.json -o request.json",
        "audit bot --via chat --api python --handler bot:reply -o bot.py",
        "audit bot --via chat --api python --handler bot.py:reply -o wits.py",
        "crawl skills.csv --static -o skills.csv",
        "crawl skills.csv --static -o skill/README.md",
        "crawl . --static -o soft.json",
        "report -o skillsleuth.db-journal",
        "report -o skills.csv",
        "recheck -o soft.json",
        "recheck --baseline base.json -o base.json",
        "diff -o skillsleuth.db",
        "diff old.db#1 skillsleuth.db -o old.db",
        "paraphrase skill -o skill/README.md",
        f"paraphrase skill --fix-output {MODEL.replace('US', 'GB')}",
        "paraphrase skill --baseline base.json --export-annotations base.json",
        "paraphrase skill --fix-output new.json -o new.json",
        "paraphrase bot --questions asked.txt -o asked.txt",
        "grammar main.gram -o parts.gram",
        "grammar main.gram --run bot.py:reply -o bot.py",
        f"grammar {MODEL} -o hard.json",
    ],
)
def test_an_output_that_is_an_input_is_refused_before_any_work(cli, folder, command):
    before = contents(folder)
    done = cli(*shlex.split(command))
    assert (done.returncode, done.stdout) == (2, "")
    assert ": that file is " in done.stderr and done.stderr.count("\n") == 1
    assert contents(folder) == before


@pytest.mark.parametrize("output", ["missing/report.html", "shared"])
def test_an_output_that_cannot_be_written_is_refused_before_any_work(cli, folder, output):
    before = contents(folder)
    done = cli("audit", "skill", "-o", output)
    assert done.returncode == 2 and "a file in a folder that exists" in done.stderr
    assert contents(folder) == before


def earlier_results():
    odd = with_skill(report(finding(), skill_id="amzn1." + "x" * 90), name="<b> {Odd} " * 9)
    for export in (
        export_of(report()),
        export_of(odd, report(finding())),
        export_of(report(finding()), chosen=Filter(rules=["help-broken"])),
    ):
        yield from (written(name, export) for name in Format)
        write_text(export, out := io.BytesIO(), verbose=True)
        yield out.getvalue()
    for write in (write_answers_csv, write_answers_json):
        write(report(), out := io.BytesIO())
        yield out.getvalue()


def test_a_result_of_any_format_may_be_replaced_in_the_skills_folder(tmp_path):
    inputs, output = Inputs([("the project", tmp_path)]), tmp_path / "out"
    for content in earlier_results():
        output.write_bytes(content)
        check_outputs({"--output": output}, inputs)
        with pytest.raises(InputError, match="is the catalogue"):
            check_outputs({"--output": output}, replace(inputs, places=[("the catalogue", output)]))


def test_a_repair_takes_a_free_name_unless_one_is_given(cli, tmp_path):
    trials.written(tmp_path)
    (tmp_path / "set.csv").write_text(f"utterance,intent\n{trials.STRANGE[0]},QuizIntent\n")
    (tmp_path / "en-US.fixed.json").write_text("pruned by hand")
    (tmp_path / "en-US.fixed-2.json").symlink_to("elsewhere.json")
    command = ("paraphrase", "en-US.json", "--annotations", "set.csv", "--fix")
    for _ in range(2):
        assert "en-US.fixed-3.json" in cli(*command).stdout
    assert len(list(tmp_path.glob("*.fixed*"))) == 3
    assert (tmp_path / "en-US.fixed.json").read_text() == "pruned by hand"
    cli(*command, "--fix-output", "en-US.fixed.json")
    assert "interactionModel" in json.loads((tmp_path / "en-US.fixed.json").read_text())


def test_botium_files_are_made_again_unless_they_were_edited(cli, tmp_path, monkeypatch):
    def generate(words):
        (tmp_path / "a.gram").write_text(f"#JSGF V1.0; grammar a; public <go> = {words};")
        return cli("grammar", "a.gram", "--format", "botium", "-o", "spec").returncode

    monkeypatch.setenv("SKILLSLEUTH_CACHE", str(tmp_path / "cache"))
    made = tmp_path / "spec" / "a.utterances.txt"
    assert (generate("run"), generate("walk"), made.read_text()) == (0, 0, "a\nwalk\n")
    made.write_text("a\nwalk\namble\n")
    assert (generate("run"), made.read_text()) == (2, "a\nwalk\namble\n")
