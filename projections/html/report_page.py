"""The campaign report page. Every number comes from a report that `stats` can also print.

An amount is None where it is withheld.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby
from statistics import fmean
from typing import Any

from msgspec import Struct

from ...common.name_matching import format_count, normalize_name
from ..sql.loader import QueryContext
from ..sql.report_runner import Filters, run_reports
from .charts import Plot, Series, create_bar_plot, create_line_plot
from .renderer import format_cell, render_page

type Row = dict[str, Any]

MAX_LEADERS = 6
MAX_CHARTED_LEADERS = 4
MAX_FIGHTS = 40
MAX_ROUNDS = 20
MAX_FACES = 100
MAX_HISTOGRAMS = 12

_LEADERBOARDS = (
    ("Damage dealt", "career", "dealt"),
    ("Damage per round", "damage-per-round", "damage_per_round"),
    ("Accuracy", "accuracy", "hit_percent"),
    ("Kills", "career", "kills"),
    ("Damage taken", "career", "taken"),
    ("Healing", "career", "healed"),
)
_REPORTS = (
    "fights",
    "fight-summary",
    "career",
    "records",
    "accuracy",
    "damage-per-round",
    "damage-by-round",
    "dice-faces",
    "dice-luck",
)


class Leaderboard(Struct, frozen=True):
    """`rows` are those of the leaders, best first, and `column` holds their scores."""

    title: str
    column: str
    rows: list[Row]


class Axis[K](Struct, frozen=True):
    """The keys of `labels` head the rows of a chart's data table, and its values start tooltips."""

    title: str
    labels: Mapping[K, str]

    def create_series(
        self, name: str, hue: int, values: Mapping[K, float | None]
    ) -> Series[float | None]:
        """Take a value, or None, for each key of `labels`."""
        points = [(label, values.get(key)) for key, label in self.labels.items()]
        tooltips = [f"{label}, {name}: {format_cell(value)}" for label, value in points]
        return Series(name, f"hue-{hue}", [value for _, value in points], tooltips)


class Chart(Struct, frozen=True):
    title: str
    description: str
    axis: Axis[Any]
    series: Sequence[Series[float | None]]
    plot: Plot


def render_report_page(context: QueryContext, filters: Filters) -> str:
    """Return the HTML file, with only what the viewer may see."""
    results = run_reports(context, _REPORTS, filters)
    reports = {name: result.to_dicts() for name, result in results.items()}
    # One lucky attack should not top the board for accuracy.
    min_attacks = max((row["attacks"] for row in reports["accuracy"]), default=0) / 4
    reports["accuracy"] = [row for row in reports["accuracy"] if row["attacks"] >= min_attacks]
    leaderboards = [
        Leaderboard(title, column, _rank_rows(reports[report], column))
        for title, report, column in _LEADERBOARDS
    ]
    top_rows = _rank_rows(reports["career"], "dealt")[:MAX_CHARTED_LEADERS]
    leaders = [row["combatant"] for row in top_rows]
    return render_page(
        "report",
        name=context.store.path.stem if context.store.path else "campaign",
        filters=filters,
        is_redacted=context.viewer.is_redacted,
        reports=reports,
        leaderboards=[board for board in leaderboards if board.rows],
        round_charts=_create_round_charts(reports["damage-by-round"], leaders),
        trend_charts=_create_trend_charts(reports["fights"], reports["fight-summary"], leaders),
        histograms=_create_dice_histograms(reports["dice-faces"]),
    )


def _rank_rows(rows: Sequence[Row], column: str) -> list[Row]:
    """Omit rows whose score is 0 or withheld."""
    scored_rows = (row for row in rows if row[column])
    return sorted(scored_rows, key=lambda row: -row[column])[:MAX_LEADERS]


def _create_round_charts(rows: Sequence[Row], leaders: Sequence[str]) -> list[Chart]:
    """Chart the mean damage in each round, for everyone and for each of `leaders`."""
    rounds = range(1, min(MAX_ROUNDS, max((row["round"] for row in rows), default=0)) + 1)
    if not rounds:
        return []
    axis = Axis("round", {number: f"Round {number}" for number in rounds})
    overall = axis.create_series("everyone", 0, _compute_round_means(rows))
    leader_series = [
        axis.create_series(name, hue, _compute_round_means(leader_rows))
        for hue, (name, leader_rows) in enumerate(_group_rows(leaders, rows))
    ]
    description = "Mean damage in each round of a fight"
    plot = create_bar_plot(rounds, overall)
    charts = [Chart("Everyone", f"{description}, per combatant", axis, [overall], plot)]
    if leader_series:
        plot = create_line_plot(rounds, leader_series)
        charts.append(Chart("The heaviest hitters", description, axis, leader_series, plot))
    return charts


def _create_trend_charts(
    fights: Sequence[Row], summaries: Sequence[Row], leaders: Sequence[str]
) -> list[Chart]:
    """Chart the latest fights, oldest first, if there are at least two."""
    latest = fights[:MAX_FIGHTS][::-1]
    if len(latest) < 2:
        return []
    axis = Axis("fight", {row["fight"]: row["fight"] for row in latest})
    numbers = range(len(fights) - len(latest) + 1, len(fights) + 1)
    scope = "each fight" if len(latest) == len(fights) else f"the latest {len(latest)} fights"
    damage, length = (
        axis.create_series(column, hue, {row["fight"]: row[column] for row in latest})
        for column, hue in (("damage", 1), ("rounds", 0))
    )
    all_rates = (
        axis.create_series(name, hue, _compute_damage_rates(rows))
        for hue, (name, rows) in enumerate(_group_rows(leaders, summaries))
    )
    rates = [series for series in all_rates if any(value is not None for value in series.values)]
    return [
        Chart(title, f"{quantity} in {scope}", axis, series, plot)
        for title, quantity, series, plot in (
            ("Bloodshed", "Damage taken", [damage], create_bar_plot(numbers, damage)),
            ("Length", "Rounds", [length], create_bar_plot(numbers, length)),
            ("Form", "Damage per round", rates, create_line_plot(numbers, rates)),
        )
        if series
    ]


def _create_dice_histograms(rows: Sequence[Row]) -> list[Chart]:
    """Return one for each die size and dice mode, most rolled first."""
    groups = (list(group) for _, group in groupby(rows, lambda row: (row["die"], row["dice"])))
    small_dice = [group for group in groups if int(group[0]["die"][1:]) <= MAX_FACES]
    small_dice.sort(key=lambda group: -sum(row["rolled"] for row in group))
    return list(map(_create_histogram, small_dice[:MAX_HISTOGRAMS]))


def _create_histogram(rows: Sequence[Row]) -> Chart:
    die, dice_mode, expected = (rows[0][column] for column in ("die", "dice", "expected"))
    counts: dict[int, int] = {row["face"]: row["rolled"] for row in rows}
    axis = Axis("face", {face: f"Face {face}" for face in counts})
    series = axis.create_series("rolled", 2 if dice_mode == "table" else 0, counts)
    roll_count = format_count(sum(counts.values()), "roll")
    description = f"{roll_count}: {format_cell(expected)} of each face expected"
    plot = create_bar_plot(list(counts), series, expected)
    return Chart(f"{die}, {dice_mode} dice", description, axis, [series], plot)


def _compute_round_means(rows: Sequence[Row]) -> dict[int, float]:
    samples: defaultdict[int, list[int]] = defaultdict(list)
    for row in rows:
        if row["damage"] is not None:
            samples[row["round"]].append(row["damage"])
    return {number: fmean(amounts) for number, amounts in samples.items()}


def _compute_damage_rates(summaries: Sequence[Row]) -> dict[str, float]:
    return {
        row["fight"]: row["dealt"] / (row["rounds"] or 1)
        for row in summaries
        if row["dealt"] is not None
    }


def _group_rows(characters: Sequence[str], rows: Sequence[Row]) -> list[tuple[str, list[Row]]]:
    """Match by normalized name, since a character's spelling may differ between fights."""
    groups: dict[str, list[Row]] = {normalize_name(name): [] for name in characters}
    for row in rows:
        groups.get(normalize_name(row["combatant"]), []).append(row)
    return list(zip(characters, groups.values(), strict=True))
