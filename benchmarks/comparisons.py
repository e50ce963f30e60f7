"""The Python API against `eventsourcing` and `d20`."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import batched
from pathlib import Path
from typing import Any

import d20  # pyright: ignore[reportMissingTypeStubs]

import combatlog
from combatlog import Campaign
from combatlog.events.vocabulary import Intended, Noted

from .eventsourcing_baseline import BaselineApplication, create_baseline_fight
from .timing import (
    measure_interleaved,
    measure_seconds,
    print_cost_ratio,
    print_header,
    print_speedup,
)
from .workloads import (
    GAMES,
    OPEN_FIGHT,
    RecordedFight,
    add_open_fight,
    append_fights,
    get_roster_path,
)

_BATCH_SIZE = 100
_EXPRESSIONS = ("1d20+5", "2d6+3", "4d6kh3", "2d20kh1+7", "8d6", "1d100", "1d8+2d6+4", "2d6ro<3")


def compare_with_baselines(path: Path, recorded: Iterable[RecordedFight], seed: str) -> None:
    """Create the campaign at `path` from the `recorded` fights, and end it with an open fight."""
    fights, baseline_path = list(recorded), path.with_name("baseline.sqlite")
    campaign, baseline = Campaign(path), BaselineApplication(baseline_path)
    event_count = sum(fight.event_count for fight in fights)
    print_header(
        f"Against the baselines: {event_count:,} events in {len(fights):,} fights",
        ("Operation", "combatlog", "Baseline", "Speed-up", "Target"),
    )

    _compare_append(campaign, baseline, fights, event_count)
    baseline.close()  # This merges the write-ahead log into the file.
    size, baseline_size = (file.stat().st_size / event_count for file in (path, baseline_path))
    baseline = BaselineApplication(baseline_path)
    os.sync()  # Otherwise the kernel would flush these files during the next measurements.

    baseline_load_time = _compare_load(campaign, baseline, fights, event_count)
    build_time = measure_seconds(lambda: campaign.query("SELECT count(*) FROM damage"))
    label = "build the SQL cache, per event, against loading"
    print_speedup(label, build_time / event_count, baseline_load_time, 10)
    [report_time] = measure_interleaved(lambda: campaign.stats("damage-per-round"), repeats=5)
    fold_time = measure_seconds(baseline.compute_damage_per_round)
    print_speedup("damage per round, warm", report_time, fold_time, 200)
    _compare_commits(campaign, baseline)
    _compare_simulation(baseline_load_time, seed, runs=max(20, min(2_000, event_count // 500)))
    _compare_dice()

    print_header("On disk", ("Measure", "combatlog", "Baseline", "Ratio", "Target"))
    print_cost_ratio("bytes per event", size, baseline_size, 2 / 3, "{:.0f}".format)
    campaign.close()
    baseline.close()


def _compare_append(
    campaign: Campaign, baseline: BaselineApplication, fights: list[RecordedFight], event_count: int
) -> None:
    """Both start from event objects in memory, and commit the same batches."""
    seconds = baseline_seconds = 0.0
    for batch in batched(fights, _BATCH_SIZE, strict=False):
        aggregates = [create_baseline_fight(fight.name, fight.steps) for fight in batch]
        seconds += measure_seconds(partial(append_fights, campaign, batch))
        baseline_seconds += measure_seconds(partial(baseline.save, *aggregates))
    label = "append in bulk, per event"
    print_speedup(label, seconds / event_count, baseline_seconds / event_count, 5)


def _compare_load(
    campaign: Campaign, baseline: BaselineApplication, fights: list[RecordedFight], event_count: int
) -> float:
    """Return the baseline's seconds per event. Both must fold to the same hit points."""
    total = baseline_total = 0.0
    rows: list[tuple[str, float, float]] = []
    for game in GAMES:
        game_fights = [fight for fight in fights if fight.ruleset.name == game]
        names = [fight.name for fight in game_fights]
        combatants = campaign.fight(names[-1]).state.combatants
        baseline_combatants = baseline.load_fight(names[-1]).combatants
        assert {who: combatant.hp for who, combatant in combatants.items()} == {
            who: combatant["hp"] for who, combatant in baseline_combatants.items()
        }
        seconds = baseline_seconds = 0.0
        for batch in batched(names, _BATCH_SIZE, strict=False):
            seconds += measure_seconds(partial(_call_for_all, campaign.fight, batch))
            baseline_seconds += measure_seconds(partial(_call_for_all, baseline.load_fight, batch))
        game_event_count = sum(fight.event_count for fight in game_fights)
        rows.append((game, seconds / game_event_count, baseline_seconds / game_event_count))
        total, baseline_total = total + seconds, baseline_total + baseline_seconds
    label = "load and fold fights, per event"
    print_speedup(label, total / event_count, baseline_total / event_count, 20)
    for game, seconds, baseline_seconds in rows:
        print_speedup(f"— {game} alone", seconds, baseline_seconds, None)
    return baseline_total / event_count


def _compare_commits(campaign: Campaign, baseline: BaselineApplication) -> None:
    fight = add_open_fight(campaign, 6, min_events=500)
    baseline.save(create_baseline_fight(OPEN_FIGHT, fight.steps()))

    def commit_baseline_action() -> None:
        loaded_fight = baseline.load_fight(OPEN_FIGHT)
        loaded_fight.record_event(Intended("Red 1", "uppercut", "Blue 1"))
        baseline.save(loaded_fight)

    seconds, baseline_seconds = measure_interleaved(
        lambda: campaign.fight(OPEN_FIGHT).do("red1", "uppercut", "blue1"),
        commit_baseline_action,
        repeats=41,
    )
    print_speedup("open a 500-event fight, act, commit durably", seconds, baseline_seconds, 5)
    baseline_fight = baseline.load_fight(OPEN_FIGHT)

    def commit_baseline_note() -> None:
        baseline_fight.record_event(Noted("a remark"))
        baseline.save(baseline_fight)

    seconds, baseline_seconds = measure_interleaved(
        lambda: fight.note("a remark"), commit_baseline_note, repeats=101
    )
    print_speedup("back-to-back durable commits", seconds, baseline_seconds, None)


def _compare_simulation(baseline_load_time: float, seed: str, runs: int) -> None:
    event_counts: dict[str, int] = {}

    def simulate_game(game: str, workers: int) -> None:
        result = Campaign().simulate(game, get_roster_path(game), runs, seed=seed, workers=workers)
        event_counts[game] = result.events

    times = {
        game: [measure_seconds(partial(simulate_game, game, workers)) for workers in (1, 2)]
        for game in GAMES
    }
    one_core, two_cores = (
        sum(column) / sum(event_counts.values()) for column in zip(*times.values(), strict=True)
    )
    label = "simulate on one core, per event, against loading"
    print_speedup(label, one_core, baseline_load_time, 3)
    for game, (seconds, _) in times.items():
        print_speedup(f"— {game} alone", seconds / event_counts[game], baseline_load_time, None)
    print_speedup("simulate on two cores, against one core", two_cores, one_core, 1.7)


def _compare_dice() -> None:
    expressions = _EXPRESSIONS * 250
    baseline_roll: Any = d20.roll  # pyright: ignore[reportUnknownMemberType]
    times = measure_interleaved(
        partial(_call_for_all, combatlog.roll, expressions),
        partial(_call_for_all, baseline_roll, expressions),
        repeats=7,
    )
    seconds, baseline_seconds = (time / len(expressions) for time in times)
    print_speedup("roll common expressions, against `d20`", seconds, baseline_seconds, 3)


def _call_for_all(function: Callable[[str], object], arguments: Sequence[str]) -> None:
    for argument in arguments:
        function(argument)
