"""Writes an output file atomically, and never over a campaign."""

import os
import stat
from collections.abc import Generator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO

from ...common.errors import Refused, StorageError
from ...common.termination import remove_on_termination
from ...events.store.page_reader import SQLITE_MAGIC

_JOURNAL_SUFFIXES = ("-journal", "-wal", "-shm")


@contextmanager
def open_atomically(path: Path, campaign: Path | None) -> Generator[BinaryIO]:
    """Yield a file that replaces `path` on success. A new one gets the mode of `campaign`."""
    try:
        target = Path(os.path.realpath(path))
        _validate_target(path, target, campaign)
        mode_source = target if target.exists() else campaign
        mode = stat.S_IMODE(mode_source.stat().st_mode) & 0o666 | 0o600 if mode_source else 0o666
        temporary_path = target.with_name(f".combatlog-{os.urandom(8).hex()}.part")
        with remove_on_termination(temporary_path):
            try:
                with open(temporary_path, "xb", opener=partial(os.open, mode=mode)) as file:
                    yield file
                    file.flush()
                    os.fsync(file.fileno())
                temporary_path.replace(target)
            finally:
                temporary_path.unlink(missing_ok=True)
    except OSError as error:
        message = f"cannot write {path}: {error.strerror}"
        raise StorageError(message, "cannot_write", path=str(path)) from error


def _validate_target(path: Path, target: Path, campaign: Path | None) -> None:
    if target.exists() and not target.is_file():
        raise Refused(f"{path} is not a regular file", "not_a_file", path=str(path))
    if _is_database(target, campaign):
        message = f"{path} is a campaign or another database; choose another name"
        raise Refused(message, "protected_path", path=str(path))
    for suffix in _JOURNAL_SUFFIXES:
        database_path = target.parent / target.name.removesuffix(suffix)
        if database_path != target and _is_database(database_path, campaign):
            message = f"{path} is the name of a campaign's journal; choose another name"
            raise Refused(message, "protected_path", path=str(path))


def _is_database(path: Path, campaign: Path | None) -> bool:
    if not path.is_file():
        return False
    # A campaign with a corrupt header counts too. On POSIX, opening and closing the file in use
    # would release this process's locks on it.
    if path.suffix == ".combatlog" or (campaign and path.samefile(campaign)):
        return True
    with path.open("rb") as file:
        return file.read(len(SQLITE_MAGIC)) == SQLITE_MAGIC
