"""Audit examples/story-time, and draw its terminal and HTML reports into docs/images."""

import io
import re
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright
from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

from skillsleuth.model.options import AuditOptions
from skillsleuth.reports.html.writer import write_html
from skillsleuth.reports.terminal.audit import print_report
from skillsleuth.workflows.audit.run import run_audit
from skillsleuth.workflows.results.export import audit_export

ROOT = Path(__file__).parents[1]
SKILL, IMAGES = ROOT / "examples/story-time", ROOT / "docs/images"
FLAGS = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
COLUMNS = 96


def draw_terminal(reports):
    """The first finding and the summary; a line says how many findings were cut."""
    whole = Console(file=io.StringIO(), width=COLUMNS, force_terminal=True)
    print_report(reports, whole)
    lines = [Text.from_ansi(line) for line in whole.file.getvalue().splitlines()]
    starts = [n for n, line in enumerate(lines) if line.plain.startswith(("error:", "Coverage"))]
    cut = Text(f"[{len(starts) - 2} more findings]\n", "dim italic")
    screen = Console(file=io.StringIO(), width=COLUMNS, record=True)
    for line in [*lines[: starts[1]], cut, *lines[starts[-1] :]]:
        screen.print(line)
    svg = screen.export_svg(title="skillsleuth audit examples/story-time", theme=MONOKAI)
    svg = re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL)  # they point at a CDN
    (IMAGES / "terminal-report.svg").write_text(svg, encoding="utf-8")


def draw_html(export):
    """Down to the end of the first finding."""
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        file = Path(folder, "report.html")
        with file.open("wb") as out:
            write_html(export, out)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        page = browser.new_page(viewport={"width": 1060, "height": 1400}, device_scale_factor=1.5)
        page.goto(file.as_uri())
        page.wait_for_function("() => document.querySelector('audio').readyState > 0")
        card = page.locator(".finding").first.bounding_box()
        shot = page.screenshot(
            clip={"x": 0, "y": 0, "width": 1060, "height": card["y"] + card["height"] + 14}
        )
    picture = Image.open(io.BytesIO(shot)).convert("RGB")
    palette = picture.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    palette.save(IMAGES / "html-report.png", optimize=True)


if __name__ == "__main__":
    options = AuditOptions(no_fetch=True)
    audited = list(run_audit(SKILL, options, None))
    IMAGES.mkdir(exist_ok=True)
    draw_terminal(audited)
    draw_html(audit_export(audited, SKILL, options, None))
