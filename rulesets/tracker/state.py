"""The state of a tracker fight, and its reducers."""

from collections.abc import Mapping

from msgspec.structs import replace

from ...events import vocabulary
from ...events.dice import parse
from ...events.vocabulary import Acted, ConditionGained, Damaged, Healed
from ..reducers import Reducer
from ..state import Combatant, State
from .events import ArrivedLate, Delayed, Preempted
from .sheet import INITIATIVE, Settings, Sheet


class TrackerState(State[Combatant[Sheet], Settings], frozen=True):
    """`finished` have no turn left in this round, whatever their index in the order now is.

    `latest_actions` has each combatant's latest action of this turn, and `targeted` this turn's
    intentions that have a target. `used_actions` has each distinct (actor, action) of the fight.
    `round_active` is whether anyone has acted or finished a turn in this round. `turn_in_progress`
    is false once a turn is deferred. `base_initiative` has the stat block values that a number
    overrides for this fight only.
    """

    finished: frozenset[str] = frozenset()
    latest_actions: dict[str, str] = {}
    targeted: tuple[Acted, ...] = ()
    used_actions: tuple[tuple[str, str], ...] = ()
    round_active: bool = False
    turn_in_progress: bool = False
    base_initiative: dict[str, int | str] = {}

    def list_used_actions(self) -> list[tuple[str, str]]:
        """Return the `used_actions` of those in this state. A visible state lacks the hidden."""
        names = self.combatants.keys() | self.departed.keys()
        return [(who, action) for who, action in self.used_actions if who in names]

    def find_intentions(self, target: str) -> list[Acted]:
        """Return this turn's intentions whose target includes `target`, latest first."""
        return [
            event
            for event in reversed(self.targeted)
            if event.who in self.combatants and target in self.get_members(event.target or "")
        ]


def remove_absent_combatants(state: TrackerState) -> TrackerState:
    """Return `state` without the entries of removed or hidden combatants."""
    names = state.combatants
    return replace(
        state,
        finished=state.finished.intersection(names),
        latest_actions={who: word for who, word in state.latest_actions.items() if who in names},
        targeted=tuple(event for event in state.targeted if event.who in names),
        used_actions=tuple(state.list_used_actions()),
        base_initiative={who: base for who, base in state.base_initiative.items() if who in names},
    )


def _apply_turn_started(state: TrackerState, event: vocabulary.TurnStarted) -> TrackerState:
    return replace(
        state,
        finished=state.finished.union(state.order[: state.order.index(event.who) + 1]),
        latest_actions={},
        targeted=(),
        round_active=state.round_active or state.turn_in_progress,
        turn_in_progress=True,
    )


def _apply_acted(state: TrackerState, event: Acted) -> TrackerState:
    pair, used_actions = (event.who, event.action), state.used_actions
    return replace(
        state,
        latest_actions=state.latest_actions | {event.who: event.action},
        used_actions=used_actions if pair in used_actions else (*used_actions, pair),
        targeted=(*state.targeted, event) if event.target else state.targeted,
        round_active=True,
    )


def _apply_left(state: TrackerState, _: vocabulary.Left) -> TrackerState:
    turn_in_progress = state.turn_in_progress and state.turn is not None
    return replace(remove_absent_combatants(state), turn_in_progress=turn_in_progress)


def _record_activity(
    state: TrackerState, event: Damaged | Healed | ConditionGained
) -> TrackerState:
    """A ruling with a source, or an effect timed from this turn, implies that someone acted."""
    if state.round_active:
        return state
    implies_action = event.rounds if isinstance(event, ConditionGained) else event.source
    return replace(state, round_active=True) if implies_action else state


def _record_base_initiative(state: TrackerState, event: vocabulary.StatChanged) -> TrackerState:
    """A number set during the fight, or over dice before it, is a result and is not carried."""
    if event.stat != INITIATIVE:
        return state
    bases = dict(state.base_initiative)
    base = bases.pop(event.who, event.was)
    if not (state.over or _is_random(event.value)) and (state.round or _is_random(base)):
        bases[event.who] = base
    return replace(state, base_initiative=bases)


def _is_random(initiative: int | str) -> bool:
    return isinstance(initiative, str) and parse(initiative).random


REDUCERS: Mapping[type[vocabulary.Event], Reducer[TrackerState]] = {
    vocabulary.RoundStarted: lambda s, _: replace(
        s, finished=frozenset[str](), round_active=False, turn_in_progress=False
    ),
    vocabulary.TurnStarted: _apply_turn_started,
    Acted: _apply_acted,
    vocabulary.Left: _apply_left,
    ArrivedLate: lambda s, e: replace(s, finished=s.finished | {e.who}),
    Delayed: lambda s, e: replace(s, finished=s.finished - {e.who}, turn_in_progress=False),
    Preempted: lambda s, _: replace(s, finished=frozenset[str](), turn_in_progress=False),
    Damaged: _record_activity,
    Healed: _record_activity,
    ConditionGained: _record_activity,
    vocabulary.StatChanged: _record_base_initiative,
}
