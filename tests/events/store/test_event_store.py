import hashlib
import sqlite3

import pytest

from combatlog.events.store.event_store import EventStore
from support.errors import expect_error


@pytest.fixture
def store(tmp_path):
    store = EventStore(tmp_path / "c.combatlog")
    store.add_fight("Alley", [b'"one"', b'"two"'])
    yield store
    store.close()


def test_each_hash_covers_the_stored_bytes_and_the_previous_hash(store):
    first_hash = hashlib.sha256(b'"one"').digest()
    assert [row.hash for row in store.read_fight_rows(1)] == [
        first_hash,
        hashlib.sha256(first_hash + b'"two"').digest(),
    ]


def test_an_append_must_name_the_newest_step(store):
    with expect_error("fight_moved_on", step=2):
        store.append_steps(1, 1, [b'"late"'])
    store.append_steps(1, 2, [b'"three"'])
    assert store.read_bodies(1, after=1) == [b'"two"', b'"three"']


@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE steps SET body = 'x'",
        "DELETE FROM steps",
        "INSERT OR REPLACE INTO steps VALUES (1, 9, 9, 'x', 'x', 'x')",
        "INSERT OR REPLACE INTO steps VALUES (NULL, 1, 2, 'x', 'x', 'x')",
        "UPDATE fights SET name = 'x'",
        "DELETE FROM fights",
        "INSERT OR REPLACE INTO fights VALUES (NULL, 'x', 'alley')",
    ],
)
def test_rows_can_only_be_inserted(store, sql):
    connection = sqlite3.connect(store.path)
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        connection.execute(sql)
    connection.close()


def test_fight_names_are_unique_and_case_insensitive(store):
    with expect_error("duplicate_name", name="Alley"):
        store.add_fight("ALLEY", [b"1"])
    store.add_fight("Alley two", [b"1"])
    assert [store.find_fight(name).name for name in ("alley", "alley t", None)] == [
        "Alley",
        "Alley two",
        "Alley two",
    ]
