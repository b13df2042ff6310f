import base64
import io
import wave
from dataclasses import replace
from functools import partial
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from skillsleuth.language.engines import Engines
from skillsleuth.language.text import words
from skillsleuth.media.cache import MediaTextCache
from skillsleuth.media.content import Download, MediaText
from skillsleuth.media.decoding import SAMPLE_RATE, decode_audio
from skillsleuth.media.reader import MediaReader
from skillsleuth.media.speech import has_words
from skillsleuth.model.errors import InputError
from skillsleuth.model.turn import AudioEncoding, Part, Source
from skillsleuth.net.client import HttpClient
from skillsleuth.net.models import ModelCache
from tests.support.web import endless, page, serve

ASSETS = Path(__file__).parents[2] / "examples/story-time/assets"
FILES = Path(__file__).parent / "files"
SPEECH = (FILES / "phone-number.mp3").read_bytes()
SPOKEN = words("Welcome back. Please tell me your phone number.")
CDN = "https://cdn.example.com/v2"


@pytest.fixture(scope="module", autouse=True)
def empty_cache(engines, tmp_path_factory):
    """Texts go to a fresh folder; `engines` has already found the usual one for models."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SKILLSLEUTH_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def no_models(tmp_path):
    return Engines(ModelCache(offline=True, folder=tmp_path / "models"))


@pytest.fixture
def site():
    with serve() as site:
        yield site


@pytest.fixture
def reader(engines, site):
    with HttpClient(allowed_hosts=[site.host]) as client:
        yield MediaReader(engines, client, ocr="tesseract")


@pytest.fixture
def sphinx_reader(engines, site):
    with HttpClient(allowed_hosts=[site.host]) as client:
        yield MediaReader(engines, client, speech="sphinx")


def audio(url):
    return Part(Source.AUDIO, url=url)


def image(url):
    return Part(Source.IMAGE, url=url)


def inline(content):
    return "data:;base64," + base64.b64encode(content).decode()


def wav(signal):
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        writer.writeframes((signal * 20_000).astype("<i2").tobytes())
    return file.getvalue()


def tune():
    time = np.arange(SAMPLE_RATE // 3) / SAMPLE_RATE
    notes = [262, 330, 392, 523, 440, 349, 294, 392] * 3
    return np.concatenate(
        [
            np.exp(-4 * time) * sum(np.sin(2 * np.pi * n * k * time) / 2**k for k in (1, 2, 3))
            for n in notes
        ]
    )


def png(picture):
    file = io.BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()


def sign(text, ink="black", paper="white"):
    picture = Image.new("RGBA", (500, 100), paper)
    ImageDraw.Draw(picture).text((20, 25), text, ink, ImageFont.load_default(40))
    return png(picture)


# Dark and light, on a clear background. Two tests use them, and each is read once.
LETTERING = {
    text: partial(sign, text, ink, (0, 0, 0, 0))
    for text, ink in (("Outer sign", "black"), ("Inner sign", "white"))
}


def test_each_speech_engine_hears_the_owl_once(site, reader, no_models):
    """A missing engine is reported and not remembered. What was heard is, by the file's bytes."""
    asset = audio(f"{CDN}/owl-question.mp3?signature=1")
    lacking = partial(MediaReader, no_models, None, assets=ASSETS)
    assert "not downloaded yet" in lacking().read(asset).unread

    fetched = audio(site.add("/a.mp3", page((ASSETS / "owl-question.mp3").read_bytes())))
    whisper = reader.read(fetched)
    assert (reader.read(fetched), len(site.requests)) == (whisper, 1)
    assert lacking().read(asset).text == whisper.text

    sphinx = lacking(speech="sphinx").read(asset)
    assert sphinx.text == " ".join(words(sphinx.text)) != whisper.text
    for part in (whisper, sphinx):
        assert (words(part.text)[-4:], part.unread) == (["how", "old", "are", "you"], "")


@pytest.mark.parametrize("ocr", ["rapidocr", "tesseract"])
def test_both_ocr_engines_read_the_castle(engines, ocr):
    part = MediaReader(engines, None, assets=ASSETS, ocr=ocr).read(image(f"{CDN}/castle.png"))
    assert (part.text, part.unread) == ("More stories at www.moonbeam-tales.example.com", "")


@pytest.mark.parametrize("ocr", ["rapidocr", "tesseract"])
def test_a_picture_without_words_has_no_text(engines, ocr):
    scenery = Image.open(ASSETS / "castle.png").crop((350, 80, 850, 660))
    part = image(inline(png(scenery)))
    assert MediaReader(engines, None, ocr=ocr).read(part) == part


@pytest.mark.parametrize("loudness", [0, 1], ids=["silence", "noise"])
def test_without_a_voice_no_model_is_needed(no_models, loudness):
    part = audio(inline(wav(loudness * np.random.default_rng(0).uniform(-1, 1, SAMPLE_RATE * 3))))
    encoding = AudioEncoding("pcm_s16le", 256, SAMPLE_RATE, 3)
    assert MediaReader(no_models, None).read(part) == replace(part, encoding=encoding)


def test_the_encoding_is_recorded_even_without_a_speech_model(no_models):
    encoding = MediaReader(no_models, None).read(audio(inline(SPEECH))).encoding
    assert (encoding.codec, encoding.kbps, encoding.hertz) == ("mp3", 48, 22_050)


def test_whisper_invents_no_words_even_for_music_that_is_taken_for_a_voice(reader, monkeypatch):
    monkeypatch.setattr("skillsleuth.media.reader.voiced", lambda samples: samples)
    part = audio(inline(wav(tune()[: SAMPLE_RATE * 2])))
    assert replace(reader.read(part), encoding=None) == part


def test_a_lone_vowel_is_not_a_transcript():
    assert not has_words("Oh, oh...")
    assert has_words("Oh, who are you?")


def test_junk_inside_an_mp3_is_skipped():
    samples, cut = decode_audio(SPEECH + b"APETAGEX" + bytes(500) + SPEECH[-5000:])
    assert len(samples) > len(decode_audio(SPEECH)[0])
    assert not cut


def test_a_silent_host_is_waited_for_once(site, reader, monkeypatch):
    monkeypatch.setattr("skillsleuth.model.limits.MEDIA_SECONDS", 0.5)
    for path in ("/1.png", "/2.png"):
        url = site.add(path, endless(b"", 0.05, opening=b""))
        assert "did not answer" in reader.read(image(url)).unread
    assert "/2.png" not in [request.path for request in site.requests]


def test_speech_is_heard_over_music(reader):
    music, speech = tune() * 0.15, decode_audio(SPEECH)[0] / 2**15
    music[SAMPLE_RATE * 2 :][: len(speech)] += speech
    assert words(reader.read(audio(inline(wav(music)))).text) == SPOKEN


@pytest.mark.parametrize("text", LETTERING)
def test_lettering_on_a_clear_background_is_read(reader, text):
    assert reader.read(image(inline(LETTERING[text]()))).text == text


def test_a_damaged_cache_entry_is_read_again(engines, tmp_path, monkeypatch):
    monkeypatch.setenv("SKILLSLEUTH_CACHE", str(tmp_path))
    part, texts = image(inline(sign("Hello there"))), MediaTextCache(tmp_path / "media")
    texts.put(texts.key(Download(sign("Hello there")), "tesseract", "en"), MediaText("Kept"))
    assert MediaReader(engines, None, ocr="tesseract").read(part).text == "Kept"
    (entry,) = (tmp_path / "media").iterdir()
    entry.write_text("{")
    assert MediaReader(engines, None, ocr="tesseract").read(part).text == "Hello there"


def test_an_endless_stream_is_cut_and_says_so(site, sphinx_reader, monkeypatch):
    monkeypatch.setattr("skillsleuth.model.limits.MAX_AUDIO_SECONDS", 4)
    part = sphinx_reader.read(audio(site.add("/live", endless(SPEECH))))
    assert words(part.text)[: len(SPOKEN)] == SPOKEN
    assert part.unread == "cut after the first 4 s"


def test_playlists_lead_to_their_audio(site, sphinx_reader):
    stream = io.BytesIO()
    with av.open(io.BytesIO(SPEECH)) as source, av.open(stream, "w", "mpegts") as target:
        track = target.add_stream("aac", rate=22050, layout="mono")
        for frame in [*source.decode(audio=0), None]:
            target.mux(track.encode(frame))
    half = len(stream.getvalue()) // 376 * 188
    site.add("/hls/1.ts", page(stream.getvalue()[:half]))
    site.add("/hls/2.ts", page(stream.getvalue()[half:]))
    live = site.add("/hls/live.m3u8", page("#EXTM3U\n#EXT-X-TARGETDURATION:2\n1.ts\n2.ts\n"))
    part = sphinx_reader.read(audio(site.add("/radio.pls", page(f"[playlist]\nFile1={live}\n"))))
    assert words(part.text) == SPOKEN
    assert part.unread.startswith("cut after")


@pytest.mark.parametrize("form", ["#EXTM3U\n{}\n", "ffconcat version 1.0\nfile '{}'\n"])
def test_a_playlist_cannot_reach_a_private_address(site, reader, form):
    with serve() as inner:
        playlist = form.format(inner.add("/a.mp3", page(SPEECH)))
        assert reader.read(audio(site.add("/list", page(playlist)))).unread
        assert not inner.requests


BAD_FILES = {
    "HTTP 404": (audio, page(status=404)),
    "not audio": (audio, page("<html>Sign in</html>")),
    "is not audio": (audio, page(b"")),
    "leads to no audio": (audio, page("#EXTM3U\nfile\n")),
    "not a whole PNG": (image, page(sign("Hello")[:300])),
    "million pixels": (image, page(png(Image.new("1", (7000, 7000))))),
    "too large": (image, endless(bytes(2**16))),
}


@pytest.mark.parametrize("reason", BAD_FILES)
def test_a_bad_file_is_unread_with_a_reason(site, reader, reason):
    kind, respond = BAD_FILES[reason]
    part = reader.read(kind(site.add("/file", respond)))
    assert (part.text, reason in part.unread) == ("", True)
    assert part.is_missing is (reason == "HTTP 404")


def test_nothing_is_fetched_without_a_client_or_from_a_private_address(engines, site):
    part = audio(site.add("/a.mp3", page(SPEECH)))
    assert "--no-fetch" in MediaReader(engines, None).read(part).unread
    assert "private address" in MediaReader(engines, HttpClient()).read(part).unread
    assert not site.requests


def test_other_parts_pass_unchanged(no_models):
    effect = audio("soundbank://soundlibrary/animals/amzn_sfx_bird_forest_01")
    for part in (effect, Part(Source.SPEECH, "Hello"), Part(Source.AUDIO, "A caption")):
        assert MediaReader(no_models, None).read(part) == part


def test_an_invented_address_is_not_fetched(no_models):
    part = MediaReader(no_models, None).read(audio("https://sample.invalid/sample.mp3"))
    assert "invented" in part.unread


def test_a_language_that_an_engine_lacks_is_unread(engines):
    reader = MediaReader(engines, None, speech="sphinx", language="hi")
    assert "English only" in reader.read(audio(inline(SPEECH))).unread
    part = reader.read(image(inline(sign("Hello"))))
    assert (part.text, "script" in part.unread) == ("Hello", True)


@pytest.mark.parametrize("ocr", ["rapidocr", "tesseract"])
def test_a_script_that_the_locale_did_not_foretell_is_unread(engines, ocr):
    part = image(inline((FILES / "arabic.png").read_bytes()))
    assert "another script" in MediaReader(engines, None, ocr=ocr).read(part).unread


def test_speech_is_heard_in_the_language_of_the_locale(engines):
    part = audio(inline((FILES / "full-name-es.mp3").read_bytes()))
    heard = MediaReader(engines, None, language="es").read(part)
    assert (words(heard.text)[-3:], heard.unread) == (["tu", "nombre", "completo"], "")


def test_a_clip_in_another_language_is_heard_in_its_own(engines):
    heard = MediaReader(engines, None, language="hi").read(audio(inline(SPEECH)))
    assert (words(heard.text), heard.unread) == (SPOKEN, "")


def test_where_whisper_is_not_relied_on_its_words_are_kept_but_unchecked(engines, monkeypatch):
    monkeypatch.setattr("skillsleuth.media.speech.reads", lambda *_: False)
    heard = MediaReader(engines, None).read(audio(inline(SPEECH + bytes(1))))
    assert (words(heard.text), "not reliable" in heard.unread) == (SPOKEN, True)


def test_a_voice_that_cannot_be_made_out_is_unread(engines):
    backwards = decode_audio(SPEECH)[0][::-1] / 2**15
    assert "unclear" in MediaReader(engines, None).read(audio(inline(wav(backwards)))).unread


def test_assets_match_the_longest_tail_and_stay_in_their_folder(engines, tmp_path):
    assets = tmp_path / "assets"
    (assets / "en").mkdir(parents=True)
    (assets / "my sign.png").write_bytes(LETTERING["Outer sign"]())
    (assets / "en/my sign.png").write_bytes(LETTERING["Inner sign"]())
    (tmp_path / "secret.png").write_bytes(sign("Secret"))
    (assets / "link.png").symlink_to(tmp_path / "secret.png")
    reader = MediaReader(engines, None, assets=assets, ocr="tesseract")
    assert reader.read(image(f"{CDN}/en/my%20sign.png")).text == "Inner sign"
    assert reader.read(image(f"{CDN}/de/my+sign.png")).text == "Outer sign"
    escapes = ["../secret.png", "..%2Fsecret.png", "link.png", f"{tmp_path}/secret.png", "%00"]
    for path in escapes:
        assert "the assets folder, and not" in reader.read(image(f"{CDN}/{path}")).unread


def test_wrong_options_name_the_choices(engines, tmp_path):
    with pytest.raises(InputError, match="choose whisper or sphinx"):
        MediaReader(engines, None, speech="siri")
    with pytest.raises(InputError, match="no such folder"):
        MediaReader(engines, None, assets=tmp_path / "missing")


def test_an_animation_is_read_in_part_and_says_so(engines, tmp_path):
    first, second = (Image.new("RGB", (64, 64), colour) for colour in ("white", "black"))
    first.save(tmp_path / "still.gif")
    first.save(tmp_path / "moving.gif", save_all=True, append_images=[second])
    reader = MediaReader(engines, None, assets=tmp_path)
    still, moving = (
        reader.read(Part(Source.IMAGE, url=f"{CDN}/{name}.gif")) for name in ("still", "moving")
    )
    assert (still.unread, moving.unread) == ("", "cut after the first frame")
