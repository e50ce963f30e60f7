import pytest

from combatlog.events.vocabulary import Attacked
from support.fights import find_events
from support.spellchrome import (
    KNIFE,
    MAUL,
    PISTOL,
    SWORD,
    assert_refused,
    create_brute,
    create_vera,
    get_figures,
    get_roll_modifiers,
    perform_action,
    start_fight,
)


def get_held_weapons(fight):
    return get_figures(fight, "Vera")["holding"], get_figures(fight, "Brute")["holding"]


@pytest.mark.parametrize(
    ("margin", "expected"),
    [
        (0, ("sword", "knife")),
        (1, ("sword", "nothing")),
        (9, ("sword", "nothing")),
        (10, ("sword and knife", "nothing")),
    ],
)
def test_a_tie_fails_a_win_drops_the_item_and_a_win_by_10_takes_it(margin, expected):
    fight = start_fight(create_vera(), create_brute(weapons=[KNIFE]))
    perform_action(fight, "vera disarm brute", 5 + margin, 5)
    assert get_held_weapons(fight) == expected
    assert len(find_events(fight, Attacked)) == 1


def test_without_a_free_hand_the_item_drops_in_the_defenders_square():
    fight = start_fight(create_vera([0, 0], weapons=[MAUL]), create_brute([1, 0]))
    perform_action(fight, "vera disarm brute", 20, 1)
    assert get_figures(fight, "Brute")["dropped"] == "sword at 1,0"


def test_a_taken_weapon_moves_between_sheets_and_gets_a_unique_name():
    fight = start_fight(create_vera(), create_brute(wielding=["sword"]))
    perform_action(fight, "vera disarm brute", 20, 1)
    assert [weapon.name for weapon in fight.state["Vera"].sheet.weapons] == ["sword", "sword-2"]
    assert fight.state["Brute"].sheet.weapons == fight.state["Brute"].sheet.wielding == ()


def test_a_two_handed_weapon_adds_4_to_either_roll():
    fight = start_fight(create_vera(weapons=[MAUL]), create_brute(weapons=[MAUL]))
    perform_action(fight, "vera disarm brute", 5, 5)
    assert (
        get_roll_modifiers(fight, "disarm")
        == get_roll_modifiers(fight, "against the disarm")
        == {"two hands": 4}
    )


@pytest.mark.parametrize(
    ("feats", "bonus"), [([], {}), (["dual-melee-weapons"], {"dual weapons": 2})]
)
def test_two_melee_weapons_give_2_with_the_feat(feats, bonus):
    fight = start_fight(
        create_vera(weapons=[SWORD, KNIFE], wielding=["sword", "knife"], feats=feats),
        create_brute(),
    )
    perform_action(fight, "vera disarm brute", 5, 15)
    assert get_roll_modifiers(fight, "disarm") == bonus


def test_a_pistol_is_defended_with_the_melee_bonus():
    shooter = create_brute(weapons=[PISTOL], melee_attack=1, ranged_attack=9, str=14, dex=18)
    fight = start_fight(create_vera(), shooter)
    perform_action(fight, "vera disarm brute", 5, 5)
    assert get_roll_modifiers(fight, "against the disarm") == {"base attack": 1, "strength": 2}


def test_disarming_a_named_item_costs_a_standard_action():
    lamp = {"name": "lamp", "item": True}
    fight = start_fight(
        create_vera(), create_brute(weapons=[SWORD, lamp], wielding=["sword", "lamp"])
    )
    perform_action(fight, "vera disarm brute", 6, 5, item="lamp")
    assert get_held_weapons(fight) == ("sword", "sword")
    assert_refused(fight, "vera disarm brute", "standard_action_used")


def test_empty_hands_cannot_be_disarmed():
    assert_refused(
        start_fight(create_vera(), create_brute(weapons=[])), "vera disarm brute", "no_weapon"
    )


def test_taking_a_first_ranged_weapon_keeps_the_sheet_valid():
    fight = start_fight(create_vera(ranged_attack=None), create_brute(weapons=[PISTOL]))
    perform_action(fight, "vera disarm brute", 20, 1)
    fight.set("vera", armour=2)
    assert fight.state["Vera"].sheet.ranged_attack == 0


def test_a_two_handed_item_gives_no_weapon_bonus():
    fight = start_fight(
        create_vera(), create_brute(weapons=[{"name": "crate", "item": True, "two_handed": True}])
    )
    perform_action(fight, "vera disarm brute", 5, 5)
    assert get_roll_modifiers(fight, "against the disarm") == {}
