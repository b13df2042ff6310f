"""The speech engines. Each is loaded through `Engines.load`, and turns samples into words."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray

from skillsleuth.language.text import words
from skillsleuth.media.content import UnreadableMediaError
from skillsleuth.media.decoding import SAMPLE_RATE, Samples
from skillsleuth.media.whisper_model import WHISPER, whisper_folder
from skillsleuth.model.errors import missing_extra
from skillsleuth.net.models import ModelCache

MIN_VOICED_MS = 250
MAX_NO_SPEECH_PROBABILITY = 0.6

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

    def transcribe(self, samples: Samples, language: str) -> str:
        segments, _ = self._model.transcribe(
            _scaled(samples),
            language=language if language in self._model.supported_languages else None,
            temperature=0,  # its fallback samples at random, and one file must give one text
            condition_on_previous_text=False,
            # Some music passes for a voice. Whisper then doubts that anyone speaks, yet is sure of
            # its "thank you, thank you": by default that sureness would overrule the doubt.
            no_speech_threshold=MAX_NO_SPEECH_PROBABILITY,
            log_prob_threshold=None,
        )
        return " ".join(segment.text.strip() for segment in segments)


class Sphinx:
    LANGUAGES = frozenset({"en"})

    def __init__(self, _: ModelCache) -> None:
        try:
            import pocketsphinx  # noqa: F401 - SpeechRecognition would miss it only later
            import speech_recognition
        except ImportError as error:
            raise missing_extra("PocketSphinx", "sphinx") from error
        self._library = speech_recognition

    def transcribe(self, samples: Samples, language: str) -> str:
        if language not in self.LANGUAGES:
            raise UnreadableMediaError("PocketSphinx understands English only")
        audio = self._library.AudioData(samples.tobytes(), SAMPLE_RATE, samples.itemsize)
        try:
            return str(self._library.Recognizer().recognize_sphinx(audio))
        except self._library.UnknownValueError:
            return ""


SPEECH_ENGINES: Mapping[str, Callable[[ModelCache], Whisper | Sphinx]] = {
    "whisper": Whisper,
    "sphinx": Sphinx,
}


def _scaled(samples: Samples) -> NDArray[np.float32]:
    return samples.astype(np.float32) / np.float32(2**15)
