"""An audit honours a project's own settings and names them. A crawl judges by its own."""

import json

import pytest

import skillsleuth
from tests.support.skills import manifest, write_skill
from tests.support.web import serve

RATING, POLICY = "positive-rating-request", "invalid-privacy-policy"
DRAFT = (
    "Privacy policy. Paper Lantern does not collect, store or share any personal information "
    "about you. If this policy changes, we will say so on this page. Write to us with questions."
)


@pytest.fixture
def site():
    with serve() as site:
        yield site


@pytest.fixture
def folder(tmp_path, site):
    listing = manifest()
    listing["manifest"]["publishingInformation"]["locales"]["en-US"]["description"] = (
        "Please give us five stars!"
    )
    link = {"privacyPolicyUrl": f"http://{site.host}/gone"}
    listing["manifest"]["privacyAndCompliance"]["locales"] = {"en-US": link}
    files = {
        "skillsleuth.toml": f'policy = "draft.txt"\n[rules]\n{RATING} = "off"',
        "draft.txt": DRAFT,
    }
    return write_skill(tmp_path / "skills", listing=listing, files=files)


def test_an_audit_counts_what_they_hide(folder, site):
    options = skillsleuth.AuditOptions(static=True, allow_hosts=[site.host])
    report = skillsleuth.audit(folder, options)
    (skill,) = json.loads(report.to_json())["skills"]
    assert {RATING, POLICY}.isdisjoint(finding["rule"] for finding in skill["findings"])
    assert {hidden["rule"]: hidden["reason"] for hidden in skill["suppressed"]} == {
        RATING: "switched off by skillsleuth.toml",
        POLICY: "draft.txt stands in for the published policy",
    }
    for name in ("text", "html", "markdown", "junit", "sarif", "csv"):
        page = report.export(name).decode()
        assert "switched off by skillsleuth.toml" in page
        assert "draft.txt" in page
    assert b"verdict good" not in report.export("html")


def test_a_policy_that_was_not_fetched_is_not_checked(folder, site):
    (skill,) = skillsleuth.audit(
        folder, skillsleuth.AuditOptions(static=True, no_fetch=True)
    ).skills
    (reason,) = (gap.reason for gap in skill.not_checked if gap.rule == POLICY)
    assert reason.startswith("draft.txt was judged in place of the policy's URL")
    assert site.requests == []


@pytest.mark.process
def test_a_crawl_leaves_them_out(folder, site, cli):
    own = ("--static", "--workers", 1, "--allow-host", site.host, "--format", "json")
    result = cli("crawl", "skills", *own)
    (skill,) = json.loads(result.stdout)["skills"]
    assert {RATING, POLICY} <= {finding["rule"] for finding in skill["findings"]}
    assert "skillsleuth.toml: policy, rules." in skill["notices"][0]
