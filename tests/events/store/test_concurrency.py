"""Crashes, races, and copies taken during play."""

import shutil
import sqlite3
import sys
import threading
import time
from contextlib import closing

import pexpect
import pytest

from combatlog import Campaign, FightMovedOn
from combatlog.events.store import connection
from combatlog.projections.audit_report import run_audit
from events.store.stress import kill_writers, race_writers
from support.errors import expect_error
from support.internals import get_store
from support.tampering import audit_file


@pytest.fixture
def second_campaign(run_cli):
    """A second connection to the same campaign."""
    with Campaign(run_cli.campaign) as campaign:
        yield campaign


def test_every_acknowledged_step_survives_a_kill(tmp_path):
    acknowledged, _ = kill_writers(tmp_path / "campaign", kill_count=10)
    assert acknowledged > 0


def test_eight_concurrent_writers_store_every_acknowledged_step_exactly_once(tmp_path):
    acknowledged, _ = race_writers(tmp_path / "campaign", writer_count=8, step_count=12)
    assert acknowledged == 96


def test_an_answer_to_a_question_that_has_changed_is_refused(start_tracker_fight, second_campaign):
    fight = start_tracker_fight("cave", dice="table")
    second_fight = second_campaign.fight()
    assert fight.status().waiting.who == second_fight.status().waiting.who == "Ash"
    second_fight.answer(12)
    with pytest.raises(FightMovedOn):
        fight.answer(3)
    assert (fight.step, fight.status().waiting.who) == (2, "Ogre")


def test_a_note_from_someone_else_leaves_the_question_open(start_tracker_fight, second_campaign):
    fight = start_tracker_fight("cave", dice="table")
    second_campaign.fight().note("hurry up")
    assert fight.answer(3).step == 3


def test_an_undo_never_undoes_a_step_that_its_caller_has_not_seen(cave, second_campaign):
    second_campaign.fight().damage("Ash", 1)
    with pytest.raises(FightMovedOn):
        cave.undo()


def test_a_bot_that_expects_a_step_gets_a_distinct_error_once_it_has_passed(
    run_cli, cave, second_campaign
):
    with cave.expecting(5):
        cave.note("in time")
    second_campaign.fight().note("in between")
    with expect_error("fight_moved_on", step=7), cave.expecting(6):
        cave.note("too late")
    assert run_cli.get_error_code("next --expect 6") == "fight_moved_on"
    run_cli("next --expect 7")


def test_play_during_an_audit_is_not_reported_as_tampering(
    campaign_path, campaign, second_campaign
):
    def add_steps(done_count, total_count):
        second_campaign.fight("bridge").note("meanwhile")
        second_campaign.new_fight(f"new {done_count}", "tracker")

    assert run_audit(get_store(campaign), progress=add_steps).ok


def test_the_lock_timeout_restarts_while_the_file_grows(cave, second_campaign, monkeypatch):
    monkeypatch.setattr(connection, "BUSY_TIMEOUT_SECONDS", 0)
    # The file grows at every check, however the two threads are scheduled.
    size_checks = []
    monkeypatch.setattr(
        get_store(cave)._database,
        "_get_file_size",
        lambda: size_checks.append(1) or len(size_checks),
    )
    writer_thread = threading.Thread(target=cave.note, args=["after the import"])
    with get_store(second_campaign).write_transaction():
        writer_thread.start()
        while len(size_checks) < 3 and writer_thread.is_alive():
            time.sleep(0.01)
    writer_thread.join()
    assert second_campaign.fight().step == 6


def test_a_lock_that_is_never_released_times_out(cave, monkeypatch):
    monkeypatch.setattr(connection, "BUSY_TIMEOUT_SECONDS", 0)
    with closing(sqlite3.connect(get_store(cave).path, isolation_level=None)) as lock_holder:
        lock_holder.execute("BEGIN EXCLUSIVE")
        with expect_error("lock_timeout"):
            cave.note("shut out")
    assert cave.note("let in").step == 6


def test_a_copy_taken_between_two_commands_of_a_running_play_is_complete(cave, tmp_path):
    path = get_store(cave).path
    arguments = ["-m", "combatlog", "-c", str(path), "play"]
    with pexpect.spawn(sys.executable, arguments, cwd=tmp_path, timeout=60) as prompt:
        for hp in (29, 28, 27):
            prompt.sendline("damage Ash 1")
            prompt.expect(f"now on {hp} hp")
            copy = shutil.copy(path, tmp_path / f"copy at {hp}")
            with Campaign(copy) as copied:
                assert copied.fight().state["Ash"].hp == hp
            assert audit_file(copy).ok
