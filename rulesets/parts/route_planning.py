"""Turns a `Move` into a `Route`, or refuses it. Hidden foes affect neither."""

from collections.abc import Iterable
from functools import lru_cache

from ...events.vocabulary import Square
from ..state import Combatant, State
from .battlefield import (
    Move,
    Route,
    create_route,
    exclude_hidden_foes,
    find_obstacle,
    get_terrain,
    remove_hidden_foes,
)
from .geometry import SQUARE_FEET
from .grid_search import Mover
from .pathfinding import (
    ProvokedFoes,
    find_path,
    find_retreat_path,
    find_safest_prefix,
    truncate_path,
)

# A move is planned once to validate it and again to resolve it, and simulations repeat openings.
_find_cached_path = lru_cache(maxsize=1024)(find_path)


def plan_route(
    state: State,
    move: Move,
    budget: int,
    reach: int = SQUARE_FEET,
    *,
    odd_diagonal: bool = False,
    past_allies: bool = True,
    provoked_foes: ProvokedFoes | None = None,
) -> Route:
    """Return the route of `move` within `budget` feet.

    It goes as far as possible towards `move.target`, but it must reach `move.to`. A tie between
    equally short paths goes to the one with the fewest `provoked_foes` who are not hidden.
    """
    budget = _get_requested_feet(move, budget)
    provoked_foes = provoked_foes and exclude_hidden_foes(state, provoked_foes)
    state = remove_hidden_foes(state, move.actor, move.target)
    start = state[move.actor].at
    goal = state[move.target].at if move.target else move.to
    if start is None and move.to:
        raise move.refusal("they have no square; give feet=N", "no_position")
    if start is None or (move.target and goal is None):
        return Route(budget)
    if goal is None:
        raise move.refusal("say where to: a combatant, or to=X,Y", "missing_destination")
    if move.to and (obstacle := find_obstacle(state, move.to, ignoring=[move.actor])):
        raise move.refusal(f"the way ends at {obstacle}", "destination_blocked", obstacle=obstacle)
    enemies = _list_squares(state.get_foes(move.actor))
    allies = _list_squares(state.get_allies(move.actor))
    if not past_allies:
        enemies, allies = enemies + allies, ()
    reach = reach if move.target else 0
    mover = Mover(start, get_terrain(state), budget, enemies, allies, odd_diagonal)
    shortest = _find_cached_path(mover, goal, reach)
    if shortest is None:
        raise move.refusal("there is no way through", "no_path")
    if not shortest:
        if move.to:
            raise move.refusal("they are already there", "already_at_destination")
        raise move.refusal("they are already in reach", "already_in_reach")
    path = truncate_path(shortest, budget, allies)
    if not path or (move.to and path[-1].square != move.to):
        distance = shortest[-1].feet if move.target or shortest[-1].square == goal else None
        length = "very long" if distance is None else f"{distance} feet"
        reason = f"the way is {length}, and they can move {budget}"
        raise move.refusal(reason, "too_far", distance=distance, limit=budget)
    if provoked_foes:
        path = find_safest_prefix(mover, goal, reach, shortest, provoked_foes)
    return create_route(path)


def plan_retreat(
    state: State,
    move: Move,
    budget: int,
    *,
    odd_diagonal: bool = False,
    provoked_foes: ProvokedFoes | None = None,
) -> Route:
    """Like `plan_route`, but go as far as possible from `move.target`, or else from all foes."""
    start = state[move.actor].at
    enemies = _list_squares(remove_hidden_foes(state, move.actor, move.target).get_foes(move.actor))
    threats = _list_squares([state[move.target]]) if move.target else enemies
    if start is None or move.to or not threats:
        return plan_route(
            state, move, budget, odd_diagonal=odd_diagonal, provoked_foes=provoked_foes
        )
    budget, allies = _get_requested_feet(move, budget), _list_squares(state.get_allies(move.actor))
    mover = Mover(start, get_terrain(state), budget, enemies, allies, odd_diagonal)
    provoked_foes = provoked_foes and exclude_hidden_foes(state, provoked_foes)
    if not (path := find_retreat_path(mover, threats, provoked_foes)):
        raise move.refusal("they can get no further away", "no_retreat")
    return create_route(path)


def shorten_route(state: State, who: str, route: Route, feet: int) -> Route:
    """Return the longest prefix of `route` within `feet` that does not end on an ally of `who`."""
    if not route.path:
        return Route(min(route.feet, feet))
    return create_route(truncate_path(route.path, feet, _list_squares(state.get_allies(who))))


def validate_single_destination(move: Move) -> None:
    if move.target and move.to:
        raise move.refusal("give either a target or to=X,Y, not both", "conflicting_parameters")


def _get_requested_feet(move: Move, budget: int) -> int:
    """Return the limit of `move` in feet. Refuse one that contradicts itself or `budget`."""
    if move.feet is not None and move.feet > budget:
        reason = f"{move.feet} feet is more than the {budget} they can move"
        raise move.refusal(reason, "too_far", distance=move.feet, limit=budget)
    validate_single_destination(move)
    if move.target == move.actor:
        raise move.refusal("nobody can be their own target", "target_is_actor")
    return budget if move.feet is None else move.feet


def _list_squares(combatants: Iterable[Combatant]) -> tuple[Square, ...]:
    return tuple([combatant.at for combatant in combatants if combatant.at])
