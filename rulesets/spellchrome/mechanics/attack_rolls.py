"""One attack: the attack roll, the critical confirmation and the damage roll."""

from msgspec import Struct

from ....events.vocabulary import Attacked, AttackOutcome, Checked, Modifiers
from ...outcomes import inflict_damage
from ...table import stage
from ..sheet import Weapon, double_damage_dice
from ..state import SpellchromeTable
from .checks import D20, is_successful_roll
from .modifiers import compute_armour_class, get_attack_modifiers, get_damage_modifiers


class AttackContext(Struct, frozen=True, gc=False):
    """The attacker, the target, and the action under which the attack is recorded."""

    source: str
    target: str
    action: str


def make_weapon_attack(
    table: SpellchromeTable,
    context: AttackContext,
    weapon: Weapon,
    to_hit: Modifiers,
    damage: Modifiers,
) -> None:
    """Call `roll_attack`, with the attacker's own modifiers added to `to_hit` and `damage`."""
    attacker = table.state[context.source]
    to_hit = get_attack_modifiers(attacker, weapon) | to_hit
    roll_attack(table, context, weapon, to_hit, get_damage_modifiers(attacker, weapon) | damage)


def roll_attack(
    table: SpellchromeTable,
    context: AttackContext,
    weapon: Weapon,
    to_hit: Modifiers,
    damage: Modifiers,
) -> None:
    outcome = _roll_to_hit(table, context, weapon, to_hit)
    if outcome == "critical":
        critical_damage = damage | {"critical": sum(damage.values())}
        roll_damage(table, context, double_damage_dice(weapon.damage or "0"), critical_damage)
    elif outcome == "hit":
        roll_damage(table, context, weapon.damage or "0", damage)


@stage
def _roll_to_hit(
    table: SpellchromeTable, context: AttackContext, weapon: Weapon, to_hit: Modifiers
) -> AttackOutcome:
    source, target = context.source, context.target
    ac_modifiers = compute_armour_class(table.state, target, source, weapon)
    armour_class = sum(ac_modifiers.values())
    roll = table.roll(source, "to hit", D20, to_hit)
    outcome: AttackOutcome = "hit" if is_successful_roll(roll, armour_class) else "miss"
    if roll.natural == 20:
        confirmation_roll = table.roll(source, "confirm critical", D20, to_hit)
        is_confirmed = is_successful_roll(confirmation_roll, armour_class)
        verdict = "confirmed" if is_confirmed else "not confirmed"
        table.emit(Checked(source, "confirm critical", is_confirmed, verdict))
        outcome = "critical" if is_confirmed else "hit"
    table.emit(Attacked(source, target, context.action, outcome, armour_class, ac_modifiers))
    return outcome


@stage
def roll_touch_attack(table: SpellchromeTable, context: AttackContext, bonus: int) -> bool:
    """Return whether a melee touch attack, which ignores armour, hits."""
    source, target, weapon = context.source, context.target, table.state.unarmed_weapon
    to_hit = get_attack_modifiers(table.state[source], weapon) | {"situation": bonus}
    ac_modifiers = compute_armour_class(table.state, target, source, weapon, is_touch=True)
    armour_class = sum(ac_modifiers.values())
    is_hit = is_successful_roll(table.roll(source, "touch attack", D20, to_hit), armour_class)
    outcome = "hit" if is_hit else "miss"
    table.emit(Attacked(source, target, context.action, outcome, armour_class, ac_modifiers))
    return is_hit


@stage
def roll_damage(
    table: SpellchromeTable,
    context: AttackContext,
    dice: str,
    modifiers: Modifiers,
    *,
    halve_reduction: bool = False,
) -> None:
    """Inflict the roll's total, raised to at least 1, less the target's damage reduction."""
    total = table.roll(context.source, "damage", dice, modifiers).total
    reduction = table.state[context.target].sheet.damage_reduction // (2 if halve_reduction else 1)
    reduction_label = "half damage reduction" if halve_reduction else "damage reduction"
    changes = {"minimum": max(0, 1 - total), reduction_label: -min(reduction, max(1, total))}
    inflict_damage(table, context.source, context.target, context.action, total, changes)
