import pytest

from support.errors import expect_error
from support.fights import create_table_fight
from support.ibase import create_fight, create_hero, create_monster, get_conditions, play_round


def start_with_surprise_rolls(*dice, **stats):
    fight = create_table_fight("ibase", create_hero(**stats), create_monster())
    fight.answer(*dice)
    return fight


@pytest.mark.parametrize(
    ("dice", "awaited"),
    [
        ((3, 3), ("Hild", "Orc")),
        ((2, 3), ("Orc",)),
        ((3, 2), ("Hild",)),
        ((1, 2), ("Hild", "Orc")),
    ],
)
def test_a_side_is_surprised_on_1_or_2_and_two_surprised_sides_cancel(dice, awaited):
    assert start_with_surprise_rolls(*dice).status().awaited == awaited


def test_the_surprised_lose_one_round_only():
    fight = start_with_surprise_rolls(3, 2)
    with expect_error("actor_surprised"):
        fight.do("orc", "attack", "hild")
    play_round(fight, "hild attack orc", answers=[2])
    assert (fight.state.round, fight.status().awaited) == (2, ("Hild", "Orc"))


def test_a_surprise_bonus_is_added_to_the_sides_die():
    assert get_conditions(start_with_surprise_rolls(2, 3, surprise_bonus=1)) == ()


def test_a_ruling_can_surprise_a_combatant_for_several_rounds():
    fight = create_fight(create_hero(), create_monster())
    fight.effect("orc", "surprised", rounds=2)
    assert play_round(fight).status().awaited == ("Hild",)
    assert play_round(fight).status().awaited == ("Hild", "Orc")
