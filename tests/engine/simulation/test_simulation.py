import math
from types import SimpleNamespace

import pytest

from combatlog import Campaign, Do
from combatlog.engine.simulation import monte_carlo
from combatlog.events.vocabulary import Rolled
from support.errors import expect_error
from support.fights import create_table_fight, find_events
from support.internals import get_history
from support.random_play import list_rosters, play_random_fight
from support.spherus import ALLEY, create_duel, declare_tutorial_round


def choose_hold(state, who):
    return Do((who,), "hold")


def test_wins_agree_with_a_closed_form():
    # Both need one hit, at 61 in 100 with a kick. Ann goes first in 55 rounds of 100.
    def choose_kick(state, who):
        return Do((who,), "untrained-kick", state.get_foes(who)[0].name)

    hit, miss = 0.61, 0.39
    expected = (0.55 * hit + 0.45 * miss * hit) / (1 - miss**2)
    result = create_duel({"hp": 1}, {"hp": 1}).simulate(
        3000, seed="closed", tactic=choose_kick, workers=1
    )
    assert result.wins["Ann's side"] == pytest.approx(expected, abs=4 * math.sqrt(0.25 / 3000))
    assert result.falls["Bob"] == result.wins["Ann's side"]
    assert result.mean_rounds == pytest.approx(1 / (1 - miss**2), abs=0.04)


def test_the_interval_is_wilsons():
    # Newcombe's worked examples of the score method: 81 of 263, and 0 of 20.
    assert monte_carlo.compute_wilson_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert monte_carlo.compute_wilson_interval(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_the_result_is_independent_of_the_worker_count(rules, monkeypatch):
    monkeypatch.setattr(monte_carlo, "_MIN_PARALLEL_SECONDS", 0)
    serial, parallel = (
        Campaign().simulate(rules, list_rosters(rules)[0], 24, seed="s", workers=workers)
        for workers in (1, 3)
    )
    assert serial == parallel
    assert sum(serial.wins.values()) + serial.draws == pytest.approx(1)


def test_a_stalemate_stops_at_the_round_limit():
    result = create_duel().simulate(3, tactic=choose_hold, rounds=7)
    assert (result.stalemates, result.rounds, set(result.wins.values())) == (1, {7: 1}, {0})


def test_simulation_resumes_an_open_action():
    # Bob has been hit, and any damage defeats him.
    fight = create_duel(bob={"hp": 1})
    fight.do("ann", "untrained-kick", "bob")
    fight.do("bob", "untrained-kick", "ann")
    fight.answer(1, 9, 99)
    assert fight.simulate(20).wins["Ann's side"] == 1


@pytest.mark.parametrize("seed", range(2))
def test_saved_fights_are_the_ones_counted_and_pass_an_audit(rules, seed, tmp_path):
    fight = play_random_fight(rules, seed, steps=14)
    while fight.state.over or len(fight.state.get_active_sides()) < 2:
        fight.undo()
    result = fight.simulate(4, seed="s", save=tmp_path / "saved.combatlog")
    assert result.wins == fight.simulate(4, seed="s").wins
    with Campaign(tmp_path / "saved.combatlog") as saved:
        assert saved.audit().ok
        copies = [saved.fight(summary.name) for summary in saved.fights()]
        for name, proportion in result.falls.items():
            assert sum(copy.state[name].defeated for copy in copies) == 4 * proportion
        assert {get_history(copy).start_event.seed for copy in copies} == {""}


def create_initiative_fight():
    """Return a fight that waits for three initiative rolls at once."""
    stats = {"hp": 5, "initiative": "1d20", "damage": 5}
    sides = {"Ann": "a", "Bob": "b", "Cy": "b"}
    return create_table_fight("tracker", *({"name": n, "side": sides[n], **stats} for n in sides))


@pytest.mark.parametrize("rolls", [{"Cy": 3}, {"Cy": 3, "Bob": 17, "Ann": 9}], ids=len)
def test_saved_fights_keep_rolls_that_were_answered_out_of_order(rolls, tmp_path):
    fight = create_initiative_fight()
    for who, face in rolls.items():
        question_ids = {question.who: question.id for question in fight.status().questions}
        fight.answer(face, question=question_ids[who])
    result = fight.simulate(3, seed="s", save=tmp_path / "saved")
    assert result == fight.simulate(3, seed="s")
    with Campaign(tmp_path / "saved") as saved:
        assert saved.audit().ok
        for summary in saved.fights():
            events = find_events(saved.fight(summary.name), Rolled, purpose="initiative")
            assert {event.who: event.total for event in events}.items() >= rolls.items()


@pytest.mark.parametrize("faces", [(1,), (1, 2, 3)], ids=["open action", "finished action"])
def test_saved_fights_keep_a_combatant_hidden_during_a_question(faces, tmp_path):
    fight = create_initiative_fight()
    fight.hide("cy")
    fight.answer(*faces)
    fight.simulate(1, seed="s", save=tmp_path / "saved")
    with Campaign(tmp_path / "saved") as saved:
        assert saved.audit().ok
        assert saved.fight().state["Cy"].hidden


def test_simulation_never_writes_to_the_campaign_or_an_existing_file(run_cli):
    arguments = ["--roster", ALLEY, "--save", run_cli.campaign]
    assert run_cli.get_error_code("simulate --rules spherus", *arguments) == "output_is_campaign"
    declare_tutorial_round(run_cli)
    before = run_cli.campaign.read_bytes()
    assert sum(run_cli.get_json("simulate -n 10 --json")["wins"].values()) == 1
    assert run_cli.campaign.read_bytes() == before
    assert run_cli.get_error_code("simulate --save", run_cli.campaign) == "output_is_campaign"
    assert run_cli.get_error_code("simulate --save", run_cli.directory) == "file_exists"


@pytest.mark.parametrize(("key", "value"), [("runs", 0), ("rounds", 0), ("workers", -1)])
def test_an_option_out_of_range_is_refused(key, value):
    with expect_error("out_of_range", key=key, minimum=1):
        create_duel().simulate(**{key: value})


def test_a_finished_fight_is_refused():
    fight = create_duel()
    fight.end()
    with expect_error("fight_over"):
        fight.simulate()


def test_a_fight_with_one_side_is_refused():
    fight = create_table_fight("tracker", {"name": "Ann", "side": "a", "hp": 1, "initiative": 1})
    with expect_error("too_few_sides"):
        fight.simulate()


def test_a_tracker_fight_ends_in_the_round_of_its_last_defeat(tmp_path):
    attacker = {"name": "Ann", "side": "a", "hp": 1, "initiative": 2, "damage": 5}
    roster = {"combatant": [attacker, {"name": "Bob", "side": "b", "hp": 1, "initiative": 1}]}
    result = Campaign().simulate("tracker", roster, 2, save=tmp_path / "saved")
    assert result.rounds == {1: 1.0}
    with Campaign(tmp_path / "saved") as saved:
        assert [summary.winner for summary in saved.fights()] == ["a", "a"]
        assert len(saved.stats("fights", since="2020-01-01")) == 2


def test_windows_uses_at_most_61_workers(monkeypatch):
    def report_worker_count(worker_count, **_):
        raise RuntimeError(f"{worker_count} workers")

    monkeypatch.setattr(monte_carlo, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(monte_carlo, "ProcessPoolExecutor", report_worker_count)
    with pytest.raises(RuntimeError, match=r"^61 workers"):
        Campaign().simulate("spherus", ALLEY, 100_000, workers=128)
