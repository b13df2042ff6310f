"""Asks for paraphrases again and again, until nothing new comes or the budget is spent."""

import json
import time
import zlib
from collections.abc import Iterator
from dataclasses import dataclass

from skillsleuth.files.cache import DiskCache
from skillsleuth.language.text import spoken_form
from skillsleuth.model import limits
from skillsleuth.model.errors import InputError
from skillsleuth.model.phrasing import Paraphrase, Seed
from skillsleuth.phrasing.generators.llm.answers import read_answer
from skillsleuth.phrasing.generators.llm.prompts import prompt_for
from skillsleuth.phrasing.generators.llm.server import ChatServer, Completion, ServerError


@dataclass(slots=True)
class Usage:
    """What a whole run may spend, or has spent. Answers from the cache are free."""

    requests: int = 0
    tokens: int = 0
    seconds: float = 0.0


@dataclass
class LlmGenerator:
    name = "llm"

    server: ChatServer
    cache: DiskCache[Completion]
    style: str
    budget: Usage
    seed: int

    def __post_init__(self) -> None:
        self._spent = Usage()
        self._cached = self._malformed = 0
        self._stopped = ""
        self._unfinished: set[str] = set()

    def paraphrases(self, seed: Seed) -> Iterator[Paraphrase]:
        """Each request is made only when the last answer has been used up."""
        prompt, seen = prompt_for(seed, self.style), {spoken_form(seed.text)}
        for attempt in range(limits.MAX_LLM_ROUNDS):
            completion = self._completion(prompt, attempt)
            if completion is None:
                self._unfinished.add(prompt)
                return
            texts, malformed = read_answer(completion.content, seed, cut_short=completion.cut_short)
            self._malformed += malformed
            known = len(seen)
            for text in texts:
                if (spoken := spoken_form(text)) not in seen:
                    seen.add(spoken)
                    yield Paraphrase(text, self.name, self.style)
            if len(seen) == known:
                return

    @property
    def notices(self) -> list[str]:
        spent = self._spent
        notices = [
            f"llm: requests {spent.requests:,}, tokens {spent.tokens:,}, answers from the cache "
            f"{self._cached:,}, malformed lines dropped {self._malformed:,}."
        ]
        if self._stopped:
            notices.append(
                f"llm: {self._stopped}; seeds left unfinished: {len(self._unfinished):,}. "
                "The same command goes on from there."
            )
        return notices

    def _completion(self, prompt: str, attempt: int) -> Completion | None:
        # Each attempt has its own random seed, or a server that obeys it would repeat itself.
        seed = zlib.crc32(f"{self.seed} {attempt}".encode()) >> 1
        question = json.dumps([self.server.endpoint, self.server.model, prompt, seed]).encode()
        if completion := self.cache.get(question):
            self._cached += 1
            return completion
        self._stopped = self._stopped or self._reason_to_stop()
        if not self._stopped and (completion := self._ask(prompt, seed)):
            self.cache.put(question, completion)
        return completion

    def _reason_to_stop(self) -> str:
        if self.server.client.offline:
            return "--offline allows only answers from the cache"
        for unit in ("requests", "tokens", "seconds"):
            if getattr(self._spent, unit) >= getattr(self.budget, unit):
                return f"--llm-max-{unit} is spent"
        return ""

    def _ask(self, prompt: str, seed: int) -> Completion | None:
        spent, start = self._spent, time.monotonic()
        try:
            completion = self.server.complete(
                prompt,
                seed,
                most_tokens=limits.MAX_LLM_ANSWER_TOKENS,
                seconds=self.budget.seconds - spent.seconds,
            )
        except ServerError as error:
            spent.seconds += time.monotonic() - start
            self._stopped = self._reason_to_stop()
            # A server that has never answered is most likely the wrong one, or has the wrong key.
            if not (self._stopped or spent.requests):
                raise InputError(f"cannot use the server of --llm-url: {error}") from None
            self._stopped = self._stopped or f"the server failed: {error}"
            return None
        spent.requests += 1
        spent.tokens += completion.tokens
        spent.seconds += time.monotonic() - start
        return completion
