import csv
import io

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillsleuth.files.text import TextFile
from skillsleuth.listings.tables import read_table
from skillsleuth.model.errors import InputError
from tests.support.catalogues import saved

HEADER = ("name", "maker", "about")
ROWS = [
    ("Tide Tables", "Café Müller", "High, low; and “slack” water.\nAsk at dawn."),
    ("Owl Facts", "", 'Say "who".'),
]


def is_column(name):
    return name.lower() in HEADER


def as_text(rows, delimiter=",", ending="\n"):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, lineterminator=ending).writerows(rows)
    return out.getvalue()


def cells(path, knows=is_column):
    return [row.problem or row.cells for row in read_table(TextFile(path), knows)]


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252", "mac_roman"]
)
def test_delimiters_and_encodings_make_no_difference(tmp_path, delimiter, encoding):
    path = saved(tmp_path, "t.csv", as_text([HEADER, *ROWS], delimiter, "\r\n"), encoding)
    assert cells(path) == cells(path, lambda name: False) == ROWS


def test_japanese_from_excel(tmp_path):
    rows = [("潮の満ち引き", "うみのかいしゃ", "今日の満潮と干潮の時刻をお知らせします。")] * 2
    assert cells(saved(tmp_path, "t.csv", as_text([HEADER, *rows]), "cp932")) == rows


@pytest.mark.parametrize("stray", ["Piñata", "Ada’s"])
def test_one_stray_byte_spoils_nothing_else(tmp_path, stray):
    rows = [*ROWS, ("Voilà", "Å", "今日は満潮だ")]
    path = saved(tmp_path, "t.csv", as_text([("name", "maker", "descripción"), *rows]))
    path.write_bytes(path.read_bytes() + f"{stray},,\n".encode("cp1252"))
    assert read_table(TextFile(path), is_column).columns == ("name", "maker", "descripción")
    assert cells(path) == [*rows, (stray, "", "")]


def test_valid_utf8_is_read_as_it_stands(tmp_path):
    rows = [("CafÃ©", "a\x92b", "")]
    assert cells(saved(tmp_path, "t.csv", as_text([HEADER, *rows]))) == rows


def test_titles_blank_rows_and_repeated_headers_are_passed_over(tmp_path):
    rows = [["sep=;"], ["Skills, by name", "", ""], [], HEADER, ROWS[0], ["", ""], HEADER, ROWS[1]]
    table = read_table(TextFile(saved(tmp_path, "t.csv", as_text(rows, ";"))), is_column)
    assert [(row.line, row.cells) for row in table] == [(5, ROWS[0]), (9, ROWS[1])]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('Broken,"Ada,never closed', "quotation mark"),
        ("Broken,Ada,one, two", "needs quotes"),
        ("Total: 3", "this row 1"),
    ],
)
def test_a_bad_row_costs_only_itself(tmp_path, line, cause):
    path = saved(tmp_path, "t.csv", f"name,maker,about\n{line}\na,b,c\n{as_text(ROWS)}")
    bad, *rest = read_table(TextFile(path), is_column)
    assert (bad.line, cause in bad.problem) == (2, True)
    assert [(row.line, row.cells) for row in rest] == [
        (3, tuple("abc")),
        (4, ROWS[0]),
        (6, ROWS[1]),
    ]


def test_a_row_over_the_limit_costs_only_itself(tmp_path):
    path = saved(tmp_path, "t.csv", f"name,maker,about\nBig,,{'x' * 5_000_000}\na,b,c\n")
    assert cells(path) == ["longer than 4,000,000 characters", tuple("abc")]


def test_quotes_are_text_in_a_file_that_quotes_nothing(tmp_path):
    path = saved(tmp_path, "t.tsv", 'name\tmaker\tabout\n"Owl" Facts\tAda\tSay "who".\n')
    assert cells(path) == [('"Owl" Facts', "Ada", 'Say "who".')]


def test_the_sheet_with_the_header_is_read(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first", "please"])
    sheet = book.create_sheet()
    for row in [["Skills"], [], HEADER, *ROWS, [], [2048, None, True]]:
        sheet.append(row)
    book.save(tmp_path / "misnamed.csv")
    assert cells(tmp_path / "misnamed.csv") == [*ROWS, ("2048", "", "True")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n\n", "empty"),
        (b"PK\x03\x04 cut off", "damaged"),
        (b"\xd0\xcf\x11\xe0", "save it as XLSX"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a table"),
    ],
)
def test_other_files_are_refused(tmp_path, content, cause):
    (tmp_path / "t.csv").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_table(TextFile(tmp_path / "t.csv"))


cell = st.text('ab ,;|\t"\né', max_size=8).map(lambda text: f"x{text}x")


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.tuples(cell, cell, cell), max_size=5), st.sampled_from(",;\t|"))
def test_what_a_csv_writer_wrote_comes_back(tmp_path_factory, rows, delimiter):
    path = saved(tmp_path_factory.getbasetemp(), "any.csv", as_text([HEADER, *rows], delimiter))
    assert cells(path) == rows
