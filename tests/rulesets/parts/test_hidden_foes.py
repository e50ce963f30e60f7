"""No refusal, detour or list of options may locate a hidden foe."""

from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from combatlog.events.vocabulary import Moved
from combatlog.rulesets.parts.battlefield import (
    MapSettings,
    Move,
    walk_route,
)
from combatlog.rulesets.parts.declared_rounds import list_known_foes
from combatlog.rulesets.parts.route_planning import plan_retreat, plan_route
from combatlog.rulesets.parts.straight_moves import plan_shifts, plan_straight_run
from combatlog.rulesets.reducers import create_common_reducers
from combatlog.rulesets.state import Combatant, Record, State
from combatlog.rulesets.table import Table
from support.errors import expect_error


class OptInSettings(MapSettings, frozen=True, kw_only=True):
    always_ignores_hidden_foes = True


def create_state(lurker_at, ally_at=(0, 9), player="sam"):
    """Only Ann's ally has the `player`."""
    combatants = [
        Combatant("Ann", "party", Record(), 1, 1, "table", at=(0, 0)),
        Combatant("Al", "party", Record(), 1, 1, "table", at=ally_at, player=player),
        Combatant("Bo", "foes", Record(), 1, 1, "table", at=(6, 0)),
        Combatant("Lurker", "foes", Record(), 1, 1, "table", at=lurker_at, hidden=True),
    ]
    return State(MapSettings(), combatants={c.name: c for c in combatants})


def create_move(**parameters):
    return Move(actor="Ann", action="move", **parameters)


def walk_to_end(state, route):
    """Return the feet that Ann covers, and her final square."""
    ruleset = SimpleNamespace(reducers=create_common_reducers(Combatant, Record, MapSettings))
    table = Table(ruleset, state, None)
    feet = walk_route(table, "Ann", route, "walk")
    assert [event.feet for event in table.events if isinstance(event, Moved)] == [feet]
    return feet, table.state["Ann"].at


PLANNERS = {
    "to a square": lambda state: plan_route(state, create_move(to=(4, 0)), 20),
    "to a target": lambda state: plan_route(state, create_move(target="Bo"), 30),
    "retreat": lambda state: plan_retreat(state, create_move(), 20),
    "straight run": lambda state: plan_straight_run(state, create_move(), "Bo", 5, 60),
}


@pytest.mark.parametrize("plan", PLANNERS.values(), ids=PLANNERS)
def test_plan_is_independent_of_the_hidden_foes_square(plan):
    expected = plan(create_state(None))
    for square in [(x, y) for x in range(-5, 6) for y in (-1, 0, 1)]:
        assert plan(create_state(square)) == expected


@pytest.mark.parametrize("planner", ["to a square", "to a target", "straight run"])
@pytest.mark.parametrize(
    ("lurker_at", "expected"),
    [
        ((4, 0), (15, (3, 0))),
        ((2, 0), (5, (1, 0))),
        ((1, 0), (0, (0, 0))),
    ],
)
def test_walk_stops_short_of_the_hidden_foe(planner, lurker_at, expected):
    state = create_state(lurker_at)
    assert walk_to_end(state, PLANNERS[planner](state)) == expected


def test_stopped_walk_does_not_end_on_an_ally():
    state = create_state((3, 0), ally_at=(2, 0))
    assert walk_to_end(state, PLANNERS["to a square"](state)) == (5, (1, 0))


@pytest.mark.parametrize(
    ("lurker_at", "expected"), [((2, 0), (25, (5, 0))), ((5, 0), (20, (4, 0)))]
)
def test_run_crosses_a_passable_hidden_foe_but_does_not_end_on_it(lurker_at, expected):
    state = create_state(lurker_at)
    route = plan_straight_run(state, create_move(), "Bo", 5, 60, ["Lurker"])
    assert walk_to_end(state, route) == expected


def test_hidden_member_of_a_group_does_not_stop_its_shift():
    state = create_state((1, 0))
    route = plan_shifts(state, ["Ann", "Lurker"], 10)["east"]["Ann"]
    assert walk_to_end(state, route) == (10, (2, 0))


@pytest.mark.parametrize(("lurker_x", "expected"), [(1, (0, (0, 0))), (2, (5, (1, 0)))])
def test_hidden_foe_shortens_a_shift_but_removes_no_direction(lurker_x, expected):
    state = create_state((lurker_x, 0))
    shifts = plan_shifts(state, ["Ann", "Al"], 10)
    assert len(shifts) == 8
    assert walk_to_end(state, shifts["east"]["Ann"]) == expected
    assert shifts["east"]["Al"].feet == expected[0]


def test_side_without_a_player_plans_around_hidden_foes_unless_the_ruleset_opts_in():
    state = create_state((4, 0), player=None)
    with expect_error("destination_blocked", obstacle="Lurker"):
        PLANNERS["to a square"](state)
    state = replace(state, settings=OptInSettings())
    assert walk_to_end(state, PLANNERS["to a square"](state)) == (15, (3, 0))


@pytest.mark.parametrize(("player", "expected"), [("sam", ["Bo"]), (None, ["Bo", "Lurker"])])
def test_known_foes_exclude_hidden_ones_for_a_players_side(player, expected):
    foes = list_known_foes(create_state(None, player=player), "Ann")
    assert [foe.name for foe in foes] == expected
