import pytest

from support.spellchrome import (
    KNIFE,
    SWORD,
    create_brute,
    create_ox,
    create_vera,
    perform_action,
    start_fight,
)


def test_equal_grapplers_have_equal_odds_after_rerolled_ties():
    odds = start_fight(create_vera(), create_brute()).odds("vera", "grapple", "brute")
    assert odds.mean_damage == pytest.approx(11 / 20 * 1 / 2 * 2.5)


def test_mean_damage_is_the_sum_over_all_attacks():
    duellist = create_vera(melee_attack=6, weapons=[SWORD, KNIFE], wielding=["sword", "knife"])
    odds = start_fight(duellist, create_brute(hp=99)).odds(
        "vera", "full-attack", "brute", dual=True
    )
    # At +2 and -3, 13 and 8 faces hit; one in twenty of those chances adds a second die.
    assert odds.mean_damage == pytest.approx((13 + 8) / 20 * 1.05 * (4.5 + 2.5))


def test_odds_use_a_full_turn_budget_once_the_current_one_is_spent():
    fight = start_fight(create_vera(), create_brute())
    perform_action(fight, "vera attack brute", 2)
    assert fight.odds("vera", "attack", "brute").hit == pytest.approx(11 / 20)


def test_odds_of_a_charging_bull_rush_include_two_attacks_of_opportunity():
    fight = start_fight(create_vera(hp=99), create_brute(), create_ox())
    odds = fight.odds("vera", "bull-rush", "brute", charge=True, threats=["brute", "ox"])
    # At +2, 171 of the 400 pairs fail to win, and then 11 faces miss Reflex DC 12.
    assert odds.conditions["Vera"]["prone"] == pytest.approx(171 / 400 * 11 / 20)
    assert odds.mean_damage_taken == pytest.approx(2 * 11 / 20 * 1.05 * 4.5)
