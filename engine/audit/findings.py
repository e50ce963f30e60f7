"""The faults that an audit reports."""

from typing import Literal

import msgspec
from msgspec import Struct

from ...common.errors import CombatlogError

type FindingKind = Literal[
    "file",
    "missing",
    "hash",
    "format",
    "dice",
    "rules",
    "ruleset",
    "version",
    "author",
    "receipt",
    "withheld",
]

MAX_FINDINGS = 20
"""The limit for one fight, and for the file."""
_MAX_EXCERPT_LENGTH = 400


class Finding(Struct, frozen=True):
    """`problem` never quotes the fight. `recorded` and `expected` may contain secrets."""

    kind: FindingKind
    problem: str
    step: int | None = None
    recorded: str | None = None
    expected: str | None = None
    fight: str | None = None

    def __str__(self) -> str:
        location = ", ".join(filter(None, (self.fight, f"step {self.step}" if self.step else None)))
        values = (("recorded", self.recorded), ("expected", self.expected))
        details = "; ".join(f"{label} {text}" for label, text in values if text is not None)
        return ": ".join(filter(None, (location, self.problem, details)))


class InvalidStepError(Exception):
    """A step is invalid, so that the steps after it cannot be interpreted."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(str(finding))
        self.finding = finding


def format_excerpt(value: object) -> str:
    """Return `value` in its stored form, truncated if it is long."""
    text = value if isinstance(value, str) else msgspec.json.encode(value).decode()
    return text if len(text) <= _MAX_EXCERPT_LENGTH else f"{text[:_MAX_EXCERPT_LENGTH]}..."


def format_error(error: Exception) -> str:
    """Return the message in parentheses, with the type if it is a programming error."""
    is_expected = isinstance(error, CombatlogError | msgspec.MsgspecError)
    return f"({format_excerpt(str(error) if is_expected else repr(error))})"


def format_range(noun: str, first: int, last: int) -> str:
    """Return text such as "step 3" or "steps 3 to 5"."""
    return f"{noun} {first}" if first == last else f"{noun}s {first} to {last}"
