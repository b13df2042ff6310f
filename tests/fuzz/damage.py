"""Strategies that damage a good sample. SKILLSLEUTH_FUZZ=20 runs twenty times as many, unseeded."""

import copy
import os
import re

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

_TIMES = int(os.environ.get("SKILLSLEUTH_FUZZ", "0"))
_AWKWARD_TEXT = (
    *("", " ", "\n", "\0", "\ud800", "\u2060", "\ufeff", "é", "٣", "😀", "-1", "0", "1e999"),
    *("..", "../..", "/", "\\", "%", "x" * 300, "9" * 5000, "&#" + "9" * 5000 + ";"),
    *"{}[]()<>|*+?;=.,\"'&$#!",
)
_AWKWARD_VALUES = (None, True, False, 0, -1, 1.5, 10**30, float("nan"), [], {}, [[]], [{}], [None])


def fuzzing(examples):
    return settings(
        max_examples=examples * (_TIMES or 1),
        derandomize=not _TIMES,
        suppress_health_check=list(HealthCheck),
    )


@st.composite
def damaged_text(draw, samples):
    """A sample with a few of its tokens dropped, doubled, moved or replaced."""
    random = draw(st.randoms(use_true_random=True))
    tokens = re.findall(r"\w+|\s+|.", random.choice(samples))
    for _ in range(random.randint(1, 3)):
        at, other = random.randrange(len(tokens)), random.randrange(len(tokens))
        stretch = tokens[other : other + random.randint(1, 6)]
        new = random.choice([[""], stretch, stretch, [random.choice(_AWKWARD_TEXT)]])
        tokens[at : at + random.choice([0, 1, 1, 3])] = new
    return "".join(tokens)


@st.composite
def damaged_json(draw, samples):
    """A sample with a few of its values dropped, swapped or given the wrong type."""
    random = draw(st.randoms(use_true_random=True))
    root = [copy.deepcopy(random.choice(samples))]
    for _ in range(random.randint(1, 3)):
        places = list(_places(root))
        (holder, key), (source, name) = random.choice(places), random.choice(places)
        if isinstance(holder, dict) and random.random() < 0.2:
            del holder[key]
        else:
            kinds = [[source[name]], _AWKWARD_VALUES, _AWKWARD_TEXT]
            holder[key] = copy.deepcopy(random.choice(random.choice(kinds)))
    return root[0]


def _places(holder):
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from _places(holder[key])
