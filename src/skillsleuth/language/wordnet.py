"""Princeton WordNet 3: the system's copy if there is one, else a downloaded one.

The files are read directly. nltk's reader takes seconds to start, and refuses Debian's copy, which
lacks `lexnames`.
"""

import io
import os
import re
import zipfile
from bisect import bisect_left
from dataclasses import dataclass
from pathlib import Path

from skillsleuth.files.drafts import build_folder
from skillsleuth.files.integrity import has_inventory, inventory_problem
from skillsleuth.language.toxicity import bad_words
from skillsleuth.model import limits
from skillsleuth.model.errors import EngineMissingError
from skillsleuth.model.events import Downloading, Listener
from skillsleuth.net.client import HttpClient
from skillsleuth.net.errors import NetworkError
from skillsleuth.net.models import ModelCache, cause_of

PARTS_OF_SPEECH = ("noun", "verb", "adj", "adv")
FILES = tuple(f"{kind}.{part}" for kind in ("index", "data") for part in PARTS_OF_SPEECH)
SYSTEM_FOLDERS = (
    "/usr/share/wordnet",
    "/usr/share/wordnet-3.0/dict",
    "~/nltk_data/corpora/wordnet",
)
ARCHIVE_URL = (
    "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/wordnet.zip"
)
DOWNLOAD_SECONDS = 120

# How a definition says that its words offend. Not every such sense has a usage label.
_OFFENSIVE = re.compile(
    r"\b(obscene|vulgar|offensive|derogatory|disparaging|pejorative|insulting|slang) "
    r"(slang|terms?|words?|names?|expressions?|for)\b|\b(slurs?|sexual intercourse|masturbat\w+)\b"
)


@dataclass(frozen=True, slots=True)
class Sense:
    """A synset: the words that share one meaning, and its definition with examples."""

    words: tuple[str, ...]
    gloss: str

    @property
    def is_coarse(self) -> bool:
        """One bad word taints its fellows, which are innocent only in their other senses."""
        definition = self.gloss.partition('"')[0]
        return bool(_OFFENSIVE.search(definition)) or any(bad_words(", ".join(self.words)))


class WordNet:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._indexes: dict[str, list[bytes]] = {}

    def senses(self, lemma: str, part: str) -> list[Sense]:
        """The commonest first. `part` is one of PARTS_OF_SPEECH, and `lemma` may be a phrase."""
        try:
            offsets = self._offsets(lemma, part)
            with (self._folder / f"data.{part}").open("rb") as data:
                lines = [(data.seek(offset), data.readline())[1] for offset in offsets]
            return [_sense(line.decode()) for line in lines]
        except (OSError, ValueError, IndexError) as error:
            raise EngineMissingError(
                f"the WordNet in {self._folder} is damaged ({error}); remove it and run again"
            ) from error

    def synonyms(self, lemma: str, part: str) -> list[str]:
        """The other words of its senses, but for coarse ones. Those of the commonest come first."""
        senses = (sense for sense in self.senses(lemma, part) if not sense.is_coarse)
        found = dict.fromkeys(word for sense in senses for word in sense.words)
        return [word for word in found if word != lemma.lower()]

    def _offsets(self, lemma: str, part: str) -> list[int]:
        if part not in self._indexes:
            lines = (self._folder / f"index.{part}").read_bytes().splitlines()
            self._indexes[part] = sorted(line for line in lines if not line.startswith(b" "))
        index = self._indexes[part]
        key = "_".join(lemma.lower().split()).encode(errors="replace") + b" "
        at = bisect_left(index, key)
        if at == len(index) or not index[at].startswith(key):
            return []
        fields = index[at].split()
        return [int(offset) for offset in fields[-int(fields[2]) :]]


def _sense(line: str) -> Sense:
    """A line is: offset, file, type, count in hex, then each word and its id ... | gloss."""
    head, _, gloss = line.partition("|")
    fields = head.split()
    names = fields[4 : 4 + 2 * int(fields[3], 16) : 2]
    # An adjective may end in a mark of its position, as in "galore(ip)".
    words = (name.partition("(")[0].replace("_", " ").lower() for name in names)
    return Sense(tuple(dict.fromkeys(words)), gloss.strip())


def _is_whole(folder: Path) -> bool:
    """Each file of it ends with a whole line."""
    try:
        for name in FILES:
            with (folder / name).open("rb") as file:
                file.seek(-1, os.SEEK_END)
                if file.read() != b"\n":
                    return False
    except OSError:
        return False
    return not (has_inventory(folder) and inventory_problem(folder))


def find_wordnet(models: ModelCache) -> Path | None:
    """Where `load_wordnet` would read it without a download. WNSEARCHDIR is WordNet's own."""
    chosen = os.environ.get("WNSEARCHDIR")
    folders = [*([chosen] if chosen else []), *SYSTEM_FOLDERS, str(models.folder / "wordnet")]
    return next(filter(_is_whole, (Path(folder).expanduser() for folder in folders)), None)


def load_wordnet(models: ModelCache) -> WordNet:
    if found := find_wordnet(models):
        return WordNet(found)
    folder = models.folder / "wordnet"
    models.require_online("WordNet", "a file is cut or missing" if folder.exists() else "")
    try:
        build_folder(
            folder, lambda: not _is_whole(folder), lambda draft: _download(draft, models.listener)
        )
    except Exception as error:  # from the network, the disk or a damaged archive
        raise EngineMissingError(
            f"could not download WordNet ({cause_of(error)}); try again, or install it: "
            f"apt install wordnet-base, or unzip {ARCHIVE_URL} and set WNSEARCHDIR to the folder "
            "that holds index.noun"
        ) from error
    return WordNet(folder)


def _download(draft: Path, listener: Listener) -> Path:
    listener(Downloading("WordNet", 0, None))
    with HttpClient() as client:
        response = client.get(
            ARCHIVE_URL, max_bytes=limits.MAX_WORDNET_BYTES, timeout=DOWNLOAD_SECONDS, trusted=True
        )
    if response.status != 200:
        raise NetworkError(f"the server answered HTTP {response.status}")
    with zipfile.ZipFile(io.BytesIO(response.body)) as archive:
        size = sum((draft / name).write_bytes(archive.read(f"wordnet/{name}")) for name in FILES)
    listener(Downloading("WordNet", size, size))
    return draft
