"""Paths on the grid: the shortest to a goal, the best retreat, and the safest among equals."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from heapq import heappop, heappush
from itertools import pairwise

from .geometry import (
    SQUARE_FEET,
    Square,
    count_half_squares,
    count_steps,
    find_closest_in_reach,
    has_line_of_sight,
    is_within_reach,
    list_squares_in_reach,
    measure_distance,
    measure_line_offset,
)
from .grid_search import (
    DIRECTIONS,
    MAX_SEARCH_SQUARES,
    GridSearch,
    Mover,
    Path,
    PathStep,
    create_step_with_cost,
    get_step_cost,
)

LOOKAHEAD_SQUARES = 100

type ProvokedFoes = Callable[[Square, Square], Iterable[str]]
"""Returns the foes who get an attack of opportunity for a step from one square to the next."""


def find_path(mover: Mover, goal: Square, reach: int = 0) -> Path | None:
    """Return the shortest path to a square that has `goal` in `reach` and in sight, or None.

    It may exceed the budget (see `truncate_path`). It ends early once its distance from the start
    exceeds the budget plus `LOOKAHEAD_SQUARES`; the remainder is assumed to be open ground.
    """
    search, start = GridSearch(mover), mover.start
    max_steps = mover.budget_feet // SQUARE_FEET + LOOKAHEAD_SQUARES

    def is_destination(square: Square) -> bool:
        return (
            is_within_reach(square, goal, reach)
            and (square == start or (square not in mover.allies and search.can_stand(square)))
            and has_line_of_sight(square, goal, mover.terrain)
        )

    def estimate_cost(square: Square) -> tuple[int, int, int]:
        remaining = _estimate_cost_to_reach(square, goal, reach)
        return remaining, count_steps(square, goal), measure_line_offset(start, goal, square)

    if count_steps(start, goal) <= max_steps:
        nearest = min(
            find_closest_in_reach(start, goal, reach),
            key=lambda square: count_half_squares(square[0] - start[0], square[1] - start[1]),
        )
        if is_destination(nearest) and (path := search.find_straight_path(nearest)) is not None:
            return path
    if search.are_enclosed(filter(is_destination, list_squares_in_reach(goal, reach))):
        return None
    for square in search.iterate_squares(estimate_cost):
        if is_destination(square) or count_steps(start, square) > max_steps:
            return search.build_path(square)
    return None


def find_retreat_path(
    mover: Mover, threats: Collection[Square], provoked_foes: ProvokedFoes | None = None
) -> Path:
    """Return the path within the budget that ends furthest from the nearest of `threats`.

    Ties go to the greatest total distance from `threats`, then the lowest cost, then the fewest
    `provoked_foes`, then the most direct line. It is empty if no square is better than the start.
    """
    if not threats:
        return ()
    search, start = GridSearch(mover), mover.start
    nearest = min(threats, key=lambda threat: (measure_distance(start, threat), threat))

    def score_square(square: Square) -> tuple[int, int, int, int]:
        distances = [measure_distance(square, threat) for threat in threats]
        offset = measure_line_offset(nearest, start, square)
        return min(distances), sum(distances), -search.costs[square], -offset

    reachable = search.iterate_squares(
        lambda square: (0, 0, measure_line_offset(nearest, start, square)), mover.budget_feet
    )
    scores = {
        square: score_square(square)
        for square in reachable
        if square == start or square not in mover.allies
    }
    best = max(scores, key=scores.__getitem__)
    path = search.build_path(best)
    if not (path and provoked_foes):
        return path
    ends = [square for square, score in scores.items() if score[:2] == scores[best][:2]]

    def estimate_cost(square: Square) -> tuple[int, int]:
        remaining = min(_estimate_cost_to_reach(square, end, 0) for end in ends)
        return remaining, measure_line_offset(nearest, start, square)

    candidates = _iterate_safer_paths(mover, path, provoked_foes, estimate_cost, path[-1].feet)
    return next((candidate for candidate in candidates if candidate[-1].square in ends), path)


def find_safest_prefix(
    mover: Mover, goal: Square, reach: int, shortest: Path, provoked_foes: ProvokedFoes
) -> Path:
    """Return the prefix within the budget that provokes fewest foes, of any path as short as
    `shortest`. That is the result of `find_path` for the same arguments, and it wins a tie.
    """
    prefix = truncate_path(shortest, mover.budget_feet, mover.allies)

    def estimate_cost(square: Square) -> tuple[int, int]:
        remaining = _estimate_cost_to_reach(square, goal, reach)
        return remaining, measure_line_offset(mover.start, goal, square)

    def estimate_total_feet(last: PathStep) -> int:
        """It is exact, unless `find_path` ended early on the way to a distant goal."""
        remaining = last.odd_diagonal + _estimate_cost_to_reach(last.square, goal, reach)
        return last.feet + remaining // 2 * SQUARE_FEET

    total_feet = estimate_total_feet(shortest[-1])

    @cache
    def is_valid_end(end: PathStep) -> bool:
        if end.feet < prefix[-1].feet or end.square in mover.allies:
            return False
        remaining_feet = mover.budget_feet - end.feet
        mover_at_end = mover._replace(
            start=end.square, budget_feet=remaining_feet, odd_diagonal=end.odd_diagonal
        )
        if not (suffix := find_path(mover_at_end, goal, reach)):
            return suffix is not None
        return end.feet + estimate_total_feet(suffix[-1]) <= total_feet

    candidates = _iterate_safer_paths(mover, prefix, provoked_foes, estimate_cost, total_feet)
    return next((candidate for candidate in candidates if is_valid_end(candidate[-1])), prefix)


def count_provoked_foes(start: Square, path: Path, provoked_foes: ProvokedFoes) -> int:
    """Each foe counts once, however many steps of `path` provoke them."""
    steps = pairwise([start, *(step.square for step in path)])
    return len({foe for step in steps for foe in provoked_foes(*step)})


def truncate_path(path: Sequence[PathStep], budget: int, allies: Collection[Square] = ()) -> Path:
    """Return the longest prefix of `path` within `budget` feet that does not end on `allies`."""
    prefix = [step for step in path if step.feet <= budget]
    while prefix and prefix[-1].square in allies:
        prefix.pop()
    return tuple(prefix)


def _iterate_safer_paths(
    mover: Mover,
    baseline: Path,
    provoked_foes: ProvokedFoes,
    estimate_cost: Callable[[Square], tuple[int, int]],
    total_feet: int,
) -> Iterator[Path]:
    """Yield paths within the budget that provoke fewer foes than `baseline`, the fewest first.

    `estimate_cost` returns a lower bound on the remaining half squares, and a tie-breaker. Paths
    that cannot finish within `total_feet` are pruned. A foe counts once, so this is a
    multi-label search: a square keeps each (cost, foes) label that no other dominates.
    """
    search, budget = GridSearch(mover), mover.budget_feet
    foe_limit = count_provoked_foes(search.start, baseline, provoked_foes)
    labels: dict[tuple[Square, int], list[tuple[int, frozenset[str]]]] = {}
    frontier: list[tuple[tuple[int, ...], Path, int, frozenset[str]]] = []
    if foe_limit:
        frontier.append(((), (), search.costs[search.start], frozenset()))
    while frontier and len(labels) <= MAX_SEARCH_SQUARES:
        _, path, cost, foes = heappop(frontier)
        current = path[-1].square if path else search.start
        settled = labels.setdefault((current, cost % 2), [])
        if any(other_cost <= cost and other_foes <= foes for other_cost, other_foes in settled):
            continue
        settled.append((cost, foes))
        if path:
            yield path
        for dx, dy in DIRECTIONS:
            square = current[0] + dx, current[1] + dy
            total = cost + get_step_cost(dx, dy, square in search.terrain.difficult_set)
            step = create_step_with_cost(square, total)
            remaining, tie_breaker = estimate_cost(square)
            if step.feet > budget or (total + remaining) // 2 * SQUARE_FEET > total_feet:
                continue
            if not search.can_step(current, square):
                continue
            provoked = foes.union(provoked_foes(current, square))
            if len(provoked) < foe_limit:
                priority = len(provoked), total + remaining, remaining, tie_breaker
                heappush(frontier, (priority, (*path, step), total, provoked))


def _estimate_cost_to_reach(square: Square, target: Square, reach: int) -> int:
    """Return a lower bound in half squares. It is exact on open ground up to 10-foot reach."""
    dx, dy, radius = abs(target[0] - square[0]), abs(target[1] - square[1]), reach // SQUARE_FEET
    to_box = count_half_squares(max(dx - radius, 0), max(dy - radius, 0))
    return to_box if radius <= 2 else max(to_box, count_half_squares(dx, dy) - 2 * radius - 1)
