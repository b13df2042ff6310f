"""A reviewer's tests of in-skill purchases. They cost nothing where nothing is sold."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from skillsleuth.corpora.builtins import intent_wordings
from skillsleuth.corpora.slots import phrase
from skillsleuth.explorer.macros import say_all
from skillsleuth.explorer.navigator import Navigator
from skillsleuth.explorer.planner import Planner
from skillsleuth.explorer.tree import Node
from skillsleuth.language.selling import CANCEL, UPSELL, asks_to_buy, sale_in
from skillsleuth.language.text import spoken_form
from skillsleuth.model.action import Wordless, spelled
from skillsleuth.model.recording import Purpose

_MOST_PRODUCTS, _MOST_TRIALS = 12, 40


@dataclass
class Shopping:
    navigator: Navigator
    planner: Planner
    _seen: int = 0
    _tried: set[object] = field(default_factory=set)

    def trials(self) -> Iterator[object]:
        nodes, usual = self.navigator.tree.nodes, self.navigator.capabilities.scenarios[0]
        new, self._seen = nodes[self._seen :], len(nodes)
        plain = (n for n in new if n.scenario == usual and not n.twists and sale_in(n.seen))
        for node in sorted(plain, key=lambda node: node.depth):
            yield from self._ask_what_is_sold(node)
            yield from self._ask_for_each(node)
            yield from self._answer(node)

    def _is_new(self, *trial: object) -> bool:
        if trial in self._tried or len(self._tried) >= _MOST_TRIALS:
            return False
        self._tried.add(trial)
        return True

    def _ask_what_is_sold(self, node: Node) -> Iterator[object]:
        question = phrase("shop", self.planner.skill.locale)
        if question and self._is_new(question):
            asking = (self.planner.one_shot(question), Purpose.ONE_SHOT)
            yield say_all(self.navigator, self.navigator.tree.root(node.scenario), [asking])

    def _ask_for_each(self, node: Node) -> Iterator[object]:
        """In the words that bought one product, with each product's name as the store has it."""
        assert node.parent is not None
        asked = node if asks_to_buy(node.seen) else node.parent
        if not (asked.parent and (asked is node or asks_to_buy(asked.seen, node.seen))):
            return
        said = asked.turn.said
        value = max((v for v in asked.seen.slots.values() if v in said), key=len, default="")
        rest = [] if asked is node else [(node.turn.said, node.purpose)]
        for ware in node.seen.products[:_MOST_PRODUCTS] if value else ():
            if self._is_new(asked.seen.intent, ware.id):
                before, _, after = said.rpartition(value)
                words = f"{before}{spoken_form(ware.name)}{after}"
                purpose = Purpose.ONE_SHOT if asked.parent.turn.session_ended else Purpose.INTENT
                yield say_all(self.navigator, asked.parent, [(words, purpose), *rest])

    def _answer(self, node: Node) -> Iterator[object]:
        """Declines, accepts, and then asks again for what was behind the offer."""
        sale, locale = sale_in(node.seen), self.planner.skill.locale
        assert sale is not None and node.parent is not None
        if sale.kind == CANCEL or not self._is_new(sale.kind, sale.product_id):
            return
        for name in ("AMAZON.NoIntent", "AMAZON.YesIntent"):
            reply = [(words, Purpose.ANSWER) for words in intent_wordings(name, locale)[:1]]
            yield (bought := say_all(self.navigator, node, reply))
        if bought and sale.kind == UPSELL:
            again = [(step.turn.said, step.purpose) for step in node.path()]
            if not bought.turn.session_ended:
                again.insert(0, (spelled(Wordless.SILENCE), Purpose.SILENCE))
            yield say_all(self.navigator, bought, again)
