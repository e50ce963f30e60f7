"""Verifies outcomes: derives each engine roll from the seed, and replays each step."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import cast

from msgspec import Struct
from msgspec.structs import replace

from ...common.errors import Refused
from ...events.commands import Amend, Fork, Redo, TimelineCommand, Undo
from ...events.dice import ALGORITHM, parse
from ...events.steps import Step
from ...events.timeline import REWRITING_COMMANDS
from ...events.vocabulary import FightStarted, Rolled
from ..amendment.rewriter import rewrite_steps
from ..decider import decide_events
from ..event_comparison import (
    are_equivalent,
    are_identical,
    strip_concurrent_questions,
    upgrade_event,
)
from ..history import FightHistory
from ..inputs.providers import to_roll_result
from ..inputs.seeded_roller import DrawCounts, SeededRoller, count_draws
from .findings import Finding, InvalidStepError, format_error, format_excerpt

_END_OF_EVENTS = "nothing more"
_MAX_RECOUNTED_STEPS = 1_000


class ReplayNotes(Struct):
    """Step numbers that the audit discloses. None of them is a finding."""

    by_older_version: dict[int, list[int]] = {}
    unreproduced: list[int] = []
    """Steps of an older rules version for which the installed version gives another outcome."""
    reworded: list[int] = []
    """Steps that differ from their replay only in prose fields."""


class ReplayVerifier:
    """Replays each step from the recorded state, so that one forged step is one finding."""

    def __init__(self, history: FightHistory, notes: ReplayNotes) -> None:
        self._history = history
        self._ruleset = history.ruleset
        self._notes = notes
        self._draws: DrawCounts | None = {}
        self._highest_version = 0
        self._invalid_versions: set[int] = set()

    def verify_step(self, step: Step) -> Finding | None:
        """Verify the step that follows the history. The caller then adds it to the history."""
        history = self._history
        start_event = history.start_event if history.steps else cast(FightStarted, step.events[0])
        version = start_event.version if step.version is None else step.version
        finding = self._verify_version(step, version)
        if not isinstance(step.command, Undo | Redo | Fork):
            if start_event.algorithm != ALGORITHM:
                algorithms = format_excerpt(start_event.algorithm), ALGORITHM
                problem = "the dice algorithm is unknown to this combatlog"
                raise InvalidStepError(Finding("dice", problem, step.step, *algorithms))
            outcome_finding = self._verify_outcome(step, version)
            finding = finding or outcome_finding
        if version > self._highest_version and version not in self._invalid_versions:
            self._highest_version = version
        if type(step.command) in REWRITING_COMMANDS:
            self._draws = None
        elif self._draws is not None:
            count_draws(self._draws, (step,))
        return finding

    def _verify_version(self, step: Step, version: int) -> Finding | None:
        """Report a `version` outside 1 to the installed one, at the first step that has it."""
        installed = self._ruleset.version
        if version == installed or 1 <= version < installed or version in self._invalid_versions:
            return None
        self._invalid_versions.add(version)
        problem = "its rules version was never released"
        if version > installed:
            problem = (
                "its rules version is newer than the installed one;"
                " upgrade the ruleset's package and audit again"
            )
        return Finding("version", problem, step.step, f"version {version}", f"1 to {installed}")

    def _verify_outcome(self, step: Step, version: int) -> Finding | None:
        is_older = 1 <= version < self._ruleset.version
        if is_older:
            self._notes.by_older_version.setdefault(version, []).append(step.step)
        if (difference := self._find_difference(step, version)) is None:
            return None
        if dice_finding := next(self._verify_rolls(step), None):
            return dice_finding
        if version in self._invalid_versions:
            return None
        if not is_older:
            return Finding("rules", "the rules give another outcome", step.step, *difference)
        if version < self._highest_version:
            problem = (
                "its rules version is lower than an earlier step's,"
                " and the installed rules give another outcome"
            )
            return Finding("version", problem, step.step, *difference)
        self._notes.unreproduced.append(step.step)
        return None

    def _find_difference(self, step: Step, version: int) -> tuple[str, str] | None:
        """Return the first recorded and replayed values that differ in more than prose."""
        try:
            recorded, replayed = self._replay_step(step)
            if are_identical(recorded, replayed):
                return None
            recorded = [upgrade_event(self._ruleset, item, version) for item in recorded]
            replayed = list(map(strip_concurrent_questions, replayed))
            if are_identical(recorded, replayed):
                return None
        except Exception as error:  # Rules trust their commands, which may be forged.
            return format_excerpt(step.command), f"a refusal {format_error(error)}"
        for pair in zip_longest(recorded, replayed, fillvalue=_END_OF_EVENTS):
            if not are_equivalent(pair[:1], pair[1:]):
                return format_excerpt(pair[0]), format_excerpt(pair[1])
        self._notes.reworded.append(step.step)
        return None

    def _replay_step(self, step: Step) -> tuple[Sequence[object], Sequence[object]]:
        """Return what `step` recorded, and what the installed rules give for its command."""
        history, command = self._history, step.command
        if isinstance(command, Amend):
            rewritten, _ = rewrite_steps(history, command)
            return _flatten_steps(step.rewritten), _flatten_steps(rewritten)
        command, roller = cast(TimelineCommand, command), self._create_roller(step)
        return step.events, decide_events(self._ruleset, history.current, command, roller)

    def _verify_rolls(self, step: Step) -> Iterator[Finding]:
        """This runs no rule, so it applies to every rules version."""
        roller = self._create_roller(step)
        # An amendment reuses live rolls, which were verified already and may predate a fork's seed.
        live = self._history.timeline.live if step.rewritten else ()
        reusable_keys = set(map(_get_roll_key, _iterate_rolls(live)))
        for roll in _iterate_rolls((step, *step.rewritten)):
            if roll.entered or _get_roll_key(roll) in reusable_keys:
                continue
            try:
                dice = parse(roll.dice)
                if not dice.random:
                    continue
                if step.rewritten and roll.draw is not None:
                    result, draw = roller.roll_draw(roll.who, roll.purpose, dice, roll.draw)
                else:
                    result, draw = roller.roll_next(roll.who, roll.purpose, dice)
            except (Refused, OverflowError):
                yield Finding("dice", "an engine roll is invalid", step.step, format_excerpt(roll))
                continue
            if (result, draw) != to_roll_result(roll):
                total = roll.total - roll.natural + result.total
                expected = replace(roll, total=total, faces=result.faces, draw=draw)
                excerpts = format_excerpt(roll), format_excerpt(expected)
                problem = "an engine roll is not the one that the random seed gives"
                yield Finding("dice", problem, step.step, *excerpts)

    def _create_roller(self, step: Step) -> SeededRoller:
        """Prefer a running count of draws, which is faster than the history's checkpoints."""
        history, live = self._history, self._history.timeline.live
        if self._draws is None:
            if len(live) > _MAX_RECOUNTED_STEPS:
                return history.create_roller()
            self._draws = count_draws({}, live)
        seed = history.seed if live else cast(FightStarted, step.events[0]).seed
        return SeededRoller(seed, self._draws.get)


def _flatten_steps(steps: Sequence[Step]) -> list[object]:
    """Return each step's header and then its events, so that a finding quotes one of them."""
    return [
        item for step in steps for item in (replace(step, events=(), version=None), *step.events)
    ]


def _iterate_rolls(steps: Sequence[Step]) -> Iterator[Rolled]:
    return (event for step in steps for event in step.events if isinstance(event, Rolled))


def _get_roll_key(roll: Rolled) -> tuple[object, ...]:
    return roll.who, roll.purpose, roll.dice, roll.entered, to_roll_result(roll)
