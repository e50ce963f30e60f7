"""Invariants of every ruleset under seeded random play."""

import os
import subprocess
import sys

import pytest

from combatlog import Campaign
from combatlog.engine.event_comparison import are_equivalent
from combatlog.engine.inputs.providers import LiveInputProvider
from combatlog.engine.inputs.seeded_roller import SeededRoller
from combatlog.events.commands import Answer, Note
from combatlog.events.vocabulary import Asked, Chose, Rolled
from combatlog.rulesets.handlers.dispatcher import run_command
from support.amendments import drop_step, list_action_steps
from support.fights import find_events
from support.internals import get_history
from support.paths import TESTS_DIRECTORY
from support.random_play import TEST_SEEDS, RandomPlayer, play_random_fight

parametrize_seed = pytest.mark.parametrize("seed", TEST_SEEDS)


@parametrize_seed
def test_reloading_gives_the_state_in_memory(rules, seed):
    campaign = Campaign()
    player = RandomPlayer(rules, seed, campaign=campaign)
    for _ in range(60):
        player.play_step()
        reloaded = campaign.fight()
        assert get_history(reloaded).current == get_history(player.fight).current
        assert reloaded.status() == player.fight.status()


@parametrize_seed
def test_undo_restores_the_previous_state_and_redo_the_next(rules, seed):
    player = RandomPlayer(rules, seed, with_rulings=False)
    fight = player.fight
    for _ in range(40):
        previous_state = get_history(fight).current
        player.play_step()
        next_state = get_history(fight).current
        fight.undo()
        assert get_history(fight).current == previous_state
        fight.redo()
        assert get_history(fight).current == next_state


@parametrize_seed
def test_stopping_at_every_question_equals_one_run(rules, seed):
    fight = play_random_fight(rules, seed, dice="table", steps=120, with_rulings=False)
    actions = []
    for step in fight.steps():
        if isinstance(step.command, Answer):
            actions[-1].append(step)
        elif not isinstance(step.command, Note):
            actions.append([step])
    state, roller = fight.ruleset.initial_state, SeededRoller(str(seed))
    for first_step, *answer_steps in actions:
        values = [value for step in answer_steps for value in step.command.values]
        inputs = LiveInputProvider(roller, values)
        table = run_command(fight.ruleset, state, first_step.command, inputs)
        stored_events = [event for step in (first_step, *answer_steps) for event in step.events]
        assert are_equivalent(_remove_questions(table.events), _remove_questions(stored_events))
        state = table.state
    assert state == fight.state


@parametrize_seed
def test_undoing_and_repeating_a_step_rolls_the_same_dice(rules, seed):
    player = RandomPlayer(rules, seed, dice="engine", with_rulings=False)
    for _ in range(30):
        step = player.play_step()
        player.fight.undo()
        assert player.fight.execute(step.command).events == step.events


@parametrize_seed
def test_reopening_and_amending_keep_the_draw_numbers_that_the_audit_expects(rules, seed):
    campaign = Campaign()
    player = RandomPlayer(rules, seed, campaign=campaign, dice="engine")
    for play_count in range(120):
        player.fight = fight = campaign.fight()
        if play_count == 70:
            step_number = player.rng.choice(list_action_steps(fight)).step
            drop_step(fight, step_number)
            assert step_number not in [step.step for step in fight.steps()]
        player.play_step()
    assert campaign.audit().findings == []


@parametrize_seed
def test_random_play_reaches_the_end_of_the_fight(rules, seed):
    player = RandomPlayer(rules, seed, dice="engine", with_rulings=False)
    fight = player.fight
    while len(fight.state.get_active_sides()) > 1 and not fight.state.over:
        assert fight.step < 3000
        player.play_step()


@parametrize_seed
def test_every_text_projection_renders_a_random_fight(rules, seed):
    fight = play_random_fight(rules, seed, steps=80)
    inputs = find_events(fight, Rolled | Chose)
    replay = fight.replay()
    assert all(f"{event.who}, {event.purpose}" in replay for event in inputs)
    assert len(fight.transcript().splitlines()) == fight.step
    assert all("joins" in fight.why(name) for name in fight.state.combatants)
    assert fight.replay(player=True).startswith(fight.name)


def test_the_same_seed_gives_the_same_events_under_another_hash_seed():
    script = (
        "from support.random_play import *\n"
        "for rules in ALL_RULES:\n"
        "    for seed in range(3):\n"
        "        print([step.events for step in play_random_fight(rules, seed).steps()])"
    )

    def run_script(hash_seed):
        env = os.environ | {"PYTHONHASHSEED": hash_seed, "PYTHONUTF8": "1"}
        return subprocess.check_output([sys.executable, "-c", script], cwd=TESTS_DIRECTORY, env=env)

    output = run_script("1")
    assert b"Rolled" in output
    assert output == run_script("2")


def _remove_questions(events):
    return [event for event in events if not isinstance(event, Asked)]
