import pytest

from support.errors import expect_error
from support.fights import get_open_question
from support.ibase import (
    create_fight,
    create_hero,
    create_monster,
    get_figures,
    get_last_outcome,
    play_round,
)


def test_a_miss_asks_for_no_sacrifice():
    fight = play_round(
        create_fight(create_hero(shield="normal"), create_monster()),
        "orc attack hild",
        answers=[11],
    )
    assert (get_last_outcome(fight), get_open_question(fight)) == ("miss", None)


def test_a_hit_deals_damage_if_the_sacrifice_is_declined():
    fight = create_fight(create_hero(shield="normal"), create_monster())
    play_round(fight, "orc attack hild", answers=[12, "no", 4])
    assert (fight.state["Hild"].hp, get_figures(fight)["AC"]) == (6, 8)


@pytest.mark.parametrize(("shield", "sacrifice_count"), [("normal", 1), ("heavy", 2)])
def test_each_sacrifice_blocks_a_hit_and_spends_1_resilience(shield, sacrifice_count):
    fight = create_fight(create_hero(shield=shield, str=16), create_monster())
    for _ in range(sacrifice_count):
        assert get_figures(fight)["AC"] == 8
        assert (
            get_last_outcome(play_round(fight, "orc attack hild", answers=[12, "yes"])) == "blocked"
        )
    assert (fight.state["Hild"].hp, get_figures(fight)["AC"]) == (10, 9)
    assert get_open_question(play_round(fight, "orc attack hild", answers=[12])) == (
        "Orc",
        "damage",
    )


def test_a_heavy_shield_needs_a_strength_modifier_of_2():
    with expect_error("insufficient_strength", required=16, actual=15):
        create_fight(create_hero(shield="heavy", str=15))


def test_a_worn_shield_can_be_replaced():
    fight = create_fight(create_hero(shield="heavy", str=16, shield_wear=1), create_monster())
    fight.set("hild", shield="heavy")
    assert get_figures(fight)["shield"] == 2
