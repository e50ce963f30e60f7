"""Movement and range. Positions are on one axis, in yards."""

from ....common.errors import Refused
from ....common.name_matching import format_count, format_list
from ....events.vocabulary import Moved
from ...actions import Intention
from ...outcomes import gain_condition, lose_condition
from ...table import Table
from ..conditions import PRONE, UNHORSED
from ..events import Placed
from ..state import ScarikState, get_position, list_engaged_foes, measure_yards
from .parameters import ShootParameters

_FEET_PER_YARD = 3


def validate_not_engaged(state: ScarikState, intention: Intention) -> None:
    if foe_names := list_engaged_foes(state, state[intention.actor]):
        reason = f"they are in melee with {format_list(foe_names)}, and must evade first"
        raise intention.refusal(reason, "actor_engaged", foes=foe_names)


def create_distance_error(
    intention: Intention, target: str, distance: int, limit: int, detail: str = ""
) -> Refused:
    """Return the error for a `target` who is `distance` yards away, beyond `limit`."""
    reason = f"{target} is {format_count(distance, 'yard')} away{detail}"
    return intention.refusal(reason, "out_of_reach", distance=distance, reach=limit)


def get_shot_range(state: ScarikState, shot: ShootParameters) -> int:
    if shot.yards is not None:
        return shot.yards
    return measure_yards(state[shot.actor], state[shot.target])


def approach_target(
    table: Table[ScarikState], who: str, target: str, max_yards: int, movement_mode: str
) -> None:
    origin, destination = get_position(table.state[who]), get_position(table.state[target])
    if offset := max(-max_yards, min(max_yards, destination - origin)):
        table.emit(Moved(who, movement_mode, abs(offset) * _FEET_PER_YARD))
        table.emit(Placed(who, origin + offset, target, abs(destination - origin - offset)))


def end_prone(table: Table[ScarikState], who: str) -> None:
    """End `prone`, which leaves a rider `unhorsed`."""
    combatant = table.state[who]
    if PRONE in combatant.conditions:
        lose_condition(table, who, PRONE, "rising")
        if combatant.sheet.mount:
            gain_condition(table, who, UNHORSED, "fallen")
