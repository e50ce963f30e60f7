"""Straight moves on a battlefield: an unobstructed run at a target, and the shift of a group."""

from collections.abc import Collection, Sequence

from ...common.errors import Refused
from ...events.vocabulary import Square
from ..actions import Intention
from ..state import State
from .battlefield import (
    Route,
    can_touch,
    exclude_hidden_foes,
    find_obstacle,
    get_terrain,
    plan_slide,
    remove_hidden_foes,
    validate_sight,
)
from .geometry import (
    SQUARE_FEET,
    find_closest_in_reach,
    list_crossed_squares,
    list_straight_steps,
    measure_distance,
)
from .grid_search import Path, create_path_step
from .pathfinding import ProvokedFoes, count_provoked_foes

# As the map is drawn: x grows to the east, and y to the south.
COMPASS: dict[str, Square] = {
    "north": (0, -1),
    "east": (1, 0),
    "south": (0, 1),
    "west": (-1, 0),
    "north-east": (1, -1),
    "south-east": (1, 1),
    "south-west": (-1, 1),
    "north-west": (-1, -1),
}
ANY_DIRECTION = "any way"


def plan_straight_run(
    state: State,
    intention: Intention,
    target: str,
    reach: int,
    max_feet: int,
    passable: Collection[str] = (),
    *,
    provoked_foes: ProvokedFoes | None = None,
) -> Route | None:
    """Return the unobstructed run to the closest square that has `target` in `reach`.

    It is None without positions. It may cross the `passable` combatants, but not end on one.
    `provoked_foes` breaks a tie between equally close squares, as in `plan_route`. Hidden foes are
    ignored, so check that `walk_route` covers the whole route before attacking.
    """
    actor = intention.actor
    start, goal = state[actor].at, state[target].at
    if not (start and goal):
        return None
    ends = find_closest_in_reach(start, goal, reach)
    if (feet := measure_distance(start, ends[0])) > max_feet:
        reason = f"it is {feet} feet, and they can cover {max_feet}"
        raise intention.refusal(reason, "too_far", distance=feet, limit=max_feet)
    validate_sight(state, intention, target)
    paths = {
        end: tuple(create_path_step(start, square) for square in list_straight_steps(start, end))
        for end in ends
    }
    foe_counts = dict.fromkeys(ends, 0)
    if provoked_foes and len(ends) > 1:
        visible_foes = exclude_hidden_foes(state, provoked_foes)
        foe_counts = {end: count_provoked_foes(start, paths[end], visible_foes) for end in ends}
    known_state = remove_hidden_foes(state, actor, target)
    errors: dict[Square, Refused] = {}
    for end in sorted(ends, key=foe_counts.__getitem__):
        if not can_touch(state, target, end, reach):
            reason = f"there is no line of sight from {end[0]},{end[1]}"
            errors[end] = intention.refusal(reason, "no_line_of_sight")
        elif end != start and (obstacle := find_obstacle(known_state, end)):
            reason = f"the closest square to attack from is taken by {obstacle}"
            errors[end] = intention.refusal(reason, "destination_blocked", obstacle=obstacle)
        elif obstacle := _find_crossed_obstacle(known_state, start, end, [actor, *passable]):
            reason = f"the path crosses {obstacle}"
            errors[end] = intention.refusal(reason, "path_blocked", obstacle=obstacle)
        else:
            return Route(feet, paths[end], tuple(who for who in passable if state[who].at != end))
    raise errors[ends[0]]


def plan_shifts(state: State, group: Sequence[str], feet: int) -> dict[str, dict[str, Route]]:
    """Return, for each direction in which `group` can move together up to `feet`, their routes.

    A shift is measured in squares: each counts as 5 feet, on a diagonal too. A foe who is
    hidden from `group[0]` shortens the routes, possibly to 0 feet, but removes no direction.
    """
    squares = {who: square for who in group if (square := state[who].at)}
    if not squares:
        return {ANY_DIRECTION: dict.fromkeys(group, Route(feet))}
    square_count = feet // SQUARE_FEET

    def plan_paths(planning_state: State, heading: Square) -> dict[str, Path]:
        length = measure_distance((0, 0), (heading[0] * square_count, heading[1] * square_count))
        paths = {
            who: plan_slide(planning_state, square, heading, length, group).path
            for who, square in squares.items()
        }
        step_count = min(map(len, paths.values()))
        return {who: path[:step_count] for who, path in paths.items()}

    known_state = remove_hidden_foes(state, group[0])
    return {
        name: {who: _build_shift(path, group) for who, path in plan_paths(state, heading).items()}
        for name, heading in COMPASS.items()
        if all(plan_paths(known_state, heading).values())
    }


def _build_shift(path: Path, group: Sequence[str]) -> Route:
    steps = tuple(step._replace(feet=SQUARE_FEET * count) for count, step in enumerate(path, 1))
    return Route(SQUARE_FEET * len(steps), steps, tuple(group))


def _find_crossed_obstacle(
    state: State, start: Square, end: Square, ignoring: Sequence[str]
) -> str | None:
    difficult = get_terrain(state).difficult_set
    for square in list_crossed_squares(start, end):
        if obstacle := find_obstacle(state, square, ignoring=ignoring):
            return obstacle
        if square in difficult:
            return f"the difficult square {square[0]},{square[1]}"
    return None
