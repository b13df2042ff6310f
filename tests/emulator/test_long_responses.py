"""What is left unread of a response does not pass for read."""

import json

import pytest

from skillsleuth.emulator.responses import Response
from skillsleuth.emulator.screens import APL
from skillsleuth.workflows.results.settings import new_judge
from tests.support.rules import gaps, launch, tree


@pytest.mark.parametrize(
    ("screens", "is_cut"),
    [
        ([range(200)], False),
        ([range(201)], True),
        ([[0] * 2000 + [1]], True),
        ([range(150)] * 3, True),
    ],
)
def test_a_screen_with_too_many_texts_is_not_checked(engines, screens, is_cut):
    directives = [
        {"type": APL, "document": {"items": [{"text": f"Row {row}"} for row in rows]}}
        for rows in screens
    ]
    response = Response.parse(json.dumps({"response": {"directives": directives}}))
    recording = tree(launch(parts=tuple(response.parts(screen=True))))
    verdict = new_judge(engines).judge(recording, only={"code-in-response"})
    assert ("too many texts" in gaps(verdict)) == is_cut
