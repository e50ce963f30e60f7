"""Parses a CSV roster: a header row of keys, and then one row for each combatant."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice, zip_longest

from ...common.errors import Refused
from ...common.limits import MAX_COMBATANTS, create_limit_error
from ...common.name_matching import normalize_name

type Row = tuple[int, list[str]]
"""The number of the line on which a row starts, and its cells."""

_DELIMITERS = ",;\t"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)
_REQUIRED_COLUMNS = frozenset(["name", "side"])
_MAX_TITLE_ROWS = 50
_EMPTY_CELLS = ("", "-", "\u2013", "\u2014")


def parse_combatant_rows(text: str) -> list[dict[str, str]]:
    """Omit empty cells, and the rows and columns that are commented out with `#`."""
    if "\0" in text:
        raise Refused("this is not UTF-8 text; save it as CSV UTF-8", "invalid_encoding")
    declared = _SEPARATOR_LINE.match(text)
    delimiter, (header_line, header) = _find_header(text, declared[1] if declared else _DELIMITERS)
    _validate_header(header)
    keys = _normalize_cells(header)
    combatants: list[dict[str, str]] = []
    raw_lines = text.split("\n")
    for line, cells in _read_rows(text, delimiter):
        if cells[0].startswith("#" if len(cells) == 1 else "# "):
            continue
        if line < header_line:
            _validate_title_row(line, cells, keys)
        elif _normalize_cells(cells) != keys and (stats := _parse_row(line, cells, header)):
            if cells[0] and raw_lines[line - 1].lstrip().startswith("#") and header[0][:1] != "#":
                message = (
                    f"line {line} is ambiguous: '{cells[0]}' could be a comment or a value; write"
                    f' "{cells[0]}" in quotes to keep the row, or put a space after # to skip it'
                )
                raise Refused(message, "ambiguous_value", line=line)
            combatants.append(stats)
            if len(combatants) > MAX_COMBATANTS:
                raise create_limit_error("too many combatants", MAX_COMBATANTS)
    return combatants


def _read_rows(text: str, delimiter: str) -> Iterator[Row]:
    """Yield the non-empty rows, with cells stripped and trailing empty cells removed."""
    line = 1
    try:
        reader = csv.reader(
            io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True
        )
        for row in reader:
            cells = [cell.strip() for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield line, cells
            line = reader.line_num + 1
    except (csv.Error, ValueError) as error:
        message = f"line {line} is not valid CSV ({error}); check its quotes"
        raise Refused(message, "invalid_csv", line=line) from None


def _find_header(text: str, delimiters: str) -> tuple[str, Row]:
    """Return the first delimiter and row that give the required columns, or the best partial match.

    Titles, and lists such as `prone, blessed` in cells, would mislead `csv.Sniffer`.
    """
    partial_matches: list[tuple[str, Row]] = []
    errors: list[Refused] = []
    for delimiter in delimiters:
        try:
            for line, cells in islice(_read_rows(text, delimiter), _MAX_TITLE_ROWS):
                columns = _REQUIRED_COLUMNS.intersection(_normalize_cells(cells))
                if columns == _REQUIRED_COLUMNS:
                    return delimiter, (line, cells)
                if columns and len(cells) > 1:
                    partial_matches.append((delimiter, (line, cells)))
        except Refused as error:
            errors.append(error)
    if partial_matches:
        return max(partial_matches, key=lambda match: len(match[1][1]))
    if len(errors) == len(delimiters):
        raise errors[0]
    message = (
        "there is no header row: one row must name the columns, such as name,side,hp,"
        " separated by commas, semicolons or tabs"
    )
    raise Refused(message, "missing_header")


def _normalize_cells(cells: Iterable[str]) -> list[str]:
    return [normalize_name(cell) for cell in cells]


def _validate_header(header: list[str]) -> None:
    keys: set[str] = set()
    for column in header:
        if normalize_name(column) in keys and column and not column.startswith("#"):
            raise Refused(f"there are two columns called '{column}'", "duplicate_key", key=column)
        keys.add(normalize_name(column))


def _validate_title_row(line: int, cells: list[str], keys: list[str]) -> None:
    """Sorting a sheet can move combatants above its header, where they would be ignored."""
    row = dict(zip(keys, cells, strict=False))
    if all(map(row.get, _REQUIRED_COLUMNS)) and any(cell.isdecimal() for cell in cells[2:]):
        message = f"line {line} looks like a combatant, but is above the header row"
        raise Refused(message, "row_above_header", line=line)


def _parse_row(line: int, cells: list[str], header: list[str]) -> dict[str, str]:
    stats: dict[str, str] = {}
    for column, cell in zip_longest(header, cells, fillvalue=""):
        if cell in _EMPTY_CELLS or column.startswith("#"):
            continue
        if not column:
            message = (
                f"line {line} has '{cell}' in a column with no heading;"
                " add a heading, or put quotes around a cell that holds a list"
            )
            raise Refused(message, "missing_heading", line=line, value=cell)
        stats[column] = cell
    if stats and "name" in _normalize_cells(header) and "name" not in _normalize_cells(stats):
        raise Refused(f"line {line} has no name", "missing_key", key="name", line=line)
    return stats
