"""How operations on a whole campaign grow when the campaign is ten times as large."""

import os
from itertools import batched
from pathlib import Path
from tempfile import TemporaryDirectory

from combatlog import Campaign

from .timing import EXECUTABLE, format_duration, measure_time_and_memory, print_header, print_row
from .workloads import add_open_fight, append_fights, generate_fights


def measure_scaling(directory: Path, event_count: int, seed: str) -> None:
    sizes = (event_count, 10 * event_count)
    small, large = (_measure_campaign(directory, size, seed) for size in sizes)
    print_header(
        "Ten times the events, as whole processes",
        ("Operation", *(f"{size:,} events" for size in sizes), "Growth", "Peak memory"),
    )
    for label, (small_seconds, _) in small.items():
        large_seconds, megabytes = large[label]
        print_row(
            label,
            format_duration(small_seconds),
            format_duration(large_seconds),
            f"{large_seconds / small_seconds:.1f}",
            f"{megabytes:.0f} MB",
        )


def _measure_campaign(parent: Path, event_count: int, seed: str) -> dict[str, tuple[float, float]]:
    """Return the seconds and peak megabytes of each operation, by label."""
    with TemporaryDirectory(dir=parent) as directory:
        path, copy_path, export_path = (
            Path(directory, name) for name in ("source.combatlog", "copy.combatlog", "export.jsonl")
        )
        with Campaign(path) as campaign:
            for batch in batched(generate_fights(seed, event_count), 500, strict=False):
                append_fights(campaign, batch)
            add_open_fight(campaign, 6, min_events=500)
        commands = {
            "build the SQL cache": (path, "query", "SELECT count(*) FROM damage"),
            "`stats damage-per-round`, warm": (path, "stats", "damage-per-round"),
            "`audit`": (path, "audit"),
            "`export`": (path, "export", export_path),
            "`import`": (copy_path, "import", export_path),
            "`status`": (path, "status"),
            "`do`": (path, "do", "red1", "uppercut", "blue1"),
        }
        results: dict[str, tuple[float, float]] = {}
        for label, arguments in commands.items():
            os.sync()
            results[label] = measure_time_and_memory(EXECUTABLE, "-c", *arguments)
        return results
