"""Locale, time zone, file system and operating system differences."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path

import click
import pytest

from combatlog.cli import main
from projections.sql.scripted_fights import ScriptedFight, create_damage, run_report

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux devices and paths")


def run_process(run_cli, *arguments, stdout=subprocess.PIPE, stdin_text=None, **environment):
    return subprocess.run(
        [sys.executable, "-m", "combatlog", "-c", run_cli.campaign, *arguments],
        env=os.environ | environment,
        input=stdin_text,
        stdout=stdout,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )


@linux_only
@pytest.mark.parametrize(
    ("zone", "locale", "expected"),
    [
        ("PST8", "th_TH.UTF-8", "2025-06-01 22:15"),
        ("IST", "fa_IR.UTF-8", "2025-06-02 06:15"),
        ("XST8XDT,M3.2.0,M11.1.0", "C", "2025-06-01 23:15"),
        ("Asia/Kolkata", "C", "2025-06-02 11:45"),
    ],
)
def test_every_output_has_the_same_local_time(run_cli, file_store, zone, locale, expected):
    ScriptedFight(file_store, time=datetime(2025, 6, 2, 6, 15, tzinfo=UTC))
    day = expected[:10]
    script = f"""
        stats fights --since {day} --until {day} --format json
        query "SELECT started, strftime(started, '%Y-%m-%d %H:%M') AS t FROM fights" --format json
    """
    result = run_process(run_cli, "play", stdin_text=script, TZ=zone, LANG=locale, LC_ALL=locale)
    assert result.stderr == ""
    [[fight], [row]] = map(json.loads, result.stdout.splitlines())
    assert (fight["date"], row["t"]) == (day, expected)
    assert row["started"].startswith(expected.replace(" ", "T"))


@pytest.mark.parametrize("name", ["k=v", "fight_id=9", "[1]"])
def test_the_temporary_directory_may_have_any_name(store, tmp_path, monkeypatch, name):
    (tmp_path / name).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / name))
    ScriptedFight(store).add_step(create_damage("Ann", "Bob", 5))
    assert run_report(store, "damage")[0]["dealt"] == 5


@linux_only
@pytest.mark.parametrize(
    "operation", ["run_reports(context, ['damage'], Filters())", "open_private_connection(context)"]
)
def test_termination_removes_temporary_directories(file_store, tmp_path, operation):
    ScriptedFight(file_store)
    (temporary_directory := tmp_path / "temporary").mkdir()
    code = f"""
import pathlib, signal, sys
from combatlog.events.store.event_store import EventStore
from combatlog.projections.sql.loader import QueryContext
from combatlog.projections.sql.parquet_export import open_private_connection
from combatlog.projections.sql.report_runner import Filters, run_reports
store = EventStore(pathlib.Path(sys.argv[1]))
context = QueryContext(store, progress=lambda *_: signal.raise_signal(signal.SIGTERM))
{operation}
"""
    environment = os.environ | {"TMPDIR": str(temporary_directory)}
    result = subprocess.run([sys.executable, "-c", code, file_store.path], env=environment)
    assert (result.returncode, list(temporary_directory.iterdir())) == (-signal.SIGTERM, [])


def test_windows_argument_expansion_is_disabled(monkeypatch):
    monkeypatch.setattr(click.Group, "main", lambda _, **options: options)
    assert main.main()["windows_expand_args"] is False


@linux_only
@pytest.mark.parametrize("command", ["status", "--help"])
def test_a_full_output_device_is_a_one_line_error(run_cli, command):
    run_cli("new a --rules tracker")
    with Path("/dev/full").open("wb") as device:
        result = run_process(run_cli, command, stdout=device)
    assert result.returncode == 1
    assert result.stderr == "Error: input or output failed: No space left on device\n"


@pytest.mark.parametrize("command", ["status -f", "stats damage -f", "stats damage", "why", "fork"])
def test_a_name_that_is_not_utf8_is_a_one_line_error(run_cli, command):
    run_cli("new a --rules tracker")
    assert run_cli.get_error_message(command, "caf\udce9")


@linux_only
def test_paths_that_are_not_utf8_work(run_cli, tmp_path):
    run_cli.campaign = tmp_path / "caf\udce9.combatlog"
    run_cli("new a --rules tracker")
    assert run_cli.get_json("query 'SELECT fight FROM fights' --format json") == [{"fight": "a"}]
    run_cli("parquet", tmp_path / "out\udce9")
    run_cli("report --html", tmp_path / "out\udce9" / "report.html")
    assert {"damage.parquet", "report.html"} < {f.name for f in (tmp_path / "out\udce9").iterdir()}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("import absent_dependency", "ModuleNotFoundError"),
        ("def (", "SyntaxError"),
        ("RULESET = 7", "expected a Ruleset instance, got int"),
    ],
)
def test_a_broken_plugin_affects_only_its_own_ruleset(run_cli, tmp_path, source, expected):
    metadata = tmp_path / "broken-1.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: broken\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text("[combatlog.rulesets]\nbroken = broken:RULESET\n")
    (tmp_path / "broken.py").write_text(source)
    script = "rules\nnew a --rules track\nnew b --rules broken\n"
    result = run_process(run_cli, "play", stdin_text=script, PYTHONPATH=str(tmp_path))
    warning, error = result.stderr.splitlines()
    assert "spherus" in result.stdout
    assert warning.startswith("Warning: the ruleset 'broken' failed to load")
    assert error.startswith("Error: line 3: the ruleset 'broken' failed to load")
    assert expected in error
