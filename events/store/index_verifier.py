"""Finds a fight's last step without trusting the index on `(fight, step)`.

A hash chain cannot show that its last steps are missing, and SQLite reports no error for an index
that lacks entries. Steps that the index hides come after the fight's last indexed row.
"""

from .connection import Database

MAX_SCANNED_ROWS = 1_000
"""If more rows follow a fight, a read scans them only if the index is inconsistent."""

_TABLE = "steps NOT INDEXED WHERE typeof(step) = 'integer'"
_LAST_ENTRY_SQL = """
    SELECT CAST(step AS INTEGER), position, (SELECT max(position) FROM steps) FROM steps
    WHERE fight = ? ORDER BY step DESC LIMIT 1
"""


def find_last_step(database: Database, fight_id: int, *, always_scan: bool) -> int:
    """Return the number of the fight's last step, or 0. Call it before reading the steps."""
    if not (rows := database.fetch_rows(_LAST_ENTRY_SQL, (fight_id,))):
        return _scan_last_step(database, fight_id, 0)
    [(last_step, position, end_position)] = rows
    last_step = last_step or 0
    if position == end_position:
        return last_step
    is_far_from_end = (end_position or 0) - position > MAX_SCANNED_ROWS
    if is_far_from_end and not always_scan and _precedes_next_fight(database, fight_id, last_step):
        return max(last_step, _get_unindexed_last_steps(database).get(fight_id, 0))
    return max(last_step, _scan_last_step(database, fight_id, position))


def _scan_last_step(database: Database, fight_id: int, after_position: int) -> int:
    sql = f"SELECT ifnull(max(step), 0) FROM {_TABLE} AND position > ? AND fight = ?"
    return database.fetch_rows(sql, (after_position, fight_id))[0][0]


def _precedes_next_fight(database: Database, fight_id: int, step_count: int) -> bool:
    """Detect a changed key: the next entries in the index must start the next fight, or none."""
    sql = """SELECT CAST(fight AS INTEGER), CAST(step AS INTEGER) FROM steps
        WHERE fight >= ? ORDER BY fight, step LIMIT 2 OFFSET ?"""
    keys = database.fetch_rows(sql, (fight_id, step_count))
    first_key = (fight_id + 1, 1)
    return keys in ([], [first_key], [first_key, (fight_id + 1, 2)], [first_key, (fight_id + 2, 1)])


def _get_unindexed_last_steps(database: Database) -> dict[int, int]:
    """Detect lost entries. SQLite counts them from the headers of the index's pages."""
    cache = database.get_verification_cache()
    if cache.unindexed_last_steps is None:
        sql = "SELECT (SELECT count(*) FROM steps) = (SELECT max(position) FROM steps)"
        [(is_complete,)] = database.fetch_rows(sql)
        sql = f"SELECT CAST(fight AS INTEGER), max(step) FROM {_TABLE} GROUP BY 1"
        cache.unindexed_last_steps = {} if is_complete else dict(database.fetch_rows(sql))
    return cache.unindexed_last_steps
