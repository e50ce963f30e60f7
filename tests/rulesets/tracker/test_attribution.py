"""The source and action credited with a tracker ruling."""

import pytest

from combatlog.events.vocabulary import Damaged, Defeated, Healed, Rolled
from support.fights import create_table_fight, find_events, find_last_event
from support.tracker import create_combatant


@pytest.fixture
def fight():
    """The order is Vex, Orc 1, Orc 2, Bo."""
    return create_table_fight(
        "tracker",
        create_combatant("Vex", 30, side="party", hp=20, keeps_turn=True),
        create_combatant("Orc", 10, side="foes", hp=15, count=2),
        create_combatant("Bo", 5, side="party", hp=20, keeps_turn=True),
    )


def get_credit(fight, event_type):
    event = find_last_event(fight, event_type)
    return event.source, event.action


def test_reaction_is_credited_to_its_actor(fight):
    fight.next()
    fight.do("vex", "opportunity", "orc1")
    fight.damage("orc1", "2d8")
    fight.answer(16)
    assert get_credit(fight, Damaged) == ("Vex", "opportunity")
    assert (find_last_event(fight, Rolled).who, find_last_event(fight, Defeated).by) == (
        "Vex",
        "Vex",
    )


def test_intention_is_not_credited_after_its_turn(fight):
    fight.do("bo", "shoot", "orc2")
    fight.next()
    fight.damage("orc2", 1)
    assert get_credit(fight, Damaged) == ("Orc 1", "ruling")


def test_opponent_is_credited_with_damage_and_ally_with_healing(fight):
    fight.next()
    fight.do("orc1", "cleave", "party")
    fight.do("bo", "shield", "vex")
    fight.do("orc1", "shove", "bo")
    fight.damage("vex", 5)
    fight.heal("vex", 2)
    assert get_credit(fight, Damaged) == ("Orc 1", "cleave")
    assert get_credit(fight, Healed) == ("Bo", "shield")


def test_defeat_by_effect_is_credited_to_the_reaction(fight):
    fight.next()
    fight.do("bo", "sleep", "orc1")
    fight.effect("orc1", "unconscious")
    assert find_last_event(fight, Defeated).by == "Bo"


def test_source_is_inferred_for_each_target(fight):
    fight.damage("vex,orc1", 6)
    assert [event.source for event in find_events(fight, Damaged)] == [None, "Vex"]


def test_amending_the_intention_changes_the_inferred_source(fight):
    fight.next()
    intention = fight.do("vex", "opportunity", "orc1")
    fight.damage("orc1", 8)
    fight.amend(intention.step, fight.instead.do("bo", "opportunity", "orc1"))
    assert find_last_event(fight, Damaged).source == "Bo"


def test_combatant_named_nobody_takes_precedence_and_dash_means_no_source(fight):
    fight.add(**create_combatant("Nobody", 1))
    fight.damage("orc1", 1, by="nobody")
    fight.damage("orc1", 1, by="-")
    assert [event.source for event in find_events(fight, Damaged)] == ["Nobody", None]


@pytest.mark.parametrize(
    "heal",
    [
        lambda fight: fight.heal("vex", 5, by="bo"),
        lambda fight: fight.do("bo", "cure", "vex", heal=5),
    ],
)
def test_healing_starts_from_zero(fight, heal):
    fight.damage("vex", 28, by="orc1")
    heal(fight)
    assert (fight.state["Vex"].hp, fight.state["Vex"].defeated) == (5, False)
    assert (find_last_event(fight, Healed).source, find_last_event(fight, Healed).restored) == (
        "Bo",
        5,
    )


def test_damage_wildcard_skips_the_defeated(fight):
    fight.damage("orc1", 20)
    fight.damage("orc*", 8)
    assert sum(event.dealt for event in find_events(fight, Damaged)) == 28


def test_group_healing_includes_the_downed_and_skips_the_dead(fight):
    fight.damage("party*", 25)
    fight.effect("bo", "dead")
    fight.heal("party*", 4)
    fight.do("vex", "pray", "party", heal=3)
    assert (fight.state["Vex"].hp, fight.state["Bo"].hp) == (7, -5)


def test_effect_wildcard_skips_the_defeated_unless_it_kills(fight):
    fight.damage("orc1", 20)
    assert fight.effect("orc*", "prone").command.targets == ("Orc 2",)
    assert fight.effect("orc*", "dead").command.targets == ("Orc 1", "Orc 2")
