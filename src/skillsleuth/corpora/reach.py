"""The wordings that hint at whether a skill got past a blocked call."""

import re

from skillsleuth.corpora import load


def hint(name: str) -> re.Pattern[str]:
    """Any of the alternatives listed under that name."""
    return load.pattern("reach/wording", name, flags=re.NOFLAG)
