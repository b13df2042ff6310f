"""Jinja, set up so that whatever a template prints is inert text unless it is our own markup."""

import base64
import hashlib
from importlib.resources import files

from jinja2 import BaseLoader, ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from skillsleuth.model.dialogue import quoted_turns
from skillsleuth.model.finding import Exhibit
from skillsleuth.reports import code_lines, paraphrases
from skillsleuth.reports.export import policy_facts
from skillsleuth.reports.html.nested_tree import nested_tree
from skillsleuth.reports.html.summary import skill_headline
from skillsleuth.reports.html.transcript import quoted, transcript
from skillsleuth.reports.inert import inert
from skillsleuth.reports.locales import LocaleReports, locale_summary
from skillsleuth.reports.phrases import STOPPED, intents_left, inventions
from skillsleuth.reports.text import counted, ending, head, tail


def set_up(jinja: Environment, *more_templates: BaseLoader, served: bool = False) -> None:
    """Flask makes its own environment, so this takes one."""
    jinja.loader = ChoiceLoader([PackageLoader(__package__), *more_templates])
    jinja.autoescape = True
    jinja.finalize = _made_inert
    jinja.undefined = StrictUndefined
    jinja.trim_blocks = jinja.lstrip_blocks = True
    jinja.auto_reload = False
    jinja.filters.update(
        counted=counted,
        data_url=_data_url,
        ending=ending,
        head=head,
        number="{:,}".format,
        tail=tail,
    )
    style = _asset("base.css") + _asset("skill.css") + (_asset("app.css") if served else "")
    script = _asset("page.js") + (_asset("app.js") if served else "")
    jinja.globals.update(
        policy=_content_policy(style, script, served),
        style=style,
        script=script,
        code_lines=code_lines,
        intents_left=intents_left,
        inventions=inventions,
        nested_tree=nested_tree,
        LocaleReports=LocaleReports,
        locale_summary=locale_summary,
        paraphrases=paraphrases,
        policy_facts=policy_facts,
        quoted=quoted,
        skill_headline=skill_headline,
        stopped=STOPPED,
        transcript=transcript,
        quoted_turns=quoted_turns,
    )


def _content_policy(style: str, script: str, served: bool) -> str:
    """Only our own style and script run, and nothing is fetched but a served page itself."""
    own = "'self'" if served else "'none'"
    return (
        f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; "
        f"img-src data:; media-src data:; base-uri 'none'; form-action {own}; connect-src {own}"
    )


def _made_inert(value: object) -> object:
    return value if isinstance(value, Markup) else inert(str(value))


def _data_url(exhibit: Exhibit) -> str:
    return f"data:{exhibit.media_type};base64,{base64.b64encode(exhibit.content).decode()}"


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _asset(name: str) -> Markup:
    return Markup((files(__package__) / "assets" / name).read_text(encoding="utf-8"))
