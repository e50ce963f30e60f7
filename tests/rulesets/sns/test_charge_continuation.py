"""A charge that runs on without a stop keeps its length, whatever its target."""

import pytest

from combatlog.events.vocabulary import Attacked, Moved
from combatlog.rulesets.sns.events import ChargeEnded
from support.errors import expect_error
from support.fights import find_events, find_last_event, get_open_question
from support.sns import (
    SPEAR,
    create_fight,
    create_guard,
    create_ragna,
    get_roll_modifiers,
    skip_segments,
)


def charge_20_feet():
    """Ragna reaches 4,0 in segment 2, and is 5 feet short of striking the guard."""
    fight = create_fight(
        create_ragna((0, 0), weapons=[SPEAR | {"reach": 5}]),
        create_guard((6, 0)),
        create_ragna((0, 9)) | {"name": "Ulf"},
    )
    fight.do("Ragna", "charge", to="4,0")
    fight.next()
    return fight


def test_charge_declared_in_the_next_segment_keeps_the_length():
    fight = charge_20_feet()
    fight.next()
    fight.do("Ragna", "charge", "Guard")
    fight.answer(6, 3)
    assert (find_last_event(fight, ChargeEnded).feet, get_roll_modifiers(fight, "to hit")) == (
        25,
        {"charge": 4},
    )
    assert fight.state["Guard"].hp == 30 - (3 + 1 + 4)


STOPS = {
    "idle segment": lambda fight: fight.next(),
    "brace": lambda fight: fight.do("Ragna", "brace"),
    "prone": lambda fight: (fight.effect("Ragna", "prone"), fight.end_effect("Ragna", "prone")),
    "down": lambda fight: (fight.damage("Ragna", 30), fight.heal("Ragna", 30)),
    "charging ended by ruling": lambda fight: fight.end_effect("Ragna", "charging"),
}


@pytest.mark.parametrize("stop", STOPS)
def test_stop_resets_the_length(stop):
    fight = charge_20_feet()
    STOPS[stop](fight)
    fight.next()
    fight.do("Ragna", "charge", "Guard")
    fight.answer(1)
    assert (find_last_event(fight, ChargeEnded).feet, get_roll_modifiers(fight, "to hit")) == (
        5,
        {"charge": 2},
    )


def test_continues_no_resets_the_length():
    fight = charge_20_feet()
    fight.next()
    fight.do("Ragna", "charge", "Guard", continues=False)
    assert find_last_event(fight, ChargeEnded).feet == 5


@pytest.mark.parametrize("back", [False, True])
def test_attack_resets_the_length(back):
    fight = create_fight(
        create_ragna(attacks_per_round=2), create_guard(), create_guard(name="Sentry")
    )
    fight.do("Ragna", "charge", "Guard", feet=10, back=back)
    fight.answer(1)
    with expect_error("already_moved"):
        fight.do("Ragna", "charge", "Sentry", feet=5)
    fight.next()
    fight.do("Ragna", "charge", "Sentry", feet=5, threats=[])
    assert find_last_event(fight, ChargeEnded).feet == 5


@pytest.mark.parametrize("interruption", ["redirect", "call-off", "target down"])
@pytest.mark.parametrize("has_map", [True, False])
def test_change_of_target_keeps_the_length_and_adds_no_movement(has_map, interruption):
    squares = [(0, 0), (9, 0), (2, 2)] if has_map else [None] * 3
    fight = create_fight(
        create_ragna(squares[0]), create_guard(squares[1]), create_guard(squares[2], "Sentry")
    )
    fight.do("Ragna", "charge", "Guard", **{} if has_map else {"feet": 40})
    if interruption == "call-off":
        fight.do("Ragna", "call-off")
    elif interruption == "target down":
        fight.damage("Guard", 30)
    fight.do("Ragna", "charge", "Sentry", **{} if has_map else {"feet": 5})
    assert [event.feet for event in find_events(fight, Moved)] == [10]
    fight.next()
    fight.answer(1)
    assert (find_last_event(fight, Attacked).target, find_last_event(fight, ChargeEnded).feet) == (
        "Sentry",
        15,
    )
    assert get_roll_modifiers(fight, "to hit") == {"charge": 4}


def test_continued_charge_uses_the_rest_of_the_segment():
    fight = create_fight(create_ragna((0, 0), charge=20), create_guard((2, 9)))
    fight.do("Ragna", "charge", to="2,0")
    fight.do("Ragna", "charge", "Guard")
    assert [event.feet for event in find_events(fight, Moved)] == [10, 10]


def test_charger_can_change_to_a_target_in_reach():
    fight = create_fight(create_ragna((0, 0)), create_guard((9, 0)), create_guard((5, 1), "Sentry"))
    fight.do("Ragna", "charge", to="4,0")
    fight.next()
    fight.do("Ragna", "charge", "Sentry")
    assert (get_open_question(fight), find_last_event(fight, ChargeEnded).feet) == (
        ("Ragna", "to hit"),
        20,
    )


def test_brace_meets_a_continued_charge_without_positions_at_its_reach():
    fight = create_fight(create_ragna(charge=20), create_guard(weapons=[SPEAR]))
    skip_segments(fight, 9)
    fight.do("Guard", "brace")
    fight.do("Ragna", "charge", feet=20)
    fight.next()
    fight.do("Ragna", "charge", "Guard", feet=15)
    assert (get_open_question(fight), find_last_event(fight, Moved).feet) == (
        ("Guard", "to hit"),
        10,
    )


def test_charge_distance_of_zero_allows_no_charge():
    with expect_error("actor_too_slow", speed=0):
        create_fight(create_ragna(charge=0), create_guard()).do("Ragna", "charge", "Guard", feet=5)
