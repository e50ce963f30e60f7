"""The cost of redaction: against the fight's length, and against the game master's output."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from combatlog import Campaign, Do, Fight

from .timing import (
    format_duration,
    measure_interleaved,
    measure_seconds,
    print_cost_ratio,
    print_header,
    print_row,
    run_commands,
)
from .workloads import PLAYER, add_open_fight

_SHORT_STEP_COUNT = 100
_REPORT = "damage-per-round"
# Equal costs have a ratio of 1. The rest is the allowance for timing noise.
_MAX_LENGTH_RATIO = 1.2


def measure_viewers(large_path: Path, long_step_count: int, repeats: int) -> None:
    _compare_fight_lengths(long_step_count, repeats=3 * repeats)
    _compare_reports(large_path, repeats)


def _compare_fight_lengths(long_step_count: int, repeats: int) -> None:
    """The fights are in memory, so that the constant cost of a durable commit hides no growth."""
    step_counts = (long_step_count, _SHORT_STEP_COUNT)
    fights = [add_open_fight(Campaign(), 6, min_steps=count) for count in step_counts]
    print_header(
        "A player's output in an open fight, in Python",
        ("Operation", *(f"{count:,} steps" for count in step_counts), "Ratio", "Target"),
    )
    # The operations that add steps come last, since they lengthen the short fight.
    operations: dict[str, Callable[[Fight], object]] = {
        "`status`": Fight.status,
        "`list_available_actions`": Fight.list_available_actions,
        "`execute`, then `tell`": _execute_and_tell,
    }
    for label, operation in operations.items():
        long_seconds, short_seconds = measure_interleaved(
            *(partial(operation, fight.for_viewer(PLAYER)) for fight in fights), repeats=repeats
        )
        print_cost_ratio(label, long_seconds, short_seconds, _MAX_LENGTH_RATIO)
    long_seconds, short_seconds = measure_interleaved(
        *(partial(fight.for_viewer(PLAYER).tell, fight.next()) for fight in fights), repeats=repeats
    )
    print_cost_ratio("`tell` of a resolved round", long_seconds, short_seconds, _MAX_LENGTH_RATIO)


def _execute_and_tell(fight: Fight) -> str:
    return fight.tell(fight.execute(Do(("red1",), "uppercut", "blue1")))


def _compare_reports(path: Path, repeats: int) -> None:
    print_header(
        f"`stats {_REPORT}` on the large campaign, redacted",
        ("Viewer", "Redacted", "Game master", "Ratio", "Target"),
    )
    with Campaign(path) as campaign:
        game_master_report = partial(campaign.stats, _REPORT)
        reports = {
            "--player": partial(campaign.stats, _REPORT, player=True),
            f"--viewer {PLAYER}": partial(campaign.for_viewer(PLAYER).stats, _REPORT),
        }
        game_master_report()
        for option, report in reports.items():
            build_time = format_duration(measure_seconds(report))
            print_row(f"`{option}`, first use, which builds its cache", build_time, "", "", "none")
            seconds, baseline = measure_interleaved(report, game_master_report, repeats=repeats)
            print_cost_ratio(f"`{option}`, warm, in Python", seconds, baseline, 2)
            seconds, baseline = measure_interleaved(
                partial(run_commands, path, f"stats {_REPORT} {option}"),
                partial(run_commands, path, f"stats {_REPORT}"),
                repeats=repeats,
            )
            print_cost_ratio(f"`{option}`, warm, as a whole process", seconds, baseline, 2)
