"""Turns that each strategy needs on generated skills, and the emulator's speed beside a peer's.

    .venv/bin/python scripts/benchmark_explorer.py [strategies|speed] [--skills N]
    .venv/bin/python scripts/benchmark_explorer.py heuristics FOLDER... [--only PATTERN]

Needs the development set-up that scripts/test makes, and Node.
"""

import argparse
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from scripts.benchmark_heuristics import Remembering, compare_heuristics  # noqa: E402
from skillsleuth.corpora.personas import Persona  # noqa: E402
from skillsleuth.emulator.hosts.node.interpreter import find_node  # noqa: E402
from skillsleuth.emulator.hosts.sandbox import confine  # noqa: E402
from skillsleuth.emulator.hosts.variables import skill_variables  # noqa: E402
from skillsleuth.explorer.explorer import Explorer, SearchPlan, Strategy  # noqa: E402
from skillsleuth.explorer.questions.default import DefaultReader  # noqa: E402
from skillsleuth.explorer.questions.paper import PaperReader  # noqa: E402
from skillsleuth.files.quick_start import start_quickly  # noqa: E402
from skillsleuth.listings.folder import SkillFolder  # noqa: E402
from skillsleuth.model.scenario import Scenario  # noqa: E402
from tests.support.generated import generate_scenes, write_generated  # noqa: E402
from tests.support.skills import ENGINES, transport_for  # noqa: E402

TURN_BUDGET = 6000
# The paper's skills had 24 and 40 nodes on average. A pure tree is its best case: nothing merges.
SHAPES = {"trees": 0.0, "a quarter of exits join": 0.25, "half of exits join": 0.5}
# The second shows what the search gains by itself, apart from better replies.
BASELINES = {"--strategy paper": PaperReader, "the paper's search, with our replies": DefaultReader}

# What is said after each launch. pulse-diary reads and writes DynamoDB as it opens.
SESSIONS = {
    "pulse-diary": ["help", "give me a tip", "how do I take a pulse", "help"],
    "tide-tables": ["help", "when is high tide at gull point"],
}
ROUNDS, SESSIONS_A_ROUND = 21, 150
PEER = """
const { VirtualAlexa } = require('virtual-alexa');
// Its own DynamoDB mock crashes on Node 20, so it gets the least that will do: one stored item.
let Item;
const table = require('http').createServer(async (request, response) => {
  Item = (await require('stream/consumers').json(request)).Item ?? Item;
  response.end(JSON.stringify({ Item }));
});
table.unref().listen(0, '127.0.0.1', async () => {
  const endpoint = `http://127.0.0.1:${table.address().port}`;
  require('aws-sdk').config.update({ dynamodb: { endpoint } });
  const [entry, model, session, sessions] = JSON.parse(process.argv[2]);
  const { handler } = await import(entry);
  const alexa = VirtualAlexa.Builder().handler(handler).interactionModelFile(model).create();
  for await (const _ of require('readline').createInterface({ input: process.stdin })) {
    const started = performance.now();
    const said = new Set();
    for (let count = 0; count < sessions; count++) {
      said.add((await alexa.launch()).prompt());
      for (const words of session) said.add((await alexa.utter(words)).prompt());
      await alexa.endSession();
    }
    console.log('round', JSON.stringify([(performance.now() - started) / 1000, [...said]]));
  }
});
"""


@dataclass
class LikeTheConsole:
    """A transport without snapshots, which notes the turn at which each scene is first heard."""

    inner: object
    markers: list
    turns: int = 0
    first_heard: dict = field(default_factory=dict)

    @property
    def capabilities(self):
        return replace(self.inner.capabilities, snapshots=False, sees_intents=False, slow=True)

    def open(self, scenario):
        self.conversation = self.inner.open(scenario)
        return self

    def say(self, words):
        turn = self.conversation.say(words)
        self.turns += 1
        for marker in self.markers:
            if marker in turn.speech:
                self.first_heard.setdefault(marker, self.turns)
        return turn


def discoveries(skill, transport, scenes, strategy, reader):
    """The turn of each scene's discovery, in order, and the turns spent in all."""
    console = LikeTheConsole(transport, [scene.marker for scene in scenes])
    plan = SearchPlan(strategy, black_box=True, turns=TURN_BUDGET)
    Explorer(skill, console, reader(ENGINES, Persona()), plan, Persona()).explore()
    return sorted(console.first_heard.values()), console.turns


def compare_strategies(skills):
    print(f"{skills} skills a shape; black box, no snapshots, depth 7, {TURN_BUDGET} turns at most")
    print("Scenes reached, and turns until the baseline's last scene was matched.")
    measured = {
        shape: [measure(seed, joins) for seed in range(skills)] for shape, joins in SHAPES.items()
    }
    measured["all"] = [row for rows in measured.values() for row in rows]
    for baseline in BASELINES:
        print(f"\nAgainst {baseline}")
        print(f"{'':26}  scenes  default   turns  default  ratio  whole run")
        for shape, rows in measured.items():
            columns = zip(*(row[baseline] for row in rows), strict=True)
            theirs, ours, their_turns, our_turns, total = map(statistics.mean, columns)
            turns = f"{their_turns:8.0f}{our_turns:9.0f}{our_turns / their_turns:7.2f}"
            print(f"{shape:26}{theirs:8.3f}{ours:9.3f}{turns}{total:11.0f}")


def measure(seed, joins):
    scenes = generate_scenes(seed, size=(24, 40)[seed % 2], joins=joins)
    figures = {}
    with (
        tempfile.TemporaryDirectory() as scratch,
        transport_for(write_generated(Path(scratch), scenes)) as inner,
    ):
        # Every turn is counted, though the skill is not asked the same twice.
        run = partial(discoveries, inner.deployment.envelopes.skill, Remembering(inner), scenes)
        ours, _ = run(Strategy.DEFAULT, DefaultReader)
        for baseline, reader in BASELINES.items():
            theirs, total = run(Strategy.PAPER, reader)
            matched = ours[len(theirs) - 1] if len(ours) >= len(theirs) else TURN_BUDGET
            shares = len(theirs) / len(scenes), len(ours) / len(scenes)
            figures[baseline] = (*shares, theirs[-1], matched, total)
    return figures


def compare_speed(name):
    """Both hold the same sessions, in alternate rounds, and the first round only warms up."""
    example = ROOT / "examples" / name
    with tempfile.TemporaryDirectory() as scratch, transport_for(example) as transport:
        peer = start_peer(example, Path(scratch))
        device = transport.open(Scenario())
        dialogue = [f"open {transport.deployment.model.invocation_name}", *SESSIONS[name], "exit"]
        ours, theirs = [], []
        for _ in range(1 + ROUNDS):
            started = time.perf_counter()
            turns = [device.say(words) for _ in range(SESSIONS_A_ROUND) for words in dialogue]
            ours.append(len(turns) / (time.perf_counter() - started))
            print(file=peer.stdin, flush=True)
            line = next(line for line in peer.stdout if line.startswith("round "))
            seconds, said = json.loads(line.removeprefix("round "))
            theirs.append(len(turns) / seconds)
            assert not any(turn.faults for turn in turns)
            assert len(set(said)) >= len(set(SESSIONS[name])), said
        peer.communicate()
    mine, peers = statistics.median(ours[1:]), statistics.median(theirs[1:])
    print(f"{name}: {mine:.0f} turns a second, virtual-alexa {peers:.0f}, ratio {mine / peers:.2f}")


def start_peer(example, scratch):
    code = shutil.copytree(example / "lambda", scratch / "lambda")
    install = ["npm", "install", "--ignore-scripts", "--silent", "virtual-alexa@0.7.8"]
    subprocess.run(install, cwd=code, check=True)
    (code / "peer.cjs").write_text(PEER)
    model = shutil.copy(example / "skill-package/interactionModels/custom/en-US.json", scratch)
    arguments = json.dumps(
        [str(code / "index.js"), model, SESSIONS[example.name], SESSIONS_A_ROUND]
    )
    node = find_node().program
    command = confine(
        [str(node), "--no-warnings", "peer.cjs", arguments], readable=[node], writable=scratch
    )
    env = skill_variables(SkillFolder(example).code(), {})
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, cwd=code, env=env, **pipes)


def measure_memory():
    for example in sorted(path for path in (ROOT / "examples").iterdir() if path.is_dir()):
        with tempfile.TemporaryDirectory() as scratch:
            command = [sys.executable, "-m", "skillsleuth", "audit", example, "--no-fetch"]
            env = os.environ | {"SKILLSLEUTH_BUBBLEWRAP": "off"}
            subprocess.run(command, cwd=scratch, env=env, capture_output=True)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    megabytes = peak >> (20 if sys.platform == "darwin" else 10)
    print(f"Largest process in an audit of any example: {megabytes} MB")


if __name__ == "__main__":
    start_quickly()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["strategies", "speed", "heuristics"])
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--skills", type=int, default=10)
    parser.add_argument("--only", default="")
    chosen = parser.parse_args()
    if chosen.part == "heuristics":
        examples = sorted(path for path in (ROOT / "examples").iterdir() if path.is_dir())
        sys.exit(compare_heuristics(chosen.folders or examples, chosen.only))
    if chosen.part != "speed":
        compare_strategies(chosen.skills)
    if chosen.part != "strategies":
        for example_name in SESSIONS:
            compare_speed(example_name)
        measure_memory()
