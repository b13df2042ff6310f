"""`--via chat`: from the value of `--api` to a chatbot's transport."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from skillsleuth.listings.env_files import env_files
from skillsleuth.model.errors import InputError
from skillsleuth.model.options import AuditOptions
from skillsleuth.net.secrets import Secrets
from skillsleuth.transports.chat import dialogflow, simple
from skillsleuth.transports.chat.directline import DirectLine
from skillsleuth.transports.chat.function import FunctionBot
from skillsleuth.transports.chat.messages import Channel, ChatSession
from skillsleuth.transports.chat.template import Template, read_template
from skillsleuth.transports.chat.transport import ChatTransport
from skillsleuth.transports.chat.web import TOKEN_VARIABLE, WebBot
from skillsleuth.transports.connector import Connector, Target
from skillsleuth.transports.service import JsonService

_WEB_APIS: dict[str, Callable[[WebBot, str], ChatSession]] = {
    "rasa": simple.rasa,
    "dialogflow-es": dialogflow.es,
    "dialogflow-cx": dialogflow.cx,
    "directline": DirectLine,
    "openai": simple.openai,
    "json": simple.templated,
}


class ChatConnector(Connector):
    def check(self) -> None:
        super().check()
        if not self.options.api:
            raise InputError("--via chat and --api go together")

    @property
    def needs_network(self) -> bool:
        return self.options.api != "python"

    @contextmanager
    def open(self, target: Target) -> Iterator[ChatTransport]:
        if self.needs_network:
            yield ChatTransport(self.capabilities, _web_channel(target))
        else:
            with closing(_function_bot(target.options, target.secrets)) as bot:
                yield ChatTransport(self.capabilities, bot)


def _function_bot(options: AuditOptions, secrets: Secrets) -> FunctionBot:
    if not options.handler:
        raise InputError("--api python needs the function: give --handler FILE.py:NAME")
    secrets.add_variables(os.environ, doubtful=False)  # the function may read any of them
    for folder in {Path.cwd(), Path(options.handler.rpartition(":")[0]).resolve().parent}:
        for variables in env_files(folder, depth=0):
            secrets.add_variables(variables)
    return FunctionBot(options.handler, options.seed, options.timeout, secrets)


def _web_channel(target: Target) -> Channel:
    options, secrets = target.options, target.secrets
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
    service = JsonService(target.client, secrets, options.timeout)
    token = secrets.read(TOKEN_VARIABLE)
    bot = WebBot(service, options.url, token, template, target.skill.locale, options.model)
    return partial(_WEB_APIS[options.api], bot)
