import pytest

from combatlog.events.vocabulary import Damaged
from support.errors import expect_error
from support.fights import find_last_event
from support.scarik import (
    create_aled,
    create_duel,
    create_saxon,
    create_weapon_stats,
    get_conditions,
    get_modifiers,
    get_requested_dice,
    play_exchange,
    play_strike,
)


@pytest.mark.parametrize(
    ("weapon", "dice"),
    [("sword", "5d6"), ("great-sword", "6d6"), ("dagger", "4d6"), ("unarmed", "3d6")],
)
def test_a_weapon_changes_the_damage_dice(weapon, dice):
    assert (
        get_requested_dice(play_strike(create_duel(create_aled(**create_weapon_stats(weapon))), 5))
        == dice
    )


def test_damage_is_at_least_1d6():
    assert (
        get_requested_dice(
            play_strike(create_duel(create_aled(**create_weapon_stats("dagger"), damage_dice=1)), 5)
        )
        == "1d6"
    )


def test_a_two_handed_weapon_disables_the_shield():
    fight = play_exchange(
        create_duel(second=create_saxon(**create_weapon_stats("great-axe"))), 10, 9, 15
    )
    assert find_last_event(fight, Damaged).changes == {"armour": -6}


@pytest.mark.parametrize(("face", "dealt"), [(1, 4), (5, 8), (6, 9)])
def test_an_axe_lowers_a_shield_by_1d6(face, dealt):
    fight = play_exchange(create_duel(create_aled(**create_weapon_stats("axe"))), 10, 9, 15, face)
    assert (find_last_event(fight, Damaged).rolled, find_last_event(fight, Damaged).dealt) == (
        15,
        dealt,
    )


def test_an_axe_makes_no_shield_roll_when_no_shield_applies():
    assert (
        play_exchange(
            create_duel(create_aled(**create_weapon_stats("axe"))), 10, 19, 15
        ).state.round
        == 2
    )


def test_a_fumbled_sword_is_dropped_and_is_picked_up_at_a_penalty():
    fight = play_exchange(create_duel(), 20, 19)
    assert get_conditions(fight, "Aled") == {"disarmed"}
    play_exchange(fight, 18, 20)
    assert get_modifiers(fight, "Aled") == {"sword": 16, "rearming": -5}
    assert get_modifiers(fight, "Saxon") == {"spear": 14, "foe rearming": 5}
    assert get_conditions(fight, "Aled") == set()


def test_any_other_fumbled_weapon_breaks_and_a_spare_is_drawn():
    fight = play_exchange(
        create_duel(second=create_saxon(spares=["dagger"], skills={"dagger": 9})), 19, 20
    )
    assert fight.state["Saxon"].sheet.broken == ("spear",)
    with expect_error("weapon_broken", weapon="spear") as caught:
        fight.do("Saxon", "attack", "Aled", weapon="spear")
    assert "choose unarmed or dagger" in str(caught.value)
    play_exchange(fight, 1, 19, 5)
    assert get_modifiers(fight, "Saxon") == {"dagger": 9, "rearming": -5}
    assert (fight.state["Saxon"].sheet.weapon, fight.state["Saxon"].sheet.spares) == ("dagger", ())


def test_with_no_spare_a_combatant_rolls_unarmed_with_dex():
    fight = play_exchange(play_exchange(create_duel(), 19, 20), 1, 19, 5)
    assert get_modifiers(fight, "Saxon") == {"unarmed": 8, "rearming": -5}


def test_natural_weapons_neither_break_nor_drop():
    fight = play_exchange(
        play_exchange(create_duel(second=create_saxon(**create_weapon_stats("natural"))), 19, 20),
        9,
        9,
        5,
        5,
    )
    assert get_conditions(fight, "Saxon") == set()


def test_someone_who_only_rearms_parries_at_a_penalty_and_deals_nothing():
    fight = create_duel(second=create_saxon(conditions=["disarmed"]))
    fight.do("Aled", "attack", "Saxon")
    fight.do("Saxon", "rearm")
    fight.answer(2, 8)
    assert get_modifiers(fight, "Saxon") == {"spear": 14, "rearming": -5}
    assert (fight.state.round, get_conditions(fight, "Saxon")) == (2, set())


def test_rearming_with_the_weapon_ready_is_refused():
    with expect_error("nothing_dropped"):
        create_duel().do("Aled", "rearm")


def test_a_roster_may_define_its_own_weapon():
    maul = {"name": "maul", "extra_dice": 2, "plus": 1}
    fight = play_strike(
        create_duel(create_aled(**create_weapon_stats("maul")), weapon=[maul]), 5, 7
    )
    assert "Aled, damage (7d6): 7 + 1 maul = 8" in fight.replay()
