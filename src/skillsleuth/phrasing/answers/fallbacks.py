"""A bot's ways of saying that it has not understood, learnt by talking nonsense to it."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import cycle, islice

from skillsleuth.corpora.answers import nonsense, threshold, word_list
from skillsleuth.language.text import spoken_form, words
from skillsleuth.phrasing.answers.comparing import Comparer

# A fallback's words before and after its echo of what was said. Without an echo, all are before.
Frame = tuple[str, str | None]


@dataclass(frozen=True, slots=True)
class Fallbacks:
    """`replies` holds, for each frame, the first reply that had it."""

    replies: dict[Frame, str]
    comparer: Comparer

    def includes(self, said: str, answer: str) -> bool:
        return any(
            _echoes(said, spoken_form(answer), before, after)
            if after is not None
            else not self.comparer.difference(reply, answer, threshold("fallback"))
            for (before, after), reply in self.replies.items()
        )


def names_fallback(intent: str) -> bool:
    return re.sub(r"[\W_]", "", intent.lower()) in word_list("fallback_intents")


def learn_fallbacks(ask: Callable[[str], str | None], comparer: Comparer) -> Fallbacks:
    """`ask` gives None where the reply is known to be no fallback, or never came."""
    probes = nonsense()
    replies: dict[Frame, str] = {}
    seen: dict[str, set[Frame]] = {probe: set() for probe in probes}
    since_new = 0
    for asked, probe in enumerate(islice(cycle(probes), int(threshold("most_asks"))), start=1):
        since_new += 1
        if reply := ask(probe):
            frame = _frame(probe, reply)
            seen[probe].add(frame)
            if frame not in replies:
                replies[frame], since_new = reply, 0
        is_random = any(len(frames) > 1 for frames in seen.values())
        if asked >= 2 * len(probes) and not (is_random and since_new < 3 * len(replies)):
            break
    if not is_random:
        # A bot without a fallback gives its nearest real answer, another for each probe.
        shared = Counter(frame for frames in seen.values() for frame in frames)
        replies = {frame: reply for frame, reply in replies.items() if shared[frame] > 1}
    return Fallbacks(replies, comparer)


def _frame(probe: str, reply: str) -> Frame:
    before, echo, after = spoken_form(reply).partition(probe)
    return before, after if echo else None


def _echoes(said: str, answer: str, before: str, after: str) -> bool:
    """Not word for word, since a bot may turn "my" into "your"."""
    if not (answer.startswith(before) and answer.endswith(after)):
        return False
    echo, ours = answer[len(before) : len(answer) - len(after)].split(), set(words(said))
    new = [word for word in echo if word not in ours]
    if not (before or after) and set(new) - word_list("filler") - word_list("pronouns"):
        return False  # with no words of its own to know it by, any new word makes it an answer
    return bool(echo) and 1 - len(new) / len(echo) >= threshold("echo")
