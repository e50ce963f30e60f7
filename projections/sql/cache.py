"""The DuckDB files beside a campaign: updated before each use, or else rebuilt or bypassed.

Each audience has its own file. It is locked only while in use: shared for reading, and exclusively
for updating.
"""

import os
import stat
import time
from collections.abc import Callable, Generator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from threading import Lock

import duckdb
from duckdb import DuckDBPyConnection
from msgspec import Struct

from ...common.viewers import GAME_MASTER, Viewer, normalize_player_name
from .catalog import build_schema
from .change_detection import compute_cache_format, get_file_signature, list_changed_rulesets
from .connection import create_temporary_directory, open_memory_database, quote_path
from .loader import QueryContext, update_tables

type Operation[T] = Callable[[DuckDBPyConnection], T]

# The lock timeout is about the time that building a temporary cache would take.
_REBUILD_SECONDS_PER_STEP = 10e-6
_REDACTED_REBUILD_SECONDS_PER_STEP = 100e-6
_RETRY_SECONDS = 0.02
# These prefixes are DuckDB's own. The system's text that follows them is localised.
_LOCK_ERRORS = ("Could not set lock", "File is already open")
_OPEN_ERROR = "Cannot open file"
# An update writes each table's last row group again, so row groups are small.
_WRITE_OPTIONS = "ROW_GROUP_SIZE 16384, STORAGE_VERSION 'v1.2.0'"
_BEGIN_UPDATE = """
    -- A commit goes straight to the file, so no write-ahead log holds its secrets.
    SET checkpoint_threshold = '0B';
    -- One thread keeps up with Python, and FSST is slow to try on columns that never use it.
    SET threads = 1;
    SET disabled_compression_methods = 'fsst';
    BEGIN;
"""

# The system's file locks do not exclude another thread of the same process.
_thread_locks: dict[Path, Lock] = {}


class _Checkpoint(Struct, frozen=True):
    """The tables hold every store row up to `complete_position`, and none past `head_position`.

    All fights were verified when the campaign file had `file_signature`.
    """

    format: str
    complete_position: int
    head_position: int
    head_link: bytes
    file_signature: str | None


class _CacheLockedError(Exception):
    pass


class _ForeignDatabaseError(Exception):
    """The file is a user's own database."""


def get_cache_path(campaign_path: Path, viewer: Viewer = GAME_MASTER) -> Path:
    suffix = "-public" if viewer.is_redacted else ""
    if viewer.name is not None:
        suffix = f"-player-{sha256(normalize_player_name(viewer.name).encode()).hexdigest()[:16]}"
    return campaign_path.with_name(f"{campaign_path.name}.duckdb{suffix}")


def run_on_cache[T](context: QueryContext, position: int, operation: Operation[T]) -> T:
    """Retry a DuckDB error from `operation` on a rebuilt cache, and then on a temporary one.

    Corruption in a cache is detected only when the affected block is read.
    """
    with suppress(_CacheLockedError, _ForeignDatabaseError, duckdb.Error, OSError):
        return _Cache(context, position).run_with_retry(operation)
    with create_temporary_directory() as directory:
        return _Cache(context, position, directory / "cache.duckdb").run_operation(operation)


class _Cache:
    """A file that must hold the rows up to `required_position`, verified at `file_signature`."""

    def __init__(self, context: QueryContext, position: int, file: Path | None = None) -> None:
        campaign_path = context.store.path
        assert campaign_path is not None
        self.context = context
        self.required_position = position
        self.file_signature = get_file_signature(campaign_path)
        self.file = file or get_cache_path(campaign_path, context.viewer)
        self.format = compute_cache_format(context.viewer)
        self.mode = campaign_path.stat().st_mode & 0o666 | 0o600

    def run_with_retry[T](self, operation: Operation[T]) -> T:
        """Wait for the file's lock, and rebuild the file if it is corrupt."""
        is_redacted = self.context.viewer.is_redacted
        step_cost = _REDACTED_REBUILD_SECONDS_PER_STEP if is_redacted else _REBUILD_SECONDS_PER_STEP
        deadline = time.monotonic() + self.required_position * step_cost
        while True:
            try:
                with self._acquire_thread_lock():
                    with suppress(duckdb.Error):
                        return self.run_operation(operation)
                    self._delete_file()
                    return self.run_operation(operation)
            except _CacheLockedError:
                if time.monotonic() >= deadline:
                    raise
                time.sleep(_RETRY_SECONDS)

    def run_operation[T](self, operation: Operation[T]) -> T:
        if self.file.exists():
            with self._attach_file("READ_ONLY") as connection:
                checkpoint = self._read_checkpoint(connection)
                if checkpoint and self._is_current(connection, checkpoint):
                    return operation(connection)
            if checkpoint is None:
                self._delete_file()
        with self._attach_file(_WRITE_OPTIONS) as connection:
            self._update_file(connection)
        with self._attach_file("READ_ONLY") as connection:
            checkpoint = self._read_checkpoint(connection)
            if checkpoint is None or checkpoint.complete_position < self.required_position:
                raise _CacheLockedError
            return operation(connection)

    def _read_checkpoint(self, connection: DuckDBPyConnection) -> _Checkpoint | None:
        """Return None if the file is of another format, audience or campaign history."""
        try:
            rows = connection.execute("FROM stored.checkpoint").fetchall()
        except duckdb.CatalogException:
            if connection.execute("FROM duckdb_tables() WHERE schema_name <> 'stored'").fetchall():
                raise _ForeignDatabaseError from None
            return None
        if len(rows) != 1 or rows[0][0] != self.format:
            return None
        checkpoint = _Checkpoint(*rows[0])
        head = self.context.store.get_row(checkpoint.head_position)
        return checkpoint if head and head.link == checkpoint.head_link else None

    def _is_current(self, connection: DuckDBPyConnection, checkpoint: _Checkpoint) -> bool:
        return (
            checkpoint.complete_position >= self.required_position
            and checkpoint.file_signature is not None
            and checkpoint.file_signature == self.file_signature
            and not (self.context.viewer.is_redacted and list_changed_rulesets(connection))
        )

    def _update_file(self, connection: DuckDBPyConnection) -> None:
        connection.execute(_BEGIN_UPDATE)
        has_tables = self._read_checkpoint(connection) is not None
        connection.execute("DELETE FROM stored.checkpoint" if has_tables else build_schema())
        update_tables(connection, self.context)
        # The loader may have read steps that another writer appended meanwhile.
        if head := self.context.store.get_head():
            positions = [self.required_position, head.position]
            values = [self.format, *positions, head.link, self.file_signature]
            connection.execute("INSERT INTO stored.checkpoint VALUES (?, ?, ?, ?, ?)", values)
        connection.commit()

    @contextmanager
    def _attach_file(self, options: str) -> Generator[DuckDBPyConnection]:
        with open_memory_database() as connection:
            try:
                connection.execute(f"ATTACH {quote_path(self.file)} AS campaign ({options})")
            except duckdb.IOException as error:
                if self._is_lock_error(str(error)):
                    raise _CacheLockedError from error
                raise
            if stat.S_IMODE(self.file.stat().st_mode) != self.mode:
                self.file.chmod(self.mode)
            connection.execute("USE campaign")
            yield connection

    def _is_lock_error(self, message: str) -> bool:
        # Windows reports a lock as a failure to open an accessible file.
        if _OPEN_ERROR in message:
            return self.file.is_file() and os.access(self.file, os.R_OK | os.W_OK)
        return any(prefix in message for prefix in _LOCK_ERRORS)

    @contextmanager
    def _acquire_thread_lock(self) -> Generator[None]:
        lock = _thread_locks.setdefault(self.file.resolve(), Lock())
        if not lock.acquire(blocking=False):
            raise _CacheLockedError
        try:
            yield
        finally:
            lock.release()

    def _delete_file(self) -> None:
        for suffix in (".wal", ""):
            Path(f"{self.file}{suffix}").unlink(missing_ok=True)
