import shutil
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

import pytest

from skillsleuth.language import parsing
from skillsleuth.language.engines import Engines
from skillsleuth.language.tagging import load_tagger
from skillsleuth.model.errors import EngineMissingError, InputError
from skillsleuth.net.models import ModelCache


@pytest.fixture
def not_installed(monkeypatch):
    monkeypatch.setattr(parsing, "find_spec", lambda name: None)


def test_spacy_gives_treebank_tags(engines):
    tagged = load_tagger("spacy", engines)("How old are you?")
    assert [tag for _, tag in tagged] == ["WRB", "JJ", "VBP", "PRP", "."]
    assert parsing.has_parser(engines.models)


def test_offline_forbids_the_download(not_installed, tmp_path):
    models = ModelCache(offline=True, folder=tmp_path)
    assert not parsing.has_parser(models)
    with pytest.raises(EngineMissingError, match="without --offline"):
        parsing.load_parser(models)


def test_a_failed_download_leaves_no_model(not_installed, monkeypatch, tmp_path):
    (tmp_path / "empty/noarch").mkdir(parents=True)
    (tmp_path / "empty/noarch/repodata.json").write_text('{"packages": {}}')
    monkeypatch.setattr(parsing, "CHANNEL", (tmp_path / "empty").as_uri())
    models = ModelCache(folder=tmp_path / "models")
    with pytest.raises(EngineMissingError, match=r"no package matches.*spacy download"):
        parsing.load_parser(models)
    assert not parsing.has_parser(models)


@pytest.fixture(scope="module")
def blank_pipeline(tmp_path_factory):
    """The language-neutral one, which has few special cases to load."""
    import spacy

    folder = tmp_path_factory.mktemp("blank")
    spacy.blank("xx").to_disk(folder)
    return folder


@pytest.fixture
def blank_download(not_installed, blank_pipeline, monkeypatch):
    def extract(channel, package, scratch):
        folder = scratch / "package/en_core_web_sm-3.8.0"
        shutil.copytree(blank_pipeline, folder)
        return 7

    monkeypatch.setattr("skillsleuth.net.conda.extract_package", extract)


def test_two_loaders_download_once(blank_download, tmp_path):
    events = []
    models = ModelCache(listener=events.append, folder=tmp_path)
    with ThreadPoolExecutor(2) as pool:
        assert [parser.lang for parser in pool.map(parsing.load_parser, [models] * 2)] == ["xx"] * 2
    assert [event.done_bytes for event in events] == [0, 7]


@pytest.mark.parametrize("has_inventory", [True, False])
def test_a_damaged_copy_is_named_or_mended(blank_download, tmp_path, has_inventory):
    parsing.load_parser(ModelCache(folder=tmp_path))
    folder = tmp_path / "en_core_web_sm"
    (folder / "tokenizer").write_bytes((folder / "tokenizer").read_bytes()[:999])
    if not has_inventory:
        (folder / ".inventory.json").unlink()
    with pytest.raises(EngineMissingError, match=r"en_core_web_sm is damaged.*without --offline"):
        parsing.load_parser(ModelCache(offline=True, folder=tmp_path))
    assert parsing.load_parser(ModelCache(folder=tmp_path)).lang == "xx"


def test_stanza_says_what_it_lacks(tmp_path):
    remedy = "without --offline" if find_spec("stanza") else "--install stanza"
    with pytest.raises(EngineMissingError, match=remedy):
        load_tagger("stanza", Engines(ModelCache(offline=True, folder=tmp_path)))


def test_an_unknown_tagger_is_bad_input():
    with pytest.raises(InputError, match="spacy or stanza"):
        load_tagger("corenlp", Engines(ModelCache()))
