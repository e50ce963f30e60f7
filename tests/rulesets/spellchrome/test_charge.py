import pytest

from combatlog.events.vocabulary import Attacked, Moved
from support.fights import find_events, find_last_event
from support.spellchrome import (
    KNIFE,
    PIKE,
    SWORD,
    assert_refused,
    create_ally,
    create_brute,
    create_ox,
    create_vera,
    get_figures,
    perform_action,
    start_fight,
    start_next_round,
)


def test_a_charge_is_one_attack_at_plus_2_to_hit_and_damage_with_no_loss_of_armour_class():
    charger = create_vera(
        [0, 0], melee_attack=6, weapons=[SWORD, KNIFE], wielding=["sword", "knife"]
    )
    fight = start_fight(charger, create_brute([4, 0]))
    perform_action(fight, "vera charge brute", 2, 3)
    assert (fight.state["Vera"].at, fight.state["Brute"].hp) == ((3, 0), 15)
    assert get_figures(fight, "Vera")["AC"] == 10


@pytest.mark.parametrize("feet", [10, 15, 60])
def test_a_charge_covers_10_feet_to_twice_the_speed(feet):
    fight = start_fight(create_vera([0, 0]), create_brute([feet // 5 + 1, 0]))
    perform_action(fight, "vera charge brute", 2)
    assert find_last_event(fight, Moved).feet == feet


@pytest.mark.parametrize(("feet", "code", "limit"), [(5, "too_close", 10), (65, "too_far", 60)])
def test_a_distance_out_of_range_is_refused_with_or_without_positions(feet, code, limit):
    assert_refused(
        start_fight(create_vera([0, 0]), create_brute([feet // 5 + 1, 0])),
        "vera charge brute",
        code,
        {"limit": limit},
    )
    assert_refused(
        start_fight(create_vera(), create_brute()),
        "vera charge brute",
        code,
        {"limit": limit},
        feet=feet,
    )


def test_without_positions_the_intention_gives_the_distance():
    fight = start_fight(create_vera(), create_brute())
    perform_action(fight, "vera charge brute", 2, feet=20)
    assert (find_last_event(fight, Moved).feet, find_last_event(fight, Moved).to) == (20, None)


def test_a_distance_that_contradicts_the_map_is_refused():
    assert_refused(
        start_fight(create_vera([0, 0]), create_brute([4, 0])),
        "vera charge brute",
        "distance_mismatch",
        {"distance": 15},
        feet=20,
    )


def test_a_reach_weapon_shortens_the_charge():
    fight = start_fight(create_vera([0, 0], weapons=[PIKE]), create_brute([6, 0]))
    perform_action(fight, "vera charge brute", 2)
    assert fight.state["Vera"].at == (4, 0)


@pytest.mark.parametrize("create_blocker", [create_ox, create_ally])
def test_an_active_combatant_blocks_the_path(create_blocker):
    fight = start_fight(create_vera([0, 0]), create_brute([6, 0]), create_blocker([2, 0]))
    assert_refused(
        fight, "vera charge brute", "path_blocked", {"obstacle": create_blocker()["name"]}
    )


@pytest.mark.parametrize("condition", ["helpless", "dead"])
def test_a_helpless_combatant_does_not_block_the_path(condition):
    fight = start_fight(
        create_vera([0, 0]), create_brute([6, 0]), create_ox([2, 0], conditions=[condition])
    )
    perform_action(fight, "vera charge brute", 2)
    assert fight.state["Vera"].at == (5, 0)


def test_the_closest_square_must_be_free():
    fight = start_fight(create_vera([0, 0]), create_brute([3, 3]), create_ally([2, 2]))
    assert_refused(fight, "vera charge brute", "destination_blocked", {"obstacle": "Ally"})


@pytest.mark.parametrize(
    ("terrain", "code", "obstacle"),
    [
        ({"difficult": [[1, 1]]}, "path_blocked", "the difficult square 1,1"),
        ({"blocked": [[1, 2]]}, "path_blocked", "the blocked square 1,2"),
        ({"blocked": [[1, 2], [2, 1], [2, 2]]}, "no_line_of_sight", None),
    ],
)
def test_difficult_or_blocked_terrain_prevents_a_charge(terrain, code, obstacle):
    fight = start_fight(create_vera([0, 0]), create_brute([4, 4]), map=terrain)
    assert_refused(fight, "vera charge brute", code, {"obstacle": obstacle})


def test_there_is_no_step_before_or_after_a_charge():
    fight = start_fight(create_vera([0, 0]), create_brute([6, 0]))
    perform_action(fight, "vera step", to=[1, 0])
    assert_refused(fight, "vera charge brute", "already_stepped")
    start_next_round(fight)
    perform_action(fight, "vera charge brute", 2)
    assert_refused(fight, "vera step", "already_moved", to=[5, 1])


def test_a_charger_defeated_during_the_run_does_not_attack():
    fight = start_fight(
        create_vera([0, 0], hp=3), create_brute([6, 0]), create_ox([3, 1]), create_ally([0, 5])
    )
    perform_action(fight, "vera charge brute", "yes", 15, 8)
    assert fight.state["Vera"].at == (2, 0)
    assert not find_events(fight, Attacked, source="Vera")


def test_a_prone_combatant_cannot_charge():
    assert_refused(
        start_fight(create_vera(conditions=["prone"]), create_brute()),
        "vera charge brute",
        "actor_prone",
    )
