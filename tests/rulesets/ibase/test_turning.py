import pytest

from support.errors import expect_error
from support.ibase import create_fight, create_hero, create_monster, get_conditions, play_round


def create_undead_fight(level, *hit_dice):
    undead = [
        create_monster(f"U{index}", kind="undead", hit_dice=dice)
        for index, dice in enumerate(hit_dice)
    ]
    return create_fight(create_hero(cleric_level=level), create_monster(), *undead)


def list_turned_names(fight):
    return [name for name in fight.state.combatants if "turned" in get_conditions(fight, name)]


@pytest.mark.parametrize(
    ("level", "hit_dice", "threshold"),
    [(1, 1, 7), (1, 2, 9), (1, "2*", 11), (2, 2, 7), (2, "2*", 9), (2, 3, 11), (4, "3*", 7)],
)
def test_turning_needs_7_9_or_11_and_each_level_shifts_the_row(level, hit_dice, threshold):
    assert (
        list_turned_names(
            play_round(create_undead_fight(level, hit_dice), "hild turn", answers=[threshold - 1])
        )
        == []
    )
    assert list_turned_names(
        play_round(create_undead_fight(level, hit_dice), "hild turn", answers=[threshold])
    ) == ["U0"]


@pytest.mark.parametrize(
    ("level", "expected_condition"), [(2, "turned"), (3, "turned"), (4, "destroyed")]
)
def test_two_columns_are_automatic_and_those_before_them_are_destroyed(level, expected_condition):
    assert get_conditions(play_round(create_undead_fight(level, 1), "hild turn"), "U0") == (
        expected_condition,
    )


@pytest.mark.parametrize(
    ("affected", "expected"), [(3, ["U1", "U2"]), (4, ["U0", "U1", "U2"]), (2, ["U1", "U2"])]
)
def test_turning_affects_2d6_hit_dice_weakest_first(affected, expected):
    assert (
        list_turned_names(
            play_round(create_undead_fight(1, 2, 1, 1), "hild turn", answers=[9, affected])
        )
        == expected
    )


def test_turning_affects_at_least_one_creature():
    assert list_turned_names(
        play_round(create_undead_fight(2, 3, 3), "hild turn", answers=[11, 2])
    ) == ["U0"]


def test_a_roll_turns_only_those_whose_number_it_reaches():
    assert list_turned_names(
        play_round(create_undead_fight(1, 1, 2), "hild turn bonus=1", answers=[7])
    ) == ["U0"]


def test_a_cleric_may_target_a_subset_of_the_undead():
    assert list_turned_names(
        play_round(create_undead_fight(1, 1, 2), "hild turn u1", answers=[9])
    ) == ["U1"]


@pytest.mark.parametrize(("level", "code"), [(0, "not_a_cleric"), (1, "no_valid_target")])
def test_turning_that_cannot_succeed_is_refused(level, code):
    with expect_error(code):
        create_undead_fight(level, 3).do("hild", "turn")
