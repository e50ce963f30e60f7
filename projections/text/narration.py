"""Narration, the step log and a combatant's history, as styled lines."""

from collections.abc import Iterable, Iterator

from ..fight_view import FightView
from ..narration.entries import (
    LogEntry,
    NarrationEntry,
    list_log_entries,
    narrate_combatant,
    narrate_fight,
)
from .lines import StyledLine, Tone, align_columns

_DEFAULT_STYLE: tuple[Tone, int] = ("plain", 2)
_STYLES: dict[str, tuple[Tone, int]] = {
    "fight_started": ("heading", 0),
    "fight_ended": ("heading", 0),
    "fight_resumed": ("heading", 0),
    "round_started": ("heading", 0),
    "segment_started": ("heading", 1),
    "turn_started": ("heading", 1),
    "settings_changed": ("note", 1),
    "noted": ("note", 1),
    "player_changed": ("note", 1),
    "visibility_changed": ("note", 1),
    "joined": ("plain", 1),
    "left": ("plain", 1),
    "intended": ("plain", 1),
    "acted": ("action", 1),
    "order_set": ("detail", 2),
    "rolled": ("detail", 2),
    "chose": ("detail", 2),
    "checked": ("detail", 2),
    "stat_changed": ("detail", 2),
    "damaged": ("harm", 2),
    "healed": ("help", 2),
    "recovered": ("help", 2),
    "defeated": ("grave", 2),
}


def render_entries(entries: Iterable[NarrationEntry]) -> Iterator[StyledLine]:
    """The terminal, Markdown and HTML share these tones and depths."""
    for entry in entries:
        tone, depth = _STYLES.get(entry.kind, _DEFAULT_STYLE)
        if entry.is_ruling:
            yield StyledLine(f"Ruling: {entry.text}", tone, 1)
        else:
            yield StyledLine(entry.text, tone, depth)


def render_replay(
    view: FightView, first: int | None = None, last: int | None = None
) -> list[StyledLine]:
    """Render the live timeline from round `first` to round `last`."""
    return [StyledLine(view.name, "heading"), *render_entries(narrate_fight(view, first, last))]


def render_log(view: FightView) -> list[StyledLine]:
    """Times are local. The author column is omitted if the game master wrote every step."""
    entries = list_log_entries(view)
    default_author = "game master" if any(entry.author for entry in entries) else ""
    separator = ": " if view.viewer.is_redacted else "  # "
    rows = align_columns(
        [
            str(entry.step),
            f"{entry.time.astimezone():%Y-%m-%d %H:%M}",
            entry.author or default_author,
            entry.command + (entry.summary and separator + entry.summary),
        ]
        for entry in entries
    )
    return list(map(_style_log_row, entries, rows))


def render_combatant_history(view: FightView, typed_name: str) -> list[StyledLine]:
    entries = narrate_combatant(view, typed_name)
    lines = list(render_entries(entries))
    rows = align_columns(
        [f"step {entry.step}", f"round {entry.round}" if entry.round else "", line.text]
        for entry, line in zip(entries, lines, strict=True)
    )
    return [StyledLine(row, line.tone) for row, line in zip(rows, lines, strict=True)]


def _style_log_row(entry: LogEntry, row: str) -> StyledLine:
    if entry.is_undone:
        return StyledLine(f"{row}  [undone]", "detail")
    if entry.replaced_in:
        return StyledLine(f"{row}  [replaced in step {entry.replaced_in}]")
    if entry.rerun_in:
        return StyledLine(f"{row}  [run again in step {entry.rerun_in}]")
    return StyledLine(row, "note" if entry.is_ruling else "plain")
