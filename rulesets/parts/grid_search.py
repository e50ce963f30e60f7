"""A* search over the grid.

Costs are in half squares (see `count_half_squares`), so a search needs no count of diagonals.
"""

from collections.abc import Callable, Iterable, Iterator
from heapq import heappop, heappush
from itertools import chain
from typing import NamedTuple

from ...common.errors import Refused
from .geometry import SQUARE_FEET, Square, Terrain, count_half_squares, list_straight_steps

MAX_SEARCH_SQUARES = 100_000

DIRECTIONS = ((1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1))


class PathStep(NamedTuple):
    """`feet` is cumulative. With `odd_diagonal`, the next diagonal step costs two squares."""

    square: Square
    feet: int
    odd_diagonal: bool


type Path = tuple[PathStep, ...]


class Mover(NamedTuple):
    """A path may cross `allies` but not end on one, and `enemies` are impassable."""

    start: Square
    terrain: Terrain
    budget_feet: int
    enemies: tuple[Square, ...] = ()
    allies: tuple[Square, ...] = ()
    odd_diagonal: bool = False


def create_step_with_cost(square: Square, cost: int) -> PathStep:
    return PathStep(square, cost // 2 * SQUARE_FEET, cost % 2 == 1)


def create_path_step(start: Square, square: Square) -> PathStep:
    """Return the step that reaches `square` in a straight move from `start` over open ground."""
    cost = count_half_squares(square[0] - start[0], square[1] - start[1])
    return create_step_with_cost(square, cost)


def get_step_cost(dx: int, dy: int, is_difficult: bool) -> int:
    return (3 if dx and dy else 2) * (2 if is_difficult else 1)


class GridSearch:
    """One search from `start`. `costs` has the lowest cost found so far for each square."""

    def __init__(self, mover: Mover) -> None:
        self.start = mover.start
        self.terrain = mover.terrain
        self.costs = {mover.start: int(mover.odd_diagonal)}
        self._enemies = mover.enemies
        self._impassable = frozenset(mover.enemies) - {mover.start}
        self._predecessors: dict[Square, Square] = {}

    def can_stand(self, square: Square) -> bool:
        return square not in self._impassable and square not in self.terrain.blocked_set

    def can_step(self, start: Square, end: Square) -> bool:
        return end not in self._impassable and self.terrain.allows_step(start, end)

    def find_straight_path(self, end: Square) -> Path | None:
        """Return the straight path to `end` if nothing blocks or slows it. It is then optimal."""
        current, cost = self.start, self.costs[self.start]
        path: list[PathStep] = []
        for square in list_straight_steps(self.start, end):
            if square in self.terrain.difficult_set or not self.can_step(current, square):
                return None
            cost += count_half_squares(square[0] - current[0], square[1] - current[1])
            path.append(create_step_with_cost(square, cost))
            current = square
        return tuple(path)

    def iterate_squares(
        self, heuristic: Callable[[Square], tuple[int, int, int]], budget: int | None = None
    ) -> Iterator[Square]:
        """Yield each square within `budget` feet once its lowest cost is known.

        `heuristic` returns a lower bound on the remaining cost, and two tie-breakers.
        """
        costs, difficult = self.costs, self.terrain.difficult_set
        max_cost = None if budget is None else budget // SQUARE_FEET * 2 + 1
        frontier = [(0, 0, 0, costs[self.start], self.start)]
        while frontier:
            _, _, _, cost, current = heappop(frontier)
            if cost > costs[current]:
                continue
            yield current
            _validate_search_size(len(costs))
            for dx, dy in DIRECTIONS:
                square = current[0] + dx, current[1] + dy
                total = cost + get_step_cost(dx, dy, square in difficult)
                is_over_budget = max_cost is not None and total > max_cost
                if is_over_budget or total >= costs.get(square, total + 1):
                    continue
                if self.can_step(current, square):
                    costs[square], self._predecessors[square] = total, current
                    remaining, first_tie, second_tie = heuristic(square)
                    heappush(frontier, (total + remaining, first_tie, second_tie, total, square))

    def build_path(self, square: Square) -> Path:
        """Return the path to a square that `iterate_squares` has yielded."""
        steps: list[PathStep] = []
        while square != self.start:
            steps.append(create_step_with_cost(square, self.costs[square]))
            square = self._predecessors[square]
        return tuple(reversed(steps))

    def are_enclosed(self, goals: Iterable[Square]) -> bool:
        """Return whether obstacles enclose all `goals` but not `start`. A* would then not halt.

        It flood-fills from the goals until it reaches `start` or passes every obstacle of a row.
        """
        row_bounds: dict[int, tuple[int, int]] = {}
        for x, y in chain(self.terrain.blocked, self._enemies):
            min_x, max_x = row_bounds.get(y, (x, x))
            row_bounds[y] = min(min_x, x), max(max_x, x)
        visited: set[Square] = set()
        for goal in goals:
            queue = [goal]
            for current in queue:
                x, y = current
                bounds = row_bounds.get(y)
                if current == self.start or not (bounds and bounds[0] <= x <= bounds[1]):
                    return False
                _validate_search_size(len(visited))
                for dx, dy in DIRECTIONS:
                    square = x + dx, y + dy
                    if square not in visited and self.can_step(current, square):
                        visited.add(square)
                        queue.append(square)
        return True


def _validate_search_size(square_count: int) -> None:
    if square_count > MAX_SEARCH_SQUARES:
        message = f"the path search exceeds {MAX_SEARCH_SQUARES:,} squares; try a shorter move"
        raise Refused(message, "limit_exceeded", limit=MAX_SEARCH_SQUARES)
