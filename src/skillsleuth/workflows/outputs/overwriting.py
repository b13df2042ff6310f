"""The one check, made before any work, that a command writes over nothing that it reads."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path

from skillsleuth.files.earlier_results import is_earlier_result
from skillsleuth.files.walking import SKIPPED_FOLDERS
from skillsleuth.model.errors import InputError
from skillsleuth.model.options import AuditOptions

_DESCRIPTOR = re.compile(r"/dev/std(out|err)|/(?:dev|proc/self)/fd/(\d{1,6})")
# Written by the run that it gates, a baseline would take in every new finding unseen.
_ADVICE = {"the baseline": ". To renew it, leave out --baseline"}

Named = tuple[str, Path | None]


@dataclass(frozen=True, slots=True)
class Inputs:
    """What a command reads: files and folders, each with the words for it.

    A folder may also hold the results of earlier runs, and those may be replaced. `far` is for
    places that take long to list, and is read only if an output would replace anything else.
    """

    places: Iterable[Named] = ()
    databases: Iterable[str | Path | None] = ()
    options: AuditOptions = field(default_factory=AuditOptions)
    far: Iterable[Named] = ()


def check_outputs(outputs: Mapping[str, Path | None], inputs: Inputs) -> None:
    """`outputs` are keyed by their flags."""
    if not any(outputs.values()):
        return
    taken = [*inputs.places, *_databases(inputs.databases), *_of_options(inputs.options)]
    for flag, target in outputs.items():
        if target is None or descriptor_of(target) is not None:
            continue
        if what := _clash(flag, target, taken, inputs):
            raise InputError(f"{flag} {target}: that file is {what}")
        _check_place(flag, target)
        taken.append((f"the file of {flag}", target))


def free_name(wanted: Path, content: bytes, taken: Iterable[Path | None] = ()) -> Path:
    """For a file that the user did not name: a.json, a-2.json... It may hold `content` already."""
    others = list(filter(None, taken))
    numbered = (wanted.with_stem(f"{wanted.stem}-{number}") for number in count(2))
    return next(
        path
        for path in chain([wanted], numbered)
        if not any(is_same_file(path, other) for other in others)
        and (not os.path.lexists(path) or _holds(path, content))
    )


def descriptor_of(path: Path) -> int | None:
    """For a name such as /dev/stdout, behind which may be a file that the user is adding to."""
    if not (match := _DESCRIPTOR.fullmatch(os.path.abspath(path))):  # noqa: PTH100 - follows no link
        return None
    return int(match[2]) if match[2] else 1 if match[1] == "out" else 2


def subject_named(path: Path) -> Named:
    return "the skill's project" if os.path.isdir(path) else "what is tested", path  # noqa: PTH112


def sources_of_run(db: str, run: int | None) -> Iterator[Named]:
    """The projects or the catalogue that a stored run's findings point into."""
    from skillsleuth.storage import Store
    from skillsleuth.storage.crawling.plans import find_crawl
    from skillsleuth.storage.run_inputs import places_read
    from skillsleuth.workflows.crawl.options import CrawlPlan

    with Store.open(db, create=False) as store:
        number = store.run(run).id
        places = places_read(store.database, number)
        crawl = find_crawl(store.database, run=number)
        selection = store.database.unpack(CrawlPlan, crawl.plan).selection if crawl else None
    yield from ((f"what run {number} was read from", Path(place)) for place in places)
    if selection:
        yield f"what run {number} was read from", Path(selection.source)
        yield from listed_in(selection.source, selection.columns, selection.encoding)


def listed_in(source: str, columns: Mapping[str, str], encoding: str) -> Iterator[Named]:
    """A catalogue's rows may name projects and saved pages, wherever those lie."""
    from skillsleuth.listings.source import places_listed

    for place in places_listed(source, columns, encoding):
        yield "a skill that the catalogue lists", place


def code_named(what: str, target: str) -> Iterator[Named]:
    """The files that FILE.py:NAME or MODULE:NAME may stand for, and those that it may import."""
    source = target.rpartition(":")[0]
    if source.endswith(".py"):
        file = Path(source)
    elif re.fullmatch(r"\w+(?:\.\w+)*", source):
        file = Path(f"{source.replace('.', '/')}.py")
        yield what, file.with_suffix("")
    else:
        return
    yield what, file
    with suppress(OSError):
        yield from ((f"code beside {what}", other) for other in file.parent.glob("*.py"))


def is_same_file(first: Path, second: Path) -> bool:
    """Through any link, and whether or not it exists yet."""
    with suppress(OSError):
        return first.samefile(second)
    return os.path.realpath(first) == os.path.realpath(second)


def _clash(flag: str, target: Path, taken: Iterable[Named], inputs: Inputs) -> str:
    is_precious = _file_size(target) and not is_earlier_result(target, flag)
    for what, place in chain(taken, inputs.far if is_precious else ()):
        if place is None or _is_device(place):
            continue
        if not os.path.isdir(place):  # noqa: PTH112 - never raises
            if is_same_file(target, place):
                return f"{what}, which is never overwritten{_ADVICE.get(what, '')}"
        elif is_precious and _is_in(place, target):
            return f"part of {what}, and no earlier result. Choose another name, or delete it first"
    return ""


def _databases(targets: Iterable[str | Path | None]) -> Iterator[Named]:
    for target in filter(None, targets):
        from skillsleuth.storage.files import files_of

        yield from (("the database", file) for file in files_of(target))


def _of_options(options: AuditOptions) -> Iterator[Named]:
    for name, value in vars(options).items():
        if isinstance(value, Path):
            yield f"the {name}", Path(os.path.expanduser(value))  # noqa: PTH111 - never raises
    yield from code_named("the handler", options.handler)


def _holds(path: Path, content: bytes) -> bool:
    with suppress(OSError):
        return _file_size(path) == len(content) and path.read_bytes() == content
    return False


def _file_size(path: Path) -> int | None:
    with suppress(OSError):
        return path.stat().st_size if path.is_file() else None
    return None


def _is_device(path: Path) -> bool:
    with suppress(OSError):
        return path.is_char_device() or path.is_fifo()
    return False


def _is_in(folder: Path, file: Path) -> bool:
    """Under it, or reached from it by a link of either kind."""
    around = Path(os.path.realpath(file)).parents
    if any(is_same_file(folder, parent) for parent in around):
        return True
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name not in SKIPPED_FOLDERS]
        links = (Path(parent, name) for name in folders if Path(parent, name).is_symlink())
        if any(Path(os.path.realpath(link)) in around for link in links):
            return True
        if any(is_same_file(Path(parent, name), file) for name in names):
            return True
    return False


def _check_place(flag: str, target: Path) -> None:
    if _is_device(target):
        return
    real = Path(os.path.realpath(target))
    if os.path.isdir(real) or not os.path.isdir(real.parent):  # noqa: PTH112 - never raises
        raise InputError(f"{flag} {target}: expected a file in a folder that exists")
    if not os.access(real.parent, os.W_OK):
        raise InputError(f"{flag} {target}: its folder is read-only")
    if os.access(real, os.F_OK) and not os.access(real, os.W_OK):
        raise InputError(f"{flag} {target}: that file is read-only")
