"""Audio and images to text."""

from skillsleuth.media.reader import MediaReader

__all__ = ["MediaReader"]
