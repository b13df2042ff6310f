import subprocess
import sys

from skillsleuth.emulator.hosts.scratch import scratch_folder

HOLD = """
from skillsleuth.emulator.hosts.scratch import scratch_folder
with scratch_folder() as folder:
    (folder / "shut").mkdir(mode=0)
    print(folder, flush=True)
    input()
"""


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
