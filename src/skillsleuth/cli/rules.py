"""`skillsleuth rules`: what is checked, and why."""

from typing import Annotated, Literal

import typer

from skillsleuth.cli import options as shared
from skillsleuth.cli.output import print_error, write_result
from skillsleuth.model.errors import InputError
from skillsleuth.model.skill import Platform


def rules(
    rule: Annotated[
        str | None, typer.Argument(metavar="RULE", help="A rule to explain, such as help-broken.")
    ] = None,
    platform: Annotated[
        Platform | None, typer.Option(help="List only the rules of this platform.")
    ] = None,
    human: Annotated[
        bool, typer.Option("--human", help="List the policies that only a person can check.")
    ] = False,
    output_format: Annotated[
        Literal["text", "json", "markdown"],
        shared.format_option("The result's format. markdown gives the whole reference."),
    ] = "text",
) -> None:
    """List the rules, or explain one: its clause, source, examples and fix."""
    if human and (rule or platform or output_format != "text"):
        raise InputError("--human stands alone; the JSON and Markdown formats include its list")

    from rich.console import Console

    from skillsleuth.workflows.inspect import rules as rulebook

    selected, broken = rulebook.select_rules(rule, platform)
    for plug_in in broken:
        print_error(plug_in.reason)
    if output_format == "json":
        write_result(rulebook.as_json(selected), None)
    elif output_format == "markdown":
        write_result(rulebook.as_markdown(selected), None)
    elif human:
        rulebook.print_human_policies(Console())
    elif rule:
        rulebook.print_rule(selected[0], Console())
    else:
        rulebook.print_list(selected, Console())
