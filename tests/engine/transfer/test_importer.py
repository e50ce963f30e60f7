"""Round trips, and merging an export into a campaign."""

import io
from contextlib import closing

import pytest

from combatlog import Campaign
from combatlog.engine.transfer.exporter import export_fights
from combatlog.engine.transfer.importer import import_fights
from combatlog.events.commands import Note
from combatlog.events.store.event_store import EventStore
from support.errors import expect_error
from support.internals import get_store
from support.random_play import play_random_fight
from support.tampering import audit_file, read_stored_rows


def test_a_round_trip_keeps_every_byte(rules):
    fight, file, copy = play_random_fight(rules, 1, steps=30), io.BytesIO(), Campaign()
    fight.note('a line\nbreak, "quotes", \u2028 and 龍')
    fight.fork("what if", at=2)
    export_fights(get_store(fight), file)
    import_fights(get_store(copy), io.BytesIO(file.getvalue()))
    for fight_id in (1, 2):
        assert get_store(copy).read_fight_rows(fight_id) == get_store(fight).read_fight_rows(
            fight_id
        )
    assert get_store(copy).list_fights() == get_store(fight).list_fights()


def test_another_machine_gets_the_same_receipts(run_cli, campaign_path, run_second_cli):
    run_second_cli("import -", stdin=run_cli("export -"))
    assert run_second_cli.get_json("audit --json") == run_cli.get_json("audit --json")


def test_one_fight_can_be_chosen_at_either_end(campaign_path, export_to_file, run_second_cli):
    assert len(export_to_file("-f bri").read_text().splitlines()) == 3
    run_second_cli("-f CAVE import", export_to_file())
    assert [fight["name"] for fight in run_second_cli.get_json("fights --json")] == ["cave"]
    assert "did you mean cave?" in run_second_cli.get_error_message(
        "-f cove import", export_to_file()
    )


def test_a_second_import_does_nothing(campaign_path, export_to_file, run_second_cli):
    run_second_cli("import", export_to_file())
    before = run_second_cli.campaign.read_bytes()
    assert (
        run_second_cli("import", export_to_file()) == "cave: already here\nbridge: already here\n"
    )
    assert run_second_cli.campaign.read_bytes() == before


def test_a_continuation_extends_the_fight_and_an_older_export_leaves_it(
    cave, export_to_file, run_second_cli
):
    run_second_cli("import -", stdin=(older := export_to_file().read_bytes()))
    cave.note("one more")
    assert run_second_cli("import", export_to_file()) == "cave: extended, 1 new step\n"
    assert run_second_cli("import -", stdin=older) == "cave: already here\n"
    assert read_stored_rows(run_second_cli.campaign) == read_stored_rows(get_store(cave).path)


@pytest.fixture
def diverged_export(cave, start_tracker_fight, export_to_file, run_second_cli):
    """An export with a new fight, and a cave whose step 6 differs from the second campaign's."""
    run_second_cli("import", export_to_file())
    run_second_cli("note theirs")
    cave.note("ours")
    start_tracker_fight("bridge")
    return export_to_file()


def test_a_diverged_fight_refuses_the_whole_import(diverged_export, run_second_cli):
    assert run_second_cli.get_error_code("import", diverged_export) == "fight_diverged"
    error = expect_error("fight_diverged", fight="cave", step=6)
    with Campaign(run_second_cli.campaign) as campaign, error:
        campaign.import_fights(diverged_export)


@pytest.mark.parametrize(
    ("options", "name"), [("--keep-both", "cave (imported)"), ("-f cave --as mine", "mine")]
)
def test_both_histories_can_be_kept(cave, diverged_export, run_second_cli, options, name):
    assert f"cave: added as {name}" in run_second_cli(f"import {options}", diverged_export)
    assert f"cave: already here as {name}" in run_second_cli(f"import {options}", diverged_export)
    assert "theirs" in run_second_cli("-f cave replay")
    assert "ours" in run_second_cli("replay -f", name)
    assert not any(fight["what_if"] for fight in run_second_cli.get_json("fights --json"))
    report = audit_file(
        run_second_cli.campaign, receipt=audit_file(get_store(cave).path, "cave").receipt
    )
    assert (report.ok, report.vouched.fight) == (True, name)


def test_a_new_name_must_be_free_and_for_one_fight(diverged_export, run_second_cli):
    assert run_second_cli.get_error_code("import --as mine", diverged_export) == "several_fights"
    assert (
        run_second_cli.get_error_code("-f bridge import --as cave", diverged_export)
        == "duplicate_name"
    )


def test_a_name_edited_in_the_export_is_reported_as_a_renaming(
    cave, export_to_file, run_second_cli
):
    edited = export_to_file().read_bytes().replace(b'"fight":"cave"', b'"fight":"grotto"')
    assert run_second_cli("import -", stdin=edited).startswith("cave: added as grotto, 6 new steps")
    assert "imported from cave as grotto" in run_second_cli("audit")


@pytest.mark.parametrize("name", [rb"deep\ngrotto", b" deep  grotto "])
def test_whitespace_in_an_edited_name_is_collapsed(cave, export_to_file, name):
    edited = export_to_file().read_bytes().replace(b'"fight":"cave"', b'"fight":"%s"' % name)
    (copy := Campaign()).import_fights(io.BytesIO(edited))
    assert copy.list_fight_names() == ["deep grotto"]
    copy.export(file := io.BytesIO())
    [result] = Campaign().import_fights(io.BytesIO(file.getvalue()))
    assert (result.stored_as, result.outcome) == ("deep grotto", "added")


def test_an_import_that_fails_while_writing_adds_nothing(
    campaign_path, export_to_file, run_second_cli, monkeypatch
):
    run_second_cli("new first --rules tracker")
    before, add_fight = read_stored_rows(run_second_cli.campaign), EventStore.add_fight

    def interrupt_second_fight(store, name, bodies):
        if name == "bridge":
            raise KeyboardInterrupt
        return add_fight(store, name, bodies)

    monkeypatch.setattr(EventStore, "add_fight", interrupt_second_fight)
    assert run_second_cli.invoke_command("import", export_to_file()).exit_code == 1
    assert read_stored_rows(run_second_cli.campaign) == before


def test_play_continues_while_an_import_is_being_read(
    campaign_path, export_to_file, run_second_cli
):
    run_second_cli("new first --rules tracker")

    class InterleavingReader(io.BytesIO):
        def readline(self, size=-1):
            run_second_cli("-f first note meanwhile")
            return super().readline(size)

    with closing(EventStore(run_second_cli.campaign)) as store:
        import_fights(store, InterleavingReader(export_to_file().read_bytes()))
    report = audit_file(run_second_cli.campaign)
    assert (report.ok, [fight.steps for fight in report.fights]) == (True, [11, 6, 3])


def test_windows_line_ends_a_byte_order_mark_and_blank_lines_survive(
    campaign_path, export_to_file, run_second_cli
):
    text = b"\xef\xbb\xbf" + export_to_file().read_bytes().replace(b"\n", b"\r\n\r\n").rstrip()
    run_second_cli("import -", stdin=text)
    assert read_stored_rows(run_second_cli.campaign) == read_stored_rows(campaign_path)


def test_authors_and_request_ids_survive_a_round_trip(cave, export_to_file):
    cave.set("Ash", player="Ann")
    cave.execute(Note("mine"), "ann", request_id="a" * 100)
    (copy := Campaign()).import_fights(export_to_file())
    step = copy.fight().steps()[-1]
    assert (step.author, step.request_id) == ("Ann", "a" * 100)


def test_an_export_without_the_more_field_imports(campaign_path, run_second_cli):
    lines = [
        f'{{"fight":"{name}","step":{step},"hash":"{digest.hex()}","body":{body}}}\n'
        for name, step, body, digest in read_stored_rows(campaign_path)
    ]
    run_second_cli("import -", stdin="".join(lines))
    assert read_stored_rows(run_second_cli.campaign) == read_stored_rows(campaign_path)


def test_concatenated_exports_import(run_cli, campaign_path, run_second_cli):
    run_second_cli("import -", stdin=run_cli("-f bridge export -") + run_cli("-f cave export -"))
    assert read_stored_rows(run_second_cli.campaign) == read_stored_rows(campaign_path)
