import pytest

from support.errors import expect_error
from support.fights import get_open_question
from support.scarik import (
    create_aled,
    create_duel,
    get_conditions,
    get_hit_points,
    get_modifiers,
    play_strike,
)


def play_passion_roll(face, first=None, **params):
    fight = create_duel(first)
    fight.do("Aled", "inspire", **params)
    fight.answer(face)
    return fight


def roll_skill_test(fight, name):
    fight.do("Aled", "test", of=name)
    fight.answer(19)
    return get_modifiers(fight, "Aled")


def create_fight_below_threshold(hp=6):
    """Return a fight in which the inspired Aled is asked whether to fight on in round 2."""
    fight = play_passion_roll(1, create_aled(current_hp=10))
    fight.damage("Aled", 10 - hp)
    fight.next()
    return fight


@pytest.mark.parametrize(
    ("face", "expected"),
    [(14, {"inspired": 10}), (15, {"inspired": 20}), (16, {"disheartened": -5})],
)
def test_a_passion_roll_takes_no_time_and_changes_weapon_skills(face, expected):
    fight = play_passion_roll(face)
    assert fight.state.round == 1
    assert get_modifiers(play_strike(fight, 12), "Aled") == {"sword": 16, **expected}


def test_a_fumbled_passion_maddens():
    fight = play_passion_roll(20)
    assert (get_conditions(fight, "Aled"), fight.state.winner) == ({"maddened"}, "saxons")


def test_inspiration_covers_all_weapons_and_valorous_and_nothing_else():
    fight = play_passion_roll(1)
    assert roll_skill_test(fight, "lance") == {"lance": 13, "inspired": 10}
    assert roll_skill_test(fight, "valorous") == {"valorous": 15, "inspired": 10}
    assert roll_skill_test(fight, "horsemanship") == {"horsemanship": 12}
    assert roll_skill_test(fight, "cruel") == {"cruel": 8}


def test_the_game_master_may_name_other_skills_and_traits():
    fight = play_passion_roll(1, skills="horsemanship", traits="cruel")
    assert roll_skill_test(fight, "horsemanship") == {"horsemanship": 12, "inspired": 10}
    assert roll_skill_test(fight, "cruel") == {"cruel": 8, "inspired": 10}
    assert roll_skill_test(fight, "sword") == {"sword": 16}


def test_a_ruling_inspires_and_ends_inspiration():
    fight = create_duel()
    fight.effect("Aled", "inspired")
    assert roll_skill_test(fight, "sword") == {"sword": 16, "inspired": 10}
    fight.end_effect("Aled", "inspired")
    assert roll_skill_test(fight, "sword") == {"sword": 16}


def test_a_passion_must_be_in_the_stat_block_and_is_rolled_once():
    with expect_error("unknown_name", name="hate", kind="passion") as caught:
        create_duel().do("Aled", "inspire", passion="hate")
    assert "choose loyalty" in str(caught.value)
    with expect_error("no_passions"):
        create_duel().do("Saxon", "inspire")
    with expect_error("passion_already_rolled", condition="disheartened"):
        play_passion_roll(19).do("Aled", "inspire")


@pytest.mark.parametrize(("face", "is_conscious"), [(18, True), (19, False)])
def test_inspiration_adds_to_hit_points_after_a_major_wound(face, is_conscious):
    fight = play_passion_roll(1, create_aled(current_hp=22))
    fight.damage("Aled", 14)
    fight.answer(face)
    assert fight.state["Aled"].defeated is not is_conscious


def test_at_the_threshold_nothing_is_asked():
    assert get_open_question(create_fight_below_threshold(hp=7)) is None


@pytest.mark.parametrize(("face", "expected"), [(15, "fighting-on"), (16, "unconscious")])
def test_fighting_on_costs_a_point_of_aggravation_and_a_roll(face, expected):
    fight = create_fight_below_threshold()
    assert get_open_question(fight) == ("Aled", "fight on")
    fight.answer("yes", face)
    assert get_modifiers(fight, "Aled") == {"hit points": 5, "inspired": 10}
    assert get_conditions(fight, "Aled") == {"inspired", expected}
    assert fight.state["Aled"].sheet.aggravation == 1


def test_fighting_on_adds_aggravation_each_round():
    fight = create_fight_below_threshold()
    fight.answer("yes", 1)
    fight.next()
    fight.answer("yes", 1)
    assert (fight.state["Aled"].hp, fight.state["Aled"].sheet.aggravation) == (4, 2)


def test_declining_to_fight_on_costs_nothing():
    fight = create_fight_below_threshold()
    fight.answer("no")
    assert (get_hit_points(fight), fight.state.winner) == ((6, 30), "saxons")


def test_fighting_on_at_1_hit_point_causes_dying():
    fight = create_fight_below_threshold(hp=1)
    fight.answer("yes")
    assert {"unconscious", "dying"} <= get_conditions(fight, "Aled")
