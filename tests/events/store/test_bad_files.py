"""A full disk and a read-only, corrupt or foreign file give an error, and lose no data."""

import io
import json
import os
import random
import resource
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from combatlog import Campaign, StorageError
from combatlog.engine.transfer.exporter import export_fights
from combatlog.engine.transfer.importer import import_fights
from combatlog.events.store.event_store import EventStore
from combatlog.events.store.page_reader import PageReader
from combatlog.events.store.schema import PAGE_SIZE
from support.cli import CliDriver
from support.errors import expect_error
from support.internals import get_store
from support.tampering import audit_file, execute_script, read_stored_rows

NOBODY_USER_ID = 65534
WRITE_COMMANDS = ["note hello", "undo", "new other --rules tracker"]
READ_COMMANDS = ["status", "fights", "audit", "export -"]


def run_with_size_limit(max_size, path, *arguments):
    """Run a command that cannot make a file larger than `max_size` bytes."""
    return subprocess.run(
        [sys.executable, "-Bm", "combatlog", "-c", path, *arguments],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (max_size, max_size)),
        capture_output=True,
        text=True,
        check=False,
    )


def test_a_full_disk_refuses_the_step_until_there_is_free_space(run_cli, campaign_path):
    before = read_stored_rows(campaign_path)
    result = run_with_size_limit(
        campaign_path.stat().st_size, campaign_path, "note", "a" * 9_000, "--json"
    )
    assert result.returncode == 1
    assert json.loads(result.stdout)["error"]["code"] in ("disk_full", "io_error")
    assert read_stored_rows(campaign_path) == before
    run_cli("note", "a" * 9_000)
    assert audit_file(campaign_path).ok


def test_an_open_fight_stays_consistent_after_a_full_disk(cave):
    with get_store(cave).write_transaction() as connection:
        connection.execute("PRAGMA max_page_count = 1")
    with expect_error("disk_full"):
        cave.note("a" * 9_000)
    connection.execute("PRAGMA max_page_count = 1000")
    assert cave.note("room again").step == 6
    assert audit_file(get_store(cave).path).ok


def test_an_export_to_a_full_disk_leaves_the_earlier_one(campaign_path, run_second_cli):
    (backup := run_second_cli.directory / "backup.jsonl").write_text("earlier")
    result = run_with_size_limit(1_000, campaign_path, "export", backup)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert [file.read_text() for file in run_second_cli.directory.iterdir()] == ["earlier"]


@contextmanager
def drop_privileges():
    """File permissions do not apply to root."""
    user_id = os.geteuid()
    os.seteuid(user_id or NOBODY_USER_ID)
    try:
        yield
    finally:
        os.seteuid(user_id)


@pytest.mark.parametrize(("file_mode", "directory_mode"), [(0o444, 0o777), (0o666, 0o555)])
def test_a_read_only_campaign_can_be_read_and_refuses_writes(
    run_cli, campaign_path, file_mode, directory_mode
):
    expected = [run_cli(line) for line in READ_COMMANDS]
    with TemporaryDirectory() as directory:
        unprivileged_cli = CliDriver(Path(directory))
        unprivileged_cli.campaign.write_bytes(campaign_path.read_bytes())
        for line in WRITE_COMMANDS:
            run_cli(line)  # So that all the code is loaded while it can still be read.
        unprivileged_cli.campaign.chmod(file_mode)
        unprivileged_cli.directory.chmod(directory_mode)
        with drop_privileges():
            assert [unprivileged_cli(line) for line in READ_COMMANDS] == expected
            for line in WRITE_COMMANDS:
                assert unprivileged_cli.get_error_code(line) == "read_only"
        assert list(unprivileged_cli.directory.iterdir()) == [unprivileged_cli.campaign]


def create_foreign_database(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("CREATE TABLE recipes (name)")


@pytest.mark.parametrize(
    "create_file",
    [
        lambda campaign_path: campaign_path.write_text("x"),
        lambda campaign_path: campaign_path.write_text("Dear diary,\n" * 500),
        lambda campaign_path: campaign_path.write_bytes(random.Random(1).randbytes(2 * PAGE_SIZE)),
        create_foreign_database,
    ],
)
def test_a_file_that_is_not_a_campaign_is_refused_untouched(
    run_cli, campaign_path, run_second_cli, create_file
):
    run_cli("export", file := run_cli.directory / "export.jsonl")
    create_file(run_second_cli.campaign)
    for line in (*READ_COMMANDS, *WRITE_COMMANDS, f"import {file}"):
        assert run_second_cli.get_error_code(line) == "not_a_campaign"


def test_a_newer_format_is_refused_untouched(run_cli, campaign_path):
    execute_script(campaign_path, "PRAGMA user_version = 2")
    for line in (*READ_COMMANDS, *WRITE_COMMANDS):
        assert run_cli.get_error_code(line) == "unsupported_format"


def test_a_missing_campaign_is_not_created_by_reading_it(run_cli):
    for line in READ_COMMANDS:
        assert run_cli.get_error_code(line) == "no_campaign"


def test_a_directory_is_not_a_campaign(run_cli):
    run_cli.campaign.mkdir()
    for line in (*READ_COMMANDS, *WRITE_COMMANDS):
        result = run_cli.invoke_command(line, "--json")
        assert json.loads(result.stdout)["error"]["code"] == "cannot_open"


@pytest.fixture(scope="module")
def large_campaign(tmp_path_factory):
    """A file of eight consecutive fights with notes of up to three pages, and their steps."""
    path, generator = tmp_path_factory.mktemp("large_campaign") / "large_campaign", random.Random(8)
    with Campaign(path) as campaign, get_store(campaign).write_transaction(create=True):
        for number in range(8):
            fight = campaign.new_fight(f"fight {number}", "tracker")
            for _ in range(60):
                fight.note("🐉" * generator.choice([60] * 25 + [600, 4_000, 10_000]))
        steps = {
            stored_fight.name: get_store(campaign).read_bodies(stored_fight.id)
            for stored_fight in get_store(campaign).list_fights()
        }
    return path.read_bytes(), steps


def export_and_reimport(path):
    """Return the export's result, and the steps of each fight that it contains."""
    file, copy = io.BytesIO(), get_store(Campaign())
    with closing(EventStore(path)) as store:
        export_result = export_fights(store, file)
    import_fights(copy, io.BytesIO(file.getvalue()))
    return export_result, {fight.name: copy.read_bodies(fight.id) for fight in copy.list_fights()}


def test_the_pages_give_the_same_rows_as_sqlite(large_campaign):
    content, steps = large_campaign
    rows = sorted(row for row in PageReader(io.BytesIO(content)).iterate_rows() if len(row[1]) == 6)
    assert [columns[3] for _, columns in rows] == list(chain(*steps.values()))


def test_a_truncated_file_yields_exactly_its_intact_fights(run_cli, large_campaign):
    content, steps = large_campaign
    run_cli.campaign.write_bytes(truncated := content[: len(content) * 2 // 3])
    for line in ("status", "-f 'fight 7' status", "-f 'fight 0' note hello", *WRITE_COMMANDS):
        assert run_cli.get_error_code(line) in ("corrupt_file", "corrupt_fight")
    result = run_cli.invoke_command("query 'SELECT fight FROM fights'")
    assert "fight 0" in result.stdout
    assert "fight 7" not in result.stdout
    assert "fight 7" in result.stderr
    assert run_cli.get_json("-f 'fight 0' status --json")["step"] == 61
    report = audit_file(run_cli.campaign)
    export_result, recovered = export_and_reimport(run_cli.campaign)
    assert not report.ok
    assert [fight.name for fight in report.fights if fight.ok] == list(recovered)
    assert len(recovered) >= 4
    assert recovered.items() <= steps.items()
    assert [*recovered, *(omitted.fight for omitted in export_result.omitted_fights)] == list(steps)
    assert audit_file(run_cli.campaign, "fight 0").ok
    assert run_cli.campaign.read_bytes() == truncated


def iterate_corrupt_copies(content):
    generator = random.Random(3)
    for size in (50, 100, PAGE_SIZE, PAGE_SIZE + 1, len(content) - 1, len(content) - 512):
        yield content[:size]
    for _ in range(6):
        yield content[: generator.randrange(len(content))]
    pages = [1, 2, 3, 4, *generator.sample(range(5, len(content) // PAGE_SIZE), 8)]
    for offset in (page * PAGE_SIZE for page in pages):
        yield (
            content[:offset]
            + generator.choice([bytes, generator.randbytes])(PAGE_SIZE)
            + content[offset + PAGE_SIZE :]
        )


def test_wherever_a_file_is_corrupt_the_audit_fails_and_no_fight_is_misread(
    run_cli, large_campaign
):
    content, steps = large_campaign
    for corrupt_content in iterate_corrupt_copies(content):
        run_cli.campaign.write_bytes(corrupt_content)
        assert run_cli.invoke_command("audit").exit_code == 1
        try:
            recovered = export_and_reimport(run_cli.campaign)[1]
        except StorageError:
            assert len(corrupt_content) < len(content) / 4
        else:
            assert recovered.items() <= steps.items()
            assert len(corrupt_content) < len(content) or len(recovered) >= 6
        assert run_cli.campaign.read_bytes() == corrupt_content


def test_recovery_reads_overflow_pages_of_a_file_with_reserved_bytes(tmp_path):
    path, page_size, reserved_bytes = tmp_path / "reserved", 4_096, 32
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(f"PRAGMA page_size = {page_size}; PRAGMA user_version = 1")
    header_page = bytearray(path.read_bytes())
    header_page[20] = reserved_bytes
    # The cell content area of the empty schema table starts at the usable size.
    header_page[105:107] = (page_size - reserved_bytes).to_bytes(2)
    path.write_bytes(header_page)
    expected = [random.Random(size).randbytes(size) for size in (10, 4_040, 5_000, 9_000, 40_000)]
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute("CREATE TABLE blobs (content)")
        connection.executemany("INSERT INTO blobs VALUES (?)", [[blob] for blob in expected])
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    rows = sorted(PageReader(io.BytesIO(path.read_bytes())).iterate_rows())
    assert [content for _, [content] in rows] == expected


def test_recovery_works_on_a_unc_path(run_cli, large_campaign, monkeypatch):
    content, steps = large_campaign
    run_cli.campaign.write_bytes(content[: len(content) * 2 // 3])
    # On Windows, the URI of a UNC path has the server as its authority.
    monkeypatch.setattr(Path, "as_uri", lambda path: f"file://server{path}")
    assert export_and_reimport(run_cli.campaign)[1]["fight 0"] == steps["fight 0"]


def test_a_fight_that_lost_its_last_steps_and_its_index_is_not_reported_intact(run_cli):
    with Campaign(run_cli.campaign) as campaign, get_store(campaign).write_transaction(create=True):
        first_fight, second_fight = (
            campaign.new_fight(name, "tracker") for name in ("first", "second")
        )
        for fight in (second_fight, first_fight):
            for _ in range(20):
                fight.note("a" * 4_000)
    with closing(sqlite3.connect(run_cli.campaign)) as connection:
        sql = "SELECT rootpage FROM sqlite_schema WHERE type = 'index' AND tbl_name = 'steps'"
        [(index_page,)] = connection.execute(sql)
    content = bytearray(run_cli.campaign.read_bytes()[: 10 * PAGE_SIZE])
    content[(index_page - 1) * PAGE_SIZE : index_page * PAGE_SIZE] = bytes(PAGE_SIZE)
    run_cli.campaign.write_bytes(content)
    assert run_cli.get_error_code("-f first status") == "corrupt_fight"
    result = run_cli.invoke_command("-f first export - --salvage")
    assert (result.exit_code, len(result.stdout.splitlines())) == (1, 1)


def test_commits_use_fullfsync(cave):
    with get_store(cave).write_transaction() as connection:
        assert connection.execute("PRAGMA fullfsync").fetchall() == [(1,)]
