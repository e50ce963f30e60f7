import pytest

from combatlog.events.vocabulary import Attacked, Moved
from support.fights import find_events, find_last_event
from support.spellchrome import (
    HORSE,
    PISTOL,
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


def create_rider(at=None, **stats):
    return create_vera(at, **{"mount": HORSE, "skills": {"ride": 5}} | stats)


def test_a_move_action_uses_the_mounts_speed():
    fight = start_fight(create_rider([0, 0]), create_brute([40, 0]))
    perform_action(fight, "vera move brute")
    perform_action(fight, "vera move brute")
    assert fight.state["Vera"].at == (20, 0)


@pytest.mark.parametrize(("face", "at"), [(12, (0, 0)), (13, (10, 0))])
def test_directing_without_the_matching_skill_needs_a_dc_15_check(face, at):
    fight = start_fight(
        create_rider([0, 0], dex=14, mount={"vehicle": True}), create_brute([40, 0])
    )
    perform_action(fight, "vera move brute", face)
    assert (fight.state["Vera"].at, get_figures(fight, "Vera")["actions"]) == (
        at,
        "standard or move",
    )


@pytest.mark.parametrize("squares", [([0, 0], [40, 0]), (None, None)])
@pytest.mark.parametrize(("face", "feet"), [(14, 50), (15, 75)])
def test_a_dc_20_spur_check_adds_50_percent_distance(squares, face, feet):
    fight = start_fight(create_rider(squares[0]), create_brute(squares[1]))
    perform_action(fight, "vera move brute", face, spur=True)
    assert find_last_event(fight, Moved).feet == feet


@pytest.mark.parametrize(
    ("feats", "moves", "params", "expected"),
    [
        ([], False, {}, {}),
        ([], True, {}, {"on the move": -4}),
        ([], False, {"moving": True}, {"on the move": -4}),
        (["riding-attack"], True, {}, {}),
    ],
)
def test_shooting_on_the_move_is_at_minus_4_without_riding_attack(feats, moves, params, expected):
    fight = start_fight(create_rider(weapons=[PISTOL], feats=feats), create_brute())
    if moves:
        perform_action(fight, "vera move")
    perform_action(fight, "vera attack brute", 2, **params)
    assert get_roll_modifiers(fight, "to hit") == expected


def test_a_mounted_charge_is_plus_2_to_hit_and_plus_4_damage():
    fight = start_fight(create_rider([0, 0]), create_brute([21, 0]))
    perform_action(fight, "vera charge brute", 8, 1)
    assert fight.state["Brute"].hp == 15


def test_a_failed_ride_check_cancels_the_charge():
    fight = start_fight(create_rider(skills={}), create_brute())
    perform_action(fight, "vera charge brute", 14)
    assert not find_events(fight, Attacked)


@pytest.mark.parametrize(("dice", "hp"), [((12, [3, 4]), 13), ((13,), 20)])
def test_reflex_15_avoids_an_overrun(dice, hp):
    fight = start_fight(create_rider([0, 0]), create_brute([5, 0], reflex=2))
    perform_action(fight, "vera overrun brute", *dice)
    assert (fight.state["Brute"].hp, fight.state["Vera"].at) == (hp, (4, 0))


def test_the_game_master_sets_the_damage_of_an_overrun():
    fight = start_fight(create_rider(), create_brute())
    perform_action(fight, "vera overrun brute", 2, 18, damage="3d6")
    assert fight.state["Brute"].hp == 2


def test_a_mount_attacks_free_once_a_turn_after_one_move():
    fight = start_fight(create_rider(str=20), create_brute())
    perform_action(fight, "vera move brute")
    perform_action(fight, "vera attack brute", 2)
    perform_action(fight, "vera mount-attack brute", 6, 3)
    assert fight.state["Brute"].hp == 17
    assert_refused(fight, "vera mount-attack brute", "mount_already_attacked")


def test_a_mount_that_has_moved_twice_cannot_attack():
    fight = start_fight(create_rider(), create_brute())
    perform_action(fight, "vera move")
    perform_action(fight, "vera move")
    assert_refused(fight, "vera mount-attack brute", "mount_moved_twice")


def test_a_charge_beyond_the_mounts_speed_is_both_its_moves():
    fight = start_fight(create_rider(), create_brute())
    perform_action(fight, "vera charge brute", 2, feet=50)
    perform_action(fight, "vera mount-attack brute", 2)
    start_next_round(fight)
    perform_action(fight, "vera charge brute", 2, feet=55)
    assert_refused(fight, "vera mount-attack brute", "mount_moved_twice")


@pytest.mark.parametrize(
    ("stats", "code"),
    [
        ({"skills": {}}, "insufficient_skill"),
        ({"mount": {}}, "mount_has_no_attack"),
        ({"mount": None}, "not_mounted"),
    ],
)
def test_a_mounts_attack_needs_a_fighting_mount_and_a_skilled_rider(stats, code):
    assert_refused(
        start_fight(create_rider(**stats), create_brute()), "vera mount-attack brute", code
    )


def test_a_mount_stays_on_the_square_of_the_dismount():
    fight = start_fight(create_rider([0, 0]), create_brute([20, 0]))
    perform_action(fight, "vera dismount")
    perform_action(fight, "vera move brute")
    start_next_round(fight)
    assert_refused(fight, "vera mount", "out_of_reach", {"square": (0, 0)})
    perform_action(fight, "vera move", to=[1, 0])
    perform_action(fight, "vera mount")
    assert get_conditions(fight, "Vera") == ["mounted"]


def test_a_mount_that_has_attacked_moves_only_once():
    fight = start_fight(create_rider(), create_brute())
    perform_action(fight, "vera mount-attack brute", 2)
    perform_action(fight, "vera move")
    for command in ("move", "overrun brute"):
        assert_refused(fight, f"vera {command}", "mount_already_attacked")


@pytest.mark.parametrize(("command", "dice"), [("charge brute", [2]), ("withdraw", [])])
def test_a_mount_that_has_attacked_cannot_exceed_its_speed_in_a_full_round(command, dice):
    fight = start_fight(create_rider(), create_brute())
    perform_action(fight, "vera mount-attack brute", 2)
    assert_refused(fight, f"vera {command}", "mount_already_attacked", feet=55)
    perform_action(fight, f"vera {command}", *dice, feet=50)
    assert find_last_event(fight, Moved).feet == 50


def test_a_rider_has_no_free_step():
    fight = start_fight(create_rider([0, 0]), create_brute([2, 0]))
    assert_refused(fight, "vera step brute", "actor_mounted")
    perform_action(fight, "vera dismount")
    perform_action(fight, "vera step brute")
    assert fight.state["Vera"].at == (1, 0)


@pytest.mark.parametrize(("dice", "expected_hp"), [((10, [3, 4]), 13), ((11,), 20)])
def test_a_defensive_overrun_lowers_its_dc_by_4_for_2_armour_class(dice, expected_hp):
    fight = start_fight(create_rider(), create_brute())
    perform_action(fight, "vera overrun brute", *dice, defensively=True)
    assert (fight.state["Brute"].hp, get_figures(fight, "Vera")["AC"]) == (expected_hp, 12)
