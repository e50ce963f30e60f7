"""What a rule can do: read the state, roll, ask and emit events."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, wraps
from typing import Any, Concatenate, NoReturn, Protocol

from msgspec.structs import replace

from ..events.dice import Dice, RollResult, parse
from ..events.vocabulary import Asked, Chose, Event, Rolled
from .reducers import Reducers
from .state import State

YES, NO = "yes", "no"
GAME_MASTER_ROLLER = "game master"
"""The `who` of a roll or choice that is the game master's, so that no player can answer it."""


class InputRequired(Exception):
    """Unwinds an action that needs an answer nobody has given yet."""

    def __init__(self, question: Asked) -> None:
        self.question = question


class InputProvider(Protocol):
    """The source of rolls and choices: play, an amendment, a simulation or the odds.

    `roll_dice` and `choose_option` may raise `InputRequired`.
    """

    def roll_dice(
        self, state: State, who: str, purpose: str, dice: Dice, faces_needed: bool
    ) -> tuple[RollResult, int | None]:
        """Return the result, with its draw number if the engine rolled it."""
        ...

    def choose_option(
        self, state: State, who: str, purpose: str, options: Sequence[str]
    ) -> str: ...

    def get_next_respondent(self) -> str | None:
        """Return whom the next input is for, if that is known."""
        return None


class Rules[S: State](Protocol):
    """The part of its ruleset that a rule can reach."""

    @cached_property
    def reducers(self) -> Reducers[S]: ...

    def fall(self, table: "Table[S]", who: str, by: str | None) -> None: ...

    def on_hit_points_gained(self, table: "Table[S]", who: str) -> None: ...


class Table[S: State]:
    """One run of one action. `state` is always the state after `events`."""

    __slots__ = ("_inputs", "_reducers", "events", "ruleset", "state")

    def __init__(self, ruleset: Rules[S], state: S, inputs: InputProvider) -> None:
        self.ruleset = ruleset
        self.state: S = state
        self.events: list[Event] = []
        self._reducers = ruleset.reducers
        self._inputs = inputs

    def emit(self, event: Event) -> None:
        self.events.append(event)
        if reducer := self._reducers.get(type(event)):
            self.state = reducer(self.state, event)

    def roll(
        self,
        who: str,
        purpose: str,
        dice: str,
        modifiers: Mapping[str, int] | None = None,
        *,
        faces_needed: bool = False,
        faces: Sequence[int] = (),
    ) -> Rolled:
        """Roll `dice` and add the named modifiers. `faces` are real dice already rolled.

        A rule that reads the result's faces must set `faces_needed`, or a total may be typed.
        """
        parsed = parse(dice)
        bare = parsed.bare
        applied = {name: value for name, value in modifiers.items() if value} if modifiers else {}
        if parsed.constants:
            named_modifiers, applied = applied, dict(parsed.constants)
            for name, value in named_modifiers.items():
                applied[name] = applied.get(name, 0) + value
        if faces or not bare.random:
            result, draw = bare.from_faces(faces), None
        else:
            result, draw = self._inputs.roll_dice(self.state, who, purpose, bare, faces_needed)
        rolled = Rolled(
            who,
            purpose,
            bare.text,
            total=result.total + sum(applied.values()),
            faces=result.faces,
            modifiers=applied,
            draw=draw,
            entered=draw is None and bare.random,
            dropped=result.dropped,
            sides=result.sides,
        )
        self.emit(rolled)
        return rolled

    def choose(self, who: str, purpose: str, options: Sequence[str]) -> str:
        """Ask, unless there is only one option. Simulations take the first: lead with the best."""
        if len(options) == 1:
            return options[0]
        option = self._inputs.choose_option(self.state, who, purpose, options)
        self.emit(Chose(who, purpose, option))
        return option

    def confirm(self, who: str, purpose: str) -> bool:
        return self.choose(who, purpose, (YES, NO)) == YES

    def run_concurrently[K, R](
        self, task: "Callable[[Table[S], K], R]", keys: Sequence[K]
    ) -> dict[K, R]:
        """Run `task` for each key, with all their first questions open at once.

        The tasks must be independent and must ask different rollers, as initiative rolls do.
        They run in the order of `keys`, except that one whose answer comes first runs first.
        """
        pending, results = list(keys), dict[K, R]()
        while pending:
            key = pending.pop(self._find_answered_index(task, pending))
            event_count = len(self.events)
            try:
                results[key] = task(self, key)
            except InputRequired as required:
                if len(self.events) == event_count:
                    questions = filter(None, (self._find_first_question(task, k) for k in pending))
                    required.question = replace(required.question, concurrent=tuple(questions))
                raise
        return {key: results[key] for key in keys}

    def run_stage[R](
        self, rule: Callable[..., R], args: Sequence[Any], kwargs: dict[str, Any]
    ) -> R:
        return rule(self, *args, **kwargs)

    def _find_answered_index[K](self, task: "Callable[[Table[S], K], Any]", keys: list[K]) -> int:
        if respondent := self._inputs.get_next_respondent():
            for index, key in enumerate(keys):
                question = self._find_first_question(task, key)
                if (question.who == respondent) if question else index == 0:
                    return index
        return 0

    def _find_first_question[K](self, task: "Callable[[Table[S], K], Any]", key: K) -> Asked | None:
        """Return the question that `task` asks before it emits anything or rolls engine dice."""
        probe = Table(self.ruleset, self.state, _UnansweredInputs())
        try:
            task(probe, key)
        except InputRequired as required:
            question = required.question
            is_engine_roll = question.dice and self.state.get_dice_mode(question.who) == "engine"
            return None if probe.events or is_engine_roll else question
        return None


class _UnansweredInputs(InputProvider):
    def roll_dice(
        self, state: State, who: str, purpose: str, dice: Dice, faces_needed: bool
    ) -> NoReturn:
        raise InputRequired(Asked(who, purpose, dice.text))

    def choose_option(
        self, state: State, who: str, purpose: str, options: Sequence[str]
    ) -> NoReturn:
        raise InputRequired(Asked(who, purpose, options=tuple(options)))


def stage[T: Table[Any], **P, R](
    rule: Callable[Concatenate[T, P], R],
) -> Callable[Concatenate[T, P], R]:
    """Mark a part of a rule whose many rolls have few distinct results, such as an opposed check.

    It changes nothing in play. `odds` merges the branches that end in the same state and return
    equal values. So `rule` must not mutate its arguments, nor its caller the return value.
    """

    @wraps(rule)
    def run_as_stage(table: T, /, *args: P.args, **kwargs: P.kwargs) -> R:
        return table.run_stage(rule, args, kwargs)

    return run_as_stage


def fold_in_stages[T: Table[Any], Item, R](
    table: T,
    rule: Callable[Concatenate[T, R, Item, ...], R],
    items: Sequence[Item],
    initial: R,
    *args: Any,
) -> R:
    """Compute `result = rule(table, result, item, *args)` for each item, starting from `initial`.

    `odds` merges branches after each item, where a plain loop would multiply them. `rule` must
    be a module-level function, since stages are cached by the `repr` of their arguments.
    """
    return table.run_stage(_fold_last_item, (rule, items, initial, *args), {}) if items else initial


def _fold_last_item(
    table: Table[Any], rule: Callable[..., Any], items: Sequence[Any], initial: Any, *args: Any
) -> Any:
    return rule(table, fold_in_stages(table, rule, items[:-1], initial, *args), items[-1], *args)
