"""Write tests/storage/format-NNNN.db: what a user of this release has, for later ones to open.

Run it once for each released format, with the `dev` extra. It never replaces a fixture.
"""

import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
import zlib
from contextlib import closing, suppress
from pathlib import Path

from skillsleuth.net.models import cache_folder
from skillsleuth.storage import Store, schema
from skillsleuth.storage.paraphrase_edits import SetEditor
from skillsleuth.storage.paraphrases import ParaphraseSets

ROOT = Path(__file__).resolve().parent.parent
TARGET = ROOT / f"tests/storage/format-{schema.REVISION}.db"
MAX_BYTES = 300_000


def command(line: str) -> list[str]:
    return [sys.executable, "-m", "skillsleuth", *line.split(), "--no-fetch", "--fail-on", "never"]


def run(folder: Path, line: str) -> None:
    subprocess.run(command(line), cwd=folder, check=True, stdout=subprocess.DEVNULL)


def crawl_part_way(folder: Path, db: Path) -> None:
    """Ctrl-C, as soon as one skill is stored."""
    line = command("crawl examples --workers 1 --max-turns 40")
    with subprocess.Popen(line, cwd=folder, stdout=subprocess.DEVNULL) as crawl:
        with closing(sqlite3.connect(db)) as connection:
            done = "SELECT count(*) FROM crawl_jobs WHERE state = 'done'"
            while crawl.poll() is None and connection.execute(done).fetchone() == (0,):
                time.sleep(0.01)
        crawl.send_signal(signal.SIGINT)


def review_and_edit(db: Path) -> None:
    """Through the calls that the web app's buttons make."""
    with Store.open(db) as store:
        (report,) = store.reports(1)
        first, *_, last = report.verdict.findings
        store.review(first.fingerprint, "confirmed", "Heard on a device.")
        store.review(last.fingerprint, "dismissed", "Meant to be so.")
        phrasebook = ParaphraseSets(store.database)
        (samples,) = phrasebook.sets()
        entries = phrasebook.entries(samples.key)
        entry = next(e for e in entries if len(e.wordings) > 1 and "{" not in e.seed.text)
        editor = SetEditor(store.database, samples.key)
        editor.edit(entry.wordings[0].key, f"{entry.seed.text} this very minute")
        editor.reject(entry.wordings[1].key)


def without_folder(value: object, folder: Path) -> object:
    """A cell with stand-ins for this machine's folders, be it text or a compressed document."""
    if isinstance(value, str):
        return _neutral(value.encode(), folder).decode()
    if isinstance(value, bytes):
        with suppress(zlib.error):
            return zlib.compress(_neutral(zlib.decompress(value), folder), 9)
    return value


def _neutral(text: bytes, folder: Path) -> bytes:
    cache = cache_folder()  # a skill's traceback names its packages there
    text = text.replace(bytes(folder), b"/project").replace(bytes(cache), b"/cache")
    for place in (ROOT, sys.prefix, f"{Path.home()}/", tempfile.gettempdir()):
        if (at := text.find(str(place).encode())) >= 0:
            raise SystemExit(f"{place} is in the database: {text[max(at - 80, 0) : at + 120]!r}")
    return text


def make_portable(db: Path, folder: Path) -> None:
    with closing(sqlite3.connect(db, isolation_level=None)) as connection:
        tables = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        for (table,) in tables.fetchall():
            for _, column, *_ in connection.execute(f"PRAGMA table_info({table})").fetchall():
                for key, cell in connection.execute(
                    f'SELECT rowid, "{column}" FROM {table}'
                ).fetchall():
                    if (portable := without_folder(cell, folder)) != cell:
                        change = f'UPDATE {table} SET "{column}" = ? WHERE rowid = ?'
                        connection.execute(change, (portable, key))
        connection.executescript("PRAGMA journal_mode = DELETE; PRAGMA page_size = 1024; VACUUM")


def main() -> None:
    if TARGET.exists():
        raise SystemExit(f"{TARGET} exists, and stands for databases that users already have")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        db = folder / "skillsleuth.db"
        shutil.copytree(ROOT / "examples", folder / "examples")
        shutil.copytree(ROOT / "docs/examples/library-desk", folder, dirs_exist_ok=True)
        run(folder, "audit examples/story-time")
        crawl_part_way(folder, db)
        run(folder, "paraphrase examples/tide-tables --max-seeds 2 --per-seed 4")
        review_and_edit(db)
        bot = "--via chat --api python --handler desk.py:reply"
        run(folder, f"paraphrase library-desk --questions questions.csv --per-seed 3 {bot}")
        make_portable(db, folder)
        if (size := db.stat().st_size) > MAX_BYTES:
            raise SystemExit(f"the database has {size:,} bytes; ask the commands for less")
        shutil.copyfile(db, TARGET)
    print(f"{TARGET}: {size:,} bytes")


if __name__ == "__main__":
    main()
