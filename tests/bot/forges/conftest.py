import pytest

from tests.fakes.gitlab import FakeGitLab


@pytest.fixture
def gitlab():
    with FakeGitLab() as fake:
        yield fake
    assert not fake.quick_actions


@pytest.fixture(params=["github", "gitlab"])
def forge(request):
    return request.getfixturevalue(request.param)
