import shutil
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import duckdb
import pytest

from combatlog.events.store.event_store import EventStore
from combatlog.projections.sql.cache import get_cache_path
from combatlog.projections.sql.connection import quote_path
from combatlog.projections.sql.loader import QueryContext
from combatlog.projections.sql.parquet_export import open_private_connection
from combatlog.projections.sql.query_runner import run_query
from projections.sql.scripted_fights import ScriptedFight, create_damage, query_rows, run_report
from support.errors import expect_error

TOTAL = "SELECT sum(dealt) FROM damage"


def query_total(store):
    [(dealt,)] = query_rows(store, TOTAL)
    return dealt


def count_loaded_fights(store):
    """Return the number of fights that the next query loads from the store."""
    counts = [0]
    run_query(QueryContext(store, progress=lambda _, count: counts.append(count)), TOTAL)
    return counts[-1]


@pytest.fixture
def fight(file_store):
    """Five points of damage, already in the cache."""
    fight = ScriptedFight(file_store).add_step(create_damage("Ann", "Bob", 5))
    assert query_total(file_store) == 5
    return fight


@pytest.fixture
def cache(file_store):
    return get_cache_path(file_store.path)


@contextmanager
def lock_in_subprocess(file, *, read_only):
    code = f"import duckdb; c = duckdb.connect({str(file)!r}, {read_only}); print(); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-uc", code], **pipes) as process:
        assert process.stdout.readline().isspace()
        try:
            yield
        finally:
            process.communicate(b"\n")


def test_only_the_fights_that_have_changed_are_read_again(file_store, fight):
    other = ScriptedFight(file_store, "other")
    assert [count_loaded_fights(file_store), count_loaded_fights(file_store)] == [1, 0]
    fight.undo_steps()
    other.add_step(create_damage("Bob", "Ann", 2))
    ScriptedFight(file_store, "third")
    assert (count_loaded_fights(file_store), query_total(file_store)) == (3, 2)


def test_a_step_appended_during_an_update_is_in_the_next_result(file_store, fight):
    fight.add_step(create_damage("Ann", "Bob", 1))
    context = QueryContext(
        file_store, progress=lambda *_: fight.add_step(create_damage("Ann", "Bob", 10))
    )
    run_query(context, TOTAL)
    assert query_total(file_store) == 16


def test_an_interrupted_update_leaves_the_cache_usable(file_store, fight):
    def raise_interrupt(*_):
        raise KeyboardInterrupt

    fight.add_step(create_damage("Ann", "Bob", 1))
    with pytest.raises(KeyboardInterrupt):
        run_query(QueryContext(file_store, progress=raise_interrupt), TOTAL)
    assert query_total(file_store) == 6


def scramble_blocks(content):
    return content[:12288] + bytes(byte ^ 1 for byte in content[12288:300_000]) + content[300_000:]


@pytest.mark.parametrize(
    "corrupt",
    [lambda _: b"", lambda _: b"invalid" * 5000, lambda old: old[: len(old) // 2], scramble_blocks],
    ids=["emptied", "overwritten", "truncated", "scrambled"],
)
def test_a_corrupt_cache_is_rebuilt(file_store, fight, cache, corrupt):
    cache.write_bytes(corrupt(cache.read_bytes()))
    assert (query_total(file_store), count_loaded_fights(file_store)) == (5, 0)


def test_a_cache_with_corruption_that_only_the_query_reads_is_rebuilt(file_store, fight, cache):
    with duckdb.connect(cache, read_only=True) as connection:
        blocks = "SELECT block_id FROM pragma_storage_info('stored.steps') WHERE block_id >= 0"
        offsets = {
            12288 + 262144 * block + 100 for (block,) in connection.execute(blocks).fetchall()
        }
    content = bytearray(cache.read_bytes())
    for offset in offsets:
        content[offset] ^= 0xFF
    cache.write_bytes(content)
    assert offsets
    assert query_rows(file_store, "SELECT data ->> 'dealt' FROM events WHERE type = 'damaged'") == [
        ("5",)
    ]


def test_a_deleted_cache_is_rebuilt(file_store, fight, cache):
    cache.unlink()
    assert (query_total(file_store), cache.exists()) == (5, True)


def test_a_cache_of_another_format_is_rebuilt(file_store, fight, cache):
    with duckdb.connect(cache) as connection:
        connection.execute("UPDATE stored.checkpoint SET format = '0'; DELETE FROM stored.damage")
    assert query_total(file_store) == 5


def test_the_cache_of_another_campaign_of_the_same_length_is_rebuilt(fight, cache, tmp_path):
    other = EventStore(tmp_path / "other.combatlog")
    ScriptedFight(other).add_step(create_damage("Ann", "Bob", 6))
    shutil.copy(cache, get_cache_path(other.path))
    assert query_total(other) == 6


def test_a_campaign_restored_from_a_backup_loses_its_later_statistics(file_store, fight):
    backup = file_store.path.read_bytes()
    fight.add_step(create_damage("Ann", "Bob", 1))
    assert query_total(file_store) == 6
    file_store.close()
    file_store.path.write_bytes(backup)
    assert query_total(file_store) == 5


@pytest.mark.parametrize("read_only", [True, False])
def test_a_locked_cache_is_bypassed(file_store, fight, cache, read_only):
    with lock_in_subprocess(cache, read_only=read_only):
        fight.add_step(create_damage("Ann", "Bob", 1))
        assert query_total(file_store) == 6
    assert (count_loaded_fights(file_store), query_total(file_store)) == (1, 6)


def test_a_localised_windows_lock_error_does_not_discard_the_cache(
    file_store, fight, cache, monkeypatch
):
    def raise_lock_error(path):
        if path == cache:
            raise duckdb.IOException(f'Cannot open file "{path}": Der Prozess kann nicht zugreifen')
        return quote_path(path)

    monkeypatch.setattr("combatlog.projections.sql.cache.quote_path", raise_lock_error)
    content = cache.read_bytes()
    assert (query_total(file_store), cache.read_bytes()) == (5, content)


def test_a_cache_that_cannot_be_written_is_bypassed(file_store, cache):
    cache.mkdir()
    ScriptedFight(file_store).add_step(create_damage("Ann", "Bob", 5))
    assert query_total(file_store) == 5


def test_a_foreign_database_of_that_name_is_unchanged(file_store, cache):
    with duckdb.connect(cache) as connection:
        connection.execute("CREATE TABLE recipes AS SELECT 'stew' AS name")
    before = cache.read_bytes()
    ScriptedFight(file_store).add_step(create_damage("Ann", "Bob", 5))
    assert (query_total(file_store), cache.read_bytes()) == (5, before)


def test_queries_from_several_threads_at_once_all_succeed(file_store, fight):
    fight.add_step(create_damage("Ann", "Bob", 1))
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(query_total, [file_store] * 3)) == [6] * 3


def test_an_open_connection_is_a_snapshot_and_holds_no_lock(file_store, fight):
    with open_private_connection(QueryContext(file_store)) as connection:
        connection.execute("CREATE TABLE mine AS FROM damage")
        fight.add_step(create_damage("Ann", "Bob", 1))
        assert (query_total(file_store), count_loaded_fights(file_store)) == (6, 0)
        assert connection.execute(TOTAL).fetchall() == [(5,)]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
def test_the_cache_takes_the_campaigns_permissions(file_store, fight, cache):
    for mode in (0o600, 0o640):
        file_store.path.chmod(mode)
        query_total(file_store)
        assert stat.S_IMODE(cache.stat().st_mode) == mode
    assert sorted(cache.parent.iterdir()) == [file_store.path, cache]


@pytest.mark.parametrize("name", ["O'Brien's [1] *?.combatlog", "everything", "龍.combatlog"])
def test_a_campaign_may_have_any_file_name(tmp_path, name):
    store = EventStore(tmp_path / name)
    ScriptedFight(store).add_step(create_damage("Ann", "Bob", 5))
    assert run_report(store, "damage")[0]["dealt"] == 5
    assert count_loaded_fights(store) == 0


def test_reading_a_missing_campaign_creates_nothing(file_store, tmp_path):
    with expect_error("no_campaign"):
        query_total(file_store)
    assert list(tmp_path.iterdir()) == []
