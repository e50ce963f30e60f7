"""An amendment replaces or drops a step, and runs the later ones with their recorded dice."""

import random

import pytest

from combatlog import Campaign, NeedsAnswer, StepNowIllegal
from combatlog.engine.inputs.providers import filter_input_events
from combatlog.events.commands import Answer
from combatlog.events.vocabulary import Asked, Rolled
from support.amendments import drop_step, list_action_steps
from support.errors import expect_error
from support.fights import find_events, get_open_question
from support.internals import get_history
from support.random_play import TEST_SEEDS, play_random_fight
from support.spherus import ALLEY, declare_tutorial_round

JIMMY = "Jimmy the Hands"


def play_alley_fight(*rounds, dice="table"):
    """Declare two attacks in each round. A round is a list with the values of each answer step."""
    fight = Campaign().new_fight("alley", "spherus", ALLEY, dice=dice, seed="amend")
    for answer_steps in rounds:
        fight.do("kojak", "chest-smash", "jimmy")
        fight.do("jimmy", "uppercut", "kojak")
        for values in answer_steps:
            fight.answer(*values)
    return fight


def test_an_amended_answer_is_logged_and_one_undo_reverts_it(run_cli):
    declare_tutorial_round(run_cli)
    run_cli("answer 4 6 52 11 27")
    assert "Jimmy the Hands: 14, now 19" in run_cli("amend 4 answer 4 6 52 6 27")
    assert "amend 4 answer 4 6 52 6 27" in run_cli("log")
    assert run_cli.get_json("query --format json", "SELECT dealt FROM damage") == [{"dealt": 17}]
    run_cli("undo")
    assert run_cli.get_hit_points()[JIMMY] == 14


def test_a_dry_run_shows_the_change_and_writes_nothing(run_cli):
    declare_tutorial_round(run_cli)
    run_cli("answer 4 6 52 11 27")
    contents = run_cli.campaign.read_bytes()
    assert "14, now 19" in run_cli("amend 4 answer 4 6 52 6 27 --dry-run")
    assert run_cli.campaign.read_bytes() == contents


def test_the_summary_names_a_reverted_defeat_and_its_round():
    fight = play_alley_fight([(4, 6, 52, 11, 27)], [(6, 1, 5, 60, 3)])
    amendment = fight.amend(4, fight.instead.answer(4, 6, 52, 6, 27))
    assert "Jimmy the Hands: 0, now 5; no longer defeated in round 2" in fight.tell(amendment)
    assert (fight.state.over, fight.state.round) == (False, 3)


def test_when_a_hit_becomes_a_miss_later_dice_stay_with_their_rolls():
    fight = play_alley_fight([(4,), (6,), (52,), (11,), (27,)])
    amendment = fight.amend(6, fight.instead.answer(2))
    rolls = find_events(fight, Rolled, purpose="to hit")
    assert [(roll.who, roll.natural) for roll in rolls] == [("Kojak", 2), (JIMMY, 27)]
    assert "step 7 (answer 11): dropped, as it is no longer needed" in fight.tell(amendment)


def test_when_a_miss_becomes_a_hit_nothing_is_stored_until_the_damage_is_given():
    fight = play_alley_fight([(4, 6), (2,), (27,)], [])
    step_count = fight.step
    with expect_error("needs_answer", step=5) as caught:
        fight.amend(5, fight.instead.answer(52))
    assert isinstance(caught.value, NeedsAnswer)
    assert caught.value.question == Asked("Kojak", "damage", "2d10")
    assert fight.step == step_count
    fight.amend(5, fight.instead.answer(52), answers=[(5, 6)])
    assert (fight.state[JIMMY].hp, get_open_question(fight)) == (14, ("Kojak", "initiative"))


def test_the_last_action_is_left_open_at_its_new_question():
    fight = play_alley_fight([(4, 6, 2), (27,)])
    fight.amend(5, fight.instead.answer(90))
    assert get_open_question(fight) == (JIMMY, "damage")


def test_a_step_that_becomes_illegal_is_named_and_dropped_only_on_request():
    fight = play_alley_fight([(4, 6, 52, 11, 27)])
    fight.do("jimmy", "uppercut", "kojak")
    fight.note("still here")
    fewer_hit_points = fight.instead.set("jimmy", hp=20)
    with expect_error("step_now_illegal", step=5, reason_code="fight_over") as caught:
        fight.amend(1, fewer_hit_points)
    assert isinstance(caught.value, StepNowIllegal)
    assert fight.step == 6
    fight.amend(1, fewer_hit_points, drop_illegal=True)
    assert [step.step for step in fight.steps()] == [1, 2, 3, 4, 6]
    assert fight.state[JIMMY].hp == -2


def test_a_wrong_stat_in_the_roster_is_corrected_from_the_start(run_cli):
    declare_tutorial_round(run_cli)
    run_cli("answer 4 6 52 11 27")
    assert "14, now 16" in run_cli("amend 1 set kojak strength=24")
    roster_path = run_cli.directory / "fixed.toml"
    roster_path.write_text(ALLEY.read_text().replace("hp = 36", "hp = 46"))
    run_cli("amend 1 new alley --rules spherus --roster", roster_path)
    assert run_cli.get_hit_points()[JIMMY] == 24


def test_the_wrong_target_of_a_ruling_is_corrected_or_the_step_dropped(run_cli):
    run_cli("new alley --rules spherus --roster", ALLEY)
    run_cli("damage kojak 5")
    run_cli("damage jimmy 1")
    run_cli("amend 2 damage jimmy 5 --by kojak")
    assert run_cli.get_hit_points() == {"Kojak": 44, JIMMY: 30}
    run_cli("amend 3 --drop")
    assert run_cli.get_hit_points() == {"Kojak": 44, JIMMY: 31}


def test_engine_dice_are_not_rolled_again():
    fight = play_alley_fight([], dice="engine")
    original_rolls = find_events(fight, Rolled, purpose="to hit")
    fight.amend(2, fight.instead.do("kojak", "chest-smash", "jimmy", initiative_bonus=1))
    amended_rolls = find_events(fight, Rolled, purpose="to hit")
    assert len(original_rolls) == 2
    assert {(roll.who, roll.faces) for roll in amended_rolls} == {
        (roll.who, roll.faces) for roll in original_rolls
    }


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("amend 9 next", "unknown_step"),
        ("amend 5 next", "step_not_live"),
        ("amend 1 --drop", "invalid_start"),
        ("amend 2 undo", "invalid_command"),
        ("amend 2 answer 3", "no_question"),
        ("amend 4 answer 4 6 52 1", "invalid_answer"),
        ("amend 4 answer 4 6 52 11 27 --answer 3", "too_many_answers"),
        ("amend 2 do kojak hook-punch jimmy", "needs_answer"),
    ],
)
def test_an_invalid_amendment_is_refused(run_cli, line, code):
    declare_tutorial_round(run_cli)
    run_cli("answer 4 6 52 11 27")
    run_cli("undo")
    run_cli("redo")
    assert run_cli.get_error_code(line) == code


def test_the_console_names_the_option_that_supplies_a_new_answer(run_cli):
    declare_tutorial_round(run_cli)
    run_cli("answer 4 6 52 11 27")
    assert "--answer VALUE" in run_cli.get_error_message("amend 2 do kojak hook-punch jimmy")


@pytest.mark.parametrize("seed", TEST_SEEDS)
def test_amending_a_step_to_itself_changes_nothing(rules, seed):
    fight = play_random_fight(rules, seed)
    expected = [(step.step, step.events) for step in fight.steps()]
    step = random.Random(seed).choice(fight.steps())
    fight.amend(step.step, step.command)
    assert [(step.step, step.events) for step in fight.steps()] == expected


@pytest.mark.parametrize("seed", TEST_SEEDS)
def test_an_amended_fight_equals_its_commands_played_directly(rules, seed):
    campaign = Campaign()
    fight = play_random_fight(rules, seed, campaign=campaign, dice="table", with_rulings=False)
    original_state = get_history(fight).current
    drop_step(fight, random.Random(seed).choice(list_action_steps(fight)).step)
    start_step, *later_steps = fight.steps()
    if all(entrant.dice != "engine" for entrant in start_step.command.entrants):
        replayed = fight.fork("replayed", at=1)
        for step in later_steps:
            if not isinstance(step.command, Answer):
                replayed.execute(step.command)
            for event in filter_input_events(step.events):
                replayed.answer(event.faces if isinstance(event, Rolled) else event.option)
        assert get_unnumbered_state(replayed) == get_unnumbered_state(fight)
    assert get_history(campaign.fight(fight.name)).current == get_history(fight).current
    fight.undo()
    assert get_history(fight).current == original_state


def get_unnumbered_state(fight):
    """Return the state and any open action, without the number and time of its first step."""
    action = get_history(fight).current.action
    return fight.state, action and (action.before, action.command, action.events, action.question)


def test_a_roster_amendment_lists_the_changed_stat_and_the_unused_dice(run_cli):
    run_cli("new alley --rules spherus --dice table --roster", ALLEY)
    run_cli("do kojak chest-smash jimmy")
    run_cli("do jimmy uppercut kojak")
    run_cli("answer 4 6 52 11 27")
    summary = run_cli("amend 1 set jimmy agility=250")
    assert "step 4: no longer needs 11 (Kojak, damage)" in summary
    for output in (summary, run_cli("log"), run_cli("audit")):
        assert "Jimmy the Hands: agility 25, now 250" in output
    assert run_cli("log").splitlines()[0].endswith("[replaced in step 5]")
