import pytest

from combatlog.events.vocabulary import Attacked, Moved
from support.errors import expect_error
from support.fights import find_events, find_last_event, get_open_question
from support.sns import (
    AXE,
    SPEAR,
    create_fight,
    create_guard,
    create_ragna,
    parametrize_has_map,
    prepare_charge,
    skip_segments,
    start_charge,
)


def charge_braced_spear(feet, has_map=True, charger=None, **brace):
    fight, distance_params = prepare_charge(
        feet, has_map, {"charge": 30, **(charger or {})}, {"weapons": [SPEAR]}
    )
    fight.do("Guard", "brace", **brace)
    fight.do("Ragna", "charge", "Guard", **distance_params)
    return fight


@parametrize_has_map
@pytest.mark.parametrize(("dice", "hp"), [((7, 4), 30 - (4 + 1 + 2) * 2), ((6,), 30)])
def test_braced_hit_is_doubled_with_its_bonuses(has_map, dice, hp):
    fight = charge_braced_spear(25, has_map, bonus=1, damage_bonus=2)
    fight.answer(*dice)
    assert (fight.state["Ragna"].hp, get_open_question(fight)) == (hp, ("Ragna", "to hit"))


@parametrize_has_map
def test_spear_strikes_as_soon_as_it_reaches_and_spends_an_attack(has_map):
    fight = charge_braced_spear(25, has_map)
    assert (get_open_question(fight), find_last_event(fight, Moved).feet) == (
        ("Guard", "to hit"),
        20,
    )
    fight.answer(1, 1)
    assert [event.feet for event in find_events(fight, Moved)] == [20, 5]
    assert (fight.state.count_attacks_left("Guard"), fight.state["Guard"].conditions) == (0, ())


@parametrize_has_map
def test_charger_whom_the_spear_defeats_gets_no_further(has_map):
    fight = charge_braced_spear(25, has_map, {"hp": 10})
    fight.answer(20, 4)
    assert (get_open_question(fight), fight.state["Ragna"].conditions) == (None, ("down",))
    assert [event.feet for event in find_events(fight, Moved)] == [20]


@parametrize_has_map
@pytest.mark.parametrize(("reach", "order"), [(10, ["Guard", "Ragna"]), (15, ["Ragna"])])
def test_spear_is_first_unless_it_is_outreached(has_map, reach, order):
    fight = charge_braced_spear(25, has_map, {"weapons": [AXE | {"reach": reach}]})
    fight.answer(*[1] * len(order))
    assert [event.source for event in find_events(fight, Attacked)] == order


@parametrize_has_map
def test_charge_from_within_its_reach_is_met_before_it_moves(has_map):
    fight = charge_braced_spear(5, has_map)
    assert (get_open_question(fight), find_events(fight, Moved)) == (("Guard", "to hit"), [])


@parametrize_has_map
def test_bracing_against_a_charger_who_is_already_in_reach_strikes_at_once(has_map):
    fight = start_charge(15, has_map, target={"weapons": [SPEAR]})
    fight.do("Guard", "brace")
    assert get_open_question(fight) == ("Guard", "to hit")


def test_spear_meets_a_charge_that_passes_it():
    wall = {"blocked": [[x, -1] for x in range(10)]}
    pike = create_guard((5, 2), "Pike", weapons=[SPEAR])
    fight = create_fight(create_ragna((0, 0), charge=40), create_guard((9, 0)), pike, map=wall)
    fight.do("Pike", "brace")
    fight.do("Ragna", "charge", "Guard")
    assert (get_open_question(fight), fight.state["Ragna"].at) == (("Pike", "to hit"), (3, 0))


def test_brace_with_no_attack_left_waits_for_the_next_round():
    fight = create_fight(create_ragna(), create_guard(weapons=[SPEAR]))
    fight.do("Guard", "attack", "Ragna")
    fight.answer(1)
    fight.do("Guard", "brace")
    fight.do("Ragna", "charge", "Guard", feet=10)
    fight.answer(1)
    assert find_last_event(fight, Attacked).source == "Ragna"
    skip_segments(fight, 10)
    fight.do("Ragna", "charge", "Guard", feet=10)
    assert get_open_question(fight) == ("Guard", "to hit")


def test_brace_ignores_a_walker_and_ends_when_its_owner_does_something_else():
    fight = create_fight(create_ragna((0, 0)), create_guard((3, 0), weapons=[SPEAR]))
    fight.do("Guard", "brace")
    fight.do("Ragna", "move", "Guard")
    assert (get_open_question(fight), fight.state["Guard"].conditions) == (None, ("braced",))
    fight.do("Guard", "attack", "Ragna")
    fight.answer(10, 4)
    assert (fight.state["Ragna"].hp, fight.state["Guard"].conditions) == (25, ())


def test_only_a_spear_like_weapon_can_be_braced():
    fight = create_fight(create_ragna(), create_guard(weapons=[AXE, SPEAR]))
    with expect_error("wrong_weapon", weapon=None):
        fight.do("Ragna", "brace")
    with expect_error("wrong_weapon", weapon="axe"):
        fight.do("Guard", "brace", weapon="axe")


@pytest.mark.parametrize("charge_feet", [10, 40])
@pytest.mark.parametrize("pike_square", [(3, 0), (3, 2)])
def test_charge_takes_an_equally_short_path_that_avoids_a_braced_weapon(pike_square, charge_feet):
    # The direct line crosses 3,1. Two diagonals first, or last, avoid the pike in the same 35 feet.
    pike = create_guard(pike_square, "Pike", weapons=[SPEAR | {"reach": 5}])
    fight = create_fight(create_ragna((0, 0), charge=charge_feet), pike)
    fight.do("Pike", "brace")
    fight.do("Ragna", "charge", to="6,2")
    skip_segments(fight, 4)
    assert (fight.state["Ragna"].at, find_events(fight, Attacked)) == ((6, 2), [])
    assert sum(event.feet for event in find_events(fight, Moved, how="charge")) == 35
