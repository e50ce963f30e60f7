"""The `shoot` and `dodge` actions."""

from ....common.errors import Refused
from ...actions import check_opponent
from ...outcomes import change_stat
from ...table import Table
from ..conditions import DISARMED, PRONE
from ..mechanics.movement import (
    approach_target,
    create_distance_error,
    get_shot_range,
    validate_not_engaged,
)
from ..mechanics.parameters import DodgeParameters, ShootParameters
from ..sheet import get_move_rate
from ..state import ScarikState, get_weapon, is_mounted, list_engaged_foes


def find_shot_error(state: ScarikState, shot: ShootParameters) -> Refused | None:
    """Return the error if the weapon in hand cannot make `shot`."""
    shooter = state[shot.actor]
    weapon, yards = get_weapon(state, shooter.sheet.weapon), get_shot_range(state, shot)
    if not weapon.is_missile or DISARMED in shooter.conditions:
        reason = "they have no bow or thrown weapon in hand, and must rearm first"
        return shot.refusal(reason, "no_missile_weapon")
    if shooter.sheet.ammunition.get(weapon.name) == 0:
        reason = f"they have no {weapon.name} ammunition left"
        return shot.refusal(reason, "no_ammunition", ammunition=weapon.name)
    if yards > weapon.range:
        detail = f", and the range of a {weapon.name} is {weapon.range}"
        return create_distance_error(shot, shot.target, yards, weapon.range, detail)
    limit = state.settings.single_target
    if yards > limit and not (shot.massed or state[shot.target].sheet.massed):
        detail = f"; only a massed formation is a target beyond {limit}"
        return create_distance_error(shot, shot.target, yards, limit, detail)
    return None


def validate_shoot(state: ScarikState, shot: ShootParameters) -> None:
    check_opponent(state, shot, shot.target)
    if error := find_shot_error(state, shot):
        raise error
    validate_not_engaged(state, shot)


def resolve_shoot(table: Table[ScarikState], shot: ShootParameters) -> None:
    """Shoot or throw the weapon in hand. Only a dodge or a charge opposes it."""
    sheet = table.state[shot.actor].sheet
    if shot_count := sheet.ammunition.get(sheet.weapon):
        change_stat(table, shot.actor, f"ammunition.{sheet.weapon}", shot_count - 1, shot.action)


def validate_dodge(state: ScarikState, dodge: DodgeParameters) -> None:
    if is_mounted(state[dodge.actor]):
        raise dodge.refusal("a rider can oppose a shot only by charging", "actor_mounted")
    if dodge.target is not None:
        check_opponent(state, dodge, dodge.target)


def resolve_dodge(table: Table[ScarikState], dodge: DodgeParameters) -> None:
    """On foot, oppose shots with DEX, and close on the target at no more than Move."""
    actor = table.state[dodge.actor]
    can_move = PRONE not in actor.conditions and not list_engaged_foes(table.state, actor)
    if dodge.target is not None and can_move:
        approach_target(table, dodge.actor, dodge.target, get_move_rate(actor.sheet), "dodging")
