import pytest
from openpyxl import Workbook

from skillsleuth.listings.questions import read_questions
from skillsleuth.model.chatbot_test import Question
from skillsleuth.model.errors import InputError

BOTH = [Question("Où est le café?", "21"), Question("Hi, are you open?")]
FILES = {
    "plain.txt": "# mine\r\n1. Où est le café? => 21\r\n\r\n- Hi, are you open?\r\n",
    "pasted.txt": "Question\tAnswer\nOù est le café?\t21\nHi, are you open?\t\n",
    "commas.csv": 'id,Expected answer,Question\n1,21,Où est le café?\n2,,"Hi, are you open?"\n',
    "titled.csv": "Our questions\n\nQuestion;Answer\nOù est le café?;21\nHi, are you open?;\n",
    "bare.tsv": "Où est le café?\t21\nHi, are you open?\t\n",
    "list.json": '[{"question": "Où est le café?", "answer": 21}, "Hi, are you open?"]',
    "wrapped.json": '{"faq": [{"q": "Où est le café?", "a": ["21"]}, {"q": "Hi, are you open?"}]}',
    "map.json": '{"Où est le café?": "21", "Hi, are you open?": null}',
    "lines.jsonl": '{"text": "Où est le café?", "expected": "21"}\n\n{"q": "Hi, are you open?"}\n',
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", FILES)
def test_every_form_gives_the_same_questions(tmp_path, name, encoding):
    (tmp_path / name).write_bytes(FILES[name].encode(encoding))
    assert read_questions(tmp_path / name) == BOTH


def test_a_workbook(tmp_path):
    book = Workbook()
    for row in (["Questions", "Answers"], [BOTH[0].text, 21], [], [BOTH[1].text]):
        book.active.append(row)
    book.save(tmp_path / "q.xlsx")
    assert read_questions(tmp_path / "q.xlsx") == BOTH


def test_a_repeated_question_takes_either_answer(tmp_path):
    (tmp_path / "q.txt").write_text("When? => 9\nwhen? => nine\nWhen?")
    assert read_questions(tmp_path / "q.txt") == [Question("When?", "9 | nine")]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("q.txt", "\n# nothing\n", "no questions"),
        ("q.txt", "fine\n" + "why " * 300, "line 2: the question has over 1,000"),
        ("q.txt", "ab\0\0", "expected text"),
        ("q.csv", "name,age\nx,1", 'no column is named "question"'),
        ("q.csv", "question,answer\n,9", "line 2: the question is missing"),
        ("q.csv", "question\nHi, are you open?\n", "line 2"),
        ("q.json", '[{"question": 3}]', "item 1: expected"),
        ("q.json", '["a",]', "not valid JSON"),
        ("q.jsonl", '{"q": "a"}\n{"q": ', "line 2: not valid JSON"),
    ],
)
def test_bad_input_names_the_file_and_the_cause(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read_questions(tmp_path / name)


@pytest.mark.parametrize("name", FILES)
def test_every_form_is_read_in_the_encoding_that_is_named(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name].encode("cp850"))
    assert read_questions(tmp_path / name, "cp850") == BOTH
