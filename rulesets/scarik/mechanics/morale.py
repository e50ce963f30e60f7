"""The surrender check: its triggers, its Valorous roll and its consequences."""

from ....events.vocabulary import Remarked
from ...outcomes import defeat_combatant, gain_condition, lose_condition
from ...table import Table
from ..conditions import FLEEING, PANICKED, PRONE, RESOLUTE, SURRENDERED
from ..sheet import VALOROUS, Sheet, SurrenderTrigger
from ..state import ScarikCombatant, ScarikState, is_near_death
from .gear import disarm_combatant
from .rolls import itemize_skill, roll_grade


def check_surrender_triggers(
    table: Table[ScarikState],
    before: ScarikCombatant,
    by: str | None,
    bonus: int = 0,
    *,
    is_major_wound: bool = False,
    is_knockdown: bool = False,
) -> None:
    """Run the surrender check if damage or a knockdown triggers it. `before` is the prior state."""
    enemy = table.state[before.name]
    if not is_subject_to_surrender(enemy) or {RESOLUTE, PANICKED} & set(enemy.conditions):
        return
    is_new: dict[SurrenderTrigger, bool] = {
        "major-wound": is_major_wound,
        "knockdown": is_knockdown or not _is_prone_under_half_hp(before),
        "near-death": enemy.hp < before.hp
        and not (is_near_death(before) and before.near_death_checked),
    }
    triggers = _list_active_triggers(enemy, is_major_wound=is_major_wound)
    if cause := next((trigger for trigger in triggers if is_new[trigger]), None):
        _roll_surrender_check(table, enemy, cause, triggers, by, bonus)


def is_subject_to_surrender(combatant: ScarikCombatant) -> bool:
    return combatant.sheet.enemy and not combatant.sheet.fearless and not combatant.defeated


def force_surrender_check(table: Table[ScarikState], who: str, bonus: int) -> None:
    """Run the surrender check on the game master's request, whether or not a trigger applies."""
    enemy = table.state[who]
    if PANICKED in enemy.conditions:
        table.emit(Remarked(who, "is panicked, and keeps fleeing"))
        return
    triggers = _list_active_triggers(enemy, is_major_wound=False)
    cause = triggers[0] if triggers else "ruling"
    _roll_surrender_check(table, enemy, cause, triggers, None, bonus)


def apply_panic(table: Table[ScarikState], who: str) -> None:
    disarm_combatant(table, who, PANICKED)
    gain_condition(table, who, FLEEING, PANICKED)


def apply_surrender(table: Table[ScarikState], who: str, cause: str, by: str | None) -> None:
    for condition in (FLEEING, PANICKED):
        lose_condition(table, who, condition, SURRENDERED)
    defeat_combatant(table, who, SURRENDERED, cause, by)


def _list_active_triggers(
    enemy: ScarikCombatant, *, is_major_wound: bool
) -> list[SurrenderTrigger]:
    """Return the triggers that are true, except those in the stat `ignores`."""
    is_active: dict[SurrenderTrigger, bool] = {
        "major-wound": is_major_wound,
        "knockdown": _is_prone_under_half_hp(enemy),
        "near-death": is_near_death(enemy),
    }
    return [name for name in is_active if is_active[name] and name not in enemy.sheet.ignores]


def _roll_surrender_check(
    table: Table[ScarikState],
    enemy: ScarikCombatant,
    cause: str,
    triggers: list[SurrenderTrigger],
    by: str | None,
    bonus: int,
) -> None:
    who, sheet = enemy.name, enemy.sheet
    if FLEEING in enemy.conditions:
        apply_surrender(table, who, "caught while fleeing", by)
        return
    modifiers = itemize_skill(enemy, VALOROUS, sheet.traits[VALOROUS])
    modifiers |= {f"also {trigger}": -5 for trigger in triggers if trigger != cause}
    modifiers |= {"morale": sheet.morale, "situation": bonus}
    match roll_grade(table, who, VALOROUS, modifiers):
        case "critical":
            gain_condition(table, who, RESOLUTE, "critical Valorous")
        case "success":
            pass
        case "failure" if _expects_quarter(table.state, enemy, by):
            apply_surrender(table, who, cause, by)
        case "failure":
            gain_condition(table, who, FLEEING, cause)
        case "fumble":
            gain_condition(table, who, PANICKED, "fumbled Valorous")
            apply_panic(table, who)


def _is_prone_under_half_hp(combatant: ScarikCombatant) -> bool:
    return PRONE in combatant.conditions and 2 * combatant.hp < combatant.max_hp


def _expects_quarter(state: ScarikState, enemy: ScarikCombatant, by: str | None) -> bool:
    """Return whether `enemy` can surrender. Strikes are simultaneous, so a defeated `by` counts."""
    if not enemy.sheet.ransom or enemy.sheet.expects_death:
        return False
    foes = (foe for foe in state.combatants.values() if foe.side != enemy.side)
    return any(_is_knight(foe.sheet) for foe in foes if foe.name == by or not foe.defeated)


def _is_knight(sheet: Sheet) -> bool:
    return not sheet.enemy if sheet.knight is None else sheet.knight
