"""MHTML, which is how a browser saves a page as a single file."""

from contextlib import suppress
from email import message_from_bytes


def archived_page(archive: bytes) -> tuple[bytes, str] | None:
    """The page and its content type. None if there is none."""
    with suppress(RecursionError):
        for part in message_from_bytes(archive).walk():
            body = part.get_payload(decode=True)
            if part.get_content_type() == "text/html" and isinstance(body, bytes):
                return body, str(part["content-type"])
    return None
