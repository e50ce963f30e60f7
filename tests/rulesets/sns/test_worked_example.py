import pytest

from support.fights import ROSTERS


@pytest.fixture
def gate_cli(run_cli):
    run_cli("new gate --rules sns --dice table --roster", ROSTERS / "sns-gate.toml")
    run_cli("do pikeman brace")
    run_cli("do ragna charge pikeman")
    return run_cli


def get_pending_roll(run_cli):
    question = run_cli.get_json("status --json")["waiting"]
    return question and (question["who"], question["dice"])


def test_spear_meets_the_charge_and_then_the_axe_lands(gate_cli):
    assert get_pending_roll(gate_cli) is None
    gate_cli("next")
    assert get_pending_roll(gate_cli) == ("Pikeman", "1d20")
    gate_cli("answer 11")
    assert get_pending_roll(gate_cli) == ("Pikeman", "1d6")
    gate_cli("answer 4")
    assert (get_pending_roll(gate_cli), gate_cli.get_hit_points()) == (
        None,
        {"Ragna": 20, "Pikeman": 20},
    )
    gate_cli("next")
    assert get_pending_roll(gate_cli) == ("Ragna", "1d20")
    gate_cli("answer 4")
    assert get_pending_roll(gate_cli) == ("Ragna", "1d8")
    gate_cli("answer 5")
    assert (get_pending_roll(gate_cli), gate_cli.get_hit_points()) == (
        None,
        {"Ragna": 20, "Pikeman": 9},
    )


def test_replay_names_every_modifier(gate_cli):
    for line in ("next", "answer 11 4", "next", "answer 4 5"):
        gate_cli(line)
    replay = gate_cli("replay")
    assert "defence 14: 10 base + 6 defence + 1 spell defence - 3 charging" in replay
    assert "5 + 5 doubled by the brace" in replay
    assert "ends after 25 feet" in replay
    assert "4 + 4 attack + 4 charge = 12" in replay


def test_one_less_on_each_die_misses(gate_cli):
    for line in ("next", "answer 10", "next", "answer 3"):
        gate_cli(line)
    assert (get_pending_roll(gate_cli), gate_cli.get_hit_points()) == (
        None,
        {"Ragna": 30, "Pikeman": 20},
    )
