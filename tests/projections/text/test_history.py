"""`status --at`, `why`, `replay`, `log`, forks, and carried survivors."""

import pytest

from combatlog import Campaign
from support.random_play import play_random_fight
from support.spherus import ALLEY, declare_tutorial_round


@pytest.fixture
def alley_cli(run_cli):
    declare_tutorial_round(run_cli)
    run_cli("answer 4 6 52 11 27")
    run_cli("heal jimmy 3")
    return run_cli


def get_jimmy_hit_points(run_cli, step):
    return run_cli.get_json(f"status --json --at {step}")["combatants"][1]["hp"]


def test_status_at_a_step_follows_amendments_and_includes_undone_steps(alley_cli):
    alley_cli("undo")
    assert [get_jimmy_hit_points(alley_cli, step) for step in range(1, 7)] == [
        36,
        36,
        36,
        14,
        17,
        14,
    ]
    alley_cli("amend 4 answer 4 6 52 6 27")
    assert get_jimmy_hit_points(alley_cli, 4) == 19


def test_why_gives_each_change_with_its_step_and_cause(alley_cli):
    alley_cli("effect jimmy dazed --rounds 1")
    alley_cli("do law hold")
    alley_cli("do crime hold")
    joined, hit, healed, dazed, expired = alley_cli("why jimmy").splitlines()
    assert "with 36 hp" in joined
    assert hit.startswith("step 4  round 1")
    assert hit.endswith("takes 22 damage: now on 14 hp (Kojak's chest-smash)")
    assert "Ruling: Jimmy the Hands regains 3 hp: now on 17 hp" in healed
    assert "is dazed for 1 round" in dazed
    assert expired == "step 8  round 3  Jimmy the Hands is no longer dazed (expired)"


def test_a_replay_can_be_limited_to_rounds(alley_cli):
    first, second = alley_cli("replay --rounds 1"), alley_cli("replay --rounds 2-")
    assert ("takes 22" in first, "regains 3" in first) == (True, False)
    assert ("takes 22" in second, "regains 3" in second) == (False, True)


def test_a_markdown_replay_escapes_user_text(alley_cli):
    alley_cli("note", "*a* [b](c) <i> # d|e")
    post = alley_cli("replay --markdown")
    assert "### Round 1\n\n- Kojak declares" in post
    assert r"Note: \*a\* \[b\](c) \<i\> # d\|e" in post


def test_the_log_marks_undone_steps(alley_cli):
    alley_cli("undo")
    assert [line.endswith("[undone]") for line in alley_cli("log").splitlines()] == [False] * 4 + [
        True,
        False,
    ]


def test_a_fork_is_independent_and_excluded_from_statistics(alley_cli):
    alley_cli("fork maybe --at 3")
    alley_cli("answer 4 6 52 20 27")
    assert alley_cli.get_hit_points()["Jimmy the Hands"] == 5
    assert alley_cli.get_json("-f alley status --json")["combatants"][1]["hp"] == 17
    assert alley_cli.get_json("query --format json", "SELECT dealt FROM damage") == [{"dealt": 22}]
    assert [row["what_if"] for row in alley_cli.get_json("fights --json")] == [False, True]


def test_a_fork_keeps_later_amendments_of_the_steps_that_it_copies(alley_cli):
    alley_cli("amend 4 answer 4 6 52 6 27")
    alley_cli("fork maybe --at 4")
    assert alley_cli.get_hit_points()["Jimmy the Hands"] == 19
    alley_cli("undo")
    assert alley_cli.get_hit_points()["Jimmy the Hands"] == 36


def test_a_carried_side_is_a_snapshot_that_undo_in_the_old_fight_does_not_change(alley_cli):
    alley_cli("effect jimmy cursed")
    alley_cli("effect jimmy dazed --rounds 2")
    alley_cli("new cell --rules spherus --carry alley:crime")
    alley_cli("-f alley undo 4")
    [jimmy] = alley_cli.get_json("status --json")["combatants"]
    assert (jimmy["hp"], jimmy["max_hp"], jimmy["conditions"]) == (17, 36, ["cursed", "dazed"])


def test_carrying_refuses_a_side_without_survivors_and_a_duplicate_name(alley_cli):
    alley_cli("damage jimmy 50")
    assert alley_cli.get_error_code("new x --rules spherus --carry alley:crime") == "no_survivors"
    assert "Kojak: there is already" in alley_cli.get_error_message(
        "new x --rules spherus --carry alley --roster", ALLEY
    )


@pytest.mark.parametrize("seed", range(3))
def test_survivors_keep_their_sheets_and_hit_points_in_every_ruleset(rules, seed):
    campaign = Campaign()
    old = play_random_fight(
        rules, seed, campaign=campaign, dice="engine", steps=25, with_rulings=False
    )
    while old.status().waiting:
        old.undo()
    new = campaign.new_fight("next", rules, carry=old.name)
    assert {combatant.name for combatant in old.state.get_active_combatants()} <= set(
        new.state.combatants
    )
    for name, carried in new.state.combatants.items():
        assert (carried.sheet, carried.hp) == (old.state[name].sheet, old.state[name].hp)
    new.next()
    assert new.state.round == 1 or new.status().waiting
