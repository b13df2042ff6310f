import io
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image

from skillsleuth.media.decoding import decode_audio
from skillsleuth.media.evidence_media import MAX_SIDE, exhibit
from skillsleuth.media.reader import MediaReader
from skillsleuth.model.finding import Evidence, Exhibit, Verdict
from skillsleuth.model.rules import RuleSettings
from skillsleuth.model.turn import Part, Source, Turn
from skillsleuth.storage import Store
from tests.support.rechecks import judge_all
from tests.support.results import dialogue, report

ASSETS = Path(__file__).parents[2] / "examples/story-time/assets"
CASTLE = Evidence(Source.IMAGE, "", url="https://cdn.example.com/castle.png")


def test_a_copy_is_small_and_holds_nothing_but_the_picture():
    file = io.BytesIO()
    Image.new("RGB", (3000, 1500), "red").save(file, "JPEG", comment=b"<script>")
    copy = exhibit(Source.IMAGE, "big", file.getvalue()).content
    assert Image.open(io.BytesIO(copy)).size == (MAX_SIDE, MAX_SIDE // 2)
    assert b"<script>" not in copy


def test_a_copy_of_a_clip_is_as_long_as_the_clip():
    clip = (ASSETS / "owl-question.mp3").read_bytes()
    copy = exhibit(Source.AUDIO, "owl", clip).content
    assert len(decode_audio(copy)[0]) == pytest.approx(len(decode_audio(clip)[0]), rel=0.05)


def test_only_evidence_that_was_read_and_fits_is_kept(engines, monkeypatch):
    media = MediaReader(engines, None, assets=ASSETS, ocr="tesseract")
    assert media.exhibits([CASTLE]) == ()
    media.read(Part(CASTLE.source, url=CASTLE.url))
    assert media.exhibits([]) == ()
    assert [copy.url for copy in media.exhibits([CASTLE, CASTLE])] == [CASTLE.url]
    monkeypatch.setattr("skillsleuth.model.limits.MAX_EXHIBIT_BYTES", 1000)
    assert media.exhibits([CASTLE]) == ()


def test_copies_outlast_a_recheck(tmp_path):
    url = "\0\ud83d" + "long" * 500
    steps = dialogue(Turn("open", (Part(Source.IMAGE, url=url),)))
    audit = replace(report(steps=steps), exhibits=(Exhibit(url, "image/jpeg", b"\xff\0"),))
    with Store.open(tmp_path / "kept.db") as store:
        run = store.start_run("audit")
        store.save(run, audit, RuleSettings())
        judge_all(store, run, Verdict(checked=("a",)))
        assert list(store.reports()) == [replace(audit, verdict=Verdict(checked=("a",)))]
