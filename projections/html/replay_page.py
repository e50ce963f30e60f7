"""The replay page. It reads only the view, so it holds nothing that the viewer may not see."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import Struct

from ..fight_view import FightView
from ..narration.entries import resolve_round_range
from ..replay_frames import (
    FrameSequence,
    HitPointChange,
    ReplayCombatant,
    ReplaySegment,
    format_progress,
    iterate_segments,
)
from ..text.lines import StyledLine
from ..text.narration import render_entries
from .charts import Plot, Series, create_step_plot
from .renderer import render_page

MAX_SERIES = 10

_SCRIPTS = ("reel.js", "board.js", "map.js", "chart.js", "controls.js")
_COLOUR_COUNT = 6


class SegmentText(Struct, frozen=True):
    """`label` is 12 for the end of step 12, or 12.1 for its first part."""

    label: str
    lines: list[StyledLine]


def render_replay_page(view: FightView, first: int | None = None, last: int | None = None) -> str:
    """Return the HTML file for rounds `first` to `last`."""
    rounds = resolve_round_range(view, first, last)
    sequence = FrameSequence()
    texts_by_round: dict[int, list[SegmentText]] = {}
    rounds_by_first_frame: dict[int, int] = {}
    for segment in iterate_segments(view):
        if (round_number := segment.status.round) >= rounds.stop:
            break
        if round_number in rounds:
            if round_number and round_number not in texts_by_round:
                rounds_by_first_frame[len(sequence.frames)] = round_number
            texts_by_round.setdefault(round_number, []).append(_render_segment(segment))
            sequence.add_segment(segment)
    last_frame = max(len(sequence.frames) - 1, 1)
    series = create_hit_point_series(sequence, last_frame)
    return render_page(
        "replay",
        _SCRIPTS,
        name=view.name,
        is_redacted=view.viewer.is_redacted,
        start_time=view.started.astimezone(),
        final_status=view.get_status(),
        texts_by_round=texts_by_round,
        rounds_by_first_frame=rounds_by_first_frame,
        last_frame=last_frame,
        sequence=sequence,
        map_bounds=sequence.compute_map_bounds(),
        hit_point_series=series,
        hit_point_plot=create_step_plot(last_frame, rounds_by_first_frame, series),
    )


def _render_segment(segment: ReplaySegment) -> SegmentText:
    status = segment.status
    lines = list(render_entries(segment.entries)) or [
        StyledLine(format_progress(status) or "No change", "detail", 2)
    ]
    return SegmentText(f"{status.step}.{segment.part}" if segment.part else str(status.step), lines)


def create_hit_point_series(
    sequence: FrameSequence, last_frame: int
) -> list[Series[HitPointChange]]:
    """Omit the combatants whose hit points are always secret."""
    histories = [
        (combatant.name, combatant.side, combatant.hit_points)
        for combatant in sequence.combatants
        if combatant.hit_points
    ]
    if len(histories) > MAX_SERIES:
        histories = list(_iterate_side_histories(sequence))[:MAX_SERIES]
    series_counts = Counter[int]()
    series: list[Series[HitPointChange]] = []
    for name, side, history in histories:
        css_class = f"hue-{side % _COLOUR_COUNT} shade-{series_counts[side] % _COLOUR_COUNT}"
        series.append(Series(name, css_class, _downsample_history(history, last_frame)))
        series_counts[side] += 1
    return series


def _iterate_side_histories(
    sequence: FrameSequence,
) -> Iterator[tuple[str, int, list[HitPointChange]]]:
    for name, side in sequence.side_indexes.items():
        members = [combatant for combatant in sequence.combatants if combatant.side == side]
        if history := _sum_histories(members):
            is_partial = any(member.is_vague for member in members)
            yield f"{name}, {'as far as known' if is_partial else 'in total'}", side, history


def _sum_histories(combatants: Sequence[ReplayCombatant]) -> list[HitPointChange]:
    deltas = Counter[int]()
    for combatant in combatants:
        previous_hp = 0
        for frame, hp in combatant.hit_points:
            deltas[frame] += (hp or 0) - previous_hp
            previous_hp = hp or 0
    total = 0
    return [(frame, total := total + deltas[frame]) for frame in sorted(deltas)]


def _downsample_history(history: Sequence[HitPointChange], last_frame: int) -> list[HitPointChange]:
    """Of the changes that share a pixel, keep the lowest and the last."""
    samples: dict[HitPointChange, None] = {}
    for _, group in groupby(history, lambda change: change[0] * Plot.width // last_frame):
        changes = list(group)
        samples |= dict.fromkeys([min(changes, key=lambda change: change[1] or 0), changes[-1]])
    return list(samples)
