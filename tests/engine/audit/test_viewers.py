"""A redacted audit or export does not depend on secrets, and has the game master's verdict."""

import io
import json
import re

import msgspec
import pytest

from combatlog import Campaign, CombatlogError
from combatlog.common.viewers import SHARING_GAME_MASTER, SPECTATOR
from combatlog.projections.audit_report import render_audit
from support.errors import expect_error
from support.tampering import (
    audit_file,
    execute_script,
    find_event,
    forge_step,
    list_finding_locations,
)

ROSTER = {
    "combatant": [
        {"name": "Ash", "side": "heroes", "hp": 30, "initiative": 20, "player": "Ann"},
        {"name": "Ogre", "side": "monsters", "hp": 50, "initiative": 10},
    ]
}
WRAITH = {"name": "Wraith", "side": "undead", "hp": 40, "initiative": 1, "hidden": True}
VIEWERS = ["Ann", SPECTATOR, SHARING_GAME_MASTER]
VARIABLE_FIELDS = {"step", "steps", "time", "receipt"}


def add_hidden_combatant(fight, monkeypatch):
    fight.add(**WRAITH)
    fight.roll("1d20", by="Wraith", faces=[3])
    step = fight.damage("Wraith", "1d6")
    fight.amend(step.step, fight.instead.damage("Wraith", 2))


def change_vague_stats(fight, monkeypatch):
    fight.amend(1, fight.instead.set("Ogre", hp=51))
    fight.roll("1d20", by="Ogre", faces=[3])


def add_secret_note(fight, monkeypatch):
    step = fight.note("a trapdoor", secret=True)
    fight.amend(step.step, fight.instead.note("a pit", secret=True))


def add_undone_steps(fight, monkeypatch):
    fight.for_viewer("Ann").roll("1d20", by="Ash")
    fight.roll("1d20", by="Ash", faces=[3])
    fight.amend(2, fight.instead.damage("Ash", 9))
    fight.undo(3)


def add_what_if(fight, monkeypatch):
    fight.fork("dream").damage("Ash", 1)


def add_secret_step_of_another_version(fight, monkeypatch):
    monkeypatch.setattr(type(fight.ruleset), "version", fight.ruleset.version + 1)
    fight.note("a trapdoor", secret=True)


SECRETS = [
    add_hidden_combatant,
    change_vague_stats,
    add_secret_note,
    add_undone_steps,
    add_what_if,
    add_secret_step_of_another_version,
]


def play_campaign(seed, add_secret, monkeypatch):
    """Return the campaign, and the receipt of its first fight before the secret."""
    campaign = Campaign()
    fight = campaign.new_fight("cave", "tracker", ROSTER, seed=seed)
    fight.damage("Ash", 3)
    receipt = campaign.audit().receipt
    ruleset_type, version = type(fight.ruleset), fight.ruleset.version
    add_secret(fight, monkeypatch)
    monkeypatch.setattr(ruleset_type, "version", version + 2)
    fight.for_viewer("Ann").note("hello")
    return campaign, receipt


def remove_variable_fields(value):
    if isinstance(value, dict):
        return {k: remove_variable_fields(v) for k, v in value.items() if k not in VARIABLE_FIELDS}
    return list(map(remove_variable_fields, value)) if isinstance(value, list) else value


def collect_outputs(campaign, receipt):
    outputs = []
    for fight in (None, "cave", "dream"):
        try:
            report = campaign.audit(fight, receipt=receipt, progress=lambda *a: outputs.append(a))
            result = campaign.export(file := io.BytesIO(), fight)
        except CombatlogError as error:
            outputs.append((error.code, str(error)))
            continue
        text = "\n".join(line.text for line in render_audit(report))
        outputs.append(re.sub(r"\d+ steps|[0-9a-f]{32}", "", text))
        lines = list(map(json.loads, file.getvalue().splitlines()))
        outputs.append(remove_variable_fields(msgspec.to_builtins([report, result, lines])))
    return outputs


@pytest.mark.parametrize("add_secret", SECRETS)
@pytest.mark.parametrize("viewer", VIEWERS, ids=["player", "spectator", "sharing"])
def test_campaigns_that_differ_only_in_secrets_give_equal_output(viewer, add_secret):
    redacted, full = [], []
    for seed, modify_fight in (("moss", lambda *_: None), ("stone", add_secret)):
        with pytest.MonkeyPatch.context() as monkeypatch:
            campaign, receipt = play_campaign(seed, modify_fight, monkeypatch)
            assert campaign.audit().ok
            outputs = collect_outputs(campaign.for_viewer(viewer), receipt)
            # The game master can still select a what-if by name.
            redacted.append(outputs[:4] if viewer is SHARING_GAME_MASTER else outputs)
            full.append(len(campaign.audit().fights) + campaign.fight("cave").step)
    assert redacted[0] == redacted[1]
    assert full[0] < full[1]


def test_a_public_amendment_is_disclosed_without_its_command(campaign, cave):
    receipt = campaign.audit().receipt
    cave.amend(3, cave.instead.note("the torch flares"))
    report = campaign.audit(receipt=receipt, player=True)
    amendments = [item for item in report.fights[0].disclosures if item.kind == "amendment"]
    assert [(item.step, item.text) for item in amendments] == [(6, "step 3 was changed")]
    assert report.vouched.changed_since == [3]


def test_a_ruling_is_disclosed_by_its_public_effect(campaign, start_tracker_fight):
    fight = start_tracker_fight("cave")
    fight.add(**WRAITH)
    fight.damage("Ash", 7, by="Wraith")
    [disclosure] = campaign.audit(player=True).fights[0].disclosures
    assert (disclosure.kind, disclosure.step) == ("ruling", 3)
    assert re.findall(r"Wraith|Ash|\d+", disclosure.text) == ["Ash", "7", "23"]


def test_fights_have_the_same_names_as_in_the_viewers_list(campaign):
    for name in ("Wraith", "Ghoul"):
        roster = {"combatant": [*ROSTER["combatant"], WRAITH | {"name": name}]}
        campaign.new_fight(f"lair of {name}", "tracker", roster)
    spectator, expected = campaign.for_viewer(SPECTATOR), ["lair of someone", "lair of someone (2)"]
    spectator.export(file := io.BytesIO())
    assert [fight.name for fight in spectator.fights()] == expected
    assert [fight.name for fight in spectator.audit().fights] == expected
    assert [json.loads(line)["fight"] for line in file.getvalue().splitlines()] == expected
    with expect_error("unknown_name"):
        spectator.audit("lair of Wraith")


@pytest.mark.parametrize(
    ("step", "change"),
    [
        (7, lambda step: find_event(step, "damaged").update(hp=1)),
        (7, lambda step: step.update(version=99)),
        (4, lambda step: find_event(step, "damaged").update(hp=1)),
    ],
    ids=["outcome", "version", "undone"],
)
def test_a_forged_secret_step_fails_the_audit_without_details(run_cli, cave, step, change):
    cave.add(**WRAITH)
    cave.damage("Wraith", 5)
    forge_step(run_cli.campaign, step, change)
    assert list_finding_locations(audit_file(run_cli.campaign, player=True)) == [
        ("cave", None, "withheld")
    ]


def test_a_forged_public_step_is_reported_without_its_values(run_cli, cave):
    forge_step(run_cli.campaign, 2, lambda step: find_event(step, "damaged").update(hp=1))
    [finding] = audit_file(run_cli.campaign, player=True).findings
    assert (finding.step, finding.recorded, finding.expected) == (2, None, None)


def test_a_forged_what_if_fails_the_audit_without_being_listed(run_cli, cave):
    cave.fork("dream").damage("Ash", 1)
    forge_step(run_cli.campaign, 7, lambda step: find_event(step, "damaged").update(hp=1), fight=2)
    report = audit_file(run_cli.campaign, player=True)
    assert [fight.name for fight in report.fights] == ["cave"]
    assert list_finding_locations(report) == [(None, None, "withheld")]


def test_a_corrupt_fight_discloses_nothing(run_cli, cave):
    cave.add(**WRAITH)
    execute_script(run_cli.campaign, "UPDATE steps SET body = replace(body, 'hidden', 'hidder')")
    report = audit_file(run_cli.campaign, player=True)
    assert list_finding_locations(report) == [("fight number 1", 6, "hash")]
    assert report.fights[0].disclosures == []


@pytest.mark.parametrize(
    "change",
    [
        lambda step: step["events"].append({"type": "Wraith"}),
        lambda step: step["events"].append({"type": "left", "who": "Wraith"}),
        lambda step: step.update(author="Wraith"),
        lambda step: step.update(version=4242),
        lambda step: step.update(command={"type": "undo", "steps": 4242}, events=[]),
    ],
)
def test_a_findings_problem_never_quotes_the_fight(run_cli, cave, change):
    forge_step(run_cli.campaign, 3, change)
    [finding, *_] = audit_file(run_cli.campaign).findings
    assert not re.search("Wraith|4242", finding.problem)
