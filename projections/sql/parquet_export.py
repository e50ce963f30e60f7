"""The views in other tools: Parquet files, and a DuckDB connection of the user's own."""

import weakref
from pathlib import Path
from shutil import copyfileobj, rmtree
from tempfile import mkdtemp

from duckdb import DuckDBPyConnection

from ...common.errors import StorageError
from ...common.termination import remove_on_termination
from ...engine.transfer.atomic_write import open_atomically
from .catalog import list_views
from .connection import (
    TEMPORARY_PREFIX,
    create_temporary_directory,
    disable_external_access,
    open_database,
    quote_path,
    set_local_time_zone,
)
from .loader import QueryContext
from .table_access import run_on_views


def open_private_connection(context: QueryContext) -> DuckDBPyConnection:
    """Return a connection to a snapshot of the views. Only the game master's can open files."""
    directory = Path(mkdtemp(prefix=TEMPORARY_PREFIX))
    file = directory / "campaign.duckdb"

    def copy_database(source: DuckDBPyConnection) -> None:
        [(database,)] = source.execute("SELECT current_database()").fetchall()
        file.unlink(missing_ok=True)
        source.execute(f"""
            ATTACH {quote_path(file)} AS snapshot;
            SET checkpoint_threshold = '0B';
            COPY FROM DATABASE {database} TO snapshot;
        """)

    try:
        with remove_on_termination(directory):
            run_on_views(context, copy_database)
            connection = open_database(file)
            set_local_time_zone(connection, context.store.clock())
        if not context.viewer.is_game_master:
            disable_external_access(connection)
    except BaseException:
        rmtree(directory, ignore_errors=True)
        raise
    weakref.finalize(connection, rmtree, directory, ignore_errors=True)
    return connection


def write_parquet(
    context: QueryContext, directory: Path, *, fight: str | None = None, everything: bool = False
) -> list[Path]:
    """Write each view to VIEW.parquet; with `everything`, undone steps and what-ifs too."""
    files = [directory / f"{view.name}.parquet" for view in list_views()]
    schema = "everything" if everything else "main"
    campaign_path = context.store.path

    def write_files(connection: DuckDBPyConnection) -> None:
        try:
            directory.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            message = f"cannot write {error.filename}: {error.strerror}"
            raise StorageError(message, "cannot_write", path=str(error.filename)) from error
        connection.execute("SET preserve_insertion_order = false")
        # DuckDB would ignore the campaign's permissions, and overwrite tmp_VIEW.parquet.
        with create_temporary_directory() as staging_directory:
            for file in files:
                staged = staging_directory / file.name
                view = f"{schema}.{file.stem}"
                connection.execute(f"COPY {view} TO {quote_path(staged)} (FORMAT parquet)")
                with staged.open("rb") as source, open_atomically(file, campaign_path) as target:
                    copyfileobj(source, target)
                staged.unlink()

    run_on_views(context, write_files, fight)
    return files
