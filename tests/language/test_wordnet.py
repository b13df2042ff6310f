import functools
import io
import json
import shutil
import tarfile
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from skillsleuth.language import wordnet, wordnet_download
from skillsleuth.language.wordnet import WordNet, find_wordnet, load_wordnet
from skillsleuth.model.errors import EngineMissingError
from skillsleuth.net.models import ModelCache
from tests.support.wordnet import write_wordnet


@pytest.fixture(autouse=True)
def not_installed(monkeypatch):
    monkeypatch.setattr(wordnet, "SYSTEM_FOLDERS", ())
    monkeypatch.delenv("WNSEARCHDIR", raising=False)


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A folder that stands in for both sources, neither of which has anything yet."""
    folder = tmp_path / "served"
    (folder / "linux-64").mkdir(parents=True)
    (folder / "linux-64/repodata.json").write_text('{"packages": {}}')
    handler = functools.partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(wordnet_download, "ARCHIVE_URL", f"{url}/wordnet.zip")
        monkeypatch.setattr(wordnet_download, "CHANNEL", url)
        yield folder
        server.shutdown()


def zipped_wordnet(folder):
    write_wordnet(folder / "source/wordnet")
    return shutil.make_archive(folder / "source/wordnet", "zip", folder / "source", "wordnet")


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


def test_the_archive_is_downloaded_once(served, tmp_path):
    shutil.copy(zipped_wordnet(tmp_path), served)
    events = []
    models = ModelCache(listener=events.append, folder=tmp_path / "models")
    for _ in range(2):
        assert load_wordnet(models).synonyms("buy", "verb") == ["purchase"]
    assert len(events) == 2
    (models.folder / "wordnet/data.verb").write_text("cut")
    with pytest.raises(EngineMissingError, match="WordNet is damaged"):
        load_wordnet(ModelCache(offline=True, folder=models.folder))
    assert load_wordnet(models).synonyms("buy", "verb") == ["purchase"]


@pytest.mark.parametrize("member", ["wordnet", "wordnet.zip"])
def test_a_conda_channel_is_the_second_source(served, tmp_path, member):
    zipped_wordnet(tmp_path)
    package = io.BytesIO()
    with tarfile.open(fileobj=package, mode="w:bz2") as archive:
        archive.add(tmp_path / "source" / member, f"nltk_data/corpora/{member}")
    name = "nltk_data-2022.1-0.tar.bz2"
    record = {"name": "nltk_data", "version": "2022.1", "build": "0", "build_number": 0}
    (served / "linux-64" / name).write_bytes(package.getvalue())
    (served / "linux-64/repodata.json").write_text(json.dumps({"packages": {name: record}}))
    words = load_wordnet(ModelCache(folder=tmp_path / "models"))
    assert words.synonyms("quickly", "adv") == ["rapidly"]


def test_a_failed_download_says_what_to_do_and_leaves_nothing(served, tmp_path):
    models = ModelCache(folder=tmp_path / "models")
    with pytest.raises(EngineMissingError, match=r"no package matches.*wordnet-base"):
        load_wordnet(models)
    assert find_wordnet(models) is None


def test_a_damaged_copy_is_named(tmp_path):
    (write_wordnet(tmp_path) / "data.noun").write_text("")
    with pytest.raises(EngineMissingError, match="damaged"):
        WordNet(tmp_path).senses("shop", "noun")
