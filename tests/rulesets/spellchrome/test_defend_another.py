import pytest

from support.spellchrome import (
    PISTOL,
    SWORD,
    assert_refused,
    create_ally,
    create_brute,
    create_vera,
    get_figures,
    get_last_defence,
    perform_action,
    start_fight,
    start_next_round,
)


@pytest.mark.parametrize(
    ("protector", "attacker", "armour_class"),
    [
        ({}, [SWORD], 14),
        ({"weapons": []}, [SWORD], 10),
        ({"weapons": [PISTOL]}, [SWORD], 10),
        ({"weapons": [], "feats": ["guarded-unarmed-attack"]}, [SWORD], 14),
        ({"weapons": []}, [PISTOL], 14),
        ({"weapons": []}, [], 14),
    ],
)
def test_the_4_armour_class_requires_a_guarded_protector_against_melee_weapons(
    protector, attacker, armour_class
):
    fight = start_fight(
        create_vera(**protector), create_brute(weapons=attacker), create_ally(weapons=[])
    )
    perform_action(fight, "vera defend-another ally")
    fight.next()
    perform_action(fight, "brute attack ally", 2)
    assert (get_last_defence(fight), get_figures(fight, "Vera")["AC"]) == (armour_class, 10)


def test_the_bonus_applies_only_while_the_protector_is_adjacent():
    fight = start_fight(create_vera([0, 0]), create_ally([1, 1]), create_brute([9, 9]))
    perform_action(fight, "vera defend-another ally")
    fight.next()
    perform_action(fight, "ally move", to=[2, 0])
    assert get_figures(fight, "Ally")["AC"] == 10
    perform_action(fight, "ally move", to=[1, 0])
    assert get_figures(fight, "Ally")["AC"] == 14


@pytest.mark.parametrize(
    "end_protection",
    [
        start_next_round,
        lambda fight: fight.effect("vera", "dead"),
        lambda fight: fight.end_effect("vera", "defending"),
        lambda fight: fight.remove("vera"),
    ],
)
def test_the_bonus_ends_on_the_protectors_next_turn_defeat_or_removal(end_protection):
    fight = start_fight(create_vera(), create_ally(), create_brute())
    perform_action(fight, "vera defend-another ally")
    end_protection(fight)
    assert get_figures(fight, "Ally")["AC"] == 10


def test_the_target_must_be_an_ally():
    fight = start_fight(create_vera(), create_brute())
    assert_refused(fight, "vera defend-another brute", "target_not_ally")
    assert_refused(fight, "vera defend-another vera", "target_is_actor")


@pytest.mark.parametrize(
    ("protector", "attacker", "touch"), [([], [SWORD], 10), ([], [], 14), ([SWORD], [SWORD], 14)]
)
def test_a_held_melee_weapon_counts_for_a_touch_attack(protector, attacker, touch):
    fight = start_fight(
        create_vera(weapons=protector), create_brute(weapons=attacker), create_ally(weapons=[])
    )
    perform_action(fight, "vera defend-another ally")
    fight.next()
    perform_action(fight, "brute trip ally", 2)
    assert get_last_defence(fight) == touch
