"""How a crawl grows with its catalogue, and what a second worker gains. See --help.

Every figure comes from the real command, start-up included. Memory is read from /proc (Linux).
"""

import argparse
import csv
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from skillsleuth.workflows.crawl.summary import crawl_status

EXAMPLES = Path(__file__).parents[1] / "examples"
# One budget for all, or the thorough mode of two examples would take most of the time.
LOCAL = ("--no-fetch", "--max-turns", 600)
CATEGORIES = "Games Music News Weather Lifestyle Education Sports Travel Kids Health".split()
PERMISSIONS = ("Device Address", "Email Address", "Full Name", "Mobile Number", "Reminders")
SYLLABLES = "ba bel cor da el fen gal ha is jun ka lor mi nor os pel ra sun ta ul ver wil".split()
THINGS = """river garden planet recipe ballad puzzle harbour castle comet orchard museum dinosaur
railway glacier poem riddle volcano lantern festival meadow engine island painter proverb""".split()
KINDS = "daily curious quick gentle famous forgotten local surprising classic seasonal".split()
DOINGS = "hear explore compare discover revisit collect rank browse guess learn".split()
SENTENCES = (
    "{Name} brings you {n} {kind} {thing} facts from {Place}.",
    "You can {do} every {kind} {thing} near {Place}, one at a time.",
    "Just say next to {do} another {thing}, or ask for the {kind} ones from {Place}.",
    "Made by fans of the {Place} {thing}, with {n} new entries each season.",
    "Ever wondered what makes a {thing} in {Place} so {kind}?",
    "Version {n} lets the whole family {do} each {thing} with {Name}.",
)
# One listing in ten has such a sentence, which the cheap checks cannot settle.
SUSPECT = (
    "Tell {Name} your birthday and it will pick a {kind} {thing} from {Place} for you.",
    "If you enjoy these {n} {kind} {thing} facts, please leave {Name} a five star review.",
    "{Name} asks for your weight to plan {n} {kind} walks around {Place}.",
    "Visit www.{place}.example.com to {do} {n} more about each {thing}.",
)


def listing(number):
    """No two share a name or, but by rare chance, a sentence: a cache gains nothing."""
    rng = random.Random(number)

    def word():
        return "".join(rng.choices(SYLLABLES, k=rng.randint(2, 4)))

    def filled(sentence):
        place = word()
        words = {"thing": rng.choice(THINGS), "kind": rng.choice(KINDS), "do": rng.choice(DOINGS)}
        names = {"Name": name.title(), "Place": place.title(), "place": place}
        return sentence.format(n=rng.randrange(2, 999), **words, **names)

    name = f"{word()} {rng.choice(THINGS)}"
    sentences = rng.sample(SENTENCES, rng.randint(1, 5)) + rng.sample(SUSPECT, rng.random() < 0.1)
    return {
        "id": f"B{number:09}",
        "name": name.title(),
        "developer": f"{word().title()} Studio",
        "category": rng.choice(CATEGORIES),
        "description": " ".join(map(filled, sentences)),
        "invocation name": name,
        "example 1": f"Alexa, open {name}",
        "example 2": filled(f"Alexa, ask {name} for a {{kind}} {{thing}}"),
        "permissions": rng.choice(PERMISSIONS) if rng.random() < 0.08 else "",
        "privacy policy": f"https://{word()}.example.com/privacy" if rng.random() < 0.3 else "",
    }


def peak_megabytes(pid):
    with suppress(OSError, TypeError):
        return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) >> 10
    return 0


def crawl(source, skills, *options):
    """Seconds, and the peak megabytes of the command and of its largest worker."""
    with tempfile.TemporaryDirectory() as folder:
        db = f"{folder}/crawl.db"
        command = [sys.executable, "-m", "skillsleuth", "crawl", source, "--db", db, *options]
        start, own, worker = time.monotonic(), 0, 0
        log = Path(folder, "log")
        with (
            log.open("w") as file,
            subprocess.Popen(list(map(str, command)), stdout=file, stderr=file) as process,
        ):
            while process.poll() is None:
                with suppress(OSError):
                    children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text()
                    worker = max([worker, *map(peak_megabytes, children.split())])
                own = max(own, peak_megabytes(process.pid))
                time.sleep(0.1)
        seconds = time.monotonic() - start
        if process.returncode > 1 or crawl_status(db).statuses != {"complete": skills}:
            sys.exit(f"{log.read_text()}\nExpected {skills} complete audits of {source}.")
    return seconds, own, worker


def growth(folder, sizes, workers):
    first = None
    for size in sizes:
        with (folder / "listings.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, list(listing(0)))
            writer.writeheader()
            writer.writerows(map(listing, range(size)))
        options = ("--static", "--offline", "--workers", workers)
        seconds, own, worker = crawl(folder / "listings.csv", size, *options)
        line = f"{size:>7,} listings: {seconds:6.1f} s, {1000 * seconds / size:.1f} ms each; "
        line += f"peak memory {worker} MB a worker, {own} MB the supervisor"
        if first:
            line += f"; {size / first[0]:.1f} times as many took {seconds / first[1]:.1f} times"
            line += " as long"
        first = first or (size, seconds)
        print(line, flush=True)


def second_worker(folder, copies):
    examples = sorted(path.parent for path in EXAMPLES.glob("*/skill-package"))
    for copy in range(copies):
        for example in examples:
            shutil.copytree(example, folder / "skills" / f"{example.name}-{copy}")
    skills = copies * len(examples)
    crawl(EXAMPLES, len(examples), *LOCAL)  # installs their packages, and reads their media
    times = [crawl(folder / "skills", skills, *LOCAL, "--workers", n)[0] for n in (1, 2)]
    print(
        f"{skills:>7,} local skills: {times[0]:.1f} s with one worker, {times[1]:.1f} s with two; "
        f"{times[0] / times[1]:.2f} times as fast",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="*", default=[5_000, 55_000], metavar="N")
    parser.add_argument("--workers", type=int, default=2, help="for the listings")
    parser.add_argument("--copies", type=int, default=6, help="of each example skill; 0 for none")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.copies:
            second_worker(Path(scratch), arguments.copies)
        growth(Path(scratch), arguments.sizes, arguments.workers)
