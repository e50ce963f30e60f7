"""A snapshot of a fight as one viewer sees it. Every output about a fight starts here."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import accumulate
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from ..common.errors import CombatlogError
from ..common.viewers import GAME_MASTER, Viewer
from ..engine.decider import AggregateState, track_open_action, validate_no_open_question
from ..engine.history import FightHistory
from ..engine.inputs.question import Question
from ..events.commands import Amend, Do, Fork, Redo, Undo
from ..events.steps import Step
from ..events.timeline import Timeline
from ..rulesets.contract import Ruleset
from ..rulesets.state import State
from .status import Status, create_status

if TYPE_CHECKING:
    from ..engine.available_actions import AvailableAction


class Frame(Struct, frozen=True):
    """A visible step. `get_status` takes an event's index, and returns the status after it."""

    step: Step
    get_status: Callable[[int], Status]


class FightView:
    """The game master's view, and the interface of every view. Later steps do not change it."""

    def __init__(self, name: str, history: FightHistory, viewer: Viewer = GAME_MASTER) -> None:
        self.name = name
        self.viewer = viewer
        self.ruleset: Ruleset = history.ruleset
        self.step_count = len(history.steps)
        self.is_what_if = history.is_what_if
        self.started = history.steps[0].time
        self._source = history

    @cached_property
    def steps(self) -> list[Step]:
        """The live timeline."""
        return list(self._history.timeline.live)

    @property
    def _state(self) -> State:
        return self._history.current.state

    @property
    def questions(self) -> tuple[Question, ...]:
        return self._history.current.list_questions()

    def get_status(self, at: int | None = None) -> Status:
        """Return the status now, or after step `at`, even if that step is no longer live."""
        history = self._history
        if at is None:
            return self._create_status(self.step_count, history.current)
        history.validate_step_number(at)
        live_count = history.timeline.find_index(at + 1)
        if history.timeline.live[live_count - 1].step == at:
            return self._create_status(at, history.compute_state(live_count))
        return self._create_status(at, history.compute_past_state(at))

    def get_step(self, number: int) -> Step:
        """Return what the viewer gets of a stored step. It has no events if none is public."""
        return self._history.steps[number - 1]

    def iterate_log(self) -> Iterator[tuple[Step, bool]]:
        """Yield every step that the viewer may see, and whether it has been undone or dropped."""
        history, timeline = self._history, self._history.timeline
        live_numbers = {step.step for step in timeline.live}
        applied = {step.step for step in timeline.undo_stack} | {
            s.amended_in for s in timeline.live
        }
        for step in history.steps:
            numbers = applied if isinstance(step.command, Amend) else live_numbers
            yield (
                step,
                step.step not in numbers and not isinstance(step.command, Undo | Redo | Fork),
            )

    def list_moved_steps(self, number: int) -> Sequence[Step]:
        """Return the visible steps that step `number` undid or redid."""
        history = self._history
        timeline = (
            history.timeline if number == self.step_count else Timeline(history.steps[:number])
        )
        command = history.steps[number - 1].command
        assert isinstance(command, Undo | Redo)
        stack = timeline.redo_stack if isinstance(command, Undo) else timeline.undo_stack
        return stack[-command.steps :]

    def iterate_frames(self) -> Iterator[Frame]:
        current = AggregateState(self.ruleset.initial_state)
        for step in self.steps:
            states = list(accumulate(step.events, self.ruleset.evolve, initial=current.state))
            current = AggregateState(states[-1], track_open_action(current, step))
            yield Frame(step, partial(self._get_frame_status, step, states[1:], current))

    def create_amendment_views(self, amendment: Step) -> "tuple[FightView, FightView]":
        """Return the views before and after `amendment`, which need not be stored."""
        before = self._history.copy_prefix(amendment.step - 1)
        after = FightHistory(self.ruleset, [*before.steps, amendment])
        return FightView(self.name, before), FightView(self.name, after)

    def list_actors(self) -> list[str]:
        """Return whom the viewer would act for: the awaited, or else the first candidate."""
        status, candidates = self.get_status(), self._list_controlled_names()
        awaited = [name for name in status.awaited if name in candidates]
        return awaited or [name for name in (status.turn, *candidates) if name in candidates][:1]

    def list_actions(self, actor: str) -> "list[AvailableAction]":
        from ..engine.available_actions import list_available_actions

        return list_available_actions(self.ruleset, self._state, actor, self.validate_do)

    def validate_do(self, command: Do) -> None:
        """Raise what executing the resolved `command` would, without rolling any dice."""
        validate_no_open_question(self.questions)
        self._validate_intentions(self._state, command)

    def redact_error(self, error: CombatlogError) -> CombatlogError:
        """Return `error` as far as the viewer may read it."""
        return error

    def refusal(self, error: object) -> str:
        """Return the message of `error`, as far as the viewer may read it."""
        is_ours = isinstance(error, CombatlogError)
        return str(self.redact_error(error if is_ours else CombatlogError(str(error))))

    @property
    def _history(self) -> FightHistory:
        # The fight's history is shared until it grows, so that a view costs nothing to create.
        if len(self._source.steps) != self.step_count:
            self._source = self._source.copy_prefix(self.step_count)
        return self._source

    def _list_controlled_names(self) -> list[str]:
        return list(self._state.combatants)

    def _validate_intentions(self, state: State, command: Do) -> None:
        for actor in command.actors:
            intention = self.ruleset.create_intention(state, actor, command)
            self.ruleset.validate_intention(state, intention)

    def _create_status(self, step: int, current: AggregateState) -> Status:
        return create_status(self.name, step, self.ruleset, current.state, current.list_questions())

    def _get_frame_status(
        self, step: Step, states: Sequence[State], final: AggregateState, index: int
    ) -> Status:
        if index >= len(states) - 1:
            return self._create_status(step.step, final)
        return replace(self._create_status(step.step, AggregateState(states[index])), awaited=())


def get_rule_state(view: FightView) -> State:
    """Return the state against which the viewer's names and commands are resolved.

    It has no hidden combatant, but it has every stat block, so it must never be output.
    """
    return view._state  # pyright: ignore[reportPrivateUsage]
