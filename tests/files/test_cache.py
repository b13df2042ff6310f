import hashlib
from dataclasses import dataclass

import pytest

from skillsleuth.files.cache import DiskCache


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    tokens: int


def test_another_cache_on_the_folder_has_the_record(tmp_path):
    DiskCache(tmp_path / "new", Reply).put(b"key", Reply("half a pair: \ud83d", 3))
    cache = DiskCache(tmp_path / "new", Reply)
    assert (cache.get(b"key"), cache.get(b"other")) == (Reply("half a pair: \ud83d", 3), None)


def test_an_entry_is_named_by_its_key_as_in_users_caches(tmp_path):
    entry = tmp_path / f"{hashlib.sha256(b'key').hexdigest()}.json"
    entry.write_text('{"text": "paid for", "tokens": 3}')
    assert DiskCache(tmp_path, Reply).get(b"key") == Reply("paid for", 3)


@pytest.mark.parametrize(
    "damage", ["", "{", "[]", '{"text": 1, "tokens": 3}', pytest.param("[" * 10**5, id="deep")]
)
def test_a_damaged_entry_is_a_miss_until_it_is_replaced(tmp_path, damage):
    cache = DiskCache(tmp_path, Reply)
    cache.put(b"key", Reply("first", 1))
    (entry,) = tmp_path.iterdir()
    entry.write_text(damage)
    assert cache.get(b"key") is None
    cache.put(b"key", Reply("second", 2))
    assert cache.get(b"key") == Reply("second", 2)


def test_a_folder_that_cannot_be_made_costs_nothing(tmp_path):
    (tmp_path / "file").touch()
    cache = DiskCache(tmp_path / "file/cache", Reply)
    cache.put(b"key", Reply("lost", 1))
    assert cache.get(b"key") is None
