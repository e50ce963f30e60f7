"""The SQLite connection of a campaign: opening, transactions, retries and error translation."""

import sqlite3
import time
from collections.abc import Generator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import RLock
from typing import Any

from msgspec import Struct

from ...common.errors import StorageError
from .schema import APPLICATION_ID, FORMAT_VERSION, PAGE_SIZE, SCHEMA_STATEMENTS

BUSY_TIMEOUT_SECONDS = 60
"""The timeout for a lock whose holder does not change the file's size."""

_RETRY_INTERVAL_SECONDS = 0.25
_MIN_PAGE_SIZE = 512
_ERRORS_BY_RESULT_CODE = {
    sqlite3.SQLITE_NOTADB: ("not_a_campaign", "is not a combatlog campaign"),
    sqlite3.SQLITE_CORRUPT: ("corrupt_file", "is corrupt"),
    sqlite3.SQLITE_READONLY: ("read_only", "or its directory is read-only; nothing was written"),
    sqlite3.SQLITE_FULL: ("disk_full", "cannot grow: the disk is full; nothing was written"),
    sqlite3.SQLITE_IOERR: ("io_error", "cannot be read or written: the disk is full or failing"),
    sqlite3.SQLITE_BUSY: (
        "lock_timeout",
        f"was locked by another program for {BUSY_TIMEOUT_SECONDS} seconds",
    ),
    sqlite3.SQLITE_CANTOPEN: ("cannot_open", "cannot be opened: check its path and permissions"),
}


class VerificationCache(Struct):
    """What has been verified since another program last modified the file."""

    fight_ids: set[int] = set()
    unindexed_last_steps: dict[int, int] | None = None
    """By fight id, the last step in the table. It is empty if the index has every row."""


class Database:
    """Connects on first use. Only `write_transaction(create=True)` creates a file.

    With no `path` the database is in memory. Once the file proves corrupt, reads go to a copy of
    the recoverable rows, writes are refused, and `intact_fight_ids` is not None.
    """

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.intact_fight_ids: frozenset[int] | None = None
        self._connection: sqlite3.Connection | None = None
        self._lock = RLock()
        self._cache = VerificationCache()
        self._data_version = 0
        self._modified_ns = 0

    def fetch_rows(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        """Return all rows at once, so that no read lock outlives the call."""
        with self._lock:
            try:
                return self._execute_with_retry(self._get_connection(create=False), sql, parameters)
            except sqlite3.DatabaseError as error:
                if _get_result_code(error) == sqlite3.SQLITE_CORRUPT and self._start_recovery():
                    return self.fetch_rows(sql, parameters)
                raise self._translate_error(error) from error

    @contextmanager
    def write_transaction(self, *, create: bool = False) -> Generator[sqlite3.Connection]:
        """Hold the write lock, and commit at the end. Nested uses join the outer transaction."""
        with self._lock:
            try:
                connection = self._get_connection(create)
                self.validate_not_corrupt()
                if connection.in_transaction:
                    yield connection
                else:
                    with self._open_transaction(connection):
                        self._invalidate_if_modified()
                        yield connection
                    self._modified_ns = self._get_modified_ns()
            except sqlite3.DatabaseError as error:
                raise self._translate_error(error) from error

    def get_verification_cache(self) -> VerificationCache:
        """The caller fills the cache. It saves a sole writer from rehashing at every step."""
        with self._lock:
            if self._connection is None or not self._connection.in_transaction:
                self._invalidate_if_modified()
            return self._cache

    def has_campaign(self) -> bool:
        """An empty file, which a crash during creation can leave, is not a campaign yet."""
        return self.path is None or self._connection is not None or self._get_file_size() > 0

    def validate_not_corrupt(self) -> None:
        if self.intact_fight_ids is not None:
            raise self._create_error(*_ERRORS_BY_RESULT_CODE[sqlite3.SQLITE_CORRUPT])

    def close(self) -> None:
        with self._lock:
            if self._connection is not None:
                self._connection.close()
            self._connection = self.intact_fight_ids = None
            self._cache = VerificationCache()

    def _invalidate_if_modified(self) -> None:
        [(data_version,)] = self.fetch_rows("PRAGMA data_version")
        modified_ns = self._get_modified_ns()
        if (data_version, modified_ns) != (self._data_version, self._modified_ns):
            self._data_version, self._modified_ns = data_version, modified_ns
            self._cache = VerificationCache()
            # A write that bypasses SQLite does not invalidate its page cache.
            self.fetch_rows("PRAGMA shrink_memory")

    def _get_modified_ns(self) -> int:
        try:
            return self.path.stat().st_mtime_ns if self.path else 0
        except OSError:
            return 0

    def _get_connection(self, create: bool) -> sqlite3.Connection:
        if self._connection is not None:
            return self._connection
        if not create and not self.has_campaign():
            message = f"there is no campaign at {self.path}"
            raise StorageError(message, "no_campaign", path=str(self.path))
        connection = sqlite3.connect(
            self.path.absolute() if self.path else ":memory:",
            timeout=_RETRY_INTERVAL_SECONDS,
            isolation_level=None,
            check_same_thread=False,
        )
        try:
            self._initialize_connection(connection, create or self.path is None)
        except BaseException:
            connection.close()
            raise
        self._connection = connection
        return connection

    def _initialize_connection(self, connection: sqlite3.Connection, create: bool) -> None:
        def read_pragma(name: str) -> int:
            return self._execute_with_retry(connection, f"PRAGMA {name}")[0][0]

        # Not WAL: a copy of an open WAL database silently lacks its newest rows.
        self._execute_with_retry(connection, "PRAGMA synchronous = EXTRA")
        # On macOS, fsync alone leaves a commit in the drive's write cache.
        connection.execute("PRAGMA fullfsync = ON")
        # SQLite treats a one-byte file as an empty database, and would overwrite it.
        if create and read_pragma("page_count") == 0 and self._get_file_size() != 1:
            connection.execute(f"PRAGMA page_size = {PAGE_SIZE}")
            with self._open_transaction(connection):
                if not connection.execute("SELECT 1 FROM sqlite_schema").fetchall():
                    for statement in SCHEMA_STATEMENTS:
                        connection.execute(statement)
        self._validate_format(read_pragma("application_id"), read_pragma("user_version"))
        # SQLite reads the missing end of a truncated last page as zeros, without an error.
        if self._get_file_size() % _MIN_PAGE_SIZE:
            truncation_error = sqlite3.DatabaseError()
            truncation_error.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
            raise truncation_error

    def _validate_format(self, application_id: int, version: int) -> None:
        if application_id != APPLICATION_ID:
            raise self._create_error(*_ERRORS_BY_RESULT_CODE[sqlite3.SQLITE_NOTADB])
        if version > FORMAT_VERSION:
            problem = (
                f"has format version {version}, and this combatlog reads up to {FORMAT_VERSION};"
                " upgrade combatlog"
            )
            raise self._create_error("unsupported_format", problem, version=version)

    @contextmanager
    def _open_transaction(self, connection: sqlite3.Connection) -> Generator[None]:
        self._execute_with_retry(connection, "BEGIN IMMEDIATE")
        try:
            yield
            self._execute_with_retry(connection, "COMMIT")
        except BaseException:
            self._cache.unindexed_last_steps = None  # It may count rows that are rolled back.
            raise
        finally:
            connection.rollback()

    def _execute_with_retry(
        self, connection: sqlite3.Connection, sql: str, parameters: Sequence[Any] = ()
    ) -> list[Any]:
        """Retry on SQLITE_BUSY. The timeout restarts whenever the file size changes."""
        file_size, deadline = None, 0.0
        while True:
            try:
                return connection.execute(sql, parameters).fetchall()
            except sqlite3.OperationalError as error:
                if _get_result_code(error) != sqlite3.SQLITE_BUSY:
                    raise
                if file_size != (file_size := self._get_file_size()):
                    deadline = time.monotonic() + BUSY_TIMEOUT_SECONDS
                elif time.monotonic() > deadline:
                    raise

    def _start_recovery(self) -> bool:
        """Switch to a copy of the recoverable rows, and return whether that was possible."""
        is_writing = self._connection is not None and self._connection.in_transaction
        if self.path is None or self.intact_fight_ids is not None or is_writing:
            return False
        from .page_reader import PageReader
        from .recovery import recover_rows

        self.close()
        try:
            with self.path.open("rb") as file:
                reader = PageReader(file)
                self._validate_format(reader.application_id, reader.user_version)
                self._connection, self.intact_fight_ids = recover_rows(self.path, reader)
        except (OSError, sqlite3.DatabaseError):
            return False
        return True

    def _get_file_size(self) -> int:
        try:
            return self.path.stat().st_size if self.path else 0
        except FileNotFoundError:
            return 0
        except OSError as error:
            problem = f"cannot be opened: {error.strerror}"
            raise self._create_error("cannot_open", problem) from error

    def _translate_error(self, error: sqlite3.DatabaseError) -> StorageError:
        default = (StorageError.code, f"cannot be used: {error}")
        return self._create_error(*_ERRORS_BY_RESULT_CODE.get(_get_result_code(error), default))

    def _create_error(self, code: str, problem: str, **parameters: object) -> StorageError:
        return StorageError(f"{self.path} {problem}", code, path=str(self.path), **parameters)


def _get_result_code(error: sqlite3.DatabaseError) -> int:
    """Return the primary result code, without its extended bits."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
