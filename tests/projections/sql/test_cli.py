import os
import signal
import subprocess
import sys
import time

import pytest

from combatlog.console.session import ProgressLine
from combatlog.projections.sql.catalog import list_reports, list_views
from projections.sql.scripted_fights import ScriptedFight, create_damage, create_joined, query_rows
from support.fights import ROSTERS
from support.paths import DOCS_DIRECTORY

COMBATLOG = [sys.executable, "-m", "combatlog"]


@pytest.fixture
def fights(file_store):
    ScriptedFight(file_store, "alley").add_step(
        create_damage("Ann", "Bob", 1), create_damage("Bob", "Ann", 2)
    )
    combatants = create_joined("Ann", "law"), create_joined("[bold]=cmd()", "chaos")
    return ScriptedFight(file_store, "attic", *combatants).add_step(
        create_damage("Ann", "[bold]=cmd()", 4)
    )


def test_the_listings_need_no_campaign_and_reading_creates_none(run_cli, tmp_path):
    assert "damage-per-round" in run_cli("stats")
    assert "damage(fight, round, step, seq, source, target, action, rolled," in run_cli("query")
    assert "what armour and resistance stopped" in run_cli("query", "damage")
    for arguments in (
        ["stats", "kills"],
        ["query", "SELECT 1"],
        ["parquet", str(tmp_path / "out")],
    ):
        assert run_cli.get_error_code(*arguments) == "no_campaign"
    assert list(tmp_path.iterdir()) == []


def test_the_spherus_worked_case_shows_22_until_it_is_undone(run_cli):
    def get_kojak_damage():
        [row] = run_cli.get_json("stats damage-per-round kojak --format json")
        return row["damage"], row["damage_per_round"]

    run_cli("new alley --rules spherus --dice table --roster", ROSTERS / "spherus-alley.toml")
    run_cli("do kojak chest-smash jimmy")
    run_cli("do jimmy uppercut kojak")
    run_cli("answer 4 6 52 11 27")
    assert get_kojak_damage() == (22, 22)
    run_cli("undo")
    assert get_kojak_damage() == (0, 0)
    run_cli("redo")
    assert get_kojak_damage() == (22, 22)


@pytest.mark.parametrize(
    ("arguments", "dealt"),
    [
        ("stats damage", 7),
        ("-f alley stats damage", 3),
        ("stats damage -f att", 4),
        ("stats damage ann", 5),
        ("stats damage --combatant bob --combatant ann --fight alley", 3),
        ("stats damage --side chaos --rules any --since 2025-05-30 --until 2025-06-03", 2),
        ("stats damage --limit 1", 5),
    ],
)
def test_stats_takes_its_filters_from_the_command_line(run_cli, fights, arguments, dealt):
    rows = run_cli.get_json(f"{arguments} --format json")
    assert sum(row["dealt"] for row in rows) == dealt


def test_a_report_in_the_terminal_has_bars_and_names_as_typed(run_cli, fights):
    lines = run_cli("stats", "damage-per-round").splitlines()
    assert lines[2].startswith("Ann")
    assert lines[2].endswith("2.5  " + "█" * 12)
    assert lines[4].startswith("[bold]=cmd()")


def test_a_long_table_is_truncated_with_a_count_and_other_formats_are_complete(run_cli, fights):
    assert run_cli("query", "FROM range(1003)").endswith("(3 more rows; --limit N shows more)\n")
    assert len(run_cli("query", "-", "--format", "csv", stdin="FROM range(1003)").split()) == 1004


def test_parquet_writes_a_file_for_each_view(run_cli, fights, tmp_path):
    assert f"Wrote {len(list_views())} Parquet files" in run_cli("parquet", str(tmp_path / "out"))
    assert (tmp_path / "out" / "damage.parquet").read_bytes().startswith(b"PAR1")


def test_only_a_long_rebuild_shows_progress(capsys, monkeypatch):
    quick, long = ProgressLine("Building statistics"), ProgressLine("Building statistics")
    quick(1, 3)
    quick(3, 3)
    later = time.monotonic() + 1
    monkeypatch.setattr(time, "monotonic", lambda: later)
    long(1_000, 2_000)
    long(2_000, 2_000)
    assert capsys.readouterr().err.splitlines() == [
        "Building statistics: 1,000 of 2,000 fights",
        "Building statistics: 2,000 of 2,000 fights",
    ]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_play_and_other_queries_continue_during_an_endless_query_until_ctrl_c(file_store, fights):
    endless = "SELECT count(*) FROM range(1e15::BIGINT), damage WHERE range % 7 = dealt"
    with subprocess.Popen(
        [*COMBATLOG, "-c", file_store.path, "query", endless],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        try:
            while not file_store.path.with_suffix(".combatlog.duckdb").exists():
                assert process.poll() is None
            for _ in range(3):
                fights.add_step(create_damage("Ann", "Ann", 10))
                total = query_rows(file_store, "SELECT sum(dealt) FROM damage")
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=60)[1].split() == ["Aborted!"]
        finally:
            process.kill()
    assert total == [(37,)]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not read TZ")
@pytest.mark.parametrize(("zone", "time"), [("Asia/Kolkata", "17:30"), (":/nowhere", "12:00")])
def test_times_are_local_or_else_in_utc(file_store, fights, zone, time):
    command = [*COMBATLOG, "-c", file_store.path, "query", "SELECT started FROM fights"]
    output = subprocess.check_output(command, env=os.environ | {"TZ": zone})
    assert f"2025-06-01 {time}".encode() in output


def test_the_docs_name_every_report_and_explain_every_column():
    statistics = (DOCS_DIRECTORY / "statistics.md").read_text(encoding="utf-8")
    assert [
        report.name for report in list_reports() if f"| `{report.name}` |" not in statistics
    ] == []
    page = (DOCS_DIRECTORY / "sql.md").read_text(encoding="utf-8")
    for view in list_views():
        assert f"### {view.name}\n\n{view.description}" in page
        for column, meaning in view.columns.items():
            assert f"| `{column}` | {meaning} |" in page
