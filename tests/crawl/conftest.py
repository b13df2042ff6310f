import pytest

from tests.support.crawls import crawling


@pytest.fixture
def crawls(tmp_path):
    with crawling(tmp_path) as made:
        yield made
