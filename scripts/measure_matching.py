"""How well paraphrases are matched outside English, by words alone and with the embedder.

    .venv/bin/python -m scripts.measure_matching [--misses]

Settings are chosen on every other row. --misses shows only those, so the rest stay held out.
"""

import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from skillsleuth.emulator.nlu import LocalResolver
from skillsleuth.language.engines import Engines
from skillsleuth.model.interaction import DialogContext
from skillsleuth.net.models import ModelCache
from tests.support.spoken_skills import LOCALES, Row, spoken_skill


def tally(resolver: LocalResolver, rows: list[Row], *, shows_misses: bool = False) -> Counter[str]:
    counts: Counter[str] = Counter()
    for row in rows:
        best = next(iter(resolver.resolve(row.text, DialogContext())), None)
        intent, fills = (best.intent, best.slots) if best else (None, ())
        # A listed value is right however it is spelt.
        right = sum(
            fill.name in row.slots
            and (bool(fill.matches) or fill.heard == row.slots[fill.name].lower())
            for fill in fills
        )
        scope = "in" if row.intent else "out"
        counts.update({scope: 1, f"{scope} right": intent == row.intent})
        counts.update({"slots": len(fills) + len(row.slots), "slots right": 2 * right})
        if shows_misses and (intent != row.intent or not right == len(fills) == len(row.slots)):
            heard = {fill.name: fill.heard for fill in fills}
            print(f"  {row.text}: {intent} {heard}, not {row.intent} {row.slots}")
    return counts


def figures(counts: Counter[str]) -> str:
    return "  ".join(f"{counts[f'{of} right'] / counts[of]:.3f}" for of in ("in", "out", "slots"))


def measure(engines: Engines, *, shows_misses: bool = False) -> None:
    everything: Counter[str] = Counter()
    held_out: Counter[str] = Counter()
    for locale in LOCALES:
        model, rows = spoken_skill(locale)
        resolver = LocalResolver(model, engines)
        fitted = tally(resolver, rows[::2], shows_misses=shows_misses)
        unseen = tally(resolver, rows[1::2])
        print(f"{locale:10}{figures(fitted + unseen)}")
        everything += fitted + unseen
        held_out += unseen
    print(f"{'All':10}{figures(everything)}\n{'Held out':10}{figures(held_out)}")


if __name__ == "__main__":
    print("Right intent, falls back, slot F1.\nWords alone")
    with TemporaryDirectory() as empty:
        measure(Engines(ModelCache(offline=True, folder=Path(empty))))
    print("With the embedder")
    measure(Engines(ModelCache()), shows_misses="--misses" in sys.argv)
