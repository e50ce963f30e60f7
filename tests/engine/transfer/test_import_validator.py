"""Exports that are corrupt, truncated or past a limit."""

import io

import pytest

from combatlog import Campaign
from combatlog.engine.transfer.importer import import_fights
from combatlog.events.commands import Note
from support.errors import expect_error
from support.internals import get_store
from support.tampering import find_event, forge_step, read_stored_rows


def replace_in_first_line(lines, name):
    return [lines[0].replace(b"cave", name, 1), *lines[1:]]


@pytest.mark.parametrize(
    ("corrupt_lines", "code", "parameters"),
    [
        (lambda lines: [], "empty_export", {}),
        (lambda lines: lines[:2] + lines[3:], "step_out_of_order", {"line": 3, "step": 3}),
        (
            lambda lines: [*lines[:-1], lines[-1][:40]],
            "incomplete_export",
            {"fight": "bridge", "step": 2},
        ),
        (lambda lines: [lines[0], lines[1][:40], *lines[2:]], "invalid_export", {"line": 2}),
        (lambda lines: lines[:4] + lines[6:], "incomplete_export", {"fight": "cave", "step": 4}),
        (lambda lines: [*lines, b"\xff\xfe"], "invalid_export", {"line": 10}),
        (
            lambda lines: [*lines, b'{"fight":"x","step":1,"body":' + b"[" * 99_999],
            "invalid_export",
            {"line": 10},
        ),
        (
            lambda lines: [line.replace(b"gutters", b"flares") for line in lines],
            "hash_mismatch",
            {"line": 3},
        ),
        (lambda lines: replace_in_first_line(lines, b"CAVE"), "duplicate_name", {"line": 2}),
        (lambda lines: lines + lines, "duplicate_name", {"name": "cave", "line": 10}),
        (lambda lines: replace_in_first_line(lines, b"\\u001b"), "invalid_text", {}),
    ],
)
def test_a_corrupt_export_is_refused_and_creates_no_file(
    campaign_path, export_to_file, run_second_cli, corrupt_lines, code, parameters
):
    file = export_to_file()
    file.write_bytes(b"\n".join(corrupt_lines(file.read_bytes().splitlines())))
    with Campaign(run_second_cli.campaign) as campaign, expect_error(code, **parameters):
        campaign.import_fights(file)
    assert list(run_second_cli.directory.iterdir()) == []


def update_event(tag, **fields):
    return lambda step: find_event(step, tag).update(fields)


def append_event(**fields):
    return lambda step: step["events"].append(fields)


@pytest.mark.parametrize(
    ("step", "change", "kind"),
    [
        (5, lambda step: step["command"].update(steps=99), "format"),
        (3, append_event(type="miracle"), "format"),
        (1, lambda step: step["command"].update(rules="quidditch"), "ruleset"),
        (2, update_event("damaged", target="Nobody"), "rules"),
        (4, update_event("damaged", target="Nobody"), "rules"),
    ],
)
def test_an_invalid_step_with_valid_hashes_is_refused(cave, export_to_file, step, change, kind):
    forge_step(get_store(cave).path, step, change)
    expected_step = None if kind == "ruleset" else step
    with expect_error("invalid_step", fight="cave", step=expected_step, kind=kind):
        Campaign().import_fights(export_to_file())


@pytest.mark.parametrize(
    ("step", "change", "limit"),
    [
        (2, update_event("damaged", hp=10**30), 10**15),
        (2, update_event("rolled", faces=[1] * 1001), 1_000),
        (3, update_event("noted", text="a" * 10_001), 10_000),
        (1, lambda step: step["events"].extend([find_event(step, "joined")] * 1000), 1_000),
        (3, lambda step: step.update(request_id="a" * 101), 100),
    ],
)
def test_a_step_past_a_limit_with_valid_hashes_is_refused(
    cave, export_to_file, step, change, limit
):
    forge_step(get_store(cave).path, step, change)
    with expect_error("limit_exceeded", limit=limit):
        Campaign().import_fights(export_to_file())


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a" * 101, "limit_exceeded"),
        ("\x1b[2J", "invalid_text"),
        ("a\nb", "invalid_text"),
        (" ", "empty_value"),
    ],
)
@pytest.mark.parametrize(
    ("step", "set_name"),
    [
        (1, lambda step, name: find_event(step, "joined").update(who=name)),
        (1, lambda step, name: find_event(step, "joined").update(player=name)),
        (1, lambda step, name: step["command"]["entrants"][0].update(player=name)),
        (3, lambda step, name: step.update(author=name)),
        (6, lambda step, name: step["command"].update(player=name)),
        (6, lambda step, name: find_event(step, "player_changed").update(player=name)),
        (7, lambda step, name: step["rewritten"][0].update(author=name)),
    ],
)
def test_an_invalid_name_with_valid_hashes_is_refused(
    cave, export_to_file, step, set_name, name, code
):
    cave.set("Ash", player="Ann")
    cave.amend(3, cave.instead.note("the torch flares"))
    forge_step(get_store(cave).path, step, lambda body: set_name(body, name))
    with expect_error(code):
        Campaign().import_fights(export_to_file())


def test_a_request_id_past_the_limit_is_never_stored(cave):
    with expect_error("limit_exceeded", limit=100):
        cave.execute(Note("mine"), request_id="a" * 101)


@pytest.mark.parametrize("line_count", range(1, 9))
@pytest.mark.parametrize("extra_bytes", [-1, 0, 30])
def test_a_truncated_export_is_refused_unless_allowed(
    campaign_path, export_to_file, run_second_cli, line_count, extra_bytes
):
    content = (file := export_to_file()).read_bytes()
    length = sum(map(len, content.splitlines(keepends=True)[:line_count]))
    file.write_bytes(content[: length + extra_bytes])
    assert run_second_cli.get_error_code("import", file) == "incomplete_export"
    with expect_error("incomplete_export"):
        Campaign().import_fights(file)
    results = Campaign().import_fights(file, allow_incomplete=True)
    assert sum(result.steps for result in results) == line_count
    run_second_cli("import --allow-incomplete", file)
    rows_in_export_order = sorted(read_stored_rows(campaign_path), key=lambda row: row[0] != "cave")
    assert read_stored_rows(run_second_cli.campaign) == sorted(rows_in_export_order[:line_count])


def test_an_altered_fight_in_an_export_stops_no_other(
    campaign_path, export_to_file, run_second_cli
):
    altered = export_to_file().read_bytes().replace(b"gutters", b"flares")
    assert run_second_cli("-f bridge import -", stdin=altered).startswith(
        "bridge: added, 3 new steps"
    )


def test_an_endless_line_is_refused_at_the_limit():
    class Endless(io.RawIOBase):
        def readline(self, size):
            return b"a" * size

    with expect_error("limit_exceeded", limit=64_010_000):
        import_fights(get_store(Campaign()), Endless())
