import pytest

from support.errors import expect_error
from support.ibase import (
    create_fight,
    create_hero,
    create_monster,
    get_conditions,
    get_figures,
    get_last_outcome,
    play_round,
)


@pytest.mark.parametrize(
    ("gear", "shield", "armour"),
    [
        ({"shield": "normal"}, "none", "chain"),
        ({"shield": "heavy", "str": 16}, "none", "chain"),
        ({}, "none", "none"),
        ({"armour_plus": 1}, "none", "chain"),
    ],
)
def test_a_20_destroys_the_shield_without_a_choice_or_else_the_armour(gear, shield, armour):
    fight = create_fight(create_hero(armour="chain", **gear), create_monster())
    play_round(fight, "orc attack hild bonus=-30", answers=[20, 4])
    hild = fight.state["Hild"]
    assert (hild.sheet.shield, hild.sheet.armour, hild.hp) == (shield, armour, 6)
    assert get_last_outcome(fight) == "critical"


def test_a_19_destroys_nothing():
    fight = play_round(
        create_fight(create_hero(armour="chain"), create_monster()),
        "orc attack hild",
        answers=[19, 4],
    )
    assert get_figures(fight)["AC"] == 5


def test_a_magical_shield_survives_a_20_and_so_does_the_armour_behind_it():
    fight = create_fight(
        create_hero(armour="chain", shield="normal", shield_plus=1), create_monster()
    )
    play_round(fight, "orc attack hild", answers=[20, "no", 4])
    assert get_figures(fight)["AC"] == 3


def test_a_1_misses_breaks_the_weapon_and_drops_the_shield():
    fight = create_fight(create_hero(shield="normal"), create_monster())
    play_round(fight, "hild attack orc bonus=30", answers=[1])
    assert get_last_outcome(fight) == "fumble"
    assert (get_figures(fight)["weapon"], get_figures(fight)["AC"]) == ("unarmed", 9)
    play_round(fight, "hild pick-up")
    assert (get_figures(fight)["weapon"], get_figures(fight)["AC"]) == ("unarmed", 8)
    play_round(fight, "hild attack orc", answers=[13])
    assert fight.status().waiting.dice == "1d2"


def test_a_2_is_an_ordinary_roll():
    fight = play_round(
        create_fight(create_hero(), create_monster()), "hild attack orc bonus=11", answers=[2]
    )
    assert (get_last_outcome(fight), get_figures(fight)["weapon"]) == ("hit", "longsword")


def test_a_magical_weapon_is_dropped_but_not_broken():
    fight = create_fight(create_hero(weapon="mace+1", spares=["dagger"]), create_monster())
    play_round(fight, "hild attack orc", answers=[1])
    assert (get_conditions(fight), get_figures(fight)["weapon"]) == (("disarmed",), "dagger")
    with expect_error("weapon_unavailable", weapon="mace+1"):
        fight.do("hild", "attack", "orc", weapon="mace")
    play_round(fight, "hild pick-up")
    assert (get_conditions(fight), get_figures(fight)["weapon"]) == ((), "mace+1")


def test_a_spare_that_breaks_leaves_the_main_weapon_intact():
    fight = create_fight(create_hero(spares=["dagger"]), create_monster())
    play_round(fight, "hild attack orc weapon=dagger", answers=[1])
    assert (fight.state["Hild"].sheet.spares, get_figures(fight)["weapon"]) == ((), "longsword")


def test_claws_do_not_break():
    fight = create_fight(create_hero(), create_monster(weapon="unarmed", damage="2d4"))
    play_round(fight, "orc attack hild", answers=[1])
    play_round(fight, "orc attack hild", answers=[11])
    assert fight.status().waiting.dice == "2d4"


def test_a_ruling_disarms_and_rearms():
    fight = create_fight(create_hero(shield="normal"), create_monster())
    fight.effect("hild", "disarmed")
    assert (get_figures(fight)["weapon"], get_figures(fight)["AC"]) == ("unarmed", 9)
    fight.end_effect("hild", "disarmed")
    assert (get_figures(fight)["weapon"], get_figures(fight)["AC"]) == ("longsword", 8)


@pytest.mark.parametrize(
    ("declaration", "earlier_dice", "expected_gear"),
    [
        ("hild flee", [], ("none", "chain")),
        ("hild attack orc weapon=pole-arm", [2], ("none", "chain")),
        ("hild attack orc", [1], ("normal", "none")),
    ],
    ids=["fleeing", "slung", "dropped"],
)
def test_a_20_destroys_a_carried_shield_even_if_it_is_not_in_use(
    declaration, earlier_dice, expected_gear
):
    fight = create_fight(
        create_hero(armour="chain", shield="normal", spares=["pole-arm"]), create_monster()
    )
    play_round(fight, declaration, "orc attack hild", answers=[*earlier_dice, 20, 3])
    sheet = fight.state["Hild"].sheet
    assert (sheet.shield, sheet.armour) == expected_gear
