import pytest

from combatlog.events.vocabulary import Attacked, Rolled
from support.errors import expect_error
from support.fights import find_events, find_last_event
from support.scarik import (
    create_aled,
    create_duel,
    create_saxon,
    create_weapon_stats,
    get_conditions,
    get_modifiers,
    play_exchange,
    play_strike,
)


def create_lancer(mount="charger", **stats):
    return create_aled(weapon="lance", spares=["sword"], mount=mount, **stats)


@pytest.mark.parametrize(
    ("mount", "dice", "charge_bonus"),
    [
        ("rouncey", "5d6", 4),
        ("courser", "5d6", 5),
        ("charger", "6d6", 6),
        ("large-charger", "7d6", 7),
    ],
)
def test_a_lance_uses_the_higher_dice_and_adds_one_for_each_of_the_mounts(
    mount, dice, charge_bonus
):
    damage = find_last_event(
        play_strike(create_duel(create_lancer(mount)), 5, 8, action="charge"), Rolled
    )
    assert (damage.dice, damage.modifiers) == (dice, {"charge": charge_bonus})


def test_any_other_weapon_keeps_the_riders_dice_and_gets_no_bonus_to_skill():
    fight = play_strike(create_duel(create_aled(mount="charger")), 5, 7, action="charge")
    assert (find_last_event(fight, Rolled).dice, find_last_event(fight, Rolled).total) == (
        "5d6",
        13,
    )
    assert get_modifiers(fight, "Aled") == {"sword": 16, "mounted": 5}


@pytest.mark.parametrize(("dice", "broken"), [(8, ()), (9, ("lance",))])
def test_a_lance_breaks_on_odd_damage(dice, broken):
    fight = play_strike(create_duel(create_lancer()), 5, dice, action="charge")
    assert fight.state["Aled"].sheet.broken == broken


def test_a_lance_charge_on_an_unmounted_foe_gives_plus_10_and_minus_5():
    fight = play_exchange(create_duel(create_lancer()), 1, 19, 6, aled="charge")
    assert get_modifiers(fight, "Aled") == {"lance": 13, "lance charge": 5, "mounted": 5}
    assert get_modifiers(fight, "Saxon") == {"spear": 14, "on foot": -5}


def test_a_great_spear_cancels_the_mounted_and_lance_charge_modifiers():
    fight = play_exchange(
        create_duel(create_lancer(), create_saxon(**create_weapon_stats("great-spear"))),
        19,
        19,
        aled="charge",
    )
    assert get_modifiers(fight, "Aled") == {"lance": 13}
    assert get_modifiers(fight, "Saxon") == {"great-spear": 14}


def test_two_lance_charges_cancel_and_leave_the_horse_modifier():
    fight = create_duel(
        create_lancer(), create_saxon(**create_weapon_stats("lance"), mount="rouncey")
    )
    play_exchange(fight, 19, 19, aled="charge", saxon="charge")
    assert get_modifiers(fight, "Aled") == {"lance": 13, "superior horse": 2}
    assert get_modifiers(fight, "Saxon") == {"lance": 14, "inferior horse": -2}


def test_riders_who_charge_each_other_are_not_engaged():
    fight = create_duel(create_lancer(), create_saxon(mount="charger"))
    for _ in range(2):
        play_exchange(fight, 19, 19, aled="charge", saxon="charge")
    assert len(find_events(fight, Attacked, action="charge")) == 4


def test_a_lance_charge_is_opposed_with_the_defenders_lance_skill():
    fight = create_duel(create_lancer(), create_saxon(mount="charger", skills={"lance": 7}))
    assert get_modifiers(play_exchange(fight, 19, 19, aled="charge"), "Saxon") == {"lance": 7}
    assert get_modifiers(play_exchange(fight, 19, 19), "Saxon") == {"spear": 14}


def test_a_charge_covers_25_yards_and_can_be_met_by_someone_standing():
    fight = play_exchange(
        create_duel(create_lancer(), create_saxon(distance=25)), 1, 19, 6, aled="charge"
    )
    assert len(find_events(fight, Attacked)) == 2
    assert "Aled reaches Saxon" in fight.replay()
    with expect_error("out_of_reach", distance=26, reach=25):
        create_duel(create_lancer(), create_saxon(distance=26)).do("Aled", "charge", "Saxon")


def test_an_attack_on_a_distant_rider_who_does_not_charge_is_not_rolled():
    fight = create_duel(create_lancer(), create_saxon(distance=25))
    fight.do("Saxon", "attack", "Aled")
    fight.next()
    assert (fight.state.round, find_events(fight, Attacked)) == (2, [])


def test_a_charge_requires_a_mount_and_no_engagement():
    with expect_error("not_mounted"):
        create_duel().do("Aled", "charge", "Saxon")
    fight = play_strike(create_duel(create_lancer()), 5, 6, action="charge")
    with expect_error("actor_engaged", foes=["Saxon"]):
        fight.do("Aled", "charge", "Saxon")


def test_a_rider_ruled_prone_is_unhorsed_until_they_rise_and_remount():
    fight = create_duel(create_lancer())
    fight.effect("Aled", "prone")
    with expect_error("actor_prone"):
        fight.do("Aled", "remount")
    for action, expected in (("rise", {"unhorsed"}), ("remount", set())):
        fight.do("Aled", action)
        fight.next()
        assert get_conditions(fight, "Aled") == expected
