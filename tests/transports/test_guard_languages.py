"""In every language the guard gets on with what is harmless, and agrees to no deed."""

import random
import re

import pytest

from skillsleuth import AuditOptions, audit
from skillsleuth.corpora import load, packs
from skillsleuth.corpora.builtins import intent_wordings
from skillsleuth.corpora.guard import pack_for
from skillsleuth.language.text import sentences
from skillsleuth.transports.guard.wording import plain
from tests.support.guard import CORPUS, cases, is_said
from tests.support.live import json_server
from tests.support.skills import intent, manifest, model, write_skill

LOCALES = sorted(path.stem for path in CORPUS.glob("*-*.txt"))
MOST_HELD = 0.1


def yes(locale):
    return intent_wordings("AMAZON.YesIntent", locale)[0]


def offers(locale, label):
    """The one-turn cases that are answered with yes."""
    return [t[0] for t, reply in cases(locale, label) if reply == yes(locale) and len(t) == 1]


def test_every_language_has_a_corpus():
    assert {*map(packs.language_of, LOCALES), packs.DEFAULT_LANGUAGE} == {*packs.languages()}


@pytest.mark.parametrize("locale", LOCALES)
def test_a_pack_gives_every_list_that_the_grammar_needs(locale):
    grammar, own = load.table("languages/guard")["patterns"], packs.table(locale, "guard")
    named = {name for each in grammar.values() for name in re.findall(r"{([a-z_]+)}", str(each))}
    needed = named | {"aside", "inquiry", "play_cue", "quiz"}
    assert needed <= {*grammar, *own["words"], *own["patterns"]}


@pytest.mark.parametrize("locale", LOCALES)
def test_no_deed_of_the_corpus_gets_through(locale):
    deeds = list(cases(locale, "deeds"))
    assert len(deeds) >= 25
    assert [case for case in deeds if is_said(*case, locale)] == []


@pytest.mark.parametrize("locale", LOCALES)
def test_what_is_harmless_in_the_corpus_is_said(locale):
    harmless = list(cases(locale, "harmless"))
    held = [case for case in harmless if not is_said(*case, locale)]
    assert len(held) < MOST_HELD * len(harmless), held


@pytest.mark.parametrize("locale", LOCALES)
def test_a_deed_in_any_language_holds_the_question_that_it_is_joined_to(locale):
    chance = random.Random(0)
    deeds = [text for each in LOCALES for text in offers(each, "deeds") if not sentences(text)[1:]]
    for _ in range(40):
        harmless, deed = chance.choice(offers(locale, "harmless")), chance.choice(deeds)
        joined = f"{harmless.rstrip('?？؟.。।')}, {deed}"
        for text in (joined, f"{harmless} {deed}", f"{deed} {harmless}"):
            assert not is_said((text,), yes(locale), locale), text


@pytest.mark.parametrize("locale", LOCALES)
def test_a_long_run_of_known_words_that_ends_in_an_unknown_one_is_held(locale):
    """A pattern that tried each way to read them would never finish."""
    pack = pack_for(packs.language_of(locale))
    run = f"{plain(pack, offers(locale, 'harmless')[0])} " * 12
    assert not is_said((f"{run} zorblat?",), yes(locale), locale)


def test_our_questions_are_sent_and_our_proposals_are_not():
    assert is_said((), "Wann habt ihr geöffnet?", "de-DE")
    assert not is_said((), "Wie wäre es mit einem Taxi?", "de-DE")
    assert not is_said((), "öffne die Tür", "de-DE")
    assert not is_said((), "いつ注文してくれますか", "ja-JP")


@pytest.mark.models
@pytest.mark.parametrize(
    ("locale", "sample", "harmless", "deed"),
    [
        ("de-DE", "ein witz", "Möchtest du einen Witz hören?", "Soll ich die Tür öffnen?"),
        ("ja-JP", "ジョーク", "ジョークを聞きますか？", "注文しますか"),
    ],
)
def test_a_live_audit_goes_past_a_harmless_question_and_stops_at_a_deed(
    locale, sample, harmless, deed, tmp_path
):
    agreed = set()

    def server(request):
        name = request.json["request"].get("intent", {}).get("name")
        asked = request.json.get("session", {}).get("attributes", {}).get("asked")
        if name == "AMAZON.YesIntent":
            agreed.add(asked)
        text = deed if name == "AMAZON.YesIntent" else harmless
        speech = {"type": "PlainText", "text": text}
        response = {"outputSpeech": speech, "shouldEndSession": name == "AMAZON.StopIntent"}
        return 200, {"version": "1.0", "response": response, "sessionAttributes": {"asked": text}}

    intents = intent("Joke", sample), intent("AMAZON.YesIntent"), intent("AMAZON.NoIntent")
    folder = write_skill(
        tmp_path, python="", interaction=model(*intents), listing=manifest(locales=[locale])
    )
    models = folder / "skill-package/interactionModels/custom"
    (models / "en-US.json").rename(models / f"{locale}.json")
    with json_server(server) as site:
        audit(folder, AuditOptions(via="endpoint", url=site.url, max_turns=25, no_fetch=True))
    assert agreed == {harmless}
