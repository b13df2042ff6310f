"""What import-linter cannot hold of docs/architecture.md."""

import ast
from pathlib import Path

import skillsleuth
from skillsleuth.transports.registry import TRANSPORTS

SOURCE = Path(skillsleuth.__file__).parent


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
