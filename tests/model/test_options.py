from dataclasses import fields

from skillsleuth.model.options import ADDRESS, SHARED, STORED, UNKEPT, AuditOptions, marked


def test_every_option_says_how_it_is_kept():
    kept = {*marked(SHARED), *marked(STORED), *marked(ADDRESS)}
    assert sorted([*kept, *marked(UNKEPT)]) == sorted(each.name for each in fields(AuditOptions))


def test_a_crawl_shares_what_the_first_release_shared():
    """They name the crawl, so with one more or fewer no unfinished crawl would resume."""
    assert set(marked(SHARED)) == set(
        """static via platform stage api model strategy tagger black_box thorough seed depth
        max_turns max_seconds timeout no_fetch offline speech ocr detectors toxicity""".split()
    )


def test_what_may_be_a_secret_or_a_permission_is_not_kept():
    assert {"env", "test_deployment", "allow_unsandboxed"} <= set(marked(UNKEPT))
    assert marked(ADDRESS) == ["url", "grid_url"]
