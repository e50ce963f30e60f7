"""An index that hides a fight's last steps is detected, although the hash chain is intact."""

import io
import sqlite3
from contextlib import closing, suppress

import pytest

from combatlog import Campaign, StorageError
from combatlog.events.store import index_verifier
from combatlog.events.store.event_store import EventStore
from combatlog.events.store.schema import PAGE_SIZE
from support.errors import expect_error
from support.internals import get_store
from support.tampering import audit_file

# The `path` campaign has steps 1 to 6 of the cave and 1 to 3 of the bridge, in one index page.
LAST_STEPS = {"cave": 6, "bridge": 3}
CELL_INDEXES = {"cave": 5, "bridge": 8}
CELL_COUNT = 9


def locate_index_page(path):
    with closing(sqlite3.connect(path)) as connection:
        sql = "SELECT rootpage FROM sqlite_schema WHERE type = 'index' AND tbl_name = 'steps'"
        [(page_number,)] = connection.execute(sql)
    return slice((page_number - 1) * PAGE_SIZE, page_number * PAGE_SIZE)


def remove_entry(page, cell_index):
    pointer, end = 8 + 2 * cell_index, 8 + 2 * CELL_COUNT
    page[pointer:end] = page[pointer + 2 : end] + bytes(2)
    page[3:5] = (CELL_COUNT - 1).to_bytes(2)


def change_fight_id(page, cell_index):
    """A cell is its size, the header's size and three serial types, and then the values."""
    cell = int.from_bytes(page[8 + 2 * cell_index :][:2])
    is_constant_one = page[cell + 2] == 9
    if is_constant_one:
        page[cell + 2] = 12  # An empty blob, which sorts after every number.
    else:
        page[cell + 5] = 77


def corrupt_index(path, fight, corrupt_page):
    content, page_range = bytearray(path.read_bytes()), locate_index_page(path)
    page = content[page_range]
    corrupt_page(page, CELL_INDEXES[fight])
    content[page_range] = page
    path.write_bytes(content)
    return bytes(content)


@pytest.fixture(params=[0, index_verifier.MAX_SCANNED_ROWS], ids=["large", "small"])
def _campaign_size(request, monkeypatch):
    monkeypatch.setattr(index_verifier, "MAX_SCANNED_ROWS", request.param)


@pytest.mark.usefixtures("_campaign_size")
@pytest.mark.parametrize("corrupt_page", [remove_entry, change_fight_id])
@pytest.mark.parametrize("fight", LAST_STEPS)
def test_a_hidden_last_step_is_neither_ignored_nor_overwritten(
    run_cli, campaign_path, fight, corrupt_page
):
    content = corrupt_index(campaign_path, fight, corrupt_page)
    with Campaign(campaign_path) as campaign:
        with expect_error("corrupt_fight", fight=fight, step=LAST_STEPS[fight]):
            campaign.fight(fight)
        result = campaign.export(io.BytesIO(), fight, salvage=True)
    assert (result.ok, result.steps) == (False, LAST_STEPS[fight] - 1)
    for line in ("status", "status --player", "note hello", "fork dream"):
        assert run_cli.get_error_code(f"-f {fight} {line}") == "corrupt_fight"
    assert not audit_file(campaign_path, fight).ok
    assert campaign_path.read_bytes() == content


@pytest.mark.usefixtures("_campaign_size")
def test_a_stale_index_page_is_detected_and_other_fights_stay_readable(
    run_cli, campaign_path, cave
):
    page_range = locate_index_page(campaign_path)
    stale_page = campaign_path.read_bytes()[page_range]
    cave.note("lost")
    cave.note("also lost")
    content = bytearray(campaign_path.read_bytes())
    content[page_range] = stale_page
    campaign_path.write_bytes(content)
    with Campaign(campaign_path) as campaign:
        with expect_error("corrupt_fight", fight="cave", step=7):
            campaign.fight("cave")
        assert campaign.fight("bridge").step == 3


@pytest.mark.usefixtures("_campaign_size")
def test_no_changed_byte_of_the_index_shortens_a_fight(campaign_path):
    original, page_range = campaign_path.read_bytes(), locate_index_page(campaign_path)
    cells_start = int.from_bytes(original[page_range][5:7])
    for offset in (*range(8 + 2 * CELL_COUNT), *range(cells_start, PAGE_SIZE)):
        for mask in (1, 2, 8, 64):
            content = bytearray(original)
            content[page_range.start + offset] ^= mask
            campaign_path.write_bytes(content)
            for fight_id, last_step in enumerate(LAST_STEPS.values(), 1):
                with closing(EventStore(campaign_path)) as store, suppress(StorageError):
                    assert len(store.read_bodies(fight_id)) == last_step, (offset, mask)


def test_a_write_scans_the_table_even_if_the_load_did_not(campaign_path, monkeypatch):
    content = corrupt_index(campaign_path, "cave", remove_entry)
    monkeypatch.setattr(index_verifier, "MAX_SCANNED_ROWS", 0)
    monkeypatch.setattr(index_verifier, "_get_unindexed_last_steps", lambda database: {})
    with Campaign(campaign_path) as campaign:
        fight = campaign.fight("cave")
        assert fight.step == 5
        with expect_error("corrupt_fight", fight="cave", step=6):
            fight.note("hello")
    assert campaign_path.read_bytes() == content


def count_load_instructions(other_step_count):
    """Return the SQLite instructions for loading the oldest fight, and playing in the newest."""
    campaign, ticks = Campaign(), []
    store = get_store(campaign)
    campaign.new_fight("old", "tracker")
    store.add_fight("filler", [b"{}"] * other_step_count)
    campaign.new_fight("new", "tracker")
    with store.write_transaction() as connection:
        connection.set_progress_handler(lambda: ticks.append(None), 1)
    campaign.fight("old")
    campaign.fight("new").note("hello")
    return len(ticks)


def test_the_check_does_not_scan_a_large_campaign():
    assert count_load_instructions(20_000) == count_load_instructions(2_000) > 0
