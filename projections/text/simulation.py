"""Odds, dice distributions and simulation results as terminal text."""

from collections.abc import Iterable, Iterator, Mapping
from math import ceil

from ...common.name_matching import format_count
from ...engine.simulation.monte_carlo import Simulation
from ...engine.simulation.odds import Odds
from ...events.dice.distribution import Distribution
from .lines import StyledLine, align_columns, draw_bar

MAX_HISTOGRAM_ROWS = 60
MIN_HISTOGRAM_PROBABILITY = 1e-6

_BAR_WIDTH = 30


def render_odds(odds: Odds) -> Iterator[StyledLine]:
    target = f" on {odds.target}" if odds.target else ""
    yield StyledLine(f"{odds.actor}: {odds.action}{target}", "heading")
    outcomes = {"critical": odds.critical, "fumble": odds.fumble, "knockdown": odds.knockdown}
    means = {"mean damage taken": odds.mean_damage_taken, "mean healing": odds.mean_healing}
    rows = [["hit", _format_percent(odds.hit)]] if odds.hit or odds.miss else []
    rows += [[name, _format_percent(value)] for name, value in outcomes.items() if value]
    rows += [["defeat", _format_percent(odds.defeat)]]
    rows += [["mean damage", _format_number(odds.mean_damage)]]
    rows += [[name, _format_number(mean)] for name, mean in means.items() if mean]
    rows += [
        [f"{who} is {condition}", _format_percent(probability)]
        for who, conditions in odds.conditions.items()
        for condition, probability in conditions.items()
    ]
    yield from _render_rows(rows)
    if odds.mean_damage:
        yield StyledLine("Damage", "heading")
        yield from _render_histogram(odds.damage)
    for choice in odds.choices:
        text = f"Taken as chosen: {choice.who}, {choice.purpose}: {choice.option}"
        yield StyledLine(text, "note")
    yield from _render_truncation_note(odds.left_out)


def render_distribution(dice: str, distribution: Distribution) -> Iterator[StyledLine]:
    yield StyledLine(f"{dice}: mean {_format_number(distribution.mean)}", "heading")
    yield from _render_histogram(distribution.chances)
    yield from _render_truncation_note(distribution.left_out)


def render_simulation(result: Simulation) -> Iterator[StyledLine]:
    yield StyledLine(f"{result.runs:,} fights, seed {result.seed}", "heading")
    rows: list[list[str]] = []
    for side, win_rate in result.wins.items():
        low, high = map(_format_percent, result.intervals[side])
        rows.append([f"{side} wins", _format_percent(win_rate), f"95% interval {low} to {high}"])
    if result.draws:
        rows.append(["nobody is left", _format_percent(result.draws), ""])
    if result.stalemates:
        limit = format_count(result.round_limit, "round")
        rows.append(["stalemate", _format_percent(result.stalemates), f"stopped after {limit}"])
    yield from _render_rows(rows)
    mean = _format_number(result.mean_rounds)
    span = f"{min(result.rounds)} to {max(result.rounds)}"
    yield StyledLine(f"The last round is {mean} on average, from {span}", "heading")
    yield StyledLine("Who falls", "heading")
    yield from _render_rows(
        [name, _format_percent(defeat_rate), draw_bar(defeat_rate, _BAR_WIDTH)]
        for name, defeat_rate in sorted(result.falls.items(), key=lambda item: -item[1])
    )


def _render_histogram(probabilities: Mapping[int, float]) -> Iterator[StyledLine]:
    """Render a row for each total or, if there are too many, for each bin of likely totals."""
    totals = [total for total, p in probabilities.items() if p >= MIN_HISTOGRAM_PROBABILITY]
    if len(probabilities) <= MAX_HISTOGRAM_ROWS or not totals:
        totals = list(probabilities)
    is_binned = len(totals) > MAX_HISTOGRAM_ROWS
    bin_width = ceil((totals[-1] - totals[0] + 1) / MAX_HISTOGRAM_ROWS) if is_binned else 1
    bins: dict[int, float] = {}
    for total in totals:
        start = total - (total - totals[0]) % bin_width
        bins[start] = bins.get(start, 0.0) + probabilities[total]
    rows = [["", "chance", "or more", ""]]
    for start, probability in bins.items():
        label = f"{start} to {start + bin_width - 1}" if is_binned else str(start)
        tail = sum(p for total, p in probabilities.items() if total >= start)
        bar = draw_bar(probability / max(bins.values()), _BAR_WIDTH)
        rows.append([label, _format_percent(probability), _format_percent(tail), bar])
    return _render_rows(rows)


def _render_rows(rows: Iterable[Iterable[str]]) -> Iterator[StyledLine]:
    return (StyledLine(row, depth=1) for row in align_columns(rows))


def _render_truncation_note(probability: float) -> Iterator[StyledLine]:
    if probability:
        reason = "as re-rolls without end or too unlikely to follow"
        yield StyledLine(f"Left out, {reason}: a chance of {probability:.1e}", "note")


def _format_percent(fraction: float) -> str:
    if 0 < fraction < 0.00005 or 0.99995 <= fraction < 1 - 1e-12:
        return "<0.01%" if fraction < 0.5 else ">99.99%"
    return f"{_format_number(100 * fraction)}%"


def _format_number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")
