import shutil
from pathlib import Path

import pytest

from skillsleuth.language import wordnet
from skillsleuth.language.wordnet import WordNet, find_wordnet, load_wordnet
from skillsleuth.model.errors import EngineMissingError
from skillsleuth.net.models import ModelCache
from tests.support.web import page, serve
from tests.support.wordnet import write_wordnet


@pytest.fixture(autouse=True)
def not_installed(monkeypatch):
    monkeypatch.setattr(wordnet, "SYSTEM_FOLDERS", ())
    monkeypatch.delenv("WNSEARCHDIR", raising=False)


@pytest.fixture
def site(monkeypatch):
    """Where the archive is asked for. It has none yet."""
    with serve() as site:
        monkeypatch.setattr(wordnet, "ARCHIVE_URL", f"http://{site.host}/wordnet.zip")
        yield site


def test_synonyms_come_from_every_sense_of_one_part_of_speech(tmp_path):
    words = WordNet(write_wordnet(tmp_path))
    assert words.synonyms("Register", "verb") == ["record", "file"]
    assert words.synonyms("pick up", "verb") == ["collect"]
    assert words.synonyms("big", "adj") == ["large", "galore"]
    assert words.synonyms("register", "noun") == words.synonyms("birth", "noun") == []
    assert words.senses("", "noun") == words.senses("zzz", "noun") == []
    assert words.senses("bank", "noun")[0].gloss == "sloping land beside water"


def test_an_installed_copy_needs_no_download(tmp_path, monkeypatch):
    monkeypatch.setenv("WNSEARCHDIR", str(write_wordnet(tmp_path / "dict")))
    words = load_wordnet(ModelCache(offline=True, folder=tmp_path / "models"))
    assert words.synonyms("shop", "noun") == ["store"]


def test_offline_forbids_the_download(tmp_path):
    with pytest.raises(EngineMissingError, match=r"WordNet.*without --offline"):
        load_wordnet(ModelCache(offline=True, folder=tmp_path))


def test_the_archive_is_downloaded_once(site, tmp_path):
    source = write_wordnet(tmp_path / "wordnet")
    site.add(
        "/wordnet.zip",
        page(Path(shutil.make_archive(source, "zip", tmp_path, "wordnet")).read_bytes()),
    )
    events = []
    models = ModelCache(listener=events.append, folder=tmp_path / "models")
    for _ in range(2):
        assert load_wordnet(models).synonyms("buy", "verb") == ["purchase"]
    assert len(events) == 2
    (models.folder / "wordnet/data.verb").write_text("cut")
    with pytest.raises(EngineMissingError, match="WordNet is damaged"):
        load_wordnet(ModelCache(offline=True, folder=models.folder))
    assert load_wordnet(models).synonyms("buy", "verb") == ["purchase"]


@pytest.mark.parametrize(("status", "cause"), [(404, "HTTP 404"), (200, "not a zip file")])
def test_a_failed_download_says_what_to_do_and_leaves_nothing(site, tmp_path, status, cause):
    site.add("/wordnet.zip", page("Sign in", status))
    models = ModelCache(folder=tmp_path / "models")
    with pytest.raises(EngineMissingError, match=rf"{cause}.*wordnet-base.*WNSEARCHDIR"):
        load_wordnet(models)
    assert find_wordnet(models) is None


def test_a_damaged_copy_is_named(tmp_path):
    (write_wordnet(tmp_path) / "data.noun").write_text("")
    with pytest.raises(EngineMissingError, match="damaged"):
        WordNet(tmp_path).senses("shop", "noun")
