"""Runs the benchmarks and prints Markdown tables."""

import compileall
import os
import platform
import re
import sqlite3
import tempfile
from pathlib import Path

import click

import combatlog

from .cli_latency import measure_commands
from .comparisons import compare_with_baselines
from .scaling import measure_scaling
from .viewers import measure_viewers
from .workloads import generate_fights


@click.command()
@click.option(
    "--events",
    "event_count",
    type=click.IntRange(min=5_000),
    default=1_000_000,
    show_default=True,
    help="The size of the large campaign.",
)
@click.option("--growth", is_flag=True, help="Also measure at ten times as many events.")
@click.option("--seed", help="The random seed of the fights. The default is a new one.")
@click.option(
    "--repeats", type=click.IntRange(min=1), default=15, help="Timings of each play command."
)
def run_benchmarks(event_count: int, growth: bool, seed: str | None, repeats: int) -> None:
    """Measure combatlog against its baselines. Files go in a temporary directory in TMPDIR."""
    seed = seed or os.urandom(4).hex()
    # An installed package has compiled bytecode, as the baseline libraries do.
    compileall.compile_dir(Path(combatlog.__file__).parent, quiet=2, rx=re.compile(r"[/\\]\.venv"))
    print(f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version},", end=" ")
    print(f"{platform.system()} {platform.machine()}, {os.process_cpu_count()} cores, seed {seed}")
    long_step_count = min(10_000, max(200, event_count // 100))
    with tempfile.TemporaryDirectory() as directory_name:
        directory = Path(directory_name)
        large_path = directory / "large.combatlog"
        compare_with_baselines(large_path, generate_fights(seed, event_count), seed)
        measure_commands(large_path, long_step_count, repeats)
        measure_viewers(large_path, long_step_count, repeats)
        if growth:
            measure_scaling(directory, event_count, seed)


if __name__ == "__main__":
    run_benchmarks()
