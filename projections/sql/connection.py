"""Connections to DuckDB, their settings and temporary files, and SQL that takes no parameter."""

import errno
import re
from collections.abc import Generator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
from duckdb import DuckDBPyConnection

from ...common.termination import remove_on_termination

TEMPORARY_PREFIX = "combatlog-"

_OFFLINE = {"autoinstall_known_extensions": "false", "autoload_known_extensions": "false"}
_SAMPLE_WEEKS = 104
_FIXED_OFFSET_ZONES = [f"Etc/GMT{hours:+d}" for hours in range(-14, 13)]


def open_database(file: Path | str, **settings: str) -> DuckDBPyConnection:
    """Return a connection that never downloads an extension."""
    connection = duckdb.connect(file, config=_OFFLINE | settings)  # pyright: ignore[reportUnknownMemberType]
    # The default calendar comes from the locale.
    connection.execute("SET GLOBAL Calendar = 'gregorian'")
    return connection


@contextmanager
def open_memory_database() -> Generator[DuckDBPyConnection]:
    """Yield a connection to an empty database. Ctrl-C interrupts its queries."""
    # The default would spill into the working directory.
    connection = open_database(":memory:", temp_directory="")
    try:
        connection.execute("SET enable_progress_bar = false")
        yield connection
    except RuntimeError as error:
        if not isinstance(error.__cause__, KeyboardInterrupt):
            raise
        raise error.__cause__ from None
    finally:
        # DuckDB's own threads continue an abandoned query, and closing waits for them.
        connection.interrupt()
        connection.close()


@contextmanager
def create_temporary_directory() -> Generator[Path]:
    with TemporaryDirectory(prefix=TEMPORARY_PREFIX) as name, remove_on_termination(Path(name)):
        yield Path(name)


def disable_external_access(connection: DuckDBPyConnection) -> None:
    """Block files, extensions and Python's variables for the lifetime of `connection`."""
    connection.execute("""
        SET python_enable_replacements = false;
        SET enable_external_access = false;
        SET lock_configuration = true;
    """)


def quote_path(path: Path) -> str:
    """Return `path` as an SQL string. Raise `OSError` if it is not UTF-8, as DuckDB requires."""
    quoted = str(path.absolute()).replace("'", "''")
    try:
        quoted.encode()
    except UnicodeEncodeError:
        raise OSError(errno.EILSEQ, "the path is not valid UTF-8", str(path)) from None
    return f"'{quoted}'"


def format_error(error: Exception) -> str:
    """Return DuckDB's message and suggestions on one line, without the excerpt of the query."""
    return " ".join(re.split(r"\n\n(?:LINE |Stack Trace)", str(error))[0].split())


def set_local_time_zone(connection: DuckDBPyConnection, now: datetime) -> None:
    """Set `TimeZone` to a named zone that has the local UTC offsets, or to UTC if none has.

    DuckDB detects the zone through ICU, which interprets `TZ` differently from the C library.
    """
    # Reports do not need it, and DuckDB uses it to return a TIMESTAMPTZ.
    import pytz

    samples = [(now - timedelta(weeks=weeks)).astimezone() for weeks in range(_SAMPLE_WEEKS)]
    [(detected,)] = connection.execute("SELECT current_setting('TimeZone')").fetchall()
    for name in (detected.rpartition("zoneinfo/")[2], *_FIXED_OFFSET_ZONES, *pytz.all_timezones):
        with suppress(pytz.UnknownTimeZoneError, duckdb.NotImplementedException):
            zone = pytz.timezone(name)
            if all(sample.astimezone(zone).utcoffset() == sample.utcoffset() for sample in samples):
                connection.execute(f"SET GLOBAL TimeZone = '{zone.zone}'")
                return
    connection.execute("SET GLOBAL TimeZone = 'UTC'")
