"""Running a report over the fights and combatants that its filters select."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

import msgspec
from duckdb import DuckDBPyConnection
from msgspec import Struct

from ...common.errors import Refused
from ..text.tables import QueryResult
from .catalog import build_report_query, find_report
from .connection import disable_external_access
from .loader import QueryContext
from .query_runner import fetch_result
from .table_access import resolve_fights, resolve_names, run_on_tables


class Filters(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What a report covers. Names may be prefixes, and an empty tuple selects all.

    `since` and `until` are inclusive, and apply to the local date of a fight's first step.
    A what-if counts if it is named in `fights`, or with `what_ifs`.
    """

    fights: tuple[str, ...] = ()
    combatants: tuple[str, ...] = ()
    sides: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    since: date | None = None
    until: date | None = None
    what_ifs: bool = False


def parse_filters(options: Mapping[str, object]) -> Filters:
    values = {
        name: [value] if isinstance(value, str) and name not in ("since", "until") else value
        for name, value in options.items()
    }
    try:
        return msgspec.convert(values, Filters)
    except msgspec.ValidationError as error:
        raise Refused(f"a filter is invalid: {error}", "invalid_value") from None


def run_reports(
    context: QueryContext, names: Sequence[str], filters: Filters
) -> dict[str, QueryResult]:
    """Run the reports on one snapshot of the campaign, so that they agree with each other."""
    if filters.since and filters.until and filters.since > filters.until:
        message = f"since must not be after until, got {filters.since} and {filters.until}"
        raise Refused(message, "invalid_value")
    reports = {name: find_report(name) for name in names}

    def execute_reports(connection: DuckDBPyConnection) -> dict[str, QueryResult]:
        disable_external_access(connection)
        parameters = _resolve_filters(connection, context, filters)
        has_copied_steps = bool(connection.execute("FROM stored.copied_steps LIMIT 1").fetchall())
        results: dict[str, QueryResult] = {}
        for name, report in reports.items():
            sql = build_report_query(report.name, has_copied_steps=has_copied_steps)
            results[name] = fetch_result(connection, sql, parameters)
        return results

    return run_on_tables(context, execute_reports)


def _resolve_filters(
    connection: DuckDBPyConnection, context: QueryContext, filters: Filters
) -> dict[str, Any]:
    """Return the parameters of scope.sql."""
    return {
        "fights": resolve_fights(connection, context, filters.fights),
        "rules": resolve_names(connection, filters.rules, "ruleset", "rules", "fights"),
        "combatants": resolve_names(
            connection, filters.combatants, "combatant", "who", "combatants"
        ),
        "sides": resolve_names(connection, filters.sides, "side", "side", "combatants"),
        "start_dates": _get_start_dates(connection),
        "since": filters.since,
        "until": filters.until,
        "what_ifs": filters.what_ifs or bool(filters.fights),
    }


def _get_start_dates(connection: DuckDBPyConnection) -> str:
    """Return a JSON array with each fight's `fight_id` and the local `date` of its first step."""
    sql = "SELECT fight_id, epoch_us(started) // 1000000 FROM stored.fights"
    rows = [
        {"fight_id": fight_id, "date": date.fromtimestamp(seconds)}
        for fight_id, seconds in connection.execute(sql).fetchall()
    ]
    return msgspec.json.encode(rows).decode()
