"""Chooses how to answer a call that nobody else will."""

from skillsleuth.emulator.backend import HttpReply, HttpRequest
from skillsleuth.emulator.services.inventing.wishes import Invention, Wishes
from skillsleuth.emulator.state import User


class Inventor:
    def invent(self, request: HttpRequest, user: User, wishes: Wishes) -> Invention | None:
        if not request.url.startswith(("http://", "https://")):
            return None
        text = f"sample text{wishes.extra}"
        items = [] if wishes.is_empty else [{"name": text, "title": text}]
        return Invention(HttpReply.of_json({"text": text, "items": items}), ("sample text",))
