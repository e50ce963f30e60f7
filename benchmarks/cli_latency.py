"""Commands as whole processes, against a Python process that only imports the same libraries."""

import shlex
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from combatlog import Campaign
from combatlog.projections.sql.catalog import list_reports

from .timing import (
    format_duration,
    measure_interleaved,
    measure_seconds,
    print_cost_ratio,
    print_header,
    print_row,
    run_commands,
    run_process,
)
from .workloads import OPEN_FIGHT, PLAYER, add_open_fight

_COLUMNS = ("Command", "combatlog", "Bare imports", "Ratio", "Target")
_DO = "do red1 uppercut blue1"
_PLAY_COMMANDS = {
    "`status`": ["status"],
    "`status --json`": ["status --json"],
    "`status --viewer`": [f"status --viewer {PLAYER}"],
    "`do`": [_DO],
    "`do --json`": [f"{_DO} --json"],
    "`do --viewer`": [f"{_DO} --viewer {PLAYER}"],
    "`actions`": ["actions red1"],
    "`actions --viewer`": [f"actions red1 --viewer {PLAYER}"],
    "`next`, then `undo`": ["next", "undo"],
    "`damage`": ["damage blue1 1"],
}
_OTHER_COMMANDS = (
    "replay",
    "replay --player",
    "replay --html FILE",
    "log",
    "why blue1",
    "amend 2 do red1 roundhouse-kick blue1 --dry-run",
    "odds red1 uppercut blue1",
    f"audit -f {OPEN_FIGHT}",
    "fights",
    f"fights --viewer {PLAYER}",
)


def measure_commands(large_path: Path, long_step_count: int, repeats: int) -> None:
    """The campaign at `large_path` must end with an open fight."""
    small_path, long_path = (large_path.with_stem(stem) for stem in ("small", "long"))
    with Campaign(small_path) as campaign:
        add_open_fight(campaign, 6, min_events=500)
    with Campaign(long_path) as campaign:
        add_open_fight(campaign, 100, min_steps=long_step_count)
    campaigns = {"small campaign": small_path, "large campaign": large_path}
    long_label = f"{long_step_count:,} steps and 100 combatants"

    print_header("Play commands, as whole processes", _COLUMNS)
    for size, path in (campaigns | {long_label: long_path}).items():
        maximum = 2 if path == long_path else 1.6
        for label, command_lines in _PLAY_COMMANDS.items():
            _compare_with_imports(
                f"{label}, {size}", path, command_lines, "sqlite3", maximum, repeats
            )

    print_header("Reports on the large campaign, as whole processes", _COLUMNS)
    run_commands(large_path, "stats damage")
    for report in list_reports():
        line = f"stats {report.name}"
        _compare_with_imports(f"`{line}`", large_path, [line], "duckdb", 10, max(1, repeats // 5))
    for size, path in campaigns.items():
        run_commands(path, "stats damage")
        command_lines = ["note hello", "query 'SELECT count(*) FROM damage'"]
        label = f"a step, then a query that updates the cache, {size}"
        _compare_with_imports(label, path, command_lines, "duckdb", None, max(1, repeats // 3))

    print_header("Other commands, as whole processes", ("Command", *campaigns, long_label))
    page_path = shlex.quote(str(large_path.with_name("page.html")))
    for line in _OTHER_COMMANDS:
        times = (
            measure_seconds(partial(run_commands, path, line.replace("FILE", page_path)))
            for path in (*campaigns.values(), long_path)
        )
        print_row(f"`{line}`", *map(format_duration, times))


def _compare_with_imports(
    label: str,
    campaign_path: Path,
    command_lines: Sequence[str],
    database_module: str,
    maximum: float | None,
    repeats: int,
) -> None:
    """Print the mean time of one of `command_lines`, against the bare imports."""
    total_seconds, import_seconds = measure_interleaved(
        partial(run_commands, campaign_path, *command_lines),
        partial(run_process, sys.executable, "-c", f"import click, msgspec, {database_module}"),
        repeats=repeats,
    )
    print_cost_ratio(label, total_seconds / len(command_lines), import_seconds, maximum)
