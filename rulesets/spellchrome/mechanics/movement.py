"""Following a route, on foot or mounted, and the straight run of a charge, bull rush or overrun."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated

from ....events.vocabulary import Remarked, Square
from ...actions import Intention, NonNegativeInt, about, validate_actor_standing
from ...parts.battlefield import Route, truncate_at_hidden_foe, walk_route
from ...parts.straight_moves import plan_straight_run
from ...table import stage
from ..state import SpellchromeState, SpellchromeTable
from .action_economy import ActionParameters, update_turn_budget
from .checks import roll_skill_test
from .opportunity import build_provoked_foes, provoke_foes

MIN_CHARGE_FEET = 10
DIRECT_MOUNT_DC = 15

RunFeet = Annotated[
    NonNegativeInt | None, about("without positions: how far they run", player=True)
]
RideBonus = Annotated[int, about("added to an unskilled rider's check")]


def validate_no_step_taken(state: SpellchromeState, intention: Intention) -> None:
    if state.turn_budget.stepped:
        raise intention.refusal("they have taken a 5-foot step this turn", "already_stepped")


def validate_mount_movement(
    state: SpellchromeState, intention: ActionParameters, route: Route
) -> None:
    """Refuse a second move by a mount that has attacked this turn."""
    mount, budget = state[intention.actor].ridden_mount, state.turn_budget
    if not (mount and budget.mount_attacked):
        return
    if budget.moves or _is_mount_double_move(state, intention, route):
        reason = f"the {mount.name} has attacked, so it has one move this turn"
        raise intention.refusal(reason, "mount_already_attacked")


def direct_mount(table: SpellchromeTable, who: str, bonus: int) -> bool:
    """Return whether `who` can move. Only a rider without the mount's skill needs a check."""
    rider = table.state[who]
    if not (mount := rider.ridden_mount) or mount.skill in rider.sheet.skills:
        return True
    purpose = f"{mount.skill} check"
    if roll_skill_test(table, who, mount.skill, purpose=purpose, dc=DIRECT_MOUNT_DC, bonus=bonus):
        return True
    table.emit(Remarked(who, f"cannot direct the {mount.name}, and the action is lost"))
    return False


@stage
def follow_route(
    table: SpellchromeTable,
    intention: ActionParameters,
    route: Route,
    threats: Sequence[str],
    *,
    is_withdrawal: bool = False,
) -> bool:
    """Move the actor, and offer each foe at most one attack of opportunity.

    Return False if the actor is defeated on the way, or stops short of a hidden foe.
    """
    who, budget = intention.actor, table.state.turn_budget
    walkable_route = truncate_at_hidden_foe(table.state, who, route)
    if walkable_route.path:
        odd_diagonal = walkable_route.path[-1].odd_diagonal
    else:
        odd_diagonal = bool(route.path) and budget.odd_diagonal
    update_turn_budget(table, who, moves=budget.moves + 1, odd_diagonal=odd_diagonal)
    if not is_withdrawal and not provoke_foes(table, who, list(dict.fromkeys(threats))):
        return False
    list_provoked_foes = build_provoked_foes(table.state, who, is_withdrawal=is_withdrawal)
    provoked_names: set[str] = set()

    def get_interruption(origin: Square, destination: Square) -> Callable[[], bool] | None:
        foes = [foe for foe in list_provoked_foes(origin, destination) if foe not in provoked_names]
        provoked_names.update(foes)
        return partial(provoke_foes, table, who, foes) if foes else None

    walk_route(table, who, route, intention.action, get_interruption)
    if _is_mount_double_move(table.state, intention, walkable_route):
        update_turn_budget(table, who, moves=2)
    return walkable_route is route and not table.state[who].defeated


def plan_run(
    state: SpellchromeState,
    intention: ActionParameters,
    target: str,
    *,
    reach: int,
    feet: int | None,
    is_charge: bool,
) -> Route:
    """Return the straight route that brings `target` within `reach`, or raise `Refused`.

    A charge covers 10 feet to twice the actor's speed, and any other run at most their speed.
    """
    validate_actor_standing(state, intention)
    speed = state[intention.actor].current_speed
    min_feet, max_feet = (MIN_CHARGE_FEET, 2 * speed) if is_charge else (0, speed)
    helpless_names = [other.name for other in state.combatants.values() if other.is_helpless]
    provoked_foes = build_provoked_foes(state, intention.actor)
    route = plan_straight_run(
        state, intention, target, reach, max_feet, helpless_names, provoked_foes=provoked_foes
    )
    if route is None:
        route = Route(min_feet if feet is None else feet)
    elif feet not in (None, route.feet):
        reason = f"on the map it is {route.feet} feet, not {feet}"
        raise intention.refusal(reason, "distance_mismatch", distance=route.feet)
    if route.feet < min_feet:
        reason = f"a charge is at least {min_feet} feet, and this is {route.feet}"
        raise intention.refusal(reason, "too_close", distance=route.feet, limit=min_feet)
    if route.feet > max_feet:
        reason = f"it is {route.feet} feet, and they can cover {max_feet}"
        raise intention.refusal(reason, "too_far", distance=route.feet, limit=max_feet)
    if route.feet:
        validate_no_step_taken(state, intention)
    validate_mount_movement(state, intention, route)
    return route


def resolve_run(
    table: SpellchromeTable,
    intention: ActionParameters,
    route: Route,
    threats: Sequence[str],
    ride_bonus: int,
) -> bool:
    """Return whether the actor reaches the end of a route from `plan_run`, and can attack."""
    if not direct_mount(table, intention.actor, ride_bonus):
        return False
    return not route.feet or follow_route(table, intention, route, threats)


def _is_mount_double_move(
    state: SpellchromeState, intention: ActionParameters, route: Route
) -> bool:
    """Return whether a full-round action takes a mount further than its speed."""
    mount = state[intention.actor].ridden_mount
    exceeds_speed = mount is not None and route.feet > mount.speed
    return exceeds_speed and intention.get_cost(state) == "full-round"
