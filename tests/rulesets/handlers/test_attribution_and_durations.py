"""Sources of rulings and durations of effects, in every ruleset."""

import pytest

from combatlog.events import commands
from combatlog.events.vocabulary import Damaged, Defeated, Healed
from support.fights import find_events, find_last_event
from support.internals import get_aggregate
from support.starter_fights import answer_questions, create_starter_fight


@pytest.fixture
def fight(campaign, rules):
    return create_starter_fight(campaign, rules, seed="sources")


@pytest.fixture
def target(fight):
    """The turn's owner, or the first combatant in a game without turns."""
    return fight.state.turn or next(iter(fight.state.combatants))


def append_unresolved_command(fight, command):
    """Store `command` as 0.1.0 did. `Fight.execute` would set its newer fields."""
    aggregate = get_aggregate(fight)
    with aggregate.open_transaction():
        aggregate.append_step(aggregate.decide_step(command))


def get_other_name(fight, target):
    return next(name for name in fight.state.combatants if name != target)


def test_damage_on_the_targets_own_turn_has_no_source(fight, target):
    fight.damage(target, 1)
    assert find_last_event(answer_questions(fight), Damaged).source is None


def test_by_nobody_has_no_source_and_is_in_the_transcript(fight, target):
    fight.damage(get_other_name(fight, target), 1, by="nobody")
    assert find_last_event(answer_questions(fight), Damaged).source is None
    assert "1 --by nobody" in fight.transcript()


def test_rulings_after_end_have_no_source(fight, target):
    other_name = get_other_name(fight, target)
    fight.end()
    answer_questions(fight).damage(other_name, 1)
    answer_questions(fight).heal(other_name, 1)
    fight.effect(other_name, "dead")
    assert find_last_event(fight, Damaged).source is None
    assert find_last_event(fight, Healed).source is None
    assert find_last_event(fight, Defeated).by is None


@pytest.mark.parametrize("has_source", [True, False])
def test_defeat_by_effect_is_credited_once_and_never_to_the_target(fight, target, has_source):
    source = get_other_name(fight, target) if has_source else None
    fight.effect(target, "dead", by=source)
    assert [event.by for event in find_events(answer_questions(fight), Defeated, who=target)] == [
        source
    ]


def test_commands_without_the_optional_fields_keep_their_semantics(fight, target):
    turn, hp = fight.state.turn, fight.state[target].hp
    append_unresolved_command(fight, commands.Damage((target,), "1"))
    assert find_last_event(answer_questions(fight), Damaged).source == turn
    append_unresolved_command(fight, commands.SetStats((target,), {"current_hp": hp}))
    assert find_last_event(answer_questions(fight), Healed).restored == 1
    for rounds in (10, 1):
        append_unresolved_command(fight, commands.StartEffect((target,), "hexed", rounds))
    assert [timer.round for timer in fight.state.timers] == [2]


@pytest.mark.parametrize(
    ("first_duration", "second_duration", "expiry_rounds"),
    [(10, 1, [11]), (1, 10, [11]), (None, 1, []), (1, None, [])],
)
def test_repeated_effect_keeps_the_later_expiry(
    fight, target, first_duration, second_duration, expiry_rounds
):
    fight.effect(target, "hexed", rounds=first_duration)
    fight.effect(target, "hexed", rounds=second_duration)
    assert "hexed" in fight.state[target].conditions
    assert [timer.round for timer in fight.state.timers] == expiry_rounds


def test_timed_effect_is_carried_with_its_remaining_rounds(campaign, rules, fight, target):
    fight.effect(target, "hexed", rounds=3)
    while fight.state.round < 2:
        fight.next()
        answer_questions(fight)
    second_fight = campaign.new_fight("second", rules, carry=["test"], seed="sequel")
    while "hexed" in second_fight.state[target].conditions:
        second_fight.next()
        answer_questions(second_fight)
    assert second_fight.state.round == 3
    assert campaign.audit().findings == []


def test_set_hp_is_not_damage_or_healing(campaign, fight, target):
    hp = fight.state[target].hp
    fight.set(target, **{"hp-": 2})
    answer_questions(fight).set(target, hp=hp - 1, temp_hp=4)
    assert (fight.state[target].hp, fight.state[target].temp_hp) == (hp - 1, 4)
    assert not find_events(fight, Damaged)
    assert sum(event.restored + event.rolled for event in find_events(fight, Healed)) == 0
    assert f"hit points are set: now on {hp - 1} hp and 4 temporary" in fight.replay()
