"""Monte Carlo simulation: runs many playouts in parallel, and aggregates their results."""

import math
import os
import signal
import sys
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from datetime import datetime
from itertools import islice
from multiprocessing import parent_process
from pathlib import Path
from threading import Thread

from msgspec import Struct
from msgspec.structs import replace

from ...common.errors import Refused
from ...common.limits import validate_range
from ...events.steps import Step
from ...events.store.event_store import EventStore
from ...rulesets.contract import validate_not_over
from ...rulesets.handlers.dispatcher import run_command
from ...rulesets.registry import load_ruleset
from ...rulesets.state import State
from ..aggregate import encode_validated_step
from ..decider import AggregateState, group_by_action
from .playout import Playout, SimulationStart, run_playout
from .step_recorder import StepRecorder
from .tactic_runner import Tactic

_MAX_RUNS = 10_000_000
_MAX_ROUNDS = 10_000
_MAX_BATCH_SIZE = 250
_BATCH_SECONDS = 0.05
_MIN_PARALLEL_SECONDS = 0.15  # Less work than this does not repay starting a process pool.
_MAX_WINDOWS_WORKERS = 61  # ProcessPoolExecutor raises ValueError above this.
_Z_95 = 1.959964

type RunResult = tuple[Playout, list[bytes]]
"""A playout, and its encoded steps if it is to be saved."""


class Scenario(Struct, frozen=True):
    """Each run starts from `current`, the state after `live_steps`, or reruns step 1."""

    campaign_path: Path | None
    name: str
    rules: str
    current: AggregateState
    live_steps: Sequence[Step]
    time: datetime
    rerun_start: bool = False


class Simulation(Struct, frozen=True, kw_only=True):
    """Proportions of `runs`, from 0 to 1. `intervals` are 95% Wilson intervals for `wins`.

    In a draw everyone is defeated, and a stalemate reaches `round_limit`. `rounds` is keyed by
    the last round, and `falls` by the defeated combatant. `events` is the total event count.
    """

    runs: int
    seed: str
    wins: dict[str, float]
    intervals: dict[str, tuple[float, float]]
    draws: float
    stalemates: float
    round_limit: int
    mean_rounds: float
    rounds: dict[int, float]
    falls: dict[str, float]
    events: int


def run_simulation(
    scenario: Scenario,
    runs: int = 1000,
    *,
    seed: str | None = None,
    tactic: Tactic | None = None,
    rounds: int = 100,
    workers: int | None = None,
    save: str | os.PathLike[str] | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Simulation:
    """Each run has its own seed, so the result does not depend on `workers`."""
    validate_range(runs, "runs", 1, _MAX_RUNS)
    validate_range(rounds, "rounds", 1, _MAX_ROUNDS)
    worker_count = validate_range(workers or os.process_cpu_count() or 1, "workers", 1, None)
    output_path = Path(save) if save else None
    if output_path:
        _validate_output_path(output_path, scenario.campaign_path)
    validate_not_over(scenario.current.state)
    if len(scenario.current.state.get_active_sides()) < 2:
        raise Refused("a simulation needs two sides that can fight", "too_few_sides")
    seed = os.urandom(6).hex() if seed is None else seed
    job = _Job(scenario, seed=seed, tactic=tactic, round_limit=rounds, is_saved=bool(save))
    totals = _Totals(scenario.current.state)
    with closing(EventStore(output_path)) as store:
        for batch in _generate_batches(job, runs, worker_count):
            if output_path:
                with store.write_transaction(create=True):
                    for index, (_, bodies) in enumerate(batch, totals.run_count):
                        store.add_fight(job.format_fight_name(index), bodies)
            for playout, _ in batch:
                totals.add_playout(playout)
            if progress:
                progress(totals.run_count, runs)
    return totals.build_simulation(seed, rounds)


def compute_wilson_interval(successes: int, runs: int) -> tuple[float, float]:
    p, correction = successes / runs, _Z_95**2 / runs
    centre = (p + correction / 2) / (1 + correction)
    margin = _Z_95 * math.sqrt(p * (1 - p) / runs + correction / (4 * runs)) / (1 + correction)
    return max(0.0, round(centre - margin, 6)), min(1.0, round(centre + margin, 6))


def _validate_output_path(path: Path, campaign_path: Path | None) -> None:
    if campaign_path and path.resolve() == campaign_path.resolve():
        message = "simulated fights are never saved into the real campaign; name another file"
        raise Refused(message, "output_is_campaign", path=str(path))
    if os.path.lexists(path):
        message = f"{path} already exists; simulated fights are saved only to a new file"
        raise Refused(message, "file_exists", path=str(path))


class _Job:
    """The input of a worker process. It refers to the ruleset by name, so that it is picklable."""

    def __init__(
        self, scenario: Scenario, seed: str, tactic: Tactic | None, round_limit: int, is_saved: bool
    ) -> None:
        self._name, self._rules, self._time = scenario.name, scenario.rules, scenario.time
        self._seed, self._tactic, self._round_limit = seed, tactic, round_limit
        self._is_saved = is_saved
        ruleset, recorder = load_ruleset(scenario.rules), StepRecorder(scenario.time)
        actions = group_by_action(scenario.live_steps)
        if scenario.rerun_start:
            first_step = replace(actions[0][0], events=())
            start, actions = SimulationStart(ruleset.initial_state, [first_step]), []
        elif open_action := scenario.current.action:
            start = SimulationStart(open_action.before, actions.pop())
        else:
            start = SimulationStart(scenario.current.state)
        if is_saved:
            start = replace(start, state=recorder.copy_actions(ruleset, actions))
        self._start, self._copied_steps = start, recorder.steps

    def format_fight_name(self, index: int) -> str:
        return f"{self._name[:80]} {index + 1}"

    def run_batch(self, indexes: range) -> list[RunResult]:
        ruleset = load_ruleset(self._rules)
        batch: list[RunResult] = []
        for index in indexes:
            recorder = StepRecorder(self._time, self._copied_steps)
            playout = run_playout(
                ruleset,
                self._start,
                seed=f"{self._seed} {index}",
                tactic=self._tactic or ruleset.tactic,
                round_limit=self._round_limit,
                run_command=recorder.record_command if self._is_saved else run_command,
            )
            if self._is_saved:
                recorder.rename_fight(self.format_fight_name(index))
            bodies = [encode_validated_step(ruleset, step)[0] for step in recorder.steps]
            batch.append((playout, bodies))
        return batch


class _Totals:
    def __init__(self, state: State) -> None:
        self.run_count = self._event_count = self._stalemate_count = 0
        self._wins = Counter(dict.fromkeys(state.get_sides(), 0))
        self._defeats = Counter(dict.fromkeys(state.combatants, 0))
        self._last_rounds = Counter[int]()

    def add_playout(self, playout: Playout) -> None:
        self.run_count += 1
        self._event_count += playout.event_count
        self._stalemate_count += playout.is_stalemate
        self._defeats.update(playout.defeated_names)
        self._last_rounds[playout.last_round] += 1
        if playout.winner:
            self._wins[playout.winner] += 1

    def build_simulation(self, seed: str, round_limit: int) -> Simulation:
        runs = self.run_count
        return Simulation(
            runs=runs,
            seed=seed,
            wins={side: count / runs for side, count in self._wins.items()},
            intervals={side: compute_wilson_interval(n, runs) for side, n in self._wins.items()},
            draws=(runs - self._wins.total() - self._stalemate_count) / runs,
            stalemates=self._stalemate_count / runs,
            round_limit=round_limit,
            mean_rounds=sum(number * count for number, count in self._last_rounds.items()) / runs,
            rounds={number: count / runs for number, count in sorted(self._last_rounds.items())},
            falls={name: count / runs for name, count in self._defeats.items()},
            events=self._event_count,
        )


def _generate_batches(job: _Job, runs: int, worker_count: int) -> Iterator[list[RunResult]]:
    """Yield in order. The first run's duration sets the batch size, and whether to use a pool."""
    if sys.platform == "win32":
        worker_count = min(worker_count, _MAX_WINDOWS_WORKERS)
    start_time = time.perf_counter()
    yield job.run_batch(range(1))
    run_seconds = time.perf_counter() - start_time
    balanced_size = math.ceil(runs / (4 * worker_count))
    size = max(1, min(_MAX_BATCH_SIZE, round(_BATCH_SECONDS / run_seconds), balanced_size))
    ranges = (range(first, min(first + size, runs)) for first in range(1, runs, size))
    if worker_count == 1 or run_seconds * runs < _MIN_PARALLEL_SECONDS:
        yield from map(job.run_batch, ranges)
        return
    with ProcessPoolExecutor(worker_count, initializer=_initialize_worker, initargs=(job,)) as pool:
        # The window of pending batches bounds the memory use and the delay after Ctrl+C.
        futures = (pool.submit(_run_worker_batch, indexes) for indexes in ranges)
        pending = deque(islice(futures, 3 * worker_count))
        while pending:
            yield pending.popleft().result()
            pending.extend(islice(futures, 1))


_worker_job: _Job


def _initialize_worker(job: _Job) -> None:
    global _worker_job
    _worker_job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A parent process that is killed cannot shut down its pool."""
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _run_worker_batch(indexes: range) -> list[RunResult]:
    return _worker_job.run_batch(indexes)
