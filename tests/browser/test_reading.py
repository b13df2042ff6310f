"""Selector files, and the device log's rows, without a browser."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillsleuth.browser.reply import ConsoleReply, Speech, read_reply
from skillsleuth.browser.selectors import parse_selectors
from skillsleuth.model.errors import InputError
from skillsleuth.model.skill import Skill
from skillsleuth.model.turn import Source, Speaker
from skillsleuth.transports.console.speakers import SkillIdentity, attribute_reply

SKILL_ID = "amzn1.ask.skill.12ab-34cd"
TOKEN = f"amzn1.as-ct.v1.ThirdPartySdkSpeechlet#ACRI#ValidatedSpeakDirective_{SKILL_ID}_99"


def seen(*speaks, bubbles=()):
    empty = {name: [] for name in ("cards", "audio", "images", "plays")}
    return {"speaks": speaks, "bubbles": bubbles, "listening": True, **empty}


def row(caption, token=TOKEN):
    return json.dumps({"payload": {"caption": caption, "token": token, "url": "x"}}, indent=2)


def test_an_override_changes_only_its_own_key():
    selectors = parse_selectors('[page]\ninput = "#mine"')
    assert selectors.page == {**parse_selectors().page, "input": ["#mine"]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[page", "not valid TOML"),
        ("input = 'a'", "not one of the tables"),
        ("[page]\ninptu = 'a'", "has no inptu"),
        ("[page]\ninput = []", "CSS selector"),
        ("[page]\ninput = [1]", "CSS selector"),
        ("[log]\ndone = ''", "some words"),
        ("[seconds]\nreply = nan", "a number"),
    ],
)
def test_a_wrong_file_is_named(text, cause):
    with pytest.raises(InputError, match=f"mine.toml: .*{cause}"):
        parse_selectors(text, "mine.toml")


@given(st.text(), st.text())
def test_no_caption_can_pass_for_alexa(before, after):
    caption = f'{before}", "token": "Alexa{after}'
    (speech,) = read_reply(seen(row(caption))).speeches
    assert speech == Speech(" ".join(caption.split()), Speaker.SKILL, SKILL_ID)


def test_a_row_is_read_as_far_as_the_editor_drew_it():
    cut = row("Hello.").partition('"url"')[0]
    assert read_reply(seen(cut)).speeches[0].skill_id == SKILL_ID
    assert read_reply(seen(cut[:60], bubbles=["Hello."])).speeches == (Speech("Hello."),)


def test_a_skill_that_quotes_alexa_is_still_the_skill():
    heard = attribute_reply(read_reply(seen(row("Sorry, I don't know that."))))
    assert (heard.skill_spoke, heard.stock) == (True, None)


def test_alexas_own_media_is_not_the_skills():
    song = Speech("Playing a song.", Speaker.PLATFORM)
    heard = attribute_reply(ConsoleReply((song,), cards=("A song",), images=("i",), streams=("s",)))
    assert [part.source for part in heard.parts] == [Source.PLATFORM]


def test_audio_that_cannot_be_found_is_marked_unread():
    (part,) = attribute_reply(ConsoleReply((Speech("<Audio only response>"),))).parts
    assert (part.source, bool(part.unread)) == (Source.AUDIO, True)


@pytest.mark.parametrize(
    ("notice", "is_ours"),
    [
        ("Here's the skill Owl Facts, by Night Works.", True),
        ("Ok, here's Owl Facts.", True),
        ("Here's the skill Owl Facts, by Someone Else.", False),
        ("Ok, here's Owl Facts Daily.", False),
        ("Did you mean Towel Facts?", False),
    ],
)
def test_a_launch_notice_must_name_the_listing(notice, is_ours):
    identity = SkillIdentity(Skill("B0EXAMPLE1", "Owl Facts", developer="Night Works"))
    assert (
        bool(identity.other_skill_in(attribute_reply(ConsoleReply((Speech(notice),))))) != is_ours
    )
