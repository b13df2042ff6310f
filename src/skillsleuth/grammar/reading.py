"""Reading a grammar file, and the files that it refers to, into one grammar."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import unquote

from skillsleuth.grammar import bounds
from skillsleuth.grammar.formats.bnf import BnfReader
from skillsleuth.grammar.formats.jsgf import JsgfReader
from skillsleuth.grammar.formats.srgs_abnf import AbnfReader
from skillsleuth.grammar.formats.srgs_xml import read_xml
from skillsleuth.grammar.tree import (
    Document,
    Grammar,
    Place,
    Reference,
    Rule,
    Tag,
    TranslationPart,
    references,
    walk,
)

TextReader = Callable[[Path], str]

_PREAMBLE = re.compile(r"(?:\s+|//[^\n]*|/\*.*?\*/)*+", re.DOTALL)
_XML = re.compile(r"<[?!]|<(?:\w+:)?grammar(?:\s|>(?!\s*(?:::)?=))")
_JSGF = re.compile(r"#JSGF|grammar\s", re.IGNORECASE)
_REMOTE = re.compile(r"(?!file:)[a-z][a-z0-9+.-]+:|//", re.IGNORECASE)
_JSGF_SUFFIXES = (".gram", ".jsgf", ".jgram")


def read_grammar(path: Path, read_text: TextReader) -> Grammar:
    """The format of each file is told from its content. Only local files are ever opened."""
    linker = _Linker(path, read_text)
    links = {}
    for document in linker.documents:  # which grows as references are followed
        for imported in document.imports:
            linker.check_import(document, imported)
        for rule in document.rules:
            for reference in references(rule.body):
                if target := linker.resolve(document, reference):
                    links[reference] = linker.key(target)
    rules = {linker.key(rule): rule for document in linker.documents for rule in document.rules}
    main = linker.documents[0]
    starts = main.roots or tuple(rule.name for rule in main.rules if rule.public)
    return Grammar(path, rules, starts, _meaning(list(rules.values())), links)


def _parse(text: str, path: Path) -> Document:
    preamble = _PREAMBLE.match(text)
    start = preamble.end() if preamble else 0
    if start == len(text):
        raise Place(path).error("the file is empty")
    if _XML.match(text, start):
        return read_xml(text, path)
    if text.startswith("#ABNF", start):
        return AbnfReader().read(text, path)
    if _JSGF.match(text, start):
        return JsgfReader().read(text, path)
    if text.startswith("<", start):
        return BnfReader().read(text, path)
    place = Place(path, text.count("\n", 0, start) + 1, start - text.rfind("\n", 0, start))
    raise place.error(
        "not a grammar: expected '#JSGF', '#ABNF', XML or a BNF rule such as <<root>>"
    )


def _meaning(rules: list[Rule]) -> TranslationPart:
    if any(line.translation is not None for rule in rules for line in rule.body.alternatives):
        return TranslationPart.TEMPLATES
    if any(isinstance(item, Tag) for rule in rules for item, _ in walk(rule.body)):
        return TranslationPart.TAGS
    return TranslationPart.NONE


class _Linker:
    def __init__(self, path: Path, read_text: TextReader) -> None:
        self.documents: list[Document] = []
        self._main = path
        self._read_text = read_text
        self._characters = 0
        self._opened: dict[str, Document] = {}
        self._rules: dict[Path, dict[str, Rule]] = {}
        self._grammars: dict[tuple[Path, str], Document | None] = {}
        self._imports: dict[Path, dict[str, dict[str, None]]] = {}  # the grammars, by rule or *
        self._open(path)

    def key(self, rule: Rule) -> str:
        if rule.place.path == self._main:
            return rule.name
        return f"{os.path.relpath(rule.place.path, self._main.parent)}#{rule.name}"

    def resolve(self, document: Document, reference: Reference) -> Rule | None:
        if reference.uri:
            return self._by_uri(document, reference)
        if local := self._rules[document.path].get(reference.name):
            return local
        return self._by_import(document, reference) if document.name else None

    def check_import(self, document: Document, imported: Reference) -> None:
        grammar, _, name = imported.name.rpartition(".")
        other = self._jsgf_grammar(document, grammar)
        if other is None:
            wanted = document.path.parent / f"{grammar.replace('.', '/')}{_JSGF_SUFFIXES[0]}"
            raise imported.place.error(f"cannot import <{imported.name}>: there is no {wanted}")
        if name != "*" and not self._exported(other, name, imported):
            raise imported.place.error(f"{other.path} has no rule <{name}>")

    def _open(self, path: Path) -> Document:
        if known := self._opened.get(real := os.path.realpath(path)):
            return known
        bounds.FILES.check(len(self.documents) + 1, Place(path))
        text = self._read_text(path)
        self._characters += len(text)
        bounds.CHARACTERS.check(self._characters, Place(path))
        document = self._opened[real] = _parse(text, path)
        self.documents.append(document)
        imports = self._imports[path] = {}
        for grammar, _, name in (each.name.rpartition(".") for each in document.imports):
            imports.setdefault(name, {})[grammar] = None
        rules = self._rules[path] = {}
        for rule in document.rules:
            if (first := rules.setdefault(rule.name, rule)) is not rule:
                line = first.place.line
                raise rule.place.error(f"<{rule.name}> is already defined on line {line}")
        for root in document.roots:
            if root not in rules:
                raise Place(path).error(f"the root <{root}> is not defined")
        return document

    def _exported(self, document: Document, name: str, reference: Reference) -> Rule | None:
        rule = self._rules[document.path].get(name)
        if rule and not rule.public and document.path != reference.place.path:
            raise reference.place.error(f"<{name}> is not public in {document.path}")
        return rule

    def _by_uri(self, document: Document, reference: Reference) -> Rule | None:
        if _REMOTE.match(reference.uri) or _REMOTE.match(document.base):
            return None
        folder = document.base.removeprefix("file:").rpartition("/")[0]
        path = document.path.parent / unquote(folder) / unquote(reference.uri.removeprefix("file:"))
        if not os.path.isfile(path):  # noqa: PTH113 - Path's own raises on a name that is too long
            raise reference.place.error(f"cannot read {reference.uri}: there is no file {path}")
        other = self._open(path)
        if reference.name:
            return self._exported(other, reference.name, reference)
        if not other.roots:
            raise reference.place.error(f"{path} has no root: name a rule, as in {path.name}#rule")
        return self._rules[other.path][other.roots[0]]

    def _by_import(self, document: Document, reference: Reference) -> Rule | None:
        qualifier, _, name = reference.name.rpartition(".")
        if qualifier in (document.name, document.name.rpartition(".")[2]):
            return self._rules[document.path].get(name)
        found = {}
        imports = self._imports[document.path]
        for grammar in (*imports.get(name, ()), *imports.get("*", ())):
            if qualifier in ("", grammar, grammar.rpartition(".")[2]):
                other = self._jsgf_grammar(document, grammar)
                if other and (rule := self._rules[other.path].get(name)) and rule.public:
                    found[f"<{grammar}.{name}>"] = rule
        if len(found) > 1:
            raise reference.place.error(f"<{reference.name}> could be {' or '.join(sorted(found))}")
        if found:
            return found.popitem()[1]
        # A fully qualified name needs no import.
        other = self._jsgf_grammar(document, qualifier) if qualifier else None
        return self._exported(other, name, reference) if other else None

    def _jsgf_grammar(self, document: Document, name: str) -> Document | None:
        if (document.path, name) not in self._grammars:
            path = next(filter(os.path.isfile, _jsgf_paths(document, name)), None)
            self._grammars[document.path, name] = self._open(path) if path else None
        return self._grammars[document.path, name]


def _jsgf_paths(document: Document, name: str) -> Iterator[Path]:
    """Where a.b.c may be: a/b/c under this folder or its package's root, else beside this file."""
    folder = document.path.parent
    package_root = folder.joinpath(*[".."] * document.name.count("."))
    nested = name.replace(".", "/").lstrip("/")
    for stem in (folder / nested, package_root / nested, folder / name, folder / Path(nested).name):
        for suffix in _JSGF_SUFFIXES:
            yield Path(f"{stem}{suffix}")
