import pytest

from combatlog.events.vocabulary import Attacked, Damaged, Remarked, Rolled
from support.fights import find_events, find_last_event
from support.ibase import (
    create_fight,
    create_hero,
    create_monster,
    get_conditions,
    get_last_outcome,
    play_round,
)


@pytest.mark.parametrize(
    ("stats", "threshold"),
    [
        ({}, 11),
        ({"armour": "leather"}, 13),
        ({"armour": "chain"}, 15),
        ({"armour": "plate"}, 17),
        ({"armour": "chain", "armour_plus": 2}, 17),
        ({"dex": 13}, 12),
        ({"dex": 8}, 10),
        ({"ac": 4, "armour": "leather"}, 16),
        ({"ac": 8, "armour": "leather"}, 13),
    ],
)
def test_an_attack_hits_when_it_reaches_20_less_the_armour_class(stats, threshold):
    for face, expected in ((threshold - 1, "miss"), (threshold, "hit")):
        fight = play_round(
            create_fight(create_hero(**stats), create_monster()), "orc attack hild", answers=[face]
        )
        assert get_last_outcome(fight) == expected


@pytest.mark.parametrize(
    ("score", "modifier"),
    list(
        zip(
            (3, 4, 5, 6, 8, 9, 12, 13, 15, 16, 17, 18),
            (-3, -2, -2, -1, -1, 0, 0, 1, 1, 2, 2, 3),
            strict=True,
        )
    ),
)
def test_strength_adds_to_a_melee_attack_and_its_damage(score, modifier):
    fight = play_round(
        create_fight(create_hero(str=score), create_monster()), "hild attack orc", answers=[17, 5]
    )
    assert find_last_event(fight, Rolled, purpose="to hit").total == 17 + modifier
    assert find_last_event(fight, Damaged).dealt == 5 + modifier


def test_dexterity_adds_to_a_missile_attack_but_nothing_to_its_damage():
    fight = create_fight(create_hero(str=18, dex=13, weapon="longbow"), create_monster())
    play_round(fight, "hild attack orc", answers=[12, 5])
    assert find_last_event(fight, Damaged).dealt == 5


def test_every_modifier_is_named():
    fight = create_fight(
        create_hero(str=13, attack_bonus=2, weapon="longsword +1"), create_monster()
    )
    play_round(fight, "hild attack orc bonus=-1 damage-bonus=3", answers=[10, 1])
    expected_modifiers = {"strength": 1, "attack bonus": 2, "magic": 1, "situation": -1}
    assert find_last_event(fight, Rolled, purpose="to hit").modifiers == expected_modifiers
    assert find_last_event(fight, Rolled).modifiers == {"strength": 1, "magic": 1, "situation": 3}


def test_a_hit_deals_at_least_1():
    fight = play_round(
        create_fight(create_hero(str=3), create_monster()), "hild attack orc", answers=[19, 1]
    )
    assert fight.state["Orc"].hp == 19


@pytest.mark.parametrize(("damage", "expected_conditions"), [(5, ()), (6, ("dead",))])
def test_a_monster_dies_at_0(damage, expected_conditions):
    fight = play_round(
        create_fight(create_hero(), create_monster(hp=6)), "hild attack orc", answers=[13, damage]
    )
    assert (get_conditions(fight, "Orc"), fight.state.over) == (
        expected_conditions,
        bool(expected_conditions),
    )


def test_an_attacker_whose_target_is_defeated_chooses_another():
    fight = create_fight(create_hero(), create_hero("Bo"), create_monster(hp=1, count=2))
    play_round(fight, "party attack orc1", answers=[13, 1, "orc2", 13, 1])
    assert fight.state.winner == "party"


def test_an_attack_with_a_weapon_that_a_ruling_removed_is_lost_with_the_reason():
    fight = create_fight(create_hero(spares=["dagger"]), create_monster())
    fight.do("hild", "attack", "orc", weapon="dagger")
    fight.set("hild", spares=[])
    fight.next()
    fight.answer(6, 1, 3)
    assert "'dagger'" in find_last_event(fight, Remarked, who="Hild").text
    assert not find_events(fight, Attacked)
