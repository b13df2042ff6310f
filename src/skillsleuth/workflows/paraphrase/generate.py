"""Generators and the filter, combined into one source of paraphrases."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal, get_args

from skillsleuth.language.engines import LANGUAGES, Engines
from skillsleuth.language.text import spoken_form
from skillsleuth.model.errors import InputError
from skillsleuth.model.events import Listener, Working, ignore
from skillsleuth.model.interaction import SLOT_REFERENCE
from skillsleuth.model.phrasing import Equivalence, Generator, Paraphrase, Seed

GeneratorName = Literal["forms", "upset", "single-swap", "llm", "seq2seq"]
GENERATORS: tuple[str, ...] = get_args(GeneratorName)
# The filter and the other generators know only what the parser reads.
_MULTILINGUAL = frozenset({"llm", "seq2seq"})
KEY_VARIABLE = "SKILLSLEUTH_LLM_KEY"
# A generator whose output is nearly all rejected must not be read to its end.
CANDIDATES_PER_KEPT = 12
SPARE_PER_SEED = 60


@dataclass(frozen=True, slots=True, kw_only=True)
class PhrasingOptions:
    """Each is the flag of the same name. `threshold` is the filter's own unless it is set."""

    generators: Sequence[str] = ("forms",)
    per_seed: int = 25
    threshold: float | None = None
    cross_encoder: str = ""

    llm_url: str = ""
    llm_model: str = ""
    llm_prompt: Literal["basic", "few-shot", "contextual", "full"] = "full"
    llm_max_requests: int = 500
    llm_max_tokens: int = 500_000
    llm_max_seconds: float = 1800.0

    seq2seq_model: str = "tuner007/pegasus_paraphrase"

    seed: int = 0
    offline: bool = False

    def can_generate(self, language: str) -> bool:
        return language in LANGUAGES or not _MULTILINGUAL.isdisjoint(self.generators)


class Paraphraser:
    def __init__(
        self, generators: Sequence[Generator], equivalence: Equivalence, options: PhrasingOptions
    ) -> None:
        self.generators = tuple(generators)
        self.equivalence = equivalence
        self.threshold = equivalence.threshold if options.threshold is None else options.threshold
        self._per_seed = options.per_seed
        self._judged = self._rejected = self._slots_broken = 0

    def paraphrases(self, seed: Seed) -> list[Paraphrase]:
        """At most `per_seed`, each new, with the seed's slots, and scored by the filter."""
        candidates = islice(self._candidates(seed), CANDIDATES_PER_KEPT * self._per_seed)
        kept: list[Paraphrase] = []
        while batch := list(islice(candidates, self._per_seed - len(kept))):
            pairs = [(seed.spoken(), seed.spoken(candidate.text)) for candidate in batch]
            scores = self.equivalence.scores(pairs)
            for candidate, score in zip(batch, scores, strict=True):
                if score >= self.threshold:
                    kept.append(replace(candidate, score=score))
                else:
                    self._rejected += 1
            self._judged += len(batch)
        return kept

    def spare(self, seed: Seed) -> list[Paraphrase]:
        """All that the filter keeps of `forms`, if it is in use: no other is both free and good."""
        free = [generator for generator in self.generators if generator.name == "forms"]
        options = PhrasingOptions(per_seed=SPARE_PER_SEED, threshold=self.threshold)
        return Paraphraser(free, self.equivalence, options).paraphrases(seed)

    @property
    def notices(self) -> tuple[str, ...]:
        """What was dropped or cut short so far, as sentences."""
        notices = [n for g in self.generators for n in getattr(g, "notices", ())]
        if self._slots_broken:
            notices.append(f"Dropped for losing or gaining a slot: {self._slots_broken:,}.")
        if self._rejected:
            notices.append(
                f"The filter rejected {self._rejected:,} of {self._judged:,} paraphrases."
            )
        return tuple(notices)

    def _candidates(self, seed: Seed) -> Iterator[Paraphrase]:
        slots, seen = _slots(seed.text), {_wording(seed.text), ""}
        for candidate in _in_turn(generator.paraphrases(seed) for generator in self.generators):
            if _slots(candidate.text) != slots:
                self._slots_broken += 1
            elif (wording := _wording(candidate.text)) not in seen:
                seen.add(wording)
                yield candidate


@contextmanager
def open_paraphraser(
    options: PhrasingOptions, engines: Engines, listener: Listener = ignore
) -> Iterator[Paraphraser]:
    from skillsleuth.phrasing.equivalence import load_equivalence

    names = dict.fromkeys(name.strip() for each in options.generators for name in each.split(","))
    names = names or {"forms": None}
    if ("llm" in names) != bool(options.llm_url):
        raise InputError("--generator llm and --llm-url go together: there is no default server")
    with ExitStack() as stack:
        generators = [_generator(name, options, engines, listener, stack) for name in names]
        yield Paraphraser(generators, load_equivalence(engines, options.cross_encoder), options)


def _generator(
    name: str, options: PhrasingOptions, engines: Engines, listener: Listener, stack: ExitStack
) -> Generator:
    match name:
        case "forms":
            from skillsleuth.phrasing.generators.forms import FormsGenerator

            return FormsGenerator(engines)
        case "upset":
            from skillsleuth.phrasing.generators.upset import UpsetGenerator

            return UpsetGenerator(engines)
        case "single-swap":
            from skillsleuth.phrasing.generators.single_swap import SingleSwapGenerator

            return SingleSwapGenerator(engines)
        case "llm":
            return _llm_generator(options, stack)
        case "seq2seq":
            from skillsleuth.phrasing.generators.seq2seq import Seq2SeqGenerator

            listener(Working(f"Loading {options.seq2seq_model}"))
            return Seq2SeqGenerator(options.seq2seq_model, engines.models, options.seed)
    raise InputError(f'there is no generator "{name}"; choose from {", ".join(GENERATORS)}')


def _llm_generator(options: PhrasingOptions, stack: ExitStack) -> Generator:
    from skillsleuth.files.cache import DiskCache
    from skillsleuth.net.client import HttpClient
    from skillsleuth.net.models import cache_folder
    from skillsleuth.net.secrets import Secrets
    from skillsleuth.phrasing.generators.llm.generator import LlmGenerator, Usage
    from skillsleuth.phrasing.generators.llm.server import ChatServer, Completion

    secrets = Secrets()
    secrets.add_from_url(options.llm_url)
    client = stack.enter_context(HttpClient(offline=options.offline))
    key = secrets.read(KEY_VARIABLE)
    return LlmGenerator(
        ChatServer(client, options.llm_url, options.llm_model, key, secrets.scrub),
        DiskCache(cache_folder() / "completions", Completion),
        style=options.llm_prompt,
        budget=Usage(options.llm_max_requests, options.llm_max_tokens, options.llm_max_seconds),
        seed=options.seed,
    )


def _in_turn(sources: Iterable[Iterable[Paraphrase]]) -> Iterator[Paraphrase]:
    waiting = deque(map(iter, sources))
    while waiting:
        source = waiting.popleft()
        if (paraphrase := next(source, None)) is not None:
            waiting.append(source)
            yield paraphrase


def _slots(text: str) -> Counter[str]:
    return Counter(SLOT_REFERENCE.findall(text))


def _wording(text: str) -> str:
    return spoken_form(SLOT_REFERENCE.sub(r" _\1_ ", text))
