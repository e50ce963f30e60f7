"""The actions that roll a melee weapon. Their rolls are in `mechanics.exchange`."""

from msgspec.structs import replace

from ...actions import check_opponent, validate_actor_prone
from ...table import Table
from ..mechanics.gear import equip_weapon, must_rearm, select_weapon, validate_weapon
from ..mechanics.movement import (
    approach_target,
    create_distance_error,
    end_prone,
    validate_not_engaged,
)
from ..mechanics.parameters import (
    MAX_FOES,
    ChargeParameters,
    MeleeWeaponParameters,
    RearmParameters,
    RiseParameters,
    SplitParameters,
    list_named_foes,
)
from ..mechanics.rolls import itemize_weapon_skill
from ..state import ScarikState, is_mounted, measure_yards


def validate_melee(state: ScarikState, intention: MeleeWeaponParameters) -> None:
    validate_weapon(state, intention)
    for name in list_named_foes(intention):
        check_opponent(state, intention, name)
        yards = measure_yards(state[intention.actor], state[name])
        # A rider within charge range is a legal target, since they may charge this round.
        if yards and not (is_mounted(state[name]) and yards <= state.settings.ride):
            raise create_distance_error(intention, name, yards, 0, "; close on them first")


def validate_split_melee(state: ScarikState, intention: SplitParameters) -> None:
    """Validate `attack` or `defend`, which can split the skill."""
    validate_melee(state, intention)
    if not intention.also and not intention.split:
        return
    foe_names = list_named_foes(intention)
    if not foe_names:
        raise intention.refusal("also and split need a target", "missing_target")
    if len(foe_names) > MAX_FOES:
        reason = f"a skill splits among at most {MAX_FOES} foes, got {len(foe_names)}"
        raise intention.refusal(reason, "too_many_targets", limit=MAX_FOES)
    if len(dict.fromkeys(foe_names)) < len(foe_names):
        raise intention.refusal("a foe is named twice", "duplicate_target")
    if not (shares := intention.split):
        return
    if len(shares) != len(foe_names):
        reason = f"split needs one share for each foe: expected {len(foe_names)}, got {len(shares)}"
        raise intention.refusal(
            reason, "wrong_share_count", expected=len(foe_names), actual=len(shares)
        )
    weapon = select_weapon(state, intention)
    skill = sum(itemize_weapon_skill(state[intention.actor], weapon.name).values())
    if sum(shares) != skill:
        reason = f"the shares add up to {sum(shares)}, and the skill is {skill}"
        raise intention.refusal(reason, "wrong_share_total", expected=skill, actual=sum(shares))


def rebalance_split(state: ScarikState, intention: SplitParameters) -> SplitParameters:
    """Return `intention` with an even split among those of its foes who are still active."""
    active_names = [combatant.name for combatant in state.get_active_combatants()]
    foe_names = [name for name in list_named_foes(intention) if name in active_names]
    target, *also = foe_names or [intention.target]
    return replace(intention, target=target, also=tuple(also), split=())


def resolve_melee(table: Table[ScarikState], intention: MeleeWeaponParameters) -> None:
    """End `prone` and equip the weapon. The stance keeps the penalties for this round."""
    end_prone(table, intention.actor)
    equip_weapon(table, intention.actor, select_weapon(table.state, intention))


def validate_charge(state: ScarikState, charge: ChargeParameters) -> None:
    check_opponent(state, charge, charge.target)
    validate_weapon(state, charge)
    rider, max_yards = state[charge.actor], state.settings.ride
    if not is_mounted(rider):
        raise charge.refusal("only a rider can charge", "not_mounted")
    validate_not_engaged(state, charge)
    if (yards := measure_yards(rider, state[charge.target])) > max_yards:
        detail = f", and a charge covers {max_yards}"
        raise create_distance_error(charge, charge.target, yards, max_yards, detail)


def resolve_charge(table: Table[ScarikState], charge: ChargeParameters) -> None:
    """Ride at a foe, for +1 damage for each mount die. A lance adds +5 and the mount's dice."""
    resolve_melee(table, charge)
    approach_target(table, charge.actor, charge.target, table.state.settings.ride, "charging")


def validate_rise(state: ScarikState, rise: RiseParameters) -> None:
    validate_actor_prone(state, rise)
    validate_weapon(state, rise)


def validate_rearm(state: ScarikState, rearm: RearmParameters) -> None:
    validate_weapon(state, rearm)
    if not must_rearm(state[rearm.actor], select_weapon(state, rearm)):
        reason = "they have nothing to pick up; name a spare with weapon="
        raise rearm.refusal(reason, "nothing_dropped")
