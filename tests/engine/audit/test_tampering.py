"""Every change to the stored data fails the audit, or fails it against a receipt."""

import sqlite3
from contextlib import closing
from hashlib import sha256
from itertools import combinations

import pytest

from support.errors import expect_error
from support.tampering import (
    audit_file,
    execute_script,
    find_event,
    forge_step,
    list_finding_locations,
    read_stored_rows,
)

POSITIONS = range(1, 10)
CHANGES = {
    "position": ["position + 100", "-position"],
    "fight": ["3", "'cave'", "1.5"],
    "step": ["step + 100", "-step", "'first'", "step + 0.5"],
    "body": [
        "body || ' '",
        'replace(body, \'"time":"2\', \'"time":"1\')',
        "''",
        "7",
        "CAST(body AS BLOB)",
        "CAST(x'ff00fe' AS TEXT)",
    ],
    "hash": ["zeroblob(32)", "x''", "hex(hash)", "CAST(hash AS TEXT)", "0"],
    "link": ["zeroblob(8)", "x''", "CAST(link AS TEXT)", "0"],
}


def get_fight_name(position):
    return "bridge" if position in (6, 8, 9) else "cave"


@pytest.fixture
def audit_after(campaign_path, tmp_path):
    """Return a function that audits a copy of the campaign after running a SQL script on it."""
    execute_script(campaign_path, "")
    original, copy = campaign_path.read_bytes(), tmp_path / "copy"

    def audit_copy(script, fight=None, **options):
        copy.write_bytes(original)
        execute_script(copy, script)
        return audit_file(copy, fight, **options)

    assert audit_copy("").ok
    return audit_copy


@pytest.mark.parametrize("column", CHANGES)
def test_any_change_to_any_column_of_any_row_fails(audit_after, column):
    for position in POSITIONS:
        for value in CHANGES[column]:
            script = f"UPDATE steps SET {column} = {value} WHERE position = {position}"
            assert not audit_after(script).ok, script
            if column != "fight":
                assert not audit_after(script, get_fight_name(position)).ok, script


def test_a_changed_step_causes_one_finding(audit_after):
    for column in ("body", "hash", "link"):
        report = audit_after(f"UPDATE steps SET {column} = {CHANGES[column][0]} WHERE position = 3")
        assert list_finding_locations(report) == [("cave", 3, "hash")]


def test_a_deleted_row_fails_unless_it_is_the_files_last(audit_after):
    for position in POSITIONS[:-1]:
        script = f"DELETE FROM steps WHERE position = {position}"
        assert not audit_after(script).ok, script
        assert not audit_after(script, get_fight_name(position)).ok, script
    script = "DELETE FROM steps WHERE position = 3"
    assert list_finding_locations(audit_after(script, "cave")) == [("cave", 3, "missing")]


def test_a_gap_inside_one_fight_does_not_fail_the_others(audit_after):
    assert audit_after("DELETE FROM steps WHERE position = 8", "cave").ok


@pytest.mark.parametrize("columns", ["body", "body, hash", "body, hash, link", "position"])
def test_any_two_swapped_rows_fail(audit_after, columns):
    for left, right in combinations(POSITIONS, 2):
        swap = f"""
            CREATE TEMP TABLE pair AS SELECT * FROM steps WHERE position IN ({left}, {right});
            UPDATE steps SET ({columns}) = (
                SELECT {columns} FROM pair WHERE pair.position <> steps.position
            ) WHERE position IN ({left}, {right})"""
        if columns == "position":
            moves = [(left, 0), (right, left), (0, right)]
            swap = "".join(
                f"UPDATE steps SET position = {new} WHERE position = {old};" for old, new in moves
            )
        assert not audit_after(swap).ok, swap


@pytest.mark.parametrize(
    "script",
    [
        "DELETE FROM steps WHERE fight = 1; DELETE FROM fights WHERE id = 1",
        "DELETE FROM fights WHERE id = 2",
        "DELETE FROM steps WHERE position > 5",
        "UPDATE fights SET name = 'cove', key = 'cove' WHERE id = 1",
        "UPDATE fights SET name = 'CAVE' WHERE id = 1",
        "UPDATE fights SET key = 'cove' WHERE id = 1",
        "UPDATE fights SET name = x'ff' WHERE id = 1",
        "INSERT INTO fights VALUES (3, 'empty', 'empty')",
        "DROP TABLE steps",
        "ALTER TABLE steps DROP COLUMN link",
    ],
)
def test_a_missing_or_renamed_fight_fails(audit_after, script):
    assert not audit_after(script).ok


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE steps SET body = '' WHERE position = 1",
        "DELETE FROM steps",
        "INSERT OR REPLACE INTO steps SELECT * FROM steps WHERE position = 1",
        "UPDATE fights SET name = 'cove'",
        "DELETE FROM fights",
        "INSERT OR REPLACE INTO fights VALUES (1, 'cove', 'cove')",
    ],
)
def test_the_file_itself_refuses_changes(campaign_path, statement):
    refusal = pytest.raises(sqlite3.IntegrityError, match="append-only")
    with closing(sqlite3.connect(campaign_path)) as connection, refusal:
        connection.execute(statement)


def test_a_receipt_is_the_start_of_the_hash_of_the_fights_head(run_cli, cave):
    step_hash = b""
    for _, _, body, _ in read_stored_rows(run_cli.campaign):
        step_hash = sha256(step_hash + body.encode()).digest()
    assert audit_file(run_cli.campaign).receipt == step_hash.hex()[:32]
    assert audit_file(run_cli.campaign, receipt=step_hash.hex().upper()).vouched.step == 5


def test_a_truncated_log_fails_against_a_receipt(campaign_path, audit_after):
    receipt = audit_file(campaign_path).receipt
    for last_position in (5, 7, 8):
        script = f"""DELETE FROM steps WHERE position > {last_position};
            DELETE FROM fights WHERE id NOT IN (SELECT fight FROM steps)"""
        assert audit_after(script).ok
        assert list_finding_locations(audit_after(script, receipt=receipt)) == [
            (None, None, "receipt")
        ]


def test_a_rewrite_that_obeys_the_rules_fails_against_a_receipt(run_cli, campaign_path):
    receipt = audit_file(campaign_path, "cave").receipt

    def reword_note(step):
        step["command"]["text"] = find_event(step, "noted")["text"] = "the torch flares"

    forge_step(campaign_path, 3, reword_note)
    assert audit_file(campaign_path).ok
    result = run_cli.invoke_command("audit --receipt", receipt)
    assert (result.exit_code, len(result.stderr.splitlines())) == (1, 2)
    assert list_finding_locations(audit_file(campaign_path, receipt=receipt)) == [
        (None, None, "receipt")
    ]


def test_a_receipt_finds_its_fight_and_lists_the_steps_undone_since(run_cli, campaign_path, cave):
    receipt = audit_file(campaign_path, "cave").receipt
    cave.note("later")
    cave.undo(2)
    output = run_cli("audit --receipt", receipt)
    assert "The receipt holds for cave, up to step 6\n  Undone or amended since: step 6" in output
    assert not audit_file(campaign_path, "bridge", receipt=receipt).ok


def test_a_what_if_does_not_match_the_receipt_of_its_rewritten_parent(run_cli, cave):
    receipt = audit_file(run_cli.campaign).receipt
    cave.fork("spare")
    forge_step(run_cli.campaign, 5, lambda step: step["command"].update(steps=2))
    assert list_finding_locations(audit_file(run_cli.campaign, receipt=receipt)) == [
        (None, None, "receipt")
    ]


@pytest.mark.parametrize("receipt", ["", "abcd1234", "z" * 32, "a" * 33, "a" * 66])
def test_a_malformed_receipt_is_refused(campaign, cave, receipt):
    with expect_error("invalid_receipt"):
        campaign.audit(receipt=receipt)
