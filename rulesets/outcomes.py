"""The outcomes that all games share. Each is computed and emitted by one function."""

from collections.abc import Collection, Mapping
from typing import Any

import msgspec

from ..common.errors import Refused
from ..events.dice import parse
from ..events.vocabulary import (
    ConditionGained,
    ConditionLost,
    Damaged,
    Defeated,
    Healed,
    Modifiers,
    Recovered,
    StatChanged,
)
from .table import Table


def filter_nonzero_modifiers(modifiers: Mapping[str, int]) -> Modifiers:
    return {name: value for name, value in modifiers.items() if value}


def validate_amount(purpose: str, amount: str) -> None:
    if not (dice := parse(amount)).random and (total := dice.from_faces(()).total) < 0:
        raise Refused(f"{purpose} cannot be negative, got {total}", "negative_amount")


def roll_amount(table: Table[Any], who: str, purpose: str, amount: str) -> int:
    """Return the total of the dice `amount`, at least 0. A constant emits no roll."""
    dice = parse(amount)
    return max(0, (table.roll(who, purpose, amount) if dice.random else dice.from_faces(())).total)


def deal_damage(
    table: Table[Any],
    source: str | None,
    target: str,
    action: str,
    rolled: int,
    changes: Mapping[str, int] | None = None,
    *,
    ruling: bool = False,
    bypass_temp_hp: bool = False,
) -> Damaged:
    """Subtract hit points, temporary ones first, and leave the consequences to the caller.

    `changes` are applied to `rolled` by name. One that raises it, such as a doubling, counts as
    rolled; one that lowers it, such as `{"armour": -6}`, counts as absorbed.
    """
    combatant = table.state[target]
    changes = filter_nonzero_modifiers(changes) if changes else {}
    dealt = max(0, rolled + sum(changes.values()))
    rolled = max(0, rolled + sum(change for change in changes.values() if change > 0))
    temp_hp_lost = 0 if bypass_temp_hp else min(combatant.temp_hp, dealt)
    damaged = Damaged(
        target,
        action,
        rolled,
        dealt,
        hp=combatant.hp - (dealt - temp_hp_lost),
        source=source,
        absorbed=rolled - dealt,
        overkill=max(0, dealt - temp_hp_lost - max(combatant.hp, 0)),
        temp_hp=combatant.temp_hp - temp_hp_lost,
        changes=changes,
        ruling=ruling,
    )
    table.emit(damaged)
    return damaged


def restore_hit_points(
    table: Table[Any],
    source: str | None,
    target: str,
    action: str,
    rolled: int,
    *,
    at_most: int | None = None,
    ruling: bool = False,
    from_zero: bool = False,
) -> Healed:
    """Add hit points, up to the maximum, and leave the consequences to the caller.

    With `from_zero`, negative hit points count as 0.
    """
    combatant = table.state[target]
    base_hp = max(combatant.hp, 0) if from_zero and rolled > 0 else combatant.hp
    missing = combatant.max_hp - base_hp
    restored = max(0, min(rolled, missing, missing if at_most is None else at_most))
    hp = base_hp + restored
    healed = Healed(target, action, rolled, restored, hp, source, combatant.temp_hp, ruling=ruling)
    table.emit(healed)
    return healed


def inflict_damage(
    table: Table[Any],
    source: str | None,
    target: str,
    action: str,
    rolled: int,
    changes: Mapping[str, int] | None = None,
    *,
    ruling: bool = False,
) -> Damaged:
    """Call `deal_damage`, and then the ruleset's `fall` for the consequences."""
    damaged = deal_damage(table, source, target, action, rolled, changes, ruling=ruling)
    table.ruleset.fall(table, target, source)
    return damaged


def heal_combatant(
    table: Table[Any], source: str | None, target: str, action: str, rolled: int, **options: Any
) -> Healed:
    """Call `restore_hit_points`, and then the ruleset's `on_hit_points_gained`."""
    healed = restore_hit_points(table, source, target, action, rolled, **options)
    table.ruleset.on_hit_points_gained(table, target)
    return healed


def set_temporary_hp(
    table: Table[Any], source: str | None, target: str, action: str, offered: int, temp_hp: int
) -> None:
    combatant = table.state[target]
    gained = max(0, temp_hp - combatant.temp_hp)
    table.emit(Healed(target, action, offered, gained, combatant.hp, source, temp_hp, True, True))


def gain_condition(table: Table[Any], who: str, condition: str, cause: str) -> None:
    if condition not in table.state[who].conditions:
        table.emit(ConditionGained(who, condition, cause))


def lose_condition(table: Table[Any], who: str, condition: str, cause: str) -> None:
    if condition in table.state[who].conditions:
        table.emit(ConditionLost(who, condition, cause))


def lose_untimed_condition(table: Table[Any], who: str, condition: str, cause: str) -> None:
    """End a condition that the rules end by themselves, unless a ruling gave it a duration."""
    timers = table.state.timers
    if not (timers and any(timer.who == who and timer.condition == condition for timer in timers)):
        lose_condition(table, who, condition, cause)


def defeat_combatant(
    table: Table[Any], who: str, condition: str, cause: str, by: str | None
) -> None:
    """Defeat `who`. `condition` must be one of the ruleset's `defeat_conditions`."""
    gain_condition(table, who, condition, cause)
    if not table.state[who].defeated:
        table.emit(Defeated(who, by))


def recover_combatant(table: Table[Any], who: str, defeat_conditions: Collection[str]) -> bool:
    """Recover `who` if they are defeated and have none of `defeat_conditions`. Return if so."""
    combatant = table.state[who]
    if not combatant.defeated or any(name in defeat_conditions for name in combatant.conditions):
        return False
    table.emit(Recovered(who))
    return True


def get_stat(sheet: object, stat: str) -> Any:
    """Return an entry of a stat block as plain data, or None if a mapping lacks the key."""
    name, _, key = stat.partition(".")
    value = msgspec.to_builtins(sheet)[name]
    return value.get(key) if key else value


def change_stat(table: Table[Any], who: str, stat: str, value: object, cause: str) -> None:
    """Change an entry of a stat block, such as ammunition. `stat` is the roster's key."""
    old_value, new_value = get_stat(table.state[who].sheet, stat), msgspec.to_builtins(value)
    if new_value != old_value:
        table.emit(StatChanged(who, stat, new_value, old_value, cause))
