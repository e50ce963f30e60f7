"""How the common events change the state. An event with no reducer changes nothing."""

from collections.abc import Callable
from functools import cache
from typing import Any

import msgspec
from msgspec.structs import fields, replace

from ..events import vocabulary as events
from .state import Combatant, Record, State, Timer

type Reducer[S] = Callable[[S, Any], S]
type Reducers[S] = dict[type[events.Event], Reducer[S]]

_CONTAINER_TYPES = frozenset([list, tuple, dict])
_encode = msgspec.json.Encoder().encode


def create_common_reducers(
    combatant_type: type[Combatant], sheet_type: type[Record], settings_type: type[Record]
) -> Reducers[Any]:
    def apply_fight_started(state: State, event: events.FightStarted) -> State:
        settings = msgspec.convert(event.settings, settings_type)
        return replace(state, dice=event.dice, settings=settings)

    def apply_settings_changed(state: State, event: events.SettingsChanged) -> State:
        return replace(state, settings=msgspec.convert(event.settings, settings_type))

    def apply_joined(state: State, event: events.Joined) -> State:
        combatant = combatant_type(
            event.who,
            event.side,
            msgspec.convert(event.sheet, sheet_type),
            hp=event.hp,
            max_hp=event.max_hp,
            dice=event.dice,
            group=event.group,
            at=event.at,
            temp_hp=event.temp_hp,
            conditions=event.conditions,
            defeated=event.defeated,
            hidden=event.hidden,
            vague=event.vague,
            exact=event.exact,
            player=event.player,
        )
        return state.with_combatant(combatant)

    return {
        events.FightStarted: apply_fight_started,
        events.SettingsChanged: apply_settings_changed,
        events.Joined: apply_joined,
        events.Left: _apply_left,
        events.VisibilityChanged: lambda s, e: s.changing(
            e.who, hidden=e.hidden, vague=e.vague, exact=e.exact
        ),
        events.PlayerChanged: lambda s, e: s.changing(e.who, player=e.player),
        events.FightEnded: lambda s, e: replace(s, over=True, called=e.called, winner=e.winner),
        events.FightResumed: lambda s, _: replace(s, over=False, winner=None),
        events.RoundStarted: _apply_round_started,
        events.SegmentStarted: lambda s, e: replace(s, segment=e.segment),
        events.TurnStarted: lambda s, e: replace(s, turn=e.who),
        events.OrderSet: lambda s, e: replace(s, order=e.order, initiative=e.initiative),
        events.Intended: lambda s, e: replace(s, intentions={**s.intentions, e.who: e}),
        events.Damaged: _apply_hit_points,
        events.Healed: _apply_hit_points,
        events.ConditionGained: _apply_condition_gained,
        events.ConditionLost: _apply_condition_lost,
        events.Defeated: lambda s, e: s.with_combatant(replace(s.combatants[e.who], defeated=True)),
        events.Recovered: lambda s, e: s.changing(e.who, defeated=False),
        events.Moved: _apply_moved,
        events.StatChanged: _apply_stat_changed,
    }


def replace_stat(sheet: Record | dict[str, Any], stat: str, value: Any) -> dict[str, Any]:
    """Return a stat block as plain data, with one entry changed."""
    data = msgspec.to_builtins(sheet)
    name, _, key = stat.partition(".")
    data[name] = {**data.get(name, {}), key: value} if key else value
    return data


def _apply_stat_changed(state: State, event: events.StatChanged) -> State:
    combatant = state.combatants[event.who]
    sheet: Record = combatant.sheet
    stat, _, key = event.stat.partition(".")
    field, decode = _get_sheet_decoders(type(sheet))[stat]
    value = {key: event.value} if key else event.value
    if type(event.value) in _CONTAINER_TYPES:
        value = decode(_encode(value))
    sheet = replace(sheet, **{field: getattr(sheet, field) | value if key else value})
    max_hp = combatant.max_hp if event.max_hp is None else event.max_hp
    return state.with_combatant(replace(combatant, sheet=sheet, max_hp=max_hp))


@cache
def _get_sheet_decoders(sheet_type: type[Record]) -> dict[str, tuple[str, Callable[[bytes], Any]]]:
    """Return each stat's attribute name, and the decoder for its tuples and structs."""
    return {
        f.encode_name: (f.name, msgspec.json.Decoder(f.type).decode) for f in fields(sheet_type)
    }


def _apply_moved(state: State, event: events.Moved) -> State:
    if event.to is None:
        return state
    return state.with_combatant(replace(state.combatants[event.who], at=event.to))


def _apply_round_started(state: State, event: events.RoundStarted) -> State:
    return replace(
        state, round=event.round, turn=None, intentions={}, last_intentions=state.intentions
    )


def _apply_hit_points(state: State, event: events.Damaged | events.Healed) -> State:
    target = state.combatants[event.target]
    return state.with_combatant(replace(target, hp=event.hp, temp_hp=event.temp_hp))


def _apply_condition_gained(state: State, event: events.ConditionGained) -> State:
    who, condition = event.who, event.condition
    combatant = state.combatants[who]
    if condition not in combatant.conditions:
        state = state.with_combatant(
            replace(combatant, conditions=(*combatant.conditions, condition))
        )
    if state.timers:
        state = _remove_timer(state, who, condition)
    if event.rounds is None:
        return state
    timer = state.create_timer(who, condition, event.rounds)
    return replace(state, timers=(*state.timers, timer))


def _apply_condition_lost(state: State, event: events.ConditionLost) -> State:
    who, condition = event.who, event.condition
    combatant = state.combatants[who]
    conditions = tuple([name for name in combatant.conditions if name != condition])
    state = state.with_combatant(replace(combatant, conditions=conditions))
    return _remove_timer(state, who, condition) if state.timers else state


def _remove_timer(state: State, who: str, condition: str) -> State:
    timers = (timer for timer in state.timers if (timer.who, timer.condition) != (who, condition))
    return replace(state, timers=tuple(timers))


def _apply_left(state: State, event: events.Left) -> State:
    def remove_key[V](by_name: dict[str, V]) -> dict[str, V]:
        return {name: value for name, value in by_name.items() if name != event.who}

    def reassign_timer(timer: Timer) -> Timer:
        """A timer on the departing combatant's turn expires when that turn would have come."""
        if timer.turn != event.who:
            return timer
        if later_names := state.order[state.order.index(event.who) + 1 :]:
            return replace(timer, turn=later_names[0])
        return replace(timer, round=timer.round + 1, turn=None)

    return replace(
        state,
        combatants=remove_key(state.combatants),
        departed=state.departed | {event.who: state[event.who]},
        turn=None if state.turn == event.who else state.turn,
        order=tuple(name for name in state.order if name != event.who),
        initiative=remove_key(state.initiative),
        intentions=remove_key(state.intentions),
        last_intentions=remove_key(state.last_intentions),
        timers=tuple(reassign_timer(timer) for timer in state.timers if timer.who != event.who),
    )
