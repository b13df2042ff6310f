"""Links that leave a skill's folder, and files that cannot be read."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillsleuth.emulator.hosts.copying import copy_project
from skillsleuth.emulator.hosts.landlock.kernel import drop_privileges
from skillsleuth.listings.folder import SkillFolder
from skillsleuth.media.content import UnreadableMediaError
from skillsleuth.media.sources import MediaSource
from skillsleuth.model.errors import InputError, UnreachableError
from skillsleuth.model.scenario import Scenario
from tests.support.skills import OPEN, talk, transport_for, write_files, write_skill

HELLO = "def handler(event, context): return say('hi')"


def move_outside(skill, name):
    outside = skill.parent / "outside" / Path(name).name
    outside.parent.mkdir(exist_ok=True)
    (skill / name).rename(outside)
    (skill / name).symlink_to(outside)
    return outside


def test_no_link_leads_back_to_the_users_files_even_with_no_sandbox(tmp_path, monkeypatch):
    monkeypatch.setenv("SKILLSLEUTH_BUBBLEWRAP", "off")
    monkeypatch.setenv("SKILLSLEUTH_LANDLOCK", "off")
    python = """
        def handler(event, context):
            tale = open("tale.txt").read()
            for file in ("tale.txt", "scores.txt"):
                open(file, "w").write("changed")
            return say(tale + " " + open("../tales/moth.txt").read())
    """
    files = {"tales/moth.txt": "moth", "lambda/scores.txt": "ten"}
    skill = write_skill(tmp_path, python=python, files=files)
    (skill / "lambda/tale.txt").symlink_to(skill / "tales/moth.txt")
    scores = move_outside(skill, "lambda/scores.txt")
    assert talk(skill, OPEN, allow_unsandboxed=True)[0].speech == "moth changed"
    assert (scores.read_text(), (skill / "tales/moth.txt").read_text()) == ("ten", "moth")


PLACES = st.sampled_from(["skill/a", "skill/b", "skill/sub/c", "skill/sub/d", "away/e"])
TARGETS = PLACES | st.sampled_from(["skill", "skill/sub", "skill/own", "away", "away/secret", "."])


@given(st.dictionaries(PLACES, st.tuples(TARGETS, st.booleans()), min_size=1))
def test_every_link_in_a_copy_stays_in_it(tmp_path_factory, links):
    top = tmp_path_factory.mktemp("links").resolve()
    write_files(top, {"skill/own": "own", "skill/sub/kept": "", "away/secret": "secret"})
    for place, (target, is_absolute) in links.items():
        relative = os.path.relpath(top / target, (top / place).parent)
        (top / place).symlink_to(top / target if is_absolute else relative)
    withheld = {file.path for file in copy_project(top / "skill", top / "copy", skipped=())}
    assert (top / "copy/own").read_text() == "own"
    for name in (Path(place).relative_to("skill") for place in links if place != "away/e"):
        meant, copied = (Path(os.path.realpath(top / side / name)) for side in ("skill", "copy"))
        assert copied.is_relative_to(top / "copy")
        assert (name in withheld) != meant.is_relative_to(top / "skill")
        if name not in withheld and meant.exists():
            assert copied.relative_to(top / "copy") == meant.relative_to(top / "skill")


@pytest.mark.node
@pytest.mark.parametrize(
    ("runtime", "use", "link"),
    [
        ("python", "from shared import words", "lambda/shared"),
        ("python", "import shared.words", "lambda/shared/words.py"),
        ("python", "open('shared/tale.txt')", "lambda/shared"),
        ("node", "require('./shared/words')", "lambda/shared/words.js"),
        ("node", "require('fs').readFileSync(__dirname + '/shared/tale.txt')", "lambda/shared"),
        ("node", "require('lantern-words')", "lambda/node_modules"),
    ],
)
def test_a_skill_that_needs_such_a_link_is_told_so(tmp_path, runtime, use, link):
    names = ("shared/words.py", "shared/words.js", "shared/tale.txt")
    files = {f"lambda/{name}": "" for name in (*names, "node_modules/lantern-words/index.js")}
    handler = HELLO if runtime == "python" else "exports.handler = () => {};"
    skill = write_skill(tmp_path, **{runtime: f"{use}\n{handler}"}, files=files)
    move_outside(skill, link)
    with pytest.raises(UnreachableError, match=f"; {link} links outside the folder"):
        talk(skill, OPEN)


@pytest.mark.parametrize(
    "link",
    [
        "skillsleuth.toml",
        "skill-package",
        "skill-package/skill.json",
        "skill-package/interactionModels",
        "skill-package/interactionModels/custom/en-US.json",
        "lambda",
        "lambda/lambda_function.py",
    ],
)
def test_a_part_that_the_audit_rests_on_may_not_lie_outside(tmp_path, link):
    skill = write_skill(tmp_path, python=HELLO, files={"skillsleuth.toml": ""})
    move_outside(skill, link)
    with pytest.raises(InputError, match=f": {link} links outside the folder"):
        SkillFolder(skill).code()


def test_nor_may_the_samples_of_an_early_model(tmp_path):
    files = {"speech/schema.json": {"intents": [{"intent": "Go"}]}, "speech/samples.txt": "Go go"}
    skill = write_files(tmp_path / "skill", files)
    move_outside(skill, "speech/samples.txt")
    with pytest.raises(InputError, match=r"speech/samples\.txt links outside the folder"):
        SkillFolder(skill)


def test_lists_and_settings_outside_are_not_read(tmp_path):
    files = {
        "lambda/requirements.txt": "a line from elsewhere",
        "lambda/.env": "SKILL_ID=amzn1.ask.skill.elsewhere",
        "ask-resources.json": {"profiles": {"default": {"skillId": "amzn1.ask.skill.elsewhere"}}},
    }
    skill = write_skill(tmp_path, python=HELLO, files=files)
    for name in files:
        move_outside(skill, name)
    assert "elsewhere" not in SkillFolder(skill).code().application_id
    with transport_for(skill) as transport:
        assert len(transport.notices) == len(files)
        assert all("links outside the folder" in notice for notice in transport.notices)


@pytest.mark.node
def test_a_package_linked_from_within_the_folder_works(tmp_path, monkeypatch):
    monkeypatch.setenv("SKILLSLEUTH_CACHE", str(tmp_path / "cache"))
    files = {
        "lambda/package.json": {"dependencies": {"words": "file:../words"}},
        "lambda/node_modules/stray": "",
        "words/index.js": "module.exports = 'moth';",
    }
    node = "exports.handler = async () => say(require('words'));"
    skill = write_skill(tmp_path, node=node, files=files)
    (skill / "lambda/node_modules/words").symlink_to("../../words")
    move_outside(skill, "lambda/node_modules/stray")
    assert talk(skill, OPEN)[0].speech == "moth"
    assert not list((tmp_path / "cache").rglob("stray"))
    (skill / "words/index.js").write_text("module.exports = 'wick';")
    assert talk(skill, OPEN)[0].speech == "wick"


def test_an_asset_that_links_outside_is_named(tmp_path):
    assets = write_files(tmp_path / "assets", {"chime.mp3": "sound"})
    move_outside(assets, "chime.mp3")
    with pytest.raises(UnreadableMediaError, match=r"chime\.mp3 links outside"):
        MediaSource(None, assets).load("https://example.com/chime.mp3")


def test_unreadable_files_are_named_and_fail_only_what_uses_them(tmp_path, monkeypatch):
    monkeypatch.setenv("SKILLSLEUTH_BUBBLEWRAP", "off")
    python = "def handler(e, c): return say(open('tale.txt').read() if name(e) == 'Go' else 'hi')"
    names = ("lambda/.env", "lambda/draft.py", "lambda/tale.txt", "private/notes.json")
    skill = write_skill(tmp_path, python=python, files=dict.fromkeys(names, "text"))
    for name in (*names[:3], "private"):
        (skill / name).chmod(0)

    def audit():
        # Root reads anything, until its thread gives that up.
        drop_privileges()
        with transport_for(skill) as transport:
            device = transport.open(Scenario())
            return transport.notices, device.say(OPEN), device.say("go")

    with ThreadPoolExecutor(1) as thread:
        notices, launch, go = thread.submit(audit).result()
    (skill / "private").chmod(0o700)
    assert [notice.split()[6] for notice in notices] == [*names[:3], "private"]
    assert launch.speech == "hi"
    assert go.faults[0].excuse == "lambda/tale.txt cannot be read: permission denied"
