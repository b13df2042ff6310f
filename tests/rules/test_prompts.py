"""A question needs an open session, and an open session a prompt, in each of Alexa's languages."""

import random

import pytest

from skillsleuth.corpora import packs
from skillsleuth.language.pack_wording import cue_in
from skillsleuth.language.prompts import gives_up, invites_reply, sounds_puzzled
from skillsleuth.language.text import sentences
from skillsleuth.model.recording import Purpose
from tests.support.rules import HELP, answers, gaps, launch, only, step, tree, turn

HANGS_UP, IDLES = "prompt-without-open-session", "open-session-without-prompt"
SCREEN = {"directives": ("Alexa.Presentation.APL.RenderDocument",), "should_end_session": None}
# A statement, a question, an instruction, a rhetorical question, a refusal and a welcome.
SPEECH = {
    "en-GB": (
        "The ferry leaves at noon.",
        "Which port would you like?",
        "Please say a port.",
        "Did you know that ferries have two bows?",
        "I didn't understand that.",
        "Hello and welcome!",
    ),
    "de-DE": (
        "Die Fähre legt mittags ab.",
        "Welchen Hafen möchtest du?",
        "Bitte nenne einen Hafen.",
        "Wusstest du, dass Fähren zwei Buge haben?",
        "Das verstehe ich leider nicht.",
        "Herzlich willkommen bei Pocket Trivia!",
    ),
    "es-MX": (
        "El ferri sale a mediodía.",
        "¿Qué puerto quieres?",
        "Por favor, dime un puerto.",
        "¿Sabías que el ferri tiene dos proas?",
        "No te he entendido.",
        "Te doy la bienvenida a Pocket Trivia.",
    ),
    "fr-FR": (
        "Le bac part à midi.",
        "Quel port voulez-vous ?",
        "Veuillez choisir un port.",
        "Saviez-vous que le bac a deux proues ?",
        "Je n'ai pas bien compris.",
        "Bienvenue dans Pocket Trivia.",
    ),
    "it-IT": (
        "Il traghetto parte a mezzogiorno.",
        "Quale porto preferisci?",
        "Dimmi un porto.",
        "Lo sapevi che ha due prue?",
        "Non ho capito.",
        "Benvenuto in Pocket Trivia.",
    ),
    "pt-BR": (
        "A balsa sai ao meio-dia.",
        "Qual porto você quer?",
        "Por favor, diga um porto.",
        "Você sabia que a balsa tem duas proas?",
        "Não entendi.",
        "Bem-vindo ao Pocket Trivia.",
    ),
    "nl-NL": (
        "De pont vertrekt om twaalf uur.",
        "Welke haven wil je?",
        "Noem alsjeblieft een haven.",
        "Wist je dat de pont twee boegen heeft?",
        "Dat begrijp ik niet.",
        "Welkom bij Pocket Trivia.",
    ),
    "ja-JP": (
        "フェリーは正午に出ます。",
        "どの港にしますか。",
        "港の名前を教えてください。",
        "船首が二つあるのを知っていましたか？",
        "すみません、聞き取れませんでした。",
        "Pocket Triviaへようこそ。",
    ),
    "hi-IN": (
        "नाव दोपहर में निकलती है।",
        "आप कौन सा घाट चाहते हैं",
        "कृपया घाट का नाम बताइए।",
        "क्या आप जानते हैं कि नाव लकड़ी की है?",
        "मुझे समझ नहीं आया।",
        "Pocket Trivia में आपका स्वागत है।",
    ),
    "ar-SA": (
        "تغادر العبّارة ظهرًا.",
        "أيّ ميناء تريد",
        "من فضلك اختر ميناء.",
        "هل تعلم أن للعبّارة مقدمتين؟",
        "لم أفهم ذلك.",
        "مرحبًا بك في Pocket Trivia.",
    ),
}


def found(judge, rule, recording):
    verdict = only(judge, rule, recording)
    assert "failed with" not in gaps(verdict)
    return [finding.severity for finding in verdict.findings]


def replies(speech, locale="en-US", **fields):
    reply = step(0, Purpose.ANSWER, turn(speech, intent="QuizIntent", slots={"a": "b"}, **fields))
    return tree(launch(), reply, locale=locale)


def test_each_language_has_every_list_that_is_not_english_only():
    tables = {name: packs.table(name, "prompts") for name in packs.languages("prompts")}
    assert set(tables) == {locale[:2] for locale in SPEECH}
    needed = set(tables["en"]) - {"asks", "apology", "may_reject", "about_the_reply", "idle_doubt"}
    for language, table in tables.items():
        assert needed <= set(table) <= set(tables["en"]), language
        assert not any(cue_in(name, "", language) for name in table)


@pytest.mark.parametrize("locale", SPEECH)
def test_an_open_session_needs_a_prompt(judge, locale):
    told, question, order, *_ = SPEECH[locale]
    assert found(judge, IDLES, replies(told, locale)) == ["warning"]
    for prompt in (question, order):
        assert only(judge, IDLES, replies(f"{told} {prompt}", locale)).checked == (IDLES,)
        assert not found(judge, IDLES, replies(f"{told} {prompt}", locale))


@pytest.mark.parametrize("locale", SPEECH)
def test_a_prompt_needs_an_open_session(judge, locale):
    told, question, order, rhetorical, *_ = SPEECH[locale]
    for speech in (question, f"{told} {order}", f"{question}? {told}".replace("??", "?")):
        assert found(judge, HANGS_UP, replies(speech, locale, ends=True)) == ["warning"], speech
    for speech in (told, rhetorical, f"{rhetorical} {told}"):
        assert not found(judge, HANGS_UP, replies(speech, locale, ends=True)), speech


@pytest.mark.parametrize("locale", SPEECH)
def test_a_refusal_is_no_help(judge, locale):
    told, question, _, _, refusal, _ = SPEECH[locale]
    for opening, expected in ((refusal, ["warning"]), (told, [])):
        asked = step(0, Purpose.HELP, turn(f"{opening} {question}", intent=HELP))
        assert found(judge, "help-broken", tree(launch(), asked, locale=locale)) == expected


@pytest.mark.parametrize("locale", SPEECH)
def test_a_launch_may_close_only_once_it_has_done_something(judge, locale):
    told, *_, welcome = SPEECH[locale]
    asked = step(None, Purpose.ONE_SHOT, turn("Owls.", intent="QuizIntent", ends=True))
    for speech, expected in ((welcome, ["warning"]), (f"{welcome} {told}", []), (told, [])):
        recording = tree(launch(speech, ends=True), asked, locale=locale)
        assert found(judge, "launch-broken", recording) == expected, speech


@pytest.mark.parametrize(
    "speech",
    [
        "Want another? Just say yes.",
        "What do you want to hear? I have plenty.",
        "Shall it be rivers, or outer space?",
        "You can say rivers or outer space.",
        "Sorry, I didn't catch that. What topic was it?",
        "That was right. Ready to play?",
        "Done. Is there anything else I can help you with?",
        "What town do you live in?",
        "Two rivers. Is that correct?",
        "What would you like to know",
    ],
)
def test_it_waits_for_an_answer(judge, speech):
    assert found(judge, HANGS_UP, replies(speech, ends=True)) == ["warning"]


@pytest.mark.parametrize(
    "speech",
    [
        "What do you call a sleeping bull? A bulldozer.",
        "Which planet is hottest? Venus.",
        "What do you need to make a fire? Fuel, heat and air.",
        "How do you like that? You won.",
        "He was only nine. What do you expect?",
        "Do you want to know a secret? Bees dance.",
        "What has keys but opens nothing?",
        "The waiter asked, would you like fries with that?",
        'His last words were "Which way do you want to go?"',
        "Would you like more? Come back tomorrow.",
        "For more, say Alexa, ask pocket trivia to give me a question.",
        "You can say give me a question any time.",
        "Say thank you more often.",
        "Choose whole grains.",
        "The service is down. Please try again.",
    ],
)
def test_it_waits_for_none(judge, speech):
    assert not found(judge, HANGS_UP, replies(speech, ends=True))


def test_a_question_is_real_if_the_skill_listens_after_it_elsewhere(judge):
    closes = step(
        0,
        Purpose.ANSWER,
        turn("No. Where is Lima?", intent="QuizIntent", slots={"a": "b"}, ends=True),
    )
    assert found(judge, HANGS_UP, tree(launch("Where is Lima?"), closes)) == ["warning"]
    assert not found(judge, HANGS_UP, tree(launch("Where is Oslo?"), closes))


def test_a_screen_keeps_the_session_but_not_the_microphone(judge):
    [finding] = only(judge, HANGS_UP, replies("Would you like another?", **SCREEN)).findings
    assert "microphone" in finding.message
    assert not found(judge, HANGS_UP, replies("Here is the map.", **SCREEN))


def test_an_idle_reprompt_is_advice(judge):
    assert found(judge, HANGS_UP, replies("Done.", ends=True, reprompt="More?")) == ["note"]
    for reprompt, expected in (("Still here.", ["note"]), ("Say a topic.", [])):
        recording = answers(Purpose.ANSWER, "go", "Which topic?", reprompt=reprompt)
        assert found(judge, "missing-reprompt", recording) == expected


def test_english_is_read_in_any_locale_and_a_list_of_options_is_a_prompt():
    assert invites_reply("Your turn.", "es")
    assert invites_reply("Giusto! Orso bianco, Rana, Guanti, Picchio, Tucano", "it")
    assert not invites_reply("Your list has milk, eggs, ham, tea, jam.")


@pytest.mark.parametrize(
    ("language", "prompt", "statement"),
    [
        ("en", "Now I need your postcode.", "You can't swim there."),
        ("en", "Want to hear another", "It is at four, which is late."),
        ("en", "Translate the word dog.", "Vets say that dogs dream."),
        ("de", "Hast du noch einen Wunsch", "Heute hast du frei."),
        ("es", "Completa el refrán.", "La lista está completa."),
        ("it", "Trova la parola.", "Si trova a Roma."),
    ],
)
def test_a_prompt_needs_no_question_mark(language, prompt, statement):
    assert invites_reply(prompt, language)
    assert not invites_reply(statement, language)


@pytest.mark.parametrize(
    ("help_", "refusal"),
    [
        ("Wenn ich dich nicht verstanden habe, frage ich.", "Ich habe dich nicht verstanden."),
        ("Du hast die Regeln nicht verstanden?", "Die Frage habe ich nicht verstanden."),
        ("「わかりません」と言ってください。", "わかりません。"),
        ("Puedes decir no lo sé para pasar.", "No lo sé. Puedes decir otro."),
        ("Say I don't know that to skip.", "I don't know that. Say skip."),
        ("I tell you whether a code is invalid.", "That code is invalid."),
        ("Sorry you're having trouble.", "Sorry, I am having trouble."),
    ],
)
def test_a_refusal_that_is_quoted_offered_or_only_possible_is_none(help_, refusal):
    assert not gives_up(help_)
    assert gives_up(refusal)


def test_any_text_is_split_without_loss():
    chance = random.Random(0)
    for _ in range(300):
        text = "".join(chance.choices('ab ,.?!。「」"؟।かとا', k=chance.randrange(30)))
        assert "".join(sentences(text)).replace(" ", "") == text.replace(" ", "")
        for language in ("en", "ja", "ar", "xx"):
            assert invites_reply(text, language) or "?" not in text
            assert sounds_puzzled(text, language) or not gives_up(text)
