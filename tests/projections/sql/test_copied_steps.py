"""A fork that is not a what-if shares steps with its original, and each counts once."""

import pytest

from combatlog import Campaign
from combatlog.events import vocabulary as events
from combatlog.projections.sql.loader import QueryContext
from combatlog.projections.sql.query_runner import run_query
from projections.sql.scripted_fights import (
    ScriptedFight,
    create_damage,
    query_rows,
    run_report,
    select_columns,
)
from support.random_play import play_random_fight

TOTAL = "SELECT sum(dealt) FROM damage"


@pytest.fixture
def original(file_store):
    """Round 1 and the start of round 2 are shared. Each amount is a power of two."""
    original = ScriptedFight(file_store, "alley")
    original.add_step(create_damage("Ann", "Bob", 1), events.RoundStarted(2))
    original.add_step(create_damage("Ann", "Bob", 2))
    copy = original.create_fork("copy", what_if=False)
    copy.add_step(create_damage("Ann", "Bob", 4), events.RoundStarted(3))
    copy.add_step(create_damage("Ann", "Bob", 8))
    return original.add_step(create_damage("Ann", "Bob", 16))


def test_views_and_reports_count_a_copied_step_once(file_store, original):
    assert query_rows(file_store, TOTAL) == [(31,)]
    assert query_rows(file_store, "SELECT sum(dealt) FROM participation") == [(31,)]
    for name, column in [("damage", "dealt"), ("career", "dealt"), ("fights", "damage")]:
        assert sum(row[column] for row in run_report(file_store, name)) == 31, name
    # Ann has both versions of round 2. Bob dealt nothing in the copy's, so he has only one.
    rows = run_report(file_store, "damage-per-round")
    assert select_columns(rows, "combatant", "rounds", "damage") == [("Ann", 4, 31), ("Bob", 3, 0)]


def test_a_copy_counts_in_full_without_its_original(file_store, original):
    assert run_query(QueryContext(file_store), TOTAL, fight="copy").rows == [(15,)]
    assert run_report(file_store, "career", fights=("copy",))[0]["dealt"] == 15
    assert run_report(file_store, "career", fights=("copy", "alley"))[0]["dealt"] == 31


def test_a_step_that_the_original_undoes_counts_in_the_copy(file_store, original):
    assert query_rows(file_store, TOTAL) == [(31,)]
    original.undo_steps(2)
    assert query_rows(file_store, f"{TOTAL} GROUP BY fight ORDER BY fight") == [(1,), (14,)]


def test_a_record_covers_the_whole_of_a_copy(file_store, original):
    original.create_fork("longer", what_if=False).add_step(create_damage("Ann", "Bob", 32))
    rows = select_columns(run_report(file_store, "records"), "record", "value", "fight")
    assert ("most damage in a fight", 1 + 2 + 16 + 32, "longer") in rows


@pytest.mark.parametrize("player", [False, True])
def test_importing_a_fight_under_other_names_changes_no_total(rules, tmp_path, player):
    def run_reports():
        names = ("damage", "healing", "accuracy", "actions", "conditions", "death-recap")
        names += ("dice-luck", "damage-by-round", "records", "career")
        rows = {name: campaign.stats(name, player=player) for name in names}
        return rows | {"career": [row | {"fights": None} for row in rows["career"]]}

    with Campaign(tmp_path / "campaign.combatlog") as campaign:
        play_random_fight(rules, 1, campaign=campaign, dice="engine")
        expected = run_reports()
        campaign.export(tmp_path / "export.jsonl")
        for name in ("first copy", "second copy"):
            campaign.import_fights(tmp_path / "export.jsonl", name=name)
        assert len(campaign.stats("fights", player=player)) == 3
        assert run_reports() == expected


def test_keep_both_counts_the_common_steps_once(run_cli, run_second_cli, tmp_path):
    export = tmp_path / "export.jsonl"
    run_cli("new cave --rules tracker")
    run_cli("add Vex side=party hp=50 initiative=5")
    run_cli("damage vex 1")
    run_cli("export", export)
    run_second_cli("import", export)
    run_cli("damage vex 2")
    run_second_cli("damage vex 4")
    run_second_cli("export", other_export := tmp_path / "other.jsonl")
    run_cli("import --keep-both", other_export)
    assert run_cli.get_json("stats damage --format json")[0]["taken"] == 7
