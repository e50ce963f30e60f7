"""Combatants on a map: distance, reach, sight, walking and pushing.

Positions are optional. For a combatant without one, every geometric check passes, and distances
come from the intention.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, ClassVar

from msgspec import Meta, Struct
from msgspec.structs import replace

from ...events.vocabulary import Moved, Obstructed, Square
from ..actions import Intention, NonNegativeInt, Who, about
from ..contract import Ruleset
from ..state import Combatant, Record, State
from ..table import Table
from .declared_rounds import list_known_foes
from .geometry import (
    SQUARE_FEET,
    Terrain,
    find_square_behind,
    has_line_of_sight,
    is_within_reach,
    measure_distance,
)
from .grid_search import Path, PathStep, create_path_step
from .pathfinding import ProvokedFoes, truncate_path

# The cost of a search grows with these, so they are bounded.
Speed = Annotated[int, Meta(ge=0, le=1_000)]
Reach = Annotated[int, Meta(ge=SQUARE_FEET, le=100)]


class MapSettings(Record, frozen=True, kw_only=True):
    always_ignores_hidden_foes: ClassVar[bool] = False
    """Whether every side plans its moves without hidden foes. Otherwise only a player's does."""

    map: Annotated[Terrain, about("the blocked and difficult squares")] = Terrain()


class OnBattlefield[S: State](Ruleset[S]):
    """Mix this in before a round structure. The settings must extend `MapSettings`."""

    has_grid = True

    def get_carried_settings(self, state: S) -> dict[str, Any]:
        return {k: value for k, value in super().get_carried_settings(state).items() if k != "map"}

    def get_terrain(self, state: S) -> Mapping[str, Sequence[Square]]:
        terrain = get_terrain(state)
        return {"blocked": terrain.blocked, "difficult": terrain.difficult}


class Move(Intention, frozen=True, kw_only=True):
    preposition = "to"

    target: Annotated[Who | None, about("go towards them, until they are in reach")] = None
    to: Annotated[Square | None, about("go to this square", player=True)] = None
    feet: Annotated[NonNegativeInt | None, about("go at most this far", player=True)] = None


class Route(Struct, frozen=True):
    """`path` is empty without positions. The `passable` combatants do not stop the mover."""

    feet: int
    path: Path = ()
    passable: tuple[str, ...] = ()


def create_route(path: Sequence[PathStep]) -> Route:
    return Route(path[-1].feet if path else 0, tuple(path))


# Distance, reach and sight


def get_terrain(state: State) -> Terrain:
    return state.settings.map


def measure_feet(state: State, who: str, target: str) -> int | None:
    start, end = state[who].at, state[target].at
    return measure_distance(start, end) if start and end else None


def sort_foes_by_distance[C: Combatant](state: State[C], who: str) -> list[C]:
    """Return the active foes, nearest first. One without a position counts as nearest."""
    return sorted(state.get_foes(who), key=lambda foe: measure_feet(state, who, foe.name) or 0)


def is_in_reach(state: State, who: str, target: str, reach: int = SQUARE_FEET) -> bool:
    """Return whether `target` is within `reach` feet of `who`, and in line of sight."""
    return can_touch(state, who, state[target].at, reach)


def can_touch(state: State, who: str, square: Square | None, reach: int = SQUARE_FEET) -> bool:
    """Return whether `square` is within `reach` feet of `who`, and in line of sight."""
    start = state[who].at
    if not (start and square):
        return True
    return is_within_reach(start, square, reach) and has_line_of_sight(
        start, square, get_terrain(state)
    )


def validate_sight(state: State, intention: Intention, target: str) -> None:
    start, end = state[intention.actor].at, state[target].at
    if start and end and not has_line_of_sight(start, end, get_terrain(state)):
        raise intention.refusal(f"there is no line of sight to {target}", "no_line_of_sight")


def validate_reach(state: State, intention: Intention, target: str, reach: int) -> None:
    """Refuse a `target` who is beyond `reach` feet, or out of sight."""
    validate_sight(state, intention, target)
    if not is_in_reach(state, intention.actor, target, reach):
        distance = measure_feet(state, intention.actor, target)
        reason = f"{target} is {distance} feet away, and it reaches {reach}"
        raise intention.refusal(reason, "out_of_reach", distance=distance, reach=reach)


def find_obstacle(state: State, square: Square, *, ignoring: Sequence[str] = ()) -> str | None:
    """Return what occupies `square`, such as "Ox" or "the blocked square 2,0"."""
    if square in get_terrain(state).blocked_set:
        return f"the blocked square {square[0]},{square[1]}"
    occupants = (c.name for c in state.get_active_combatants() if c.at == square)
    return next((name for name in occupants if name not in ignoring), None)


# Hidden foes


def remove_hidden_foes[S: State](state: S, who: str, target: str | None = None) -> S:
    """Return the state in which `who` plans a move, so that no refusal or detour locates a foe.

    A hidden `target` stays, since the command names it.
    """
    hidden_names = {foe.name for foe in _list_hidden_foes(state, who)} - {target}
    if not hidden_names:
        return state
    known = {name: state[name] for name in state.combatants if name not in hidden_names}
    return replace(state, combatants=known)


def exclude_hidden_foes(state: State, provoked_foes: ProvokedFoes) -> ProvokedFoes:
    """A path that avoided a hidden foe's attack would disclose their position."""
    return lambda leaving, entering: (
        name for name in provoked_foes(leaving, entering) if not state[name].hidden
    )


def truncate_at_hidden_foe(state: State, who: str, route: Route) -> Route:
    """Return `route` up to the last free square before a hidden foe's, or else `route` itself."""
    squares = {foe.at for foe in _list_hidden_foes(state, who) if foe.name not in route.passable}
    for index, step in enumerate(route.path if squares else ()):
        if step.square in squares:
            occupied = [c.at for c in state.get_active_combatants() if c.at and c.name != who]
            return create_route(truncate_path(route.path[:index], route.feet, occupied))
    return route


def _list_hidden_foes(state: State, who: str) -> list[Combatant]:
    """Return the foes that `who` does not plan around."""
    hidden_foes = [foe for foe in state.get_foes(who) if foe.hidden]
    if not hidden_foes or state.settings.always_ignores_hidden_foes:
        return hidden_foes
    known_foes = list_known_foes(state, who)
    return [foe for foe in hidden_foes if foe not in known_foes]


# Walking and pushing


def walk_route(
    table: Table[Any],
    who: str,
    route: Route,
    how: str,
    interruption: Callable[[Square, Square], Callable[[], bool] | None] | None = None,
) -> int:
    """Move `who` along `route`, and return the feet covered. It stops short of a hidden foe.

    `interruption(leaving, entering)` may return a callback to run before that step, such as an
    attack of opportunity. The callback returns whether the walk continues.
    """
    if not route.path:
        table.emit(Moved(who, how, route.feet))
        return route.feet
    walkable = truncate_at_hidden_foe(table.state, who, route)
    emitted_feet = 0
    current = PathStep(table.state[who].at, 0, False)
    for step in walkable.path:
        if interruption and (callback := interruption(current.square, step.square)):
            if current.feet > emitted_feet:
                table.emit(Moved(who, how, current.feet - emitted_feet, current.square))
                emitted_feet = current.feet
            if not callback():
                return emitted_feet
        current = step
    table.emit(Moved(who, how, current.feet - emitted_feet, current.square))
    if walkable is not route:
        table.emit(Obstructed(who))
    return current.feet


def plan_push(state: State, who: str, pusher: str, feet: int) -> Route:
    """Return the route straight away from `pusher`, up to `feet` or the first obstacle."""
    start, origin = state[who].at, state[pusher].at
    if not (start and origin):
        return Route(feet)
    if not (behind := find_square_behind(start, origin)):
        return Route(0)
    return plan_slide(state, start, (behind[0] - start[0], behind[1] - start[1]), feet)


def push_combatant(table: Table[Any], who: str, pusher: str, feet: int, how: str) -> Route:
    """Move `who` along the route of `plan_push`, and return it."""
    route = plan_push(table.state, who, pusher, feet)
    if route.feet:
        walk_route(table, who, route, how)
    return route


def plan_slide(
    state: State, start: Square, heading: Square, feet: int, ignoring: Sequence[str] = ()
) -> Route:
    """Return the route along the unit offset `heading`, up to `feet` or the first obstacle."""
    path: list[PathStep] = []
    square = start
    while True:
        next_square = square[0] + heading[0], square[1] + heading[1]
        if (
            measure_distance(start, next_square) > feet
            or not get_terrain(state).allows_step(square, next_square)
            or find_obstacle(state, next_square, ignoring=ignoring)
        ):
            return create_route(path)
        path.append(create_path_step(start, next_square))
        square = next_square
