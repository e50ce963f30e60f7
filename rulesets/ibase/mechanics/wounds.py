"""Death wounds, and the limits on healing."""

from ....events.vocabulary import Remarked
from ...outcomes import (
    change_stat,
    defeat_combatant,
    gain_condition,
    lose_condition,
    recover_combatant,
    restore_hit_points,
)
from ...table import Table
from ..conditions import DEAD, DEFEAT_CONDITIONS, DYING, WOUNDED, is_dead
from ..sheet import get_ability_modifier, is_monster
from ..state import IBaseCombatant, IBaseState

_CAP_REACHED_TEXT = "is wounded, and can heal no more until they rest"


def list_dying_combatants(state: IBaseState) -> list[IBaseCombatant]:
    return [combatant for combatant in state.combatants.values() if DYING in combatant.conditions]


def apply_hit_point_loss(table: Table[IBaseState], who: str, by: str | None) -> None:
    """Below 1 hit point, kill a monster, and give a character a death wound."""
    combatant = table.state[who]
    if combatant.hp >= 1 or is_dead(combatant) or DYING in combatant.conditions:
        return
    if is_monster(combatant.sheet):
        defeat_combatant(table, who, DEAD, "no hit points left", by)
    else:
        change_stat(table, who, "death_wounds", combatant.sheet.death_wounds + 1, "below 1 hp")
        defeat_combatant(table, who, DYING, "dies at the round's end unless healed to 1 hp", by)


def apply_hit_point_gain(table: Table[IBaseState], who: str) -> None:
    """End `dying` and `dead` at 1 hit point, and `wounded` at the maximum."""
    combatant = table.state[who]
    if combatant.hp < 1:
        return
    if ended_conditions := [name for name in combatant.conditions if name in (DYING, DEAD)]:
        for condition in ended_conditions:
            lose_condition(table, who, condition, "healed")
        recover_combatant(table, who, DEFEAT_CONDITIONS)
        if combatant.hp < combatant.max_hp and not is_monster(combatant.sheet):
            gain_condition(table, who, WOUNDED, "survived a death wound")
    if combatant.hp == combatant.max_hp and WOUNDED in combatant.conditions:
        lose_condition(table, who, WOUNDED, "back at full hit points")
        change_stat(table, who, "healed_since_rest", 0, "no longer wounded")


def kill_dying_combatants(table: Table[IBaseState]) -> None:
    for combatant in list_dying_combatants(table.state):
        lose_condition(table, combatant.name, DYING, "the round ends")
        gain_condition(table, combatant.name, DEAD, "not healed in time")


def apply_capped_healing(
    table: Table[IBaseState],
    source: str | None,
    target: str,
    action: str,
    rolled: int,
    *,
    ruling: bool = False,
) -> None:
    """Heal `target` within the cap for the wounded. Every source of healing calls this.

    It replaces `heal_combatant`, because the cap is recorded before the consequences.
    """
    combatant = table.state[target]
    if is_dead(combatant):
        restore_hit_points(table, source, target, action, rolled, at_most=0, ruling=ruling)
        table.emit(Remarked(target, "is dead, and past healing"))
        return
    cap = _compute_healing_cap(combatant)
    healed = restore_hit_points(table, source, target, action, rolled, at_most=cap, ruling=ruling)
    if cap is not None and healed.hp < combatant.max_hp:
        healed_total = combatant.sheet.healed_since_rest + healed.restored
        change_stat(table, target, "healed_since_rest", healed_total, WOUNDED)
        if rolled > cap:
            table.emit(Remarked(target, _CAP_REACHED_TEXT))
    table.ruleset.on_hit_points_gained(table, target)


def apply_daily_healing(
    table: Table[IBaseState], source: str, target: str, action: str, rolled: int
) -> None:
    change_stat(table, target, "healed_today", True, action)
    apply_capped_healing(table, source, target, action, rolled)


def find_healing_violation(target: IBaseCombatant, *, is_spell: bool) -> tuple[str, str] | None:
    """Return the reason and the error code if `target` cannot receive the daily healing."""
    name, is_dying = target.name, DYING in target.conditions
    if is_dead(target):
        return f"{name} is dead", "target_dead"
    if target.sheet.healed_today and not (is_dying and is_spell):
        return f"healing is once a day, and {name} has had it since their rest", "already_healed"
    if target.hp >= target.max_hp and not is_dying:
        return f"{name} is unhurt", "target_unhurt"
    if _compute_healing_cap(target) == 0 and not is_dying:
        return f"{name} {_CAP_REACHED_TEXT}", "healing_cap_reached"
    return None


def _compute_healing_cap(combatant: IBaseCombatant) -> int | None:
    """Return the hit points that `combatant` can regain before a rest, or None if not wounded.

    The cap never prevents a dying character from reaching 1 hp.
    """
    if WOUNDED not in combatant.conditions:
        return None
    sheet = combatant.sheet
    remaining_cap = max(1, get_ability_modifier(sheet.constitution)) - sheet.healed_since_rest
    return max(0, remaining_cap, 1 - combatant.hp)
