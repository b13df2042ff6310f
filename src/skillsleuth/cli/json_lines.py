"""Requests on standard input and their answers, one JSON object a line."""

import codecs
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from io import IncrementalNewlineDecoder
from itertools import chain
from typing import Any

from skillsleuth.files.standard_streams import is_unread
from skillsleuth.files.text import decode
from skillsleuth.model.errors import InputError
from skillsleuth.model.limits import KB, MAX_LINE_CHARACTERS

Record = Mapping[str, Any]

_CHUNK_BYTES = 64 * KB


def answer_json_lines(answer: Callable[[Record], Record]) -> None:
    """Print one JSON line for each line of standard input, which must have a "text" string."""
    answer_json_batches(lambda requests: map(answer, requests), ("text",))


def answer_json_batches(
    answer: Callable[[Sequence[Record]], Iterable[Record]], fields: Sequence[str]
) -> None:
    """The same for any `fields`, where answering many lines at once is quicker."""
    for requests in _request_batches(fields):
        for record in answer(requests):
            print(json.dumps(record), flush=True)
        if is_unread(sys.stdout):  # the input may be endless
            return


def _request_batches(fields: Sequence[str]) -> Iterator[list[dict[str, Any]]]:
    """All that has arrived makes a batch: large from a file, and never kept waiting on a pipe.

    Each request has a string for each of `fields`. Those before a bad line are still given.
    """
    number = 0
    for lines in _line_batches():
        requests, problem = [], None
        for line in lines:
            number += 1
            try:
                requests += [_request(line, fields)] if line.strip() else []
            except InputError as error:
                problem = InputError(f"standard input, line {number}: {error}")
                break
        if requests:
            yield requests
        if problem:
            raise problem


def _line_batches() -> Iterator[list[str]]:
    chunks = iter(lambda: os.read(sys.stdin.fileno(), _CHUNK_BYTES), b"")
    first = next(chunks, b"")
    encoding = json.detect_encoding(first)
    # What is not UTF-8 is kept, to be decoded once its line is whole.
    errors = "surrogateescape" if encoding.startswith("utf-8") else "replace"
    characters = codecs.getincrementaldecoder(encoding)(errors)
    decoder = IncrementalNewlineDecoder(characters, translate=True)
    unfinished = ""
    for chunk in chain([first], chunks):
        *lines, unfinished = (unfinished + decoder.decode(chunk)).split("\n")
        yield lines
        if len(unfinished) > MAX_LINE_CHARACTERS:
            break
    yield [unfinished + decoder.decode(b"", final=True)]


def _request(line: str, fields: Sequence[str]) -> dict[str, Any]:
    if len(line) > MAX_LINE_CHARACTERS:
        raise InputError(f"longer than the limit of {MAX_LINE_CHARACTERS:,} characters")
    try:
        request = json.loads(decode(line.encode(errors="surrogateescape")))
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid JSON: {error}") from error
    if not (isinstance(request, dict) and all(isinstance(request.get(f), str) for f in fields)):
        raise InputError(f"expected {json.dumps(dict.fromkeys(fields, '...'))}")
    return request
