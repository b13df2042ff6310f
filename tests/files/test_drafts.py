import errno
import gc
import io
import signal
import subprocess
import sys
import tempfile

import pytest

from skillsleuth.files.drafts import build_folder, draft_folder, replace_file, scratch_folder, sweep
from skillsleuth.files.integrity import inventory_problem
from skillsleuth.reports.writers import write
from tests.support.exports import export_of
from tests.support.results import finding, report

HOLD = """
from skillsleuth.files.drafts import scratch_folder
with scratch_folder() as folder:
    (folder / "shut").mkdir(mode=0)
    print(folder, flush=True)
    input()
"""
HALFWAY = """
import sys, tempfile
from pathlib import Path
from skillsleuth.files.drafts import draft_folder, replace_file
tempfile.tempdir = sys.argv[1]
with draft_folder() as folder:
    (folder / "sheet").write_text("rows")
    replace_file(Path(sys.argv[1], "out.csv"), lambda out: input("halfway\\n"))
"""


@pytest.mark.process
def test_a_killed_writers_drafts_are_swept_and_a_live_ones_are_not(tmp_path):
    (tmp_path / "out.csv").write_text("last week")
    (tmp_path / ".sleuthtmpnotes").write_text("somebody's own")
    before = set(tmp_path.iterdir())
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HALFWAY, tmp_path], **pipes) as writer:
        assert writer.stdout.readline() == b"halfway\n"
        sweep(tmp_path)
        assert len(set(tmp_path.iterdir()) - before) == 2
        writer.send_signal(signal.SIGKILL)
        writer.wait()
    assert (tmp_path / "out.csv").read_text() == "last week"
    replace_file(tmp_path / "out.csv", lambda out: out.write(b"today"))
    assert set(tmp_path.iterdir()) == before


def test_a_link_that_is_named_like_a_draft_is_not_followed(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "thesis").touch()
    (tmp_path / ".sleuthtmp456789ab").symlink_to("mine")
    with draft_folder():
        assert (tmp_path / "mine" / "thesis").exists()


def test_a_private_file_is_private_while_it_is_rewritten(tmp_path):
    path = tmp_path / ("long" * 63)
    path.touch(0o600)
    modes = set()
    replace_file(path, lambda _: modes.update(p.stat().st_mode for p in tmp_path.iterdir()))
    assert modes == {path.stat().st_mode} == {0o100600}


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_a_full_disk_under_a_workbook_is_an_os_error_and_leaves_nothing(tmp_path, monkeypatch):
    class Full(io.BytesIO):
        def write(self, _):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with pytest.raises(OSError, match="No space"):
        write("xlsx", export_of(report(finding())), Full())
    gc.collect()  # the ZIP file that was left open fails once more as it goes
    assert list(tmp_path.iterdir()) == []


@pytest.mark.process
def test_a_folder_is_swept_once_its_process_is_dead_and_not_before(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr("tempfile.tempdir", None)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLD], text=True, **pipes) as owner:
        theirs = tmp_path / owner.stdout.readline().strip()
        with scratch_folder():
            assert (theirs / "shut").exists()
        owner.kill()
    with scratch_folder() as ours:
        assert list(tmp_path.iterdir()) == [ours.parent]
    assert list(tmp_path.iterdir()) == []


def test_a_scratch_folder_adds_nothing_to_a_path_that_a_url_would_escape():
    with scratch_folder() as folder:
        assert (folder.parent.name + folder.name).isalnum()


def test_a_folder_is_built_only_while_it_is_needed_and_a_failure_keeps_the_old_one(tmp_path):
    def build(draft):
        (draft / "weights").write_text("new")
        return draft

    def fail(draft):
        raise ConnectionError

    (target := tmp_path / "model").mkdir()
    (target / "old").touch()
    build_folder(target, lambda: False, fail)
    with pytest.raises(ConnectionError):
        build_folder(target, lambda: True, fail)
    assert (target / "old").exists()
    build_folder(target, lambda: True, build)
    assert sorted(path.name for path in tmp_path.rglob("[!.]*")) == [
        "model",
        "model.lock",
        "weights",
    ]
    assert inventory_problem(target, thorough=True) is None
