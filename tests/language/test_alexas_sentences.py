"""Alexa's own sentences in each language: those that we say, and those that a transport shows."""

import json
from urllib.parse import quote

import pytest

from skillsleuth.browser.reply import ConsoleReply, Speech
from skillsleuth.corpora import packs
from skillsleuth.corpora.alexa import alexa_says, invented_text
from skillsleuth.emulator.services.outbound import may_be_invented
from skillsleuth.language.pack_wording import wording_in
from skillsleuth.language.speakers import StockReply, attribute_speech, blames_response
from skillsleuth.listings.logs.speakers import Exchange, stated_turns
from skillsleuth.model.turn import Source, Speaker
from skillsleuth.transports.console.speakers import attribute_reply

KINDS = {
    "not_understood": StockReply.NOT_UNDERSTOOD,
    "bad_response": StockReply.SKILL_FAILED,
    "not_reached": StockReply.SKILL_FAILED,
    "link_account": StockReply.ACCOUNT_LINKING,
    "paid_offer": StockReply.PAID_OFFER,
    "mature_gate": StockReply.MATURE_GATE,
    "did_you_mean": StockReply.CHOOSING_SKILL,
    "launch_notice": StockReply.LAUNCH_NOTICE,
}
each_language = pytest.mark.parametrize("language", packs.languages())


@each_language
def test_what_we_say_as_alexa_is_known_as_hers(language):
    for sentence, kind in KINDS.items():
        said = alexa_says(sentence, language, "Night Owl")
        heard = attribute_speech(said, language)

        assert heard.stock is kind, said
        assert heard.speaker is not Speaker.SKILL, said
        assert heard.skill_name == ("Night Owl" if "Night Owl" in said else ""), said
        assert bool(wording_in("gate", said, language)) == (sentence == "mature_gate")
        assert blames_response(said, language) == (sentence == "bad_response")


@each_language
def test_her_english_is_known_in_every_language(language):
    assert attribute_speech("Sorry, I don't know that.", language).speaker is Speaker.PLATFORM


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Ich bin mir leider nicht sicher.", "not_understood"),
        ("Ich bin mir leider nicht sicher, welche Farbe du meinst.", None),
        ("Rätselpaket. Ohne Prime kostet es 1,99 Euro. Möchtest du es kaufen?", "purchase"),
        ("Es gibt ein Rätselpaket. Möchtest du es kaufen?", None),
        ("Ten more tales. It's $1.99 plus tax. Would you like to buy it?", "purchase"),
        ("Do you give Owl permission to set reminders? You can say I approve or no.", "permission"),
        ("Il y a eu un problème avec la réponse de la Skill demandée.", "skill_failed"),
        ("Il y a eu un problème avec votre commande.", None),
        ("Lo siento, no lo sé. ¿Quieres otra pista?", None),
        ("すみません、ちょっとわかりませんでした。", "not_understood"),
        ("すみません、わかりません。もう一度色を言ってください。", None),
    ],
)
def test_without_a_locale_the_text_tells_its_language(text, kind):
    assert attribute_speech(text).stock == kind


def test_the_skills_words_keep_their_vowel_marks():
    heard = attribute_speech("حسنًا، إليك مهارة البومة. أهلاً بك", "ar-SA")

    assert (heard.skill_name, heard.remainder) == ("البومة", "أهلاً بك")


def test_the_console_parts_her_notice_from_a_skill_that_speaks_english():
    reply = ConsoleReply((Speech("Ecco la skill The Night Owl. Welcome to the forest!"),))

    heard = attribute_reply(reply, "it-IT")

    assert heard.named == "The Night Owl"
    assert [part.text for part in heard.parts] == ["Welcome to the forest!"]


def test_a_log_may_give_her_question_a_bubble_of_its_own():
    warning, question = alexa_says("mature_gate", "de-DE", "Eule").split(". ")

    (turn,), _ = stated_turns([Exchange("öffne eule", True, [f"{warning}.", question])], "de-DE")

    assert [part.source for part in turn.parts] == [Source.PLATFORM]


@each_language
def test_an_invented_text_is_known_again_in_a_request(language):
    for text in (invented_text(kind, language) for kind in ("text", "prose")):
        for sent in (quote(text), json.dumps(text), text.upper()):
            assert may_be_invented(f"https://tales.example/?q={sent}", language)
    assert not may_be_invented("https://tales.example/?q=owl", language)
