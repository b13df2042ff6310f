"""The four prompts of Guglielmi et al.: basic, few-shot, contextual, and full, which is both."""

from collections.abc import Iterator, Sequence

from skillsleuth.corpora import load
from skillsleuth.language.text import tidy
from skillsleuth.model.interaction import SLOT_REFERENCE
from skillsleuth.model.phrasing import Seed

MOST_SAMPLES = 8
LONGEST_DESCRIPTION = 600


def prompt_for(seed: Seed, style: str) -> str:
    parts = [
        *(_context(seed) if style in ("contextual", "full") else ()),
        *([load.entry("phrasing/llm", "example")] if style in ("few-shot", "full") else ()),
        " ".join(_task(seed)),
    ]
    return "\n\n".join(parts)


def _context(seed: Seed) -> Iterator[str]:
    setting = "You are writing test inputs for a voice app or chatbot."
    if seed.about:
        setting += f' It is described like this: "{tidy(seed.about)[:LONGEST_DESCRIPTION]}"'
    if seed.intent:
        setting += f" People say the sentence below to reach its feature {seed.intent}."
    yield setting
    if seed.siblings:
        yield _listed("These reach the same feature:", seed.siblings)
    if seed.rivals:
        yield _listed("These reach other features, so write nothing that means them:", seed.rivals)


def _listed(heading: str, samples: Sequence[str]) -> str:
    """A long list is sampled from end to end, since neighbours tend to be alike."""
    step = max(1, len(samples) // MOST_SAMPLES)
    return "\n".join([heading, *map(tidy, samples[::step][:MOST_SAMPLES])])


def _task(seed: Seed) -> Iterator[str]:
    yield f'Write as many other ways as you can to say "{tidy(seed.text)}".'
    yield "Each must ask for exactly the same thing."
    for slot in dict.fromkeys(SLOT_REFERENCE.findall(seed.text)):
        example = f' such as "{seed.values[slot]}"' if slot in seed.values else ""
        yield f"{{{slot}}} stands for words{example}: keep it in each, braces and all."
    yield "Put one on each line, and write nothing else."
