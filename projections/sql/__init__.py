"""The campaign as SQL: documented views, reports and queries, on a disposable DuckDB cache."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    # For the API's annotations, since only this package may import DuckDB.
    from duckdb import DuckDBPyConnection as DuckDBPyConnection
