"""Running one read-only statement of the user's own."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from ...common.errors import Refused
from ...common.limits import validate_text
from ..text.tables import QueryResult
from .connection import disable_external_access, format_error, set_local_time_zone
from .loader import QueryContext
from .table_access import run_on_views

type Parameters = Sequence[Any] | Mapping[str, Any]

MAX_SQL_LENGTH = 1_000_000

_EXPLAIN_KEYWORD = re.compile(rb"(?:explain|analy[sz]e|verbose)\b|;", re.IGNORECASE)
_CORRUPTION_ERRORS = (
    duckdb.IOException,
    duckdb.SerializationException,
    duckdb.InternalException,
    duckdb.FatalException,
)


def run_query(
    context: QueryContext, sql: str, parameters: Parameters = (), *, fight: str | None = None
) -> QueryResult:
    """Run one read-only statement. With `fight`, the views hold only that fight."""
    validate_text(sql, "the query", MAX_SQL_LENGTH)

    def execute_statement(connection: DuckDBPyConnection) -> QueryResult:
        set_local_time_zone(connection, context.store.clock())
        disable_external_access(connection)
        try:
            statement_type = _validate_statement(connection, sql)
            result = fetch_result(connection, sql, parameters)
        except _CORRUPTION_ERRORS:
            raise
        except duckdb.PermissionException as error:
            message = "a query cannot use files or extensions, only the views"
            raise Refused(message, "external_access_disabled") from error
        except (duckdb.Error, OverflowError) as error:
            raise Refused(format_error(error), "invalid_query") from error
        if statement_type == "EXPLAIN":
            lines = [line for _, plan in result.rows for line in plan.splitlines()]
            return QueryResult(("plan",), [(line,) for line in lines])
        return result

    return run_on_views(context, execute_statement, fight)


def fetch_result(connection: DuckDBPyConnection, sql: str, parameters: Parameters) -> QueryResult:
    connection.execute(sql, parameters)
    description, rows = connection.description or [], connection.fetchall()
    if any(column[1] == "DATETIME" for column in description):
        rows = [tuple(map(_convert_to_local_time, row)) for row in rows]
    return QueryResult(tuple(column[0] for column in description), rows)


def _validate_statement(connection: DuckDBPyConnection, sql: str) -> str:
    """Refuse `sql` unless it is one read-only statement, and return its type."""
    if (count := _count_statements(sql)) > 1:
        raise Refused(
            f"a query must be one statement, got {count}", "multiple_statements", count=count
        )
    if not (statements := connection.extract_statements(sql)):
        raise Refused("the query is empty; try: SELECT * FROM damage", "empty_value")
    statement_type = executed_type = statements[-1].type.name
    # EXPLAIN ANALYZE executes its statement, and DuckDB lets it write to any attached file.
    if statement_type == "EXPLAIN":
        executed_type = _get_explained_type(connection, sql)
    if executed_type != "SELECT":
        message = f"a query can only read: use SELECT, not {executed_type}"
        raise Refused(message, "query_not_read_only", statement_type=executed_type)
    return statement_type


def _get_explained_type(connection: DuckDBPyConnection, sql: str) -> str:
    """Return the type of the statement that follows EXPLAIN and its options in `sql`."""
    text = sql.encode()
    tokens: list[tuple[int, object]] = duckdb.tokenize(sql)
    offsets = [offset for offset, _ in tokens if not _EXPLAIN_KEYWORD.match(text, offset)]
    # A leading parenthesis opens either a subquery or a list of options.
    starts = offsets[:1] + [offset + 1 for offset in offsets if text.startswith(b")", offset)][:1]
    for start in starts:
        with suppress(duckdb.ParserException):
            if statements := connection.extract_statements(text[start:].decode()):
                return statements[-1].type.name
    return "this form of EXPLAIN"


def _count_statements(sql: str) -> int:
    # DuckDB's parser cannot count them: it turns one PIVOT into several.
    text = sql.encode()
    tokens: list[tuple[int, object]] = duckdb.tokenize(sql)
    symbols = "".join(";" if text.startswith(b";", offset) else "x" for offset, _ in tokens)
    return len(symbols.replace(";", " ").split())


def _convert_to_local_time(value: object) -> object:
    """Convert an aware datetime. Return any other value, or one out of range, unchanged."""
    if isinstance(value, datetime) and value.tzinfo:
        with suppress(OverflowError, OSError, ValueError):
            return value.astimezone()
    return value
