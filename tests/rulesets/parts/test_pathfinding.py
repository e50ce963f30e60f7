from heapq import heappop, heappush
from itertools import product
from random import Random

import pytest

from combatlog.rulesets.parts.geometry import (
    Terrain,
    has_line_of_sight,
    is_within_reach,
    measure_distance,
)
from combatlog.rulesets.parts.grid_search import Mover
from combatlog.rulesets.parts.pathfinding import (
    find_path,
    find_retreat_path,
    find_safest_prefix,
    truncate_path,
)
from support.errors import expect_error

ORIGIN = (0, 0)
OPEN = Terrain()
FAR = (1_000_000, 400_000)


def list_squares(path):
    return [step.square for step in path]


def list_cumulative_feet(path):
    return [step.feet for step in path]


def list_ring_squares(centre, radius):
    span = range(-radius, radius + 1)
    edge = [(x, y) for x, y in product(span, span) if radius in (abs(x), abs(y))]
    return tuple((centre[0] + x, centre[1] + y) for x, y in edge)


def iterate_legal_steps(current, is_odd, terrain, enemies):
    """Yield (square, feet, diagonal parity) for each step that the rules allow from `current`."""
    for x, y in list_ring_squares(current, 1):
        diagonal = x != current[0] and y != current[1]
        corners = [(x, current[1]), (current[0], y)] if diagonal else []
        if (x, y) in enemies or any(s in terrain.blocked for s in [(x, y), *corners]):
            continue
        if (x, y) in terrain.difficult:
            yield (x, y), 15 if diagonal else 10, is_odd
        else:
            yield (x, y), 10 if diagonal and is_odd else 5, is_odd != diagonal


def run_dijkstra(start, is_odd, terrain, enemies):
    """Return the minimum feet to each square of a small board, counting diagonals one by one."""
    min_feet, visited, queue = {}, set(), [(0, start, is_odd)]
    while queue:
        total_feet, current, is_odd = heappop(queue)
        if (current, is_odd) not in visited and max(map(abs, current)) <= 7:
            visited.add((current, is_odd))
            min_feet.setdefault(current, total_feet)
            for square, cost, next_parity in iterate_legal_steps(current, is_odd, terrain, enemies):
                heappush(queue, (total_feet + cost, square, next_parity))
    return min_feet


def verify_path(path, start, is_odd, terrain, enemies):
    """Assert that each step is legal and has the right cost. Return the end and the total cost."""
    current, total_feet = start, 0
    for step in path:
        legal = {
            s: (total_feet + cost, next_parity)
            for s, cost, next_parity in iterate_legal_steps(current, is_odd, terrain, enemies)
        }
        assert legal[step.square] == (step.feet, step.odd_diagonal)
        current, total_feet, is_odd = step
    return current, total_feet


def generate_scenarios(count):
    random = Random(2)
    for _ in range(count):
        start, *rest = random.sample(list(product(range(-3, 4), repeat=2)), 49)
        wall_count, difficult_count = random.choice([0, 4, 12, 24]), random.choice([0, 5, 15])
        terrain = Terrain(
            tuple(rest[:wall_count]), tuple(rest[wall_count : wall_count + difficult_count])
        )
        occupied = random.sample(rest[wall_count:], 6)
        yield random, start, terrain, occupied[:3], occupied[3:], random.random() < 0.5


def test_paths_are_legal_and_as_short_as_brute_force_finds():
    for random, start, terrain, enemies, allies, is_odd in generate_scenarios(150):
        min_feet = run_dijkstra(start, is_odd, terrain, enemies)
        others = {"enemies": enemies, "allies": allies, "odd_diagonal": is_odd}
        for reach in (0, 0, 5, 5, 10, 15, 20):
            goal = random.randint(-3, 3), random.randint(-3, 3)
            ends = {
                s: cost
                for s, cost in min_feet.items()
                if is_within_reach(s, goal, reach)
                and s not in allies
                and has_line_of_sight(s, goal, terrain)
            }
            path = find_path(Mover(start, terrain, budget_feet=30, **others), goal, reach)
            assert (path is None) == (not ends)
            if path is not None:
                end, total_feet = verify_path(path, start, is_odd, terrain, enemies)
                assert total_feet == ends[end] == min(ends.values())


def test_retreat_ends_as_far_from_the_nearest_threat_as_brute_force_finds():
    for random, start, terrain, enemies, allies, is_odd in generate_scenarios(60):
        budget = random.choice([0, 5, 10, 20])
        distances = {
            s: min(measure_distance(s, enemy) for enemy in enemies)
            for s, cost in run_dijkstra(start, is_odd, terrain, enemies).items()
            if cost <= budget and s not in allies
        }
        others = {"enemies": enemies, "allies": allies, "odd_diagonal": is_odd}
        path = find_retreat_path(Mover(start, terrain, budget_feet=budget, **others), enemies)
        end, total_feet = verify_path(path, start, is_odd, terrain, enemies)
        assert total_feet <= budget
        assert distances[end] == max(distances.values())


def test_walk_over_open_ground_is_straight():
    path = find_path(Mover(ORIGIN, OPEN, budget_feet=30), (6, 2))
    assert list_squares(path) == [(1, 0), (2, 1), (3, 1), (4, 1), (5, 2), (6, 2)]
    assert list_cumulative_feet(path) == [5, 10, 15, 20, 30, 35]


def test_detour_returns_to_the_straight_line():
    path = find_path(Mover(ORIGIN, OPEN, budget_feet=30, enemies=[(1, 0)]), (12, 4))
    assert all(abs(y - x / 3) < 1 for x, y in list_squares(path))


def test_mover_already_in_reach_does_not_move():
    assert find_path(Mover(ORIGIN, OPEN, budget_feet=30, enemies=[(1, 1)]), (1, 1), 5) == ()


def test_spent_diagonal_makes_the_next_cost_two():
    assert list_cumulative_feet(
        find_path(Mover(ORIGIN, OPEN, budget_feet=30, odd_diagonal=True), (3, 3))
    ) == [
        10,
        15,
        25,
    ]


def test_difficult_square_costs_two_or_three_on_the_diagonal():
    terrain = Terrain(difficult=list_ring_squares(ORIGIN, 1))
    assert list_cumulative_feet(find_path(Mover(ORIGIN, terrain, budget_feet=30), (1, 0))) == [10]
    assert list_cumulative_feet(find_path(Mover(ORIGIN, terrain, budget_feet=30), (1, 1))) == [15]


def test_one_may_cut_an_enemys_corner_but_not_a_walls():
    assert list_squares(
        find_path(Mover(ORIGIN, OPEN, budget_feet=30, enemies=[(1, 0)]), (1, 1))
    ) == [(1, 1)]
    assert list_squares(find_path(Mover(ORIGIN, Terrain(((1, 0),)), budget_feet=30), (1, 1))) == [
        (0, 1),
        (1, 1),
    ]


def test_ally_may_be_passed_but_not_stopped_on():
    allies = [(2, 0)]
    path = find_path(Mover(ORIGIN, OPEN, budget_feet=30, allies=allies), (4, 0))
    assert list_squares(truncate_path(path, 15, allies)) == [(1, 0), (2, 0), (3, 0)]
    assert list_squares(truncate_path(path, 14, allies)) == [(1, 0)]
    assert find_path(Mover(ORIGIN, OPEN, budget_feet=30, allies=allies), (2, 0)) is None


@pytest.mark.parametrize("goal", [(9, 0), FAR])
def test_there_is_no_path_into_or_out_of_a_closed_room(goal):
    assert (
        find_path(Mover(ORIGIN, Terrain(list_ring_squares(goal, 1)), budget_feet=30), goal, 10)
        is None
    )
    assert (
        find_path(Mover(ORIGIN, Terrain(list_ring_squares(ORIGIN, 3)), budget_feet=30), goal)
        is None
    )
    assert (
        find_path(
            Mover(ORIGIN, OPEN, budget_feet=30, allies=(goal, *list_ring_squares(goal, 1))), goal, 5
        )
        is None
    )


@pytest.mark.parametrize("reach", [0, 5, 15])
def test_very_far_goal_gives_the_first_part_of_the_path(reach):
    wall = tuple((FAR[0] - 9, FAR[1] + y) for y in range(-20, 20))
    path = truncate_path(find_path(Mover(ORIGIN, Terrain(wall), budget_feet=30), FAR, reach), 30)
    assert list_squares(path) == [(1, 0), (2, 1), (3, 1), (4, 2), (5, 2)]


def test_path_to_a_far_goal_leaves_a_room_by_the_door_behind():
    room = Terrain(tuple(square for square in list_ring_squares(ORIGIN, 10) if square != (-10, 0)))
    assert (-10, 0) in list_squares(find_path(Mover(ORIGIN, room, budget_feet=5), FAR))


def test_search_too_large_to_finish_is_refused():
    with expect_error("limit_exceeded", limit=100_000):
        find_retreat_path(Mover(ORIGIN, OPEN, budget_feet=10**9), [(1, 0)])


def test_retreat_over_open_ground_goes_straight_away():
    assert list_squares(find_retreat_path(Mover(ORIGIN, OPEN, budget_feet=15), [(1, 0)])) == [
        (-1, 0),
        (-2, 0),
        (-3, 0),
    ]


def test_mover_with_no_threat_or_no_better_square_does_not_move():
    assert find_retreat_path(Mover(ORIGIN, OPEN, budget_feet=30), []) == ()
    assert (
        find_retreat_path(
            Mover(ORIGIN, Terrain(list_ring_squares(ORIGIN, 1)), budget_feet=30), [(5, 0)]
        )
        == ()
    )


def build_provoked_foes(enemies):
    return lambda leaving, _entering: {
        str(e) for e in enemies if leaving in list_ring_squares(e, 1)
    }


def enumerate_walks(start, is_odd, terrain, enemies, max_feet):
    """Return the (square, feet, diagonal parity, provoked foes) of every possible walk."""
    provoked_foes = build_provoked_foes(enemies)
    queue = [(start, 0, is_odd, frozenset())]
    visited = set(queue)
    for current, total_feet, parity, foes in queue:
        provoked = foes | provoked_foes(current, None)
        for square, cost, next_parity in iterate_legal_steps(current, parity, terrain, enemies):
            node = square, total_feet + cost, next_parity, provoked
            if total_feet + cost <= max_feet and node not in visited:
                visited.add(node)
                queue.append(node)
    return visited


def count_adjacent_enemies(start, path, enemies):
    departed = [start, *list_squares(path)][:-1]
    return sum(
        any(square in list_ring_squares(enemy, 1) for square in departed) for enemy in enemies
    )


@pytest.mark.parametrize("budget", [15, 40])
def test_safest_prefix_provokes_as_few_foes_as_exhaustive_search(budget):
    improved_count = 0
    for random, start, terrain, enemies, allies, is_odd in generate_scenarios(120):
        goal, reach = (random.randint(-3, 3), random.randint(-3, 3)), random.choice([0, 5, 10])
        mover = Mover(start, terrain, budget, enemies, allies, is_odd)
        shortest = find_path(mover, goal, reach)
        baseline = truncate_path(shortest or (), budget, allies)
        if not baseline:
            continue
        foe_counts = {}
        for square, total_feet, parity, foes in enumerate_walks(
            start, is_odd, terrain, enemies, min(budget, shortest[-1].feet)
        ):
            if total_feet < baseline[-1].feet or square in allies:
                continue
            if total_feet + measure_distance(square, goal) - reach - 5 > shortest[-1].feet:
                continue
            suffix = find_path(mover._replace(start=square, odd_diagonal=parity), goal, reach)
            if (
                suffix is not None
                and total_feet + max(list_cumulative_feet(suffix), default=0) == shortest[-1].feet
            ):
                foe_counts.setdefault((square, total_feet), []).append(len(foes))
        provoked_foes = build_provoked_foes(enemies)
        path = find_safest_prefix(mover, goal, reach, shortest, provoked_foes)
        expected = min(map(min, foe_counts.values()))
        assert verify_path(path, start, is_odd, terrain, enemies) in foe_counts
        assert count_adjacent_enemies(start, path, enemies) == expected
        assert (path == baseline) == (count_adjacent_enemies(start, baseline, enemies) == expected)
        improved_count += path != baseline
    assert improved_count


def test_retreat_provokes_as_few_foes_as_exhaustive_search():
    improved_count = 0
    for _, start, terrain, foes, others, is_odd in generate_scenarios(80):
        enemies, allies = foes + others[1:], others[:1]
        mover = Mover(start, terrain, 25, enemies, allies, is_odd)
        provoked_foes = build_provoked_foes(enemies)
        path = find_retreat_path(mover, enemies[:1], provoked_foes)
        end, total_feet = verify_path(path, start, is_odd, terrain, enemies)
        expected = min(
            (-measure_distance(square, enemies[0]), cost, len(foes))
            for square, cost, _, foes in enumerate_walks(start, is_odd, terrain, enemies, 25)
            if square not in allies
        )
        foe_count = count_adjacent_enemies(start, path, enemies)
        assert (-measure_distance(end, enemies[0]), total_feet, foe_count) == expected
        improved_count += path != find_retreat_path(mover, enemies[:1])
    assert improved_count


def test_safest_prefix_avoids_a_foe_on_the_path_to_a_distant_goal():
    mover = Mover(ORIGIN, OPEN, budget_feet=30, enemies=[(3, 2)])
    shortest = find_path(mover, FAR)
    path = find_safest_prefix(mover, FAR, 0, shortest, build_provoked_foes([(3, 2)]))
    assert (count_adjacent_enemies(ORIGIN, path, [(3, 2)]), path[-1].feet) == (0, 30)
