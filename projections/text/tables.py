"""Renders a query result as a terminal table, CSV, JSON or Markdown, with user text escaped."""

import csv
import io
import re
from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any, Literal

import msgspec
from msgspec import Struct

from ...common.limits import CONTROL_CHARACTERS
from .lines import (
    draw_bar,
    escape_control_characters,
    escape_json_controls,
    join_columns,
    measure_width,
    pad_column,
)
from .markdown import escape_markdown

type Format = Literal["table", "csv", "json", "markdown"]

FORMATS: tuple[Format, ...] = ("table", "csv", "json", "markdown")
MAX_ALIGNED_DECIMALS = 4

_BAR_WIDTH = 12
_NUMBER_TYPES = (int, float, Decimal)
_JSON_TYPES = (bool, list, tuple, dict)
_FORMULA_START = re.compile(r"\s*[=+\-@]|[\t\r]")
_CSV_CONTROLS = re.compile(rf"(?![\t\n\r]){CONTROL_CHARACTERS.pattern}")

_encode_json = msgspec.json.Encoder(enc_hook=str, decimal_format="number").encode


class QueryResult(Struct, frozen=True):
    """The result of a query or a report."""

    columns: tuple[str, ...]
    rows: list[tuple[Any, ...]]

    def to_dicts(self) -> list[dict[str, Any]]:
        """Return each row keyed by column name. A repeated name gets a suffix: `who`, `who_2`."""
        keys: dict[str, None] = {}
        for column in self.columns:
            key, suffix = column, 1
            while key in keys or (suffix > 1 and key in self.columns):
                suffix += 1
                key = f"{column}_{suffix}"
            keys[key] = None
        return [dict(zip(keys, row, strict=True)) for row in self.rows]


def render_table(result: QueryResult, form: Format, bar: str | None = None) -> str:
    """Return the text with no trailing newline. A terminal table draws bars for column `bar`."""
    match form:
        case "table":
            return _render_terminal_table(result, bar)
        case "csv":
            return _render_csv(result)
        case "json":
            objects = b",\n ".join(map(_encode_json, result.to_dicts())).decode()
            return f"[{escape_json_controls(objects)}]"
        case "markdown":
            return _render_markdown_table(result)


def _render_terminal_table(result: QueryResult, bar_column: str | None) -> str:
    columns: list[list[str]] = []
    for name, values in zip(result.columns, _list_columns(result), strict=True):
        cells = [_format_cell(name), *_format_column(values)]
        heading, *body = pad_column(cells, align_right=_is_numeric(values))
        columns.append([heading, "─" * measure_width(heading), *body])
        if name == bar_column:
            sizes = [max(float(value or 0), 0) for value in values]
            max_size = max(sizes, default=0) or 1
            bars = (draw_bar(size / max_size, _BAR_WIDTH) for size in sizes)
            columns.append(pad_column(["", "", *bars]))
    return "\n".join(join_columns(columns))


def _format_column(values: Sequence[Any]) -> list[str]:
    """Give rounded floats the same number of decimals. A UNION column may mix in other types."""
    floats = [str(value) for value in values if type(value) is float]
    decimal_count = max((len(text.partition(".")[2]) for text in floats), default=0)
    is_rounded = 0 < decimal_count <= MAX_ALIGNED_DECIMALS and all("e" not in s for s in floats)
    return [
        f"{value:.{decimal_count}f}" if is_rounded and type(value) is float else _format_cell(value)
        for value in values
    ]


def _render_csv(result: QueryResult) -> str:
    buffer = io.StringIO()
    rows = (map(_format_csv_cell, row) for row in (result.columns, *result.rows))
    csv.writer(buffer, lineterminator="\n").writerows(rows)
    return buffer.getvalue().removesuffix("\n")


def _format_csv_cell(value: Any) -> Any:
    if type(value) in _NUMBER_TYPES:
        return value
    text = _convert_to_text(value)
    if not text.isprintable():
        text = _CSV_CONTROLS.sub(lambda match: escape_control_characters(match[0]), text)
    # A leading apostrophe stops a spreadsheet from evaluating the cell as a formula.
    return f"'{text}" if _FORMULA_START.match(text) else text


def _render_markdown_table(result: QueryResult) -> str:
    delimiters = ["---:" if _is_numeric(values) else "---" for values in _list_columns(result)]
    heading, *body = (map(_format_markdown_cell, row) for row in (result.columns, *result.rows))
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (heading, delimiters, *body))


def _format_markdown_cell(value: Any) -> str:
    return str(value) if type(value) in _NUMBER_TYPES else escape_markdown(_format_cell(value))


def _list_columns(result: QueryResult) -> list[tuple[Any, ...]]:
    return list(zip(*result.rows, strict=True)) or [()] * len(result.columns)


def _is_numeric(values: Sequence[Any]) -> bool:
    return type(next((value for value in values if value is not None), None)) in _NUMBER_TYPES


def _format_cell(value: Any) -> str:
    """Return `value` on one line, for display."""
    if isinstance(value, datetime):
        return value.replace(tzinfo=None).isoformat(" ", "seconds")
    text = _convert_to_text(value)
    return text if text.isprintable() else escape_control_characters(text)


def _convert_to_text(value: object) -> str:
    if value is None:
        return ""
    if type(value) in _JSON_TYPES:
        return msgspec.json.format(_encode_json(value), indent=0).decode()
    return value.hex() if type(value) is bytes else str(value)
