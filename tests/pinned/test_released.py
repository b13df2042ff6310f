"""What users rely on, as it is today. After a change on purpose: pytest --snapshot-update."""

import hashlib
import shutil
import zipfile
from io import BytesIO
from pathlib import Path

import pytest
import typer

from skillsleuth.cli.main import app
from skillsleuth.model.filter import Filter
from skillsleuth.reports.formats import Format
from skillsleuth.reports.writers import write
from skillsleuth.workflows.results.export import stored_export

DATABASES = sorted(Path(__file__).parents[1].glob("storage/format-*.db"))
RUNS = range(1, 5)
# Too long to read in a diff.
DIGESTED = {Format.HTML, Format.XLSX, Format.JSONL, Format.JSON, Format.SARIF, Format.DOT}
DIGESTED |= {Format.MERMAID}


def comparable(content, report_format):
    if report_format is Format.XLSX:  # an archive holds the time at which it was made
        with zipfile.ZipFile(BytesIO(content)) as book:
            content = b"".join(book.read(n) for n in book.namelist() if n.startswith("xl/"))
    return hashlib.sha256(content).hexdigest() if report_format in DIGESTED else content.decode()


@pytest.mark.parametrize("fixture", DATABASES, ids=lambda path: path.stem)
@pytest.mark.parametrize("run", RUNS)
def test_a_stored_run_is_exported_as_before(fixture, run, tmp_path, snapshot):
    with stored_export(shutil.copyfile(fixture, tmp_path / "a.db"), Filter(run)) as export:
        for report_format in Format:
            write(report_format, export, out := BytesIO())
            assert comparable(out.getvalue(), report_format) == snapshot(name=str(report_format))


@pytest.mark.parametrize("name", ["", *typer.main.get_command(app).commands])
def test_a_help_page_is_as_before(name, cli, monkeypatch, snapshot):
    monkeypatch.setenv("COLUMNS", "100")
    page = cli(*name.split(), "--help").stdout
    # Its words alone, since each release of Typer and Rich draws the boxes in its own way.
    assert " ".join(page.translate(dict.fromkeys(map(ord, "╭╮╰╯│─"))).split()) == snapshot
