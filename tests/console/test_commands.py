"""What all commands share: parsing, request ids, discovery, hints and start-up imports."""

import re
import subprocess
import sys
from pathlib import Path

import click
import pytest

from combatlog.api.options import FilterOptions
from combatlog.console import hints, subcommands
from combatlog.console.command import COMBATANTS, FilePath, PlayCommand
from combatlog.console.subcommands import list_command_names, load_command, rulings
from combatlog.events.commands import Damage
from console.prompt_support import complete_at_prompt


def get_step_count(run_cli):
    return run_cli.get_json("status --json")["step"]


@pytest.mark.parametrize("line", ["damage ilse 3", "undo", "amend 2 damage ilse 5"])
def test_a_repeated_request_id_stores_nothing_more(crypt, line):
    crypt("damage ilse 1")
    first = crypt.get_json(f"{line} --request-id r1 --expect 2 --json")
    crypt("note later")
    assert crypt.get_json(f"{line} --request-id r1 --expect 2 --json")["step"] == first["step"]
    assert "later" not in crypt(f"{line} --request-id r1")
    assert get_step_count(crypt) == 4


@pytest.mark.parametrize("line", ["next", "roll 1d6 --by ilse", "amend 1 set ilse hp=3"])
def test_expect_refuses_another_step(crypt, line):
    assert crypt.get_error_code(f"{line} --expect 5") == "fight_moved_on"


def test_a_negative_number_is_a_value_in_every_command(crypt):
    assert crypt.get_json("roll -2d20kh1+9 --faces 3,7 --json")["total"] == 9 - 7
    assert crypt.get_json("odds -1d4 --json")["mean"] == -2.5
    assert crypt.get_json("note -2 to hit --json")["step"]["command"]["text"] == "-2 to hit"
    assert crypt.get_error_code("answer -3") == "no_question"
    crypt("amend 2 roll -2d20kh1 --faces 3,7 --by ilse")
    assert "-7" in crypt("replay")


def test_amend_passes_a_double_hyphen_on(crypt):
    crypt("note first")
    crypt("amend 2 note -- --drop")
    assert "--drop" in crypt("replay")


def test_a_new_ruling_needs_only_its_wrapper(crypt, monkeypatch, request):
    @click.command("smite", cls=PlayCommand)
    @click.argument("target", type=COMBATANTS)
    def build_smite(target):
        return Damage((target,), "2")

    monkeypatch.setattr(rulings, "build_smite", build_smite, raising=False)
    subcommands._import_commands.cache_clear()
    request.addfinalizer(subcommands._import_commands.cache_clear)
    crypt("play", stdin="smite goblin 2\namend 2 smite goblin1\nsmite maeve o'brien")
    assert list(crypt.get_hit_points().values()) == [31, 18, 5, 7, 40]
    assert complete_at_prompt(crypt, "amend 2 smite il") == ["Ilse"]
    assert "smite" in crypt("--help")


@pytest.mark.parametrize("name", list_command_names())
def test_every_file_parameter_has_the_type_that_players_are_refused(name):
    for parameter in load_command(name).params:
        is_path = isinstance(parameter.type, click.Path | click.File)
        if is_path or parameter.metavar == "FILE" or getattr(parameter.type, "func", None) is Path:
            assert isinstance(parameter.type, FilePath)


@pytest.mark.parametrize("name", ["stats", "report"])
def test_every_filter_has_an_option(name):
    assert FilterOptions.__annotations__.keys() <= {p.name for p in load_command(name).params}


@pytest.mark.parametrize(
    ("script", "line", "hint"),
    [
        ("", "status", "`new` starts one"),
        ("new a --rules tracker", "next", "`add`"),
        ("new a --rules tracker\nadd A side=x hp=1 initiative=1", "do a hit", "`next` begins it"),
        ("new a --rules tracker\nadd A side=x hp=1 initiative=1", "set a hidden=yes", "`hide`"),
        ("new a --rules tracker\nadd A side=x hp=1 initiative=1\nnext\nend", "next", "`undo`"),
    ],
)
def test_an_error_names_the_command_that_resolves_it(run_cli, script, line, hint):
    run_cli("play", stdin=script)
    assert hint in run_cli.get_error_message(line)


def test_every_hint_is_for_a_code_that_the_source_raises():
    root = Path(hints.__file__).parents[1]
    layers = ("api", "common", "engine", "events", "projections", "rulesets")
    source = "".join(f.read_text("utf-8") for name in layers for f in (root / name).rglob("*.py"))
    assert hints._GAME_MASTER_HINTS.keys() - set(re.findall(r'"(\w+)"', source)) == set()


def test_a_ruling_imports_no_other_console_module(crypt):
    script = (
        "import sys; from combatlog.cli import main\n"
        "main(['-c', sys.argv[1], 'damage', 'ilse', '1'], standalone_mode=False)\n"
        "print(*sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", script, crypt.campaign], text=True)
    modules = set(re.findall(r"combatlog\.console\.(\S+)", output))
    assert modules == {"command", "session", "subcommands", "subcommands.rulings"}
