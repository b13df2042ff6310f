"""Pages that make a test site answer as an OpenAI-compatible server."""

import json

from tests.support.web import page


def completion(content, finish_reason="stop", tokens=100):
    choice = {"message": {"role": "assistant", "content": content}, "finish_reason": finish_reason}
    return page(json.dumps({"choices": [choice], "usage": {"total_tokens": tokens}}))


def refusal(status, message, **headers):
    return page(json.dumps({"error": {"message": message}}), status=status, **headers)


def chat_server(site, respond):
    """The address to give as --llm-url."""
    return site.add("/v1/chat/completions", respond).removesuffix("/chat/completions")
