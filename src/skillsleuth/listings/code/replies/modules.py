"""What a file imports. A named export of its own files is found by its name alone."""

import re

from skillsleuth.listings.code.replies.atoms import Foreign, Scope, Value, is_one
from skillsleuth.listings.code.replies.walker import Walker
from skillsleuth.listings.code.values.syntax import tag_of
from skillsleuth.listings.code.values.terms import Kind, Term

# Anything else may be a compiler's alias for a folder of the skill's.
_PACKAGE = re.compile(r"(?:@\w[\w-]*/|node:)?\w[\w.-]*")


def required(walk: Walker, path: str) -> Value:
    if not path.startswith((".", "/")):
        return (Foreign((path,)),)
    stem = re.sub(r"(?:/index)?(?:\.[cm]?js)?$", "", path).rpartition("/")[2]
    return walk.by_name.get(f"./{stem}", ())


def aliased(statement: Term, scope: Scope) -> Value:
    """Python's `import requests as r`."""
    for alias in getattr(statement.node, "names", ()):
        if alias.asname:
            scope.names[alias.asname] = (Foreign(tuple(alias.name.split("."))),)
    return ()


def imported(walk: Walker, statement: Term, scope: Scope) -> Value:
    path = next((part.text for part in statement.parts if part.kind is Kind.STRING), "")
    is_known = is_one("clients", path) or is_one("inert", path)
    for term in statement.walk():
        names, tag = [part.text for part in term.parts if part.kind is Kind.NAME], tag_of(term)
        value: Value = ()
        if tag == "import_specifier" and names:
            own = walk.by_name.get(names[0], ()) if names[1:] else ()
            value = (Foreign((path, names[0])),) if is_known else own
        elif names and (_PACKAGE.fullmatch(path) or (tag == "import_clause" and path[:1] == ".")):
            value = required(walk, path)
        if value:
            scope.names[names[-1]] = value
    return ()
