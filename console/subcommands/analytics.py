"""Statistics, SQL and the report page. None of these commands writes to the campaign.

Only `catalog` is imported from `projections.sql` here, so that `--help` does not load DuckDB.
"""

from datetime import date, datetime
from pathlib import Path
from typing import Any, cast, get_args

import click

from ...api.options import FilterOptions
from ...common.errors import Refused
from ...common.name_matching import format_count
from ...projections.sql.catalog import find_report, list_reports, list_views
from ...projections.text.lines import StyledLine
from ...projections.text.tables import FORMATS, Format, QueryResult, render_table
from ..command import COMBATANT, FIGHT, FILE, RULESET, Command, Word
from ..session import ProgressLine, Session

_DEFAULT_TABLE_ROWS = 1_000
_PROGRESS_LABEL = "Building statistics"

# Only what differs from the derived option: `--side NAME`, "Only this side."
_FILTER_OVERRIDES: dict[str, dict[str, Any]] = {
    "fights": {"flags": ["-f", "--fight"], "type": FIGHT},
    "combatants": {"type": COMBATANT},
    "rules": {"flags": ["--rules"], "type": RULESET, "help": "Only fights under this ruleset."},
    "since": {"help": "Only fights begun from this day."},
    "until": {"help": "Only fights begun up to this day."},
    "what_ifs": {"help": "Count what-if forks too."},
}

_format_option = click.option(
    "--format",
    "output_format",
    type=click.Choice(FORMATS, case_sensitive=False),
    default="table",
    show_default=True,
    help="JSON is a list of objects. --json means the same.",
)
_limit_option = click.option(
    "--limit",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"Print at most N rows. By default a table has {_DEFAULT_TABLE_ROWS:,}, and other"
    " formats all.",
)


def _add_filter_options[F](function: F) -> F:
    """Add an option for each key of `FilterOptions`. `_collect_filters` takes their values."""
    for key, annotation in reversed(FilterOptions.__annotations__.items()):
        name = key.replace("_", "-")
        settings: dict[str, Any]
        if annotation is bool:
            settings = {"is_flag": True}
        elif date in get_args(annotation):
            settings = {"type": click.DateTime(["%Y-%m-%d"]), "metavar": "YYYY-MM-DD"}
        else:
            name = name.removesuffix("s")
            settings = {"multiple": True, "metavar": "NAME", "help": f"Only this {name}."}
        settings |= _FILTER_OVERRIDES.get(key, {})
        flags = settings.pop("flags", [f"--{name}"])
        function = click.option(*flags, key, **settings)(cast(Any, function))
    return function


@click.command("stats", cls=Command)
@click.argument("report", type=Word("report"), required=False)
@click.argument("who", nargs=-1, type=COMBATANT)
@_add_filter_options
@_format_option
@_limit_option
def print_statistics(
    session: Session,
    report: str | None,
    who: tuple[str, ...],
    output_format: Format,
    limit: int | None,
    **filter_values: Any,
) -> None:
    """Run a report over the campaign, or list the reports.

    It covers every fight and combatant unless told otherwise. WHO is short for --combatant, and
    filters that take a name can be repeated.
    """
    if report is None:
        rows = [(listed.name, listed.description) for listed in list_reports()]
        _print_table(session, QueryResult(("report", "description"), rows), output_format, limit)
        return
    filter_values["combatants"] = who + filter_values["combatants"]
    definition, filters = find_report(report), _collect_filters(session, filter_values)
    campaign = session.get_campaign()
    result = campaign.run_report(definition.name, progress=ProgressLine(_PROGRESS_LABEL), **filters)
    _print_table(session, result, output_format, limit, definition.bar)


@click.command("query", cls=Command)
@click.argument("statement", metavar="[SQL]", required=False)
@_format_option
@_limit_option
def run_query(
    session: Session, statement: str | None, output_format: Format, limit: int | None
) -> None:
    """Run one read-only SQL statement, or list the views.

    A view's name alone explains its columns, and - reads the statement from standard input. The
    views hold every fight, or with -f that one; the same views in the schema `everything` add
    undone steps and what-ifs.
    """
    views = {view.name: view for view in list_views()}
    if statement is None and output_format == "table" and not session.as_json:
        for view in list(views.values())[:limit]:
            signature = StyledLine(f"{view.name}({', '.join(view.columns)})", "heading")
            session.print_lines([signature, StyledLine(view.description, depth=1)])
        return
    if statement is None:
        rows = [(view.name, view.description, list(view.columns)) for view in views.values()]
        result = QueryResult(("view", "description", "columns"), rows)
    elif view := views.get(statement.lower()):
        result = QueryResult(("column", "meaning"), list(view.columns.items()))
    else:
        text = _read_statement() if statement == "-" else statement
        progress = ProgressLine(_PROGRESS_LABEL)
        result = session.get_campaign().run_query(text, fight=session.fight_name, progress=progress)
    _print_table(session, result, output_format, limit)


@click.command("parquet", cls=Command)
@click.argument("directory", type=FILE)
@click.option("--everything", is_flag=True, help="Include undone steps and what-if forks.")
def write_parquet(session: Session, directory: Path, everything: bool) -> None:
    """Write every SQL view, for all fights or with -f one, to DIRECTORY/VIEW.parquet."""
    campaign, progress = session.get_campaign(), ProgressLine(_PROGRESS_LABEL)
    paths = campaign.write_parquet(
        directory, fight=session.fight_name, everything=everything, progress=progress
    )
    summary = f"Wrote {format_count(len(paths), 'Parquet file')} to {directory}."
    session.print_result({"files": paths}, [StyledLine(summary)])


@click.command("report", cls=Command)
@click.option("--html", "path", required=True, type=FILE, metavar="FILE", help="The page to write.")
@_add_filter_options
def write_report(session: Session, path: Path, **filter_values: Any) -> None:
    """Write the campaign as a page, with charts.

    It covers every fight and combatant unless told otherwise. Filters that take a name can be
    repeated.
    """
    filters = _collect_filters(session, filter_values)
    html = session.get_campaign().report_html(progress=ProgressLine(_PROGRESS_LABEL), **filters)
    session.write_page(path, html)


def _collect_filters(session: Session, values: dict[str, Any]) -> FilterOptions:
    """A `-f` before the command's name is a filter too."""
    filters = {k: v.date() if isinstance(v, datetime) else v for k, v in values.items() if v}
    if session.fight_name:
        filters["fights"] = (session.fight_name, *values["fights"])
    return cast(FilterOptions, filters)


def _print_table(
    session: Session,
    result: QueryResult,
    output_format: Format,
    limit: int | None,
    bar_column: str | None = None,
) -> None:
    is_table = output_format == "table" and not session.as_json
    rows = result.rows[: limit or (_DEFAULT_TABLE_ROWS if is_table else None)]
    if session.as_json:
        session.print_json_text(render_table(QueryResult(result.columns, rows), "json"))
        return
    click.echo(render_table(QueryResult(result.columns, rows), output_format, bar_column))
    if is_table and not rows:
        click.echo("(no rows)")
    elif is_table and (omitted_count := len(result.rows) - len(rows)):
        click.echo(f"({format_count(omitted_count, 'more row')}; --limit N shows more)")


def _read_statement() -> str:
    from ...projections.sql.query_runner import MAX_SQL_LENGTH

    try:
        return click.get_text_stream("stdin", "utf-8-sig").read(MAX_SQL_LENGTH + 1)
    except UnicodeDecodeError:
        raise Refused("the query is not UTF-8 text", "invalid_encoding") from None
