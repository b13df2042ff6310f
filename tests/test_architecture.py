"""What import-linter cannot hold of docs/architecture.md."""

import ast
import re
from collections import defaultdict
from pathlib import Path

import skillsleuth
from skillsleuth.corpora import packs
from skillsleuth.transports.registry import TRANSPORTS

SOURCE = Path(skillsleuth.__file__).parent
DEFINE_THE_DEFAULT = ("corpora/packs.py", "model/interaction.py", "model/skill.py")


def compared_with(words, source):
    """The lines that compare something with one of these words, or match it against one."""
    if not any(f'"{word}"' in source for word in words):  # which is quicker than to parse it
        return []
    return [
        test.lineno
        for test in ast.walk(ast.parse(source))
        if isinstance(test, ast.Compare | ast.MatchValue)
        if any(isinstance(n, ast.Constant) and n.value in words for n in ast.walk(test))
    ]


def test_a_comparison_is_found_however_it_is_written():
    source = 'a == "x"\nb in ("y", "x")\nmatch c:\n case "x": pass\nprint("x")\nd == "y"'
    assert sorted(compared_with({"x"}, source)) == [1, 2, 4]


def test_only_transports_and_the_command_line_know_a_transport_by_name():
    found = {
        path.relative_to(SOURCE): compared_with(TRANSPORTS, path.read_text(encoding="utf-8"))
        for path in SOURCE.rglob("*.py")
    }
    assert len(found) > 100
    assert {path.parts[0] for path in found if found[path]} <= {"transports", "cli"}


def language_codes_in(source):
    """The lines that name a language or a locale. "it", "de" and "es" are also words and endings,
    so they count only beside another code, or where the line is about a language."""
    codes = "|".join(packs.languages())
    code = re.compile(rf"""["'](?:{codes})(?:-(?:[A-Z]{{2}})?)?["']""")
    if not code.search(source):
        return []
    found = defaultdict(list)
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Constant) and code.fullmatch(f'"{node.value}"'):
            found[node.lineno].append(node.value)
    lines = source.splitlines()
    return sorted(
        number
        for number, named in found.items()
        if len(set(named)) > 1
        or not set(named) <= {"it", "de", "es", "pt", "hi"}
        or re.search("(?i)lang|locale", lines[number - 1])
    )


def test_a_language_code_is_found_however_it_is_used():
    lines = [
        'a == "en"',
        'b.startswith("en-")',
        'c = ("de", "es")',
        'skill.language != "de"',
        'def f(x="ja-JP"): pass',
        'word.removesuffix("es")',
        '# "en"',
    ]
    assert language_codes_in("\n".join(lines)) == [1, 2, 3, 4, 5]


def test_no_source_names_a_language_but_for_the_default():
    found = {
        path.relative_to(SOURCE).as_posix(): lines
        for path in SOURCE.rglob("*.py")
        if (lines := language_codes_in(path.read_text(encoding="utf-8")))
    }
    assert [len(found.pop(file)) for file in DEFINE_THE_DEFAULT] == [1, 1, 1]
    assert not found
