"""Interleaved timings, and the Markdown tables of their ratios."""

import gc
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

EXECUTABLE = Path(sys.executable).with_name("combatlog")

_MONITOR_SCRIPT = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""

type Operation = Callable[[], object]


def measure_seconds(operation: Operation, *, collect_garbage: bool = True) -> float:
    if collect_garbage:
        gc.collect()
    start = time.perf_counter()
    operation()
    return time.perf_counter() - start


def measure_interleaved(*operations: Operation, repeats: int) -> list[float]:
    """Return each operation's median time. They alternate, so that noise affects all equally."""
    gc.collect()
    samples = [
        [measure_seconds(operation, collect_garbage=repeats == 1) for operation in operations]
        for _ in range(repeats)
    ]
    return [median(times) for times in zip(*samples, strict=True)]


def run_process(*arguments: object) -> str:
    """Run a program to completion, and return its standard output."""
    result = subprocess.run(list(map(str, arguments)), capture_output=True, text=True, check=False)
    if result.returncode:
        raise RuntimeError(f"{arguments} exited with status {result.returncode}: {result.stderr}")
    return result.stdout


def run_commands(campaign_path: Path, *command_lines: str) -> None:
    """Run each combatlog command as a process of its own."""
    for command_line in command_lines:
        run_process(EXECUTABLE, "-c", campaign_path, *shlex.split(command_line))


def measure_time_and_memory(*arguments: object) -> tuple[float, float]:
    """Return a program's seconds and, on Linux, its peak resident megabytes."""
    # A child inherits its parent's peak, so a small intermediate process starts it.
    seconds, kilobytes = run_process(sys.executable, "-c", _MONITOR_SCRIPT, *arguments).split()
    return float(seconds), int(kilobytes) / 1024


def format_duration(seconds: float) -> str:
    for unit, scale in (("s", 1), ("ms", 1e3)):
        if seconds * scale >= 0.9995:
            return f"{seconds * scale:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def print_header(title: str, columns: Sequence[str]) -> None:
    print(f"\n## {title}\n")
    print_row(*columns)
    print_row(*["---"] * len(columns))


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_speedup(label: str, seconds: float, baseline: float, minimum: float | None) -> None:
    """Print `baseline / seconds`, and whether it reaches `minimum`."""
    ratio = baseline / seconds
    target = "none" if minimum is None else f"{minimum:g}" + ", missed" * (ratio < minimum)
    ratio_text = f"{ratio:.1f}" if ratio < 100 else f"{ratio:.0f}"
    print_row(label, format_duration(seconds), format_duration(baseline), ratio_text, target)


def print_cost_ratio(
    label: str,
    cost: float,
    baseline: float,
    maximum: float | None,
    format_cost: Callable[[float], str] = format_duration,
) -> None:
    """Print `cost / baseline`, and whether it stays within `maximum`."""
    ratio = cost / baseline
    target = (
        "none" if maximum is None else f"at most {maximum:.2g}" + ", missed" * (ratio > maximum)
    )
    print_row(label, format_cost(cost), format_cost(baseline), f"{ratio:.2f}", target)
