"""What the names in a condition stand for. Beyond one function, they are matched by spelling."""

import ast
import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from itertools import islice

from skillsleuth.corpora.conditions import means
from skillsleuth.listings.code.conditions.syntax import operands, written
from skillsleuth.listings.code.values.program import bound, is_target
from skillsleuth.listings.code.values.syntax import form_of, operator_of
from skillsleuth.listings.code.values.terms import Kind, Term

Value = str | float

_LONGEST_TRAIL = 250
_MOST_VALUES = 400
_MOST_MEANINGS = 8
_DEEPEST = 5
_MOST_STEPS = 400_000  # for a whole skill; after that, names are no longer followed
_HOLDS_ITS_ARGUMENT = ("Set", "set", "frozenset", "freeze", "keys", "list", "tuple", "compile")
_KEEPS_ITS_OWNER = re.compile(r"keys|(to)?(lower|upper)(case)?", re.IGNORECASE)


class Names:
    def __init__(self, terms: Iterable[Term]) -> None:
        self._steps = _MOST_STEPS
        self._given: defaultdict[str, list[tuple[Term, Term]]] = defaultdict(list)
        self._functions: defaultdict[str, list[Term]] = defaultdict(list)
        self._mentions: defaultdict[str, list[Term]] = defaultdict(list)
        self._meanings: dict[Term, list[Term]] = {}
        self._members: dict[str, list[Term]] = {}
        self._constants: dict[Term, list[Value]] = {}
        # What each variable is given, by the function or the file that does so.
        self._variables: defaultdict[str, dict[Term, list[Term]]] = defaultdict(dict)
        for term in terms:
            if term.kind in (Kind.NAME, Kind.MEMBER, Kind.STRING):
                self._mentions[term.text].append(term)
                for name in re.findall(r"\{(\w+)\}", term.text) if "{" in term.text else ():
                    self._mentions[name].append(term)  # some frameworks call it to fill the gap
            elif term.kind is Kind.FUNCTION:
                self._functions[term.text].append(term)
            elif term.kind is Kind.PAIR:
                self._given[term.text].append((term, term.parts[0]))
            elif term.kind in (Kind.ASSIGN, Kind.LOOP):
                self._assign(term.parts[0], term.parts[1])
            elif term.kind is Kind.OTHER and (changed := changed_by(term)):
                self._given[changed.label].append((changed, term))
        for name, given in self._given.items():
            for target, value in (pair for pair in given if pair[0].kind is Kind.NAME):
                self._variables[name].setdefault(target.scope, []).append(value)

    def _assign(self, target: Term, value: Term) -> None:
        if target.label:
            self._given[target.label].append((target, value))
        elif target.kind is value.kind is Kind.LIST:
            for one, its_value in zip(target.parts, value.parts, strict=False):
                self._assign(one, its_value)
        else:  # it is taken apart
            for name in (term for term in target.walk() if term.kind is Kind.NAME):
                self._given[name.text].append((name, Term(Kind.OTHER, node=value)))

    def uses(self, name: str) -> list[Term]:
        """Neither defining it, nor importing or exporting it, is a use."""
        return [t for t in self._mentions.get(name, ()) if not (is_target(t) or _is_passed_on(t))]

    def is_local(self, name: Term) -> bool:
        """Whether it is a parameter or a variable of a function around it."""
        given = self._variables[name.text]
        if any(scope.parent is None for scope in given):
            return False
        for function in (term for term in name.around() if term.kind is Kind.FUNCTION):
            is_set = not all(map(changed_by, given.get(function, ())))
            if is_set or name.text in (bound(p).text for p in function.parts[0].parts):
                return True
        return False

    def set_at_load(self, name: Term) -> Term | None:
        """Its value, if its one assignment is outside all functions."""
        given = self._given.get(name.text, ()) if name.kind is Kind.NAME else ()
        return given[0][1] if len(given) == 1 and given[0][0].scope.parent is None else None

    def meanings(self, term: Term) -> list[Term]:
        """What a name or a member may have been given, or what a call may return."""
        if term not in self._meanings:
            self._meanings[term] = list(self._find_meanings(term)) if self._steps > 0 else []
        return self._meanings[term]

    def _find_meanings(self, term: Term) -> Iterator[Term]:
        if term.kind is Kind.CALL and not label_of(term):
            called = term.parts[0].label
            is_own = called and not means("vague", called)
            for function in self._functions.get(called, [])[:2] if is_own else ():
                yield from returned(function)
            return
        if term.kind is Kind.NAME:
            yield from self._values_of_variable(term)
        elif label := label_of(term):
            yield from self._values_of_member(label)

    def _values_of_member(self, label: str) -> list[Term]:
        if label not in self._members:
            given = self._given.get(label, ())
            kept = (v for t, v in given if t.kind is not Kind.NAME or t.scope.parent is None)
            self._members[label] = list(islice(kept, _MOST_VALUES))
        self._steps -= len(self._members[label])
        return self._members[label]

    def _values_of_variable(self, term: Term) -> Iterator[Term]:
        for scope in (t for t in term.around() if t.kind is Kind.FUNCTION or t.parent is None):
            names = [bound(p).text for p in scope.parts[0].parts] if scope.parent else []
            own = self._variables[term.text].get(scope, [])
            self._steps -= len(own)
            if term.text in names:
                yield from self._passed(scope, term.text, names.index(term.text))
            if scope.parent is None and any(map(_is_import, own)):
                break
            if own or term.text in names:
                yield from own
                return
        # Another file's, then.
        self._steps -= len(given := self._given.get(term.text, ()))
        for target, value in given:
            if target.scope.parent is None and value.kind is not Kind.NAME:
                yield from [] if _is_import(value) else [value]

    def _passed(self, function: Term, name: str, position: int) -> Iterator[Term]:
        mentions = self._mentions.get(function.text, []) if function.text else []
        self._steps -= len(mentions)
        for call in filter(None, (mention.call for mention in mentions)):
            keywords = (
                p.parts[0] for p in call.parts[1:] if p.kind is Kind.PAIR and p.text == name
            )
            yield from [*keywords] or call.arguments[position : position + 1]

    def trail(self, start: Term, *, near: bool = False) -> list[Term]:
        """The terms from which this one is worked out, nearest first."""
        seen, waiting = {start: None}, deque([start])
        while waiting and len(seen) < _LONGEST_TRAIL:
            term = waiting.popleft()
            following = [term.node] if isinstance(term.node, Term) else term.parts[:_LONGEST_TRAIL]
            if term.kind is Kind.NAME or not (near or means("vague", label_of(term))):
                # Of a function, only what it returns counts.
                meanings = [each for each in self.meanings(term) if each.kind is not Kind.FUNCTION]
                if near:
                    meanings = meanings if len(meanings) == 1 and _is_plain(meanings[0]) else []
                following = following + meanings * (len(meanings) <= _MOST_MEANINGS)
            fresh = [each for each in following if each not in seen]
            seen |= dict.fromkeys(fresh)
            waiting += fresh
        self._steps -= len(seen)
        return list(seen)

    def words(self, start: Term, *, near: bool = False) -> frozenset[str]:
        return frozenset(word for term in self.trail(start, near=near) for word in _words(term))

    def constants(self, term: Term, depth: int = 0) -> list[Value]:
        """What it may be, or what it holds: a list's items, a table's keys. Empty if it varies."""
        if (plain := _literal(term)) is not None:
            return [plain]
        if term not in self._constants and depth <= _DEEPEST:
            self._constants[term] = []  # what is worked out from itself varies
            self._constants[term] = self._find_constants(term, depth)
        return self._constants.get(term, [])

    def _find_constants(self, term: Term, depth: int) -> list[Value]:
        if day := _day(term):
            return [day, *(p for part in term.parts if (p := _literal(part)) is not None)]
        if term.kind is Kind.OBJECT:
            keys = (pair.text for pair in term.parts if pair.kind is Kind.PAIR and pair.text)
            return [*islice(keys, _MOST_VALUES), *_days_as_keys(term)]
        if form_of(term) == "regex":
            return [*re.findall(r"(?<![\\\w])\w[\w ]+", written(term).rpartition("/")[0])]
        inner = term.parts if term.kind is Kind.LIST else self._stands_for(term)
        found: list[Value] = []
        for each in inner[:_MOST_VALUES]:
            if not (values := self.constants(each, depth + 1)) and term.kind is not Kind.LIST:
                return []
            found += values[: _MOST_VALUES - len(found)]
        return found

    def _stands_for(self, term: Term) -> list[Term]:
        if term.kind is Kind.CALL:
            called = term.parts[0]
            if term.arguments:
                return term.arguments[:1] if called.label in _HOLDS_ITS_ARGUMENT else []
            return called.parts[:1] if _KEEPS_ITS_OWNER.fullmatch(called.label) else []
        if term.kind is Kind.NAME:
            return self.meanings(term)
        # A member that a function sets is the skill's state, whatever it was set to.
        meanings = self.meanings(term)
        return meanings if all(each.scope.parent is None for each in meanings) else []


def label_of(term: Term) -> str:
    """As `Term.label`, and also the key of `get("key")`."""
    if term.kind is Kind.CALL and term.parts[0].label == "get" and term.arguments:
        return term.arguments[0].text * (term.arguments[0].kind is Kind.STRING)
    return term.label


def returned(function: Term) -> list[Term]:
    steps = (term for term in function.parts[1].walk() if term.kind is Kind.RETURN and term.parts)
    return [step.parts[0] for step in steps if step.scope is function]


def changed_by(term: Term) -> Term | None:
    """What `+=` or `++` changes, and their like."""
    is_change = form_of(term) in (
        "augmented_assignment_expression",
        "update_expression",
        "AugAssign",
    )
    return term.parts[0] if is_change and term.parts else None


def _literal(term: Term) -> Value | None:
    if term.kind is Kind.STRING:
        return term.text
    if term.kind is Kind.LITERAL and re.fullmatch(r"\d{1,15}(\.\d+)?", term.text):
        return float(term.text)
    if term.kind is Kind.OTHER and form_of(term) in ("unary_expression", "UnaryOp"):
        value = _literal(operands(term)[-1]) if operator_of(term) == "-" else None
        return -value if isinstance(value, float) else None
    return None


def _day(term: Term) -> str:
    """Such as "2027-12-25" for `date(2027, 12, 25)`, and "12-25" for `(12, 25)`."""
    is_made = term.kind is Kind.CALL and means("makes_date", term.parts[0].label)
    parts = [None, *term.parts] if form_of(term) == "Tuple" else term.arguments[:3] * is_made
    match [part and _literal(part) for part in parts[:4]]:
        case [str(text), *_] if is_made:
            return text
        case [year, float(month), float(day)]:
            month += term.parts[0].label == "Date"
            return f"{f'{year:.0f}-' if isinstance(year, float) else ''}{month:02.0f}-{day:02.0f}"
    return ""


def _days_as_keys(table: Term) -> Iterator[str]:
    for key in table.node.keys if isinstance(table.node, ast.Dict) else ():
        match key:
            case ast.Tuple([ast.Constant(int(month)), ast.Constant(int(day))]):
                yield f"{month:02}-{day:02}"


def _words(term: Term) -> Iterator[str]:
    if term.text and term.kind in (Kind.NAME, Kind.MEMBER, Kind.STRING, Kind.PAIR):
        yield term.text
    elif day := _day(term):
        yield day
    elif term.kind is Kind.CALL and not term.arguments:
        yield f"{term.parts[0].label}()"


def _is_plain(value: Term) -> bool:
    calls = (term for term in islice(value.walk(), _LONGEST_TRAIL) if term.kind is Kind.CALL)
    return all(means("passes_on", call.parts[0].label) for call in calls if call.arguments)


def _is_import(value: Term) -> bool:
    whole = value.node if isinstance(value.node, Term) else value
    return whole.dotted.partition(".")[0] == "require"


def _is_passed_on(term: Term) -> bool:
    """Not so a file's one export, which others may import by any name."""
    step = term.parent
    if step and step.kind is Kind.ASSIGN and step.parts[0].label == "exports":
        return False
    if step and form_of(step) == "export_statement" and term.kind is Kind.NAME:
        return False
    if step and form_of(step).startswith(("import", "export", "class", "function_d")):
        return True
    while step and step.kind in (Kind.PAIR, Kind.OBJECT):
        step = step.parent
    return bool(step and step.kind is Kind.ASSIGN and "exports" in step.parts[0].dotted.split("."))
