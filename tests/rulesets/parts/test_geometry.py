from fractions import Fraction
from itertools import islice, pairwise, product
from random import Random

import msgspec
import pytest

from combatlog.rulesets.parts.geometry import (
    Terrain,
    find_closest_in_reach,
    find_square_behind,
    has_line_of_sight,
    is_within_reach,
    list_crossed_squares,
    list_squares_in_reach,
    list_straight_steps,
    measure_distance,
)

ORIGIN = (0, 0)


def list_board_squares(radius):
    return list(product(range(-radius, radius + 1), repeat=2))


def intersects_square(a, b, square):
    """Return whether a segment meets the closed square, by clipping it to each axis in turn."""
    enter, leave = 0, 1
    for start, end, low in zip(a, b, square, strict=True):
        if start == end:
            if not low <= start <= low + 1:
                return False
            continue
        first, last = sorted((edge - start) / (end - start) for edge in (low, low + 1))
        enter, leave = max(enter, first), min(leave, last)
    return enter <= leave


def list_corner_lines(start, end):
    """Return the sixteen lines between points just inside the corners of two squares."""
    epsilon = Fraction(1, 10**6)
    insets = list(product((epsilon, 1 - epsilon), repeat=2))
    return product(*([(x + dx, y + dy) for dx, dy in insets] for x, y in (start, end)))


def test_map_table_becomes_terrain_and_is_unchanged_by_use():
    terrain = msgspec.toml.decode("blocked = [[1, -2]]", type=Terrain)
    assert not terrain.allows_step((0, -2), (1, -2))
    assert terrain == Terrain(blocked=((1, -2),))
    assert msgspec.json.encode(terrain) == b'{"blocked":[[1,-2]],"difficult":[]}'


@pytest.mark.parametrize("text", ["walls = []", "blocked = [[1]]", "difficult = [[1, 2.5]]"])
def test_malformed_map_table_is_rejected(text):
    with pytest.raises(msgspec.ValidationError):
        msgspec.toml.decode(text, type=Terrain)


def test_step_may_not_enter_a_wall_or_cut_its_corner():
    terrain = Terrain(blocked=((1, 0),))
    disallowed = [s for s in list_board_squares(1) if not terrain.allows_step(ORIGIN, s)]
    assert disallowed == [(1, -1), (1, 0), (1, 1)]


def test_diagonals_cost_one_two_one_two():
    assert [measure_distance(ORIGIN, (n, -n)) for n in range(6)] == [0, 5, 15, 20, 30, 35]
    assert measure_distance((-2, 1), (4, 1)) == 30
    assert measure_distance((-2, 1), (1, 6)) == 30


@pytest.mark.parametrize(
    ("reach", "inside", "outside", "count"),
    [
        (0, (0, 0), (1, 0), 1),
        (5, (1, 1), (2, 0), 9),
        (10, (2, 2), (3, 0), 25),
        (15, (3, 1), (3, 2), 37),
    ],
)
def test_reach_covers_the_d20_templates(reach, inside, outside, count):
    assert is_within_reach(ORIGIN, inside, reach)
    assert not is_within_reach(ORIGIN, outside, reach)
    assert len(list(list_squares_in_reach((7, -7), reach))) == count


@pytest.mark.parametrize(
    ("target", "reach", "squares"),
    [
        ((6, 0), 5, [(5, 0), (5, -1), (5, 1)]),
        ((6, 1), 5, [(5, 1), (5, 0)]),
        ((-4, -4), 5, [(-3, -3)]),
        ((0, 6), 10, [(0, 4), (-1, 4), (1, 4)]),
        ((2, 2), 10, [ORIGIN]),
    ],
)
def test_closest_squares_in_reach_come_most_direct_first(target, reach, squares):
    assert find_closest_in_reach(ORIGIN, target, reach) == squares


def test_straight_move_keeps_to_its_line_and_wastes_no_step():
    assert list(list_straight_steps((1, 1), (6, -1))) == [(2, 1), (3, 0), (4, 0), (5, -1), (6, -1)]
    for end in list_board_squares(7):
        squares = [ORIGIN, *list_straight_steps(ORIGIN, end)]
        sizes = [sorted((abs(a[0] - b[0]), abs(a[1] - b[1]))) for a, b in pairwise(squares)]
        assert squares[-1] == end
        assert all(longer == 1 for _, longer in sizes)
        assert 5 * (len(sizes) + sizes.count([1, 1]) // 2) == measure_distance(ORIGIN, end)
        assert set(squares[1:]) <= set(list_crossed_squares(ORIGIN, end))


def test_move_along_a_row_crosses_only_that_row():
    assert list(list_crossed_squares((3, 2), (0, 2))) == [(2, 2), (1, 2), (0, 2)]


def test_diagonal_move_crosses_the_squares_on_both_sides():
    assert list(list_crossed_squares(ORIGIN, (2, 2))) == [
        (0, 1),
        (1, 0),
        (1, 1),
        (1, 2),
        (2, 1),
        (2, 2),
    ]


def test_squares_crossed_are_those_that_sampled_lines_meet_in_order():
    for end in [*list_board_squares(2), (5, 2), (-5, 4), (3, -6), (-1, -6), (-4, 4)]:
        lines = list(list_corner_lines(ORIGIN, end))
        candidates = product(*(range(min(0, n) - 1, max(0, n) + 2) for n in end))
        expected = [
            s
            for s in candidates
            if s != ORIGIN and any(intersects_square(*line, s) for line in lines)
        ]
        crossed = list(list_crossed_squares(ORIGIN, end))
        assert sorted(crossed) == expected
        for earlier, later in pairwise(crossed):
            assert abs(later[0]) > abs(earlier[0]) or abs(later[1]) > abs(earlier[1])


def test_start_of_a_very_long_move_is_given_without_the_rest():
    far = (10**9, 0)
    assert list(islice(list_straight_steps(ORIGIN, far), 2)) == [(1, 0), (2, 0)]
    assert next(list_crossed_squares(ORIGIN, far)) == (1, 0)


@pytest.mark.parametrize(
    ("end", "blocked", "is_visible"),
    [
        pytest.param((4, 0), [], True, id="open ground"),
        pytest.param((4, 0), [(2, 0)], False, id="a pillar squarely between"),
        pytest.param((4, 1), [(2, 0)], True, id="past a pillar"),
        pytest.param((4, 1), [(2, 0), (2, 1)], False, id="the seam of a wall"),
        pytest.param((3, 3), [(0, 3), (1, 2), (2, 1), (3, 0)], False, id="a diagonal wall"),
        pytest.param((1, 1), [(1, 0), (0, 1)], False, id="between two corners"),
        pytest.param((1, 1), [(1, 0)], True, id="round one corner"),
        pytest.param((4, 0), list(product(range(5), (-1, 1))), True, id="down a corridor"),
        pytest.param((4, 0), [(4, 0)], True, id="the wall itself"),
        pytest.param((10**9, 1), [(5, 0), (5, 1)], False, id="a seam at long range"),
    ],
)
def test_sight_is_stopped_by_walls_and_their_seams(end, blocked, is_visible):
    terrain = Terrain(blocked=tuple(blocked))
    assert (
        has_line_of_sight(ORIGIN, end, terrain)
        == has_line_of_sight(end, ORIGIN, terrain)
        == is_visible
    )


def test_sight_agrees_with_clipping_every_line_against_every_wall():
    random = Random(1)
    for _ in range(250):
        start, end, *blocked = random.sample(list_board_squares(3), 11)
        expected = any(
            not any(intersects_square(*line, wall) for wall in blocked)
            for line in list_corner_lines(start, end)
        )
        assert has_line_of_sight(start, end, Terrain(blocked=tuple(blocked))) == expected


@pytest.mark.parametrize(
    ("square", "expected"),
    [((1, 0), (2, 0)), ((-1, 1), (-2, 2)), ((2, -1), (3, -2)), ((1, 3), (1, 4)), (ORIGIN, None)],
)
def test_push_goes_to_the_neighbour_most_directly_away(square, expected):
    assert find_square_behind(square, away_from=ORIGIN) == expected
