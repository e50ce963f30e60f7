"""`Fight.execute`: command structs, the expected step, request ids and the clock."""

from datetime import UTC, datetime, timedelta
from itertools import count

import pytest

from combatlog import Campaign, Do, Fight, FightMovedOn
from combatlog.events import commands
from support.errors import expect_error
from support.fights import create_party_fight
from support.paths import DOCS_DIRECTORY


@pytest.fixture
def fight():
    return create_party_fight()


def test_a_struct_with_names_as_typed_is_stored_resolved(fight):
    step = fight.execute(commands.Damage(("og",), "4", by="ils"))
    assert (step.command.targets, step.command.by) == (("Ogre",), "Ilse")
    assert fight.status()["Ogre"].hp == 46


def test_a_method_stores_the_same_step_as_its_struct(fight):
    by_method = fight.do("ilse", "stab", "ogre", damage=3)
    fight.undo()
    by_struct = fight.execute(Do(("ilse",), "stab", "ogre", {"damage": 3}))
    assert (by_struct.command, by_struct.events) == (by_method.command, by_method.events)


@pytest.mark.parametrize("offset", [-1, 1])
def test_another_expected_step_is_refused(fight, offset):
    with pytest.raises(FightMovedOn) as caught:
        fight.execute(commands.Next(), expected_step=fight.step + offset)
    assert (caught.value.parameters["step"], fight.step) == (1, 1)
    assert fight.execute(commands.Next(), expected_step=1).step == 2


def test_a_repeated_request_id_stores_nothing_and_returns_the_first_step(tmp_path):
    path, command = tmp_path / "campaign.combatlog", commands.Damage(("Ogre",), "5")
    with Campaign(path) as campaign:
        first = create_party_fight(campaign).execute(command, expected_step=1, request_id="r1")
    with Campaign(path) as campaign:
        fight = campaign.fight()
        fight.note("something else happens")
        assert fight.execute(command, expected_step=1, request_id="r1") == first
        assert (fight.step, fight.status()["Ogre"].hp) == (3, 45)


def test_a_request_id_belongs_to_one_author_and_one_command(fight):
    viewers = (None, "ann", "bo")
    steps = [fight.execute(commands.Note("hello"), viewer, request_id="1") for viewer in viewers]
    assert [(step.step, step.author) for step in steps] == [(2, None), (3, "ann"), (4, "bo")]
    with expect_error("request_id_reused"):
        fight.execute(commands.Next(), request_id="1")


def test_a_refused_request_can_be_sent_again(fight):
    with expect_error("unknown_name"):
        fight.execute(commands.Damage(("troll",), "5"), request_id="1")
    assert fight.execute(commands.Damage(("ogre",), "5"), request_id="1").step == 2


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("next", "invalid_command"),
        (commands.Fork("b", "a"), "invalid_command"),
        (commands.Start("b", "tracker", "engine", "seed"), "invalid_start"),
        (commands.Undo("two"), "invalid_command"),
        (commands.Add((commands.Entrant("A", "b", {}, player="a" * 200),)), "limit_exceeded"),
        (Do(("Ilse",), 7), "invalid_command"),
    ],
)
def test_an_invalid_command_is_refused(fight, command, code):
    with expect_error(code):
        fight.execute(command)
    assert fight.step == 1


def test_every_step_takes_its_time_from_the_injected_clock():
    start, minutes = datetime(2025, 6, 1, 20, tzinfo=UTC), count()
    campaign = Campaign(clock=lambda: start + timedelta(minutes=next(minutes)))
    fight = create_party_fight(campaign)
    fight.next()
    fight.amend(fight.damage("Ogre", 1).step, fight.instead.damage("Ogre", 2))
    fight.fork("what if")
    times = [row["time"] for row in campaign.query("SELECT time FROM steps")]
    assert times
    assert all(start <= time < start + timedelta(minutes=10) for time in times)


def test_a_fight_exposes_only_what_the_manual_documents():
    manual = (DOCS_DIRECTORY / "api.md").read_text(encoding="utf-8")
    names = [name for name in dir(Fight) if not name.startswith("_")]
    assert [name for name in names if f"`{name}" not in manual and f".{name}" not in manual] == []


def test_tell_narrates_a_step_that_another_object_stored():
    campaign = Campaign()
    fight = create_party_fight(campaign)
    fight.set("Ilse", player="1234")
    player_fight = campaign.for_viewer(1234).fight()
    assert "Ogre takes 3 damage" in player_fight.tell(fight.damage("Ogre", 3))
    assert player_fight.next().author == "1234"


def test_tell_narrates_an_earlier_undo_as_it_was(fight):
    fight.damage("Ogre", 1)
    first_undo = fight.undo()
    fight.damage("Ilse", 2)
    fight.undo()
    assert fight.tell(first_undo).startswith("Undid step 2: damage Ogre 1\n  Ogre: 49, now 50\n")


def test_a_missing_user_name_is_no_viewer(fight):
    with expect_error("invalid_value"):
        fight.for_viewer(None)
