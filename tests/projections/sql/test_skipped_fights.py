import json
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from combatlog.events.store.event_store import EventStore
from combatlog.events.store.schema import PAGE_SIZE
from combatlog.events.vocabulary import Noted
from combatlog.projections.sql.table_access import SkippedFightWarning
from projections.sql.scripted_fights import ScriptedFight, create_damage, query_rows, run_report
from support.errors import expect_error

TOTAL = "SELECT sum(dealt) FROM damage"
CORRUPTION = (b'"dealt":17', b'"dealt":11')


@pytest.fixture
def campaign(file_store):
    ScriptedFight(file_store, "alley").add_step(create_damage("Ann", "Bob", 17))
    ScriptedFight(file_store, "docks").add_step(create_damage("Ann", "Bob", 5))
    return file_store


def replace_bytes(path, old, new):
    content = path.read_bytes()
    assert old in content
    path.write_bytes(content.replace(old, new))


@pytest.mark.parametrize("warm_cache", [False, True])
def test_a_corrupt_fight_is_skipped_on_every_run_until_repaired(campaign, warm_cache):
    if warm_cache:
        time.sleep(0.05)
        assert query_rows(campaign, TOTAL) == [(22,)]
    replace_bytes(campaign.path, *CORRUPTION)
    for _ in range(3):
        with pytest.warns(SkippedFightWarning, match="alley.*step 2") as caught:
            assert query_rows(campaign, TOTAL) == [(5,)]
        assert [warning.category for warning in caught].count(SkippedFightWarning) == 1
    replace_bytes(campaign.path, *reversed(CORRUPTION))
    assert query_rows(campaign, TOTAL) == [(22,)]


@pytest.mark.skipif(sys.platform == "win32", reason="st_ctime is the creation time on Windows")
def test_corruption_is_detected_when_the_modification_time_is_preserved(campaign):
    time.sleep(0.05)
    query_rows(campaign, TOTAL)
    status = campaign.path.stat()
    replace_bytes(campaign.path, *CORRUPTION)
    os.utime(campaign.path, ns=(status.st_atime_ns, status.st_mtime_ns))
    time.sleep(0.05)
    with pytest.warns(SkippedFightWarning, match="alley"):
        assert query_rows(campaign, TOTAL) == [(5,)]


@pytest.mark.parametrize(
    ("table", "expected"), [("fights", "number 2"), ("sqlite_autoindex_steps_1", "docks")]
)
def test_rows_hidden_by_a_corrupt_cell_count_are_reported(campaign, table, expected):
    with closing(sqlite3.connect(campaign.path)) as connection:
        [(page,)] = connection.execute("SELECT rootpage FROM sqlite_schema WHERE name = ?", [table])
    content = bytearray(campaign.path.read_bytes())
    # Bytes 3 and 4 of a b-tree page hold its number of cells.
    content[(page - 1) * PAGE_SIZE + 4] -= 1
    campaign.path.write_bytes(content)
    with pytest.warns(SkippedFightWarning, match=f"the fight {expected} "):
        assert query_rows(campaign, TOTAL) == [(17,)]


def test_an_unchanged_file_is_not_verified_again(campaign, monkeypatch):
    time.sleep(0.05)
    query_rows(campaign, TOTAL)
    monkeypatch.setattr(
        EventStore, "read_counted_bodies", lambda *_: pytest.fail("steps were read again")
    )
    assert query_rows(campaign, TOTAL) == [(22,)]


def test_a_step_that_cannot_be_decoded_skips_its_fight(store):
    store.append_steps(ScriptedFight(store).id, 1, [b'{"step": 2, "events": ['])
    ScriptedFight(store, "docks").add_step(create_damage("Ann", "Bob", 5))
    with pytest.warns(SkippedFightWarning, match="alley"):
        assert query_rows(store, TOTAL) == [(5,)]
    with expect_error("unreadable_fight", fight="alley"):
        run_report(store, "damage", fights=("all",))


@pytest.mark.parametrize("warm_cache", [False, True])
def test_intact_fights_of_a_file_with_corrupt_pages_are_reported(file_store, warm_cache):
    alley = ScriptedFight(file_store, "alley")
    for number in range(12):
        alley.add_step(Noted(f"marker {number} " + "x" * 5000), create_damage("Ann", "Bob", 1))
    ScriptedFight(file_store, "docks").add_step(create_damage("Ann", "Bob", 5))
    if warm_cache:
        assert query_rows(file_store, TOTAL) == [(17,)]
    content = bytearray(file_store.path.read_bytes())
    page_offset = content.index(b"marker 6 ") // PAGE_SIZE * PAGE_SIZE
    content[page_offset : page_offset + PAGE_SIZE] = bytes(PAGE_SIZE)
    file_store.path.write_bytes(content)
    for _ in range(2):
        with pytest.warns(SkippedFightWarning) as caught:
            assert query_rows(file_store, TOTAL) == [(5,)]
        messages = [str(w.message) for w in caught if w.category is SkippedFightWarning]
        assert ["alley" in message for message in messages] == [True, False]


@pytest.mark.parametrize(
    "command", ["stats damage", "query 'FROM damage'", "parquet out", "report --html out.html"]
)
def test_commands_warn_on_stderr_and_refuse_the_corrupt_fight(
    run_cli, campaign, command, monkeypatch
):
    monkeypatch.chdir(run_cli.directory)
    replace_bytes(campaign.path, *CORRUPTION)
    result = run_cli.invoke_command(command)
    assert result.exit_code == 0
    assert "Warning: results omit a fight: the fight alley" in result.stderr
    assert run_cli.get_error_code(f"{command} -f alley") == "unreadable_fight"


def test_python_shows_the_warning_for_each_call_under_default_filters(campaign):
    replace_bytes(campaign.path, *CORRUPTION)
    code = (
        "import sys, combatlog; campaign = combatlog.Campaign(sys.argv[1])\n"
        "for _ in range(3): campaign.stats('damage')"
    )
    result = subprocess.run([sys.executable, "-c", code, campaign.path], capture_output=True)
    assert result.stderr.count(b"<string>:2: SkippedFightWarning") == 3


def test_an_uninstalled_ruleset_does_not_stop_player_statistics(run_cli, file_store):
    ScriptedFight(file_store, "alley", rules="uninstalled")
    run_cli("new docks --rules tracker")
    run_cli("add Vex side=party hp=20 initiative=5")
    result = run_cli.invoke_command("stats fights -f docks --player --format json")
    assert [row["fight"] for row in json.loads(result.stdout)] == ["docks"]
    assert "fight number 1" in result.stderr
    assert "alley" not in result.stderr
