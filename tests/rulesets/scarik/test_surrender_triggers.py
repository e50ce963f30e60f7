"""The Saxon has 30 hit points and an unconscious threshold of 8, so 150% of it is 12."""

import pytest

from combatlog.events.vocabulary import Checked
from support.errors import expect_error
from support.fights import find_last_event, get_open_question
from support.scarik import (
    create_aled,
    create_duel,
    create_saxon,
    get_conditions,
    get_modifiers,
    play_strike,
)

VALOROUS_QUESTION = ("Saxon", "valorous")


def create_fight(**stats):
    return create_duel(second=create_saxon(**{"enemy": True, "ransom": True} | stats))


def create_fight_after_major_wound(valorous_face):
    fight = create_fight()
    fight.damage("Saxon", 14)
    fight.answer(1, valorous_face)
    return fight


def test_damage_below_150_percent_triggers_one_check():
    fight = create_fight(current_hp=11)
    fight.damage("Saxon", 2)
    assert get_open_question(fight) == VALOROUS_QUESTION
    fight.answer(1)
    fight.damage("Saxon", 1)
    assert get_open_question(fight) is None


def test_setting_hit_points_defers_the_check_to_the_next_damage():
    fight = create_fight()
    fight.set("Saxon", hp=11)
    assert get_open_question(fight) is None
    fight.damage("Saxon", 2)
    assert get_open_question(fight) == VALOROUS_QUESTION


@pytest.mark.parametrize(("damage", "expected"), [(6, None), (7, VALOROUS_QUESTION)])
def test_a_blow_below_150_percent_triggers_only_if_it_passes_armour(damage, expected):
    assert get_open_question(play_strike(create_fight(current_hp=11), 5, damage)) == expected


def test_a_check_above_150_percent_does_not_count_for_near_death():
    fight = create_fight_after_major_wound(1)
    fight.set("Saxon", hp=11)
    fight.damage("Saxon", 1)
    assert get_open_question(fight) == VALOROUS_QUESTION


@pytest.mark.parametrize(("healing", "expected"), [(1, None), (2, VALOROUS_QUESTION)])
def test_healing_to_150_percent_resets_the_near_death_check(healing, expected):
    fight = create_fight(current_hp=11)
    fight.damage("Saxon", 1)
    fight.answer(1)
    fight.heal("Saxon", healing)
    fight.set("Saxon", hp=10)
    fight.damage("Saxon", 1)
    assert get_open_question(fight) == expected


def test_fumbled_first_aid_below_150_percent_triggers_a_check():
    healer = create_saxon(name="Jute", skills={"first-aid": 10})
    fight = create_duel(create_aled(), create_saxon(enemy=True, current_hp=12, wounds=[18]), healer)
    fight.do("Jute", "first-aid", "Saxon")
    fight.next()
    fight.answer(20, 1)
    assert get_open_question(fight) == VALOROUS_QUESTION


def test_aggravation_from_fighting_on_triggers_a_check():
    fight = create_fight(current_hp=7, conditions=["inspired"])
    fight.answer("yes", 1)
    assert get_open_question(fight) == VALOROUS_QUESTION


@pytest.mark.parametrize(
    ("stats", "expected"),
    [
        ({"current_hp": 14}, VALOROUS_QUESTION),
        ({"current_hp": 15}, None),
        ({"current_hp": 14, "enemy": False}, None),
        ({"current_hp": 14, "fearless": True}, None),
        ({"current_hp": 11, "ignores": ["knockdown"]}, None),
    ],
)
def test_a_prone_ruling_under_half_hit_points_triggers_a_check(stats, expected):
    fight = create_fight(**stats)
    fight.effect("Saxon", "prone")
    assert get_open_question(fight) == expected


def test_a_failed_check_after_a_prone_ruling_has_modifiers_and_consequences():
    fight = create_fight(current_hp=11)
    fight.effect("Saxon", "prone")
    fight.answer(11)
    assert get_modifiers(fight, "Saxon") == {"valorous": 15, "also near-death": -5}
    assert get_conditions(fight, "Saxon") == {"prone", "surrendered"}


def test_dropping_under_half_hit_points_while_prone_triggers_one_check():
    fight = create_fight(current_hp=15, conditions=["prone"])
    fight.damage("Saxon", 1)
    assert get_open_question(fight) == VALOROUS_QUESTION
    fight.answer(1)
    fight.damage("Saxon", 1)
    assert get_open_question(fight) is None


@pytest.mark.parametrize(
    ("stats", "face", "expected"),
    [
        ({}, 14, set()),
        ({}, 15, {"resolute"}),
        ({}, 16, {"surrendered"}),
        ({}, 20, {"panicked", "disarmed", "fleeing"}),
        ({"ransom": False}, 16, {"fleeing"}),
        ({"enemy": False}, 16, set()),
        ({"fearless": True}, 16, set()),
    ],
)
def test_a_requested_check_has_the_surrender_consequences(stats, face, expected):
    fight = create_fight(**stats)
    fight.do("Saxon", "test", of="valorous")
    fight.answer(face)
    assert get_conditions(fight, "Saxon") == expected


def test_a_requested_check_takes_5_off_for_the_second_true_condition():
    fight = create_fight(current_hp=11, conditions=["prone"])
    fight.do("Saxon", "test", of="valorous", bonus=2)
    fight.answer(1)
    assert get_modifiers(fight, "Saxon") == {"valorous": 15, "also near-death": -5, "situation": 2}


def test_a_requested_check_makes_a_fleeing_enemy_surrender():
    fight = create_fight(conditions=["fleeing"])
    fight.do("Saxon", "test", of="valorous")
    assert get_conditions(fight, "Saxon") == {"surrendered"}


def test_a_plain_valorous_roll_has_no_consequences_and_replaces_no_check():
    fight = create_fight(current_hp=11)
    fight.do("Saxon", "test", of="valorous", surrender=False)
    fight.answer(18)
    assert get_conditions(fight, "Saxon") == set()
    fight.damage("Saxon", 1)
    assert get_open_question(fight) == VALOROUS_QUESTION


@pytest.mark.parametrize("surrender", [True, False])
def test_every_valorous_check_passes_without_a_roll_after_a_critical(surrender):
    fight = create_fight_after_major_wound(15)
    fight.do("Saxon", "test", of="valorous", bonus=-20, surrender=surrender)
    check = find_last_event(fight, Checked)
    assert (get_open_question(fight), check.passed, check.modifiers) == (None, True, {})


@pytest.mark.parametrize(
    "trigger_check",
    [
        lambda fight: fight.damage("Saxon", 6),
        lambda fight: (fight.damage("Saxon", 2), fight.effect("Saxon", "prone")),
        lambda fight: fight.do("Saxon", "test", of="valorous"),
    ],
    ids=["near-death", "knockdown", "requested"],
)
def test_an_enemy_who_fumbled_flees_after_any_further_trigger(trigger_check):
    fight = create_fight_after_major_wound(20)
    trigger_check(fight)
    assert get_open_question(fight) is None
    assert get_conditions(fight, "Saxon") - {"prone"} == {"panicked", "disarmed", "fleeing"}
    fight.next()
    assert "fled" in get_conditions(fight, "Saxon")


@pytest.mark.parametrize("action", ["surrender", "hold"])
def test_an_enemy_who_fumbled_cannot_stop_fleeing(action):
    with expect_error("actor_panicked"):
        create_fight_after_major_wound(20).do("Saxon", action)
