import pytest

from combatlog.events.vocabulary import Attacked, Moved, Rolled
from combatlog.rulesets.sns.events import ChargeEnded
from support.errors import expect_error
from support.fights import find_events, find_last_event, get_open_question
from support.sns import (
    AXE,
    KNIFE,
    SPEAR,
    create_fight,
    create_guard,
    create_ragna,
    get_roll_modifiers,
    parametrize_has_map,
    prepare_charge,
    skip_segments,
    start_charge,
)


@parametrize_has_map
@pytest.mark.parametrize(("feet", "bonus"), [(5, 2), (10, 2), (15, 4)])
def test_charge_adds_two_or_over_ten_feet_four_to_hit_and_damage(has_map, feet, bonus):
    fight = start_charge(feet, has_map, {"charge": 15})
    fight.answer(10 - bonus, 3)
    assert fight.state["Guard"].hp == 30 - 3 - bonus


def test_eleven_feet_is_over_ten():
    fight = start_charge(11, False, {"charge": 15})
    fight.answer(1)
    assert get_roll_modifiers(fight, "to hit") == {"charge": 4}


@parametrize_has_map
def test_charge_carries_over_a_round_and_its_whole_length_counts(has_map):
    fight, distance_params = prepare_charge(15, has_map)
    skip_segments(fight, 9)
    fight.do("Ragna", "charge", "Guard", **distance_params)
    assert get_open_question(fight) is None
    fight.next()
    fight.answer(1)
    assert (fight.state.round, [event.feet for event in find_events(fight, Moved)]) == (2, [10, 5])
    assert get_roll_modifiers(fight, "to hit") == {"charge": 4}


def test_next_round_resolves_the_charge():
    fight = start_charge(25)
    fight.next(whole_round=True)
    assert (get_open_question(fight), fight.state.segment) == (("Ragna", "to hit"), 3)
    fight.answer(1)
    assert (fight.state.round, fight.state.segment) == (2, 1)


def test_diagonals_are_counted_along_the_whole_charge():
    fight = create_fight(create_ragna((0, 0)), create_guard((3, 3)))
    fight.do("Ragna", "charge", "Guard")
    fight.next()
    assert find_last_event(fight, ChargeEnded).feet == 15


@pytest.mark.parametrize("difficult_columns", [[1], [2], [1, 2]])
@pytest.mark.parametrize(("feet", "bonus"), [(10, 2), (15, 4)])
def test_difficult_ground_does_not_make_a_charge_longer(difficult_columns, feet, bonus):
    terrain = {"difficult": [[x, y] for x in difficult_columns for y in range(-5, 6)]}
    fight = create_fight(
        create_ragna((0, 0), charge=30), create_guard((feet // 5 + 1, 0)), map=terrain
    )
    fight.do("Ragna", "charge", "Guard")
    fight.answer(1)
    assert (find_last_event(fight, ChargeEnded).feet, get_roll_modifiers(fight, "to hit")) == (
        feet,
        {"charge": bonus},
    )


def test_difficult_ground_halves_the_pace_of_a_charge():
    terrain = {"difficult": [[x, y] for x in (1, 2) for y in range(-5, 6)]}
    fight = create_fight(create_ragna((0, 0)), create_guard((3, 0)), map=terrain)
    fight.do("Ragna", "charge", "Guard")
    assert (fight.state["Ragna"].at, get_open_question(fight)) == ((1, 0), None)
    fight.next()
    assert (fight.state["Ragna"].at, get_open_question(fight)) == ((2, 0), ("Ragna", "to hit"))


def test_charge_stops_where_its_weapon_reaches():
    fight = start_charge(15, charger={"weapons": [SPEAR]})
    fight.answer(1)
    assert (fight.state["Ragna"].at, get_roll_modifiers(fight, "to hit")) == ((2, 0), {"charge": 2})


def test_charge_resolves_one_attack_however_many_there_are():
    fight = start_charge(10, charger={"attacks_per_round": 3, "attacks_per_segment": 3})
    fight.answer(1)
    with expect_error("no_attack_left", scope="charge"):
        fight.do("Ragna", "attack", "Guard")
    fight.next()
    fight.do("Ragna", "attack", "Guard")
    fight.answer(1)
    assert (get_roll_modifiers(fight, "to hit"), fight.state.count_attacks_left("Ragna")) == ({}, 1)


def test_other_weapons_strike_with_it_at_their_penalties():
    fight = start_charge(10, charger={"weapons": [AXE, KNIFE]}, also="knife")
    fight.answer(10, 5, 12, 1)
    assert [event.total for event in find_events(fight, Rolled)] == [10, 7, 10, 3]


def test_charge_that_arrives_with_no_attack_left_does_not_strike():
    fight = start_charge(10, charger={"attacks_per_round": 0})
    assert (get_open_question(fight), fight.state["Ragna"].at) == (None, (2, 0))
    assert "no attack left" in fight.replay()


@parametrize_has_map
@pytest.mark.parametrize(("back", "expected_remaining"), [(True, 1), (False, 0)])
def test_attack_on_a_turned_back_is_free(has_map, back, expected_remaining):
    fight = start_charge(10, has_map, back=back)
    fight.answer(8, 1)
    assert (fight.state["Guard"].hp, fight.state.count_attacks_left("Ragna")) == (
        27,
        expected_remaining,
    )


def test_back_may_be_turned_while_the_charge_is_on_its_way():
    fight = start_charge(15)
    fight.effect("Guard", "back-turned")
    fight.next()
    fight.answer(1)
    assert fight.state.count_attacks_left("Ragna") == 1


def test_charger_does_nothing_else_on_the_way():
    fight = create_fight(create_ragna((0, 0)), create_guard((9, 0)), create_guard((3, 1), "Sentry"))
    fight.do("Ragna", "charge", "Guard")
    with expect_error("charge_in_progress"):
        fight.do("Ragna", "attack", "Sentry")
    assert fight.status().awaited == ("Guard", "Sentry")


def test_charge_that_is_called_off_goes_no_further():
    fight = start_charge(25)
    fight.do("Ragna", "call-off")
    fight.next()
    assert fight.state["Ragna"].at == (2, 0)
    with expect_error("not_charging"):
        fight.do("Ragna", "call-off")


def test_charge_follows_its_target():
    fight = start_charge(15)
    fight.do("Guard", "move", to="5,0")
    fight.next()
    assert (fight.state["Ragna"].at, find_last_event(fight, ChargeEnded).feet) == ((4, 0), 20)


def test_target_who_walks_into_reach_takes_the_attack_at_once():
    fight = start_charge(15)
    fight.do("Guard", "move", "Ragna")
    assert (get_open_question(fight), find_last_event(fight, ChargeEnded).feet) == (
        ("Ragna", "to hit"),
        10,
    )


@pytest.mark.parametrize(
    ("weapon", "order"), [(SPEAR, ["Ragna", "Guard"]), (AXE, ["Guard", "Ragna"])]
)
def test_when_charges_meet_the_longer_weapon_strikes_first_or_else_the_mover(weapon, order):
    fight = start_charge(20, charger={"weapons": [weapon]})
    fight.do("Guard", "charge", "Ragna")
    fight.answer(1, 1)
    assert [event.source for event in find_events(fight, Attacked)] == order


def test_charge_to_a_square_is_just_fast_movement():
    fight = create_fight(create_ragna((0, 0)), create_guard((9, 9)))
    fight.do("Ragna", "charge", to="3,0")
    skip_segments(fight, 2)
    assert (fight.state["Ragna"].at, fight.state["Ragna"].conditions) == ((3, 0), ())


def test_charge_ends_when_its_destination_is_occupied():
    fight = create_fight(create_ragna((0, 0)), create_guard((4, 1)))
    fight.do("Ragna", "charge", to="4,0")
    fight.do("Guard", "move", to="4,0")
    fight.next()
    assert find_last_event(fight, ChargeEnded) == ChargeEnded(
        "Ragna", 10, "there is no way through"
    )


@pytest.mark.parametrize(
    ("params", "code", "details"),
    [
        ({"target": "Sentry"}, "already_in_reach", {}),
        ({"target": "Ragna"}, "target_is_actor", {}),
        ({"target": "Guard", "feet": 20}, "conflicting_parameters", {"parameter": "feet"}),
        ({"target": "Guard", "to": "1,1"}, "conflicting_parameters", {"parameter": None}),
        ({"target": "Hound"}, "no_position", {}),
        ({}, "missing_destination", {}),
        ({"to": "201,0"}, "too_far", {"distance": 1005, "limit": 1000}),
        ({"to": "3,3", "back": True}, "missing_target", {}),
        (
            {"target": "Guard", "resist_bonus": 1},
            "conflicting_parameters",
            {"parameter": "resist_bonus"},
        ),
        (
            {"target": "Guard", "blow": "push-back", "damage_bonus": 1},
            "conflicting_parameters",
            {"parameter": "blow"},
        ),
    ],
)
def test_charge_with_invalid_parameters_is_refused(params, code, details):
    foes = create_guard((9, 0)), create_guard((0, 1), "Sentry"), create_guard(name="Hound")
    with expect_error(code, **details):
        create_fight(create_ragna((0, 0)), *foes).do("Ragna", "charge", **params)
