import math

import icepool
import pytest

from combatlog import Campaign
from combatlog.engine.simulation.odds import compute_odds
from combatlog.engine.simulation.outcome_enumerator import OutcomeEnumerator
from combatlog.engine.simulation.playout import SimulatedInputProvider
from combatlog.events.commands import Do
from combatlog.events.vocabulary import Attacked, Damaged
from combatlog.rulesets.table import Table, stage
from support.errors import expect_error
from support.internals import get_history
from support.random_play import RandomPlayer
from support.spherus import ALLEY, create_duel


def test_odds_match_the_worked_example_and_write_nothing(run_cli):
    run_cli("new alley --rules spherus --roster", ALLEY)
    before = run_cli.campaign.read_bytes()
    odds = run_cli.get_json("odds kojak chest-smash jimmy --json")
    assert (odds["hit"], odds["mean_damage"], odds["left_out"]) == (0.7, 15.4, 0)
    assert odds["damage"]["0"] == 0.3
    assert odds["damage"]["31"] == pytest.approx(0.7 / 100)
    assert run_cli.campaign.read_bytes() == before


def test_the_odds_do_not_depend_on_the_seed():
    fights = (Campaign().new_fight("alley", "spherus", ALLEY, seed=seed) for seed in "ab")
    first, second = (fight.odds("kojak", "bite", "jimmy") for fight in fights)
    assert first == second


def test_defeat_is_the_probability_of_enough_damage():
    # Hits on 40 or more, and 1d3 must show 3.
    odds = create_duel(bob={"hp": 3}).odds("ann", "untrained-kick", "bob")
    assert odds.defeat == pytest.approx(0.61 / 3)
    assert odds.conditions == {"Bob": {"defeated": odds.defeat}}


def test_a_reaction_is_included_and_reported_and_can_be_overridden():
    # AC 1, so 36 or more hits. The block is an even contest of d100s, which a tie wins.
    fight = create_duel(bob={"skills": {"defense": 5}})
    odds = fight.odds("ann", "untrained-punch", "bob")
    assert odds.hit == pytest.approx(0.65 * 0.495)
    assert [(choice.who, choice.option) for choice in odds.choices] == [("Bob", "block")]
    assert fight.odds("ann", "untrained-punch", "bob", choose=["none"]).hit == 0.65
    with expect_error("unknown_name", name="duck", kind="option"):
        fight.odds("ann", "untrained-punch", "bob", choose=["duck"])


def test_several_attacks_agree_with_icepool():
    flurry = {
        "name": "flurry",
        "skill": "art",
        "to_hit": 51,
        "damage": "2d4",
        "speed": 1,
        "attacks": 4,
    }
    odds = create_duel({"skills": {"art": 1}}, {"hp": 99}, technique=[flurry]).odds(
        "ann", "flurry", "bob"
    )
    expected = 4 @ (icepool.d100 >= 51).if_else(2 @ icepool.d4, 0)
    assert odds.damage == pytest.approx({n: float(expected.probability(n)) for n in expected})
    assert odds.hit == 1 - 0.5**4


def test_bare_dice_need_no_campaign(run_cli):
    result = run_cli.get_json("odds 4d6kh3 + 1 --json")
    expected = icepool.d6.highest(4, 3) + 1
    assert result["chances"] == pytest.approx(
        {str(n): float(expected.probability(n)) for n in expected}
    )
    assert "Left out" in run_cli("odds 1d6!")


def test_odds_for_several_actors_are_refused():
    fight = create_duel()
    with expect_error("too_many_actors"):
        compute_odds(fight.ruleset, fight.state, Do(("Ann", "Bob"), "hold"))


def compute_return_probabilities(rule):
    fight = create_duel()
    enumerator = OutcomeEnumerator(fight.ruleset, fight.state, lambda event: None)
    outcomes = enumerator.enumerate_outcomes(fight.state, rule)
    return {outcome.return_value: probability for probability, outcome in outcomes}


def test_unbounded_rerolls_are_pruned_at_a_negligible_probability():
    @stage
    def roll_contest(table):
        return table.roll("Ann", "a", "1d6").total - table.roll("Bob", "b", "1d6").total

    def roll_until_decided(table):
        while not (margin := roll_contest(table)):
            pass
        return margin > 0

    probabilities = compute_return_probabilities(roll_until_decided)
    assert probabilities == pytest.approx({True: 0.5, False: 0.5})
    assert 0 < 1 - sum(probabilities.values()) < 1e-11


def test_a_rule_that_reads_faces_branches_on_faces():
    def roll_doubles(table):
        return len(set(table.roll("Ann", "a", "2d6", faces_needed=True).faces)) == 1

    assert compute_return_probabilities(roll_doubles) == pytest.approx({True: 1 / 6, False: 5 / 6})


def test_players_get_no_odds_while_anyone_is_vague(run_cli):
    run_cli("new alley --rules spherus --roster", ALLEY)
    run_cli("reveal jimmy --vague")
    assert run_cli.get_error_code("odds kojak bite jimmy --player") == "forbidden"
    assert run_cli.get_error_code("simulate --player") == "forbidden"


@pytest.mark.parametrize("seed", range(3))
def test_the_odds_agree_with_simulated_dice_within_sampling_error(rules, seed):
    ruleset, state, command, odds = find_damaging_action(rules, seed)
    [actor], runs = command.actors, 1500
    hits, dealt = 0, []
    for run in range(runs):
        table = Table(ruleset, state, SimulatedInputProvider(f"{seed} {run}"))
        ruleset.preview_action(table, ruleset.create_intention(state, actor, command))
        actor_events = [
            e for e in table.events if isinstance(e, Attacked | Damaged) and e.source == actor
        ]
        hits += any(
            isinstance(e, Attacked) and e.outcome in ("hit", "critical") for e in actor_events
        )
        dealt.append(
            sum(e.dealt for e in actor_events if isinstance(e, Damaged) and e.target != actor)
        )
    variance = sum(p * (amount - odds.mean_damage) ** 2 for amount, p in odds.damage.items())
    assert abs(hits / runs - odds.hit) <= 4 * math.sqrt(odds.hit * (1 - odds.hit) / runs)
    assert abs(sum(dealt) / runs - odds.mean_damage) <= 4 * math.sqrt(variance / runs)
    assert odds.left_out < 1e-6


def find_damaging_action(rules, seed):
    player = RandomPlayer(rules, seed, dice="engine", with_rulings=False)
    fight, ruleset = player.fight, player.fight.ruleset
    while not fight.state.over:
        for who in () if get_history(fight).current.action else ruleset.get_awaited(fight.state):
            command = ruleset.tactic(fight.state, who)
            if (
                isinstance(command, Do)
                and (odds := compute_odds(ruleset, fight.state, command)).mean_damage
            ):
                return ruleset, fight.state, command, odds
        player.play_step()
    pytest.fail("no action could deal damage")
