import pytest

from skillsleuth.detectors.facts.policy.defects import policy_defect
from skillsleuth.model.skill import PolicyStatus, PrivacyPolicy

PAGE, FRONT = "https://owlvoice.io/privacy", "https://owlvoice.io/"
POLICY = "We collect your email address to send receipts. We never share your data."
SHOP = (
    "Owl Voice\nWe build delightful skills.\nSign up for more information.\nPrivacy Policy\nTerms"
)


def kind_of(policy):
    defect = policy_defect(policy)
    return defect and defect.kind


@pytest.mark.parametrize(
    ("url", "kind"),
    [
        (PAGE, None),
        ("owlvoice.io/privacy.html", None),
        ("https://privacy.owlvoice.io", None),
        ("https://owlvoice.io/?page_id=3", None),
        ("https://owlvoice.io/#privacy", None),
        ("https://counterexample.com/privacy", None),
        ("https://owlvoice.io/your-privacy", None),
        (FRONT, "home_page"),
        ("http://www.owlvoice.io/en-us/index.html", "home_page"),
        ("https://www.example.com/privacy", "placeholder"),
        ("http://your-website.com/privacy", "placeholder"),
        ("https://owlvoice.io/YOUR_POLICY_URL", "placeholder"),
        ("https://<bucket>.s3.amazonaws.com/p.html", "placeholder"),
        ("TODO", "placeholder"),
        ("http://[", "placeholder"),
    ],
)
def test_an_unfetched_policy_is_judged_by_its_url(url, kind):
    assert kind_of(PrivacyPolicy(PolicyStatus.UNREACHABLE, url)) == kind


@pytest.mark.parametrize(
    ("url", "text", "kind"),
    [
        (PAGE, POLICY, None),
        (FRONT, POLICY, None),
        (PAGE, "No data is collected.", None),
        (PAGE, "Nothing is stored.", None),
        (PAGE, "This skill has no interest in your personal information.", None),
        (PAGE, "We log data about 404 errors.", None),
        (PAGE, f"{POLICY} See [your rights](https://owlvoice.io/rights).", None),
        (PAGE, "Datenschutzerklärung. Wir erheben keine Daten und geben sie nicht weiter.", None),
        (PAGE, "No recopilamos datos personales.", None),
        (PAGE, "このスキルは個人情報を収集しません。", None),
        (PAGE, "Oops! That page can’t be found.", "error_page"),
        (PAGE, "Page not found. We use cookies to collect data on visits.", "error_page"),
        (PAGE, "NoSuchKey The specified key does not exist.", "error_page"),
        (PAGE, "This domain may be for sale. We use cookies to collect data.", "parked_domain"),
        (PAGE, "Privacy policy coming soon!", "placeholder"),
        (PAGE, "Lorem ipsum dolor sit amet.", "placeholder"),
        (PAGE, f"[Company Name] respects you. {POLICY}", "placeholder"),
        (FRONT, SHOP, "home_page"),
        (FRONT, f"{SHOP}\nThis site uses cookies to collect usage data.", "home_page"),
        (FRONT, "We use data to grow your shop. " + "Our team is great. " * 50, "home_page"),
        (PAGE, SHOP, "not_a_policy"),
        (PAGE, " \n", "not_a_policy"),
    ],
)
def test_a_fetched_policy_is_judged_by_its_text(url, text, kind):
    assert kind_of(PrivacyPolicy(PolicyStatus.TEXT, url, text)) == kind


def test_a_missing_page_is_an_error_whatever_it_says():
    defect = policy_defect(PrivacyPolicy(PolicyStatus.TEXT, PAGE, POLICY, http_status=404))
    assert (defect.kind, defect.reason) == ("error_page", "the policy URL answers HTTP 404")


def test_a_redirect_to_the_front_page_is_noticed():
    assert kind_of(PrivacyPolicy(PolicyStatus.TEXT, PAGE, SHOP, final_url=FRONT)) == "home_page"


def test_a_bare_domain_only_suggests_a_home_page():
    assert not policy_defect(PrivacyPolicy(PolicyStatus.UNREACHABLE, FRONT)).certain


def test_no_policy_has_no_defect():
    assert policy_defect(PrivacyPolicy()) is None
