"""Cutting a sentence into clauses at its commas and conjunctions, and finding what is negated."""

from dataclasses import dataclass, field

from skillsleuth.corpora.policy_words import Lexicon, Role
from skillsleuth.detectors.facts.policy.unparsed.tokens import (
    NEGATIONS,
    OBJECTS,
    VERBS,
    Token,
    count,
    has,
)

ITEM_WORDS = 3  # unknown ones; with more, a member of a list may be a clause with an unknown verb
LONGEST_LIST = 40

_LISTING = (Role.COMMA, Role.AND, Role.NOR)
_JOINTS = (*_LISTING, Role.COLON, Role.BUT, Role.IF, Role.WHICH)


@dataclass(slots=True, eq=False)
class Clause:
    """`joint` parts it from the clause before. `core` is the piece that holds its verb."""

    joint: Role | None
    tokens: list[Token] = field(default_factory=list)
    core: tuple[Token, ...] = ()

    def places(self, roles: frozenset[Role]) -> list[int]:
        return [at for at, token in enumerate(self.tokens) if token.role in roles]

    @property
    def objects(self) -> list[Token]:
        return [token for token in self.tokens if token.role in OBJECTS]

    @property
    def has_verb(self) -> bool:
        return has(self.tokens, *VERBS)

    @property
    def is_negated(self) -> bool:
        return has(self.tokens, *NEGATIONS)

    @property
    def object_first(self) -> bool | None:
        """None unless it has both an object and a verb."""
        objects, verbs = self.places(OBJECTS), self.places(VERBS)
        return objects[0] < verbs[0] if objects and verbs else None


def split_clauses(tokens: list[Token], lexicon: Lexicon) -> list[Clause]:
    pieces = _pieces(_joined_verbs(tokens, lexicon), lexicon)
    for piece in pieces:
        piece.core = tuple(piece.tokens)
    return _with_lists(pieces, lexicon)


def negated_verbs(clause: Clause, lexicon: Lexicon) -> list[Token] | None:
    """None if a negation belongs to something else, such as a verb that the pack lacks."""
    verbs, tokens = clause.places(VERBS), clause.tokens
    negated = []
    for at in clause.places(NEGATIONS):
        earlier, later = [v for v in verbs if v < at], [v for v in verbs if v > at]
        # In "we use your address at no cost", the negation is the next word's.
        is_anothers = has(tokens[:at], *OBJECTS) and has(tokens[at + 1 : at + 2], Role.UNKNOWN)
        if tokens[at].role is not Role.NOT and not is_anothers:
            negated.append(verbs[-1])
        elif earlier and lexicon.verb_last and _are_close(tokens[earlier[-1] : at]):
            negated.append(earlier[-1])
        elif later and _are_close(tokens[at : later[0]]):
            negated.append(later[0])
        elif earlier and lexicon.negation_follows and not is_anothers:
            negated.append(earlier[-1])
    if clause.is_negated and not negated:
        return None
    return [tokens[at] for at in negated]


def _are_close(between: list[Token]) -> bool:
    return count(between, Role.UNKNOWN) <= (0 if has(between, *OBJECTS) else 1)


def _joined_verbs(tokens: list[Token], lexicon: Lexicon) -> list[Token]:
    """One verb for "collect, store or share": the one whose denial says most."""
    joined: list[Token] = []
    at, is_subordinate = 0, False
    while at < len(tokens):
        token, at = tokens[at], at + 1
        if token.role in VERBS:
            token, at = _run(tokens, at - 1, lexicon.verb_last, is_subordinate)
        elif token.role in _JOINTS:
            is_subordinate = token.role in (Role.IF, Role.WHICH) and not lexicon.verb_last
        joined.append(token)
    return joined


def _run(tokens: list[Token], at: int, verb_last: bool, is_subordinate: bool) -> tuple[Token, int]:
    roles, result = [tokens[at].role], (tokens[at], at + 1)
    joints: list[Role] = []
    for end, token in enumerate(tokens[at + 1 : at + 30], at + 2):
        # The comma of "what we collect, we do not sell" ends a clause.
        if token.role in _LISTING and not (is_subordinate and token.role is Role.COMMA):
            joints.append(token.role)
        elif token.role in VERBS:
            # Of "need to store", the second verb is what counts.
            roles = [*(roles if joints else roles[:-1]), token.role]
            if verb_last or joints != [Role.COMMA]:
                result = Token(min(roles, key=list(Role).index)), end
            joints = []
        else:
            break
    return result


def _pieces(tokens: list[Token], lexicon: Lexicon) -> list[Clause]:
    pieces = [Clause(None)]
    for token in tokens:
        last = pieces[-1]
        if token.role is Role.NOR:
            pieces.append(Clause(Role.AND, [Token(Role.NO)]))
        elif token.role in _JOINTS:
            if last.tokens or last.joint in _LISTING or token.role not in _LISTING:
                pieces.append(Clause(token.role, [Token(Role.LIMIT)] * (token.role is Role.IF)))
        elif lexicon.verb_last and token.role in OBJECTS and last.object_first:
            pieces.append(Clause(Role.WHICH, [token]))
        elif not lexicon.verb_last and token.role in VERBS and last.object_first is False:
            negation = [last.tokens.pop()] if last.tokens[-1].role is Role.NOT else []
            pieces.append(Clause(Role.WHICH, [*negation, token]))
        else:
            last.tokens.append(token)
    return [piece for piece in pieces if piece.tokens or piece.joint is Role.BUT]


def _with_lists(pieces: list[Clause], lexicon: Lexicon) -> list[Clause]:
    """A piece without a verb is a member of a list, and joins the clause that has one."""
    clauses: list[Clause] = []
    waiting: Clause | None = None
    for at, piece in enumerate(pieces):
        if waiting:
            piece = Clause(waiting.joint, waiting.tokens + piece.tokens, piece.core)
        waiting = None
        previous = clauses[-1] if clauses and piece.joint is not Role.BUT else None
        if piece.has_verb:
            clauses.append(piece)
        elif _leads_on(piece, previous, pieces[at + 1 : at + LONGEST_LIST]):
            waiting = piece
        elif previous and not _is_clause(piece, previous, lexicon):
            previous.tokens += piece.tokens
        else:
            clauses.append(piece)
    return clauses


def _leads_on(piece: Clause, previous: Clause | None, rest: list[Clause]) -> bool:
    """As the name does in "name and address are not collected"."""
    for following in rest:
        if following.joint in (Role.BUT, Role.IF):
            break
        if not following.has_verb:
            continue
        # "No adverts, your name is used once" is no list, but "neither this nor that" is.
        is_list = following.joint is not Role.COMMA or following is not rest[0]
        if piece.is_negated and (not is_list or has(following.tokens, Role.NOT)):
            break
        if previous is None:
            return following.object_first is not False or not piece.objects
        return bool(following.object_first) and previous.object_first is not False
    return False


def _is_clause(piece: Clause, previous: Clause, lexicon: Lexicon) -> bool:
    if piece.is_negated:  # unless it ends the list, as in German: "we collect this and that not"
        ends_list = piece.joint is Role.AND and has(piece.tokens[:2], *OBJECTS)
        return not (lexicon.negation_follows and ends_list and has(piece.tokens[-1:], Role.NOT))
    objects = piece.places(OBJECTS)
    words = count(piece.tokens[objects[0] :], Role.UNKNOWN) if objects else 0
    return previous.is_negated and words > ITEM_WORDS
