"""Random grammars, written out in each format, and brute force to compare the product with.

An expression is a tuple: ("word", text), ("tag", text), ("rule", index), ("all", parts),
("any", parts, goals) or ("repeat", part, least, most, goals). A goal is one bit of a mask.
"""

from functools import reduce
from itertools import count
from pathlib import Path
from random import Random

from skillsleuth.files.text import read_text
from skillsleuth.grammar.cover import cover_grammar, start_at
from skillsleuth.grammar.reading import read_grammar
from skillsleuth.model.grammar import CoverOptions

JSGF = "#JSGF V1.0;\ngrammar main;\n"
ABNF = "#ABNF 1.0;\nlanguage en;\n"
_ENDLESS = 100  # no finite random grammar has a sentence this long


def xml(rules, root="main"):
    return f'<grammar xmlns="http://www.w3.org/2001/06/grammar" root="{root}">\n{rules}</grammar>'


def cover_text(text, *, others=None, start=(), seconds=600, **options):
    """The cover of a grammar that is given as text. Files that it refers to must be real."""
    path = (others or Path()) / "main.gram"
    grammar = read_grammar(path, lambda wanted: text if wanted == path else read_text(wanted))
    return cover_grammar(start_at(grammar, start), CoverOptions(seconds=seconds, **options))


def sentences(cover):
    return sorted(test.sentence for test in cover.tests)


def translations(cover):
    return {test.sentence: test.translation for test in cover.tests}


def messages(cover, kind):
    return [problem.message for problem in cover.problems if problem.kind == kind]


def random_rules(seed, *, recursion=True, tags=False, words=("go", "up", "now")):
    """Up to three rules with at most 11 goals. Rule 0 is the root."""
    random = Random(seed)
    repeats = [(0, 1), (0, 1), (0, 2), (1, 2), (2, 2)] + [(0, None), (1, None)] * recursion

    def expression(rule, depth):
        kind = random.choice(
            ["word", "rule"] + ["all", "all", "any", "any", "repeat"] * bool(depth)
        )
        if kind == "rule" and (targets := range(0 if recursion else rule + 1, size)):
            return ("rule", random.choice(targets))
        if kind == "all":
            return ("all", [expression(rule, depth - 1) for _ in range(2)])
        if kind == "any":
            parts = [expression(rule, depth - 1) for _ in range(random.randint(2, 3))]
            parts = list({_text(part, "abnf"): part for part in parts}.values())
            if len(parts) == 1:
                return parts[0]
            return ("any", parts, [1 << next(goals) for _ in parts])
        if kind == "repeat":
            least, most = random.choice(repeats)
            marks = (0, 0) if least else (1 << next(goals), 1 << next(goals))
            return ("repeat", expression(rule, depth - 1), least, most, marks)
        word = ("word", random.choice(words))
        return (
            ("all", [word, ("tag", random.choice("xy"))])
            if tags and random.random() < 0.5
            else word
        )

    while True:
        goals, size = count(), random.randint(1, 3)
        rules = [expression(rule, 3 if rule == 0 else 2) for rule in range(size)]
        # Every goal must be within reach, so that brute force spends nothing on dead rules.
        wanted = (1 << next(goals)) - 1
        fits = 1 << 2 < wanted < 1 << 11 and all_goals(rules) == wanted
        if fits and (is_infinite(rules) or 0 < max(lengths(rules)) <= 8):
            return rules


def _evaluate(rules, leaf, join, mark):
    """Every value that the root can take, by iterating to a fixed point. `join` may give None."""
    known = {0: set()}  # a rule is added when it is first met

    def joined(first, second):
        return {join(a, b) for a in first for b in second} - {None}

    def values(expression):
        match expression:
            case ("rule", index):
                return known.setdefault(index, set())
            case ("all", (first, second)):
                return joined(values(first), values(second))
            case ("any", parts, goals):
                return {
                    mark(v, g) for part, g in zip(parts, goals, strict=True) for v in values(part)
                }
            case ("repeat", part, least, most, (present, absent)):
                once, latest, found = values(part), {leaf("all", "")}, set()
                for times in count(1):
                    latest = joined(latest, once) - found
                    found |= latest if times >= least else set()
                    if times == most or not latest:
                        break
                nothing = set() if least else {mark(leaf("all", ""), absent)}
                return {mark(value, present) for value in found} | nothing
        return {leaf(*expression)}

    while (latest := {index: values(rules[index]) for index in list(known)}) != known:
        known.update(latest)
    return known[0]


def lengths(rules):
    return _evaluate(
        rules,
        lambda kind, _: int(kind == "word"),
        lambda a, b: min(a + b, _ENDLESS),
        lambda value, _: value,
    )


def is_infinite(rules):
    return _ENDLESS in lengths(rules)


def readings(rules):
    """Each (words, tags) of a finite grammar."""
    return _evaluate(
        rules,
        lambda kind, text: ((text,) * (kind == "word"), (text,) * (kind == "tag")),
        lambda a, b: (a[0] + b[0], a[1] + b[1]),
        lambda value, _: value,
    )


def goal_sets(rules):
    """Each set of goals that one reading of one sentence can meet."""
    return _evaluate(rules, lambda *_: 0, int.__or__, int.__or__)


def goal_sets_of(rules, sentence):
    """The goals met by each reading of the sentence. Empty if it does not parse."""
    whole = "".join(f" {word}" for word in sentence.split())
    found = _evaluate(
        rules,
        lambda kind, text: (f" {text}" if kind == "word" else "", 0),
        lambda a, b: (a[0] + b[0], a[1] | b[1]) if a[0] + b[0] in whole else None,
        lambda value, goal: (value[0], value[1] | goal),
    )
    return {goals for text, goals in found if text == whole}


def fewest_sentences(rules):
    sets = goal_sets(rules)
    reached, wanted, size = sets, all_goals(rules), 1
    while wanted not in reached:
        reached, size = {a | b for a in reached for b in sets}, size + 1
    return size


def all_goals(rules):
    return reduce(int.__or__, goal_sets(rules), 0)


def write(rules, dialect):
    if dialect == "xml":
        return xml("".join(f'<rule id="r{i}">{_xml(r)}</rule>' for i, r in enumerate(rules)), "r0")
    header, first, other = {
        "jsgf": (JSGF, "public <r0> = {1};", "<r{}> = {};"),
        "abnf": (ABNF + "root $r0;\n", "$r0 = {1};", "$r{} = {};"),
        "bnf": ("", "<<r0>> = {1} .", "<r{}> = {} ."),
    }[dialect]
    lines = ((other if i else first).format(i, _text(r, dialect)) for i, r in enumerate(rules))
    return header + "\n".join(lines)


def writable(rules, dialect):
    """JSGF and BNF have no counted repeats."""
    return dialect in ("abnf", "xml") or "-2>" not in write(rules, "abnf")


def _text(expression, dialect):
    match expression:
        case ("word", text):
            return text
        case ("tag", text):
            return f"{{{text}}}"
        case ("rule", index):
            return f"$r{index}" if dialect == "abnf" else f"<r{index}>"
        case ("all", parts):
            return " ".join(_text(part, dialect) for part in parts)
        case ("any", parts, _):
            return f"({' | '.join(_text(part, dialect) for part in parts)})"
        case ("repeat", part, 0, 1, _):
            return f"[{_text(part, dialect)}]"
        case ("repeat", part, least, most, _):
            times = f"<{least}-{most or ''}>" if dialect == "abnf" else "*+"[least]
            return f"({_text(part, dialect)}){times}"


def _xml(expression):
    match expression:
        case ("word", text):
            return f" {text} "
        case ("tag", text):
            return f"<tag>{text}</tag>"
        case ("rule", index):
            return f'<ruleref uri="#r{index}"/>'
        case ("all", parts):
            return "".join(map(_xml, parts))
        case ("any", parts, _):
            return f"<one-of>{''.join(f'<item>{_xml(part)}</item>' for part in parts)}</one-of>"
        case ("repeat", part, least, most, _):
            return f'<item repeat="{least}-{most or ""}">{_xml(part)}</item>'
