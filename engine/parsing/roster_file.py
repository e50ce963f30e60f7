"""Reads a roster file into plain data."""

import io
from pathlib import Path
from typing import Any

from ...common.errors import Refused
from ...common.limits import MAX_ROSTER_BYTES, create_limit_error
from .containers import parse_toml

_CSV_SUFFIXES = (".csv", ".tsv", ".tab", ".txt")
_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")


def read_roster_file(path: Path) -> dict[str, Any]:
    """The suffix of `path` selects the format. The default is TOML."""
    suffix = path.suffix.lower()
    try:
        if suffix in _WORKBOOK_SUFFIXES:
            raise Refused("this is a workbook; save the sheet as CSV UTF-8", "unsupported_format")
        text = _read_text(path)
        if suffix in _CSV_SUFFIXES and ".toml" not in map(str.lower, path.suffixes):
            from .roster_csv import parse_combatant_rows

            return {"combatant": parse_combatant_rows(text)}
        return parse_toml(text, "not valid TOML")
    except Refused as error:
        raise error.with_prefix(str(path)) from None


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_ROSTER_BYTES + 1)
        if len(content) > MAX_ROSTER_BYTES:
            raise create_limit_error("the roster has too many bytes", MAX_ROSTER_BYTES)
        return io.TextIOWrapper(io.BytesIO(content), "utf-8-sig").read()
    except OSError as error:
        raise Refused(f"cannot read the roster: {error.strerror}", "cannot_read") from None
    except UnicodeDecodeError:
        raise Refused("this is not UTF-8 text; save it as UTF-8", "invalid_encoding") from None
