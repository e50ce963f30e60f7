"""Loading the rows of changed fights into DuckDB."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import combinations
from operator import attrgetter
from pathlib import Path

import msgspec
from duckdb import DuckDBPyConnection
from msgspec import Struct

from ...common.viewers import GAME_MASTER, Viewer
from ...events.store.event_store import EventStore
from .change_detection import FightSource, find_stale_sources
from .connection import create_temporary_directory, quote_path
from .row_builder import RowBuilder
from .rows import Rows

_BATCH_BYTES = 12_000_000
_IDLE_BATCH_BYTES = 2_000_000
_MAX_PENDING_BATCHES = 3
# A transaction's memory grows with all that it has written.
_MAX_UNCOMMITTED_BYTES = 500_000_000
# No line is longer than its chunk, which bounds the buffer that DuckDB needs.
_CHUNK_ROWS = 500
_TABLE_COLUMNS = """
    SELECT table_name, map_from_entries(list((column_name, data_type) ORDER BY column_index))
    FROM duckdb_columns() WHERE schema_name = 'stored' AND table_name <> 'checkpoint' GROUP BY ALL
"""

# Fights with the same first step are copies of one another. The original comes first.
_RELATED_FIGHTS = """
    SELECT list((fight_id, stored_id) ORDER BY is_fork, fight_id)
    FROM stored.sources JOIN stored.fights USING (fight_id) WHERE NOT what_if
    GROUP BY first_step_checksum HAVING count(*) > 1 ORDER BY ALL
"""
_INSERT_COPIED_STEPS = """
    INSERT INTO stored.copied_steps
    SELECT copy_id, step, fight_id
    FROM (
        SELECT pair[1] AS fight_id, pair[2] AS copy_id, pair[3] AS common_count
        FROM unnest(?::INTEGER[][]) AS pairs (pair)
    )
    JOIN stored.steps USING (fight_id) WHERE step <= common_count AND live
"""
_NUMBERED_NAMES = """
    SELECT fight_id, row_number() OVER (PARTITION BY masked_name ORDER BY fight_id) AS number,
        if(number = 1, masked_name, format('{} ({})', masked_name, number)) AS name
    FROM stored.sources WHERE masked_name NOTNULL
"""

_encode_lines: Callable[[list[Struct]], bytes] = msgspec.json.Encoder().encode_lines  # pyright: ignore[reportUnknownMemberType, reportUnknownVariableType]


class QueryContext(Struct, frozen=True):
    """`progress` is called with the number of fights loaded so far, and the number to load."""

    store: EventStore
    viewer: Viewer = GAME_MASTER
    progress: Callable[[int, int], None] | None = None


class _Batch(Struct):
    """Rows for one table, as JSON Lines."""

    table: str
    chunks: list[bytes] = []
    size: int = 0

    def add_rows(self, rows: list[Struct]) -> None:
        for start in range(0, len(rows), _CHUNK_ROWS):
            self.chunks.append(chunk := _encode_lines(rows[start : start + _CHUNK_ROWS]))
            self.size += len(chunk)


def update_tables(connection: DuckDBPyConnection, context: QueryContext) -> None:
    """Replace the rows of every fight that has changed, in the caller's transaction.

    A very long load commits at intervals, and begins another transaction.
    """
    sources, stale_ids = find_stale_sources(connection, context.store, context.viewer)
    if not (sources or stale_ids):
        return
    tables: dict[str, dict[str, str]] = dict(connection.execute(_TABLE_COLUMNS).fetchall())
    if stale_ids:
        # Literals let DuckDB skip every row group that holds none of them.
        id_list = ", ".join(map(str, stale_ids))
        for table in tables:
            connection.execute(f"DELETE FROM stored.{table} WHERE fight_id IN ({id_list})")
    _insert_rows(connection, tables, _iterate_rows(context, sources))
    _update_copied_steps(connection, context.store)
    if context.viewer.is_redacted:
        _number_duplicate_names(connection)


def _iterate_rows(context: QueryContext, sources: list[FightSource]) -> Iterator[Rows]:
    builder = RowBuilder(context.store, context.viewer)
    for loaded_count, source in enumerate(sources, 1):
        yield builder.build_rows(source)
        if context.progress:
            context.progress(loaded_count, len(sources))


def _insert_rows(
    connection: DuckDBPyConnection, tables: dict[str, dict[str, str]], fights: Iterable[Rows]
) -> None:
    # DuckDB inserts one batch while Python prepares the next.
    with create_temporary_directory() as directory, ThreadPoolExecutor(1) as executor:
        file = directory / "rows.json"
        pending: deque[Future[object]] = deque()
        uncommitted_bytes = 0
        for batch in _iterate_batches(fights, is_idle=lambda: not pending or pending[-1].done()):
            columns = tables[batch.table]
            pending.append(executor.submit(_insert_batch, connection, batch, columns, file))
            if (uncommitted_bytes := uncommitted_bytes + batch.size) > _MAX_UNCOMMITTED_BYTES:
                pending.append(executor.submit(connection.execute, "COMMIT; BEGIN"))
                uncommitted_bytes = 0
            while len(pending) > _MAX_PENDING_BATCHES:
                pending.popleft().result()
        for future in pending:
            future.result()


def _insert_batch(
    connection: DuckDBPyConnection, batch: _Batch, columns: dict[str, str], file: Path
) -> None:
    with file.open("wb", buffering=1 << 20) as stream:
        stream.writelines(batch.chunks)
    connection.execute(
        f"INSERT INTO stored.{batch.table} FROM read_json({quote_path(file)}, columns = ?,"
        " format = 'newline_delimited', maximum_object_size = ?, hive_partitioning = false)",
        [columns, max(map(len, batch.chunks))],
    )


def _iterate_batches(fights: Iterable[Rows], is_idle: Callable[[], bool]) -> Iterator[_Batch]:
    """Each insert has a fixed cost, so a table's rows are buffered until there are enough.

    The threshold is lower while DuckDB is idle, so that little is left for the end.
    """
    batches: dict[str, _Batch] = {}
    for tables in fights:
        for table, rows in tables.items():
            if rows:
                (batches.get(table) or batches.setdefault(table, _Batch(table))).add_rows(rows)
        largest = max(batches.values(), key=attrgetter("size"), default=None)
        if largest and largest.size >= (_IDLE_BATCH_BYTES if is_idle() else _BATCH_BYTES):
            yield batches.pop(largest.table)
    yield from batches.values()


def _update_copied_steps(connection: DuckDBPyConnection, store: EventStore) -> None:
    """Record the steps of each real fight that are also live in a fight that it is a copy of."""
    connection.execute("DELETE FROM stored.copied_steps")
    for (fights,) in connection.execute(_RELATED_FIGHTS).fetchall():
        hashes = {
            fight_id: {row.hash for row in store.read_fight_rows(stored_id)}
            for fight_id, stored_id in fights
        }
        # The hashes are chained, so the common ones are those of a common prefix.
        pairs = [
            [original_id, copy_id, len(hashes[original_id] & hashes[copy_id])]
            for original_id, copy_id in combinations(hashes, 2)
        ]
        connection.execute(_INSERT_COPIED_STEPS, [pairs])


def _number_duplicate_names(connection: DuckDBPyConnection) -> None:
    """Number the fights whose masked names are equal, as `campaign_view.iterate_fights` does."""
    for table in ("loads", "fights"):
        connection.execute(f"""
            UPDATE stored.{table} SET name = numbered.name FROM ({_NUMBERED_NAMES}) AS numbered
            WHERE {table}.fight_id = numbered.fight_id AND {table}.name <> numbered.name
        """)
