"""One exchange between two combatants: the rolls, the winner and the damage."""

from msgspec import Struct

from ....events.vocabulary import Attacked, AttackOutcome, Modifiers
from ...outcomes import filter_nonzero_modifiers
from ...table import Table, stage
from ..events import DamageDiceCounted
from ..sheet import get_damage_dice
from ..state import ScarikState
from .gear import apply_fumble, break_weapon, disarm_combatant
from .modifiers import itemize_exchange_skill
from .parameters import ChargeParameters, StrikeParameters
from .rolls import CheckResult, roll_check
from .stances import Stance
from .wounds import inflict_wound

SWORD_TIE_CAUSE = "a tie against a sword"

_CRITICAL_DICE = 4
_NO_OPPOSITION = CheckResult(0, "failure")


class ExchangeResult(Struct, frozen=True, gc=False):
    """The result for one side. `is_glancing` means two criticals on different faces."""

    outcome: AttackOutcome
    meets_shield: bool = False
    is_tie: bool = False
    is_glancing: bool = False

    @property
    def is_hit(self) -> bool:
        return self.outcome in ("hit", "critical")


def resolve_exchange(
    table: Table[ScarikState], first: Stance, second: Stance, *, is_last_in_preview: bool = False
) -> Stance | None:
    """Resolve an opposed roll and its consequences, and return the winner, if any.

    `is_last_in_preview` is for `odds`: no later rule reads the wounds of this exchange.
    """
    first_result, second_result = _roll_opposed(table, first, second)
    sides = ((first, second, first_result), (second, first, second_result))
    is_isolated = is_last_in_preview and first_result.is_tie
    apply_result = _apply_result_in_isolation if is_isolated else _apply_result
    for actor, foe, result in sides:
        apply_result(table, actor, foe, result)
    for actor, foe, result in sides:
        if result.outcome == "fumble" and actor.rolls_weapon:
            apply_fumble(table, actor.name, actor.weapon)
        elif result.is_tie and _is_disarmed_by_tie(actor, foe):
            disarm_combatant(table, actor.name, SWORD_TIE_CAUSE)
    winners = [actor for actor, _, result in sides if result.is_hit]
    return winners[0] if len(winners) == 1 else None


def resolve_unopposed_strike(table: Table[ScarikState], actor: Stance, foe: Stance) -> bool:
    """Resolve the strike of `actor` on `foe`, and return whether it hit."""
    result = _roll_unopposed(table, actor, foe)
    _apply_result(table, actor, foe, result)
    if result.outcome == "fumble":
        apply_fumble(table, actor.name, actor.weapon)
    return result.is_hit


@stage
def _roll_opposed(
    table: Table[ScarikState], first: Stance, second: Stance
) -> tuple[ExchangeResult, ExchangeResult]:
    def roll_side(table: Table[ScarikState], who: str) -> CheckResult:
        actor, foe = (first, second) if who == first.name else (second, first)
        return _roll_skill(table, actor, foe, is_opposed=True)

    first_check, second_check = table.run_concurrently(
        roll_side, (first.name, second.name)
    ).values()
    return _compare_checks(first_check, second_check), _compare_checks(second_check, first_check)


@stage
def _roll_unopposed(table: Table[ScarikState], actor: Stance, foe: Stance) -> ExchangeResult:
    return _compare_checks(_roll_skill(table, actor, foe, is_opposed=False), _NO_OPPOSITION)


def _roll_skill(
    table: Table[ScarikState], actor: Stance, foe: Stance, *, is_opposed: bool
) -> CheckResult:
    modifiers = itemize_exchange_skill(actor, foe, is_opposed=is_opposed)
    skill_name = next(iter(modifiers))
    purpose = f"{skill_name} against {foe.name}" if len(actor.opponents) > 1 else skill_name
    return roll_check(table, actor.name, purpose, modifiers)


def _compare_checks(check: CheckResult, foe_check: CheckResult) -> ExchangeResult:
    if not check.score:
        return ExchangeResult("fumble" if check.grade == "fumble" else "miss")
    if check.score < foe_check.score:
        return ExchangeResult("blocked")
    if check.score > foe_check.score:
        outcome = "critical" if check.grade == "critical" else "hit"
        return ExchangeResult(outcome, meets_shield=foe_check.score > 0)
    if check.grade == "critical" and check.face != foe_check.face:
        return ExchangeResult("hit", is_glancing=True)
    return ExchangeResult("hit", meets_shield=True, is_tie=True)


def _is_disarmed_by_tie(actor: Stance, foe: Stance) -> bool:
    can_be_disarmed = actor.rolls_weapon and actor.weapon.kind not in ("sword", "thrown")
    return can_be_disarmed and foe.rolls_weapon and foe.weapon.kind == "sword"


def _apply_result(
    table: Table[ScarikState], actor: Stance, foe: Stance, result: ExchangeResult
) -> None:
    """Damage `foe` if the roll of `actor` was a strike that hit, or a tied critical."""
    if isinstance(intention := actor.intention, StrikeParameters):
        table.emit(Attacked(actor.name, foe.name, intention.action, result.outcome))
        if result.is_hit:
            _apply_hit(table, actor, foe, intention, result)
    elif result.is_glancing and intention:
        strike = StrikeParameters(actor=actor.name, action=intention.action, target=foe.name)
        _apply_hit(table, actor, foe, strike, result)


@stage
def _apply_result_in_isolation(
    table: Table[ScarikState], actor: Stance, foe: Stance, result: ExchangeResult
) -> None:
    """Apply `result` and restore the state, so that `odds` does not multiply a tie's two hits."""
    initial_state = table.state
    _apply_result(table, actor, foe, result)
    table.state = initial_state


@stage
def _apply_hit(
    table: Table[ScarikState],
    actor: Stance,
    foe: Stance,
    strike: StrikeParameters,
    result: ExchangeResult,
) -> None:
    armour = {"magic armour": -foe.combatant.sheet.magic_armour}
    if result.is_glancing:
        rolled = table.roll(actor.name, "tied criticals", "1d6", {"situation": strike.damage_bonus})
        inflict_wound(table, actor.name, foe.name, strike, rolled.total, armour)
        return
    damage = _roll_damage(table, actor, strike, is_critical=result.outcome == "critical")
    armour = {"armour": -foe.combatant.sheet.armour, **armour}
    if result.meets_shield and foe.has_shield:
        armour |= _resolve_shield(table, actor, strike)
    inflict_wound(table, actor.name, foe.name, strike, damage, armour)
    if actor.is_lance_charge and damage % 2:
        break_weapon(table, actor.name, actor.weapon, "odd damage")


def _roll_damage(
    table: Table[ScarikState], actor: Stance, strike: StrikeParameters, *, is_critical: bool
) -> int:
    weapon, sheet = actor.weapon, actor.combatant.sheet
    dice = {weapon.name: weapon.dice} if weapon.dice else {"own": get_damage_dice(sheet)}
    if actor.is_lance_charge and actor.mount_dice > sum(dice.values()):
        dice = {"mount": actor.mount_dice}
    dice[weapon.name] = dice.get(weapon.name, 0) + weapon.extra_dice
    dice["two-handed"] = int(weapon.two_handed and not weapon.is_missile)
    dice["minimum"] = max(0, 1 - sum(dice.values()))
    dice["critical"] = _CRITICAL_DICE * is_critical
    dice_count, dice_by_source = sum(dice.values()), filter_nonzero_modifiers(dice)
    if len(dice_by_source) > 1 or "mount" in dice_by_source:
        table.emit(DamageDiceCounted(actor.name, dice_count, dice_by_source))
    bonuses = {
        weapon.name: weapon.plus,
        "charge": actor.mount_dice if isinstance(strike, ChargeParameters) else 0,
        "situation": strike.damage_bonus,
    }
    return table.roll(actor.name, "damage", f"{dice_count}d6", bonuses).total


def _resolve_shield(
    table: Table[ScarikState], actor: Stance, strike: StrikeParameters
) -> Modifiers:
    """Return the shield's damage modifier, less the roll of an axe."""
    shield_points = table.state.settings.shield
    if actor.weapon.kind != "axe":
        return {"shield": -shield_points}
    rolled = table.roll(actor.name, "axe against shield", "1d6", {"situation": strike.axe_bonus})
    # One entry, because `deal_damage` counts a positive modifier as part of the roll.
    return {"shield after the axe": -max(0, shield_points - max(0, rolled.total))}
