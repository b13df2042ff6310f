"""What each heuristic of the search is worth: it is switched off from outside, one at a time.

This is the `heuristics` part of benchmark_explorer.py. Each skill's main locale is explored with
its lines in sight and as a black box. Nothing is judged, so distinct faults stand in for findings.
"""

import re
from collections import Counter, defaultdict
from contextlib import nullcontext
from dataclasses import replace
from functools import cache, partial
from types import SimpleNamespace
from unittest.mock import patch

from skillsleuth.corpora.personas import Persona
from skillsleuth.explorer import expansion, novelty, search
from skillsleuth.explorer.carrying import Carrier
from skillsleuth.explorer.experiments.other_scenarios import OtherScenarios
from skillsleuth.explorer.experiments.walks import Walks
from skillsleuth.explorer.explorer import Explorer, SearchPlan
from skillsleuth.explorer.frontier import ALWAYS, Frontier
from skillsleuth.explorer.memory import Outliner
from skillsleuth.explorer.playouts import Playouts
from skillsleuth.explorer.questions.default import DefaultReader
from skillsleuth.explorer.states import States
from skillsleuth.explorer.tree import SkillTree
from skillsleuth.explorer.untaken import Untaken
from skillsleuth.language.text import words
from skillsleuth.model.action import spelled
from tests.support.skills import ENGINES, transport_for


def returning(owner, name, value):
    return partial(patch.object, owner, name, lambda *_, **__: value)


def without(pattern):
    """Moves are not queued whose kind, or else whose fate, begins so."""

    def push(frontier, entry, push=Frontier.push):
        if not (re.match(pattern, entry.move.kind) or re.match(pattern, str(entry.fate))):
            push(frontier, entry)

    return partial(patch.object, Frontier, "push", push)


def every_option():
    def push(frontier, entry, push=Frontier.push):
        entry.patience = ALWAYS if entry.fate == expansion.OTHER_OPTION else entry.patience
        push(frontier, entry)

    return patch.object(Frontier, "push", push)


def fixed(owner, name, make):
    """The attribute reads as `make` gives it, whatever is written to it."""
    stand_in = property(lambda _: make(), lambda *_: None)
    return partial(patch.object, owner, name, stand_in, create=True)


SWITCHES = {
    "merge by exact memory": fixed(States, "by_memory", dict),
    "modes in the attributes": returning(Outliner, "_outline", ()),
    "split a state": returning(SkillTree, "_leads_apart", False),
    "spare requests whose code has all run": returning(Untaken, "lies_ahead", True),
    "limit the supply of text": partial(patch.object, novelty, "_DRAWN_SUPPLY", 2500),
    "spare options that make no difference": every_option,
    "help and stop in many states": partial(patch.object, expansion, "_AT_EXITS", 2),
    "answer at a merged node": without(r"\('again', True"),
    "answer a known question in a new state": without(r"\('again', False"),
    "say again what was news": without("further"),
    "return after each ending": without("return$"),
    "carry values": returning(Carrier, "_values", ()),
    "repeat a request": without("repeat$"),
    "play: bisect": without("bisect"),
    "play: keep to a side": without("side "),
    "play: win by the words": without("win$"),
    "play: answers from the attributes": returning(Playouts, "_hints", {}),
    "play: replies that led on": fixed(Playouts, "_led_on", dict),
    "play: first option": without("first$"),
    "play: other options": without(r"option \d|last$"),
    "play: at random": without(r"random \d"),
    "play: today's date": without("today$"),
    "help wherever it differs": returning(search.Search, "_exit_varies", False),
    "walk through every place": returning(Walks, "trials", ()),
    "other scenarios": returning(OtherScenarios, "trials", ()),
    "doubtful moves": partial(patch.multiple, search, _DULL_TURNS=0, _DULL_TURNS_WITHOUT_LINES=0),
}


class Remembering:
    """Asks the skill only what it has not been asked. That is sound only if its snapshots are."""

    def __init__(self, inner):
        self.capabilities = inner.capabilities
        self.code = inner.code
        self.roots = {}
        for scenario in inner.capabilities.scenarios:
            self.device = inner.open(scenario)
            self.roots[scenario] = {}, self.device.snapshot()

    def open(self, scenario):
        self.at = self.roots[scenario]
        return self

    def snapshot(self):
        return self.at

    def restore(self, snapshot):
        self.at = snapshot

    def say(self, action):
        known, user = self.at
        if spelled(action) not in known:
            self.device.restore(user)
            known[spelled(action)] = self.device.say(action), ({}, self.device.snapshot())
        turn, self.at = known[spelled(action)]
        self.code.reached |= turn.ran
        return turn


def weigh(folder, switches):
    """By switch and by whether it is a black box: lines, words and faults lost, and turns saved."""
    reader = SimpleNamespace(understand=cache(DefaultReader(ENGINES, Persona()).understand))
    with transport_for(folder, no_fetch=True) as inner:
        transport, on_loading = Remembering(inner), set(inner.code.reached)

        def explore(switch, black_box):
            transport.code = code = replace(inner.code, reached=set(on_loading))
            skill, plan = inner.deployment.envelopes.skill, SearchPlan(black_box=black_box)
            with switch():
                explorer = Explorer(skill, transport, reader, plan, Persona(), code=code)
                explorer.explore()
            turns = [step.turn for step in explorer.steps()]
            said = {word for turn in turns for word in words(turn.said)}
            heard = {word for turn in turns for part in turn.parts for word in words(part.text)}
            return Counter(
                lines=len({(code.marks[m].file, code.marks[m].line) for m in code.reached}),
                words=sum(word.isalpha() for word in heard - said),
                faults=len({(f.code, f.location) for turn in turns for f in turn.faults}),
                turns=explorer.coverage().turns,
            )

        for black_box in (False, True):
            whole = explore(nullcontext, black_box)
            yield "with all of them", black_box, whole
            for name, switch in switches.items():
                loss = whole.copy()
                loss.subtract(explore(switch, black_box))
                yield name, black_box, loss


def compare_heuristics(folders, only=""):
    switches = {name: switch for name, switch in SWITCHES.items() if re.search(only, name)}
    totals = defaultdict(lambda: (Counter(), Counter()))
    for folder in folders:
        for name, black_box, figures in weigh(folder, switches):
            totals[name][black_box].update(figures)
    columns = ("lines", "words", "faults", "turns")
    print("What is lost without each, and the turns that are saved; then the same in a black box")
    print(f"{'':40}" + "".join(f"{column:>7}" for column in columns * 2))
    for name, both in totals.items():
        print(f"{name:40}" + "".join(f"{each[column]:7}" for each in both for column in columns))
