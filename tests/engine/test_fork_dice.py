"""A what-if rolls from a seed of its own, unless it is started with `same_dice`."""

from hashlib import sha256

import pytest

from combatlog.events.commands import Amend
from combatlog.events.dice import keyed_faces
from combatlog.events.vocabulary import Rolled
from support.amendments import drop_step
from support.fights import find_events
from support.internals import get_history
from support.random_play import RandomPlayer
from support.tampering import audit_file, find_event, forge_step, list_finding_locations

SEED = "moss and stone"
SIDE_COUNT = 1000
DICE = f"3d{SIDE_COUNT}"


def compute_faces(fork_names, draw=0, purpose="roll"):
    """Return Ash's faces on `DICE` after `fork_names`, by the derivation in docs/format.md."""
    seed = SEED
    for name in fork_names:
        seed = sha256(f"{seed}\n{name}".encode()).hexdigest()
    next_face = keyed_faces(seed, "Ash", purpose, draw)
    return tuple(next_face(SIDE_COUNT) for _ in range(3))


def roll_faces(fight):
    return fight.roll(DICE, by="Ash").events[0].faces


def test_each_fork_has_its_own_dice(campaign, cave):
    dream, vision = cave.fork("dream"), cave.fork("vision")
    nested, same = dream.fork("nested"), dream.fork("same", same_dice=True)
    assert roll_faces(cave) == compute_faces([])
    assert roll_faces(dream) == roll_faces(same) == compute_faces(["dream"])
    assert roll_faces(vision) == compute_faces(["vision"])
    assert roll_faces(campaign.fight(nested.name)) == compute_faces(["dream", "nested"])
    assert campaign.audit().findings == []


@pytest.mark.parametrize(("option", "fork_names"), [("", ["dream"]), ("--same-dice", [])])
def test_the_command_selects_the_dice(run_cli, campaign, cave, option, fork_names):
    run_cli(f"fork dream {option}")
    assert roll_faces(campaign.fight("dream")) == compute_faces(fork_names)
    assert ("with the same dice" in run_cli("audit")) == bool(option)


def test_undo_past_the_fork_keeps_the_forks_seed(campaign, cave):
    roll_faces(cave)
    dream = cave.fork("dream")
    dream.undo()
    dream.redo()
    assert find_events(dream, Rolled)[-1].faces == compute_faces([])
    dream.undo()
    assert roll_faces(dream) == compute_faces(["dream"])
    assert campaign.audit().findings == []


def test_an_amendment_keeps_copied_rolls_and_derives_no_face_from_the_parent(campaign, cave):
    roll_faces(cave)
    cave.roll("1d4", by="Ash", purpose="spot")
    dream = cave.fork("dream")
    roll_faces(dream)
    dream.amend(3, dream.instead.roll(DICE, by="Ash", purpose="climb"))
    dream.amend(7, dream.instead.roll(DICE, by="Ash", purpose="spot"))
    assert [roll.faces for roll in find_events(dream, Rolled)[-4:]] == [
        compute_faces(["dream"], purpose="climb"),
        compute_faces([]),
        compute_faces(["dream"], purpose="spot"),
        compute_faces(["dream"], draw=1),
    ]
    assert campaign.audit().findings == []


def test_replacing_the_roster_of_a_fork_keeps_its_rolls_and_seed(campaign, cave):
    dream = cave.fork("dream")
    combatants = [
        {"name": name, "side": name, "hp": 60, "initiative": "1d20"} for name in ("Ash", "Ogre")
    ]
    dream.amend(1, dream.instead.start({"combatant": combatants}))
    assert find_events(dream, Rolled) == find_events(cave, Rolled)
    assert roll_faces(dream) == compute_faces(["dream"])
    assert campaign.audit().findings == []


def test_an_import_under_another_name_keeps_the_forks_seed(run_cli, campaign, cave):
    cave.fork("dream")
    run_cli("import - --as copy", stdin=run_cli("-f dream export -"))
    assert roll_faces(campaign.fight("copy")) == compute_faces(["dream"])


def test_a_roll_forged_from_the_parents_seed_fails_the_audit(run_cli, cave):
    roll_faces(cave.fork("dream"))
    faces = compute_faces([])
    forged_fields = {"faces": faces, "total": sum(faces)}
    forge_step(
        run_cli.campaign, 7, lambda step: find_event(step, "rolled").update(forged_fields), fight=2
    )
    assert list_finding_locations(audit_file(run_cli.campaign)) == [("dream", 7, "dice")]


def test_random_play_in_nested_forks_passes_the_audit(rules, campaign):
    player = RandomPlayer(rules, 1, campaign=campaign, dice="engine")
    for index in range(1, 60):
        player.play_step()
        fight = player.fight
        step_number = player.rng.choice(fight.steps()[-8:]).step
        if index % 15 == 0:
            at = player.rng.choice([None, step_number])
            player.fight = fight.fork(f"fork {index}", at, same_dice=index == 30)
        elif index % 4 == 0 and step_number > 1:
            drop_step(fight, step_number)
    assert any(isinstance(step.command, Amend) for step in get_history(player.fight).steps)
    assert campaign.audit().findings == []
