"""A language is its pack: each is whole, a new one needs no code, and English reads no other."""

import json
import shutil
import subprocess
import sys
from fnmatch import fnmatchcase

import pytest

from skillsleuth.corpora import load, packs
from skillsleuth.corpora.packs import DEFAULT_LANGUAGE
from tests.support.skills import intent, manifest, model, write_skill

OTHERS = [language for language in packs.languages() if language != DEFAULT_LANGUAGE]
TOPICS = sorted(path.stem for path in (packs.FOLDER / DEFAULT_LANGUAGE).glob("*.toml"))
WITH_OTHER_DATA = """
import pathlib, sys
from skillsleuth.corpora import load
load.DATA = pathlib.Path(sys.argv.pop(1))
from skillsleuth.cli.main import main
main()
"""
SKILL = """
def handler(event, context):
    asked = {"LaunchRequest": ASKS, "AMAZON.YesIntent": TELLS}
    return say(asked.get(name(event), ASKS), end="Stop" in name(event))
"""


def missing(english, own, path):
    """The keys of one table that the other lacks, as in "text.sentences.abbreviations"."""
    for key, entry in english.items():
        if key not in own:
            yield f"{path}.{key}"
        elif isinstance(entry, dict):
            yield from missing(entry, own[key], f"{path}.{key}")


def gaps(language):
    for topic in TOPICS:
        own = packs.table(language, topic)
        yield from missing(packs.table(DEFAULT_LANGUAGE, topic), own, topic) if own else [topic]


def optional():
    declared = load.table("languages/optional")
    within = (f"{topic}.{key}" for topic, keys in declared["keys"].items() for key in keys.split())
    return [*declared["topics"], *within]


@pytest.mark.parametrize("language", OTHERS)
def test_a_pack_has_all_that_the_english_one_has_but_what_is_optional(language):
    allowed = optional()

    assert not [gap for gap in gaps(language) if not any(fnmatchcase(gap, a) for a in allowed)]


def test_a_pack_has_no_topic_that_the_english_one_does_not_explain():
    assert {path.stem for path in packs.FOLDER.glob("*/*.toml")} == set(TOPICS)


@pytest.fixture
def data(tmp_path):
    return shutil.copytree(load.DATA, tmp_path / "data", ignore=shutil.ignore_patterns("examples"))


def audit(data, locale, asks, tells, sample):
    skill = write_skill(
        data.parent,
        python=f"ASKS, TELLS = {asks!r}, {tells!r}\n{SKILL}",
        interaction=model(intent("Tale", sample)),
        listing=manifest(locales=[locale]),
    )
    models = skill / "skill-package/interactionModels/custom"
    (models / "en-US.json").rename(models / f"{locale}.json")
    command = ["audit", skill, "--offline", "--format", "json", "--db", data.parent / "audit.db"]
    run = subprocess.run(
        [sys.executable, "-c", WITH_OTHER_DATA, data, *command], capture_output=True, text=True
    )
    assert run.stdout, run.stderr
    return json.loads(run.stdout)["skills"][0]


@pytest.mark.process
@pytest.mark.models
def test_an_eleventh_language_needs_no_code(data):
    """Swedish, as far as this skill needs it. The rest of the pack is left in Dutch."""
    pack = shutil.copytree(data / "languages/nl", data / "languages/sv")
    words = {"nl-NL": "sv-SE", "amazon.nl": "amazon.se", "Dutch": "Swedish", "open {": "öppna {"}
    words["vraag {"] = "fråga {"
    for file in pack.glob("*.toml"):
        text = file.read_text(encoding="utf-8")
        for dutch, swedish in words.items():
            text = text.replace(dutch, swedish)
        file.write_text(text, encoding="utf-8")
    english = "Sorry, there is no tale for you to hear at this time of the day."

    skill = audit(data, "sv-SE", "Välkommen! Vill du höra en saga?", english, "berätta en saga")

    (finding,) = [
        finding
        for finding in skill["findings"]
        if finding["rule"] == "wrong-language" and finding["evidence"]["source"] == "speech"
    ]
    assert finding["message"] == "The speech is in English, but the locale is sv-SE."
    assert finding["reproduce"][0].startswith(("öppna paper lantern", "fråga paper lantern"))


@pytest.mark.process
@pytest.mark.models
def test_an_english_audit_reads_no_other_pack(data):
    for language in OTHERS:
        for file in (data / "languages" / language).glob("*.toml"):
            file.write_text("not TOML")

    skill = audit(data, "en-US", "Welcome! Do you want a tale?", "A lamp was lit. More?", "a tale")

    assert skill["status"] == "complete"
    assert "A lamp was lit. More?" in [response["speech"] for response in skill["responses"]]
    assert "TOML" not in json.dumps(skill)
