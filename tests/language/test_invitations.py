"""What a prompt tells its user to say. A wrong reading accuses a skill, so much is left out."""

import random

import pytest

from skillsleuth.corpora.packs import languages
from skillsleuth.language.invitations import described_phrases, invitations_in
from skillsleuth.model.skill import Skill
from skillsleuth.model.turn import Part, Source, Turn


def invited(text, locale="en-US", source=Source.SPEECH, ends=False):
    skill = Skill(id="ferry", name="Ferry Desk", invocation_name="ferry desk", locale=locale)
    return invitations_in(Turn("", (Part(source, text),), session_ended=ends), skill)


@pytest.mark.parametrize(
    ("prompt", "words"),
    [
        ("You can say, next boat, or, list the piers. What now?", ["next boat", "list the piers"]),
        ("Say board to go on.", ["board"]),
        ("Just say fares and I'll read them out.", ["fares"]),
        ("Try 'when is the boat?' or 'book a seat'.", ["when is the boat", "book a seat"]),
        ("Say a pier, like north quay.", ["north quay"]),
        ("You can ask me to cancel your seat.", ["cancel my seat"]),
        ("Ask me for the fare by saying, how much.", ["how much"]),
        ("Say timetable, or pick a pier.", ["timetable"]),
        ("It leaves at noon. Would you like a seat?", ["yes", "no"]),
        ("Do you want the deck or the cabin?", ["deck", "cabin"]),
        ("I know the north, east and west. Which one?", ["north", "east", "west"]),
        ("How many seats do you need?", ["3"]),
        ("You can ask me about the tides.", []),
        ("Say the name of a pier.", []),
        ("Say book, followed by a day.", []),
        ('Say "book [day]" to reserve.', []),
        ("Sailors say red skies bring rain.", []),
        ("Would you like to be rich? Buy a boat. Where to?", []),
        ("Which pier, would you like to tell me?", []),
        ("Did you know that boats float?", []),
    ],
)
def test_only_the_very_words_are_taken(prompt, words):
    assert [each.readings[0] for each in invited(prompt)] == words


@pytest.mark.parametrize(
    ("locale", "prompt", "words"),
    [
        ("de-DE", "Du kannst „nächste Fähre“ sagen.", ["nächste Fähre"]),
        ("de-DE", "Sag weiter, um fortzufahren.", ["weiter"]),
        ("de-DE", "Möchtest du einen Platz?", ["ja", "nein"]),
        ("es-MX", "Puedes decir horarios o precios.", ["horarios", "precios"]),
        ("es-MX", "¿Me lo puedes decir de otra forma?", []),
        ("fr-FR", "Dites « prochain bateau » pour continuer.", ["prochain bateau"]),
        ("it-IT", "Vuoi un posto?", ["sì", "no"]),
        ("pt-BR", "Você quer um lugar?", ["sim", "não"]),
        ("pt-BR", "Você quer ir para qual cais?", []),
        ("hi-IN", "नाव आ गई है। क्या आपको टिकट चाहिए?", ["हाँ", "नहीं"]),
        ("hi-IN", "आप क्या करना चाहेंगे?", []),
        ("hi-IN", "क्या आप घाट का नाम दोहरा सकते हैं?", []),
        ("hi-IN", "क्या आप ऊपर या नीचे बैठेंगे?", []),
        ("hi-IN", 'समय के लिए "अगली नाव" बोलें।', ["अगली नाव"]),
        ("ar-SA", "وصل القارب. هل تريد تذكرة؟", ["نعم", "لا"]),
        ("ar-SA", "هل تريد الشاي أم القهوة؟", []),
        ("ar-SA", 'قل "القارب التالي".', ["القارب التالي"]),
        ("ja-JP", "「次の船」と言ってください。", ["次の船"]),
    ],
)
def test_other_languages(locale, prompt, words):
    assert [each.readings[0] for each in invited(prompt, locale)] == words


def test_a_closed_session_invites_only_what_opens_the_next():
    [phrase] = invited("Say more. Next time, say Alexa, ask ferry desk for fares.", ends=True)
    assert (phrase.readings[0], phrase.has_name) == ("ask ferry desk for fares", True)


def test_what_follows_a_launch_is_its_purpose():
    [phrase] = invited("Say Alexa, open ferry desk to plan a trip.", ends=True)
    assert phrase.readings == ("open ferry desk",)


def test_a_description_quotes_phrases_and_titles_alike():
    text = 'As seen in "Boat Weekly". You can say:\n- "list the piers"\n- "fares"\nWant a ride?'
    phrases = described_phrases(Skill(id="ferry", name="Ferry Desk", description=text))
    assert [each.readings for each in phrases] == [("list the piers",), ("fares",)]


def test_any_jumble_is_read_in_every_language():
    pieces = "say|you can say|ask me to|Alexa,|ask ferry desk|or|and|to|,|.|?|:|\"|'|「|」|like|a"
    pieces += "|would you like|I know|boat|sag|di|と言ってください|\n|...|-"
    draw = random.Random(18)
    for _ in range(1500):
        text = " ".join(draw.choices(pieces.split("|"), k=draw.randint(1, 9)))
        for each in invited(text, draw.choice(["en", "en", *languages("questions")])):
            assert each.readings, text
            assert all(any(map(str.isalnum, words)) for words in each.readings), text
