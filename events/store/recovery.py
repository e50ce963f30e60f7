"""Copies the readable rows of a corrupt campaign to a temporary database. The file is unchanged."""

import sqlite3
from contextlib import closing
from itertools import groupby
from pathlib import Path

from ...common.name_matching import normalize_name
from .page_reader import PageReader
from .schema import INITIAL_HASH, SCHEMA_STATEMENTS, compute_step_hash

_UNLISTED_FIGHT_NAMES_SQL = """
    SELECT fight, CAST(json_extract(body, '$.command.name') AS BLOB) FROM steps
    WHERE fight NOT IN (SELECT id FROM fights)
        AND CASE WHEN json_valid(body) THEN json_extract(body, '$.command.type') END
            IN ('new', 'fork')
    ORDER BY fight, step DESC
"""


def recover_rows(path: Path, reader: PageReader) -> tuple[sqlite3.Connection, frozenset[int]]:
    """Return the copy, and the ids of the fights that are complete in it."""
    copy = sqlite3.connect("", check_same_thread=False)
    for statement in SCHEMA_STATEMENTS:
        if not statement.startswith("CREATE TRIGGER"):
            copy.execute(statement)
    for row_id, columns in reader.iterate_rows():
        match columns:
            case [None, bytes(name), bytes()]:
                _insert_fight(copy, row_id, name)
            case [None, int(), int(), bytes(), bytes(), bytes()]:
                sql = "INSERT OR IGNORE INTO steps VALUES (?, ?, ?, CAST(? AS TEXT), ?, ?)"
                copy.execute(sql, (row_id, *columns[1:]))
            case _:
                pass
    for fight_id, name in copy.execute(_UNLISTED_FIGHT_NAMES_SQL).fetchall():
        _insert_fight(copy, fight_id, name or b"")
    copy.commit()
    # Not a `mode=ro` URI: SQLite rejects the authority in the URI of a UNC path.
    with closing(sqlite3.connect(path.absolute())) as original:
        original.execute("PRAGMA query_only = ON")
        # Without this, SQLite refuses to read any part of a truncated file.
        original.execute("PRAGMA writable_schema = ON")
        return copy, _find_intact_fights(copy, original)


def _insert_fight(copy: sqlite3.Connection, fight_id: int, encoded_name: bytes) -> None:
    name = encoded_name.decode(errors="replace")
    sql = "INSERT OR IGNORE INTO fights VALUES (?, ?, ?)"
    copy.execute(sql, (fight_id, name, normalize_name(name)))


def _find_intact_fights(copy: sqlite3.Connection, original: sqlite3.Connection) -> frozenset[int]:
    rows = copy.execute(
        "SELECT fight, step, position, CAST(body AS BLOB), hash FROM steps ORDER BY fight, step"
    )
    end_position = _query_integer(original, "SELECT max(position) FROM steps")
    tail_position = _find_complete_tail(copy, end_position)
    intact_ids: set[int] = set()
    for fight_id, fight_rows in groupby(rows, key=lambda row: row[0]):
        computed_hash, stored_hash, last_step, position = INITIAL_HASH, None, 0, 0
        for row in fight_rows:
            _, last_step, position, body, stored_hash = row
            computed_hash = compute_step_hash(computed_hash, body)
        if computed_hash != stored_hash:
            continue
        sql = "SELECT max(step) FROM steps WHERE fight = ?"
        last_indexed_step = _query_integer(original, sql, fight_id)
        # Without the index, any lost row after `position` may be a step of this fight.
        if last_indexed_step == last_step or (
            last_indexed_step < last_step and tail_position <= position <= end_position
        ):
            intact_ids.add(fight_id)
    return frozenset(intact_ids)


def _find_complete_tail(copy: sqlite3.Connection, end_position: int) -> int:
    """Return the lowest position from which `copy` has every row up to `end_position`."""
    start_position = end_position + 1
    for (position,) in copy.execute("SELECT position FROM steps ORDER BY position DESC"):
        if position != start_position - 1:
            break
        start_position = position
    return start_position


def _query_integer(connection: sqlite3.Connection, sql: str, *parameters: int) -> int:
    """Return the query's one value, or 0 if its pages are corrupt."""
    try:
        [(value,)] = connection.execute(sql, parameters).fetchall()
    except (sqlite3.DatabaseError, UnicodeError):
        return 0
    return value if isinstance(value, int) else 0
