"""The audit lists the players who submitted steps, and fails on an unauthorized author."""

import random
from contextlib import suppress
from itertools import cycle

import pytest

from combatlog import Refused
from combatlog.engine.simulation.tactic_runner import choose_automatic_command
from combatlog.events.commands import Answer, Undo
from support.random_play import RandomPlayer
from support.tampering import audit_file, forge_step, list_finding_locations

ROSTER = {
    "combatant": [
        {"name": "Ash", "side": "heroes", "hp": 30, "initiative": "1d20", "player": "Ann"},
        {"name": "Birch", "side": "heroes", "hp": 30, "initiative": "1d20", "player": "Bob"},
        {"name": "Ogre", "side": "monsters", "hp": 50, "initiative": 1},
    ]
}


@pytest.fixture
def fight(campaign):
    fight = campaign.new_fight("cave", "tracker", ROSTER, dice="table")
    ann, bob = fight.for_viewer("ann"), fight.for_viewer("Bob")
    bob.answer(5)
    ann.answer(19)
    ann.do("Ash", "stab", "Ogre")
    ann.next()
    ann.roll("1d20", by="Ash", faces=[7])
    fight.roll("1d20", by="Ash", faces=[8])
    fight.damage("Ogre", 1)
    bob.note("a mistake")
    assert bob.undo().step == 10
    return fight


@pytest.mark.parametrize("player", [False, True])
def test_the_audit_counts_each_authors_steps_and_table_dice(run_cli, fight, player):
    report = audit_file(run_cli.campaign, player=player)
    [summary] = report.fights
    assert (report.findings, summary.authors) == ([], {"Ann": 4, "Bob": 1})
    assert [item.text for item in summary.disclosures if item.kind == "table dice"] == [
        "4 rolls typed in from here on, for Birch (1 by Bob), Ash (2 by Ann, 1 by the game master)"
    ]
    assert "Ann submitted 4 steps" in run_cli("audit" + " --player" * player)


@pytest.mark.parametrize(
    ("step", "author"),
    [
        (1, "Ann"),
        (2, "Ann"),
        (4, "Bob"),
        (5, "Bob"),
        (6, "Bob"),
        (7, "Ann "),
        (8, "Ann"),
        (10, "Ann"),
    ],
    ids=["new", "answer", "do", "next", "roll", "not a player", "ruling", "undo"],
)
def test_an_unauthorized_author_fails_the_audit(run_cli, fight, step, author):
    forge_step(run_cli.campaign, step, lambda body: body.update(author=author))
    assert list_finding_locations(audit_file(run_cli.campaign)) == [("cave", step, "author")]
    assert not audit_file(run_cli.campaign, player=True).ok


def test_an_author_cannot_type_dice_for_another_player(run_cli, campaign):
    campaign.new_fight("cave", "tracker", ROSTER, dice="table").answer(19, 5)
    forge_step(run_cli.campaign, 2, lambda body: body.update(author="Ann"))
    assert list_finding_locations(audit_file(run_cli.campaign)) == [("cave", 2, "author")]


def test_control_is_judged_at_the_time_of_the_step(run_cli, fight):
    fight.set("Ash", player="Bob")
    fight.for_viewer("Bob").roll("1d20", by="Ash", faces=[9])
    fight.amend(1, fight.instead.set("Ash", player="Cy"))
    fight.fork("dream")
    assert audit_file(run_cli.campaign).findings == []


def test_an_author_inside_an_amendment_cannot_be_forged(run_cli, fight):
    fight.amend(7, None)
    forge_step(run_cli.campaign, 11, lambda body: body["rewritten"][0].update(author="Ann"))
    assert list_finding_locations(audit_file(run_cli.campaign)) == [("cave", 11, "rules")]


@pytest.mark.parametrize("dice", ["engine", "table"])
def test_every_step_that_players_can_submit_passes_the_audit(campaign, rules, dice):
    random_player = RandomPlayer(rules, 0, campaign=campaign, dice=dice, with_rulings=False)
    fight, generator = random_player.fight, random.Random(rules)
    while fight.status().waiting:
        random_player.play_step()
    for name, player in zip(list(fight.state.combatants), cycle(["Ann", "Bob"])):
        fight.set(name, player=player)
    while fight.step < 80 and not fight.state.over:
        if questions := fight.view().questions:
            question = generator.choice(questions)
            command = Answer((random_player.choose_answer(question),), question.id)
            player_command = Answer(command.values * generator.randint(1, 3), question.id)
        else:
            player_command = command = choose_automatic_command(fight.ruleset, fight.state, None)
        if generator.random() < 0.1:
            player_command = Undo()
        for player in ("Ann", "Bob"):
            with suppress(Refused):
                fight.execute(player_command, player)
                break
        else:
            fight.execute(command)
    report = campaign.audit()
    assert report.findings == []
    assert report.fights[0].authors.keys() == {"Ann", "Bob"}
