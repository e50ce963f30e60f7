"""Among equally short paths, movement takes one that provokes the fewest visible foes."""

import pytest

from combatlog.events.vocabulary import Moved
from support.fights import find_events, get_open_question
from support.spellchrome import (
    assert_refused,
    create_ally,
    create_brute,
    create_ox,
    create_vera,
    perform_action,
    start_fight,
)

OX_ATTACK = ("Ox", "attack of opportunity on Vera")

# Each direct path leaves a square adjacent to Ox at 2,2; an equally short one does not.
DETOUR_CASES = [
    ("move", {"to": [6, 2]}, [20, 0], 35),
    ("move brute", {}, [7, 3], 35),
    ("move brute", {"feet": 30}, [20, 8], 30),
    ("withdraw", {"to": [6, 2]}, [-1, 0], 35),
]


@pytest.mark.parametrize(("action", "params", "brute_at", "expected_feet"), DETOUR_CASES)
def test_path_avoids_a_visible_foe(action, params, brute_at, expected_feet):
    fight = start_fight(create_vera([0, 0], speed=35), create_brute(brute_at), create_ox([2, 2]))
    perform_action(fight, f"vera {action}", **params)
    assert [event.feet for event in find_events(fight, Moved)] == [expected_feet]


@pytest.mark.parametrize(("action", "params", "brute_at"), [case[:3] for case in DETOUR_CASES])
def test_path_does_not_avoid_a_hidden_foe(action, params, brute_at):
    fight = start_fight(
        create_vera([0, 0], speed=35), create_brute(brute_at), create_ox([2, 2], hidden=True)
    )
    fight.do("vera", *action.split(), **params)
    assert get_open_question(fight) == OX_ATTACK


def test_approach_does_not_cross_an_ally_in_the_targets_reach():
    fight = start_fight(create_vera([0, 2]), create_ally([2, 4]), create_brute([3, 5]))
    perform_action(fight, "vera move brute")
    assert fight.state["Vera"].at in [(3, 4), (2, 5)]
    assert [event.feet for event in find_events(fight, Moved)] == [20]


@pytest.mark.parametrize(("hidden", "expected"), [(False, ("Vera", "to hit")), (True, OX_ATTACK)])
def test_charge_ends_on_the_closest_square_that_avoids_a_visible_foe(hidden, expected):
    fight = start_fight(
        create_vera([0, 0]), create_brute([5, -1]), create_ox([4, -2], hidden=hidden)
    )
    fight.do("vera", "charge", "brute")
    assert get_open_question(fight) == expected


def test_path_is_never_lengthened_to_avoid_a_foe():
    fight = start_fight(create_vera([0, 0]), create_brute([20, 0]), create_ox([2, 1]))
    perform_action(fight, "vera move", "no", to=[4, 0])
    assert sum(event.feet for event in find_events(fight, Moved)) == 20


def test_withdrawal_from_all_foes_ignores_a_hidden_foe():
    fight = start_fight(create_vera([0, 0]), create_brute([1, 0]), create_ox([-6, 0], hidden=True))
    perform_action(fight, "vera withdraw", feet=20)
    assert fight.state["Vera"].at == (-4, 0)


def test_withdrawal_needs_a_destination_if_every_foe_is_hidden():
    assert_refused(
        start_fight(create_vera([0, 0]), create_brute([1, 0], hidden=True)),
        "vera withdraw",
        "missing_destination",
    )
