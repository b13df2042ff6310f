"""From the value of `--api` to a chatbot's transport."""

import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from skillsleuth.listings.env_files import env_files
from skillsleuth.model.errors import InputError
from skillsleuth.model.options import AuditOptions
from skillsleuth.model.skill import Skill
from skillsleuth.net.client import HttpClient
from skillsleuth.net.secrets import Secrets
from skillsleuth.transports.chat import dialogflow, simple
from skillsleuth.transports.chat.directline import DirectLine
from skillsleuth.transports.chat.function import FunctionBot
from skillsleuth.transports.chat.messages import Channel, ChatSession
from skillsleuth.transports.chat.template import Template, read_template
from skillsleuth.transports.chat.transport import ChatTransport
from skillsleuth.transports.chat.web import TOKEN_VARIABLE, WebBot
from skillsleuth.transports.service import JsonService

# -P: a json.py in the working folder must not stand in for the real one. -u: what it prints
# belongs to the turn in which it did.
_HOST = (sys.executable, "-P", "-u", "-m", "skillsleuth.transports.chat.host")
_WEB_APIS: dict[str, Callable[[WebBot, str], ChatSession]] = {
    "rasa": simple.rasa,
    "dialogflow-es": dialogflow.es,
    "dialogflow-cx": dialogflow.cx,
    "directline": DirectLine,
    "openai": simple.openai,
    "json": simple.templated,
}


@contextmanager
def open_chat(
    skill: Skill, options: AuditOptions, client: HttpClient, secrets: Secrets
) -> Iterator[ChatTransport]:
    if options.api != "python":
        yield ChatTransport(_web_channel(skill, options, client, secrets))
        return
    if not options.handler:
        raise InputError("--api python needs the function: give --handler FILE.py:NAME")
    secrets.add_variables(os.environ, doubtful=False)  # the function may read any of them
    for folder in {Path.cwd(), Path(options.handler.rpartition(":")[0]).resolve().parent}:
        for variables in env_files(folder, depth=0):
            secrets.add_variables(variables)
    bot = FunctionBot(_HOST, options.handler, options.seed, options.timeout, secrets)
    with closing(bot):
        yield ChatTransport(bot)


def _web_channel(
    skill: Skill, options: AuditOptions, client: HttpClient, secrets: Secrets
) -> Channel:
    if options.api not in _WEB_APIS:
        raise InputError(f"--api {options.api}: expected python, {', '.join(_WEB_APIS)}")
    if not options.url:
        raise InputError(f"--api {options.api} needs the bot's address: give --url")
    template = read_template(options.template, secrets) if options.template else Template()
    if options.api == "openai" and not (options.model or "model" in template.body):
        raise InputError("--api openai needs --model")
    request = (options.url + json.dumps(template.body)).replace(" ", "")
    if options.api == "json" and not (template.reply and "{{text}}" in request):
        raise InputError('--api json needs a --template with a "reply" path, and {{text}} to fill')
    service = JsonService(client, secrets, options.timeout)
    token = secrets.read(TOKEN_VARIABLE)
    bot = WebBot(service, options.url, token, template, skill.locale, options.model)
    return partial(_WEB_APIS[options.api], bot)
