import pytest

from support.errors import expect_error
from support.ibase import create_fight, create_hero, create_monster, get_figures, play_round


@pytest.mark.parametrize("kind", ["halfling", "dwarf", "goblin", "kobold", "goblin-chief"])
@pytest.mark.parametrize("weapon", ["great-axe", "longbow"])
def test_small_folk_and_dwarves_cannot_use_large_weapons(kind, weapon):
    with expect_error("weapon_too_large", weapon=weapon):
        create_fight(create_hero(kind=kind, weapon="dagger", spares=[weapon]))


@pytest.mark.parametrize(
    ("kind", "weapon", "hand_count"),
    [
        ("human", "longsword", 1),
        ("human", "pole-arm", 2),
        ("elf", "mace", 1),
        ("elf", "two-handed-sword", 2),
        ("dwarf", "battle-axe", 1),
        ("dwarf", "shortbow", 2),
        ("human", "light-crossbow", 2),
        ("halfling", "sling", 1),
        ("halfling", "shortsword", 1),
        ("halfling", "club", 2),
        ("kobold", "spear", 2),
    ],
)
def test_a_shield_is_slung_while_a_weapon_takes_two_hands(kind, weapon, hand_count):
    fight = create_fight(
        create_hero(kind=kind, shield="normal", weapon="dagger", spares=[weapon]), create_monster()
    )
    play_round(fight, f"hild attack orc weapon={weapon}", answers=[2])
    assert get_figures(fight)["AC"] == 7 + hand_count


def test_a_two_handed_weapon_and_a_shield_cannot_both_be_in_hand():
    with expect_error("no_free_hand", weapon="longsword"):
        create_fight(create_hero(kind="halfling", shield="normal"))


def test_build_gives_any_kind_the_limits_of_a_halfling():
    with expect_error("weapon_too_large", build="halfling"):
        create_fight(create_monster(kind="imp", build="halfling", weapon="pole-arm"))


@pytest.mark.parametrize(
    ("dice", "weapons"),
    [
        ("1d4", "dagger sling club"),
        ("1d6", "hand-axe shortsword warhammer spear shortbow light-crossbow quarterstaff"),
        ("1d8", "battle-axe longsword mace longbow heavy-crossbow"),
        ("1d10", "great-axe pole-arm two-handed-sword"),
        ("2d4", "flail"),
    ],
)
def test_each_weapon_has_its_damage_die(dice, weapons):
    custom_weapons = [{"name": "flail", "size": "medium", "damage": "2d4"}]
    for weapon in weapons.split():
        fight = create_fight(create_hero(weapon=weapon), create_monster(), weapon=custom_weapons)
        assert play_round(fight, "hild attack orc", answers=[13]).status().waiting.dice == dice
