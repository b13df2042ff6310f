import re
import tomllib

from skillsleuth.corpora import load


def test_every_packaged_file_is_read_as_it_is_written():
    paths = sorted(load.DATA.rglob("*.toml"))
    assert paths
    for path in paths:
        name = path.relative_to(load.DATA).with_suffix("").as_posix()
        assert load.table(name) == tomllib.loads(path.read_text(encoding="utf-8")), name


def test_words_are_a_list_or_one_string():
    assert "change me" in load.words("rules/wording", "words", "placeholder_names")
    assert {"mine", "us"} < load.words("answers/answers", "words", "pronouns")


def test_a_pattern_is_one_expression_or_alternatives_and_ignores_case_unless_told():
    assert load.pattern("answers/answers", "patterns", "about_itself").search("Pardon?")
    unhandled = ("rules/wording", "patterns", "no_handler")
    assert load.pattern(*unhandled).fullmatch("REQUESTHANDLERCHAIN NOT FOUND")
    assert not load.pattern(*unhandled, flags=re.NOFLAG).search("REQUESTHANDLERCHAIN NOT FOUND")
