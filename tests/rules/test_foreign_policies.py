"""The rules on privacy policies, where the policy or the listing is not in English."""

import pytest

from skillsleuth.listings.folder import SkillFolder
from tests.support.rules import EMAIL_PERMISSION, only, policy, tree
from tests.support.skills import manifest, write_skill

INVALID, INCOMPLETE = "invalid-privacy-policy", "incomplete-privacy-policy"
DECEPTIVE = "deceptive-privacy-policy"
ENGLISH = "We collect your email address so that we can send you the scores that you ask for. "
GERMAN = "Wir speichern nur Ihren Punktestand und löschen diese Daten nach einem Jahr. "
POLISH = "Nie zbieramy żadnych danych osobowych i nie udostępniamy ich innym firmom."


def listing(locale, text):
    return tree(locale=locale, permissions=(EMAIL_PERMISSION,), **policy(text))


@pytest.mark.parametrize(
    ("locale", "text", "rules"),
    [
        ("de-DE", "Wir verwenden Ihre E-Mail-Adresse für den Versand.", []),
        ("de-DE", GERMAN, [INCOMPLETE]),
        ("ja-JP", "本スキルは個人情報を収集しません。", [DECEPTIVE]),
        ("de-DE", ENGLISH, []),
        ("de-DE", "This skill does not collect any personal data.", [DECEPTIVE]),
        ("en-US", ENGLISH * 3 + GERMAN * 12, []),
        ("en-US", GERMAN, [INVALID, INCOMPLETE]),
        ("fr-FR", GERMAN, [INVALID, INCOMPLETE]),
        ("es-ES", "Lo sentimos, la página no existe.", [INVALID]),
    ],
)
def test_a_policy_is_judged_in_its_own_language(judge, locale, text, rules):
    recording = listing(locale, text)
    found = [r for r in (INVALID, INCOMPLETE, DECEPTIVE) if only(judge, r, recording).findings]
    assert found == rules


@pytest.mark.parametrize(("other", "findings"), [("de-DE", 0), ("it-IT", 1)])
def test_the_language_of_another_locale_will_do(judge, tmp_path, other, findings):
    folder = write_skill(tmp_path, listing=manifest(locales=["en-US", other]))
    others = SkillFolder(folder).skill("en-US").other_locales
    recording = tree(other_locales=others, **policy(GERMAN))
    assert len(only(judge, INVALID, recording).findings) == findings


@pytest.mark.parametrize(
    ("rule", "text", "reason"),
    [
        (INCOMPLETE, POLISH, "a language that this rule does not read"),
        (DECEPTIVE, POLISH, "a language that this rule does not read"),
        (INVALID, "Wir verwenden Cookies.\nAlle akzeptieren", "consent to cookies"),
        (INCOMPLETE, "Wir verwenden Cookies.\nAlle akzeptieren", "does not open a policy"),
    ],
)
def test_what_cannot_be_read_is_not_checked(judge, rule, text, reason):
    verdict = only(judge, rule, listing("de-DE", text))
    assert not verdict.findings
    assert any(reason in gap.reason for gap in verdict.not_checked)
