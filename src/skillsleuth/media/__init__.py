"""Audio and images to text."""

from skillsleuth.media.catalogue import OCR_ENGINES, SPEECH_ENGINES
from skillsleuth.media.reader import MediaReader

__all__ = ["OCR_ENGINES", "SPEECH_ENGINES", "MediaReader"]
