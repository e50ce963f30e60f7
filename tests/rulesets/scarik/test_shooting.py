import pytest

from combatlog.events.vocabulary import Attacked, Damaged
from support.errors import expect_error
from support.fights import find_events, find_last_event
from support.scarik import (
    create_aled,
    create_duel,
    create_saxon,
    get_hit_points,
    get_modifiers,
    get_requested_dice,
    play_exchange,
    play_strike,
)


def create_shooter(weapon="bow", **stats):
    return create_aled(weapon=weapon, spares=["sword"], skills={weapon: 15}, **stats)


def create_ranged_duel(yards, first=None, **stats):
    return create_duel(first or create_shooter(), create_saxon(distance=yards, **stats))


def get_saxon_distance(fight):
    return fight.ruleset.describe(fight.state, "Saxon").get("distance", 0)


def test_a_bow_deals_3d6_to_a_single_target_at_50_yards():
    assert get_requested_dice(play_strike(create_ranged_duel(50), 5, action="shoot")) == "3d6"


def test_at_51_yards_only_a_massed_formation_is_a_target():
    with expect_error("out_of_reach", distance=51, reach=50):
        create_ranged_duel(51).do("Aled", "shoot", "Saxon")
    assert find_events(
        play_strike(create_ranged_duel(51), 19, action="shoot", massed=True), Attacked
    )


@pytest.mark.parametrize(
    ("weapon", "yards", "penalty"),
    [
        *[("bow", yards, 0) for yards in (0, 50)],
        *[("bow", yards, -5) for yards in (51, 100)],
        *[("bow", yards, -10) for yards in (101, 150)],
        ("crossbow", 51, -5),
        ("javelin", 15, 0),
        *[("javelin", yards, -5) for yards in (16, 30)],
    ],
)
def test_range_takes_5_off_for_each_band_after_the_first(weapon, yards, penalty):
    fight = play_strike(
        create_ranged_duel(yards, create_shooter(weapon), massed=True), 19, action="shoot"
    )
    assert get_modifiers(fight, "Aled").get("range", 0) == penalty


@pytest.mark.parametrize(("weapon", "yards"), [("bow", 151), ("javelin", 31)])
def test_nothing_is_hit_beyond_the_weapons_range(weapon, yards):
    with expect_error("out_of_reach", distance=yards, reach=yards - 1):
        create_ranged_duel(yards, create_shooter(weapon), massed=True).do("Aled", "shoot", "Saxon")


def test_the_range_may_be_stated_for_one_shot():
    fight = play_strike(
        create_ranged_duel(0, create_shooter("javelin")), 19, action="shoot", yards=16
    )
    assert get_modifiers(fight, "Aled") == {"javelin": 15, "range": -5}


@pytest.mark.parametrize(("mount", "round_count"), [("rouncey", 2), (None, 5)])
def test_from_50_yards_a_rider_faces_two_shots_and_a_runner_five(mount, round_count):
    fight = create_ranged_duel(50, mount=mount)
    for _ in range(round_count):
        assert get_saxon_distance(fight) > 0
        play_exchange(fight, 19, aled="shoot", saxon="close")
    assert get_saxon_distance(fight) == 0


def test_melee_requires_a_distance_of_0():
    with expect_error("out_of_reach", target="Aled", distance=1, reach=0):
        create_ranged_duel(1).do("Saxon", "attack", "Aled")


def test_setting_the_distance_moves_someone_who_has_already_moved():
    fight = play_exchange(create_ranged_duel(50), 19, aled="shoot", saxon="close")
    fight.set("Saxon", distance=50)
    assert get_saxon_distance(fight) == 50


@pytest.mark.parametrize(("strength", "move"), [(16, 2), (17, 3)])
def test_dodging_opposes_dex_to_the_shot_and_closes_only_at_move(strength, move):
    fight = play_exchange(create_ranged_duel(50, str=strength), 6, 7, aled="shoot", saxon="dodge")
    assert get_modifiers(fight, "Saxon") == {"dex": 8}
    assert (find_last_event(fight, Attacked).outcome, get_saxon_distance(fight)) == (
        "blocked",
        50 - move,
    )


def test_a_dodger_who_succeeds_but_loses_gets_the_shield():
    fight = play_exchange(create_ranged_duel(50), 7, 6, 15, aled="shoot", saxon="dodge")
    assert find_last_event(fight, Damaged).changes == {"armour": -6, "shield": -6}


def test_a_rider_cannot_dodge():
    with expect_error("actor_mounted"):
        create_ranged_duel(50, mount="rouncey").do("Saxon", "dodge")


def test_a_charge_opposes_a_shot_as_in_melee():
    fight = play_exchange(
        create_ranged_duel(24, mount="rouncey"), 8, 9, 8, aled="shoot", saxon="charge"
    )
    assert get_modifiers(fight, "Aled") == {"bow": 15, "on foot": -5}
    assert get_modifiers(fight, "Saxon") == {"spear": 14, "mounted": 5}
    assert get_hit_points(fight) == (27, 30)


def test_a_charge_that_cannot_be_completed_opposes_nothing():
    fight = create_ranged_duel(0, mount="rouncey")
    fight.do("Aled", "shoot", "Saxon", yards=26)
    fight.do("Saxon", "charge", "Aled")
    fight.answer(8, 10)
    assert (fight.state.round, get_hit_points(fight)) == (2, (29, 26))


def test_melee_with_a_bow_in_hand_has_the_rearming_penalty():
    assert get_modifiers(play_exchange(create_ranged_duel(0), 19, 20), "Aled") == {
        "sword": 16,
        "rearming": -5,
    }


def test_rearming_in_the_previous_round_avoids_the_penalty():
    fight = create_ranged_duel(10)
    fight.do("Aled", "rearm")
    fight.do("Saxon", "close", "Aled")
    assert get_modifiers(play_exchange(fight, 19, 19), "Aled") == {"sword": 16}
    assert fight.state["Aled"].sheet.spares == ("bow",)


def test_shoot_is_refused_while_engaged_or_without_a_missile_weapon():
    fight = play_exchange(create_ranged_duel(0), 19, 19, aled="shoot")
    with expect_error("actor_engaged", foes=["Saxon"]):
        fight.do("Aled", "shoot", "Saxon")
    with expect_error("no_missile_weapon"):
        fight.do("Saxon", "shoot", "Aled")


def test_shoot_is_refused_when_ammunition_reaches_0():
    fight = play_strike(
        create_ranged_duel(20, create_shooter(ammunition={"bow": 1})), 19, action="shoot"
    )
    with expect_error("no_ammunition", ammunition="bow"):
        fight.do("Aled", "shoot", "Saxon")


@pytest.mark.parametrize(("params", "expected"), [({}, "bow"), ({"weapon": "sword"}, "sword")])
def test_an_archer_who_rises_keeps_the_bow_unless_they_draw_a_spare(params, expected):
    fight = create_ranged_duel(40, create_shooter(conditions=["prone"]))
    fight.do("Aled", "rise", **params)
    fight.next()
    assert (fight.state["Aled"].sheet.weapon, fight.state["Aled"].conditions) == (expected, ())


def test_an_archer_who_rises_with_the_bow_cannot_parry():
    fight = create_ranged_duel(0, create_shooter(conditions=["prone"]))
    fight.do("Aled", "rise")
    fight.do("Saxon", "attack", "Aled")
    fight.answer(5, 14)
    assert get_modifiers(fight, "Saxon") == {"spear": 14, "foe fallen": 5}
    assert get_hit_points(fight) == (25, 30)


@pytest.mark.parametrize("yards", [50, 40, 26])
def test_a_charge_strikes_a_rearming_archer_in_round_3_without_the_penalty(yards):
    fight = play_exchange(
        create_ranged_duel(yards, mount="rouncey"), 19, aled="shoot", saxon="close"
    )
    fight.do("Aled", "rearm", weapon="sword")
    fight.do("Saxon", "charge", "Aled")
    assert (
        fight.state.round,
        get_saxon_distance(fight),
        find_events(fight, Attacked, source="Saxon"),
    ) == (
        3,
        0,
        [],
    )
    play_exchange(fight, 19, 8, 10, saxon="charge")
    assert get_modifiers(fight, "Aled") == {"sword": 16, "on foot": -5}
    assert find_last_event(fight, Damaged).rolled == 10 + 4


def test_from_50_yards_an_archer_shoots_twice_before_a_charge_strikes():
    fight = play_exchange(create_ranged_duel(50, mount="rouncey"), 19, aled="shoot", saxon="close")
    play_exchange(fight, 19, aled="shoot", saxon="charge")
    assert get_modifiers(fight, "Aled") == {"bow": 15}
    assert (
        fight.state.round,
        get_saxon_distance(fight),
        find_events(fight, Attacked, source="Saxon"),
    ) == (
        3,
        0,
        [],
    )


@pytest.mark.parametrize(
    ("yards", "action", "target", "expected_round"),
    [
        (25, "hold", None, 2),
        (25, "evade", None, 2),
        (24, "hold", None, 1),
        (25, "defend", None, 1),
        (25, "close", "Saxon", 1),
        (0, "rearm", None, 1),
    ],
)
def test_a_charge_from_25_yards_takes_the_round_unless_it_is_met(
    yards, action, target, expected_round
):
    fight = create_ranged_duel(yards, mount="rouncey")
    fight.do("Aled", action, target)
    fight.do("Saxon", "charge", "Aled")
    # A charge that strikes holds round 1 open on its attack roll.
    assert fight.state.round == expected_round


def test_a_prone_target_dodges_without_moving():
    fight = play_exchange(
        create_ranged_duel(50, conditions=["prone"]), 6, 7, aled="shoot", saxon="dodge"
    )
    assert (find_last_event(fight, Attacked).outcome, get_saxon_distance(fight)) == ("blocked", 50)


def test_an_engaged_target_dodges_without_moving():
    fight = create_duel(
        create_shooter(), create_saxon(distance=50), create_aled(name="Bran", distance=50)
    )
    fight.do("Bran", "attack", "Saxon")
    fight.next()
    fight.answer(19)
    fight.do("Bran", "hold")
    play_exchange(fight, 6, 7, aled="shoot", saxon="dodge")
    assert (find_last_event(fight, Attacked).outcome, get_saxon_distance(fight)) == ("blocked", 50)
