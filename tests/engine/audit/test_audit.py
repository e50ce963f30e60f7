"""Valid play passes the audit, and a forgery fails it even with recomputed hashes."""

import json
import sys

import pytest

from combatlog import GAME_MASTER, Refused
from combatlog.engine.audit import replay_verifier
from combatlog.events.dice import keyed_faces
from combatlog.projections.audit_report import run_audit
from combatlog.rulesets.registry import load_ruleset
from support.internals import get_history, get_store
from support.random_play import RandomPlayer
from support.tampering import audit_file, find_event, forge_step, list_finding_locations
from support.third_party import install_scuffle

VERSION = load_ruleset("tracker").version


def list_disclosures(report, kind):
    return [(item.step, item.text) for item in report.fights[0].disclosures if item.kind == kind]


@pytest.mark.parametrize("seed", range(3))
def test_random_play_with_amendments_and_forks_passes(rules, seed, monkeypatch):
    monkeypatch.setattr(replay_verifier, "_MAX_RECOUNTED_STEPS", 15)
    player = RandomPlayer(rules, seed)
    fight, choose_item = player.fight, player.rng.choice
    while fight.step < 50:
        player.play_step()
        if fight.step % 9 == 0:
            step = choose_item(get_history(fight).timeline.live).step
            correction = choose_item([None, fight.instead.next(), fight.instead.note("instead")])
            try:
                fight.amend(step, correction, drop_illegal=True)
            except Refused:
                continue
    fight.fork("what if", at=choose_item(range(1, 50))).note("and then")
    assert run_audit(get_store(fight)).findings == []
    assert run_audit(get_store(fight), viewer=GAME_MASTER.select_audience(True)).ok


def test_the_command_reports_each_fight_and_changes_nothing(run_cli, campaign_path):
    before = campaign_path.read_bytes()
    report = run_cli.get_json("audit --json")
    assert [(fight["name"], fight["steps"]) for fight in report["fights"]] == [
        ("cave", 6),
        ("bridge", 3),
    ]
    assert (report["ok"], report["receipt"]) == (True, report["fights"][1]["receipt"])
    assert run_cli.get_json("-f cave audit --json")["receipt"] == report["fights"][0]["receipt"]
    assert report["receipt"] in run_cli("audit")
    assert campaign_path.read_bytes() == before


def test_a_forged_outcome_is_named_with_what_the_rules_give(run_cli, campaign_path):
    forge_step(campaign_path, 4, lambda step: find_event(step, "damaged").update(hp=29))
    json_result = run_cli.invoke_command("audit --json")
    assert (json_result.exit_code, json.loads(json_result.stdout)["ok"]) == (1, False)
    result = run_cli.invoke_command("audit")
    [finding, verdict] = result.stderr.splitlines()
    assert result.exit_code == 1
    assert finding.startswith("cave, step 4: the rules give another outcome: recorded {")
    assert '"hp":29' in finding.partition("expected")[0]
    assert '"hp":23' in finding.partition("expected")[2]
    assert verdict == "Error: the audit failed, with 1 finding"
    assert audit_file(campaign_path, "bridge").ok


def forge_faces(step):
    """Replace the faces, and make the events that follow consistent with them."""
    rolled, damaged = find_event(step, "rolled"), find_event(step, "damaged")
    face = 1 if rolled["total"] > 2 else 6
    rolled.update(faces=[face, face], total=2 * face)
    damaged.update(rolled=2 * face, dealt=2 * face, hp=50 - 2 * face)


def test_a_forged_engine_die_is_derived_again_from_the_seed(run_cli, cave):
    roller = get_history(cave).steps[1].events[0]
    next_face = keyed_faces("moss and stone", roller.who, roller.purpose, 0)
    forge_step(run_cli.campaign, 2, forge_faces)
    report = audit_file(run_cli.campaign)
    assert list_finding_locations(report) == [("cave", 2, "dice")]
    assert f'"faces":[{next_face(6)},{next_face(6)}]' in report.findings[0].expected


@pytest.mark.parametrize("change", [{"draw": 5}, {"draw": -1}, {"dice": "9999d6"}, {"draw": None}])
def test_a_roll_cannot_be_swapped_for_another_draw(run_cli, cave, change):
    forge_step(run_cli.campaign, 2, lambda step: find_event(step, "rolled").update(change))
    assert list_finding_locations(audit_file(run_cli.campaign)) == [("cave", 2, "dice")]


def test_an_engine_roll_cannot_be_relabelled_as_table_dice(run_cli, cave):
    forge_step(
        run_cli.campaign, 2, lambda step: find_event(step, "rolled").update(draw=None, entered=True)
    )
    assert list_finding_locations(audit_file(run_cli.campaign)) == [("cave", 2, "rules")]


def test_a_forgery_inside_an_amendment_is_caught(run_cli, cave):
    cave.amend(2, cave.instead.damage("Ogre", "2d6"))
    forge_step(run_cli.campaign, 6, lambda step: forge_faces(step["rewritten"][0]))
    assert list_finding_locations(audit_file(run_cli.campaign)) == [("cave", 6, "dice")]


@pytest.mark.parametrize(
    ("step", "change", "kind"),
    [
        (3, lambda step: "{not json", "format"),
        (1, lambda step: "[]", "format"),
        (3, lambda step: "[" * 100_000, "format"),
        (3, lambda step: step.update(step=9), "format"),
        (3, lambda step: step.update(time="0001-01-01T00:00:00Z"), "format"),
        (3, lambda step: step["events"].append({"type": "miracle"}), "format"),
        (3, lambda step: step["events"].append({"type": "defeated", "who": "Ogre"}), "rules"),
        (4, lambda step: find_event(step, "damaged").update(target="Nobody"), "rules"),
        (4, lambda step: step["command"].update(targets=["Nobody"]), "rules"),
        (4, lambda step: step.update(amended_in=2), "format"),
        (5, lambda step: step["command"].update(steps=99), "format"),
        (5, lambda step: step.update(events=[{"type": "defeated", "who": "Ash"}]), "format"),
        (5, lambda step: step.update(command={"type": "amend", "step": 77}), "format"),
        (5, lambda step: step.update(command={"type": "amend", "step": 1}), "format"),
        (5, lambda step: step.update(command={"type": "amend", "step": 2}), "rules"),
        (1, lambda step: step["command"].update(seed="another"), "format"),
        (1, lambda step: find_event(step, "fight_started").update(algorithm="mine"), "dice"),
        (1, lambda step: find_event(step, "joined").update(sheet={"wings": 2}), "rules"),
    ],
)
def test_an_invalid_step_is_a_finding(run_cli, cave, step, change, kind):
    forge_step(run_cli.campaign, step, change)
    assert list_finding_locations(audit_file(run_cli.campaign))[0] == ("cave", step, kind)
    assert not audit_file(run_cli.campaign, player=True).ok


def test_a_ruleset_that_is_not_installed_is_a_finding(campaign_path):
    forge_step(campaign_path, 1, lambda step: step["command"].update(rules="quidditch"))
    [finding] = audit_file(campaign_path).findings
    assert (finding.fight, finding.kind, finding.recorded) == ("cave", "ruleset", "quidditch")


@pytest.fixture
def upgrade(monkeypatch):
    """Return a function that installs the next tracker version, whose rulings deal 1 more."""
    ruleset_type = type(load_ruleset("tracker"))
    damage = ruleset_type.apply_damage

    def deal_extra_damage(self, table, source, target, amount, *args, **options):
        damage(self, table, source, target, amount + 1, *args, **options)

    def install_next_version():
        monkeypatch.setattr(ruleset_type, "version", VERSION + 1)
        monkeypatch.setattr(ruleset_type, "apply_damage", deal_extra_damage)

    return install_next_version


def forge_outcome(version):
    def change_step(step):
        find_event(step, "damaged").update(hp=29)
        step.update(version=version)

    return change_step


def test_a_step_under_another_rules_version_is_reported_as_that(run_cli, cave, upgrade):
    upgrade()
    cave.damage("Ash", 1)
    report = audit_file(run_cli.campaign)
    assert report.ok
    [summary, *unreproduced] = list_disclosures(report, "version")
    assert summary == (
        1,
        f"steps 1 to 4 used version {VERSION} of tracker, and version {VERSION + 1} is installed;"
        " 2 steps could not be reproduced",
    )
    assert [step for step, _ in unreproduced] == [2, 4]
    assert run_cli.get_json("audit --json")["fights"][0]["unreproduced_steps"] == 2
    assert "2 steps of older rules could not be reproduced" in run_cli("audit").splitlines()[-1]


def test_older_steps_that_are_reproduced_count_as_checked(run_cli, cave, monkeypatch):
    cave.amend(1, cave.instead.set("Ash", hp=40))
    monkeypatch.setattr(type(cave.ruleset), "version", VERSION + 1)
    report = audit_file(run_cli.campaign)
    assert (report.ok, report.fights[0].unreproduced_steps) == (True, 0)


@pytest.mark.parametrize("version", [0, -1, VERSION + 1, 99])
def test_a_forged_outcome_under_an_unreleased_version_fails(run_cli, cave, version):
    forge_step(run_cli.campaign, 4, forge_outcome(version))
    report = audit_file(run_cli.campaign)
    assert list_finding_locations(report) == [("cave", 4, "version")]
    assert ("upgrade" in report.findings[0].problem) == (version > VERSION)


@pytest.mark.parametrize("step_number", [3, 5])
def test_an_unreleased_version_fails_on_a_note_or_an_undo(run_cli, cave, step_number):
    forge_step(run_cli.campaign, step_number, lambda step: step.update(version=99))
    assert list_finding_locations(audit_file(run_cli.campaign)) == [
        ("cave", step_number, "version")
    ]


def test_an_unreleased_opening_version_is_one_finding(run_cli, cave):
    forge_step(
        run_cli.campaign, 1, lambda step: find_event(step, "fight_started").update(version=99)
    )
    assert list_finding_locations(audit_file(run_cli.campaign)) == [("cave", 1, "version")]


@pytest.mark.parametrize("starts_before_upgrade", [False, True])
def test_a_forged_step_cannot_claim_a_lower_version_than_an_earlier_step(
    run_cli, start_tracker_fight, upgrade, starts_before_upgrade
):
    if not starts_before_upgrade:
        upgrade()
    fight = start_tracker_fight("cave")
    upgrade()
    fight.note("played under the new version")
    fight.damage("Ash", 7)
    forge_step(run_cli.campaign, 3, forge_outcome(VERSION))
    assert list_finding_locations(audit_file(run_cli.campaign)) == [("cave", 3, "version")]


def test_a_fight_of_a_newer_version_accepts_no_steps(run_cli, cave, upgrade, monkeypatch):
    upgrade()
    cave.damage("Ash", 1)
    cave.fork("dream")
    monkeypatch.undo()
    assert run_cli.get_error_code("-f cave note later") == "ruleset_outdated"
    assert run_cli.get_error_code("-f dream undo") == "ruleset_outdated"


def test_dice_are_still_checked_under_another_rules_version(run_cli, cave, upgrade):
    upgrade()
    forge_step(run_cli.campaign, 2, forge_faces)
    assert list_finding_locations(audit_file(run_cli.campaign)) == [("cave", 2, "dice")]


def test_an_older_amendment_in_a_fork_may_reuse_only_recorded_rolls(run_cli, cave, upgrade):
    fork = cave.fork("dream")
    fork.amend(2, fork.instead.damage("Ogre", "2d6+1", by="Ash"))
    upgrade()
    assert audit_file(run_cli.campaign).findings == []
    forge_step(run_cli.campaign, 7, lambda step: forge_faces(step["rewritten"][0]), fight=2)
    assert list_finding_locations(audit_file(run_cli.campaign)) == [("dream", 7, "dice")]


@pytest.mark.parametrize("fight_id", [1, 2])
@pytest.mark.parametrize("options", ["", "--player"])
@pytest.mark.parametrize(
    "change",
    [
        lambda step: step["command"].update(rules="quidditch"),
        lambda step: "{not json",
        lambda step: step["events"].append({"type": "left", "who": "Nobody"}),
    ],
)
def test_an_unreadable_fight_does_not_stop_the_audit(
    run_cli, campaign_path, change, options, fight_id
):
    forge_step(campaign_path, 1, change, fight=fight_id)
    result = run_cli.invoke_command(f"audit --json {options}")
    assert result.exit_code == 1
    verdicts = [fight["ok"] for fight in json.loads(result.stdout)["fights"]]
    assert verdicts == [fight_id != 1, fight_id != 2]


@pytest.mark.parametrize("player", [False, True])
def test_an_exception_in_a_ruleset_does_not_stop_the_audit(
    campaign, start_tracker_fight, monkeypatch, player
):
    with install_scuffle():
        campaign.new_fight("green", "scuffle")
        start_tracker_fight("cave")
        load_ruleset.cache_clear()
        monkeypatch.setitem(sys.modules, "support.scuffle", None)  # Importing it now fails.
        report = campaign.audit(player=player)
    assert [fight.ok for fight in report.fights] == [False, True]
    assert report.findings[0].kind == "ruleset"
    assert "fails to load" in report.findings[0].problem


def test_it_lists_rulings_amendments_table_dice_and_undone_rolls(run_cli, cave):
    cave.roll("1d20", by="Ash", purpose="climb", faces=[3])
    cave.undo()
    cave.roll("1d20", by="Ash", purpose="climb", faces=[19])
    cave.undo()
    cave.redo()
    cave.amend(3, cave.instead.heal("Ogre", 2))
    report = audit_file(run_cli.campaign)
    assert list_disclosures(report, "ruling") == [
        (2, "damage Ogre 2d6 --by Ash"),
        (3, "heal Ogre 2"),
    ]
    assert list_disclosures(report, "undone roll") == [
        (6, "Ash rolled 3 on 1d20 (climb); undone in step 7")
    ]
    assert list_disclosures(report, "table dice") == [
        (8, "1 roll typed in from here on, for Ash (1 by the game master)")
    ]
    assert list_disclosures(report, "amendment") == [
        (11, "amend 3 heal Ogre 2, which was first note 'the torch gutters'")
    ]


def test_control_characters_in_a_report_are_escaped(run_cli, cave):
    cave.note("\x1b[2J\x9b31m\u202e")
    cave.amend(6, None)
    forge_step(run_cli.campaign, 3, lambda step: find_event(step, "noted").update(text="\x9b2J"))
    for line in ("audit", "audit --json"):
        assert not {"\x1b", "\x9b", "\u202e"} & set(run_cli.invoke_command(line).output)
