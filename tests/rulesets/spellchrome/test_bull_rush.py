import pytest

from combatlog.events.vocabulary import Moved
from support.fights import find_events, find_last_event
from support.spellchrome import (
    assert_refused,
    create_brute,
    create_vera,
    get_conditions,
    get_figures,
    get_roll_modifiers,
    perform_action,
    start_fight,
    start_next_round,
)


def get_positions(fight):
    return fight.state["Vera"].at, fight.state["Brute"].at


@pytest.mark.parametrize("margin", [1, 4])
def test_a_margin_below_5_pushes_5_feet(margin):
    fight = start_fight(create_vera([0, 0], str=14), create_brute([1, 0], str=12))
    perform_action(fight, "vera bull-rush brute", 4 + margin, 5)
    assert get_positions(fight) == ((1, 0), (2, 0))


@pytest.mark.parametrize(("margin", "pushed_squares"), [(5, 2), (9, 2), (10, 3)])
def test_following_pushes_5_more_for_each_full_5_points(margin, pushed_squares):
    fight = start_fight(create_vera([0, 0]), create_brute([1, 0]))
    perform_action(fight, "vera bull-rush brute", 5 + margin, 5, "yes")
    assert get_positions(fight) == ((pushed_squares, 0), (pushed_squares + 1, 0))


def test_following_is_optional():
    fight = start_fight(create_vera([0, 0]), create_brute([1, 0]))
    perform_action(fight, "vera bull-rush brute", 20, 1, "no")
    assert get_positions(fight) == ((1, 0), (2, 0))


@pytest.mark.parametrize(("speed", "params"), [(10, {}), (30, {"push": 10})])
def test_the_push_is_limited_by_speed_and_the_push_parameter(speed, params):
    fight = start_fight(create_vera([0, 0], speed=speed), create_brute([1, 0]))
    perform_action(fight, "vera bull-rush brute", 20, 1, "yes", **params)
    assert get_positions(fight) == ((2, 0), (3, 0))


def test_a_blocked_square_prevents_the_push():
    fight = start_fight(create_vera([0, 0]), create_brute([1, 0]), map={"blocked": [[2, 0]]})
    perform_action(fight, "vera bull-rush brute", 20, 1)
    assert get_positions(fight) == ((0, 0), (1, 0))


@pytest.mark.parametrize(("save", "expected_conditions"), [(8, ["prone"]), (9, [])])
def test_a_tie_fails_and_requires_a_dc_12_reflex_save(save, expected_conditions):
    fight = start_fight(create_vera([0, 0], reflex=3), create_brute([1, 0]))
    perform_action(fight, "vera bull-rush brute", 10, 10, save)
    assert (get_positions(fight), get_conditions(fight, "Vera")) == (
        ((0, 0), (1, 0)),
        expected_conditions,
    )


def test_a_charge_adds_2_and_its_length_reduces_the_push_limit():
    fight = start_fight(create_vera([0, 0]), create_brute([11, 0]))
    perform_action(fight, "vera bull-rush brute", 20, 1, "yes", charge=True)
    assert get_roll_modifiers(fight, "bull rush") == {"charge": 2}
    assert get_positions(fight) == ((12, 0), (13, 0))


def test_size_and_situation_modifiers_apply_to_both_rolls():
    fight = start_fight(create_vera(size_bonus=4), create_brute())
    perform_action(fight, "vera bull-rush brute", 10, 12, bonus=1, defender_bonus=2)
    assert get_roll_modifiers(fight, "bull rush") == {"size": 4, "situation": 1}
    assert get_roll_modifiers(fight, "against the bull rush") == {"situation": 2}


def test_without_positions_the_push_is_recorded_in_feet():
    fight = start_fight(create_vera(), create_brute())
    perform_action(fight, "vera bull-rush brute", 15, 5, "yes")
    assert find_last_event(fight, Moved, who="Brute").feet == 15


def test_only_ultra_armour_rushes_ultra_armour():
    fight = start_fight(create_vera(), create_brute(ultra_armour=True))
    assert_refused(fight, "vera bull-rush brute", "target_has_ultra_armour")
    fight.set("vera", ultra_armour=True)
    perform_action(fight, "vera bull-rush brute", 6, 5)


def test_after_a_5_foot_step_there_is_no_movement_left_to_follow_with():
    fight = start_fight(create_vera([0, 0]), create_brute([2, 0]))
    perform_action(fight, "vera step brute")
    perform_action(fight, "vera bull-rush brute", 20, 1)
    assert get_positions(fight) == ((2, 0), (3, 0))


def sum_feet_moved(fight):
    return sum(event.feet for event in find_events(fight, Moved, who="Vera"))


@pytest.mark.parametrize(
    ("brute_x", "answers", "expected"),
    [(4, ["yes"], ((6, 0), (7, 0))), (6, [], ((6, 0), (7, 0))), (7, [], ((6, 0), (8, 0)))],
)
def test_a_move_then_a_rush_stay_within_30_feet(brute_x, answers, expected):
    fight = start_fight(create_vera([0, 0]), create_brute([brute_x, 0]))
    perform_action(fight, "vera move brute")
    perform_action(fight, "vera bull-rush brute", 20, 1, *answers, bonus=10)
    assert (get_positions(fight), sum_feet_moved(fight)) == (expected, 30)


def test_the_movement_limit_applies_without_positions():
    fight = start_fight(create_vera(), create_brute())
    perform_action(fight, "vera move", feet=20)
    perform_action(fight, "vera bull-rush brute", 20, 1, "yes", bonus=10)
    assert (find_last_event(fight, Moved, who="Brute").feet, sum_feet_moved(fight)) == (10, 30)


def test_a_rush_then_a_move_stay_within_30_feet():
    fight = start_fight(create_vera(), create_brute())
    perform_action(fight, "vera bull-rush brute", 20, 1, "yes")
    assert_refused(fight, "vera move", "too_far", {"limit": 10}, feet=15)
    perform_action(fight, "vera move")
    assert sum_feet_moved(fight) == 30


def test_a_30_foot_rush_leaves_no_movement_until_the_next_turn():
    fight = start_fight(create_vera(), create_brute())
    perform_action(fight, "vera bull-rush brute", 20, 1, "yes", bonus=10)
    assert_refused(fight, "vera move", "no_movement_left")
    start_next_round(fight)
    perform_action(fight, "vera move")
    assert sum_feet_moved(fight) == 60


def test_a_60_foot_charge_leaves_no_movement_to_follow_with():
    fight = start_fight(create_vera([0, 0]), create_brute([13, 0]))
    perform_action(fight, "vera bull-rush brute", 20, 1, charge=True)
    assert get_positions(fight) == ((12, 0), (14, 0))


def test_a_defensive_rush_takes_minus_4_for_2_armour_class():
    fight = start_fight(create_vera(), create_brute())
    perform_action(fight, "vera bull-rush brute", 10, 5, defensively=True)
    assert get_roll_modifiers(fight, "bull rush") == {"fighting defensively": -4}
    assert get_figures(fight, "Vera")["AC"] == 12


def test_a_defensive_rush_excludes_a_charge_and_other_stances():
    fight = start_fight(create_vera(), create_brute())
    assert_refused(
        fight, "vera bull-rush brute", "conflicting_parameters", defensively=True, charge=True
    )
    fight.effect("vera", "tumbling")
    assert_refused(
        fight,
        "vera bull-rush brute",
        "conflicting_stance",
        {"stance": "tumbling"},
        defensively=True,
    )
