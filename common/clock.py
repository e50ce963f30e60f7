"""The one source of the current time. `Campaign` accepts a replacement."""

from collections.abc import Callable
from datetime import UTC, datetime

type Clock = Callable[[], datetime]
"""Returns the current time, with a time zone."""


def read_system_clock() -> datetime:
    return datetime.now(UTC)
