"""The consequences of damage (knockdown, consciousness, then surrender) and of healing."""

from ....events.vocabulary import Checked, Modifiers, Remarked
from ...outcomes import (
    change_stat,
    deal_damage,
    defeat_combatant,
    filter_nonzero_modifiers,
    gain_condition,
    lose_condition,
    recover_combatant,
)
from ...table import Table, stage
from ..conditions import (
    DEFEAT_CONDITIONS,
    DYING,
    FIGHTING_ON,
    INSPIRED,
    MORTALLY_WOUNDED,
    PRONE,
    UNCONSCIOUS,
    UNHORSED,
)
from ..sheet import get_unconscious_threshold
from ..state import ScarikState, get_inspiration_bonus, is_mounted
from .morale import check_surrender_triggers
from .parameters import StrikeParameters
from .rolls import PASSING_GRADES, itemize_dex_or_horsemanship, roll_grade


def inflict_wound(
    table: Table[ScarikState],
    source: str | None,
    target: str,
    strike: StrikeParameters,
    rolled_damage: int,
    armour: Modifiers,
    *,
    ruling: bool = False,
) -> None:
    """Damage `target`, and apply all consequences with the bonuses of `strike`.

    It cannot use `inflict_damage`, because knockdown comes between the damage and `fall`.
    """
    before = table.state[target]
    deal_damage(table, source, target, strike.action, rolled_damage, armour, ruling=ruling)
    wound_size = _record_wound(table, target, before.hp, strike.action)
    is_major = wound_size >= (before.sheet.major_wound or before.sheet.con)
    if is_major:
        table.emit(Remarked(target, "has taken a major wound"))
    is_knockdown = not before.defeated and _check_knockdown(
        table, source, target, strike, rolled_damage
    )
    if wound_size >= before.max_hp:
        defeat_combatant(table, target, MORTALLY_WOUNDED, "a wound of full hit points", source)
    table.ruleset.fall(table, target, source)
    if is_major and not table.state[target].defeated:
        _roll_consciousness(table, target, "major wound", source, strike.consciousness_bonus)
    check_surrender_triggers(
        table,
        before,
        source,
        strike.valorous_bonus,
        is_major_wound=is_major,
        is_knockdown=is_knockdown,
    )


def inflict_aggravation(
    table: Table[ScarikState], source: str | None, target: str, action: str, amount: int
) -> None:
    """Deal damage that is not recorded as a wound, so that first aid cannot heal it."""
    before = table.state[target]
    lost_hp = before.hp - deal_damage(table, source, target, action, amount).hp
    change_stat(table, target, "aggravation", before.sheet.aggravation + lost_hp, action)
    table.ruleset.fall(table, target, source)


def apply_low_hp_conditions(table: Table[ScarikState], who: str, by: str | None) -> None:
    """Apply `unconscious` below the threshold (`fighting-on` if inspired), and `dying` at 0."""
    combatant = table.state[who]
    if combatant.hp <= 0:
        _apply_unconscious(table, who, "no hit points left", by)
        gain_condition(table, who, DYING, "no hit points left")
    elif combatant.hp < get_unconscious_threshold(combatant.sheet):
        if get_inspiration_bonus(combatant) and not combatant.defeated:
            gain_condition(table, who, FIGHTING_ON, INSPIRED)
        else:
            _apply_unconscious(table, who, "too few hit points", by)


def end_low_hp_conditions(table: Table[ScarikState], who: str) -> None:
    """End each condition whose hit point threshold `who` has regained."""
    combatant = table.state[who]
    if combatant.hp > 0:
        lose_condition(table, who, DYING, "healed")
        if combatant.hp >= get_unconscious_threshold(combatant.sheet):
            lose_condition(table, who, FIGHTING_ON, "healed")
            lose_condition(table, who, UNCONSCIOUS, "healed")
    if combatant.hp == combatant.max_hp:
        lose_condition(table, who, MORTALLY_WOUNDED, "healed")
    recover_combatant(table, who, DEFEAT_CONDITIONS)


def resolve_fighting_on(table: Table[ScarikState], who: str) -> None:
    """Ask `who`, who starts a round below the threshold, to take aggravation or be unconscious."""
    apply_low_hp_conditions(table, who, None)
    if table.state[who].defeated:
        return
    if not table.confirm(who, "fight on"):
        _apply_unconscious(table, who, "too few hit points", None)
        return
    before = table.state[who]
    inflict_aggravation(table, None, who, "aggravation", 1)
    if not table.state[who].defeated:
        _roll_consciousness(table, who, "fighting on", None, 0)
    check_surrender_triggers(table, before, None)


def trim_wounds(table: Table[ScarikState], who: str) -> None:
    """Cap wounds and aggravation at the missing hit points, reducing the oldest wounds first."""
    combatant = table.state[who]
    missing_hp = combatant.max_hp - combatant.hp
    aggravation = min(combatant.sheet.aggravation, missing_hp)
    wounds: list[int] = []
    for size in reversed(combatant.sheet.wounds):
        if remaining_size := min(size, missing_hp - aggravation - sum(wounds)):
            wounds.insert(0, remaining_size)
    change_stat(table, who, "wounds", tuple(wounds), "healed")
    change_stat(table, who, "aggravation", aggravation, "healed")


def _record_wound(table: Table[ScarikState], who: str, hp_before: int, cause: str) -> int:
    """Append the hit points lost since `hp_before` to the stat `wounds`, and return them."""
    combatant = table.state[who]
    if size := hp_before - combatant.hp:
        change_stat(table, who, "wounds", (*combatant.sheet.wounds, size), cause)
    return size


def _check_knockdown(
    table: Table[ScarikState],
    source: str | None,
    who: str,
    strike: StrikeParameters,
    rolled_damage: int,
) -> bool:
    """Apply any knockdown from `rolled_damage`, and return whether there was one."""
    target = table.state[who]
    threshold = target.sheet.knockdown or target.sheet.siz
    if rolled_damage < threshold or PRONE in target.conditions:
        return False
    mounted = is_mounted(target)
    if rolled_damage < 2 * threshold:
        modifiers = itemize_dex_or_horsemanship(target, mounted=mounted)
        modifiers["situation"] = strike.knockdown_bonus
        if roll_grade(table, who, "knockdown", modifiers) in PASSING_GRADES:
            return False
    gain_condition(table, who, PRONE, "knocked down")
    if mounted:
        gain_condition(table, who, UNHORSED, "knocked down")
        fall_damage = table.roll(who, "fall", "1d6", {"situation": strike.fall_bonus}).total
        deal_damage(table, source, who, "fall", fall_damage)
        _record_wound(table, who, target.hp, "fall")
    return True


@stage
def _roll_consciousness(
    table: Table[ScarikState], who: str, cause: str, by: str | None, bonus: int
) -> None:
    combatant = table.state[who]
    modifiers = filter_nonzero_modifiers(
        {"hit points": combatant.hp, INSPIRED: get_inspiration_bonus(combatant), "situation": bonus}
    )
    limit = sum(modifiers.values())
    passed = table.roll(who, "consciousness", "1d20").total <= limit
    verdict = f"holds on, at or under {limit}" if passed else f"passes out, over {limit}"
    table.emit(Checked(who, "consciousness", passed, verdict, modifiers))
    if not passed:
        _apply_unconscious(table, who, cause, by)


def _apply_unconscious(table: Table[ScarikState], who: str, cause: str, by: str | None) -> None:
    lose_condition(table, who, FIGHTING_ON, UNCONSCIOUS)
    defeat_combatant(table, who, UNCONSCIOUS, cause, by)
