"""The engines that can be chosen. Nothing here loads one."""

from collections.abc import Callable, Mapping

from skillsleuth.media.ocr import RapidOcr, Tesseract
from skillsleuth.media.speech import Sphinx, Whisper
from skillsleuth.net.models import ModelCache

SPEECH_ENGINES: Mapping[str, Callable[[ModelCache], Whisper | Sphinx]] = {
    "whisper": Whisper,
    "sphinx": Sphinx,
}
OCR_ENGINES: Mapping[str, Callable[[ModelCache], RapidOcr | Tesseract]] = {
    "rapidocr": RapidOcr,
    "tesseract": Tesseract,
}
