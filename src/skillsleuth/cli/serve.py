"""`skillsleuth serve`."""

import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from skillsleuth.cli import audit_flags as flags
from skillsleuth.cli import options as shared
from skillsleuth.cli import paraphrase_flags as wording
from skillsleuth.cli.paraphrase_flags import DEFAULTS

DEFAULT_PORT = 8740

Bot = Annotated[
    Path | None,
    typer.Argument(
        metavar="[BOT]",
        help="A chatbot or skill to put questions to, named as for `audit`.",
        show_default=False,
    ),
]
Host = Annotated[
    str,
    typer.Option(
        "--host", metavar="ADDRESS", help="Where to listen. Beyond loopback, a token is needed."
    ),
]
Port = Annotated[
    int, typer.Option("--port", metavar="N", min=0, max=65535, help="0 takes a free one.")
]
Token = Annotated[
    str,
    typer.Option(
        "--token",
        metavar="SECRET",
        envvar="SKILLSLEUTH_TOKEN",
        help="Ask for this token, on loopback too.",
        show_default="a random one, beyond loopback",
    ),
]


def serve(
    bot: Bot = None,
    db: shared.DbOption = shared.DEFAULT_DB,
    host: Host = "127.0.0.1",
    port: Port = DEFAULT_PORT,
    token: Token = "",
    offline: shared.OfflineOption = False,
    locale: flags.Locale = "",
    handler: flags.Handler = "",
    env: flags.Env = None,
    via: flags.Via = "local",
    url: flags.Url = "",
    timeout: flags.Timeout = 8,
    pace: flags.Pace = None,
    allow_host: flags.AllowHost = None,
    api: flags.Api = None,
    model: flags.Model = "",
    template: flags.Template = None,
    skill_id: shared.SkillIdOption = "",
    stage: shared.StageOption = "development",
    driver: flags.Driver = "playwright",
    grid_url: flags.GridUrl = "",
    browser: flags.Browser = None,
    profile: flags.Profile = None,
    selectors: flags.Selectors = None,
    generator: wording.Generators = None,
    per_seed: wording.PerSeed = DEFAULTS.per_seed,
    threshold: wording.Threshold = None,
    llm_url: wording.LlmUrl = "",
    llm_model: wording.LlmModel = "",
    seq2seq_model: wording.Seq2seqModel = DEFAULTS.seq2seq_model,
) -> None:
    """Review findings, edit paraphrases and evaluate a chatbot, in a web app."""
    from skillsleuth.web.review.app import review_server
    from skillsleuth.workflows.audit_options import AuditOptions
    from skillsleuth.workflows.paraphrasing import PhrasingOptions

    named = None
    if bot:
        from skillsleuth.workflows.chat_route import Route

        options = AuditOptions(
            offline=offline,
            locale=locale,
            handler=handler,
            env=dict(map(shared.variable, env or ())),
            via=via,
            url=url,
            timeout=timeout,
            pace=pace,
            allow_hosts=allow_host or (),
            api=api,
            model=model,
            template=template,
            skill_id=skill_id,
            stage=stage,
            driver=driver,
            grid_url=grid_url,
            browser=browser,
            profile=profile,
            selectors=selectors,
        )
        named = Route(bot, options)
        named.read()  # so that a mistake makes no database
    elif via != "local" or url or api or handler:
        raise typer.BadParameter("give it a name too: skillsleuth serve NAME ...", param_hint="BOT")
    phrasing = PhrasingOptions(
        generators=generator or DEFAULTS.generators,
        per_seed=per_seed,
        threshold=threshold,
        llm_url=llm_url,
        llm_model=llm_model,
        seq2seq_model=seq2seq_model,
        offline=offline,
    )
    # So that an evaluation keeps its work, and ends its bot, however the server is stopped.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with review_server(db, host, port, token, named, phrasing) as (server, address):
        print("Serving the review app. Ctrl-C stops it. Open:", file=sys.stderr)
        print(address, flush=True)
        server.serve_forever()
