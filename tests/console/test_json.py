"""`--json`: one document on standard output, for a result or an error."""

import json

import pytest
from jsonschema import Draft202012Validator

from combatlog.console.subcommands import list_command_names

# A new command needs an entry here only if it has required arguments.
ARGUMENTS = {
    "new": "second --rules tracker",
    "fork": "dream",
    "do": "ilse stab goblin1 damage=2",
    "answer": "3",
    "roll": "1d6",
    "damage": "ilse 1",
    "heal": "ilse 1",
    "effect": "ilse prone",
    "note": "it rains",
    "add": "Rat side=foes hp=1 initiative=1",
    "remove": "goblin1",
    "set": "ilse hp=3",
    "hide": "goblin1",
    "reveal": "lurker",
    "amend": "2 note corrected",
    "why": "ilse",
    "stats": "damage",
    "query": "'SELECT 1 AS one'",
    "parquet": "tables",
    "report": "--html report.html",
    "odds": "1d6",
    "simulate": "-n 2 --workers 1 --rounds 2",
    "export": "all.jsonl",
    "import": "saved.jsonl",
    "schema": "tracker",
    "demo": "-c tour.combatlog",
}
PREPARATIONS = {"answer": "damage ilse 1d6", "redo": "undo", "import": "export saved.jsonl"}


@pytest.mark.parametrize("name", list_command_names())
def test_every_command_prints_one_document(crypt, monkeypatch, name):
    monkeypatch.chdir(crypt.directory)
    crypt("note first")
    crypt(PREPARATIONS.get(name, "status"))
    document = json.loads(crypt(f"--json {name} {ARGUMENTS.get(name, '')}", stdin="status"))
    assert isinstance(document, dict | list)
    assert document


@pytest.mark.parametrize("name", list_command_names())
def test_every_command_reports_bad_usage_as_json(run_cli, name):
    result = run_cli.invoke_command(f"{name} --json --viewer")
    assert (result.exit_code, result.stderr) == (2, "")
    assert json.loads(result.stdout)["error"]["code"] == "usage_error"


@pytest.mark.parametrize(
    ("line", "code", "exit_code"),
    [
        ("--json", "usage_error", 2),
        ("--json --nonsense status", "usage_error", 2),
        ("replya --json", "usage_error", 2),
        ("undo two --json", "usage_error", 2),
        ("--json why nobody", "unknown_name", 1),
        ("--json why caf\udce9", "unknown_name", 1),
        ("--viewer '' --json status", "empty_value", 1),
    ],
)
def test_an_error_is_the_only_output(crypt, line, code, exit_code):
    result = crypt.invoke_command(line)
    error = json.loads(result.stdout)["error"]
    assert (error["code"], result.exit_code, result.stderr) == (code, exit_code, "")
    assert set(error) == {"code", "message", "parameters"}


def test_json_after_a_double_hyphen_is_text(crypt):
    assert "--json" in crypt("note -- --json").splitlines()[0]


def test_a_program_can_drive_a_fight_from_the_results(crypt):
    declared = crypt.get_json("do ilse stab goblin1 damage=1d6 --json")
    assert declared["step"]["command"]["actors"] == ["Ilse"]
    [question] = declared["status"]["questions"]
    answered = crypt.get_json("answer 5 --json --expect 2 --question", question["id"])
    [entry] = (entry for entry in answered["narration"] if entry["kind"] == "damaged")
    assert (entry["step"], entry["actor"], entry["target"]) == (3, "Ilse", "Goblin 1")
    assert answered["step"]["events"][entry["event_index"]]["hp"] == 7 - 5
    assert answered["status"] == crypt.get_json("status --json")


@pytest.mark.parametrize("options", ["", "--dry-run"])
def test_an_amendment_has_the_resulting_status(crypt, options):
    crypt("damage ilse 9")
    result = crypt.get_json(f"amend 2 damage ilse 4 --json {options}")
    assert result["status"]["combatants"][0]["hp"] == 31 - 4
    assert result["stored"] == (not options)
    assert "Ilse: 22, now 27" in result["changes"]


@pytest.mark.parametrize(
    "line",
    [
        "damage lurker 1",
        "amend 2 damage lurker 4",
        "amend 2 damage lurker 4 --dry-run",
        "undo",
        "fork dream",
        "new second --rules tracker --carry crypt",
        "roll 1d6 --faces 2 --by lurker",
        "damage lurk 1",
        "why lurker",
        "actions",
        "log",
        "replay",
    ],
)
def test_shared_json_has_no_hidden_name(crypt, line):
    crypt("damage lurker 9")
    output = crypt.invoke_command(f"{line} --player --json").stdout
    json.loads(output)
    assert "Lurker" not in output


def test_the_history_commands_give_entries(crypt):
    crypt("damage ilse 4 --by goblin1")
    crypt("note mistaken")
    crypt("undo")
    assert [entry["is_undone"] for entry in crypt.get_json("log --json")] == [0, 0, 1, 0]
    assert [entry["kind"] for entry in crypt.get_json("why ilse --json")] == ["joined", "damaged"]
    assert crypt.get_json("replay --json")[-1]["actor"] == "Goblin 1"
    assert crypt.get_json("replay --markdown --json")["markdown"] in crypt("replay --markdown")


@pytest.mark.parametrize("line", ["stats", "stats damage", "query", "query 'SELECT 1 AS one'"])
def test_json_is_the_json_table_format(crypt, line):
    assert crypt(f"{line} --json") == crypt(f"{line} --format json")


def test_an_export_to_standard_output_is_inside_the_document(crypt):
    lines = list(map(json.loads, crypt("export -").splitlines()))
    assert crypt.get_json("export - --json")["lines"] == lines


def test_a_failed_audit_prints_only_its_report(crypt):
    result = crypt.invoke_command("audit --json --receipt", "0" * len(get_receipt(crypt)))
    assert (result.exit_code, json.loads(result.stdout)["ok"]) == (1, False)


def get_receipt(run_cli):
    return run_cli.get_json("audit --json")["receipt"]


def test_a_ruleset_is_described_by_valid_schemas(run_cli, rules):
    description = run_cli.get_json(f"rules {rules} --json")
    assert description["name"] in [row["name"] for row in run_cli.get_json("rules --json")]
    action_schemas = [action["parameters"] for action in description["actions"]]
    for schema in (description["stats"], description["settings"], *action_schemas):
        Draft202012Validator.check_schema(schema)
        assert "actor" not in schema["properties"]
    assert run_cli.get_json(f"rules {rules} --roster --json")["roster"]["combatant"]


def test_a_script_prints_one_line_for_each_command(crypt):
    script = "stab goblin 2 damage=3\n# comment\n\nstats\nhelp\nheal -h\nstatus\nwhy nobody\nlog"
    result = crypt.invoke_command("play --json", stdin=script)
    step, reports, root_help, heal_help, status, error = map(json.loads, result.stdout.splitlines())
    assert step["status"] == status
    assert reports == crypt.get_json("stats --json")
    assert "At this prompt" in root_help["help"]
    assert "--temp" in heal_help["help"]
    assert (error["error"]["parameters"]["line"], result.exit_code) == (8, 1)
