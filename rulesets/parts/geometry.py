"""An unbounded grid of 5-foot squares: distance, reach, straight moves and sight."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain, product

from msgspec import Struct

from ...events.vocabulary import Square

SQUARE_FEET = 5


class Terrain(Struct, frozen=True, forbid_unknown_fields=True, dict=True):
    """A roster's `[map]` table. Every square that it does not list is open ground."""

    blocked: tuple[Square, ...] = ()
    difficult: tuple[Square, ...] = ()

    @cached_property
    def blocked_set(self) -> frozenset[Square]:
        return frozenset(self.blocked)

    @cached_property
    def difficult_set(self) -> frozenset[Square]:
        return frozenset(self.difficult)

    def allows_step(self, start: Square, end: Square) -> bool:
        """Return whether a step to a neighbour avoids blocked squares and their corners."""
        blocked = self.blocked_set
        if end in blocked:
            return False
        if start[0] == end[0] or start[1] == end[1]:
            return True
        return (start[0], end[1]) not in blocked and (end[0], start[1]) not in blocked


def count_half_squares(dx: int, dy: int) -> int:
    """Return the length of an offset, counting 2 for a straight step and 3 for a diagonal.

    Rounding the total down to whole squares is what makes diagonals cost 1, 2, 1, 2.
    """
    dx, dy = abs(dx), abs(dy)
    return 2 * dx + dy if dx > dy else 2 * dy + dx


def measure_distance(start: Square, end: Square) -> int:
    """Return the distance in feet over open ground."""
    return count_half_squares(end[0] - start[0], end[1] - start[1]) // 2 * SQUARE_FEET


def count_steps(start: Square, end: Square) -> int:
    return max(abs(end[0] - start[0]), abs(end[1] - start[1]))


def is_within_reach(start: Square, target: Square, reach: int) -> bool:
    """As in d20 3.5, 10-foot reach covers the second diagonal square, though it is 15 feet off."""
    if reach // SQUARE_FEET == 2:
        return count_steps(start, target) <= 2
    return measure_distance(start, target) <= reach


def list_squares_in_reach(target: Square, reach: int) -> Iterator[Square]:
    """Return every square within `reach` feet of `target`, including `target`."""
    span = range(-(reach // SQUARE_FEET), reach // SQUARE_FEET + 1)
    candidates = ((target[0] + dx, target[1] + dy) for dx in span for dy in span)
    return (square for square in candidates if is_within_reach(square, target, reach))


def find_closest_in_reach(start: Square, target: Square, reach: int) -> list[Square]:
    """Return the closest squares from which `target` is in `reach`, the most direct first.

    They may be occupied, since a charge may not pick a further one.
    """
    if is_within_reach(start, target, reach):
        return [start]
    feet = {
        square: measure_distance(start, square) for square in list_squares_in_reach(target, reach)
    }
    min_feet = min(feet.values())
    closest = [square for square in feet if feet[square] == min_feet]
    return sorted(closest, key=lambda square: measure_line_offset(start, target, square))


def measure_line_offset(start: Square, end: Square, point: Square) -> int:
    """Return the distance of `point` from the line `start`-`end`, times that line's length."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    return abs(dx * (point[1] - start[1]) - dy * (point[0] - start[0]))


def list_straight_steps(start: Square, end: Square) -> Iterator[Square]:
    """Yield the squares of a straight move, excluding `start` and including `end`.

    The path is optimal: the cost of reaching a square is its distance from `start`.
    """
    dx, dy = end[0] - start[0], end[1] - start[1]
    count = count_steps(start, end)
    for step in range(1, count + 1):
        yield start[0] + _round_ratio(dx * step, count), start[1] + _round_ratio(dy * step, count)


def list_crossed_squares(start: Square, end: Square) -> Iterator[Square]:
    """Yield each square that some line from `start` to `end` passes through, nearest first.

    They include `end` but not `start`. Touching an edge or a corner is not passing through.
    """
    dx, dy = end[0] - start[0], end[1] - start[1]
    side_x, side_y = (0, -1 if dy < 0 else 1) if abs(dx) >= abs(dy) else (-1 if dx < 0 else 1, 0)
    # The swept band is under two squares wide on each side of its middle.
    for x, y in chain([start], list_straight_steps(start, end)):
        for offset in range(-2, 3):
            square = x + offset * side_x, y + offset * side_y
            if square != start and _is_swept(start, end, square):
                yield square


def has_line_of_sight(start: Square, end: Square, terrain: Terrain) -> bool:
    """Return whether some line from a corner of `start` to one of `end` touches no wall.

    The corners are inset by an epsilon. So sight runs down a narrow corridor, but not between
    adjacent walls, nor past a wall that lies directly in between.
    """
    walls = [w for w in terrain.blocked if _is_swept(start, end, w) and w not in (start, end)]
    if not walls:
        return True
    # Scale so that one unit is the epsilon at any range, which keeps the arithmetic exact.
    half_side = 8 * (count_steps(start, end) + 2)
    centres = [(2 * half_side * x, 2 * half_side * y) for x, y in walls]
    for origin, target in product(
        _list_inner_corners(start, half_side), _list_inner_corners(end, half_side)
    ):
        max_offset = half_side * (abs(target[0] - origin[0]) + abs(target[1] - origin[1]))
        if all(measure_line_offset(origin, target, centre) > max_offset for centre in centres):
            return True
    return False


def find_square_behind(square: Square, away_from: Square) -> Square | None:
    """Return the neighbour most directly away from `away_from`, or None if that is `square`."""
    beyond = 2 * square[0] - away_from[0], 2 * square[1] - away_from[1]
    return next(list_straight_steps(square, beyond), None)


def _round_ratio(numerator: int, denominator: int) -> int:
    """Round half away from zero, so that mirrored moves take mirrored squares."""
    size = (2 * abs(numerator) + denominator) // (2 * denominator)
    return size if numerator >= 0 else -size


def _is_swept(start: Square, end: Square, square: Square) -> bool:
    """Return whether a square that slides from `start` to `end` ever overlaps `square`."""
    (x0, y0), (x1, y1), (x, y) = start, end, square
    return (
        (x0 <= x <= x1 or x1 <= x <= x0)
        and (y0 <= y <= y1 or y1 <= y <= y0)
        and measure_line_offset(start, end, square) < abs(x1 - x0) + abs(y1 - y0)
    )


def _list_inner_corners(square: Square, half_side: int) -> list[Square]:
    x, y, inner = 2 * half_side * square[0], 2 * half_side * square[1], half_side - 1
    return [(x + dx, y + dy) for dx in (-inner, inner) for dy in (-inner, inner)]
