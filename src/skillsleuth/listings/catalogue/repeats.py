"""Making sure that no skill is audited twice, and that no two skills share an id."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from skillsleuth.listings.catalogue.rows import MADE_UP_ID, digest
from skillsleuth.model.catalogue import BadRow, Entry


def without_repeats(found: Iterable[Entry | BadRow]) -> Iterator[Entry | BadRow]:
    """An exact repeat is dropped, and a store id that comes again with other details is reported.

    Projects are often copied with their id, and two listings can look alike to a made-up id. The
    later one is then a skill of its own, under a longer id.
    """
    seen: dict[str, int] = {}  # a few bytes a skill, so that memory stays flat
    for item in found:
        if isinstance(item, BadRow):
            yield item
            continue
        skill = item.skill
        content = hash(item.folder or skill) if item.recording is None else 0
        for at, skill_id in enumerate(_ids(item)):
            key = f"{skill.locale} {skill_id}"
            if key not in seen:
                seen[key] = content
                yield replace(item, skill=replace(skill, id=skill_id)) if at else item
                break
            if content and seen[key] == content:
                break
        else:
            yield BadRow(item.where, f"{skill.id} came earlier with other details, which were kept")


def _ids(entry: Entry) -> Iterator[str]:
    skill = entry.skill
    yield skill.id
    if entry.folder:
        parts = Path(entry.folder).parts
        yield from (f"{skill.id}@{'/'.join(parts[-n:])}" for n in range(1, len(parts)))
    elif skill.id.startswith(MADE_UP_ID) and entry.recording is None:
        details = (skill.description, skill.example_phrases, skill.category, skill.permissions)
        yield f"{skill.id}-{digest(*details)[:6]}"
