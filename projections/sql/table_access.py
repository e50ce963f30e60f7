"""Running an operation on tables that are up to date and hold only what its viewer may see."""

import warnings
from collections.abc import Sequence
from contextlib import closing, nullcontext
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection
from msgspec.structs import replace

from ...common.errors import Refused, StorageError
from ...common.name_matching import match_name, normalize_name
from ...common.viewers import SPECTATOR, normalize_player_name
from ...events.store.event_store import EventStore
from .cache import Operation, get_cache_path, run_on_cache
from .catalog import build_schema, build_view_statements
from .connection import format_error, open_memory_database
from .loader import QueryContext, update_tables

_PACKAGE_DIRECTORY = str(Path(__file__).parents[2])
_VISIBLE_TABLES = """
    SELECT table_name FROM duckdb_tables()
    WHERE schema_name = 'stored' AND table_name NOT IN ('checkpoint', 'sources') ORDER BY ALL
"""


class SkippedFightWarning(UserWarning):
    """A result omits a fight that is corrupt or cannot be decoded."""


# Python's default filter would show the warning for the first query only.
warnings.simplefilter("always", SkippedFightWarning, append=True)


def run_on_views[T](context: QueryContext, operation: Operation[T], fight: str | None = None) -> T:
    """As `run_on_tables`, on a database that has only what the viewer may read."""

    def run_operation(connection: DuckDBPyConnection) -> T:
        if fight is not None or context.viewer.is_redacted:
            _prepare_views(connection, context, fight)
        return operation(connection)

    return run_on_tables(context, run_operation)


def run_on_tables[T](context: QueryContext, operation: Operation[T]) -> T:
    """Warn of each skipped fight. Some tables depend on secrets, so run no user's SQL here."""
    skipped_fights: dict[str, str] = {}

    def run_operation(connection: DuckDBPyConnection) -> T:
        skipped_fights.update(_get_skipped_fights(connection))
        return operation(connection)

    # An open SQLite connection caches pages, which would hide a change to the file's bytes.
    path = context.store.path
    with closing(EventStore(path)) if path else nullcontext(context.store) as store:
        try:
            result = _run_cached_or_in_memory(replace(context, store=store), run_operation)
        except (duckdb.Error, OSError) as error:
            message = f"the statistics could not be built: {format_error(error)}"
            raise StorageError(message, "statistics_failed") from error
        except Refused:
            # A skipped fight may be why a name is unknown.
            _warn_of_omissions(store, skipped_fights)
            raise
        _warn_of_omissions(store, skipped_fights)
        return result


def resolve_names(
    connection: DuckDBPyConnection, prefixes: Sequence[str], kind: str, column: str, table: str
) -> list[str] | None:
    """Return every spelling in `table.column` of the names that match, or None for no filter."""
    if not prefixes:
        return None
    sql = f"SELECT DISTINCT {column} FROM stored.{table} WHERE {column} NOTNULL ORDER BY ALL"
    spellings: list[str] = [name for (name,) in connection.execute(sql).fetchall()]
    names = {normalize_name(name): name for name in spellings}.values()
    keys = {normalize_name(match_name(prefix, list(names), kind)) for prefix in prefixes}
    return [name for name in spellings if normalize_name(name) in keys]


def resolve_fights(
    connection: DuckDBPyConnection, context: QueryContext, prefixes: Sequence[str]
) -> list[str] | None:
    """As `resolve_names`. Raise `StorageError` if a prefix matches a skipped fight."""
    if not prefixes:
        return None
    if context.viewer.is_redacted and context.viewer.is_game_master:
        prefixes = [_get_public_name(connection, context.store, prefix) for prefix in prefixes]
    names = resolve_names(connection, prefixes, "fight", "name", "loads")
    for name, error_message in _get_skipped_fights(connection).items():
        if names and name in names:
            raise StorageError(error_message, "unreadable_fight", fight=name)
    return names


def _run_cached_or_in_memory[T](context: QueryContext, operation: Operation[T]) -> T:
    """A campaign that is in memory or has corrupt pages gets no cache."""
    store, viewer = context.store, context.viewer
    try:
        if store.path and (head := store.get_head()):
            if viewer.name is not None and not get_cache_path(store.path, viewer).exists():
                return _run_for_new_player(context, head.position, operation)
            return run_on_cache(context, head.position, operation)
    except StorageError:
        if not store.is_corrupt:
            raise
    with open_memory_database() as connection:
        connection.execute(f"ATTACH ':memory:' AS campaign; USE campaign; BEGIN; {build_schema()}")
        update_tables(connection, context)
        connection.commit()
        return operation(connection)


def _run_for_new_player[T](context: QueryContext, position: int, operation: Operation[T]) -> T:
    """Only a player who controls a combatant gets a cache, so arbitrary names create no files."""

    def run_unless_controller(connection: DuckDBPyConnection) -> tuple[T] | None:
        sql = "FROM stored.sources WHERE list_contains(players, ?) LIMIT 1"
        if connection.execute(sql, [normalize_player_name(context.viewer.name or "")]).fetchall():
            return None
        return (operation(connection),)

    public_context = replace(context, viewer=SPECTATOR)
    if public_result := run_on_cache(public_context, position, run_unless_controller):
        return public_result[0]
    return run_on_cache(context, position, operation)


def _warn_of_omissions(store: EventStore, skipped_fights: dict[str, str]) -> None:
    messages = [f"results omit a fight: {error}" for error in skipped_fights.values()]
    if store.is_corrupt:
        messages.append(f"{store.path} has corrupt pages, so results cover only its intact fights")
    for message in messages:
        warnings.warn(message, SkippedFightWarning, skip_file_prefixes=(_PACKAGE_DIRECTORY,))


def _get_skipped_fights(connection: DuckDBPyConnection) -> dict[str, str]:
    """Return the error message of each fight that could not be loaded, by fight name."""
    sql = "SELECT name, error FROM stored.loads WHERE error NOTNULL ORDER BY fight_id"
    return dict(connection.execute(sql).fetchall())


def _prepare_views(
    connection: DuckDBPyConnection, context: QueryContext, fight: str | None
) -> None:
    """Limit the current database to what the viewer may read and, if it is given, to `fight`.

    A redacted viewer gets a copy, and the cache is detached: its checksums, row order and storage
    statistics depend on secret steps.
    """
    viewer = context.viewer
    condition = "true"
    if fight is not None:
        sql = "SELECT min(fight_id) FROM stored.loads WHERE list_contains(?, name)"
        names = resolve_fights(connection, context, [fight])
        [(fight_id,)] = connection.execute(sql, [names]).fetchall()
        condition = f"fight_id = {fight_id}"
    statements = ["USE memory", "CREATE SCHEMA stored"]
    for (table,) in connection.execute(_VISIBLE_TABLES).fetchall():
        query = f"FROM campaign.stored.{table} WHERE {condition}"
        statements.append(
            f"CREATE TABLE stored.{table} AS {query} ORDER BY fight_id, rowid"
            if viewer.is_redacted
            else f"CREATE VIEW stored.{table} AS {query}"
        )
    statements.append(build_view_statements(is_single_fight=fight is not None))
    connection.execute(";".join(statements))
    if viewer.is_redacted:
        connection.execute("DETACH campaign")


def _get_public_name(connection: DuckDBPyConnection, store: EventStore, prefix: str) -> str:
    """The game master may name a fight by its stored name, which the tables may have masked."""
    try:
        stored = store.find_fight(prefix)
    except Refused:
        return prefix
    sql = "SELECT name FROM stored.loads JOIN stored.sources USING (fight_id) WHERE stored_id = ?"
    if rows := connection.execute(sql, [stored.id]).fetchall():
        return rows[0][0]
    message = f"'{prefix}' is a what-if, and statistics for players hold only real fights"
    raise Refused(message, "what_if_not_shared", name=prefix)
