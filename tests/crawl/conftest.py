import pytest

from tests.support.crawls import ROWS, STATIC, crawling
from tests.support.postgres import new_database, postgres

__all__ = ["new_database", "postgres"]


@pytest.fixture
def crawls(tmp_path):
    with crawling(tmp_path) as made:
        yield made


@pytest.fixture(scope="session")
def uninterrupted(tmp_path_factory):
    """The reports of a crawl of ROWS that nothing stopped."""
    with crawling(tmp_path_factory.mktemp("whole")) as crawls:
        assert crawls.run("crawl", crawls.catalogue(ROWS), *STATIC, "--workers", 1).returncode == 1
        assert set(crawls.times_judged().values()) == {1}
        reports = crawls.reports()
    assert len(reports) == len(ROWS)
    return reports
