"""The campaign's statistics and SQL. DuckDB is imported only when one of them is used."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from ..common.viewers import Viewer
from ..events.store.event_store import EventStore
from .options import FilterOptions, Progress

if TYPE_CHECKING:
    from ..projections.sql import DuckDBPyConnection
    from ..projections.sql.loader import QueryContext
    from ..projections.sql.query_runner import Parameters
    from ..projections.text.tables import QueryResult


class Analysis:
    """The part of `Campaign` that reads through DuckDB. `progress` is called for each fight."""

    viewer: Viewer
    _store: EventStore

    def query(
        self, sql: str, parameters: "Parameters" = (), *, player: bool = False
    ) -> list[dict[str, Any]]:
        """Run one read-only statement, with `?` or `$name` standing for its parameters."""
        return self.run_query(sql, parameters, player=player).to_dicts()

    def run_query(
        self,
        sql: str,
        parameters: "Parameters" = (),
        *,
        fight: str | None = None,
        player: bool = False,
        progress: Progress | None = None,
    ) -> "QueryResult":
        """As `query`, but return the columns and rows. With `fight`, the views hold only that."""
        from ..projections.sql.query_runner import run_query

        return run_query(self._create_context(player, progress), sql, parameters, fight=fight)

    def stats(
        self, report: str, *, player: bool = False, **filters: Unpack[FilterOptions]
    ) -> list[dict[str, Any]]:
        """Run a report, such as `damage-per-round`."""
        return self.run_report(report, player=player, **filters).to_dicts()

    def run_report(
        self,
        report: str,
        *,
        player: bool = False,
        progress: Progress | None = None,
        **filters: Unpack[FilterOptions],
    ) -> "QueryResult":
        """As `stats`, but return the columns and rows."""
        from ..projections.sql.report_runner import parse_filters, run_reports

        context = self._create_context(player, progress)
        return run_reports(context, [report], parse_filters(filters))[report]

    def connect(self, *, player: bool = False) -> "DuckDBPyConnection":
        """Return a DuckDB connection to a private copy of the views, for pandas or Polars."""
        from ..projections.sql.parquet_export import open_private_connection

        return open_private_connection(self._create_context(player, None))

    def write_parquet(
        self,
        folder: str | PathLike[str],
        *,
        fight: str | None = None,
        everything: bool = False,
        player: bool = False,
        progress: Progress | None = None,
    ) -> list[Path]:
        """Write each view as a file; with `everything`, undone steps and what-ifs too."""
        from ..projections.sql.parquet_export import write_parquet

        context = self._create_context(player, progress)
        return write_parquet(context, Path(folder), fight=fight, everything=everything)

    def report_html(
        self,
        *,
        player: bool = False,
        progress: Progress | None = None,
        **filters: Unpack[FilterOptions],
    ) -> str:
        """Return the campaign as one page, with charts."""
        from ..projections.html.report_page import render_report_page
        from ..projections.sql.report_runner import parse_filters

        return render_report_page(self._create_context(player, progress), parse_filters(filters))

    def _create_context(self, player: bool, progress: Progress | None) -> "QueryContext":
        from ..projections.sql.loader import QueryContext

        return QueryContext(self._store, self.viewer.select_audience(player), progress)
