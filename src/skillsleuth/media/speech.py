"""The speech engines. Each is loaded through `Engines.load`, and turns samples into words."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from skillsleuth.language.identify import written_words
from skillsleuth.language.text import words
from skillsleuth.media.content import MediaText, UnreadableMediaError
from skillsleuth.media.decoding import SAMPLE_RATE, Samples
from skillsleuth.media.languages import reads
from skillsleuth.media.whisper_model import WHISPER, whisper_folder
from skillsleuth.model.errors import missing_extra
from skillsleuth.net.models import ModelCache

if TYPE_CHECKING:
    from faster_whisper.transcribe import Segment

MIN_VOICED_MS = 250
MAX_NO_SPEECH_PROBABILITY = 0.6
MIN_OTHER_LANGUAGE_PROBABILITY = 0.8
MIN_MEAN_LOG_PROBABILITY = -0.7
MAX_DOUBTED_WORDS = 3
MAX_COMPRESSION_RATIO = 2.4  # beyond it, Whisper is repeating itself

_VOWEL_SOUNDS = frozenset({"ah", "hey", "hmm", "huh", "mm", "oh", "ooh", "uh", "um", "whew", "you"})


def voiced(samples: Samples) -> Samples:
    """The stretches in which someone speaks. Both engines invent words for music and silence."""
    from faster_whisper.vad import VadOptions, get_speech_timestamps

    options = VadOptions(min_speech_duration_ms=MIN_VOICED_MS)
    stretches = get_speech_timestamps(_scaled(samples), options)
    return np.concatenate([samples[:0], *(samples[s["start"] : s["end"]] for s in stretches)])


def has_words(transcript: str) -> bool:
    """False for the lone "oh" that an engine hears in a held note."""
    return not _VOWEL_SOUNDS.issuperset(words(transcript))


class Whisper:
    def __init__(self, models: ModelCache) -> None:
        from faster_whisper import WhisperModel

        self._model = models.load(
            WHISPER.repository,
            lambda thorough: whisper_folder(models, thorough),
            lambda folder: WhisperModel(str(folder), device="cpu", compute_type="int8"),
        )
        self._first_window: object = None
        self._model.encode = self._encode

    def transcribe(self, samples: Samples, language: str) -> MediaText:
        """In the given language, unless the clip is plainly in another."""
        is_known = language in self._model.supported_languages
        segments = self._segments(samples, language if is_known else None)
        token, probability = self._model.model.detect_language(self._first_window)[0][0]
        spoken = token.strip("<|>")
        if is_known and spoken != language and probability >= MIN_OTHER_LANGUAGE_PROBABILITY:
            language, segments = spoken, self._segments(samples, spoken)
        # Some music passes for a voice. Whisper then doubts that anyone speaks, yet is sure of
        # its "thank you, thank you".
        kept = [each for each in segments if each.no_speech_prob <= MAX_NO_SPEECH_PROBABILITY]
        text = " ".join(each.text.strip() for each in kept)
        if _is_unclear(segments):
            return MediaText(text, "the speech is too unclear to be sure of its words")
        if segments and not reads("whisper", language):
            return MediaText(text, f"Whisper is not reliable in this language ({language})")
        return MediaText(text)

    def _segments(self, samples: Samples, language: str | None) -> list["Segment"]:
        self._first_window = None
        segments, _ = self._model.transcribe(
            _scaled(samples),
            language=language,
            temperature=0,  # its fallback samples at random, and one file must give one text
            condition_on_previous_text=False,
            no_speech_threshold=None,
        )
        return list(segments)

    def _encode(self, features: NDArray[np.float32]) -> object:
        """Keeps the first result, from which the language is told at almost no further cost."""
        encoded = type(self._model).encode(self._model, features)
        if self._first_window is None:
            self._first_window = encoded
        return encoded


def _is_unclear(segments: Sequence["Segment"]) -> bool:
    """A word or two always scores badly, and so do the few that are invented for music."""
    doubted = (
        each.text
        for each in segments
        if each.avg_logprob < MIN_MEAN_LOG_PROBABILITY
        or each.no_speech_prob > MAX_NO_SPEECH_PROBABILITY
    )
    is_stuck = any(
        each.compression_ratio > MAX_COMPRESSION_RATIO
        and each.no_speech_prob <= MAX_NO_SPEECH_PROBABILITY
        for each in segments
    )
    return is_stuck or len({*written_words(" ".join(doubted).lower())}) > MAX_DOUBTED_WORDS


class Sphinx:
    def __init__(self, _: ModelCache) -> None:
        try:
            import pocketsphinx  # noqa: F401 - SpeechRecognition would miss it only later
            import speech_recognition
        except ImportError as error:
            raise missing_extra("PocketSphinx", "sphinx") from error
        self._library = speech_recognition

    def transcribe(self, samples: Samples, language: str) -> MediaText:
        if not reads("sphinx", language):
            raise UnreadableMediaError("PocketSphinx understands English only")
        audio = self._library.AudioData(samples.tobytes(), SAMPLE_RATE, samples.itemsize)
        try:
            return MediaText(self._library.Recognizer().recognize_sphinx(audio))
        except self._library.UnknownValueError:
            return MediaText()


SPEECH_ENGINES: Mapping[str, Callable[[ModelCache], Whisper | Sphinx]] = {
    "whisper": Whisper,
    "sphinx": Sphinx,
}


def _scaled(samples: Samples) -> NDArray[np.float32]:
    return samples.astype(np.float32) / np.float32(2**15)
