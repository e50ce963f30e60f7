import icepool
import pytest

from support.sns import AXE, KNIFE, SPEAR, create_fight, create_guard, create_ragna


def build_damage_die(threshold, damage):
    return (icepool.d20 >= threshold).if_else(damage, 0)


def approximate_distribution(die):
    return pytest.approx({total: float(die.probability(total)) for total in die})


def test_three_weapons_agree_with_icepool():
    weapons = [AXE, KNIFE, {"name": "spike", "damage": "2d6"}]
    fight = create_fight(create_ragna(weapons=weapons), create_guard())
    odds = fight.odds("Ragna", "attack", "Guard", also=["knife", "spike"])
    expected = (
        build_damage_die(12, icepool.d8)
        + build_damage_die(14, icepool.d4)
        + build_damage_die(14, 2 @ icepool.d6)
    )
    assert odds.damage == approximate_distribution(expected)


def test_charge_away_from_two_and_onto_two_spears_agrees_with_icepool():
    braced = {"weapons": [SPEAR], "conditions": ["braced"]}
    fight = create_fight(
        create_ragna((0, 0), hp=99),
        create_guard((0, 1), "Left"),
        create_guard((0, -1), "Right"),
        create_guard((12, 0), **braced),
        create_guard((12, 1), "Pike", **braced),
    )
    odds = fight.odds("Ragna", "charge", "Guard")
    damage_taken = 2 @ build_damage_die(8, icepool.d8) + 2 @ build_damage_die(
        8, (icepool.d6 + 1) * 2
    )
    assert odds.damage == approximate_distribution(build_damage_die(6, icepool.d8 + 4))
    assert odds.mean_damage_taken == pytest.approx(float(damage_taken.mean()))
