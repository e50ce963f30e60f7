import pytest

from combatlog.events.vocabulary import Attacked
from support.fights import find_last_event
from support.spellchrome import (
    assert_refused,
    create_brute,
    create_ox,
    create_vera,
    get_conditions,
    get_last_defence,
    get_roll_modifiers,
    perform_action,
    start_fight,
)


def test_the_touch_ignores_armour_but_not_dexterity_or_combat_awareness():
    fight = start_fight(create_vera(), create_brute(armour=8, dex=14, feats=["combat-awareness"]))
    perform_action(fight, "vera trip brute", 12)
    assert (find_last_event(fight, Attacked).outcome, get_last_defence(fight)) == ("miss", 13)


@pytest.mark.parametrize("scores", [{"str": 16, "dex": 8}, {"str": 8, "dex": 16}])
@pytest.mark.parametrize(("face", "expected_conditions"), [(11, []), (12, ["prone"])])
def test_a_tie_with_the_better_of_strength_and_dexterity_trips(scores, face, expected_conditions):
    fight = start_fight(create_vera(str=12, melee_attack=5), create_brute(**scores))
    perform_action(fight, "vera trip brute", 15, face, 10)
    assert get_conditions(fight, "Brute") == expected_conditions


def test_size_equipment_and_situation_modifiers_are_labelled():
    fight = start_fight(create_vera(trip_bonus=2), create_brute(size_bonus=4))
    perform_action(fight, "vera trip brute", 9, 5, 5, touch_bonus=1, bonus=3)
    assert get_roll_modifiers(fight, "trip") == {"equipment": 2, "situation": 3}
    assert get_roll_modifiers(fight, "against the trip") == {"size": 4}


@pytest.mark.parametrize(("skill", "vehicle"), [("ride", False), ("drive", True)])
@pytest.mark.parametrize(("face", "expected_conditions"), [(15, ["mounted"]), (16, ["prone"])])
def test_a_rider_resists_with_skill_and_is_dismounted_on_a_loss(
    skill, vehicle, face, expected_conditions
):
    fight = start_fight(create_vera(), create_brute(mount={"vehicle": vehicle}, skills={skill: 6}))
    perform_action(fight, "vera trip brute", 15, face, 10)
    assert get_conditions(fight, "Brute") == expected_conditions


def test_a_too_large_or_prone_target_cannot_be_tripped():
    fight = start_fight(
        create_vera(), create_brute(too_large=True), create_ox(conditions=["prone"])
    )
    assert_refused(fight, "vera trip brute", "target_too_large")
    assert_refused(fight, "vera trip ox", "target_prone")
