"""Each limit in docs/format.md: input just past it is refused quickly, in one line."""

import time
from contextlib import chdir, contextmanager

import pytest

from combatlog import Do
from combatlog.engine.simulation import outcome_enumerator
from support.errors import expect_error
from support.internals import read_bodies
from support.spherus import create_duel

RAT_STATS = "side=rats hp=1 initiative=1"
NEW_FIGHT = "new other --rules tracker"
# CPU time is independent of the machine's load.
MAX_CPU_SECONDS = 5

FILES = {
    "huge.toml": "#" * 5_000_001,
    "crowd.csv": "name,side,hp\n" + "".join(f"Rat {n},rats,1\n" for n in range(1_001)),
    "dotted.toml": "a." * 101 + "a = 1",
    "script.txt": "#" * 20_001,
}
LIMIT_CASES = {
    "dice": ("roll 1001d6", 1_000),
    "expression length": ("roll " + "1+" * 250 + "1", 500),
    "nesting": ("roll " + "(" * 21 + "1" + ")" * 21, 20),
    "number in dice": ("damage Ogre 1000000001", 10**9),
    "number in stats": ("set Ogre hp=1000000001", 10**9),
    "combatants added": (f"add Rat {RAT_STATS} count=999", 1_000),
    "combatants in a roster": (f"{NEW_FIGHT} --roster crowd.csv", 1_000),
    "fight's name": (f"new {'a' * 101} --rules tracker", 100),
    "combatant's name": (f"add {'a' * 101} {RAT_STATS}", 100),
    "note": (f"note {'a' * 10_001}", 10_000),
    "seed": (f"{NEW_FIGHT} --seed {'a' * 10_001}", 10_000),
    "roster size": (f"{NEW_FIGHT} --roster huge.toml", 5_000_000),
    "dots in TOML": (f"{NEW_FIGHT} --roster dotted.toml", 100),
    "line of a script": ("play script.txt", 20_000),
    "query": (f"query {'a' * 1_000_001}", 1_000_000),
    "runs": ("simulate -n 10000001", 10_000_000),
    "rounds": ("simulate --rounds 10001", 10_000),
    "distribution steps": ("odds 1000d100", 3_000_000),
}


@contextmanager
def limit_cpu_time():
    start_time = time.process_time()
    yield
    assert time.process_time() - start_time < MAX_CPU_SECONDS


@pytest.mark.parametrize(("line", "limit"), LIMIT_CASES.values(), ids=LIMIT_CASES)
def test_input_past_a_limit_is_refused(run_cli, cave, line, limit):
    command, *arguments = line.split()
    for name in FILES.keys() & arguments:
        (run_cli.directory / name).write_text(FILES[name])
    with chdir(run_cli.directory), limit_cpu_time():
        code = run_cli.get_error_code(command, *arguments)
        message = run_cli.get_error_message(command, *arguments)
    assert code == ("out_of_range" if command == "simulate" else "limit_exceeded")
    assert f"{limit:,}" in message.replace(", ", " ").split()
    assert len(message) < 200


def test_input_at_the_limits_is_stored_and_can_be_imported(run_cli, cave, run_second_cli):
    run_cli("roll 1000d6 --by Ash")
    run_cli("damage Ogre 1000000000")
    run_cli("note", "a" * 10_000)
    run_cli(f"add {'a' * 100} {RAT_STATS}")
    run_cli(f"add Rat {RAT_STATS} count=997")
    run_second_cli("import -", stdin=run_cli("export -"))
    assert len(run_second_cli.get_hit_points()) == 1_000
    assert run_second_cli.get_json("audit --json")["ok"]


def test_a_step_too_large_to_store_is_refused(cave):
    # Every combatant is stored twice, in the command and in the event.
    figures = {f"{number:0100}": "a" * 100 for number in range(170)}
    rats = {"name": "Rat", "side": "rats", "hp": 1, "initiative": 1, "count": 998}
    with limit_cpu_time(), expect_error("limit_exceeded", limit=64_000_000):
        cave.add({"combatant": [rats | {"figures": figures}]})
    assert len(read_bodies(cave)) == 5


def test_odds_with_too_many_branches_are_refused(monkeypatch):
    monkeypatch.setattr(outcome_enumerator, "MAX_RULE_RUNS", 2)
    with expect_error("too_many_outcomes", limit=2):
        create_duel().odds("ann", "untrained-punch", "bob")


def test_a_tactic_that_never_ends_a_round_is_refused(cave):
    with limit_cpu_time(), expect_error("endless_tactic", round=1):
        cave.simulate(1, tactic=lambda state, who: Do((who,), "dither"), workers=1)
