"""What a command of the manual must print or write, in the reader's working folder."""

import csv
import json
import re

import yaml
from lxml import etree, html
from openpyxl import load_workbook

RATING = "positive-rating-request"

# A pattern for the command, its status, and words of its result. The first that matches holds.
_EXPECTED = [
    ("demo", 0, "Tide Tables", "No findings", "Next: skillsleuth audit"),
    ("audit .*--baseline", 0, "in the baseline"),
    ("audit examples/tide-tables", 0, "lines reached"),
    (r"report .*\.info", 0, "SF:", "end_of_record"),
    ("audit .*--via endpoint", 1, "help-broken", "via endpoint"),
    ("audit .*--route", 1, RATING, "/alexa"),
    ("audit .*--command", 1, RATING, "via local"),
    ("audit .*--via chat", 0, "via chat", "Explored"),
    ("audit .*--via smapi", 0, "via smapi", "Paper Lantern"),
    ("audit saved-page.html", 1, "kids-data-collection", "via console"),
    ("audit .*--via console", 0, "Story Time", "via console"),
    ("audit examples/story-time", 0, "Story Time", "via local"),
    (r"report .*\.jsonl", 1, "Please give us five stars!"),
    ("(audit|report|recheck) .*--fail-on never", 0, RATING),
    ("recheck", 1, RATING, "0 new, 0 gone"),
    ("audit|report", 1, RATING),
    ("replay .*--export", 0, "tell me a tale"),
    (r"replay .*\.fixed\.json", 0, "Fixed"),
    ("replay", 1, RATING, "Still there"),
    ("crawl export.xlsx", 0, "1 of 1 done", "no findings"),
    ("crawl", 1, "1 of 1 done", RATING),
    ("status", 0, "finished", "1 of 1 done"),
    ("worker", 0, "No crawl needs a worker"),
    (r"diff .*\.csv", 0, "fingerprint"),
    ("diff", 0, "1 unchanged", "none new, none fixed"),
    ("serve", 0, "SkillSleuth"),
    ("simulator", 0, "SkillSleuth simulator"),
    ("paraphrase .*--questions", 1, "7 questions", "Our doors are open"),
    ("paraphrase examples/pulse-diary .*--fix", 1, "paraphrase-misrouted", "en-US.fixed.json"),
    ("paraphrase examples/pulse-diary", 1, "paraphrase-misrouted"),
    ("paraphrase .*--generator llm", 0, "by llm", "1 of 1 wording understood"),
    ("paraphrase .*--fix", 0, "3 of 3 wordings understood", "Repair"),
    ("paraphrase", 0, "3 of 3 wordings understood"),
    ("grammar .*--run local", 0, "log my pulse LogPulseIntent pass"),
    ("grammar .*--run smapi", 1, "FAIL: got AMAZON.HelpIntent"),
    ("grammar .*--run", 1, "FAIL: got TURN ON THE HALL"),
    ("grammar", 0, "(optimal)"),
    ("match .*--resolver smapi", 0, "Intent AMAZON.HelpIntent", "Resolver smapi"),
    ("match", 0, "Resolver local"),
    ("explain --source description", 0, "admits_collection (email)"),
    ("explain --source policy", 0, "email denied", "disclosed"),
    ("explain .*your age", 0, "asks_personal_data (age)", "external_link"),
    ("explain", 0, "Replies"),
    ("equivalent", 0, "the same request"),
    ("rules", 0, "help-broken"),
    ("doctor", 0, "Python ok", "Node ok"),
]


def expected_of(command):
    typed = " ".join(command.arguments)
    rows = [row for pattern, *row in _EXPECTED if re.match(pattern, typed)]
    assert rows, f"say here what `{command}` prints"
    return rows[0]


def is_as_shown(printed, shown):
    """All of it, but for spacing. A line of three dots stands for any lines."""
    parts = (" ".join(part.split()) for part in re.split(r"(?m)^\s*\.\.\.$", shown))
    return re.fullmatch(".*".join(map(re.escape, parts)), " ".join(printed.split()))


def parsed_text(file):
    """The file's words, as a reader of its format sees them."""
    if file.suffix == ".xlsx":
        return str([list(sheet.values) for sheet in load_workbook(file)])
    text = file.read_text(encoding="utf-8-sig")
    match file.suffix:
        case ".json" | ".sarif":
            return str(json.loads(text))
        case ".jsonl":
            return str(list(map(json.loads, text.splitlines())))
        case ".csv":
            return str(list(csv.reader(text.splitlines(), strict=True)))
        case ".yml":
            return str(list(yaml.safe_load_all(text)))
        case ".xml":
            return etree.tostring(etree.parse(file), encoding="unicode")
        case ".html":
            return html.parse(file).find("body/main").text_content()
    return text
