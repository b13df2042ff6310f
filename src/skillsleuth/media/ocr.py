"""The OCR engines. Each is loaded through `Engines.load`, and turns a picture into lines."""

import shutil
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from skillsleuth.media.content import UnreadableMediaError
from skillsleuth.model import limits
from skillsleuth.model.errors import EngineMissingError, missing_extra
from skillsleuth.net.models import ModelCache, allowed_threads

if TYPE_CHECKING:
    from PIL.Image import Image

RAPIDOCR_MIN_SCORE = 0.7
TESSERACT_MIN_CONFIDENCE = 50
_MAX_ASPECT = 4

# The models in RapidOCR's wheel do not cover these languages' scripts.
_OTHER_SCRIPTS = frozenset({"ar", "hi"})
_TESSERACT_LANGUAGES = {
    "ar": "ara", "de": "deu", "en": "eng", "es": "spa", "fr": "fra", "hi": "hin", "it": "ita",
    "ja": "jpn", "nl": "nld", "pt": "por",
}  # fmt: skip
# As a page, then as scattered text on an uneven background: each finds captions the other misses.
_TESSERACT_PASSES = ("--psm 3", "--psm 11 -c thresholding_method=2")


class RapidOcr:
    def __init__(self, _: ModelCache) -> None:
        try:
            from rapidocr import RapidOCR

            settings = {
                "Global.log_level": "critical",
                "Global.text_score": RAPIDOCR_MIN_SCORE,
                "EngineConfig.onnxruntime.intra_op_num_threads": allowed_threads(),
            }
            self._engine = RapidOCR(params=settings)
        except ImportError as error:
            raise EngineMissingError(
                f"RapidOCR does not load ({error}); on a server without libGL, "
                "replace opencv-python with opencv-python-headless"
            ) from error

    def read(self, picture: "Image", language: str) -> list[str]:
        if language in _OTHER_SCRIPTS:
            raise UnreadableMediaError("RapidOCR cannot read this language's script; Tesseract can")
        return list(getattr(self._engine(_padded(picture)), "txts", None) or ())


def _padded(picture: "Image") -> "Image":
    """RapidOCR enlarges a picture until its short side is 736 pixels: a sliver would take GBs."""
    from PIL import Image

    least = max(picture.size) // _MAX_ASPECT
    if min(picture.size) >= least:
        return picture
    size = max(picture.width, least), max(picture.height, least)
    padded = Image.new("RGB", size, picture.getpixel((0, 0)))
    padded.paste(picture, ((size[0] - picture.width) // 2, (size[1] - picture.height) // 2))
    return padded


class Tesseract:
    def __init__(self, _: ModelCache) -> None:
        try:
            import pytesseract
        except ImportError as error:
            raise missing_extra("pytesseract", "tesseract") from error
        if not shutil.which("tesseract"):
            raise EngineMissingError("tesseract is not on the PATH; install tesseract-ocr")
        self._library = pytesseract
        self._languages = pytesseract.get_languages()

    def read(self, picture: "Image", language: str) -> list[str]:
        code = _TESSERACT_LANGUAGES.get(language, "eng")
        if code not in self._languages:
            raise UnreadableMediaError(
                f"Tesseract lacks the language; install tesseract-ocr-{code}"
            )
        passes = (self._lines(picture, code, options) for options in _TESSERACT_PASSES)
        return max(passes, key=lambda lines: sum(len(line) for line in lines if len(line) > 3))

    def _lines(self, picture: "Image", language: str, options: str) -> list[str]:
        table = self._library.image_to_data(
            picture, language, options, output_type="dict", timeout=limits.TESSERACT_SECONDS
        )
        lines: dict[tuple[int, int], list[str]] = {}
        columns = (table[name] for name in ("block_num", "line_num", "conf", "text"))
        for block, line, confidence, word in zip(*columns, strict=True):
            if confidence >= TESSERACT_MIN_CONFIDENCE:
                lines.setdefault((block, line), []).append(str(word))
        return [" ".join(words) for words in lines.values()]


OCR_ENGINES: Mapping[str, Callable[[ModelCache], RapidOcr | Tesseract]] = {
    "rapidocr": RapidOcr,
    "tesseract": Tesseract,
}
