import pytest

from combatlog.events.vocabulary import Attacked, Damaged, Rolled
from support.fights import find_events, find_last_event
from support.spellchrome import (
    MAUL,
    PIKE,
    PISTOL,
    SWORD,
    assert_refused,
    create_brute,
    create_ox,
    create_vera,
    get_last_defence,
    get_roll_modifiers,
    perform_action,
    start_fight,
)


@pytest.mark.parametrize(("face", "outcome"), [(10, "miss"), (11, "hit")])
def test_a_total_equal_to_armour_class_hits(face, outcome):
    target = create_brute(armour=3, dex=13, feats=["combat-awareness"])
    fight = start_fight(create_vera(str=14, melee_attack=1), target)
    fight.do("vera", "attack", "brute", bonus=1)
    fight.answer(face)
    assert (find_last_event(fight, Attacked).outcome, get_last_defence(fight)) == (outcome, 15)


def test_a_natural_1_misses_regardless_of_bonus():
    fight = start_fight(create_vera(melee_attack=30), create_brute())
    perform_action(fight, "vera attack brute", 1)
    assert find_last_event(fight, Attacked).outcome == "miss"


def test_a_natural_20_hits_regardless_of_armour():
    fight = start_fight(create_vera(), create_brute(armour=30))
    perform_action(fight, "vera attack brute", 20, 19, 5)
    assert (find_last_event(fight, Attacked).outcome, fight.state["Brute"].hp) == ("hit", 15)


@pytest.mark.parametrize(
    ("confirmation_face", "dice", "dealt"), [(7, "1d8", 6 + 3), (8, "2d8", 6 + 6)]
)
def test_a_confirmed_critical_doubles_dice_and_bonuses(confirmation_face, dice, dealt):
    fight = start_fight(create_vera(str=14, weapons=[SWORD | {"damage": "1d8+1"}]), create_brute())
    perform_action(fight, "vera attack brute", 20, confirmation_face, 6)
    assert (find_last_event(fight, Rolled).dice, find_last_event(fight, Damaged).dealt) == (
        dice,
        dealt,
    )


def test_a_critical_doubles_mixed_dice_too():
    fight = start_fight(create_vera(weapons=[SWORD | {"damage": "1d8+1d4+1"}]), create_brute())
    perform_action(fight, "vera attack brute", 20, 15, [1, 2, 3, 4])
    assert find_last_event(fight, Damaged).dealt == 12


@pytest.mark.parametrize(("strength", "dealt"), [(16, 5 + 4), (18, 5 + 6), (8, 5 - 1)])
def test_a_two_handed_weapon_multiplies_a_strength_bonus_by_1_5(strength, dealt):
    fight = start_fight(create_vera(str=strength, weapons=[MAUL]), create_brute())
    perform_action(fight, "vera attack brute", 15, 5)
    assert find_last_event(fight, Damaged).dealt == dealt


@pytest.mark.parametrize(("reduction", "dealt"), [(0, 1), (1, 0), (5, 0)])
def test_a_hit_deals_at_least_1_before_damage_reduction(reduction, dealt):
    fight = start_fight(create_vera(str=4), create_brute(damage_reduction=reduction))
    perform_action(fight, "vera attack brute", 19, 1)
    assert fight.state["Brute"].hp == 20 - dealt


def test_damage_reduction_counts_as_absorbed():
    fight = start_fight(create_vera(), create_brute(damage_reduction=2))
    perform_action(fight, "vera attack brute", 15, 4, damage_bonus=1)
    damaged = find_last_event(fight, Damaged)
    assert (damaged.rolled, damaged.absorbed, damaged.dealt) == (5, 2, 3)


@pytest.mark.parametrize(
    ("base_attack", "bonuses"),
    [(5, [5]), (6, [6, 1]), (10, [10, 5]), (11, [11, 6, 1]), (16, [16, 11, 6, 1])],
)
def test_a_full_attack_adds_attacks_in_steps_of_5(base_attack, bonuses):
    fight = start_fight(create_vera(melee_attack=base_attack), create_brute())
    perform_action(fight, "vera full-attack brute", *[1] * len(bonuses))
    assert [event.total - 1 for event in find_events(fight, Rolled, purpose="to hit")] == bonuses


def test_a_shot_uses_dexterity_and_adds_no_strength():
    fight = start_fight(
        create_vera(str=18, dex=14, ranged_attack=3, weapons=[PISTOL]), create_brute()
    )
    perform_action(fight, "vera attack brute", 5, 4)
    assert get_roll_modifiers(fight, "to hit") == {"base attack": 3, "dexterity": 2}
    assert find_last_event(fight, Damaged).dealt == 4


@pytest.mark.parametrize(("weapon", "squares"), [(SWORD, 1), (PIKE, 2), (PISTOL, 6)])
def test_a_target_beyond_reach_or_range_is_refused(weapon, squares):
    fight = start_fight(
        create_vera([0, 0], weapons=[weapon]),
        create_brute([squares, 0]),
        create_ox([-squares - 1, 0]),
    )
    assert_refused(fight, "vera attack ox", "out_of_reach", {"distance": 5 * squares + 5})
    perform_action(fight, "vera attack brute", 2)


def test_a_shot_requires_line_of_sight():
    fight = start_fight(
        create_vera([0, 0], weapons=[PISTOL]), create_brute([4, 0]), map={"blocked": [[2, 0]]}
    )
    assert_refused(fight, "vera attack brute", "no_line_of_sight")


@pytest.mark.parametrize(
    ("weapon", "to_hit", "armour_class"), [(SWORD, {"prone": -4}, 6), (PISTOL, {}, 14)]
)
def test_prone_modifies_attack_and_armour_class_by_weapon_type(weapon, to_hit, armour_class):
    fight = start_fight(create_vera(weapons=[weapon]), create_brute())
    fight.effect("vera,brute", "prone")
    perform_action(fight, "vera attack brute", 2)
    assert (get_roll_modifiers(fight, "to hit"), get_last_defence(fight)) == (to_hit, armour_class)
