"""Gives the audio and image parts of a turn their text."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from skillsleuth.corpora.packs import DEFAULT_LANGUAGE
from skillsleuth.language.engines import Engines
from skillsleuth.language.text import tidy
from skillsleuth.media.cache import MediaTextCache
from skillsleuth.media.content import Download, MediaText, MissingMediaError, UnreadableMediaError
from skillsleuth.media.decoding import (
    SAMPLE_RATE,
    audio_encoding,
    decode_audio,
    decode_image,
    is_animated,
)
from skillsleuth.media.evidence_media import exhibit
from skillsleuth.media.ocr import OCR_ENGINES
from skillsleuth.media.sources import MediaSource
from skillsleuth.media.speech import SPEECH_ENGINES, has_words, voiced
from skillsleuth.model import limits
from skillsleuth.model.errors import InputError, SkillSleuthError
from skillsleuth.model.finding import Evidence, Exhibit
from skillsleuth.model.turn import INVENTED_ADDRESS, INVENTED_HOST, AudioEncoding, Part, Source
from skillsleuth.net.client import HttpClient
from skillsleuth.net.models import cache_folder


class MediaReader:
    """Without a `client` nothing is fetched. `assets` is a folder that stands in for the URLs."""

    def __init__(
        self,
        engines: Engines,
        client: HttpClient | None,
        *,
        assets: Path | None = None,
        speech: str = "whisper",
        ocr: str = "rapidocr",
        language: str = DEFAULT_LANGUAGE,
    ) -> None:
        _check_choice("speech", speech, SPEECH_ENGINES)
        _check_choice("OCR", ocr, OCR_ENGINES)
        if assets is not None and not assets.is_dir():
            raise InputError(f"{assets}: no such folder of assets")
        self._engines = engines
        self._speech, self._ocr, self._language = speech, ocr, language
        self._source = MediaSource(client, assets)
        self._cache = MediaTextCache(cache_folder() / "media")
        self._seen: dict[tuple[Source, str], MediaText] = {}
        self._encodings: dict[str, AudioEncoding | None] = {}
        self._missing: set[str] = set()
        self._held: dict[tuple[Source, str], bytes] = {}

    def read(self, part: Part) -> Part:
        """The part with its `text`, and with `unread` where some is missing. It never raises."""
        is_media = part.source in (Source.AUDIO, Source.IMAGE) and part.url
        if not is_media or part.url.startswith("soundbank://"):  # Amazon's wordless effects
            return part
        if INVENTED_HOST in part.url or part.unread == INVENTED_ADDRESS:
            return replace(part, unread=INVENTED_ADDRESS)
        key = (part.source, part.url)
        if key not in self._seen:
            self._seen[key] = self._attempt(*key)
        found, encoding = self._seen[key], self._encodings.get(part.url)
        part = replace(part, is_missing=part.url in self._missing)
        return replace(part, text=found.text or part.text, unread=found.unread, encoding=encoding)

    def exhibits(self, evidence: Iterable[Evidence]) -> tuple[Exhibit, ...]:
        """Copies of the files that were read and are now evidence, the first given first."""
        copies, room = [], limits.MAX_EXHIBIT_BYTES
        for key in dict.fromkeys((each.source, each.url) for each in evidence):
            if key not in self._held:
                continue
            with suppress(Exception):  # the finding stands without its copy
                copy = exhibit(*key, self._held[key])
                if len(copy.content) <= room:
                    copies.append(copy)
                    room -= len(copy.content)
        return tuple(copies)

    def _attempt(self, source: Source, url: str) -> MediaText:
        engine, read = (
            (self._speech, self._hear) if source is Source.AUDIO else (self._ocr, self._see)
        )
        try:
            download = self._source.load(url)
            if source is Source.AUDIO:
                self._encodings[url] = audio_encoding(download.content)
            key = self._cache.key(download, engine, self._language)
            if (found := self._cache.get(key)) is None:
                found = read(download)
                self._cache.put(key, found)
        except SkillSleuthError as error:
            if isinstance(error, MissingMediaError):
                self._missing.add(url)
            return MediaText(unread=str(error))
        except Exception as error:  # native decoders on a stranger's file must not end the audit
            return MediaText(unread=f"{engine} failed: {type(error).__name__}: {error}"[:200])
        if found.text and sum(map(len, self._held.values())) < limits.MAX_HELD_MEDIA_BYTES:
            self._held[source, url] = download.content
        return found

    def _hear(self, download: Download) -> MediaText:
        samples, goes_on = decode_audio(download.content)
        heard = MediaText()
        if len(speech := voiced(samples)):
            engine = self._engines.load(SPEECH_ENGINES[self._speech])
            heard = engine.transcribe(speech, self._language)
        text = tidy(heard.text) if has_words(heard.text) else ""
        if goes_on or download.cut:
            cut = f"cut after the first {len(samples) / SAMPLE_RATE:.0f} s"
            return MediaText(text, _joined(cut, heard.unread))
        return MediaText(text, heard.unread)

    def _see(self, download: Download) -> MediaText:
        if download.cut:
            raise UnreadableMediaError("the image is too large or too slow to download")
        picture = decode_image(download.content)
        lines, unread = self._engines.load(OCR_ENGINES[self._ocr]).read(picture, self._language)
        # Both engines see a stray letter in windows, stars and the like.
        text = tidy(" ".join(line for line in lines if sum(map(str.isalnum, line)) > 1))
        cut = "cut after the first frame" if is_animated(download.content) else ""
        return MediaText(text, _joined(cut, unread))


def _joined(*reasons: str) -> str:
    return "; ".join(filter(None, reasons))


def _check_choice(kind: str, name: str, choices: Collection[str]) -> None:
    if name not in choices:
        raise InputError(f"no {kind} engine is called {name!r}; choose {' or '.join(choices)}")
