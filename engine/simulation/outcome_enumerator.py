"""Runs a rule once for each possible sequence of rolls, depth first. It uses no random seed."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any, NoReturn, cast

from msgspec import Struct
from msgspec.structs import astuple

from ...common.errors import Refused
from ...common.name_matching import find_exact_match
from ...events.dice import Dice, RollResult
from ...events.dice.distribution import distribution
from ...events.vocabulary import Event
from ...rulesets.contract import Ruleset
from ...rulesets.state import State
from ...rulesets.table import InputProvider, Table

MAX_RULE_RUNS = 500_000
# A less probable branch is pruned, which terminates unbounded rerolls.
_MIN_BRANCH_PROBABILITY = 1e-12

type Branches[T = Any] = Sequence[tuple[float, T]]
"""Pairs of a probability and a value."""


class Tally(Struct, frozen=True, gc=False):
    """A summary of events. `conditions` has pairs of a combatant and a gained condition."""

    flags: frozenset[str] = frozenset()
    conditions: frozenset[tuple[str, str]] = frozenset()
    damage_dealt: int = 0
    damage_taken: int = 0
    healing: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.flags | other.flags,
            self.conditions | other.conditions,
            self.damage_dealt + other.damage_dealt,
            self.damage_taken + other.damage_taken,
            self.healing + other.healing,
        )


_EMPTY_TALLY = Tally()


class Outcome(Struct, frozen=True):
    """The result of a rule. Branches with equal outcomes are merged."""

    state: State
    tally: Tally
    return_value: Any


class OutcomeEnumerator:
    """A choice takes one of `preferred_options`, or else the first. `choices` records each."""

    def __init__(
        self,
        ruleset: Ruleset,
        initial_state: State,
        tally_event: Callable[[Event], Tally | None],
        preferred_options: Sequence[str] = (),
    ) -> None:
        self.ruleset = ruleset
        self.tally_event = tally_event
        self.preferred_options = preferred_options
        self.choices: dict[tuple[str, str, str], None] = {}
        self._initial_state = initial_state
        self._run_count = 0
        self._stage_cache: dict[object, Branches[Outcome]] = {}
        self._stateless_stage_cache: dict[object, Branches[Outcome] | None] = {}

    def enumerate_outcomes(
        self, state: State, rule: Callable[[Table[Any]], Any]
    ) -> Branches[Outcome]:
        """Return the distinct outcomes. Their probabilities sum to 1, less the pruned branches."""
        probabilities: dict[object, float] = {}
        outcomes: dict[object, Outcome] = {}
        path: list[_BranchPoint] = []
        while True:
            self._run_count += 1
            if self._run_count > MAX_RULE_RUNS:
                message = "this action has too many outcomes for exact odds"
                raise Refused(message, "too_many_outcomes", limit=MAX_RULE_RUNS)
            table = _BranchingTable(self, state, path)
            try:
                return_value = rule(table)
            except _BranchPruned:
                pass
            else:
                key = (table.tally, _diff_values(state, table.state), repr(return_value))
                probabilities[key] = probabilities.get(key, 0.0) + table.probability
                outcomes.setdefault(key, Outcome(table.state, table.tally, return_value))
            while path and path[-1].index == len(path[-1].branches) - 1:
                path.pop()
            if not path:
                return [(probabilities[key], outcome) for key, outcome in outcomes.items()]
            path[-1].index += 1

    def enumerate_stage(
        self, state: State, rule: Callable[..., Any], args: Sequence[Any], kwargs: dict[str, Any]
    ) -> Branches[Outcome]:
        """Memoize a stage by its arguments, and also by `state` if it accesses the state."""

        def run_rule(table: Table[Any]) -> Any:
            return rule(table, *args, **kwargs)

        call = (rule, repr((args, kwargs)))
        if call not in self._stateless_stage_cache:
            try:
                self._stateless_stage_cache[call] = self.enumerate_outcomes(_STATE_PROBE, run_rule)
            except _StateAccessed:
                self._stateless_stage_cache[call] = None
        if (outcomes := self._stateless_stage_cache[call]) is not None:
            return outcomes
        if state is _STATE_PROBE:
            raise _StateAccessed
        key = (call, _diff_values(self._initial_state, state))
        if key not in self._stage_cache:
            self._stage_cache[key] = self.enumerate_outcomes(state, run_rule)
        return self._stage_cache[key]


class _BranchPruned(Exception):
    pass


class _StateAccessed(BaseException):
    """Not an `Exception`, so that no rule catches it."""


class _StateProbe:
    def __getattribute__(self, name: str) -> NoReturn:
        raise _StateAccessed

    __getitem__ = __getattribute__


_STATE_PROBE = cast(State, _StateProbe())


class _BranchPoint(Struct):
    branches: Branches
    index: int = 0


class _BranchingTable(Table[State]):
    """Follows `path`, and extends it with the first branch of each further branch point."""

    __slots__ = ("_depth", "_enumerator", "_path", "probability", "tally")

    def __init__(
        self, enumerator: OutcomeEnumerator, state: State, path: list[_BranchPoint]
    ) -> None:
        super().__init__(enumerator.ruleset, state, _BranchingInputs(enumerator, self._take_branch))
        self.probability = 1.0
        self.tally = _EMPTY_TALLY
        self._enumerator = enumerator
        self._path = path
        self._depth = 0

    def emit(self, event: Event) -> None:
        if self.state is _STATE_PROBE and type(event) in self._reducers:
            raise _StateAccessed
        super().emit(event)
        if tally := self._enumerator.tally_event(event):
            self.tally += tally

    def run_stage[R](
        self, rule: Callable[..., R], args: Sequence[Any], kwargs: dict[str, Any]
    ) -> R:
        outcome: Outcome = self._take_branch(
            lambda: self._enumerator.enumerate_stage(self.state, rule, args, kwargs)
        )
        if outcome.state is not _STATE_PROBE:
            self.state = outcome.state
        self.tally += outcome.tally
        return outcome.return_value

    def _take_branch(self, list_branches: Callable[[], Branches]) -> Any:
        if self._depth == len(self._path):
            if self.probability < _MIN_BRANCH_PROBABILITY:
                raise _BranchPruned
            self._path.append(_BranchPoint(list_branches()))
        point = self._path[self._depth]
        self._depth += 1
        probability, value = point.branches[point.index]
        self.probability *= probability
        return value


class _BranchingInputs(InputProvider):
    def __init__(
        self, enumerator: OutcomeEnumerator, take_branch: Callable[[Callable[[], Branches]], Any]
    ) -> None:
        self._enumerator = enumerator
        self._take_branch = take_branch

    def roll_dice(
        self, state: State, who: str, purpose: str, dice: Dice, faces_needed: bool
    ) -> tuple[RollResult, int | None]:
        if faces_needed:
            return dice.throw(lambda sides: self._take_branch(lambda: _list_faces(sides))), None
        return self._take_branch(lambda: _list_totals(dice)), None

    def choose_option(self, state: State, who: str, purpose: str, options: Sequence[str]) -> str:
        matches = (find_exact_match(text, options) for text in self._enumerator.preferred_options)
        option = next(filter(None, matches), options[0])
        self._enumerator.choices[who, purpose, option] = None
        return option


@lru_cache
def _list_totals(dice: Dice) -> Branches[RollResult]:
    return [(p, RollResult(total)) for total, p in distribution(dice).chances.items()]


def _list_faces(sides: int) -> Branches[int]:
    return [(1 / sides, face) for face in range(1, sides + 1)]


def _diff_values(before: Any, after: Any) -> str:
    """Return a key that identifies `after` among the values derived from `before`.

    Unchanged parts are shared with `before`, so an identity test skips them.
    """
    if after is before:
        return ""
    members: Iterable[tuple[Any, Any, Any]]
    is_same_type = type(after) is type(before)
    if is_same_type and hasattr(after, "__struct_fields__"):
        members = zip(after.__struct_fields__, astuple(before), astuple(after), strict=True)
    elif is_same_type and hasattr(after, "values") and list(after) == list(before):
        members = zip(after, before.values(), after.values(), strict=True)
    else:
        return "" if after == before else repr(after)
    diffs = [
        f"{key!r}({diff})"
        for key, old, new in members
        if new is not old and (diff := _diff_values(old, new))
    ]
    return "".join(diffs)
