"""Which engines read which language, by the `[media]` table of each pack."""

from skillsleuth.corpora import packs


def reads(engine: str, language: str) -> bool:
    """Well enough that finding nothing means that there is nothing."""
    return engine in _media(language).get("engines", "").split()


def tesseract_data(language: str) -> str:
    """Empty for a language that has no pack."""
    return _media(language).get("tesseract", "")


def _media(language: str) -> dict[str, str]:
    return dict(packs.table(language, "text").get("media", {}))
