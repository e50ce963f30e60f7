"""The state that lasts for one iBase fight, and its reducers."""

from typing import Any

from msgspec.structs import replace

from ...events.vocabulary import ConditionLost, Damaged, Event, RoundStarted
from ..reducers import Reducer
from ..state import Combatant, State
from .conditions import BURNING, DISARMED
from .events import (
    Disengaged,
    Engaged,
    Ignited,
    ItemsDropped,
    ItemsPickedUp,
    MoraleTested,
    WeaponDrawn,
)
from .sheet import Settings, Sheet


class IBaseCombatant(Combatant[Sheet], frozen=True):
    drawn_weapon: str | None = None
    dropped_items: tuple[str, ...] = ()
    fires: tuple[Ignited, ...] = ()


class IBaseState(State[IBaseCombatant, Settings], frozen=True):
    """`engagements` is symmetric: it maps each combatant to their opponents in melee."""

    engagements: dict[str, tuple[str, ...]] = {}
    hit_this_round: tuple[str, ...] = ()
    morale_checks: tuple[MoraleTested, ...] = ()


def _apply_engaged(state: IBaseState, event: Engaged) -> IBaseState:
    engagements = state.engagements.copy()
    for name, opponent in ((event.who, event.target), (event.target, event.who)):
        engagements[name] = (*engagements.get(name, ()), opponent)
    return replace(state, engagements=engagements)


def _apply_disengaged(state: IBaseState, event: Disengaged) -> IBaseState:
    engagements = state.engagements.copy()
    for opponent in engagements.pop(event.who, ()):
        engagements[opponent] = tuple(name for name in engagements[opponent] if name != event.who)
    return replace(state, engagements=engagements)


def _apply_items_dropped(state: IBaseState, event: ItemsDropped) -> IBaseState:
    return state.changing(event.who, dropped_items=state[event.who].dropped_items + event.items)


def _apply_ignited(state: IBaseState, event: Ignited) -> IBaseState:
    return state.changing(event.who, fires=(*state[event.who].fires, event))


def _apply_condition_lost(state: IBaseState, event: ConditionLost) -> IBaseState:
    if event.condition == BURNING:
        return state.changing(event.who, fires=())
    return state.changing(event.who, dropped_items=()) if event.condition == DISARMED else state


def _apply_damaged(state: IBaseState, event: Damaged) -> IBaseState:
    if event.target in state.hit_this_round:
        return state
    return replace(state, hit_this_round=(*state.hit_this_round, event.target))


REDUCERS: dict[type[Event], Reducer[Any] | None] = {
    Engaged: _apply_engaged,
    Disengaged: _apply_disengaged,
    WeaponDrawn: lambda state, event: state.changing(event.who, drawn_weapon=event.weapon),
    ItemsDropped: _apply_items_dropped,
    ItemsPickedUp: lambda state, event: state.changing(
        event.who, dropped_items=(), drawn_weapon=None
    ),
    Ignited: _apply_ignited,
    MoraleTested: lambda state, event: replace(state, morale_checks=(*state.morale_checks, event)),
    ConditionLost: _apply_condition_lost,
    Damaged: _apply_damaged,
    RoundStarted: lambda state, _: replace(state, hit_this_round=()),
}
