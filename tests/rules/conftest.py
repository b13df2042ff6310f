import pytest

from skillsleuth.workflows.results.settings import new_judge


@pytest.fixture(scope="session")
def judge(engines):
    return new_judge(engines)
