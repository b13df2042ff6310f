"""Calls that a skill makes and forgets, such as to count a visit.

Blocking one cannot have caused a later crash. It takes proof from the source: the answer is thrown
away, the failure is caught, and nothing but logging depends on either. If the failure does matter,
the answer is only dropped: then what we invent for it cannot have caused a crash.
"""

import ast
import re

# Other calls, such as a download to a file, leave something behind without returning it.
_SENDS = (
    r"(?:[\w$]+\.)*"
    r"(?:fetch|urlopen|axios|got|request|get|post|put|patch|head|delete|publish"
    r"|send\w*|track\w*|put_?[mM]etric\w*)"
)
_FETCHES = r"urlopen$|(?:requests|httpx|session|client)\.\w+$"
_LOGS = r"(?:print|(?:self\.|this\.)?(?i:console|_?log|_?logger|logging)\.\w+)"
_CAUGHT = re.compile(r"\b(Exception|BaseException|OSError|IOError|RequestException)\b")
# Such as error.response.status, which a dropped connection lacks.
_READS_DEEPLY = re.compile(r"\w\.\w+\.\w|\w\[")

_JS_NOISE = re.compile(
    r"""//[^\n]*|/\*.*?\*/|'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|`(?:\\.|[^`\\])*`""", re.S
)
_JS_BRACKETS = r"\((?:[^()]|\((?:[^()]|\((?:[^()]|\([^()]*\))*+\))*+\))*+\)"
_JS_LOG = rf"(?:{_LOGS}{_JS_BRACKETS}\s*+;?\s*+)"
_JS_CALL = rf"(?P<call>{_SENDS}\s*+{_JS_BRACKETS}(?:\s*+\.promise\(\))?)"
_JS_QUIET = (
    rf"(?:\([\w\s]*\)|\w+)\s*+=>\s*+(?:\{{\s*+{_JS_LOG}*\}}|{_JS_LOG}|null|undefined)"
    rf"|function\s*+\([\w\s]*\)\s*+\{{\s*+{_JS_LOG}*\}}|{_LOGS}"
)
_JS_FORGOTTEN = (
    re.compile(
        rf"(?:[;{{}}]|[\w)\]] ?\n)\s*+(?:(?:await|void)\s+)?{_JS_CALL}"
        rf"\s*+\.catch\(\s*+(?P<rest>{_JS_QUIET})\s*+\)(?!\s*+\.)"
    ),
    re.compile(
        rf"\btry\s*+\{{[^{{}}]*?(?:(?<=[;{{])|(?<=[\w)\]]\n))\s*+await\s+{_JS_CALL}\s*+;?\s*+"
        rf"(?P<rest>{_JS_LOG}*\}}\s*+catch\s*+(?:\([\w\s:]*\))?\s*+\{{\s*+{_JS_LOG}*)\}}"
    ),
)
# Without `await`, one of its arguments may be a function that gets the answer.
_JS_DROPPED = (
    re.compile(
        rf"(?:[;{{}}]|[\w)\]] ?\n)\s*+await\s+{_JS_CALL}"
        rf"(?P<rest>)(?=\s*+(?:[;}}\w]|\.catch{_JS_BRACKETS}(?!\s*+\.)))"
    ),
)
_LINES_AROUND = 30
_MOST_CHARACTERS = 5_000  # the patterns are slow on a stranger's endless line


def is_forgotten_in_node(source: str, line: int) -> bool:
    return _is_one_of(_JS_FORGOTTEN, source, line)


def is_dropped_in_node(source: str, line: int) -> bool:
    return _is_one_of(_JS_DROPPED, source, line)


def _is_one_of(patterns: tuple[re.Pattern[str], ...], source: str, line: int) -> bool:
    skipped = max(line - _LINES_AROUND, 0)
    near = source.split("\n")[skipped : line + _LINES_AROUND]
    line -= skipped
    code = _JS_NOISE.sub(_blanked, "\n".join(near)[:_MOST_CHARACTERS])
    code = re.sub(r"[ \t]+", " ", code)
    lines = [
        (code.count("\n", 0, found.start("call")) + 1, code.count("\n", 0, found.end("call")) + 1)
        for pattern in patterns
        for found in pattern.finditer(code)
        if not re.search(r"=>|\bfunction\b", found["call"])
        and not _READS_DEEPLY.search(re.sub(_LOGS, "", found["rest"]))
    ]
    # A line may hold other calls too, and we cannot tell which of them this is.
    calls = re.findall(rf"(?<![\w$.]){_SENDS}\s*+\(", "".join(code.split("\n")[line - 1 : line]))
    return len(calls) == 1 and any(first <= line <= last for first, last in lines)


def _blanked(noise: re.Match[str]) -> str:
    """Strings and comments, with their line breaks kept."""
    return ("" if noise[0].startswith("/") else "0") + "\n" * noise[0].count("\n")


def is_forgotten_in_python(source: str, line: int) -> bool:
    try:
        blocks = (n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Try | ast.With))
        return any(_forgets(block.body, line) and _swallows(block) for block in blocks)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False


def is_dropped_in_python(source: str, line: int) -> bool:
    try:
        steps = (n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Expr))
        here = [step for step in steps if step.lineno <= line <= (step.end_lineno or 0)]
        return any(_only_sends(step) for step in here)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False


def _only_sends(step: ast.Expr) -> bool:
    """With a call among its arguments, that may be the one whose answer is in question."""
    calls = (ast.unparse(n.func) for n in ast.walk(step) if isinstance(n, ast.Call))
    others = [name for name in calls if name != _called(step) and re.search(_FETCHES, name)]
    return bool(re.fullmatch(_SENDS, _called(step))) and not others


def _swallows(node: ast.Try | ast.With) -> bool:
    if isinstance(node, ast.With):
        guard = ast.unparse(node.items[0])
        return "suppress(" in guard and bool(_CAUGHT.search(guard))
    rest = [*node.orelse, *(step for handler in node.handlers for step in handler.body)]
    kinds = [ast.unparse(h.type) if h.type else "Exception" for h in node.handlers]
    return any(map(_CAUGHT.search, kinds)) and all(map(_only_logs, rest))


def _forgets(block: list[ast.stmt], line: int) -> bool:
    steps = [step for step in block if (step.end_lineno or 0) >= line]
    if not steps or steps[0].lineno > line:
        return False
    return bool(re.fullmatch(_SENDS, _called(steps[0]))) and all(map(_only_logs, steps[1:]))


def _only_logs(step: ast.stmt) -> bool:
    if isinstance(step, ast.Pass):
        return True
    is_log = re.fullmatch(_LOGS, _called(step))
    return bool(is_log) and not _READS_DEEPLY.search(ast.unparse(step).partition("(")[2])


def _called(step: ast.stmt) -> str:
    """The function of a statement that is only a call."""
    match step:
        case ast.Expr(ast.Call(function) | ast.Await(ast.Call(function))):
            return ast.unparse(function)
    return ""
