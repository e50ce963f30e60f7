"""What an export contains, and where it may be written."""

import io
import json
import os

import pytest

from combatlog import Campaign
from support.errors import expect_error
from support.tampering import execute_script, forge_step, read_stored_rows


def test_each_line_is_one_step_with_its_fight_and_hash(campaign_path, export_to_file):
    lines = [json.loads(line) for line in export_to_file().read_text().splitlines()]
    assert sorted((line["fight"], line["step"], line["body"], line["hash"]) for line in lines) == [
        (name, step, json.loads(body), digest.hex())
        for name, step, body, digest in read_stored_rows(campaign_path)
    ]


def test_a_fight_of_an_uninstalled_ruleset_stops_no_other(
    run_cli, campaign_path, export_to_file, run_second_cli
):
    forge_step(campaign_path, 1, lambda step: step["command"].update(rules="quidditch"))
    assert run_second_cli("-f bridge import", export_to_file()).startswith(
        "bridge: added, 3 new steps"
    )
    result = run_cli.invoke_command("export - --player")
    assert result.exit_code == 0
    assert {json.loads(line)["fight"] for line in result.stdout.splitlines()} == {"bridge"}
    assert "fight number 1: the ruleset 'quidditch' is not installed" in result.stderr
    assert run_cli("-f bridge export - --player") == result.stdout


@pytest.mark.parametrize(
    "script", ["DELETE FROM steps WHERE position = 7", "DELETE FROM fights WHERE id = 1"]
)
def test_export_exits_1_if_the_file_has_lost_rows(run_cli, campaign_path, script):
    execute_script(campaign_path, script)
    result = run_cli.invoke_command("export -")
    assert (result.exit_code, result.stdout.count('"fight":"bridge"')) == (1, 3)
    with Campaign(campaign_path) as campaign:
        assert campaign.export(io.BytesIO()).is_corrupt


def test_salvage_and_player_are_mutually_exclusive_in_the_api(campaign, cave, tmp_path):
    with expect_error("forbidden"):
        campaign.export(tmp_path / "out", salvage=True, player=True)


def test_a_file_that_cannot_be_read_or_written_is_refused(run_cli, campaign_path, tmp_path):
    assert run_cli.get_error_code("import", tmp_path / "absent") == "cannot_read"
    assert run_cli.get_error_code("export", tmp_path / "absent" / "out") == "cannot_write"
    assert run_cli.get_error_code("export", tmp_path) == "not_a_file"
    assert run_cli.get_error_code("import", campaign_path) == "invalid_export"


def test_export_never_overwrites_a_campaign_or_its_journal(run_cli, campaign_path, tmp_path):
    (tmp_path / "symbolic").symlink_to(campaign_path)
    os.link(campaign_path, tmp_path / "hard")
    (tmp_path / "other").write_bytes(before := campaign_path.read_bytes())
    (tmp_path / "to journal").symlink_to(f"{campaign_path}-journal")
    for name in (campaign_path.name, "symbolic", "hard", "other", "other-journal", "to journal"):
        assert run_cli.get_error_code("export", tmp_path / name) == "protected_path"
    assert (tmp_path / "other").read_bytes() == before
    assert len(list(tmp_path.iterdir())) == 5


def test_an_export_gets_the_file_mode_of_the_campaign(campaign_path, export_to_file):
    campaign_path.chmod(0o600)
    assert export_to_file().stat().st_mode & 0o777 == 0o600


def test_a_tampered_fight_is_omitted_or_salvaged_up_to_the_corrupt_step(
    run_cli, campaign_path, tmp_path
):
    execute_script(campaign_path, "UPDATE steps SET body = 'x' WHERE position = 3")
    result = run_cli.invoke_command("export -")
    assert [json.loads(line)["fight"] for line in result.stdout.splitlines()] == ["bridge"] * 3
    assert "cave: step 3: the step does not match its hash" in result.stderr
    assert result.exit_code == 1
    assert run_cli.invoke_command("export", file := tmp_path / "saved").exit_code == 1
    assert file.read_text() == result.stdout
    assert [result.fight for result in Campaign().import_fights(file)] == ["bridge"]
    assert run_cli.get_error_code("-f cave export", tmp_path / "out") == "nothing_to_export"
    result = run_cli.invoke_command("-f cave export - --salvage")
    assert (result.exit_code, len(result.stdout.splitlines())) == (1, 2)
    assert len(run_cli("-f bridge export -").splitlines()) == 3


def test_a_corrupt_campaign_does_not_replace_an_earlier_export(
    run_cli, campaign_path, export_to_file
):
    backup = (file := export_to_file()).read_bytes()
    execute_script(campaign_path, "UPDATE steps SET body = 'x' WHERE position = 3")
    assert run_cli.get_error_code("export", file) == "backup_exists"
    assert file.read_bytes() == backup


def test_the_players_copy_has_no_secrets_and_says_what_it_is(
    run_cli, cave, run_second_cli, tmp_path
):
    cave.add(name="Wraith", initiative=1, side="undead", hp=40, hidden=True)
    cave.note("a trapdoor", secret=True)
    cave.damage("Ash", 3, by="Wraith")
    file = tmp_path / "players.jsonl"
    assert "not a full record" in run_cli("export --player", file)
    text = file.read_text()
    assert "the torch gutters" in text
    assert [
        word for word in ("moss", "Wraith", "undead", "trapdoor", '"hash"') if word in text
    ] == []
    assert all("not a full record" in json.loads(line)["partial"] for line in text.splitlines())
    assert run_second_cli.get_error_code("import", file) == "redacted_export"
