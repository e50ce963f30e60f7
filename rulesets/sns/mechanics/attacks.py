"""The resolution of one attack: with weapons, as a trip, or as a push back or knock down."""

from ....events.vocabulary import Attacked, Checked, Modifiers, Remarked
from ...outcomes import filter_nonzero_modifiers, inflict_damage
from ...parts.battlefield import measure_feet, push_combatant
from ...parts.geometry import SQUARE_FEET
from ...table import Table, fold_in_stages, stage
from ..conditions import CHARGING, PRONE
from ..events import AttackSpec, Engaged
from ..sheet import Sheet, Weapon
from ..state import SnSState
from .interruptions import end_charge_and_brace, knock_prone

D20 = "1d20"
MAX_SHORT_CHARGE_FEET = 10
SHOVES = ("push-back", "knock-down")
RESIST = "resist"

ATTACK_LIMIT_REASONS = {
    "charge": "a charge resolves only one attack in its segment",
    "round": "they have no attack left this round",
    "segment": "they have no attack left this segment",
}


def get_charge_bonus(feet: int) -> int:
    return 2 if feet <= MAX_SHORT_CHARGE_FEET else 4


def compute_defence(state: SnSState, who: str, situational_bonus: int = 0) -> Modifiers:
    sheet, conditions = state[who].sheet, state[who].conditions
    modifiers = {
        "base": state.settings.base_defence,
        "defence": sheet.defence,
        "spell defence": sheet.spell_defence,
    }
    if CHARGING in conditions:
        # Charging reduces every defence bonus except that of spells, and no penalty.
        bonus = sheet.defence + max(0, situational_bonus)
        modifiers[CHARGING] = min(bonus // 2, bonus - 2) - bonus
    if PRONE in conditions:
        modifiers[PRONE] = -state.settings.prone_penalty
    return modifiers | {"situation": situational_bonus}


def select_weapons(sheet: Sheet, spec: AttackSpec) -> list[Weapon]:
    """Fall back on the main weapon if a ruling has removed those that `spec` names."""
    weapons = [weapon for name in spec.weapons for weapon in sheet.weapons if weapon.name == name]
    return weapons or [sheet.weapons[0]]


def get_attack_reach(sheet: Sheet, spec: AttackSpec) -> int:
    if spec.kind in SHOVES:
        return SQUARE_FEET
    return min([weapon.reach for weapon in select_weapons(sheet, spec)])


def find_attack_limit(state: SnSState, who: str) -> str | None:
    """Return the key in `ATTACK_LIMIT_REASONS` of the limit that `who` has reached, if any."""
    if who in state.charges and state.charges[who].struck:
        return "charge"
    if not state.count_attacks_left(who):
        return "round"
    if state.get_usage(who).attack_count >= state[who].sheet.attacks_per_segment:
        return "segment"
    return None


@stage
def execute_attack(
    table: Table[SnSState],
    who: str,
    target: str,
    action: str,
    spec: AttackSpec,
    charge_bonus: int = 0,
) -> None:
    state = table.state
    if measure_feet(state, who, target) is None and not state.are_engaged(who, target):
        table.emit(Engaged(who, target))
    if spec.kind == "attack":
        indexes = range(len(select_weapons(state[who].sheet, spec)))
        arguments = who, target, action, spec, charge_bonus
        fold_in_stages(table, _strike_with_weapon, indexes, None, *arguments)
    elif spec.kind == "trip":
        _execute_trip(table, who, target, spec)
    else:
        _execute_shove(table, who, target, spec, charge_bonus)


@stage
def execute_braced_attack(
    table: Table[SnSState], who: str, charger: str, weapon: Weapon, spec: AttackSpec
) -> None:
    """A braced weapon deals double damage, bonuses included."""
    if _roll_to_hit(table, who, charger, "brace", spec, {}):
        rolled = table.roll(who, "damage", weapon.damage, {"situation": spec.damage_bonus}).total
        doubling = {"doubled by the brace": max(rolled, 0)}
        inflict_damage(table, who, charger, "brace", rolled, doubling)


@stage
def roll_check(
    table: Table[SnSState], who: str, purpose: str, modifiers: Modifiers, threshold: int
) -> bool:
    passed = table.roll(who, purpose, D20, modifiers).total >= threshold
    verdict = f"{'passes' if passed else 'fails'} against {threshold}"
    table.emit(Checked(who, purpose, passed, verdict))
    return passed


@stage
def _roll_to_hit(
    table: Table[SnSState], who: str, target: str, action: str, spec: AttackSpec, extra: Modifiers
) -> bool:
    state = table.state
    prone = -state.settings.prone_penalty if PRONE in state[who].conditions else 0
    modifiers = {"attack": state[who].sheet.attack, **extra, PRONE: prone, "situation": spec.bonus}
    defence = filter_nonzero_modifiers(compute_defence(state, target, spec.defence_bonus))
    threshold = sum(defence.values())
    is_hit = table.roll(who, "to hit", D20, modifiers).total >= threshold
    table.emit(Attacked(who, target, action, "hit" if is_hit else "miss", threshold, defence))
    return is_hit


def _strike_with_weapon(
    table: Table[SnSState],
    _: None,
    index: int,
    who: str,
    target: str,
    action: str,
    spec: AttackSpec,
    charge_bonus: int,
) -> None:
    if table.state[target].defeated:
        return
    sheet, settings = table.state[who].sheet, table.state.settings
    weapons = select_weapons(sheet, spec)
    penalty = settings.other_weapon_penalty if index else settings.main_weapon_penalty
    modifiers = {"charge": charge_bonus, "several weapons": -penalty if len(weapons) > 1 else 0}
    if len(sheet.weapons) > 1:
        table.emit(Remarked(who, f"strikes with the {weapons[index].name}"))
    if _roll_to_hit(table, who, target, action, spec, modifiers):
        bonuses = {"charge": charge_bonus, "situation": spec.damage_bonus}
        rolled = table.roll(who, "damage", weapons[index].damage, bonuses).total
        inflict_damage(table, who, target, action, rolled)


def _execute_trip(table: Table[SnSState], who: str, target: str, spec: AttackSpec) -> None:
    if not _roll_to_hit(table, who, target, "trip", spec, {}):
        return
    state = table.state
    modifiers = {"save": state[target].sheet.save, "situation": spec.resist_bonus}
    if CHARGING in state[target].conditions:
        charge = state.charges.get(target)
        modifiers[CHARGING] = -get_charge_bonus(charge.feet if charge else 0)
    if not roll_check(table, target, "save", modifiers, state.settings.save_needs):
        knock_prone(table, target, "tripped")


def _execute_shove(
    table: Table[SnSState], who: str, target: str, spec: AttackSpec, charge_bonus: int
) -> None:
    state, purpose = table.state, spec.kind.replace("-", " ")
    modifiers = {"might": state[who].sheet.might, "charge": charge_bonus, "situation": spec.bonus}
    total = table.roll(who, purpose, D20, modifiers).total
    resistance = {"might": state[target].sheet.might, "situation": spec.resist_bonus}
    if roll_check(table, target, f"{RESIST} {purpose}", resistance, total):
        return
    if spec.kind == "knock-down":
        knock_prone(table, target, "knocked down")
    elif push_combatant(table, target, who, state.settings.push_feet, "pushed back").feet:
        end_charge_and_brace(table, target, "pushed back")
    else:
        table.emit(Remarked(target, "has nowhere to be pushed"))
