import re
from pathlib import Path

from skillsleuth.model import limits

ROOT = Path(__file__).parents[2]
LIMITS = {name: value for name, value in vars(limits).items() if name.isupper() and "_" in name}


def written(name, value):
    if name.endswith("_SECONDS"):
        return f"{value:,g} s"
    if name.endswith("_BYTES") and (value < limits.MB or value % limits.MB == 0):
        return f"{value >> 20:,} MB" if value % limits.MB == 0 else f"{value >> 10:,} KB"
    return f"{value:,}"


def test_the_page_states_every_limit_and_no_other():
    page = (ROOT / "docs/reference/limits.md").read_text(encoding="utf-8")
    stated = dict(re.findall(r"(?m)^\| `([A-Z_]+)` \| ([^|]+) \|", page))
    assert stated == {name: written(name, value) for name, value in LIMITS.items()}


def test_every_limit_is_used():
    files = [path for path in (ROOT / "src").rglob("*.py") if path != Path(limits.__file__)]
    words = {word for path in files for word in re.findall(r"[A-Z_]+", path.read_text("utf-8"))}
    assert LIMITS.keys() - words == set()


def test_no_limit_is_set_twice():
    names = re.findall(r"(?m)^([A-Z_]+) =", Path(limits.__file__).read_text(encoding="utf-8"))
    assert sorted(names) == sorted(LIMITS)
