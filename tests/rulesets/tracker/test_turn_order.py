"""Under any change to the order, each combatant has exactly one turn in a round."""

import random

import pytest

from combatlog import Campaign
from combatlog.events.vocabulary import RoundStarted, TurnStarted
from combatlog.rulesets.tracker.events import Preempted
from support.errors import expect_error
from support.fights import create_table_fight, get_open_question
from support.tracker import advance_turns, create_combatant, create_fight


def test_equal_initiatives_all_act_in_the_order_they_joined():
    fight = create_fight(D=15, C=18, A=18, B=18)
    assert fight.state.turn == "C"
    assert advance_turns(fight, 8) == "1A 1B 1D 2C 2A 2B 2D 3C"


def test_added_combatant_who_ties_goes_after_those_already_there():
    fight = create_fight(A=18, B=18, C=15)
    fight.add(**create_combatant("N", 18))
    assert advance_turns(fight, 4) == "1B 1N 1C 2A"


def test_initiative_dice_are_asked_for_and_numbers_are_not():
    fight = create_fight(A=12, B="1d20+2")
    assert get_open_question(fight) == ("B", "initiative")
    fight.answer(11)
    assert fight.state.initiative == {"A": 12, "B": 13}
    assert fight.state.turn == "B"


@pytest.mark.parametrize(
    ("turn_count", "removed_names", "expected_turns"),
    [(0, "A", "1B 1C 2B"), (1, "B", "1C 2A 2C"), (2, "C", "2A 2B 3A"), (1, "A,B", "1C 2C 3C")],
)
def test_removing_combatant_on_their_own_turn_passes_it_on(
    turn_count, removed_names, expected_turns
):
    fight = create_fight(A=3, B=2, C=1)
    advance_turns(fight, turn_count)
    fight.remove(removed_names)
    assert f"{fight.state.round}{fight.state.turn} {advance_turns(fight, 2)}" == expected_turns


def test_removing_combatant_who_has_acted_skips_nobody():
    fight = create_fight(A=3, B=2, C=1)
    fight.next()
    fight.remove("A")
    assert advance_turns(fight, 2) == "1C 2B"


def test_combatant_added_above_the_current_turn_waits_for_the_next_round():
    fight = create_fight(A=9, B=5, C=1)
    fight.next()
    assert "first turn in the next round" in fight.tell(fight.add(**create_combatant("N", 20)))
    assert fight.state.turn == "B"
    assert advance_turns(fight, 4) == "1C 2N 2A 2B"


def test_combatant_added_below_the_current_turn_acts_in_this_round():
    fight = create_fight(A=9, B=5)
    fight.add(**create_combatant("N", 7))
    assert advance_turns(fight, 3) == "1N 1B 2A"


@pytest.mark.parametrize(
    ("who", "initiative", "expected_turns"),
    [
        pytest.param("A", 0, "1B 1C 1D 2B 2C 2D 2A", id="having acted, moves down"),
        pytest.param("D", 50, "1B 1D 1C 2D 2A 2B 2C", id="yet to act, moves up"),
        pytest.param("B", 50, "1B 1C 1D 2B 2A 2C 2D", id="moves up on their own turn"),
        pytest.param("B", 15, "1C 1B 1D 2A 2C 2B 2D", id="delays"),
        pytest.param("B", 25, "1B 1C 1D 2A 2B 2C 2D", id="keeps their index"),
    ],
)
def test_new_initiative_reorders_and_leaves_everyone_one_turn(who, initiative, expected_turns):
    fight = create_fight(A=40, B=30, C=20, D=10)
    fight.next()
    fight.set(who, initiative=initiative)
    assert f"1{fight.state.turn} {advance_turns(fight, 6)}" == expected_turns


def test_initiative_set_before_anyone_acts_reorders_the_current_round():
    fight = create_fight(A=40, B=30, C=20, D=10)
    fight.next(whole_round=True)
    fight.set("C,D", initiative=60)
    fight.set("B", initiative=70)
    assert f"2{fight.state.turn} {advance_turns(fight, 4)}" == "2B 2C 2D 2A 3B"


def test_combatant_added_before_anyone_acts_can_take_the_first_turn():
    fight = create_fight(A=9, B=5)
    fight.add(**create_combatant("N", 20))
    assert f"1{fight.state.turn} {advance_turns(fight, 3)}" == "1N 1A 1B 2N"


@pytest.mark.parametrize(
    "act",
    [
        lambda fight: fight.do("A", "dodge"),
        lambda fight: fight.damage("B", 1),
        lambda fight: fight.effect("B", "held", rounds=1),
    ],
)
def test_initiative_set_after_an_action_keeps_the_current_turn(act):
    fight = create_fight(A=40, B=30, C=20)
    act(fight)
    fight.set("C", initiative=60)
    assert f"1{fight.state.turn} {advance_turns(fight, 3)}" == "1A 1C 1B 2C"


def test_downed_combatants_are_skipped_unless_they_keep_their_turn():
    fight = create_table_fight(
        "tracker",
        create_combatant("A", 3),
        create_combatant("B", 2),
        create_combatant("C", 1, keeps_turn=True),
    )
    fight.damage("B,C", 10)
    assert advance_turns(fight, 2) == "1C 2A"
    fight.effect("C", "dead")
    assert advance_turns(fight, 1) == "3A"


def test_combatant_who_starts_with_no_hit_points_is_down():
    fight = create_table_fight(
        "tracker", create_combatant("A", 3, current_hp=0), create_combatant("B", 2)
    )
    assert fight.state.turn == "B"


def test_time_passes_when_nobody_can_act():
    fight = create_fight(A=2, B=1)
    fight.damage("*", 10)
    fight.next()
    assert fight.state.round == 2


def test_fight_ends_only_when_it_is_ended_and_undo_reverts_that():
    fight = create_fight(A=2, B=1)
    fight.damage("B", 99)
    assert not fight.state.over
    fight.end()
    assert (fight.state.over, fight.state.winner) == (True, "A")
    fight.undo()
    assert advance_turns(fight, 1) == "2A"


def test_setting_lets_the_fight_end_itself():
    fight = create_table_fight(
        "tracker", create_combatant("A", 2), create_combatant("B", 1), ends_itself=True
    )
    fight.damage("B", 10)
    assert fight.state.winner == "A"


def test_removal_after_the_end_starts_no_turn():
    fight = create_fight(A=2, B=1)
    fight.next()
    fight.end()
    fight.remove("B")
    assert fight.state.round == 1


def test_empty_fight_refuses_next_and_undo():
    fight = Campaign().new_fight("empty", "tracker")
    with expect_error("no_combatants"):
        fight.next()
    with expect_error("nothing_to_undo"):
        fight.undo()


def test_fight_that_has_been_emptied_can_be_filled_again():
    fight = create_fight(A=2, B=1)
    fight.remove("*")
    with expect_error("no_combatants"):
        fight.next()
    fight.add(**create_combatant("A", 5))
    assert (fight.state.round, fight.state.turn) == (1, "A")


@pytest.mark.parametrize("seed", range(20))
def test_under_random_changes_whoever_stays_a_whole_round_has_one_turn_in_it(seed):
    generator = random.Random(seed)
    fight = create_fight(**{f"C{number}": generator.randint(1, 6) for number in range(5)})
    for _ in range(80):
        others = [name for name in fight.state.combatants if name != fight.state.turn]
        match generator.randrange(7):
            case 0:
                fight.add(**create_combatant(f"N{fight.step}", generator.randint(1, 6)))
            case 1 if others:
                fight.remove(generator.choice(list(fight.state.combatants)))
            case 2 if others:
                fight.set(generator.choice(others), initiative=generator.randint(1, 6))
            case _:
                fight.next()
    state, initial_names, turn_owners = fight.ruleset.initial_state, [], []
    for event in (event for step in fight.steps() for event in step.events):
        state = fight.ruleset.evolve(state, event)
        if isinstance(event, TurnStarted):
            assert event.who not in turn_owners
            turn_owners.append(event.who)
        elif isinstance(event, Preempted):
            assert turn_owners == [event.who] or set(turn_owners[:-1]).isdisjoint(state.combatants)
            turn_owners = []
        elif isinstance(event, RoundStarted):
            assert all(name in turn_owners for name in initial_names if name in state.combatants)
            initial_names, turn_owners = list(state.combatants), []
    assert state.round > 2
