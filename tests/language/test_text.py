import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillsleuth.language.text import sentences, tidy, words

# A bar marks the end of a sentence.
SPLIT = [
    'Ask Dr. Watson or J. K. Rowling. |Say "yes." |Well done.|Next question? |It is 3. |Go on!',
    "See e.g. the U.S. list at example.com. |It costs 3.50 now.",
    "Wir sehen uns am 3. Mai. |Nimm z. B. ca. zwei Äpfel bzw. Birnen. |Du hast 3. |Weiter?",
    "Das war die 2. Frage. |Sag „weiter.“ |Fertig.|Über was reden wir?",
    "Hola, Sra. García.|¿Cómo está? |¡Muy bien! |Vive en la Avda. del Sol.",
    "Bonjour Mme. Dupont ! |Dites « oui ! » |Vous êtes prêt ? |Dites « stop. » |Merci.",
    "Bravo !|Tu as gagné. |M. Dupont est là.",
    "こんにちは．|元気ですか．",
    "Ecco il dott. Rossi e la sig.ra Bianchi. |Vuoi continuare?",
    "A Dra. Souza mora na Av. Paulista. |Quer ouvir mais?",
    "Zeg bijv. ja of nee, o.a. voor de quiz. |Wil je dat?",
    "こんにちは。|お名前は？|すごい！！|3問目です。|OK！|次へ",
    "「はい。お願いします。」と言ってください。|「おはよう。」|今日は晴れです。",
    "スタート！と言ってください。|本当！？|はい。",
    "नमस्ते।|आपका नाम क्या है? |डॉ. शर्मा से मिलिए। |राम राम॥ |ठीक है",
    "مرحبا. |ما اسمك؟ |كم عمرك؟|اسأل د. أحمد عن ذلك.",
]


@pytest.mark.parametrize("marked", SPLIT)
def test_sentences_end_where_their_language_ends_them(marked):
    assert sentences(marked.replace("|", "")) == tuple(map(tidy, marked.split("|")))


def test_a_bar_ends_a_sentence_only_in_place_of_a_danda():
    assert sentences("स्वागत है | Tides | Daily") == ("स्वागत है |", "Tides | Daily")


@given(st.text('aZé3 .!?。！「」«»"¿।؟とあ\n', max_size=40))
def test_splitting_loses_nothing_but_spaces(text):
    found = sentences(text)
    assert "".join(found).replace(" ", "") == tidy(text).replace(" ", "")
    assert all(sentence and sentence == sentence.strip() for sentence in found)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("¿Qué tal, l’ami ?", ["qué", "tal", "l'ami"]),
        ("\u200fمَرْحَبًا، بـــك؟", ["مرحبا", "بك"]),
        ("नमस्ते, दुनिया।", ["नमस्ते", "दुनिया"]),
        ("はい、ＯＫ。", ["はい", "ok"]),
    ],
)
def test_a_word_keeps_the_marks_that_it_needs_and_no_others(text, expected):
    assert words(text) == expected
