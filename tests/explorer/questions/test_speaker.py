import pytest

from skillsleuth.language.speakers import Attribution, StockReply, attribute_speech, is_rejection
from skillsleuth.model.turn import Speaker


@pytest.mark.parametrize(
    ("text", "stock"),
    [
        ("Sorry, I’m having trouble accessing your Mr. Kite skill right now.", "skill_failed"),
        ("There was a problem with the requested skill's response", "skill_failed"),
        ("Hmm, I don't know that one.", "not_understood"),
        ("Sorry, I'm not sure about that.", "not_understood"),
        ("Ok, Here's Kite Club. <Audio only response>", "launch_notice"),
        ("Here's the skill Kite Club, by Windy Ltd.", "launch_notice"),
        ("Hmm, I have a few skills that can help. Want to try Kite Club?", "choosing_skill"),
        (
            "Kite Club contains mature content that may not be suitable for all ages. "
            "Would you like to continue?",
            "mature_gate",
        ),
        (
            "To use it, you will need to go to the Alexa App to link your account and "
            "complete setup.",
            "account_linking",
        ),
        ("I've added Kite News to your Flash Briefing; just ask for it.", "flash_briefing"),
        ("Handing off to Kite Club by Windy Ltd", "launch_notice"),
        ("You recently used Kite Club, would you like to try that again?", "choosing_skill"),
        (
            "Hmm, I'm not sure, but I have a skill you might like. It's Kite Club. Try it?",
            "choosing_skill",
        ),
        ("Shuffling songs by The Kites, on Amazon Music.", "web_answer"),
        (
            "Kite Club by The Kites is only available with Amazon Music Unlimited. "
            "Amazon Music Unlimited lets you play it. Should I start your free trial?",
            "paid_offer",
        ),
        ("This might answer your question: kites fly. They need wind.", "web_answer"),
        ("Amazon Music Unlimited lets you play it. Should I start your free trial?", "paid_offer"),
    ],
)
def test_alexas_own_replies(text, stock):
    heard = attribute_speech(text)
    assert (heard.speaker, heard.stock, heard.remainder) == (Speaker.PLATFORM, stock, "")


def test_a_notice_is_taken_off_the_skills_words():
    assert attribute_speech("Ok, Here's Kite Club. Welcome! Ready?") == Attribution(
        Speaker.SKILL, StockReply.LAUNCH_NOTICE, "Welcome! Ready?", "Kite Club"
    )


@pytest.mark.parametrize(
    "text",
    [
        "Okay, here's your first question. What is a kite?",
        "Ok, here's how it works. You guess.",
        "Okay, here's round two. Ready?",
        "Sorry, I'm not sure about that. Say help to hear what I can do.",
        "Here's something I found funny: a kite.",
    ],
)
def test_a_skill_may_use_the_same_words(text):
    assert attribute_speech(text) == Attribution(Speaker.SKILL, None, text)


@pytest.mark.parametrize("text", ["", "<Short audio>", "Did you mean J. Doe's Kite Club?"])
def test_some_speech_could_be_either(text):
    assert attribute_speech(text).speaker is Speaker.UNKNOWN


@pytest.mark.parametrize(
    ("text", "rejected"),
    [
        ("Sorry, I didn’t quite catch that. Which city?", True),
        ("Hmm, I don't know that one.", True),
        ("The Kite skill can't help you with that.", True),
        ("That is not a valid answer.", True),
        ("Das habe ich nicht verstanden.", True),
        ("Sorry, that's wrong. It was Lima.", False),
        ("If you didn't catch that, say repeat.", False),
        ("Cats can't recognize their own reflection.", False),
        ("Welcome! Which city?", False),
    ],
)
def test_rejections(text, rejected):
    assert is_rejection(text) is rejected
