import pytest

from combatlog.events.vocabulary import Moved
from support.fights import find_last_event, get_open_question
from support.spellchrome import (
    assert_refused,
    create_ally,
    create_brute,
    create_vera,
    get_conditions,
    perform_action,
    start_fight,
    start_next_round,
)


def start_with_ally_hp(hp):
    fight = start_fight(create_vera(), create_ally(), create_brute())
    fight.damage("ally", 20 - hp)
    return fight


@pytest.mark.parametrize(
    ("hp", "expected_conditions", "is_defeated"),
    [
        (1, [], False),
        (0, ["disabled"], False),
        (-1, ["dying"], True),
        (-9, ["dying"], True),
        (-10, ["dead"], True),
    ],
)
def test_disabled_at_0_dying_below_and_dead_at_minus_10(hp, expected_conditions, is_defeated):
    fight = start_with_ally_hp(hp)
    assert (get_conditions(fight, "Ally"), fight.state["Ally"].defeated) == (
        expected_conditions,
        is_defeated,
    )


@pytest.mark.parametrize(("face", "hp", "condition"), [(10, -3, "stable"), (11, -4, "dying")])
def test_a_dying_combatant_stabilises_on_10_or_less_or_loses_a_hit_point(face, hp, condition):
    fight = start_with_ally_hp(-3)
    fight.next()
    assert get_open_question(fight) == ("Ally", "stabilise")
    fight.answer(face)
    assert (fight.state["Ally"].hp, get_conditions(fight, "Ally"), fight.state.turn) == (
        hp,
        [condition],
        "Brute",
    )


def test_bleeding_kills_at_minus_10():
    fight = start_with_ally_hp(-9)
    fight.next()
    fight.answer(50)
    assert get_conditions(fight, "Ally") == ["dead"]


def test_disabled_allows_one_action_and_a_standard_action_costs_a_hit_point():
    fight = start_with_ally_hp(0)
    fight.next()
    assert_refused(fight, "ally charge brute", "actor_disabled")
    perform_action(fight, "ally move")
    assert find_last_event(fight, Moved).feet == 15
    assert_refused(fight, "ally attack brute", "actor_disabled")
    start_next_round(fight)
    fight.next()
    perform_action(fight, "ally attack brute", 2)
    assert (fight.state["Ally"].hp, get_conditions(fight, "Ally")) == (-1, ["dying"])


@pytest.mark.parametrize(
    ("amount", "expected_conditions", "is_defeated"),
    [(2, ["stable"], True), (3, ["disabled", "prone"], False), (4, ["prone"], False)],
)
def test_any_healing_stabilises_and_reaching_0_hit_points_ends_defeat(
    amount, expected_conditions, is_defeated
):
    fight = start_with_ally_hp(-3)
    fight.heal("ally", amount)
    assert (get_conditions(fight, "Ally"), fight.state["Ally"].defeated) == (
        expected_conditions,
        is_defeated,
    )


def test_a_dead_combatant_cannot_be_healed():
    fight = start_with_ally_hp(-10)
    fight.heal("ally", 30)
    assert fight.state["Ally"].hp == -10


@pytest.mark.parametrize(
    "apply_ruling",
    [lambda fight: fight.effect("ally", "stable"), lambda fight: fight.end_effect("ally", "dying")],
)
def test_a_ruling_stabilises_until_the_next_damage(apply_ruling):
    fight = start_with_ally_hp(-3)
    apply_ruling(fight)
    fight.next()
    assert (get_conditions(fight, "Ally"), fight.state.turn) == (["stable"], "Brute")
    fight.damage("ally", 1)
    assert get_conditions(fight, "Ally") == ["dying"]


def test_a_combatant_who_joins_with_0_hit_points_is_disabled():
    assert get_conditions(start_fight(create_vera(current_hp=0), create_brute()), "Vera") == [
        "disabled"
    ]


def test_a_combatant_dying_by_ruling_does_not_also_become_disabled_at_0():
    fight = start_with_ally_hp(1)
    fight.effect("ally", "dying")
    fight.next()
    fight.answer(50)
    assert (fight.state["Ally"].hp, get_conditions(fight, "Ally")) == (0, ["dying"])
