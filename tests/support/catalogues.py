"""Reading a source as `crawl` does, with no connection unless a test gives a client."""

from skillsleuth.listings.source import SourceOptions, read_source
from skillsleuth.model.catalogue import BadRow, Entry
from skillsleuth.net.client import HttpClient


def read(source, client=None, **options):
    client = client or HttpClient(offline=True)
    return list(read_source(str(source), SourceOptions(**options), client))


def skills(found):
    return [item.skill for item in found if isinstance(item, Entry)]


def bad_rows(found):
    return [item for item in found if isinstance(item, BadRow)]


def saved(folder, name, content, encoding="utf-8"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode(encoding))
    return path
