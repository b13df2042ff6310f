"""The example skills, each audited at most once in a run of the tests."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from tests.support.commands import run_command

EXAMPLES = Path(__file__).parents[2] / "examples"


@dataclass(frozen=True)
class ExampleAudit:
    """What `audit examples/NAME --no-fetch --format json --fail-on note FLAGS` gave."""

    status: int
    json: str
    _folder: Path

    @property
    def skill(self):
        (skill,) = json.loads(self.json)["skills"]
        return skill

    def copy_database(self, folder):
        """As skillsleuth.db, which commands that run in that folder open by default."""
        return Path(shutil.copy(self._folder / "skillsleuth.db", folder))


def audit_once(shared_folder, name, *flags):
    folder = shared_folder / f"audit-of-{name}{''.join(flags)}"
    folder.mkdir(exist_ok=True)
    result = folder / "result.json"
    with FileLock(folder / "lock"):
        if not result.exists():
            options = "--no-fetch", "--format", "json", "--fail-on", "note", *flags
            done = run_command(folder, "audit", EXAMPLES / name, *options)
            assert done.stdout, done.stderr
            result.write_text(json.dumps([done.returncode, done.stdout]))
    return ExampleAudit(*json.loads(result.read_text()), folder)
