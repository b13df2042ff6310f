import json

import pytest

pytestmark = pytest.mark.models


def test_a_person_sees_the_type_the_replies_and_why(cli):
    done = cli("explain", "Ok, Here's Kite Club. I didn't catch that. What is your email address?")
    assert done.returncode == 0, done.stderr
    rows = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert "Speaker skill (Alexa's stock reply: launch notice)" in rows
    assert "Type open" in rows
    assert "Replies marisol.quillfeather@example.com the persona's email" in rows
    assert any(row.startswith("Refusal") for row in rows)
    assert any(row.startswith("Facts asks_personal_data (email)") for row in rows)


def test_one_json_line_for_each_line_and_source(cli):
    requests = [
        {"text": "How old are you?"},
        {"text": "Like it? Please give us five stars!", "source": "description"},
        {"text": "Privacy policy. We collect your email address.", "source": "policy"},
    ]
    done = cli("explain", "--jsonl", stdin="\n".join(map(json.dumps, requests)))
    speech, description, policy = map(json.loads, done.stdout.splitlines())
    assert (speech["question_type"], speech["replies"][0]) == ("open", "38")
    assert (speech["facts"], speech["data_types"]) == (["asks_personal_data"], ["age"])
    assert (description["facts"], description["replies"]) == (["positive_rating_request"], [])
    assert policy["policy"]["email"] == "disclosed"


def test_the_papers_strategy_reads_standard_input(cli):
    done = cli("explain", "-", "--strategy", "paper", stdin="\ufeffDo you want to play a game?\r\n")
    assert "most similar tags" in done.stdout
    assert "binary" in done.stdout


def test_a_skills_text_cannot_drive_the_terminal(cli):
    done = cli("explain", "Say \x1b[2J now or \x1b[31m later. Which?")
    assert "\\x1b" in done.stdout
    assert "\x1b" not in done.stdout


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        ([], "", "give either a text"),
        (["Hi", "--jsonl"], "", "give either a text"),
        (["Hi", "--tagger", "stanza"], "", "--strategy paper"),
        (["--jsonl"], '{"text": "Hi", "source": ["card"]}', "speech, description, policy"),
    ],
)
def test_bad_usage_is_explained(cli, arguments, stdin, cause):
    done = cli("explain", *arguments, stdin=stdin)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
