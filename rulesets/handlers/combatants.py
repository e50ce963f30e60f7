"""Adds settings and combatants to a fight, and lists the survivors to carry to the next."""

from collections.abc import Iterable, Mapping
from typing import Any, cast

import msgspec

from ...common.errors import Refused
from ...common.limits import MAX_COMBATANTS, create_limit_error
from ...common.name_matching import normalize_name
from ...events.commands import Entrant
from ...events.vocabulary import ConditionGained, Joined, Remarked, Square
from ..contract import Ruleset
from ..introspection import convert_to_struct
from ..state import State
from ..table import Table


def complete_settings(ruleset: Ruleset, data: Mapping[str, Any]) -> dict[str, Any]:
    """Return every setting, so that a later change of a default cannot change this fight."""
    settings = convert_to_struct(data, ruleset.settings_type)
    ruleset.validate_settings(settings)
    return msgspec.to_builtins(settings)


def merge_settings(earlier: Mapping[str, Any], later: Mapping[str, Any]) -> dict[str, Any]:
    """Later settings override, but lists of named definitions, such as spells, are merged."""
    merged = dict(earlier)
    for key, value in later.items():
        old, new = _index_definitions(merged.get(key)), _index_definitions(value)
        merged[key] = value if old is None or new is None else list((old | new).values())
    return merged


def _index_definitions(value: Any) -> dict[str, Any] | None:
    if not isinstance(value, list | tuple):
        return None
    entries = cast(list[Any], value)
    if all(isinstance(entry, dict) and "name" in entry for entry in entries):
        return {normalize_name(entry["name"]): entry for entry in entries}
    return None


def add_entrants(
    ruleset: Ruleset, table: Table[State], entrants: tuple[Entrant, ...], *, ruling: bool
) -> None:
    if len(table.state.combatants) + len(entrants) > MAX_COMBATANTS:
        raise create_limit_error("too many combatants in the fight", MAX_COMBATANTS)
    names = {normalize_name(name): name for name in table.state.combatants}
    sides = {normalize_name(side): side for side in table.state.get_sides()}
    for entrant in entrants:
        if existing_name := names.get(normalize_name(entrant.name)):
            message = f"there is already a combatant named {existing_name}; choose another name"
            raise Refused(message, "duplicate_name", name=existing_name)
        names[normalize_name(entrant.name)] = entrant.name
        side = sides.setdefault(normalize_name(entrant.side), entrant.side)
        try:
            table.emit(_create_joined_event(ruleset, table.state, entrant, side, ruling))
        except Refused as refusal:
            raise refusal.with_prefix(entrant.name) from None
        for condition, rounds in entrant.durations.items():
            table.emit(ConditionGained(entrant.name, condition, "carried over", rounds))
    if any(combatant.at for combatant in table.state.combatants.values()):
        for entrant in entrants:
            if entrant.at is None:
                table.emit(
                    Remarked(entrant.name, "has no square, so no distance to them is checked")
                )


def complete_sheet(ruleset: Ruleset, data: Mapping[str, Any], settings: Any) -> Any:
    return ruleset.complete_sheet(convert_to_struct(data, ruleset.sheet_type), settings)


def _create_joined_event(
    ruleset: Ruleset, state: State, entrant: Entrant, side: str, ruling: bool
) -> Joined:
    sheet = complete_sheet(ruleset, entrant.sheet, state.settings)
    max_hp = ruleset.get_max_hp(sheet)
    hp = max_hp if entrant.current_hp is None else entrant.current_hp
    if hp > max_hp:
        message = f"current_hp is {hp}, which is over their maximum of {max_hp}"
        raise Refused(message, "hp_over_maximum", max_hp=max_hp)
    if entrant.at is not None:
        validate_square(ruleset, state, entrant.name, entrant.at)
    return Joined(
        who=entrant.name,
        side=side,
        hp=hp,
        max_hp=max_hp,
        sheet=msgspec.to_builtins(sheet),
        dice=entrant.dice or state.dice,
        group=entrant.group,
        at=entrant.at,
        temp_hp=entrant.temp_hp,
        conditions=entrant.conditions,
        defeated=any(condition in ruleset.defeat_conditions for condition in entrant.conditions),
        hidden=entrant.hidden,
        vague=entrant.vague,
        ruling=ruling,
        exact=entrant.exact,
        player=entrant.player,
    )


def validate_square(ruleset: Ruleset, state: State, who: str, square: Square) -> None:
    """Refuse a `square` that is blocked, or occupied by anyone but `who`."""
    x, y = square
    if not ruleset.has_grid:
        raise Refused(f"{ruleset.name} has no grid, so `at` is invalid", "no_grid")
    if square in ruleset.get_terrain(state).get("blocked", ()):
        raise Refused(f"the square {x},{y} is blocked", "square_blocked")
    for other in state.get_active_combatants():
        if other.at == square and other.name != who:
            raise Refused(f"the square {x},{y} is occupied by {other.name}", "square_occupied")


def list_survivors(ruleset: Ruleset, state: State, side: str | None = None) -> Iterable[Entrant]:
    """Yield the combatants who can be carried to another fight, in their current state."""
    player_sides = {combatant.side for combatant in state.combatants.values() if combatant.player}
    for combatant in state.combatants.values():
        # The next fight may have no player side yet to make them vague.
        is_players_foe = bool(player_sides) and combatant.side not in player_sides
        if side not in (None, combatant.side) or any(
            name in ruleset.terminal_conditions for name in combatant.conditions
        ):
            continue
        remaining_rounds = {
            timer.condition: timer.round - max(state.round, 1)
            for timer in state.timers
            if timer.who == combatant.name
        }
        conditions = tuple(
            condition
            for condition in combatant.conditions
            if condition not in ruleset.encounter_conditions
            and remaining_rounds.get(condition, 1) > 0
        )
        yield Entrant(
            combatant.name,
            combatant.side,
            msgspec.to_builtins(ruleset.get_carried_sheet(state, combatant.name)),
            dice=None if combatant.dice == state.dice else combatant.dice,
            group=combatant.group,
            current_hp=combatant.hp,
            temp_hp=combatant.temp_hp,
            conditions=conditions,
            hidden=combatant.hidden,
            vague=combatant.vague or (is_players_foe and not combatant.exact),
            exact=combatant.exact,
            player=combatant.player,
            durations={
                name: count for name, count in remaining_rounds.items() if name in conditions
            },
        )
