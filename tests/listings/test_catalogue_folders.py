import shutil
from email.message import EmailMessage
from pathlib import Path

import pytest

from skillsleuth.model.errors import InputError
from skillsleuth.reports.writers import write
from tests.support.catalogues import bad_rows, read, saved, skills
from tests.support.exports import export_of
from tests.support.results import finding, report
from tests.support.store import STORY_TIME

EXAMPLES = Path(__file__).parents[2] / "examples"
MODEL = '{"languageModel": {"invocationName": "owl facts", "intents": [{"name": "Hoot"}]}}'


def project(folder, name, skill_id=""):
    saved(folder, f"{name}/models/en-US.json", MODEL)
    if skill_id:
        saved(folder, f"{name}/skillsleuth.toml", f'skill_id = "{skill_id}"')


def test_projects_and_pages_side_by_side(tmp_path):
    for name in ("a/final", "b/final", "owl", ".git/x", "node_modules/y"):
        project(tmp_path, name)
    saved(tmp_path, "a/index.html", "<p>A project's own site</p>")
    saved(tmp_path, "pages/story.html", STORY_TIME)
    saved(tmp_path, "pages/story_files/frame.html", "<p>An advert</p>")
    saved(tmp_path, "robot.html", '<form action="/errors/validateCaptcha">')
    saved(tmp_path, "broken/models/en-US.json", "{")
    saved(tmp_path, "empty/README.md", "")
    found = read(tmp_path)
    assert [skill.id for skill in skills(found)] == ["a/final", "b/final", "owl", "B0EXAMPLE1"]
    assert found[0].folder == str(tmp_path.resolve() / "a" / "final")
    bad = [(Path(row.where).name, row.blocked) for row in bad_rows(found)]
    assert bad == [("broken", False), ("empty", False), ("robot.html", True)]


def test_a_deep_project_is_found_beside_a_shallow_one(tmp_path):
    names = ["repo/apps/voice/alexa/skills/owl", "repo/lark"]
    for name in names:
        project(tmp_path, name)
    saved(tmp_path, "repo/apps/site/src/locales/en-US.json", '{"hello": "Hello"}')
    (tmp_path / "repo/apps/site/src/loop").symlink_to(tmp_path / "repo")
    saved(tmp_path, "saved/2027/01/02/kids/story.html", STORY_TIME)
    found = read(tmp_path)
    assert ([skill.id for skill in skills(found)], bad_rows(found)) == ([*names, "B0EXAMPLE1"], [])


def test_a_report_in_the_folder_is_no_saved_page(tmp_path):
    saved(tmp_path, "story.html", STORY_TIME)
    (tmp_path / "out").mkdir()
    for name in ("report.html", "out/report.html"):
        with (tmp_path / name).open("wb") as out:
            write("html", export_of(report(finding())), out)
    found = read(tmp_path)
    assert ([skill.id for skill in skills(found)], bad_rows(found)) == (["B0EXAMPLE1"], [])


def test_copies_with_one_id_stay_apart(tmp_path):
    for name in ("one", "two"):
        project(tmp_path, name, "amzn1.ask.skill.1")
    assert [s.id for s in skills(read(tmp_path))] == ["amzn1.ask.skill.1", "amzn1.ask.skill.1@two"]


def test_a_project_by_itself_in_every_locale(tmp_path):
    project(tmp_path, "owl")
    saved(tmp_path, "owl/models/de-DE.json", MODEL)
    found = skills(read(tmp_path / "owl", locale="all"))
    assert [(skill.id, skill.locale) for skill in found] == [("owl", "en-US"), ("owl", "de-DE")]


def test_a_page_saved_as_a_single_file(tmp_path):
    archive = EmailMessage()
    archive.add_related(STORY_TIME, subtype="html", cte="quoted-printable")
    single = read(saved(tmp_path, "story.mhtml", archive.as_string()))
    assert skills(single) == skills(read(saved(tmp_path, "story.html", STORY_TIME)))


def test_a_page_of_the_mexican_store(tmp_path):
    html = STORY_TIME
    for english, spanish in {
        "amazon.co.uk": "amazon.com.mx",
        " Kids ": "Niños",
        "by Café": "de Café",
        "Description": "Descripción",
        "Invocation Name": "Nombre de invocación",
        "Developer Privacy Policy": "Política de privacidad del desarrollador",
        "Device Country and Postal Code": "País y código postal del dispositivo",
    }.items():
        html = html.replace(english, spanish)
    (mexican,) = skills(read(saved(tmp_path, "mx.html", html)))
    (british,) = skills(read(saved(tmp_path, "uk.html", STORY_TIME), locale="es-MX"))
    assert mexican == british


def test_rows_may_name_projects_and_pages(tmp_path):
    shutil.copytree(EXAMPLES / "tide-tables", tmp_path / "skills" / "tides")
    saved(tmp_path, "story.html", STORY_TIME)
    project(tmp_path, "owl")
    text = "Folder,Category,Description\nskills\\tides,Kids,\nstory.html,,\nowl,,Hoots.\ngone,,\n"
    tides, story, owl, gone = read(saved(tmp_path, "c.csv", text))
    assert (tides.skill.category, tides.folder) == (
        "Kids",
        str(tmp_path.resolve() / "skills/tides"),
    )
    assert tides.skill.description == skills(read(tides.folder))[0].description
    assert (story.skill.id, story.folder) == ("B0EXAMPLE1", "")
    assert owl.skill.has_listing
    assert "privacy_policy" in owl.skill.unstated
    assert gone.where.endswith("line 5")
    assert "no such folder" in gone.cause


def test_nothing_there(tmp_path):
    with pytest.raises(InputError, match="no projects or saved store pages"):
        read(tmp_path)
    with pytest.raises(InputError, match="no such file or folder"):
        read(tmp_path / "gone.csv")
