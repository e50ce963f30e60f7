import pytest

from combatlog.events.store.event_store import EventStore


@pytest.fixture
def store():
    store = EventStore(None)
    yield store
    store.close()


@pytest.fixture
def file_store(tmp_path):
    """A store in a file, so that it has a cache."""
    store = EventStore(tmp_path / "campaign.combatlog")
    yield store
    store.close()
