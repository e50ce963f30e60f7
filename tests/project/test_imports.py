"""The import rules that the import-linter contracts in pyproject.toml cannot express."""

import subprocess
import sys
from graphlib import CycleError, TopologicalSorter

import grimp
import pytest

from support.random_play import ALL_RULES, list_rosters

SLOW_IMPORTS = {"duckdb", "importlib.metadata", "jinja2", "prompt_toolkit", "rich"}


def test_modules_have_no_import_cycle(monkeypatch):
    """Imports inside functions and under `TYPE_CHECKING` count too."""
    monkeypatch.setenv("GRIMP_MIN_MULTIPROCESSING_MODULES", "100000")
    graph = grimp.build_graph("combatlog", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    assert "combatlog.api.fight" in imports["combatlog.api"]
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        pytest.fail(" imports ".join(reversed(error.args[1])))


def test_play_commands_load_no_slow_library_and_no_other_ruleset(run_cli, rules):
    run_cli(f"new test --rules {rules} --dice table --roster", list_rosters(rules)[0])
    script = (
        "import sys; from combatlog.cli import main\n"
        "for line in ('note hello', 'undo', 'status'):\n"
        "    main(['-c', sys.argv[1], *line.split()], standalone_mode=False)\n"
        "print(*sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", script, run_cli.campaign])
    loaded_modules = set(output.splitlines()[-1].decode().split())
    assert loaded_modules & SLOW_IMPORTS == set()
    assert [name for name in ALL_RULES if f"combatlog.rulesets.{name}" in loaded_modules] == [rules]
