"""The SQL reports against the reference model, in every ruleset."""

import os
from contextlib import suppress

import pytest

from combatlog import Campaign, Refused
from combatlog.projections.sql.cache import get_cache_path
from combatlog.projections.sql.catalog import list_reports
from combatlog.projections.sql.loader import QueryContext
from combatlog.projections.sql.parquet_export import open_private_connection
from combatlog.projections.sql.query_runner import run_query
from projections.sql import reference_model, reference_reports
from projections.sql.scripted_fights import dump_views, fetch_report
from support.internals import get_store
from support.random_play import ALL_RULES, RandomPlayer

SEEDS = range(int(os.environ.get("COMBATLOG_TEST_SEEDS", "4")))
REPORTS = [report.name for report in list_reports()]


def play_steps(player, step_count):
    for _ in range(step_count):
        player.play_step()


def fork_and_amend(player):
    """Fork a what-if, and then drop an earlier step of the real fight."""
    fight, choose = player.fight, player.rng.choice
    fight.fork(f"{fight.name} at {fight.step}", at=choose(fight.steps()).step)
    for _ in range(10):
        with suppress(Refused):
            fight.amend(choose(fight.steps()).step, None, drop_illegal=True)
            return


def assert_matches_reference(store, name, **filters):
    expected = list(
        getattr(reference_reports, "compute_" + name.replace("-", "_"))(
            reference_model.Selection(store, **filters)
        )
    )
    rows = fetch_report(store, name, **filters).rows
    assert len(rows) == len(expected), name
    for row in rows:
        assert row in expected, name
        expected.remove(row)
    return rows


@pytest.fixture(scope="module")
def campaign(tmp_path_factory):
    with Campaign(tmp_path_factory.mktemp("random") / "campaign.combatlog") as campaign:
        with get_store(campaign).write_transaction(create=True):
            for rules in ALL_RULES:
                for seed in SEEDS:
                    player = RandomPlayer(rules, seed, campaign=campaign)
                    play_steps(player, 40)
                    fork_and_amend(player)
                    play_steps(player, 40)
        yield campaign


def test_the_campaign_has_undone_steps_amendments_and_what_ifs_in_every_ruleset(campaign):
    statement = """
        SELECT rules FROM everything.steps AS s JOIN everything.fights USING (fight_id) GROUP BY ALL
        HAVING bool_or(command = 'undo') AND bool_or(s.what_if)
            AND bool_or(s.live AND amended_in > 0)
    """
    assert {
        rules for (rules,) in run_query(QueryContext(get_store(campaign)), statement).rows
    } == set(ALL_RULES)


@pytest.mark.parametrize("name", REPORTS)
def test_each_report_equals_the_reference_model(campaign, name):
    assert assert_matches_reference(get_store(campaign), name)


@pytest.mark.parametrize("name", REPORTS)
def test_each_report_equals_the_reference_model_when_filtered(campaign, name):
    fights = list(reference_model.read_fights(get_store(campaign)))
    sides = tuple(fight.members[0].side for fight in fights)
    assert_matches_reference(
        get_store(campaign), name, sides=sides, fights=tuple(f.name for f in fights[::2])
    )
    combatants = tuple(fight.members[-1].who for fight in fights)
    assert_matches_reference(
        get_store(campaign), name, combatants=combatants, rules=tuple(ALL_RULES[::2])
    )


def test_the_views_agree_with_each_fights_status(campaign):
    statement = "SELECT fight, who, side, hp, max_hp FROM everything.combatants WHERE NOT removed"
    expected = [
        (fight.name, combatant.name, combatant.side, combatant.hp, combatant.max_hp)
        for fight in campaign.fights()
        for combatant in campaign.fight(fight.name).status().combatants
    ]
    assert sorted(run_query(QueryContext(get_store(campaign)), statement).rows) == sorted(expected)


def test_incremental_updates_equal_a_rebuild(rules, tmp_path):
    with Campaign(tmp_path / "campaign.combatlog") as campaign:
        players = [RandomPlayer(rules, seed, campaign=campaign) for seed in (0, 1)]
        for turn in range(4):
            player = players[turn % 2]
            with get_store(campaign).write_transaction():
                if turn >= 2:
                    player.fight.undo(2)
                    fork_and_amend(player)
                play_steps(player, 15)
            run_query(QueryContext(get_store(campaign)), "SELECT 1")
        with open_private_connection(QueryContext(get_store(campaign))) as updated:
            get_cache_path(get_store(campaign).path).unlink()
            with open_private_connection(QueryContext(get_store(campaign))) as rebuilt:
                assert dump_views(updated) == dump_views(rebuilt)
