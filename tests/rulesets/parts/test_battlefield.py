from types import SimpleNamespace

import pytest

from combatlog.events.vocabulary import Moved
from combatlog.rulesets.parts import battlefield
from combatlog.rulesets.parts.battlefield import MapSettings, Move, Route
from combatlog.rulesets.parts.geometry import Terrain
from combatlog.rulesets.parts.route_planning import plan_route, shorten_route
from combatlog.rulesets.parts.straight_moves import plan_shifts, plan_straight_run
from combatlog.rulesets.reducers import create_common_reducers
from combatlog.rulesets.state import Combatant, Record, State
from combatlog.rulesets.table import Table
from support.errors import expect_error


def create_state(blocked=(), difficult=(), defeated_names=(), **squares):
    """Combatants whose names begin with A are on one side, and the rest on the other."""
    combatants = {
        name: Combatant(
            name,
            str(name[0] == "A"),
            Record(),
            1,
            1,
            "table",
            at=at,
            defeated=name in defeated_names,
        )
        for name, at in squares.items()
    }
    return State(MapSettings(map=Terrain(tuple(blocked), tuple(difficult))), combatants=combatants)


def create_table(state):
    return Table(
        SimpleNamespace(reducers=create_common_reducers(Combatant, Record, MapSettings)),
        state,
        None,
    )


def create_move(**params):
    return Move(actor="Ann", action="move", **params)


def plan_test_route(state, budget=30, **params):
    return plan_route(state, create_move(**params), budget)


def list_squares(route):
    return [step.square for step in route.path]


def test_without_a_square_every_check_of_geometry_passes():
    state = create_state(Ann=None, Bo=(50, 50))
    assert battlefield.measure_feet(state, "Ann", "Bo") is None
    assert battlefield.is_in_reach(state, "Ann", "Bo")
    battlefield.validate_sight(state, create_move(), "Bo")
    assert plan_straight_run(state, create_move(), "Bo", 5, 10) is None
    assert plan_test_route(state, target="Bo") == Route(30)
    assert plan_test_route(state, feet=10) == Route(10)


def test_origin_is_a_square_like_any_other():
    state = create_state(Ann=(0, 0), Bo=(2, 2))
    assert battlefield.measure_feet(state, "Ann", "Bo") == 15
    assert not battlefield.is_in_reach(state, "Ann", "Bo")


def test_wall_stops_reach_and_sight():
    state = create_state(Ann=(0, 0), Bo=(2, 0), blocked=[(1, 0)])
    assert not battlefield.is_in_reach(state, "Ann", "Bo", 10)
    with expect_error("no_line_of_sight"):
        battlefield.validate_reach(state, create_move(), "Bo", 10)


def test_walk_towards_a_target_stops_in_reach_or_when_the_feet_run_out():
    state = create_state(Ann=(0, 0), Bo=(5, 0))
    assert list_squares(plan_test_route(state, target="Bo"))[-1] == (4, 0)
    assert list_squares(plan_test_route(state, 10, target="Bo"))[-1] == (2, 0)
    assert list_squares(plan_test_route(state, target="Bo", feet=5)) == [(1, 0)]


def test_allies_and_the_defeated_are_passed_but_foes_are_avoided():
    for other, defeated_names, feet in [("Al", (), 10), ("Bo", ("Bo",), 10), ("Bo", (), 15)]:
        state = create_state(Ann=(0, 0), defeated_names=defeated_names, **{other: (1, 0)})
        assert plan_test_route(state, to=(2, 0)).feet == feet


def test_shortened_walk_does_not_end_on_an_ally():
    state = create_state(Ann=(0, 0), Al=(2, 0))
    shortened = shorten_route(state, "Ann", plan_test_route(state, to=(4, 0)), 10)
    assert (shortened.feet, list_squares(shortened)) == (5, [(1, 0)])


RING = [(x, y) for x in (7, 8, 9) for y in (7, 8, 9) if (x, y) != (8, 8)]


@pytest.mark.parametrize(
    ("params", "code", "details"),
    [
        ({}, "missing_destination", {}),
        ({"target": "Ann"}, "target_is_actor", {}),
        ({"target": "Bo"}, "already_in_reach", {}),
        ({"target": "Bo", "to": (3, 3)}, "conflicting_parameters", {}),
        ({"to": (0, 0)}, "already_at_destination", {}),
        ({"to": (1, 0)}, "destination_blocked", {"obstacle": "Bo"}),
        ({"to": (7, 7)}, "destination_blocked", {"obstacle": "the blocked square 7,7"}),
        ({"to": (8, 8)}, "no_path", {}),
        ({"to": (0, 7)}, "too_far", {"distance": 35, "limit": 30}),
        ({"to": (0, 10**9)}, "too_far", {"distance": None, "limit": 30}),
        ({"to": (0, 1), "feet": 35}, "too_far", {"distance": 35, "limit": 30}),
    ],
)
def test_walk_that_cannot_be_made_is_refused_with_its_cause(params, code, details):
    with expect_error(code, **details):
        plan_test_route(create_state(Ann=(0, 0), Bo=(1, 0), blocked=RING), **params)


def test_nobody_without_a_square_can_walk_to_one():
    with expect_error("no_position"):
        plan_test_route(create_state(Ann=None), to=(1, 1))


@pytest.mark.parametrize(
    ("continues", "expected_moves"), [(True, [(10, (2, 0)), (10, (4, 0))]), (False, [(10, (2, 0))])]
)
def test_interruption_finds_the_mover_on_the_square_being_left(continues, expected_moves):
    table = create_table(create_state(Ann=(0, 0)))
    positions = []

    def record_position():
        positions.append(table.state["Ann"].at)
        return continues

    route = plan_test_route(table.state, to=(4, 0))
    feet = battlefield.walk_route(
        table,
        "Ann",
        route,
        "walk",
        lambda leaving, _: record_position if leaving == (2, 0) else None,
    )
    assert positions == [(2, 0)]
    assert [(event.feet, event.to) for event in table.events] == expected_moves
    assert feet == 10 * len(expected_moves)


@pytest.mark.parametrize(
    ("others", "end"),
    [
        ({}, (4, 0)),
        ({"Cy": (3, 0)}, (2, 0)),
        ({"blocked": [(2, 0)]}, (1, 0)),
        ({"Cy": (3, 0), "defeated_names": ["Cy"]}, (4, 0)),
    ],
)
def test_push_goes_straight_back_until_it_meets_an_obstacle(others, end):
    table = create_table(create_state(Ann=(0, 0), Bo=(1, 0), **others))
    assert battlefield.push_combatant(table, "Bo", "Ann", 15, "pushed").feet == 5 * (end[0] - 1)
    assert table.state["Bo"].at == end


@pytest.mark.parametrize(("feet", "end"), [(10, (2, 2)), (15, (3, 3))])
def test_diagonal_push_counts_its_diagonals(feet, end):
    assert (
        list_squares(battlefield.plan_push(create_state(Ann=(0, 0), Bo=(1, 1)), "Bo", "Ann", feet))[
            -1
        ]
        == end
    )


def test_push_from_the_same_square_has_no_length():
    assert battlefield.plan_push(create_state(Ann=(1, 1), Bo=(1, 1)), "Bo", "Ann", 5) == Route(0)


def test_push_without_positions_is_recorded_in_feet():
    table = create_table(create_state(Ann=None, Bo=None))
    battlefield.push_combatant(table, "Bo", "Ann", 10, "pushed")
    assert table.events == [Moved("Bo", "pushed", 10)]


@pytest.mark.parametrize("square", [(1, 0), (0, 1)])
def test_diagonal_run_crosses_the_squares_on_both_sides_of_its_line(square):
    state = create_state(Ann=(0, 0), Bo=(4, 4), Cy=square)
    with expect_error("path_blocked", obstacle="Cy"):
        plan_straight_run(state, create_move(), "Bo", 5, 60)
    assert list_squares(plan_straight_run(state, create_move(), "Bo", 5, 60, ["Cy"])) == [
        (1, 1),
        (2, 2),
        (3, 3),
    ]


def test_run_takes_another_square_only_if_it_is_just_as_close():
    state = create_state(Ann=(0, 0), Bo=(6, 1), Cy=(5, 1))
    assert list_squares(plan_straight_run(state, create_move(), "Bo", 5, 60))[-1] == (5, 0)


def test_group_shifts_as_far_as_all_of_it_can():
    shifts = plan_shifts(
        create_state(Ann=(0, 0), Bo=(1, 0), Cy=(3, 0), blocked=[(0, -1)]), ["Ann", "Bo"], 10
    )
    assert "north" not in shifts
    assert {who: list_squares(route) for who, route in shifts["east"].items()} == {
        "Ann": [(1, 0)],
        "Bo": [(2, 0)],
    }
    assert list_squares(shifts["south"]["Bo"]) == [(1, 1), (1, 2)]
