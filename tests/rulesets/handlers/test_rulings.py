"""Rulings, in every ruleset, on its starter roster."""

import pytest
from msgspec import to_builtins

from combatlog.events.vocabulary import Damaged, Defeated, Joined
from support.errors import expect_error
from support.fights import create_table_fight, find_events, find_last_event
from support.internals import get_history
from support.spherus import create_combatant, create_duel
from support.starter_fights import answer_questions, create_starter_fight


@pytest.fixture
def fight(campaign, rules):
    return create_starter_fight(campaign, rules, seed="rulings")


def get_first_name(fight):
    return next(iter(fight.state.combatants))


def test_damage_and_healing_are_marked_as_rulings(fight):
    who = get_first_name(fight)
    initial_hp = fight.state[who].hp
    fight.damage(who, 2)
    assert answer_questions(fight).state[who].hp == initial_hp - 2
    assert find_last_event(fight, Damaged).ruling
    fight.heal(who, 50)
    assert fight.state[who].hp == initial_hp
    assert "Ruling: " in fight.replay()


def test_damage_is_credited_to_the_turns_owner_unless_a_source_is_given(fight):
    *_, last_name = fight.state.combatants
    fight.damage(next(who for who in fight.state.combatants if who != fight.state.turn), 1)
    assert find_last_event(answer_questions(fight), Damaged).source == fight.state.turn
    fight.damage(get_first_name(fight), "1d1", by=last_name)
    assert find_last_event(answer_questions(fight), Damaged).source == last_name


def test_lethal_damage_defeats_and_undo_restores_the_state(fight):
    who, initial_state, step_number = get_first_name(fight), get_history(fight).current, fight.step
    fight.damage(who, 500)
    assert answer_questions(fight).state[who].defeated
    assert find_events(fight, Defeated, who=who)
    fight.undo(fight.step - step_number)
    assert get_history(fight).current == initial_state


def test_temporary_hit_points_absorb_damage_first_and_do_not_stack(fight):
    who = get_first_name(fight)
    initial_hp = fight.state[who].hp
    fight.heal(who, 7, temp=True)
    fight.heal(who, 5, temp=True)
    fight.damage(who, 4)
    assert (fight.state[who].hp, fight.state[who].temp_hp) == (initial_hp, 3)


def test_a_timed_effect_expires_on_the_turn_it_was_applied_and_undo_restores_it(fight):
    def get_fight_time():
        return fight.state.round, fight.state.segment, fight.state.turn

    who = get_first_name(fight)
    fight.next()
    answer_questions(fight)
    applied_round, *applied_turn = get_fight_time()
    fight.effect(who, "Blessed", rounds=2)
    while "blessed" in fight.state[who].conditions:
        step_number = fight.step
        fight.next()
        answer_questions(fight)
    assert get_fight_time() == (applied_round + 2, *applied_turn)
    fight.undo(fight.step - step_number)
    assert "blessed" in fight.state[who].conditions


def test_an_effect_with_no_rounds_lasts_until_it_is_ended(fight):
    who = get_first_name(fight)
    fight.effect(who, "hunter's mark")
    fight.next(whole_round=True)
    assert "hunter's mark" in answer_questions(fight).state[who].conditions
    fight.end_effect(who, "hunt")
    assert "hunter's mark" not in fight.state[who].conditions


def test_combatants_can_be_added_and_removed(fight):
    template = fight.state[get_first_name(fight)]
    stats = {key: value for key, value in to_builtins(template.sheet).items() if value is not None}
    for name in ("Daniel", "Dan"):
        fight.add(name=name, side=template.side.upper(), **stats)
        answer_questions(fight)
    joined = find_last_event(fight, Joined)
    assert (joined.side, joined.ruling) == (template.side, True)
    fight.remove("dan")
    assert [name for name in fight.state.combatants if name in ("Dan", "Daniel")] == ["Daniel"]


def test_hit_points_can_be_set(fight):
    who = get_first_name(fight)
    fight.set(who, hp=fight.state[who].hp - 1)
    assert answer_questions(fight).state[who].hp == fight.state[who].max_hp - 1


def test_undo_reverts_the_end_of_a_fight(fight):
    fight.end()
    with expect_error("fight_over"):
        fight.next()
    fight.undo()
    assert not fight.status().over


def test_next_in_an_empty_fight_is_refused(campaign, rules):
    with expect_error("no_combatants"):
        campaign.new_fight("empty", rules).next()


def test_damage_beyond_the_remaining_hit_points_is_overkill_and_undo_restores_them():
    fight = create_duel({"hp": 80, "current_hp": 30})
    fight.damage("ann", 50)
    assert (fight.state["Ann"].hp, find_last_event(fight, Damaged).overkill) == (-20, 20)
    fight.undo()
    assert fight.state["Ann"].hp == 30


def test_healing_the_last_member_of_a_side_resumes_the_fight():
    fight = create_duel()
    fight.damage("bob", 30)
    assert fight.state.over
    fight.heal("bob", 1)
    assert fight.status().awaited == ("Ann", "Bob")


def test_a_timed_defeat_condition_suspends_a_combatant_until_it_expires():
    fight = create_table_fight(
        "spherus", create_combatant("Ann"), create_combatant("Bob", "foes", count=2)
    )
    fight.effect("bob1", "unconscious", rounds=1)
    assert fight.status().awaited == ("Ann", "Bob 2")
    fight.next()
    assert fight.status().awaited == ("Ann", "Bob 1", "Bob 2")


def test_a_changed_stat_is_read_by_the_rules_and_keeps_the_other_entries_of_its_table():
    fight = create_duel({"skills": {"focus": 3}})
    fight.set("ann", **{"skills.art": "20", "max_hp": 12})
    fight.do("ann", "uppercut", "bob")
    ann = fight.state["Ann"]
    assert (ann.sheet.skills, ann.hp, ann.max_hp) == ({"focus": 3, "art": 20}, 12, 12)


def test_a_ruling_for_a_whole_group_needs_a_wildcard_and_rolls_once():
    fight = create_table_fight(
        "spherus", create_combatant("Ann"), create_combatant("Rat", "foes", count=3)
    )
    with expect_error("ambiguous_name", name="rat") as caught:
        fight.damage("rat", 1)
    assert "Rat 1, Rat 2 or Rat 3" in str(caught.value)
    fight.damage("rat*", "2d6")
    fight.answer(7)
    assert [combatant.hp for combatant in fight.state.combatants.values()] == [30, 23, 23, 23]


def test_an_added_group_member_gets_the_next_number():
    fight = create_table_fight(
        "spherus", create_combatant("Ann"), create_combatant("Rat", "foes", count=2)
    )
    fight.add(**create_combatant("Rat", "foes"))
    assert list(fight.state.combatants)[-1] == "Rat 3"
