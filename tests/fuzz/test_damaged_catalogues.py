"""A damaged catalogue gives skills that can be stored, bad rows, or an InputError that names it."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillsleuth.model.errors import InputError
from skillsleuth.model.skill import Skill
from skillsleuth.storage.documents import pack, unpack
from tests.fuzz.damage import damaged_json, damaged_text, fuzzing
from tests.fuzz.samples import PARTS, workbook
from tests.support.catalogues import bad_rows, read, skills
from tests.support.store import STORY_TIME

ROW = {
    "url": "https://www.amazon.com/Owl/dp/B0OWL00001",
    "name": "Owl",
    "developer": {"name": "by Ada"},
    "category": ["Kids", "Games"],
    "examples": ["Alexa, open owl"],
    "permissions": ["Email Address"],
    "locale": "en-US",
    "privacy policy": "owls.example/p",
    "account linking": True,
}
TABLES = [
    "id,name,category,examples,permission.Email,locale,privacy policy\n"
    """B0OWL00001,Owl,Kids > Games,"['Alexa, open owl', 'More']",TRUE,en-US,http://[::1]/p\n""",
    "folder;category\nowl;Kids\n",
    "Name,Q,Time,Bit,A,ID\nOwl,,0,1,open owl,1\nOwl,A fact?,0,1, ,1\nOwl,A fact?,0,1,yes,1\n",
    f"{json.dumps(ROW)}\n{json.dumps(ROW)}\n",
    json.dumps({"skills": [ROW]}),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("catalogues")


def skills_read(path, content):
    path.write_bytes(content.encode(errors="surrogatepass") if type(content) is str else content)
    try:
        found = read(path)
    except InputError as refusal:
        assert path.name in str(refusal)
        return []
    assert all(row.cause for row in bad_rows(found))
    for skill in skills(found):
        assert skill.id and unpack(Skill, pack(skill)) == skill
    return skills(found)


def fuzz(path, contents, examples):
    found = []

    @fuzzing(examples)
    @given(contents)
    def check(content):
        found.extend(skills_read(path, content))

    check()
    assert found


def test_tables_and_logs(folder):
    fuzz(folder / "skills.txt", damaged_text(TABLES), 150)


def test_json(folder):
    fuzz(
        folder / "skills.json", damaged_json([[ROW, ROW], {"B0OWL00001": ROW}]).map(json.dumps), 100
    )


def test_store_pages(folder):
    fuzz(folder / "page.html", damaged_text([STORY_TIME]), 40)


def test_workbooks(folder):
    def damaged(part):
        return damaged_text([PARTS[part]]).map(lambda text: workbook(**{part: text}))

    parts = st.sampled_from([name for name in PARTS if "theme" not in name])
    fuzz(folder / "skills.xlsx", parts.flatmap(damaged), 25)


def test_a_workbook_with_a_word_for_a_number(folder):
    part = "xl/worksheets/sheet1.xml"
    (folder / "a.xlsx").write_bytes(workbook(**{part: PARTS[part].replace("4.5", "a")}))
    with pytest.raises(InputError, match="damaged"):
        read(folder / "a.xlsx")
