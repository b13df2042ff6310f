import zipfile
from datetime import datetime, time, timedelta

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from skillsleuth.files.text import TextFile
from skillsleuth.listings import workbook as reading
from skillsleuth.listings.questions import read_questions
from skillsleuth.listings.tables import read_table
from skillsleuth.model.errors import InputError
from skillsleuth.model.limits import MAX_ROW_CHARACTERS, MB
from tests.fuzz.samples import PARTS, workbook
from tests.support.catalogues import bad_rows, read, saved, skills

SHEET = "xl/worksheets/sheet1.xml"
HALF = "o" * (MAX_ROW_CHARACTERS // 2 + 1)


def written(path, rows, *, shared):
    """Excel shares its texts, and programs that stream write them in the cells."""
    with xlsxwriter.Workbook(path, {"constant_memory": not shared}) as book:
        sheet = book.add_worksheet()
        sheet.xls_strmax = 2 * MAX_ROW_CHARACTERS
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return path


@pytest.mark.parametrize("long", [("Elk", HALF * 2), (HALF, HALF)], ids=["cell", "row"])
def test_a_long_row_is_the_same_bad_row_as_in_csv(tmp_path, long):
    rows = [("name", "description"), long, ("Owl", "Hoots.")]
    text = saved(tmp_path, "a.csv", "\n".join(map(",".join, rows)))
    workbooks = (written(tmp_path / f"{each}.xlsx", rows, shared=each) for each in (True, False))
    for path in (text, *workbooks):
        found = read(path)
        assert [skill.name for skill in skills(found)] == ["Owl"]
        assert [(row.where, row.cause) for row in bad_rows(found)] == [
            (f"{path}, line 2", "longer than 4,000,000 characters")
        ]


def test_a_long_row_of_many_lines_is_a_bad_row(tmp_path):
    path = saved(tmp_path, "a.csv", f'name,description\nElk,"{HALF}\n{HALF}"\nOwl,Hoots.\n')
    assert [row.problem for row in read_table(TextFile(path), {"name"}.__contains__)] == [
        "longer than 4,000,000 characters",
        "",
    ]


def test_a_long_row_of_questions_is_refused(tmp_path):
    path = written(tmp_path / "q.xlsx", [("question", "answer"), ("Why?", HALF * 2)], shared=True)
    with pytest.raises(InputError, match=r"q\.xlsx, line 2: longer than 4,000,000"):
        read_questions(path)


@pytest.mark.parametrize(
    ("limit", "cause"),
    [("MAX_SHARED_STRINGS", "different texts"), ("MAX_FILE_BYTES", "larger than the limit")],
)
def test_parts_that_are_held_in_memory_have_limits(tmp_path, monkeypatch, limit, cause):
    path = written(tmp_path / "a.xlsx", [("name", "about"), ("Owl", "Hoots.")], shared=True)
    monkeypatch.setattr(reading, limit, 3)
    with pytest.raises(InputError, match=cause):
        read(path)


def test_a_shared_text_cannot_be_used_without_end(tmp_path, monkeypatch):
    path = written(tmp_path / "a.xlsx", [("name",), *[("o" * 30_000,)] * 50], shared=True)
    monkeypatch.setattr(reading, "MAX_WORKBOOK_BYTES", MB)
    with pytest.raises(InputError, match="characters in a sheet"):
        read(path)


@pytest.mark.parametrize(
    "xml",
    [
        lambda: '<!DOCTYPE a [<!ENTITY e "o">]><a>&e;</a>',
        lambda: "<a>" * 1000,
        lambda: f'<a b="{"o" * 5 * MB}"/>',
        lambda: "<a>" + "".join(f"<n{number}/>" for number in range(20_000)) + "</a>",
    ],
    ids=["entities", "deep", "attribute", "names"],
)
def test_xml_that_the_parser_would_hoard_is_refused(tmp_path, xml):
    (tmp_path / "a.xlsx").write_bytes(workbook(**{SHEET: xml()}))
    with pytest.raises(InputError, match=r"a\.xlsx: .*save (it )?as CSV"):
        read(tmp_path / "a.xlsx")


def test_a_compression_that_unpacks_without_limit_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_BZIP2) as archive:
        for name, text in PARTS.items():
            archive.writestr(name, text)
    with pytest.raises(InputError, match="not an XLSX"):
        read(tmp_path / "a.xlsx")


def test_formatted_text_is_joined_and_its_pronunciation_left_out(tmp_path):
    rich = "<r><t>O</t></r><r><t>wl</t></r><rPh><t>auru</t></rPh>"
    changes = {name: text.replace("<t>Owl</t>", rich) for name, text in PARTS.items()}
    assert changes != PARTS
    (tmp_path / "a.xlsx").write_bytes(workbook(**changes))
    assert [skill.name for skill in skills(read(tmp_path / "a.xlsx"))] == ["Owl"]


values = st.one_of(
    st.text("aé <&猫", min_size=1, max_size=5).map("x{}x".format),
    st.sampled_from([None, True, False, 7, -2.5, 1e30]),
    st.sampled_from([datetime(2024, 2, 29, 8, 30), time(9, 15), timedelta(hours=30)]),
)


@settings(max_examples=15)
@given(st.lists(st.tuples(values, values), min_size=1, max_size=4))
def test_values_are_read_as_openpyxl_reads_them(tmp_path_factory, rows):
    path, book = tmp_path_factory.mktemp("book") / "a.xlsx", openpyxl.Workbook()
    for row in [("name", "a", "b"), *(("Owl", *row) for row in rows)]:
        book.active.append(row)
    book.save(path)
    _, *expected = openpyxl.load_workbook(path).active.values
    assert [row.cells for row in read_table(TextFile(path), {"name"}.__contains__)] == [
        tuple("" if value is None else str(value) for value in row) for row in expected
    ]
