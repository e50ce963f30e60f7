import pytest

from combatlog.events.vocabulary import Acted, Intended, OrderSet, Rolled
from support.errors import expect_error
from support.fights import create_table_fight, find_events, find_last_event, get_open_question
from support.spherus import create_combatant, create_duel, start_technique

PISTOL = {
    "name": "shot",
    "skill": "pistols",
    "style": "gun",
    "to_hit": 30,
    "damage": "1d6",
    "speed": 4,
}


def declare_mutual_punches(fight):
    fight.do("ann", "untrained-punch", "bob")
    fight.do("bob", "untrained-punch", "ann")
    return fight


def declare_two_punches_on_bob(**bob):
    fight = create_table_fight(
        "spherus",
        create_combatant("Ann", "us"),
        create_combatant("Cy", "us"),
        create_combatant("Bob", "them", **bob),
        create_combatant("Di", "them"),
    )
    fight.do("us", "untrained-punch", "bob")
    return fight


def test_a_declaration_can_be_replaced_until_the_last_one_is_made():
    fight = create_duel()
    fight.do("ann", "untrained-punch", "bob")
    fight.do("ann", "untrained-kick", "bob")
    assert get_open_question(fight) is None
    fight.do("bob", "hold")
    fight.answer(1, 1)
    assert [event.action for event in find_events(fight, Acted)] == ["untrained-kick"]


@pytest.mark.parametrize(
    ("ann", "bob", "dice", "expected_first"),
    [
        ({}, {}, (5, 4), "Bob"),
        ({}, {}, (4, 5), "Ann"),
        ({}, {}, (5, 5), "Ann"),
        ({"agility": 5}, {"agility": 6}, (5, 5), "Bob"),
        ({}, {"agility": 19}, (4, 5), "Ann"),
        ({}, {"agility": 20}, (4, 5), "Bob"),
    ],
)
def test_the_lowest_initiative_acts_first_then_agility_then_join_order(
    ann, bob, dice, expected_first
):
    fight = declare_mutual_punches(create_duel(ann, bob))
    fight.answer(*dice)
    assert find_last_event(fight, OrderSet).order[0] == expected_first


@pytest.mark.parametrize(("skill", "total"), [(19, 5), (20, 4), (40, 3)])
def test_skill_with_a_gun_lowers_initiative_by_one_per_twenty(skill, total):
    fight = start_technique("shot", {"skills": {"pistols": skill}}, technique=[PISTOL])
    assert find_last_event(fight, Rolled, purpose="initiative").total == total


def test_a_melee_skill_does_not_change_initiative():
    fight = start_technique("hook-punch", {"skills": {"street-brawl": 60}})
    assert find_last_event(fight, Rolled, purpose="initiative").total == 1 + 3


def test_a_combatant_defeated_before_their_turn_does_not_act():
    fight = declare_mutual_punches(create_duel(bob={"hp": 2}))
    fight.answer(1, 9, 90, 2)
    assert [event.who for event in find_events(fight, Acted)] == ["Ann"]
    assert (fight.state.over, fight.state.winner) == (True, "Ann's side")


@pytest.mark.parametrize(("choice", "next_question"), [("Di", ("Cy", "to hit")), ("forgo", None)])
def test_if_the_target_is_defeated_the_actor_chooses_another_or_forgoes(choice, next_question):
    fight = declare_two_punches_on_bob(hp=1)
    fight.do("them", "hold")
    fight.answer(1, 9, 90, 1)
    assert fight.status().waiting.options == ("Di", "forgo")
    fight.answer(choice)
    assert get_open_question(fight) == next_question


def test_next_repeats_a_last_intention_that_is_still_legal_and_otherwise_holds():
    fight = declare_two_punches_on_bob()
    fight.next()
    fight.answer(1, 2, 1, 1)
    fight.do("cy", "untrained-kick", "di")
    fight.next()
    fight.answer(1, 2, 1, 1)
    fight.damage("bob", 30)
    fight.next()
    declarations = [(event.who, event.action) for event in find_events(fight, Intended)]
    assert declarations[2:4] == [("Bob", "hold"), ("Di", "hold")]
    assert declarations[4:6] == [("Cy", "untrained-kick"), ("Ann", "untrained-punch")]
    assert declarations[8:] == [("Ann", "hold"), ("Cy", "untrained-kick"), ("Di", "hold")]


def test_the_defeated_can_neither_declare_nor_be_attacked():
    fight = declare_two_punches_on_bob()
    fight.damage("bob", 30)
    with expect_error("actor_defeated", actor="Bob"):
        fight.do("bob", "hold")
    with expect_error("target_defeated", target="Bob"):
        fight.do("ann", "untrained-kick", "bob")
