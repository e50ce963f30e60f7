import pytest

from combatlog import Campaign
from combatlog.events.vocabulary import Attacked, OrderSet
from support.fights import find_events, find_last_event
from support.ibase import create_fight, create_hero, create_monster


def roll_initiative_order(fight, *dice):
    fight.answer(*dice)
    return find_last_event(fight, OrderSet).order


@pytest.mark.parametrize(
    ("side_rolls", "expected"),
    [
        ((4, 3), ("Bo", "Hild", "Orc")),
        ((3, 4), ("Orc", "Bo", "Hild")),
        ((3, 3), ("Bo", "Orc", "Hild")),
    ],
)
def test_the_winning_side_goes_first_and_tied_sides_are_merged(side_rolls, expected):
    fight = create_fight(create_hero(), create_hero("Bo"), create_monster())
    fight.do("party", "attack", "orc")
    fight.do("orc", "attack", "hild")
    assert roll_initiative_order(fight, *side_rolls, 1, 6, 3) == expected


@pytest.mark.parametrize(
    ("dex", "bonus", "expected_first"), [(12, 0, "Bo"), (13, 0, "Hild"), (9, 2, "Hild")]
)
def test_dexterity_and_a_bonus_add_to_the_personal_die(dex, bonus, expected_first):
    fight = create_fight(create_hero("Bo"), create_hero(dex=dex), create_monster())
    fight.do("bo", "attack", "orc")
    fight.do("hild", "attack", "orc", initiative_bonus=bonus)
    fight.next()
    assert roll_initiative_order(fight, 6, 1, 4, 3)[0] == expected_first


def test_ties_go_to_missiles_then_spells_and_turning_then_melee_then_dexterity():
    fight = create_fight(
        create_hero("Slow", dex=9),
        create_hero("Quick", dex=12),
        create_hero("Mage", spells=["spark"], dex=9),
        create_hero("Cleric", cleric_level=1),
        create_hero("Archer", weapon="longbow", dex=9),
        create_monster(kind="zombie"),
    )
    fight.do("slow,quick,archer", "attack", "orc")
    fight.do("mage", "cast", "orc")
    fight.do("cleric", "turn")
    fight.next()
    assert roll_initiative_order(fight, 6, 1, *[3] * 5) == (
        "Archer",
        "Cleric",
        "Mage",
        "Quick",
        "Slow",
    )


def test_one_do_declares_for_ten_goblins_and_next_repeats_it():
    roster = {
        "combatant": [
            create_hero(hp=900, weapon="mace+1"),
            create_monster("Goblin", kind="goblin", count=10),
        ],
        "settings": {"surprise_on": 0},
    }
    fight = Campaign().new_fight("horde", "ibase", roster, seed="horde")
    fight.do("goblin", "attack", "hild")
    for _ in range(3):
        fight.next()
    assert len(find_events(fight, Attacked, target="Hild")) == 30
    assert fight.state.round == 4
