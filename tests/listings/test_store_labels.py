import pytest

from skillsleuth.corpora import load, packs
from skillsleuth.listings.catalogue.columns import field_of
from skillsleuth.listings.store import labels, locales

SCOPES = load.table("catalogues/labels")["scopes"]


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("address", "Indirizzo dispositivo|ADRESSE APPAREIL|Geräte-Adresse|Dirección dispositivo"),
        ("address", "端末住所|デバイスの住所（番地まで）|डिवाइस पता|عنوان الجهاز|Adres apparaat"),
        ("email", "Ｅメールアドレス|Eﾒｰﾙｱﾄﾞﾚｽ|Zugriff auf deine E‑Mail‑Adresse|Indirizzo email"),
        ("email", "Accès à l’adresse e-mail|E-mailadres|عنوان البريد الالكتروني|ई-मेल पता"),
        (
            "postal_code",
            "Paese e CAP del dispositivo|CEP|Land & Postleitzahl|端末の国および郵便番号",
        ),
        ("phone", "Numero cellulare|Número do celular|お客様の携帯電話番号|رقم الهاتف المحمول"),
        ("name", "Nome e cognome|Nombre y apellidos|Nom complet|氏名|الاسم الكامل"),
        ("given_name", "Prenom|名|Voornaam: om je te begroeten"),
        (None, "Capacità video|Indirizzo IP|名言|Skill resumption|Accesso|の|"),
    ],
)
def test_a_permission_is_known_however_it_is_written(name, written):
    found = {label: labels.permission_scope(label) for label in written.split("|")}

    assert found == dict.fromkeys(found, SCOPES.get(name))


@pytest.mark.parametrize("language", packs.languages("store"))
def test_no_label_means_another_thing_in_another_pack(language):
    store = packs.table(language, "store")
    for name, listed in store["permissions"].items():
        assert {labels.permission_scope(label) for label in listed} == {SCOPES[name]}, listed
    for english, listed in store["categories"].items():
        assert set(map(labels.english_category, [english, *listed])) == {english}, listed
    for field, listed in store.get("columns", {}).items():
        assert field == "talk" or {field_of(column)[0] for column in listed} == {field}, listed


@pytest.mark.parametrize(
    ("path", "levels"),
    [
        ("Alexaスキル > ゲーム・クイズ > 子供向け", ("Kids", "Games & Trivia")),
        ("Gesundheit und Fitness", ("Health & Fitness", "")),
        ("Skills Alexa › Santé & bien-être", ("Health & Fitness", "")),
        ("الألعاب، الأطفال", ("Kids", "Games")),
        ("Modellbau", ("Modellbau", "")),
    ],
)
def test_a_category_gets_its_american_name(path, levels):
    assert labels.category_levels([path]) == levels


def test_ratings_and_denials_are_read_in_each_language():
    assert labels.content_rating("Se recomienda la supervisión") == "Guidance Suggested"
    assert labels.content_rating("成人向け") == "Mature"
    assert not labels.content_rating("Nicht für Erwachsene")
    assert all(map(labels.is_denial, ["Nessuna", "アカウントリンクは不要", "नहीं", "geen"]))
    assert not any(map(labels.is_denial, ["Nome", "Notifiche", "Kontoverknüpfung erforderlich"]))


@pytest.mark.parametrize(
    ("description", "locale"),
    [
        ("Vertelt je elke dag wanneer het vloed is.", "nl-NL"),
        ("हर दिन ज्वार का समय बताता है।", "hi-IN"),
        ("Tells you when the tide is in, and what to do with it.", "en-US"),
        ("Mówi, kiedy będzie przypływ i jak się przygotować.", "it-IT"),
        ("Tide", "it-IT"),
    ],
)
def test_a_listing_has_its_own_locale_or_else_that_of_its_catalogue(description, locale):
    assert locales.choose_locale(locales.language_of((), description), (), "it-IT") == locale
