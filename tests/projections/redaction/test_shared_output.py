"""`--player`: the game master's output, in the form that can be shared with the table."""

import re

import pytest
from msgspec import json

from combatlog import Campaign
from combatlog.events.vocabulary import Rolled
from support.fights import create_table_fight
from support.internals import get_history
from support.random_play import RandomPlayer
from support.spherus import ALLEY, create_combatant

LURKER = (
    "add Lurker side=shadows hp=977 hidden=yes strength=0 dexterity=0 agility=0 health=0"
    " willpower=0 intelligence=0 skills.art=25"
)
OUTPUTS = [
    "status",
    "status --json",
    "status --at 6",
    "log",
    "fights",
    "fights --json",
    "replay",
    "replay --markdown",
    "why kojak",
    "audit",
    "audit --json",
    "export -",
    "stats damage",
    "stats dice-faces",
    "query 'FROM events' --format json",
]
SECRETS = ["lurker", "shadows", "977", "roundhouse", "open sesame", "second thoughts", "trapdoor"]


@pytest.fixture
def ambush(run_cli):
    """The Lurker kicks Kojak for 13 and is hit back. Every command has `--player`."""
    run_cli("new alley --rules spherus --dice table --seed 'open sesame' --roster", ALLEY)
    lines = [
        LURKER,
        "note second thoughts",
        "undo",
        "note a trapdoor --secret",
        "do lurker roundhouse-kick kojak",
        "do kojak bite lurker",
        "next",
        "answer 9 1",
        "answer 83 11 90 20",
        "note a LURKER in a cloak",
    ]
    run_cli.play_output = "".join(run_cli(f"{line} --player") for line in lines)
    return run_cli


@pytest.mark.parametrize("line", OUTPUTS)
def test_no_player_output_carries_a_secret(ambush, line):
    # Times and hashes may hold any digits.
    output = re.sub(r"[\d:.]{8,}|[0-9a-f]{16,}", "", ambush(f"{line} --player").lower())
    assert output.strip()
    assert [secret for secret in SECRETS if secret in output] == []


def test_play_commands_and_their_refusals_keep_the_secrets_too(ambush):
    output = ambush.play_output + ambush.get_error_message("do lurker bite kojak --player")
    assert [secret for secret in [*SECRETS[:5], "83"] if secret in output.lower()] == []
    assert "there is no combatant 'lurk'" in ambush.get_error_message("why lurk --player")


def test_players_still_see_what_happens_to_them(ambush):
    replay = ambush("replay --player")
    assert "someone hits Kojak\n" in replay
    assert "Kojak takes 13 damage: now on 31 hp" in replay
    assert "Kojak: bite on someone" in replay
    assert "Lurker" in ambush("replay")


def test_a_reveal_is_an_arrival_and_what_went_before_stays_masked(ambush):
    assert "Lurker joins shadows with 946 hp" in ambush("reveal lurker --player")
    assert "roundhouse" not in ambush("replay --player")
    assert "Lurker" in ambush("status --player")
    assert "Lurker" not in ambush("status --player --at 6")
    ambush("undo")
    assert "Lurker" not in ambush("replay --player")


def test_a_removed_hidden_combatant_stays_a_secret(ambush):
    ambush("remove lurker")
    assert "lurker" not in (ambush("replay --player") + ambush("log --player")).lower()


@pytest.mark.parametrize(
    ("damage", "word"),
    [
        (0, "unhurt"),
        (488, "hurt"),
        (489, "bloodied"),
        (732, "bloodied"),
        (733, "badly hurt"),
        (977, "down"),
    ],
)
def test_a_vague_combatants_hit_points_are_a_word(damage, word):
    fight = create_table_fight(
        "spherus", create_combatant("Ann"), create_combatant("Ogre", hp=977, vague=True)
    )
    narration = fight.tell(fight.damage("ogre", damage), player=True)
    ogre = fight.status(player=True)["Ogre"]
    assert (ogre.hp, ogre.max_hp, ogre.health) == (None, None, word)
    assert f"damage: {word}\n" in narration
    assert fight.status()["Ogre"].hp == 977 - damage
    if 0 < damage < 977:
        events = json.encode([step.events for step in fight.steps(player=True)]).decode()
        assert "977" not in events
        assert f":{977 - damage}" not in events


def test_hiding_one_name_leaves_a_longer_one_alone():
    fight = create_table_fight(
        "spherus", create_combatant("Dan", "a", hidden=True), create_combatant("Dan Dare", "b")
    )
    fight.note("Dan Dare sees Dan in danger")
    assert "Note: Dan Dare sees someone in danger" in fight.replay(player=True)


@pytest.mark.parametrize("seed", range(4))
def test_whoever_is_hidden_in_a_random_fight_is_nowhere_in_the_players_view(rules, seed):
    player = RandomPlayer(rules, seed, campaign=Campaign(), with_rulings=False)
    fight = player.fight
    while fight.step < 50 or get_history(fight).current.action:
        player.play_step()
    name = max(fight.state.combatants, key=len)
    fight.hide(name)
    view = fight.view(player=True)
    frames = [(frame.step, frame.get_status(0)) for frame in view.iterate_frames()]
    assert name not in json.encode(frames).decode()
    assert any(isinstance(event, Rolled) for step in view.steps for event in step.events)


def test_players_keep_the_order_of_turns_while_a_hidden_combatant_acts(run_cli):
    run_cli("new camp --rules tracker")
    for entrant in ("Slow initiative=1", "Quick initiative=5", "Lurker initiative=9 hidden=yes"):
        run_cli(f"add {entrant} side=all hp=5")
    for _ in range(4):
        run_cli("next")
    assert run_cli.get_json("status --json")["turn"] == "Lurker"
    assert re.findall("Slow|Quick", run_cli("status --player"))[:2] == ["Quick", "Slow"]


@pytest.mark.parametrize(
    "line", ["set lurker hp=999", "do lurker psi-bolt kojak", "do kojak bite nobody"]
)
def test_a_refusal_gives_no_figure_of_the_hidden_nor_counts_them(ambush, line):
    assert not re.search(r"\d|someone", ambush.get_error_message(f"{line} --player"))


def test_a_refusal_suggests_only_visible_names(ambush):
    message = ambush.get_error_message("damage nobody 3 --player")
    assert ("Kojak" in message, "Lurker" in message) == (True, False)


def test_a_refusal_gives_no_figure_of_the_vague(ambush):
    ambush("reveal lurker --vague")
    assert "977" not in ambush.get_error_message("set lurker hp=999 --player")


@pytest.mark.parametrize("spelling", ["vampire-zoë2", "VampireZoe 2", "VAMPIRE_ZOË_2"])
def test_a_hidden_name_is_masked_however_it_is_spelt(run_cli, spelling):
    run_cli("new crypt --rules tracker")
    run_cli("add Ilse side=party hp=9 initiative=2")
    run_cli("add 'Vampire Zoë 2' side=undead hp=9 initiative=1 hidden=yes")
    run_cli("next")
    run_cli("note", f"beware {spelling}")
    run_cli("do ilse hunt", f"quarry={spelling}")
    run_cli("roll --by ilse", f"1d20[{spelling}]+2d6[{spelling}]")
    for line in ("replay", "log", "query 'FROM events' --format json"):
        assert "vampire" not in run_cli(f"{line} --player").lower()


def test_a_question_does_not_name_a_hidden_attackers_technique():
    fight = create_table_fight(
        "spherus",
        create_combatant("Ann", hidden=True),
        create_combatant("Bob", skills={"defense": 30, "art": 30}),
    )
    fight.do("ann", "untrained-kick", "bob")
    fight.next()
    fight.answer(1, 99)
    assert fight.status().waiting.purpose == "reaction to untrained-kick"
    assert fight.status(player=True).waiting.purpose == "reaction to something"
    fight.answer("none")
    assert "untrained-kick" not in fight.replay(player=True)
