"""Lines of text with a style that each output format interprets, and terminal layout."""

from collections.abc import Iterable, Sequence
from math import ceil
from typing import Literal

from msgspec import Struct

from ...common.limits import CONTROL_CHARACTERS

type Tone = Literal[
    "heading", "action", "detail", "harm", "help", "grave", "note", "prompt", "plain"
]

_FULL_BLOCK, _TRACK_BLOCK, _PARTIAL_BLOCKS = "█", "░", "▏▎▍▌▋▊▉"
_BAR_CHARACTERS = _FULL_BLOCK + _TRACK_BLOCK + _PARTIAL_BLOCKS


class StyledLine(Struct, frozen=True):
    """`text` is not escaped. `str` escapes it for a terminal."""

    text: str
    tone: Tone = "plain"
    depth: int = 0

    def __str__(self) -> str:
        return "  " * self.depth + escape_control_characters(self.text)


def escape_control_characters(text: str) -> str:
    """Replace control characters with escapes, so that a terminal does not interpret them."""
    return CONTROL_CHARACTERS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def escape_json_controls(text: str) -> str:
    """Escape the control characters that JSON allows unescaped. Newlines are layout, and stay."""
    if text.isascii() and "\x7f" not in text:
        return text
    return CONTROL_CHARACTERS.sub(
        lambda match: match[0] if match[0] == "\n" else f"\\u{ord(match[0]):04x}", text
    )


def join_lines(lines: Iterable[StyledLine]) -> str:
    return "\n".join(map(str, lines))


def measure_width(text: str) -> int:
    """Return the width of `text` in terminal cells. Its control characters must be escaped."""
    if text.strip(_BAR_CHARACTERS).isascii():
        return len(text)
    import wcwidth  # pyright: ignore[reportMissingTypeStubs]

    return wcwidth.wcswidth(text)  # pyright: ignore[reportUnknownMemberType]


def align_columns(rows: Iterable[Iterable[str]]) -> list[str]:
    """Escape and left-align the cells of `rows`."""
    escaped_rows = ([escape_control_characters(cell) for cell in row] for row in rows)
    return join_columns([pad_column(column) for column in zip(*escaped_rows, strict=True)])


def pad_column(cells: Sequence[str], *, align_right: bool = False) -> list[str]:
    widths = list(map(measure_width, cells))
    column_width = max(widths)
    paddings = (" " * (column_width - width) for width in widths)
    return [
        padding + cell if align_right else cell + padding
        for padding, cell in zip(paddings, cells, strict=True)
    ]


def join_columns(columns: Sequence[Sequence[str]]) -> list[str]:
    """Join padded columns into rows. A column of width 0 is omitted."""
    return ["  ".join(filter(None, row)).rstrip() for row in zip(*columns, strict=True)]


def draw_bar(fraction: float, width: int, *, has_track: bool = False) -> str:
    """Draw `fraction` of `width` cells, to an eighth of a cell.

    With `has_track`, the rest is shaded. Cells are then whole and rounded up, since a partial
    block would leave a gap before the track.
    """
    length = min(max(fraction, 0), 1) * width
    if has_track:
        # Rounding first keeps a float error, as in 0.7 * 10, from adding a cell.
        return (_FULL_BLOCK * ceil(round(length, 12))).ljust(width, _TRACK_BLOCK)
    full_count, eighths = divmod(round(length * 8), 8)
    return _FULL_BLOCK * full_count + (_PARTIAL_BLOCKS[eighths - 1] if eighths else "")
