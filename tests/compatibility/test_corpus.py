"""Campaigns recorded by the release (commit 9738766) stay readable, auditable and playable."""

import json
import lzma
import random

import pytest

from combatlog import Campaign
from combatlog.engine.decider import group_by_action
from combatlog.engine.inputs.providers import RulesChangedError
from combatlog.events.dice import parse
from compatibility.build import FIXTURE_DIRECTORY
from compatibility.comparison import select_released_fields
from support.cli import CliDriver
from support.tampering import read_stored_rows
from support.third_party import install_scuffle


def read_corpus_file(name):
    return lzma.decompress((FIXTURE_DIRECTORY / "corpus" / f"{name}.xz").read_bytes())


EXPECTED = json.loads(read_corpus_file("expected.json"))
RULESET_NAMES = sorted({fight["status"]["rules"] for fight in EXPECTED.values()})
parametrize_ruleset = pytest.mark.parametrize("ruleset_name", RULESET_NAMES)


@pytest.fixture(autouse=True)
def install_corpus(run_cli):
    run_cli.campaign.write_bytes(read_corpus_file("campaign.combatlog"))
    with install_scuffle():
        yield


def get_fight_names(ruleset_name):
    return [name for name, fight in EXPECTED.items() if fight["status"]["rules"] == ruleset_name]


def answer_open_questions(fight):
    generator = random.Random(fight.name)
    while question := fight.status().waiting:
        if question.options:
            fight.answer(generator.choice(question.options))
        else:
            fight.answer(
                parse(question.dice).throw(lambda sides: generator.randint(1, sides)).faces
            )


@parametrize_ruleset
def test_each_fight_opens_with_the_released_states(run_cli, ruleset_name):
    for name in get_fight_names(ruleset_name):
        for expected in (EXPECTED[name]["status"], EXPECTED[name]["middle_status"]):
            is_final = expected is EXPECTED[name]["status"]
            options = [] if is_final else ["--at", expected["step"]]
            actual = run_cli.get_json("status --json -f", name, *options)
            assert select_released_fields(actual, expected) == expected, name


@parametrize_ruleset
def test_each_fight_passes_the_audit_with_the_released_receipt(campaign, ruleset_name):
    for name in get_fight_names(ruleset_name):
        report = campaign.audit(name)
        assert [str(finding) for finding in report.findings] == []
        assert report.receipt == EXPECTED[name]["receipt"]


@pytest.mark.parametrize("exporter", ["release", "current"])
def test_an_export_imports_with_every_byte(run_cli, tmp_path, exporter):
    export = read_corpus_file("export.jsonl") if exporter == "release" else run_cli("export -")
    (import_directory := tmp_path / "imported").mkdir()
    importer = CliDriver(import_directory)
    importer("import -", stdin=export)
    assert read_stored_rows(importer.campaign) == read_stored_rows(run_cli.campaign)


@parametrize_ruleset
def test_each_fight_accepts_new_steps(run_cli, ruleset_name):
    with Campaign(run_cli.campaign) as campaign:
        for name in get_fight_names(ruleset_name):
            fight = campaign.fight(name)
            try:
                answer_open_questions(fight)
            except RulesChangedError:
                # Allowed only if the installed rules do not reproduce the action's recorded events.
                [report] = campaign.audit(name).fights
                unreproduced = {d.step for d in report.disclosures if "another outcome" in d.text}
                open_steps = group_by_action(fight.steps())[-1]
                assert unreproduced & {step.amended_in or step.step for step in open_steps}, name
                while fight.status().waiting:
                    fight.undo()
            if not fight.status().over:
                fight.next()
                answer_open_questions(fight)
            fight.note("a new step")
            assert fight.step > EXPECTED[name]["status"]["step"]
            assert [str(finding) for finding in campaign.audit(name).findings] == []
