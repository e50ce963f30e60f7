import pytest

from combatlog.events.vocabulary import Damaged
from support.fights import find_last_event
from support.ibase import create_fight, create_hero, create_monster, play_round


@pytest.mark.parametrize(
    ("kind", "weapon", "rolled", "dealt"),
    [
        ("zombie", "mace", 6, 3),
        ("zombie", "mace", 5, 2),
        ("zombie", "mace", 1, 1),
        ("zombie", "silvered-mace", 5, 5),
        ("zombie", "magical-mace", 5, 5),
        ("zombie", "mace+1", 5, 6),
        ("zombie", "longbow", 6, 3),
        ("skeleton", "longbow", 6, 0),
        ("skeleton-archer", "light-crossbow", 6, 0),
        ("skeleton", "silvered-longbow", 6, 0),
        ("skeleton", "sling", 4, 2),
        ("orc", "mace", 6, 6),
    ],
)
def test_undead_halve_ordinary_weapons_and_skeletons_ignore_arrows(kind, weapon, rolled, dealt):
    fight = create_fight(create_hero(weapon=weapon), create_monster(kind=kind))
    play_round(fight, "hild attack orc", answers=[13, rolled])
    assert find_last_event(fight, Damaged).dealt == dealt


def test_any_kind_can_be_made_undead():
    fight = play_round(
        create_fight(create_hero(), create_monster(undead=True)), "hild attack orc", answers=[13, 6]
    )
    assert find_last_event(fight, Damaged).changes == {"undead": -3}
