"""`--viewer NAME`, on the command line and at a player's prompt."""

import pytest

from combatlog.console.repl.loop import format_prompt, format_status_line
from combatlog.console.subcommands import list_command_names, load_command
from console.prompt_support import complete_at_prompt, get_script_error, open_interpreter


@pytest.mark.parametrize("name", list_command_names())
def test_every_command_takes_a_viewer(name):
    assert any("--viewer" in parameter.opts for parameter in load_command(name).params)


@pytest.mark.parametrize("template", ["--viewer ann {}", "{} --viewer ann"])
def test_the_option_may_precede_or_follow_the_command(party, template):
    combatants = party.get_json(template.format("status --json"))["combatants"]
    assert [combatant["hp"] for combatant in combatants] == [31, 20, None, None]
    assert party.get_json(template.format("do ilse dodge --json"))["step"]["author"] == "ann"


@pytest.mark.parametrize(
    "line",
    [
        "do maeve dodge",
        "damage goblin1 1",
        "amend 2 --drop",
        "amend 2 --drop --dry-run",
        "new second --rules tracker",
        "fork dream",
        "import missing.jsonl",
        "demo",
        "simulate",
        "status --viewer bob",
        "status --viewer bob --viewer ann",
        "status --player",
    ],
)
def test_a_player_is_refused_what_is_not_theirs(party, line):
    assert party.get_error_code(f"--viewer ann {line}") == "forbidden"


@pytest.mark.parametrize(
    "line",
    [
        "status --viewer bob",
        "--viewer bob",
        "--player",
        "combatlog --viewer=bob status",
        "dodge --viewer bob",
        "note --viewer bob hello",
        "-c other.combatlog",
        "status -cother.combatlog",
        "status --campaign=other.combatlog",
        "export out.jsonl",
        "export ./-",
        "import crypt.csv",
        "replay --html -",
        "report --html out.html",
        "parquet out",
        "rules tracker --roster --output out.toml",
        "add --roster crypt.csv",
        "new second --rules tracker --roster missing.csv",
        "amend 2 add --roster crypt.csv",
        "simulate --rules tracker --roster crypt.csv",
        "simulate --save out.combatlog",
        "demo",
    ],
)
def test_a_players_line_cannot_change_the_viewer_or_name_a_file(party, monkeypatch, line):
    monkeypatch.chdir(party.directory)
    contents = {path: path.read_bytes() for path in party.directory.iterdir()}
    assert get_script_error(party, line, "--viewer ann")["code"] == "forbidden"
    assert {path: path.read_bytes() for path in party.directory.iterdir()} == contents


def test_a_players_line_cannot_reach_a_what_if(party):
    party("fork dream")
    assert get_script_error(party, "-f dream", "--viewer ann")["code"] == "unknown_name"
    assert "crypt (tracker)" in party("play --viewer ann", stdin="-f crypt\nstatus")


def test_a_viewer_on_the_game_masters_line_expires(party):
    first, second = party("play --json", stdin="status --viewer ann\nstatus").splitlines()
    assert ("Lurker" in first, "Lurker" in second) == (False, True)


@pytest.fixture
def twins(party, run_second_cli):
    """Two campaigns that differ only in the name of a hidden combatant, and in what it did."""
    roster = run_second_cli.directory / "crypt.csv"
    roster.write_text((party.directory / "crypt.csv").read_text().replace("Lurker", "Zed"))
    run_second_cli("new crypt --rules tracker --dice table --roster", roster)
    run_second_cli("play", stdin="set ilse player=ann\nset maeve player=bob\ndo zed wait")
    party("do lurker lurk")
    for run_cli in (party, run_second_cli):
        run_cli("add Shade side=foes hp=9 initiative=1 hidden=yes")
    party("add 'Lurker King' side=ambush hp=9 initiative=1 hidden=yes")
    run_second_cli("add Yan side=foes hp=9 initiative=1 hidden=yes")
    return party, run_second_cli


@pytest.mark.parametrize(
    "line",
    [
        "lu",
        "lurk",
        "lurker",
        "lurkr stab ilse",
        "lurker stab ilse",
        "lur mae",
        "stab l damage=5",
        "stab lurker damage=5",
        "stab lurker king",
        "stab ambush",
        "do ilse stab lurker 5",
        "do ilse lurker",
        "why lurker",
        "why lurker king",
        "actions",
        "actions lurker",
        "odds ilse stab lurker",
        "roll 1d6 --by lurker",
        "status lurker",
        "damage lurker king 1",
    ],
)
def test_a_hidden_name_behaves_as_an_unknown_one(twins, line):
    first, second = (run_cli.invoke_command("play --viewer ann", stdin=line) for run_cli in twins)
    assert (first.exit_code, first.output) == (second.exit_code, second.output)


@pytest.mark.parametrize(
    "text",
    ["", "l", "why ", "do ", "do ilse ", "stab ", "lurker ", "damage ", "add A side=", "-f "],
)
def test_completion_does_not_depend_on_hidden_combatants(twins, text):
    first, second = (complete_at_prompt(run_cli, text, "ann") for run_cli in twins)
    assert first == second
    assert first


def test_the_status_line_does_not_depend_on_hidden_combatants(twins):
    lines = []
    for run_cli in twins:
        with open_interpreter(run_cli, "ann") as interpreter:
            lines.append(format_status_line(interpreter.refresh_view()))
    assert lines[0] == lines[1]
    assert "Goblin 1 unhurt" in lines[0]


def test_a_player_is_offered_no_file_and_no_other_actor(party):
    assert complete_at_prompt(party, f"export {party.directory}/", "ann") == []
    assert complete_at_prompt(party, "do ", "ann") == ["Ilse"]


def test_a_short_form_is_about_the_players_own_combatant(party):
    result = party.get_json("do ilse dodge --json")
    assert result["status"]["turn"] == "Ilse"
    assert "Maeve O'Brien" in party("play --viewer bob", stdin="parry").splitlines()[0]


@pytest.fixture
def initiative(run_cli):
    """A fight that asks both players for their initiative at once."""
    script = """
        new camp --rules tracker --dice table
        add Ilse side=party hp=9 initiative=1d20 player=ann
        add Maeve side=party hp=9 initiative=1d20 player=bob
        next
    """
    run_cli("play", stdin=script)
    return run_cli


def get_initiatives(run_cli):
    return [row["initiative"] for row in run_cli.get_json("status --json")["combatants"]]


def test_each_player_is_asked_their_own_question(initiative):
    with open_interpreter(initiative, "bob") as interpreter:
        assert format_prompt(interpreter.refresh_view()) == "Maeve, initiative (1d20)> "
    initiative("play --viewer bob", stdin="17")
    with open_interpreter(initiative, "bob") as interpreter:
        assert format_prompt(interpreter.refresh_view()) == "Maeve> "
    initiative("play --viewer ann", stdin="4")
    assert get_initiatives(initiative) == [4, 17]


def test_a_question_is_chosen_by_its_id(initiative):
    _, second = initiative.get_json("status --json")["questions"]
    assert complete_at_prompt(initiative, "answer --question ")[1] == second["id"]
    assert (
        initiative.get_error_code("answer 1 --viewer ann --question", second["id"]) == "forbidden"
    )
    initiative("answer 17 --question", second["id"])
    initiative("answer 4")
    assert get_initiatives(initiative) == [4, 17]


def test_unused_answer_values_are_reported(initiative):
    assert initiative("answer 4 17 3 --viewer ann").endswith("Not used: 17 3\n")
    assert initiative.get_json("answer 9 2 --viewer bob --json")["unused_values"] == ["2"]
    assert get_initiatives(initiative) == [4, 9]


def test_a_player_gets_no_hint_for_the_game_master(initiative):
    assert "`undo`" in initiative.get_error_message("do ilse dodge")
    assert "`undo`" not in initiative.get_error_message("do ilse dodge --viewer ann")
