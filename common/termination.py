"""Removes temporary paths on SIGTERM or SIGHUP, whose default action skips `finally` blocks."""

import shutil
import signal
import threading
from collections.abc import Generator
from contextlib import contextmanager, suppress
from pathlib import Path

_SIGNALS = [member for member in signal.Signals if member.name in ("SIGTERM", "SIGHUP")]
_temporary_paths: list[Path] = []


@contextmanager
def remove_on_termination(path: Path) -> Generator[None]:
    """Remove the file or directory `path` if a signal terminates the process inside the block.

    A signal that the program handles or ignores keeps its handler. Only the main thread can install
    a handler.
    """
    is_main_thread = threading.current_thread() is threading.main_thread()
    handled_signals = [
        number
        for number in _SIGNALS
        if is_main_thread and signal.getsignal(number) == signal.SIG_DFL
    ]
    _temporary_paths.append(path)
    try:
        for signal_number in handled_signals:
            signal.signal(signal_number, _remove_paths_and_terminate)
        yield
    finally:
        for signal_number in handled_signals:
            signal.signal(signal_number, signal.SIG_DFL)
        _temporary_paths.remove(path)


def _remove_paths_and_terminate(signal_number: int, _frame: object) -> None:
    for path in list(_temporary_paths):
        with suppress(OSError):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
    signal.signal(signal_number, signal.SIG_DFL)
    signal.raise_signal(signal_number)
