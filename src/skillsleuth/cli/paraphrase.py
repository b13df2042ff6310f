"""`skillsleuth paraphrase`: which other wordings of its samples a skill misunderstands."""

import signal
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from skillsleuth.cli import audit_flags as route
from skillsleuth.cli import options as shared
from skillsleuth.cli import paraphrase_flags as flags
from skillsleuth.cli.output import write_whole
from skillsleuth.cli.paraphrase_chat import Questions, ask_questions
from skillsleuth.cli.paraphrase_flags import DEFAULTS
from skillsleuth.cli.progress import show_progress
from skillsleuth.cli.report import Display
from skillsleuth.model.errors import InputError


def _option(name: str, text: str, panel: str = "Testing", **more: Any) -> Any:
    return typer.Option(name, help=text, rich_help_panel=panel, **more)


def _file(name: str, text: str, panel: str = "Testing", **more: Any) -> Any:
    return _option(name, text, panel, metavar="FILE", readable=False, **more)


Subject = Annotated[
    Path,
    typer.Argument(
        metavar="SKILL_OR_MODEL",
        help="A skill's folder or an interaction model; with --questions, also a chatbot's name.",
    ),
]
Locale = Annotated[
    str, _option("--locale", "A locale such as en-GB.", metavar="LOCALE", show_default="English")
]
Seeds = Annotated[
    int, _option("--seeds", "The most samples of an intent to paraphrase.", metavar="N", min=1)
]
Intents = Annotated[
    list[str] | None, _option("--intent", "Only this intent. Repeatable.", metavar="NAME")
]
Resolver = Annotated[
    Literal["local", "smapi"], _option("--resolver", "smapi: Alexa's own, on your deployed model.")
]
Seed = Annotated[
    int, _option("--seed", "Seeds every random choice.", metavar="N", min=0, max=2**31)
]
Annotations = Annotated[
    Path | None, _file("--annotations", "Test this annotation set instead: Amazon's JSON or CSV.")
]
Export = Annotated[
    Path | None, _file("--export-annotations", "Save the wordings as one: .json or .csv.")
]
Fix = Annotated[
    bool, _option("--fix", "Write a repaired copy of the model, and show the diff.", "Repair")
]
Fewest = Annotated[
    bool, _option("--fewest", "Repair only what fails, and not what barely passes.", "Repair")
]
FixOutput = Annotated[
    Path | None,
    _file("--fix-output", "Where to write it.", "Repair", show_default="en-US.fixed.json"),
]


def paraphrase(
    subject: Subject,
    locale: Locale = "",
    seeds: Seeds = 3,
    intent: Intents = None,
    resolver: Resolver = "local",
    annotations: Annotations = None,
    export_annotations: Export = None,
    seed: Seed = 0,
    fix: Fix = False,
    fewest: Fewest = False,
    fix_output: FixOutput = None,
    generator: flags.Generators = None,
    per_seed: flags.PerSeed = DEFAULTS.per_seed,
    threshold: flags.Threshold = DEFAULTS.threshold,
    cross_encoder: flags.CrossEncoder = DEFAULTS.cross_encoder,
    llm_url: flags.LlmUrl = DEFAULTS.llm_url,
    llm_model: flags.LlmModel = DEFAULTS.llm_model,
    llm_prompt: flags.LlmPrompt = DEFAULTS.llm_prompt,
    llm_max_requests: flags.LlmMaxRequests = DEFAULTS.llm_max_requests,
    llm_max_tokens: flags.LlmMaxTokens = DEFAULTS.llm_max_tokens,
    llm_max_seconds: flags.LlmMaxSeconds = DEFAULTS.llm_max_seconds,
    seq2seq_model: flags.Seq2seqModel = DEFAULTS.seq2seq_model,
    questions: Questions = None,
    via: route.Via = "local",
    url: route.Url = "",
    handler: route.Handler = "",
    env: route.Env = None,
    timeout: route.Timeout = 8,
    pace: route.Pace = None,
    api: route.Api = None,
    model: route.Model = "",
    template: route.Template = None,
    driver: route.Driver = "playwright",
    grid_url: route.GridUrl = "",
    browser: route.Browser = None,
    profile: route.Profile = None,
    selectors: route.Selectors = None,
    skill_id: shared.SkillIdOption = "",
    stage: shared.StageOption = "development",
    no_fetch: route.NoFetch = False,
    allow_host: route.AllowHost = None,
    offline: shared.OfflineOption = False,
    disable: shared.DisableOption = None,
    baseline: shared.BaselineOption = None,
    report_format: shared.FormatOption = None,
    output: shared.OutputOption = None,
    db: shared.DbOption = shared.DEFAULT_DB,
    fail_on: shared.FailOnOption = shared.FailOn.WARNING,
    verbose: shared.VerboseOption = False,
) -> None:
    """Find the wordings that a skill or chatbot misunderstands, and repair the model."""
    from skillsleuth.workflows.audit_options import AuditOptions
    from skillsleuth.workflows.paraphrasing import PhrasingOptions

    display = Display.chosen(db, report_format, output, verbose, fail_on)
    phrasing = PhrasingOptions(
        generators=generator or DEFAULTS.generators,
        per_seed=per_seed,
        threshold=threshold,
        cross_encoder=cross_encoder,
        llm_url=llm_url,
        llm_model=llm_model,
        llm_prompt=llm_prompt,
        llm_max_requests=llm_max_requests,
        llm_max_tokens=llm_max_tokens,
        llm_max_seconds=llm_max_seconds,
        seq2seq_model=seq2seq_model,
        seed=seed,
        offline=offline,
    )
    # A CI job that is cancelled gets the same partial report as Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if questions:
        _refuse(
            "tests a model, and cannot go with --questions",
            fix=fix or fewest or fix_output,
            intent=intent,
            resolver=resolver != "local",
            annotations=annotations,
            export_annotations=export_annotations,
        )
        reach = AuditOptions(
            locale=locale,
            handler=handler,
            env=dict(map(shared.variable, env or ())),
            via=via,
            url=url,
            timeout=timeout,
            pace=pace,
            driver=driver,
            grid_url=grid_url,
            browser=browser,
            profile=profile,
            selectors=selectors,
            skill_id=skill_id,
            stage=stage,
            api=api,
            model=model,
            template=template,
            seed=seed,
            no_fetch=no_fetch,
            offline=offline,
            allow_hosts=allow_host or (),
            disable=disable or (),
            baseline=baseline,
        )
        ask_questions(subject, questions, reach, phrasing, db, display)
    _refuse("needs --questions FILE", via=via != "local", api=api, handler=handler, model=model)

    from skillsleuth.workflows.paraphrase import ParaphraseOptions, run_paraphrase
    from skillsleuth.workflows.paraphrase_records import fresh_export
    from skillsleuth.workflows.resolving import ResolverOptions

    options = ParaphraseOptions(
        phrasing=phrasing,
        resolver=resolver,
        smapi=ResolverOptions(offline, skill_id, stage, url),
        locale=locale,
        seeds=seeds,
        intents=intent or (),
        annotations=annotations,
        export_annotations=export_annotations,
        fix=fix,
        fewest=fewest,
        fix_output=fix_output,
        output=output,
        disable=disable or (),
        baseline=baseline,
    )
    outcomes = []
    try:
        with show_progress() as listener:
            for outcome in run_paraphrase(subject, options, db, _write, listener):
                outcomes.append(outcome)  # kept if storing it fails
    except InputError:
        if outcomes:
            display.show(fresh_export(outcomes[0], db))
        raise
    display.show_and_exit(fresh_export(outcomes[0], db))


def _refuse(because: str, **given: object) -> None:
    for name, value in given.items():
        if value:
            raise InputError(f"--{name.replace('_', '-')} {because}")


def _write(path: Path, content: bytes) -> None:
    write_whole(lambda out: out.write(content), path)
