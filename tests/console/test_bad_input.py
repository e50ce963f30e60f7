import json

import pytest

from combatlog.rulesets.spherus.actions import technique
from support.spherus import ALLEY, declare_tutorial_round

READ_COMMANDS = [
    "status",
    "log",
    "fights",
    "replay",
    "why x",
    "stats damage",
    "query 'SELECT 1'",
    "audit",
]


@pytest.mark.parametrize(
    ("line", "code", "parameters"),
    [
        ("do kojk bite jimmy", "unknown_name", {"name": "kojk", "kind": "combatant"}),
        ("do kojak chest-smsh jimmy", "unknown_name", {"kind": "action"}),
        ("do kojak straight jimmy", "ambiguous_name", {"name": "straight", "kind": "action"}),
        ("do kojak bite", "missing_key", {}),
        ("do kojak bite jimmy bonsu=1", "unknown_name", {"name": "bonsu", "kind": "parameter"}),
        ("do kojak bite jimmy bonus=two", "invalid_value", {}),
        ("do kojak bite jimmy bonus=1 bonus=2", "duplicate_key", {"key": "bonus"}),
        ("do kojak bite jimmy the hands", "missing_key", {"value": "the"}),
        ("do kojak hold jimmy", "unexpected_target", {"action": "hold"}),
        ("do kojak bite kojak", "target_is_actor", {}),
        ("answer 4", "no_question", {}),
        ("undo", "nothing_to_undo", {}),
        ("redo", "nothing_to_redo", {}),
        ("status --at 9", "unknown_step", {"step": 9}),
        ("replay --rounds 3", "out_of_range", {"round_count": 1}),
        ("replay --rounds x", "invalid_value", {"key": "rounds"}),
        ("-f ally status", "unknown_name", {"name": "ally", "kind": "fight"}),
        ("new alley --rules spherus", "duplicate_name", {"name": "alley"}),
        ("new x --rules sperus", "unknown_name", {"kind": "ruleset"}),
        ("damage jimmy -3", "negative_amount", {}),
        ("effect jimmy prone --end", "unknown_name", {"name": "prone"}),
        ("set jimmy strenght=3", "unknown_name", {"name": "strenght", "kind": "stat"}),
        ("note hello --expect 7", "fight_moved_on", {"step": 1}),
        ("amend 1 undo", "invalid_command", {"command": "undo"}),
        ("amend 1 status", "invalid_command", {"command": "status"}),
        ("amend 1 new alley --rules tracker", "invalid_amendment", {}),
    ],
)
def test_bad_input_gets_one_error_and_changes_nothing(run_cli, line, code, parameters):
    run_cli("new alley --rules spherus --dice table --roster", ALLEY)
    message = run_cli.get_error_message(line)
    error = json.loads(run_cli.invoke_command(line, "--json").stdout)["error"]
    assert (error["code"], error["message"]) == (code, message)
    assert parameters.items() <= error["parameters"].items()


@pytest.mark.parametrize(
    ("line", "suggestion"),
    [
        ("do kojk bite jimmy", "did you mean Kojak?"),
        ("do kojak chest-smsh jimmy", "did you mean chest-smash?"),
        ("do kojak straight jimmy", "straight-punch or straight-kick"),
        ("do kojak bite jimmy bonsu=1", "did you mean bonus?"),
        ("-f ally status", "did you mean alley?"),
        ("new x --rules sperus", "did you mean spherus?"),
        ("set jimmy strenght=3", "did you mean strength?"),
    ],
)
def test_a_misspelt_name_gets_a_suggestion(run_cli, line, suggestion):
    run_cli("new alley --rules spherus --dice table --roster", ALLEY)
    assert run_cli.get_error_message(line).endswith(suggestion)


def test_an_action_that_the_rules_forbid_is_refused(run_cli):
    run_cli("new alley --rules spherus --dice table --roster", ALLEY)
    assert "street-brawl 35" in run_cli.get_error_message("do jimmy bite kojak")


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("answer 11", "invalid_answer"),
        ("answer 4 6 52 21", "invalid_answer"),
        ("answer 4 6 52 11 27 9", "too_many_answers"),
        ("next", "question_open"),
        ("damage jimmy 3", "question_open"),
    ],
)
def test_an_open_action_takes_only_its_answers(run_cli, line, code):
    declare_tutorial_round(run_cli)
    assert run_cli.get_error_code(line) == code


def test_a_note_does_not_disturb_an_open_action(run_cli):
    declare_tutorial_round(run_cli)
    run_cli("answer 4 6")
    run_cli("note it begins to rain")
    run_cli("answer 52 11 27")
    assert run_cli.get_hit_points()["Jimmy the Hands"] == 14


@pytest.mark.parametrize(
    "line", [*READ_COMMANDS, "next", "new x --rules spherus --roster missing.toml"]
)
def test_only_a_new_fight_creates_a_campaign_file(run_cli, line):
    run_cli.get_error_message(line)
    assert list(run_cli.directory.iterdir()) == []


@pytest.mark.parametrize("line", [*READ_COMMANDS, "new x --rules spherus"])
def test_a_file_that_is_not_a_campaign_is_not_modified(run_cli, line):
    run_cli.campaign.write_text("Dear diary, " * 50)
    assert run_cli.get_error_code(line) == "not_a_campaign"


def test_bad_usage_exits_2_and_suggests_a_command(run_cli):
    result = run_cli.invoke_command("replya")
    assert (result.exit_code, "did you mean replay?" in result.stderr) == (2, True)


def test_control_characters_are_escaped(run_cli):
    declare_tutorial_round(run_cli)
    run_cli("note", "a\x1b[2Jb\nWaiting for \x9b nobody")
    for line in ("replay", "log", "replay --markdown"):
        output = run_cli(line)
        assert "x1b" in output
        assert not {"\x1b", "\x9b"} & set(output)
        assert "\nWaiting" not in output


def test_a_rule_change_under_an_open_action_is_recovered_by_undo(run_cli, monkeypatch):
    run_cli("new alley --rules spherus --dice table --roster", ALLEY)
    run_cli("play", stdin="do kojak bite jimmy\nnext\nanswer 4 90")
    monkeypatch.setattr(technique, "get_to_hit_modifiers", lambda *_: {"upgrade": 1})
    assert run_cli.get_error_code("answer 10") == "rules_changed"
    assert "`undo`" in run_cli.get_error_message("answer 10")
    run_cli("undo")
    run_cli("answer 4 90 10")
    assert run_cli.get_hit_points()["Jimmy the Hands"] == 36 - (10 + 6 + 5)


def test_an_empty_fight_name_does_not_select_the_last_fight(run_cli, cave):
    assert run_cli.get_error_code("damage ogre 3 -f", "") == "unknown_name"


def test_amend_refuses_a_new_seed_instead_of_ignoring_it(run_cli, cave):
    line = "amend 1 new cave --rules tracker --seed other"
    assert run_cli.get_error_code(line) == "invalid_amendment"
