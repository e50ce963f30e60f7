"""The `set` ruling: absolute and relative updates to stats and hit points."""

from collections.abc import Mapping
from typing import Any, cast

import msgspec

from ...common.errors import Refused
from ...common.limits import validate_number
from ...common.name_matching import create_unknown_name_error, find_exact_match
from ...events.commands import SetStats
from ...events.vocabulary import Healed, StatChanged
from ..contract import RULING, Ruleset
from ..introspection import convert_to_struct, get_fields, is_mapping_type
from ..outcomes import deal_damage, get_stat, restore_hit_points, set_temporary_hp
from ..reducers import replace_stat
from ..state import State
from ..table import Table
from .combatants import complete_sheet

CURRENT_HP, TEMP_HP = "current_hp", "temp_hp"


def update_stats(ruleset: Ruleset, table: Table[State], who: str, command: SetStats) -> None:
    combatant = table.state[who]
    current = ruleset.get_current_stats(table.state, who)
    current |= {CURRENT_HP: combatant.hp, TEMP_HP: combatant.temp_hp}
    stats = command.stats | resolve_deltas(ruleset, who, current, command.deltas)
    changes = {stat: value for stat, value in stats.items() if stat not in (CURRENT_HP, TEMP_HP)}
    for stat, value in changes.items():
        combatant = table.state[who]
        sheet = msgspec.convert(replace_stat(combatant.sheet, stat, value), ruleset.sheet_type)
        max_hp = ruleset.get_max_hp(sheet)
        new_max = None if max_hp == combatant.max_hp else max_hp
        old_value = get_stat(combatant.sheet, stat)
        table.emit(StatChanged(who, stat, value, old_value, RULING, new_max, ruling=True))
    combatant = table.state[who]
    complete_sheet(ruleset, msgspec.to_builtins(combatant.sheet), table.state.settings)
    hp = stats.get(CURRENT_HP, min(combatant.hp, combatant.max_hp))
    if hp > combatant.max_hp:
        message = f"{who}'s maximum is {combatant.max_hp} hit points; set max_hp as well"
        raise Refused(message, "hp_over_maximum", max_hp=combatant.max_hp)
    emit_update = _emit_adjustment if command.adjustment else _emit_damage_or_healing
    emit_update(table, who, hp, stats.get(TEMP_HP, combatant.temp_hp))
    if hp < combatant.hp:
        ruleset.fall(table, who, None)
    elif hp > combatant.hp:
        ruleset.on_hit_points_gained(table, who)
    if changes:
        ruleset.on_stats_changed(table, who, list(changes))


def resolve_deltas(
    ruleset: Ruleset, who: str, current: Mapping[str, Any], deltas: Mapping[str, int]
) -> dict[str, Any]:
    """Return the validated absolute stats that result from adding `deltas` to `current`."""
    fields = get_fields(ruleset.sheet_type)
    sheet = {stat: value for stat, value in current.items() if stat in fields}
    resolved: dict[str, Any] = {}
    for path, delta in deltas.items():
        stat, _, subpath = path.partition(".")
        try:
            value = _add_at_path(resolved.get(stat, current.get(stat)), subpath, delta)
            if stat in fields:
                convert_to_struct(sheet | {stat: value}, ruleset.sheet_type)
            elif stat == TEMP_HP and value < 0:
                raise Refused(f"{TEMP_HP} must be 0 or more, not {value}", "out_of_range")
        except Refused as refusal:
            raise refusal.with_prefix(f"cannot add {delta} to {who}'s {path}") from None
        resolved[stat] = value
    for stat in [
        stat for stat in resolved if stat in fields and is_mapping_type(fields[stat].type)
    ]:
        entries = resolved.pop(stat).items()
        resolved |= {f"{stat}.{k}": v for k, v in entries if v != current[stat].get(k)}
    return resolved


def _add_at_path(value: Any, path: str, delta: int) -> Any:
    """Return a copy of `value` with `delta` added at the dotted `path`. List indices start at 1."""
    if not path:
        if type(value) is not int:
            raise Refused(
                "it is not set" if value is None else "it is not a number", "not_a_number"
            )
        return validate_number(value + delta, "the result")
    if isinstance(value, list | tuple):
        items = {str(index): item for index, item in enumerate(cast(list[Any], value), 1)}
        return list(_add_at_path(items, path, delta).values())
    entries = cast(dict[str, Any], value) if isinstance(value, dict) else {}
    # A key may itself contain a dot.
    head, _, subpath = (path, "", "") if find_exact_match(path, entries) else path.partition(".")
    if (key := find_exact_match(head, entries)) is None:
        raise create_unknown_name_error(head, entries, "key")
    return entries | {key: _add_at_path(entries[key], subpath, delta)}


def _emit_adjustment(table: Table[State], who: str, hp: int, temp_hp: int) -> None:
    """Amounts are zero, so that no total of damage or healing changes."""
    before = table.state[who]
    if (hp, temp_hp) != (before.hp, before.temp_hp):
        table.emit(Healed(who, RULING, 0, 0, hp, temp_hp=temp_hp, ruling=True, adjustment=True))


def _emit_damage_or_healing(table: Table[State], who: str, hp: int, temp_hp: int) -> None:
    before = table.state[who]
    if temp_hp != before.temp_hp:
        set_temporary_hp(table, None, who, RULING, temp_hp, temp_hp)
    if hp < before.hp:
        deal_damage(table, None, who, RULING, before.hp - hp, ruling=True, bypass_temp_hp=True)
    elif hp > before.hp:
        restore_hit_points(table, None, who, RULING, hp - before.hp, ruling=True)
