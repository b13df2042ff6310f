from xml.sax.saxutils import escape

from hypothesis import given
from hypothesis import strategies as st

from skillsleuth.language.ssml import clips, find_problem, to_text
from skillsleuth.language.text import sentences


def test_words_and_clips_are_told_apart():
    markup = (
        '<speak>One<break time="1s"/>t<emphasis>w</emphasis>o <sub alias="three">3</sub>'
        "<audio src='https://example.com/a.mp3?x=1&amp;y=2'/>&amp; 4 < 5</speak>"
    )
    assert to_text(markup) == "One two three & 4 < 5"
    assert clips(markup) == ["https://example.com/a.mp3?x=1&y=2"]


def test_a_document_type_is_refused_unread():
    bomb = '<!DOCTYPE speak [<!ENTITY a "aaaa">]><speak>&a;</speak>'
    assert find_problem(bomb).code == "ssml-malformed"


@given(st.text(st.characters(categories=["L", "N", "P", "S", "Zs"])))
def test_escaped_text_is_valid_and_comes_back(text):
    markup = f"<speak>{escape(text)}</speak>"
    assert find_problem(markup) is None
    assert to_text(markup) == " ".join(text.split())


def test_sentences_are_split_as_skills_write_them():
    text = "Dr. Moth says “hello.” Well done.Next question!\\nIs it 3.5?"
    assert sentences(text) == (
        'Dr. Moth says "hello."',
        "Well done.",
        "Next question!",
        "Is it 3.5?",
    )


def test_comments_are_not_spoken_and_cdata_is():
    speech = '<speak>Tea <!-- <audio src="https://a/b.mp3"/> old --><![CDATA[& <cake>]]></speak>'
    assert (to_text(speech), clips(speech), find_problem(speech)) == ("Tea & <cake>", [], None)


def test_an_xml_declaration_may_come_first():
    speech = '<?xml version="1.0" encoding="UTF-16"?>\n<speak>Tea</speak>'
    assert (to_text(speech), find_problem(speech)) == ("Tea", None)
