"""The OCR engines. Each is loaded through `Engines.load`, and turns a picture into lines."""

import re
import shutil
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from skillsleuth.corpora.packs import DEFAULT_LANGUAGE
from skillsleuth.language.scripts import UNSPACED
from skillsleuth.media.content import UnreadableMediaError
from skillsleuth.media.languages import reads, tesseract_data
from skillsleuth.model import limits
from skillsleuth.model.errors import EngineMissingError, missing_extra
from skillsleuth.net.models import ModelCache, allowed_threads

if TYPE_CHECKING:
    from PIL.Image import Image

RAPIDOCR_MIN_SCORE = 0.7
TESSERACT_MIN_CONFIDENCE = 50
TESSERACT_MAX_DOUBTED_LETTERS = 5
_MAX_ASPECT = 4
_LEAST_LINE_ASPECT = 3  # a squarer patch that cannot be read is more likely part of the picture
_GAP = re.compile(f"(?<=[{UNSPACED}]) (?=[{UNSPACED}])")
_ILLEGIBLE = "some of its lettering could not be read, and may be in another script"

# As a page, then as scattered text on an uneven background: each finds captions the other misses.
_TESSERACT_PASSES = ("--psm 3", "--psm 11 -c thresholding_method=2")


class Lettering(NamedTuple):
    """`unread` says why there may be more."""

    lines: list[str]
    unread: str = ""


class RapidOcr:
    def __init__(self, _: ModelCache) -> None:
        try:
            from rapidocr import RapidOCR

            settings = {
                "Global.log_level": "critical",
                "EngineConfig.onnxruntime.intra_op_num_threads": allowed_threads(),
            }
            self._engine = RapidOCR(params=settings)
        except ImportError as error:
            raise EngineMissingError(
                f"RapidOCR does not load ({error}); on a server without libGL, "
                "replace opencv-python with opencv-python-headless"
            ) from error

    def read(self, picture: "Image", language: str) -> Lettering:
        # Step by step, since its one call leaves out the lines that it found and could not read.
        prepared = self._engine.preprocess_img(self._engine.load_img(_padded(picture)))
        found, _, read, _ = self._engine.run_ocr_steps(*prepared)
        if not read.txts:
            return Lettering([])
        lines, unread = [], ""
        for box, text, score in zip(found.boxes, read.txts, read.scores, strict=True):
            width, height = np.ptp(box, axis=0)
            is_sure = score >= RAPIDOCR_MIN_SCORE
            if is_sure:
                lines.append(text)
            # In a script that it lacks, it may be sure of one stray character.
            letters = len(text.replace(" ", "")) if is_sure else 0
            if width > _LEAST_LINE_ASPECT * height * max(letters, 1):
                unread = _ILLEGIBLE
        if not reads("rapidocr", language):
            unread = "RapidOCR cannot read this language's script; try --ocr tesseract"
        return Lettering(lines, unread)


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

    def read(self, picture: "Image", language: str) -> Lettering:
        # Links are in Latin letters, whatever the language.
        wanted = dict.fromkeys(filter(None, map(tesseract_data, (language, DEFAULT_LANGUAGE))))
        if lacking := [name for name in wanted if name not in self._languages]:
            raise UnreadableMediaError(
                f"Tesseract lacks the language; install tesseract-ocr-{lacking[0]}"
            )
        passes = (self._lines(picture, "+".join(wanted), each) for each in _TESSERACT_PASSES)
        best = max(passes, key=lambda found: sum(len(x) for x in found.lines if len(x) > 3))
        if not reads("tesseract", language):
            return Lettering(best.lines, "Tesseract was not set up for this language's script")
        return best

    def _lines(self, picture: "Image", language: str, options: str) -> Lettering:
        table = self._library.image_to_data(
            picture, language, options, output_type="dict", timeout=limits.TESSERACT_SECONDS
        )
        lines: dict[tuple[int, int], list[str]] = {}
        doubted = 0
        columns = (table[name] for name in ("block_num", "line_num", "conf", "text"))
        for block, line, confidence, word in zip(*columns, strict=True):
            if confidence >= TESSERACT_MIN_CONFIDENCE:
                lines.setdefault((block, line), []).append(str(word))
            else:
                doubted += sum(map(str.isalnum, str(word)))
        unread = _ILLEGIBLE if doubted > TESSERACT_MAX_DOUBTED_LETTERS else ""
        return Lettering([_GAP.sub("", " ".join(words)) for words in lines.values()], unread)


OCR_ENGINES: Mapping[str, Callable[[ModelCache], RapidOcr | Tesseract]] = {
    "rapidocr": RapidOcr,
    "tesseract": Tesseract,
}
