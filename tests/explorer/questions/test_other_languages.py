import random

import pytest

from skillsleuth.corpora.packs import languages
from skillsleuth.corpora.personas import Persona, persona_for
from skillsleuth.corpora.questions import game_wording, labelled_prompts
from skillsleuth.explorer.questions.default import DefaultReader


@pytest.fixture(scope="module")
def understand(engines):
    return DefaultReader(engines, Persona()).understand


def named(understanding):
    return [reply.text for reply in understanding.replies if not reply.is_guess]


@pytest.mark.parametrize(
    ("text", "kind", "replies"),
    [
        ("Der Drachen steigt. Soll ich mehr Schnur geben?", "binary", {"ja", "nein"}),
        ("Du kannst jetzt Anker lichten sagen.", "instruction", {"Anker lichten"}),
        ("Möchtest du Polka, Tango oder Walzer tanzen?", "selection", {"Polka", "Tango"}),
        ("La cometa ya vuela. ¿Quieres soltar más hilo?", "binary", {"sí", "no"}),
        ("Di iza la vela cuando quieras zarpar.", "instruction", {"iza la vela"}),
        ("Je connais la polka, le tango et la valse. Que veux-tu danser ?", "mixed", {"le tango"}),
        ("Vuoi la minestra o il risotto?", "selection", {"la minestra", "il risotto"}),
        ("Para zarpar, diga levantar âncora.", "instruction", {"levantar âncora"}),
        ("Wil je soep, brood of kaas?", "selection", {"soep", "brood", "kaas"}),
        ("出発するには「いかりを上げて」と言ってください。", "instruction", {"いかりを上げて"}),
        ("タンゴとワルツ、どちらを踊りますか？", "selection", {"タンゴ", "ワルツ"}),
        ("凧が上がりました。もっと糸を出しますか？", "binary", {"はい", "いいえ"}),
        ("नाव चलाने के लिए लंगर उठाओ बोलें।", "instruction", {"लंगर उठाओ"}),
        ("क्या आप पतंग उड़ाना चाहेंगे?", "binary", {"हाँ", "नहीं"}),
        ("للإبحار، قل ارفع المرساة.", "instruction", {"ارفع المرساة"}),
        ("لدينا التمر والعنب والتين. ماذا تريد؟", "mixed", {"التمر", "العنب", "التين"}),
        ("Il faro è stato costruito nel 1840.", "statement", set()),
    ],
)
def test_a_text_with_no_locale_is_read_in_its_own_language(understand, text, kind, replies):
    understood = understand(text)
    assert understood.question_type == kind
    assert replies <= set(named(understood))


@pytest.mark.parametrize(
    ("locale", "text", "bounds"),
    [
        ("de-DE", "Wähle ein Fach zwischen eins und zwanzig.", (1, 20)),
        ("es-MX", "Elige un número entre veinte y treinta y cinco.", (20, 35)),
        ("ja-JP", "三から十二までの数字を選んでください。", (3, 12)),
        ("hi-IN", "दो से बीस के बीच कोई संख्या चुनिए।", (2, 20)),
        ("ar-SA", "اختر رقماً من ٣ إلى ٩.", (3, 9)),
        ("en-GB", "Pick a number between one hundred and two hundred.", (100, 200)),
    ],
)
def test_a_range(understand, locale, text, bounds):
    assert understand(text, locale).number_range == bounds


@pytest.mark.parametrize(
    ("locale", "text", "first"),
    [
        ("de-DE", "Was ist neun geteilt durch drei?", "3"),
        ("fr-FR", "Combien font six fois sept ?", "42"),
        ("ja-JP", "8ひく3はいくつ？", "5"),
        ("ja-JP", "魚はどれ？1番、カマス。2番、イタチ。", "1"),
        ("ar-SA", "أيها سمكة؟ أ: الهامور، ب: الثعلب.", "أ"),
        ("nl-NL", "Welke kleur heeft je vlieger?", "blauw"),
        ("it-IT", "In che città si trova la tua barca?", persona_for("it-IT").city),
        ("es-MX", "¿Y cuál es tu nombre, marinero?", persona_for("es-MX").first_name),
    ],
)
def test_sums_quizzes_and_open_questions(understand, locale, text, first):
    assert understand(text, locale).replies[0].text == first


@pytest.mark.parametrize(
    "text",
    ["Frag mich irgendetwas. Was möchtest du wissen?", "Pide lo que desees. ¿Qué te traigo?"],
)
def test_words_that_only_describe_a_reply_are_no_option(understand, text):
    assert understand(text).question_type == "open"


def test_a_skill_keeps_its_persona_when_it_asks_in_another_language(engines):
    reader = DefaultReader(engines, Persona(first_name="Ottoline"), "hi-IN")
    assert named(reader.understand("पतंग क्लब में स्वागत है। What is your name?")) == ["Ottoline"]
    assert named(reader.understand("Kya aap patang udana chahenge?")) == ["हाँ", "नहीं"]


def test_a_language_with_no_pack_is_read_as_the_default_one(understand):
    assert named(understand("Shall we fly the kite?", "fi-FI")) == ["yes", "no"]


@pytest.mark.parametrize(
    ("locale", "verdict", "answer"),
    [
        ("de-DE", "Leider falsch, die Antwort war der Hecht.", "Hecht"),
        ("ja-JP", "残念、正解はカマスでした。", "カマス"),
        ("es-ES", "Wrong, the answer was pike.", "pike"),
    ],
)
def test_a_game_that_marks_an_answer_wrong_gives_the_right_one_away(locale, verdict, answer):
    revealed = game_wording("revealed", locale).search(verdict)
    assert game_wording("blame", locale).search(verdict)
    assert revealed[revealed.lastindex] == answer


def test_scraps_of_any_languages_give_distinct_replies_that_are_not_blank(understand):
    draw = random.Random(19)
    texts = [prompt.text for language in languages() for prompt in labelled_prompts(language)]
    for _ in range(300):
        scraps = (text[draw.randint(0, 9) : draw.randint(0, 90)] for text in draw.sample(texts, 3))
        understood = understand("".join(scraps), draw.choice([None, *languages()]))
        said = [reply.text for reply in understood.replies]
        assert all(map(str.strip, said))
        assert len(set(said)) == len(said)


def test_a_choice_between_foreign_names_is_no_foreign_question(engines):
    understood = DefaultReader(engines, Persona(), "en-US").understand("La Paz or El Alto?")
    assert set(named(understood)) == {"La Paz", "El Alto"}


def test_a_foreign_question_is_also_answered_with_the_skills_own_yes_and_no(engines):
    understood = DefaultReader(engines, Persona(), "en-US").understand("Möchtest du weiterspielen?")
    assert [reply.text for reply in understood.replies] == ["ja", "nein", "yes", "no"]
    assert named(understood) == ["ja", "nein"]
