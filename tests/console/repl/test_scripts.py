"""`play` from a file or a pipe."""

import pytest

from console.prompt_support import get_script_error


def test_a_script_starts_a_campaign_as_windows_saves_it(run_cli):
    script = run_cli.directory / "fight.txt"
    lines = ["# a fight", "new a --rules tracker", "", "add Zoë side=x hp=9 initiative=1  # first"]
    script.write_bytes("\r\n".join([*lines, "  NEXT", "damage zoë 2"]).encode("utf-8-sig"))
    run_cli("play", script)
    assert run_cli.get_hit_points() == {"Zoë": 7}


@pytest.mark.parametrize(
    ("line", "code"),
    [
        (b"damage nobody 1", "unknown_name"),
        (b"damage ilse", "usage_error"),
        (b'damage "ilse 1', "unclosed_quote"),
        (b"play", "invalid_command"),
        (b"note caf\xe9", "invalid_encoding"),
    ],
)
def test_it_stops_at_the_first_error_and_names_the_line(crypt, line, code):
    script = b"damage ilse 1\n\n" + line + b"\ndamage ilse 1\n"
    result = crypt.invoke_command("play -", stdin=script)
    assert result.exit_code == 1
    assert result.stderr.startswith("Error: line 3: ")
    assert crypt.get_hit_points()["Ilse"] == 30
    error = get_script_error(crypt, script)
    assert (error["code"], error["parameters"]["line"]) == (code, 3)


def test_a_line_prints_what_the_command_prints(crypt):
    assert crypt("play", stdin="status\ncombatlog log") == crypt("status") + crypt("log")


def test_quit_ends_it_and_help_explains(crypt):
    output = crypt("play", stdin="help damage\nquit\nnonsense nonsense nonsense")
    assert output == crypt("damage --help").replace("main", "combatlog", 1)


def test_options_on_a_line_apply_to_that_line_only(crypt):
    crypt("fork other")
    script = (
        "-f crypt damage ilse 1\nzap ilse damage=4 -f crypt\nstatus --player\ndamage ilse 2\nlog"
    )
    assert "damage Ilse 2" in crypt("play", stdin=script)
    assert crypt.get_hit_points()["Ilse"] == 29
    assert crypt.get_json("status --json -f crypt")["combatants"][0]["hp"] == 26
    assert "Lurker" in crypt("play", stdin="status --player\nstatus")


def test_options_given_to_play_apply_to_every_line(crypt):
    crypt("fork other")
    output = crypt("-f crypt play --player", stdin="damage ilse 1\nstatus")
    assert "crypt (tracker)" in output
    assert "Lurker" not in output
    assert crypt.get_hit_points()["Ilse"] == 31


def test_the_campaign_given_to_play_overrides_the_environment(crypt):
    other = crypt.directory / "other.combatlog"
    crypt("play -c", other, stdin="new elsewhere --rules tracker")
    assert "elsewhere" in crypt("fights -c", other)
    assert "elsewhere" not in crypt("fights")


@pytest.mark.parametrize("line", ["fork other", "new other --rules tracker --carry crypt"])
def test_new_and_fork_switch_to_the_new_fight(crypt, line):
    crypt("-f crypt play", stdin=f"{line}\ndamage ilse 5\n-f crypt\ndamage ilse 1")
    assert crypt.get_hit_points()["Ilse"] == 26
    assert crypt.get_json("status --json -f crypt")["combatants"][0]["hp"] == 30


def test_an_error_keeps_a_hidden_name_from_players(crypt):
    assert "Lurker" not in crypt.invoke_command("play --player", stdin="zap lurkr").output


def test_a_tilde_is_expanded_in_paths_but_not_in_text(crypt, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(crypt.directory))
    script = """
        new second --rules tracker --roster ~/crypt.csv
        note ~/20 goblins
        export ~/all.jsonl
        replay --html ~/replay.html
        -c ~/other.combatlog import ~/all.jsonl
    """
    assert "~/20 goblins" in crypt("play", stdin=script)
    expected = {"all.jsonl", "replay.html", "other.combatlog"}
    assert expected < {file.name for file in crypt.directory.iterdir()}


def test_import_switches_to_the_imported_fight(crypt, run_second_cli):
    run_second_cli("new camp --rules tracker")
    run_second_cli("export", path := crypt.directory / "camp.jsonl")
    assert "camp (tracker)" in crypt("play", stdin=f"status\nimport {path}\nstatus")
