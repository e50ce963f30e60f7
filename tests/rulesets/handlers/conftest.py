import pytest

from combatlog import Campaign


@pytest.fixture
def campaign():
    return Campaign()
