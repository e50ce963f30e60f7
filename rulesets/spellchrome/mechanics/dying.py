"""Disabled at 0 hit points, dying below 0, and dead at -10."""

from ....events.vocabulary import Checked
from ...outcomes import (
    defeat_combatant,
    gain_condition,
    inflict_damage,
    lose_condition,
    recover_combatant,
)
from ..conditions import DEAD, DEFEAT_CONDITIONS, DISABLED, DYING, INJURY_CONDITIONS, PRONE, STABLE
from ..state import SpellchromeTable
from .condition_changes import incapacitate_combatant

DEATH_HP = -10
STABILISE_PERCENT = 10


def apply_hp_loss(table: SpellchromeTable, who: str, source: str | None) -> None:
    """Apply the consequences of a hit point decrease to `who`."""
    combatant = table.state[who]
    if combatant.hp > 0 or DEAD in combatant.conditions:
        return
    if combatant.hp <= DEATH_HP:
        set_injury_condition(table, who, DEAD, f"{DEATH_HP} hit points or fewer", source)
    elif combatant.hp < 0:
        set_injury_condition(table, who, DYING, "below 0 hit points", source)
    elif DYING not in combatant.conditions:
        gain_condition(table, who, DISABLED, "no hit points left")


def apply_hp_gain(table: SpellchromeTable, who: str) -> None:
    """Apply the consequences of healing to `who`. Any amount stabilises."""
    combatant = table.state[who]
    if DEAD in combatant.conditions:
        return
    condition = STABLE if combatant.hp < 0 else DISABLED if combatant.hp == 0 else None
    set_injury_condition(table, who, condition, "healed")
    if recover_combatant(table, who, DEFEAT_CONDITIONS):
        gain_condition(table, who, PRONE, "comes round")


def set_injury_condition(
    table: SpellchromeTable, who: str, condition: str | None, cause: str, source: str | None = None
) -> None:
    """Give `who` one of the mutually exclusive `INJURY_CONDITIONS`, or with None end them all."""
    for other_condition in INJURY_CONDITIONS:
        if other_condition != condition:
            lose_condition(table, who, other_condition, cause)
    if condition == DISABLED:
        gain_condition(table, who, condition, cause)
    elif condition:
        defeat_combatant(table, who, condition, cause, source)
        incapacitate_combatant(table, who, condition)


def roll_stabilisation(table: SpellchromeTable, who: str) -> None:
    """Resolve a dying combatant's turn: they stabilise or lose a hit point."""
    is_stable = table.roll(who, "stabilise", "1d100").total <= STABILISE_PERCENT
    verdict = "stabilises" if is_stable else f"needs {STABILISE_PERCENT} or less"
    table.emit(Checked(who, "stabilise", is_stable, verdict))
    if is_stable:
        set_injury_condition(table, who, STABLE, "stabilised")
    else:
        inflict_damage(table, None, who, "bleeding", 1)
