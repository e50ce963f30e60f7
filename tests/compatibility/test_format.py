"""The stored format: the permanent fixtures, and the published schema."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from jsonschema import Draft202012Validator

from combatlog import Campaign
from combatlog.rulesets.registry import BUILT_IN
from compatibility.build import (
    FIXTURE_DIRECTORY,
    FIXTURES,
    list_defined_types,
    read_stored_types,
    summarize_fights,
)
from compatibility.comparison import select_released_fields
from support.internals import get_store
from support.paths import DOCS_DIRECTORY
from support.tampering import read_stored_rows

SCHEMA_PATH = DOCS_DIRECTORY / "events.schema.json"


@pytest.fixture(params=FIXTURES, ids=lambda path: path.stem)
def fixture_path(request, run_cli):
    """The path of each fixture in turn. `run_cli` and `campaign` work on a copy."""
    shutil.copy(request.param, run_cli.campaign)
    return request.param


def test_a_new_file_has_the_application_id_and_format_version(cave):
    header = get_store(cave).path.read_bytes()[:100]
    assert (header[68:72], int.from_bytes(header[60:64])) == (b"CLOG", 1)


def test_a_new_file_has_the_sql_schema_of_the_version_1_fixture(cave):
    def read_sql_schema(path):
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as connection:
            return connection.execute("SELECT name, sql FROM sqlite_schema").fetchall()

    assert read_sql_schema(get_store(cave).path) == read_sql_schema(
        FIXTURE_DIRECTORY / "version-1.combatlog"
    )


def test_a_fixture_opens_with_its_states_and_passes_the_audit(fixture_path, campaign):
    expected = json.loads(fixture_path.with_suffix(".json").read_text())
    assert campaign.list_fight_names() == list(expected)
    assert select_released_fields(summarize_fights(campaign), expected) == expected
    assert campaign.audit().findings == []


def test_a_fixture_can_be_exported_imported_and_extended(fixture_path, run_cli, run_second_cli):
    run_second_cli("import -", stdin=run_cli("export -"))
    assert read_stored_rows(run_second_cli.campaign) == read_stored_rows(run_cli.campaign)
    run_cli("note a new step")
    assert run_cli.get_json("audit --json")["ok"]


def test_the_fixtures_contain_every_ruleset_event_type_and_command_type(tmp_path):
    with Campaign(shutil.copy(FIXTURE_DIRECTORY / "version-1.combatlog", tmp_path)) as campaign:
        assert {summary.rules for summary in campaign.fights()} == set(BUILT_IN)
    hint = "run: PYTHONPATH=tests python tests/compatibility/build.py NAME"
    assert read_stored_types(FIXTURES) == list_defined_types(), hint


@pytest.mark.parametrize(
    ("tag", "field"),
    [
        (None, "author"),
        (None, "request_id"),
        ("asked", "concurrent"),
        ("answer", "question"),
        ("do", "defer"),
        ("joined", "exact"),
        ("joined", "player"),
        ("set", "player"),
        ("visibility", "exact"),
        ("visibility_changed", "exact"),
    ],
)
def test_the_viewers_fixture_stores_each_viewer_field(tag, field):
    """`tag` is a command's or an event's, or None for the step itself."""
    rows = read_stored_rows(FIXTURE_DIRECTORY / "viewers.combatlog")
    steps = [json.loads(body) for _, _, body, _ in rows]
    objects = [item for step in steps for item in (step, step["command"], *step.get("events", ()))]
    assert any(item.get("type") == tag and item.get(field) for item in objects)


def test_the_published_schema_is_the_one_that_msgspec_derives(run_cli):
    hint = "run: combatlog schema > docs/events.schema.json"
    assert json.loads(SCHEMA_PATH.read_text()) == run_cli.get_json("schema"), hint


def test_the_published_schema_accepts_each_stored_type_and_rejects_a_wrong_field_type(
    fixture_path, run_cli
):
    schema = json.loads(SCHEMA_PATH.read_text())
    Draft202012Validator.check_schema(schema)
    steps = [json.loads(body) for _, _, body, _ in read_stored_rows(run_cli.campaign)]
    # The validator is slow, so it is given each type once.
    events = {event["type"]: event for step in steps for event in step.get("events", ())}
    command_steps = {step["command"]["type"]: step | {"events": []} for step in steps}
    event_steps = [command_steps["next"] | {"events": [event]} for event in events.values()]
    validator = Draft202012Validator(schema)
    for step in (*command_steps.values(), *event_steps):
        validator.validate(step)
    assert not validator.is_valid(steps[0] | {"events": [events["damaged"] | {"hp": "many"}]})
