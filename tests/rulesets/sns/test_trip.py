import pytest

from combatlog.events.vocabulary import Attacked
from support.errors import expect_error
from support.fights import find_last_event, get_open_question
from support.sns import create_fight, create_guard, create_ragna, get_roll_modifiers, start_charge


@pytest.mark.parametrize(("dice", "conditions"), [((9,), ()), ((10, 7), ()), ((10, 6), ("prone",))])
def test_trip_is_an_attack_roll_and_then_a_save_against_ten(dice, conditions):
    fight = create_fight(create_ragna(), create_guard(save=2))
    fight.do("Ragna", "trip", "Guard", save_bonus=1)
    fight.answer(*dice)
    assert (get_open_question(fight), fight.state["Guard"].conditions) == (None, conditions)
    assert (fight.state["Guard"].hp, fight.state.count_attacks_left("Ragna")) == (30, 0)


@pytest.mark.parametrize(
    ("covered", "save", "falls"), [(10, 12, False), (10, 11, True), (15, 14, False), (15, 13, True)]
)
def test_charger_saves_at_minus_two_or_over_ten_feet_minus_four(covered, save, falls):
    fight = start_charge(40, False, {"charge": covered})
    fight.do("Guard", "trip", "Ragna")
    fight.answer(8, save)
    assert ("prone" in fight.state["Ragna"].conditions) == falls
    assert (fight.state.get_active_charge("Ragna") is None) == falls


def test_penalty_holds_in_the_segment_in_which_the_charge_arrives():
    fight = start_charge(15, charger={"charge": 15})
    fight.answer(1)
    fight.do("Guard", "trip", "Ragna")
    fight.answer(20, 20)
    assert get_roll_modifiers(fight, "save") == {"charging": -4}


def test_prone_is_minus_four_to_hit_and_to_defence():
    fight = create_fight(create_ragna(conditions=["prone"]), create_guard())
    fight.do("Ragna", "attack", "Guard")
    fight.answer(13)
    assert find_last_event(fight, Attacked).outcome == "miss"
    with expect_error("target_prone"):
        fight.do("Guard", "trip", "Ragna")
    fight.do("Guard", "attack", "Ragna")
    fight.answer(6)
    assert find_last_event(fight, Attacked).outcome == "hit"


@pytest.mark.parametrize("action", ["move", "charge", "brace"])
def test_prone_combatant_must_stand_first(action):
    with expect_error("actor_prone"):
        create_fight(create_ragna(conditions=["prone"]), create_guard()).do("Ragna", action)


def test_standing_takes_a_whole_segment():
    fight = create_fight(create_ragna(conditions=["prone"], attacks_per_round=2), create_guard())
    fight.do("Ragna", "attack", "Guard")
    fight.answer(1)
    with expect_error("already_acted"):
        fight.do("Ragna", "stand")
    fight.next()
    fight.do("Ragna", "stand")
    with expect_error("segment_used"):
        fight.do("Ragna", "attack", "Guard")
    fight.next()
    with expect_error("not_prone"):
        fight.do("Ragna", "stand")
