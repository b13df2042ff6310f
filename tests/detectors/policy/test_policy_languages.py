from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillsleuth.corpora import packs
from skillsleuth.corpora.data_types import data_types
from skillsleuth.corpora.policy_words import is_listed
from skillsleuth.detectors.facts.policy.defects import policy_defect
from skillsleuth.detectors.facts.policy.reader import can_read, read_policy
from skillsleuth.detectors.facts.policy.unparsed.reader import unparsed_claims
from skillsleuth.language.engines import Engines
from skillsleuth.listings.policies.snapshots import read_policy_file
from skillsleuth.model.skill import PolicyStatus, PrivacyPolicy
from skillsleuth.net.models import ModelCache

SIGNS = {"disclosed": "+", "denied": "-", None: "?"}
UNPARSED = [language for language in packs.languages("policy") if is_listed(language)]
POLICIES = [
    line.replace("\\n", "\n").split(" | ", 1)
    for line in Path(__file__).with_name("policies.txt").read_text(encoding="utf-8").splitlines()
    if line and not line.startswith("#")
]
SWEDISH = "Vi samlar inte in några personuppgifter och delar aldrig något med andra företag. "


def page(text, url="https://owlvoice.io/privacy"):
    return PrivacyPolicy(PolicyStatus.TEXT, url, text)


@pytest.mark.parametrize(("expected", "text"), POLICIES, ids=range(len(POLICIES)))
def test_policy(engines, expected, text):
    verdicts = read_policy(text, engines).verdicts
    names = [word[1:] for word in expected.split()]
    assert set(names) <= set(data_types())
    assert " ".join(SIGNS[verdicts.get(name)] + name for name in names) == expected
    assert can_read(text)
    assert policy_defect(page(text)) is None


def test_an_item_is_quoted_with_its_lead_in_and_needs_no_parser(tmp_path, monkeypatch):
    monkeypatch.setattr("skillsleuth.language.parsing.find_spec", lambda name: None)
    bare = Engines(ModelCache(offline=True, folder=tmp_path))
    text = "Folgende Daten erheben wir nicht:\n- Standort\n\nWir speichern Ihre Größe."
    assert read_policy(text, bare).quotes == {
        "location": "Folgende Daten erheben wir nicht: Standort",
        "height": "Wir speichern Ihre Größe.",
    }


def test_every_version_of_a_policy_counts(engines):
    text = (
        "We collect your email address to send you the scores. Wir fragen außerdem nach Ihrem "
        "Geburtsdatum, damit wir gratulieren können.\n電話番号を取得することはありません。"
    )
    assert read_policy(text, engines).verdicts == {
        "email": "disclosed",
        "phone": "denied",
        "birthday": "disclosed",
        "age": "disclosed",
    }


def test_a_language_without_a_pack_is_not_read():
    english = "We use your email address to answer you."
    assert not can_read(SWEDISH)
    assert not can_read("我们不会收集您的任何个人信息，也不会与第三方分享这些信息。")
    assert not can_read(SWEDISH * 6 + english)
    assert can_read(SWEDISH + english * 2)
    assert policy_defect(page(SWEDISH)) is None


def test_the_papers_keywords_read_only_english():
    assert not can_read("Wir erheben Ihre Adresse und speichern sie.", baseline=True)
    assert can_read("We collect your address and store it.", baseline=True)


@pytest.mark.parametrize("language", UNPARSED)
def test_a_pack_names_every_type_and_every_kind_of_page(language):
    pack, english = packs.table(language, "policy"), packs.table("en", "policy")
    assert {*pack["types"], *pack["ambiguous"], *pack["coarse"]} == set(data_types())
    assert set(pack["defects"]) == {key for key in english["defects"] if "hosts" not in key}


PAGES = {
    "error_page": [
        "Hoppla! Diese Seite konnte leider nicht gefunden werden.",
        "Lo sentimos, la página que buscas no existe.",
        "Oups, cette page est introuvable.",
        "Spiacenti, la pagina richiesta non è stata trovata.",
        "Ops! Página não encontrada.",
        "Deze pagina bestaat helaas niet meer.",
        "お探しのページは見つかりませんでした。",
        "क्षमा करें, यह पेज नहीं मिला।",
        "عذراً، الصفحة التي تبحث عنها غير موجودة.",
    ],
    "parked_domain": [
        "Diese Domain steht zum Verkauf!",
        "Este dominio está en venta. Haz una oferta.",
        "Ce nom de domaine est à vendre.",
        "Questo dominio è in vendita.",
        "Este domínio está à venda.",
        "Deze domeinnaam is gereserveerd door een klant.",
        "このドメインは販売中です。",
        "यह डोमेन बिक्री के लिए उपलब्ध है।",
        "هذا النطاق معروض للبيع.",
    ],
    "placeholder": [
        "Hier entsteht eine neue Internetpräsenz.",
        "[Nombre de la empresa] recopila tu correo electrónico para responderte.",
        "[Nom de la société] collecte votre adresse e-mail pour vous répondre.",
        "Sito in costruzione.",
        "A [nome da empresa] coleta o seu e-mail para responder a você.",
        "[Bedrijfsnaam] verwerkt uw e-mailadres om u te antwoorden.",
        "[会社名]は、お客様のメールアドレスを取得します。",
        "[कंपनी का नाम] आपका ईमेल पता एकत्र करती है।",
        "الموقع قيد الإنشاء.",
    ],
    "cookie_wall": [
        "Before you continue. We use cookies and data to run our services. Accept all. Reject all.",
        "Wir und unsere 12 Partner speichern Informationen auf Ihrem Gerät.\nAlle akzeptieren",
        "Usamos cookies para mejorar tu experiencia.\nAceptar todas\nConfigurar",
        "Ce site utilise des cookies.\nTout accepter\nContinuer sans accepter",
        "Questo sito usa i cookie.\nAccetta tutti",
        "Este site usa cookies.\nAceitar todos",
        "Wij gebruiken cookies.\nAlles accepteren",
        "当サイトはCookieを使用します。\nすべて同意する",
        "यह साइट कुकीज़ का उपयोग करती है।\nसभी स्वीकार करें",
        "يستخدم هذا الموقع ملفات تعريف الارتباط.\nقبول الكل",
    ],
    "not_a_policy": [
        "Willkommen in unserer Bäckerei. Jeden Morgen gibt es frische Brötchen.",
        "Todo lo que necesitas para tu jardín, al mejor precio de la ciudad.",
        "毎朝、焼きたてのパンをご用意しています。",
    ],
}


@pytest.mark.parametrize(("kind", "text"), [(k, text) for k in PAGES for text in PAGES[k]])
def test_a_page_that_is_no_policy(kind, text):
    assert policy_defect(page(text)).kind == kind


def test_an_english_notice_needs_no_other_pack(monkeypatch):
    asked, table = set(), packs.table
    monkeypatch.setattr(packs, "table", lambda *key: asked.add(key[0]) or table(*key))
    assert policy_defect(page("Sorry, that page was not found.")).kind == "error_page"
    assert asked == {"en"}


def test_a_sign_is_quoted_as_it_is_written():
    reason = policy_defect(page("Größer geht's kaum. Página não encontrada!")).reason
    assert reason.endswith('"Página não encontrada"')


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Bitte bestätigen Sie, dass Sie kein Roboter sind.", "bot check"),
        ("Veuillez activer JavaScript pour afficher cette page.", "without JavaScript"),
        ("続行するにはログインしてください。", "sign-in"),
        ("Wir erheben keine Daten. Ein Captcha schützt unser Formular.", ""),
    ],
)
def test_being_kept_out_is_told_from_a_policy(tmp_path, text, reason):
    (tmp_path / "policy.txt").write_text(text, encoding="utf-8")
    policy = read_policy_file(tmp_path / "policy.txt")
    assert reason in policy.reason
    assert (policy.status is PolicyStatus.TEXT) == (not reason)


PIECES = (
    "wir nicht keine nur außer weder noch erheben speichern Daten Ihre Name Standort wenn nein "
    "個人情報 を 収集 しません 以外 住所 لا نجمع اسمك ولا नाम नहीं एकत्र है "
    ', . ? : ( ; \n - " İ \ud800'
)


@given(st.lists(st.sampled_from(PIECES.split(" ")), max_size=25))
def test_any_jumble_of_policy_words_is_read(words):
    for language in ("de", "ja", "ar", "hi"):
        for claim in unparsed_claims(" ".join(words), language):
            assert claim.sentence
            assert claim.mention.data_type in (None, *data_types())


@pytest.mark.parametrize("filler", ["Name, ", "nicht ", "erheben, keine ", "ä", "(", "außer "])
def test_hostile_repetition_leaves_the_rest_readable(engines, filler):
    text = filler * (8000 // len(filler)) + "\n\nWir erheben auch Ihr Geschlecht."
    assert read_policy(text, engines).verdicts["gender"] == "disclosed"
