"""The clauses of a parsed sentence. A negation reaches no further than its own clause."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from skillsleuth.corpora.policy_phrases import negations

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_SUBJECTS = ("nsubj", "nsubjpass", "expl")
_AUXILIARIES = ("aux", "auxpass")
_CONTRASTS = ("but", "however", "yet")


@dataclass(frozen=True, slots=True)
class PolicyClause:
    """`text` is the sentence with the other clauses blanked out, so that offsets still hold.

    `subject` is the lower-case head of the subject, shared or its own, and empty without one.
    """

    text: str
    subject: str
    passive: bool

    def holds(self, offset: int) -> bool:
        return self.text[offset] != " "


def split_clauses(doc: "Doc") -> list[PolicyClause]:
    negated = {offset for match in negations(doc.text) for offset in range(*match.span())}
    members: dict[Token, list[Token]] = {}
    heads = {token for token in doc if _heads_clause(token, negated)} or {doc[:].root}
    # The parser may see several sentences in a long list; a verbless one continues the last.
    head = min(heads)
    for token in doc:
        head = next((above for above in (token, *token.ancestors) if above in heads), head)
        members.setdefault(head, []).append(token)
    groups = _with_shared_objects(members, negated)
    return [_clause(head, tokens, doc.text) for head, tokens in groups.items()]


def _heads_clause(token: "Token", negated: set[int]) -> bool:
    if token.pos_ not in ("VERB", "AUX") and not _child(token, _SUBJECTS):
        return False
    has_negation = any(child.idx in negated for child in token.lefts)
    if token.dep_ in ("relcl", "acl"):
        # "Data that identifies you, such as your name" stays under the main clause's negation.
        is_aside = token.left_edge.lower_ == "which" and token.left_edge.nbor(-1).text == ","
        return has_negation or is_aside
    if token.dep_ == "ROOT" or (token.dep_ not in _AUXILIARIES and _child(token, _SUBJECTS)):
        return True
    if token.dep_ == "conj":
        before = [word.lower_ for word in token.doc[max(token.i - 3, 0) : token.i]]
        contrasted = any(word in _CONTRASTS or word == "only" for word in before)
        return has_negation or contrasted or bool(_child(token, _AUXILIARIES))
    return False


def _with_shared_objects(
    members: dict["Token", list["Token"]], negated: set[int]
) -> dict["Token", list["Token"]]:
    """Joins "we do not collect" to "and will never sell, your data"."""
    groups: dict[Token, list[Token]] = {}
    waiting: Token | None = None
    for head, tokens in members.items():
        is_negated = any(token.idx in negated for token in tokens)
        owner = waiting if waiting is not None and is_negated else head
        groups.setdefault(owner, []).extend(tokens)
        has_object = any(token.dep_ in ("dobj", "pobj", "nsubjpass") for token in tokens)
        waiting = owner if is_negated and not has_object else None
    return groups


def _clause(head: "Token", tokens: list["Token"], sentence: str) -> PolicyClause:
    letters = [" "] * len(sentence)
    for token in tokens:
        letters[token.idx : token.idx + len(token)] = token.text
    verb = head
    while not (subject := _child(verb, _SUBJECTS)) and verb.dep_ == "conj":
        verb = verb.head
    if subject and subject.lower_ in ("which", "that") and verb.dep_ == "relcl":
        subject = verb.head
    passive = bool(_child(head, ("nsubjpass", "auxpass")))
    return PolicyClause("".join(letters), subject.lower_ if subject else "", passive)


def _child(token: "Token", relations: tuple[str, ...]) -> "Token | None":
    return next((child for child in token.children if child.dep_ in relations), None)
