import pytest

from combatlog import Campaign
from combatlog.events import vocabulary as events
from combatlog.projections.fight_view import FightView
from combatlog.projections.narration.entries import (
    NarrationEntry,
    create_entries,
    list_log_entries,
    narrate_combatant,
    narrate_fight,
    narrate_step,
)
from combatlog.projections.redaction.view import RedactedView
from support.errors import expect_error
from support.fights import ROSTERS, create_table_fight
from support.random_play import play_random_fight

ILSE = {"name": "Ilse", "side": "party", "hp": 30, "initiative": 15, "player": "ann"}
OGRE = {"name": "Ogre", "side": "foes", "hp": 40, "initiative": 5}


@pytest.fixture
def fight():
    return create_table_fight("tracker", ILSE, OGRE)


def list_texts(fight, step):
    return [entry.text for entry in narrate_step(fight.view(), step.step)]


def test_an_entry_has_the_fields_of_its_event_and_no_presentation(fight):
    step = fight.damage("Ogre", 7, by="Ilse")
    assert narrate_step(fight.view(), step) == [
        NarrationEntry(
            step=2,
            event_index=len(step.events) - 1,
            kind="damaged",
            actor="Ilse",
            target="Ogre",
            text="Ogre takes 7 damage from Ilse: now on 33 hp",
            round=1,
            is_ruling=True,
        )
    ]
    assert fight.tell(step).startswith("  Ruling: Ogre takes 7 damage from Ilse: now on 33 hp\n")


def test_the_round_changes_within_a_step(fight):
    entries = narrate_step(fight.view(), 1)
    rounds = {entry.kind: entry.round for entry in entries}
    assert (rounds["joined"], rounds["round_started"], rounds["turn_started"]) == (0, 1, 1)


@pytest.mark.parametrize("player", [False, True])
@pytest.mark.parametrize("seed", range(2))
def test_the_narration_of_a_fight_is_that_of_its_steps(rules, seed, player):
    view = play_random_fight(rules, seed).view(player=player)
    step_entries = [entry for step in view.steps for entry in narrate_step(view, step)]
    assert narrate_fight(view) == step_entries


@pytest.mark.parametrize("player", [False, True])
def test_the_output_of_one_step_does_not_read_the_timeline(fight, monkeypatch, player):
    for view_type in (FightView, RedactedView):
        monkeypatch.setattr(view_type, "steps", property(lambda _: pytest.fail("read view.steps")))
    assert "takes 7 damage" in fight.tell(fight.damage("Ogre", 7), player=player)
    assert fight.tell(fight.undo(), player=player).startswith("Undid ")


@pytest.mark.parametrize(("first", "last"), [(0, None), (3, None), (2, 1)])
def test_an_invalid_round_range_is_refused(fight, first, last):
    fight.next(whole_round=True)
    with expect_error("out_of_range", round_count=2):
        narrate_fight(fight.view(), first, last)


def test_a_combatant_has_only_the_changes_to_their_own_state(fight):
    fight.do("Ilse", "attack", "Ogre", damage="45", outcome="hit")
    entries = narrate_combatant(fight.view(), "og")
    assert {entry.target for entry in entries} == {"Ogre"}
    assert entries[0].kind == "joined"
    assert entries[1].text == "Ogre takes 45 damage: now on -5 hp (Ilse's attack)"
    assert (entries[-1].actor, entries[-1].text) == ("Ilse", "Ogre is out of the fight (by Ilse)")
    with expect_error("unknown_name"):
        narrate_combatant(fight.view(), "Troll")


def test_a_verdict_joins_only_a_roll_of_the_same_combatant(fight):
    step_events = [
        events.Rolled("Ilse", "save", "1d20", 14, modifiers={"wisdom": 2}),
        events.Checked("Ilse", "save", True, "beats 12"),
        events.Rolled("Ilse", "shove", "1d20", 9),
        events.Checked("Ogre", "balance", False, ""),
        events.ConditionGained("Ogre", "prone", ""),
    ]
    entries = create_entries(fight.ruleset, step_events, step=2, round_number=1)
    assert [(entry.event_index, entry.text) for entry in entries] == [
        (0, "Ilse, save (1d20): 12 + 2 wisdom = 14, beats 12"),
        (2, "Ilse, shove (1d20): 9"),
        (3, "Ogre, balance: fails"),
        (4, "Ogre is prone"),
    ]


def test_a_vague_combatant_is_narrated_without_hit_points(fight):
    player_fight = fight.for_viewer("ann")
    assert "Ogre joins foes" in [entry.text for entry in narrate_step(player_fight.view(), 1)]
    assert list_texts(player_fight, fight.damage("Ogre", 25, by="Ilse")) == [
        "Ogre takes 25 damage from Ilse: bloodied"
    ]
    assert list_texts(player_fight, fight.heal("Ogre", 99)) == ["Ogre is healed: unhurt"]
    assert list_texts(player_fight, fight.set("Ogre", current_hp=3)) == [
        "Ogre's hit points are set: badly hurt"
    ]


def test_a_visible_target_of_a_vague_combatant_keeps_exact_amounts(fight):
    player_fight = fight.for_viewer("ann")
    assert list_texts(player_fight, fight.damage("Ilse", 4, by="Ogre")) == [
        "Ilse takes 4 damage from Ogre: now on 26 hp"
    ]
    assert list_texts(player_fight, fight.heal("Ilse", 9, by="Ogre")) == [
        "Ilse regains 4 hp: now on 30 hp"
    ]


def test_a_secret_declaration_has_no_action_or_target():
    fight = Campaign().new_fight("alley", "spherus", ROSTERS / "spherus-alley.toml")
    fight.set("Kojak", player="ann")
    step = fight.do("Jimmy", "uppercut", "Kojak")
    [entry] = narrate_step(fight.for_viewer("ann").view(), step.step)
    assert (entry.kind, entry.target) == ("intended", None)
    assert entry.text == "Jimmy the Hands has declared"


@pytest.mark.parametrize("seed", range(2))
def test_no_withheld_value_is_printed(rules, seed):
    fight = play_random_fight(rules, seed, dice="engine")
    while fight.status().waiting or fight.status().over:
        fight.undo()
    fight.set(next(iter(fight.state.combatants)), player="ann")
    texts = [entry.text for entry in narrate_fight(fight.for_viewer("ann").view())]
    assert texts
    assert [text for text in texts if "None" in text or "()" in text or text[-1] in " ,:"] == []


def test_log_entries_have_authors_and_the_outcome_of_undo_and_amend(fight):
    fight.damage("Ogre", 7, by="Ilse")
    fight.for_viewer("ann").note("ready")
    fight.heal("Ogre", 1, by="Ogre")
    fight.undo()
    fight.amend(2, fight.instead.damage("Ogre", 8, by="Ilse"))
    assert [
        (entry.author, entry.command, entry.is_undone, entry.replaced_in, entry.rerun_in)
        for entry in list_log_entries(fight.view())[1:]
    ] == [
        (None, "damage Ogre 7 --by Ilse", False, 6, None),
        ("ann", "note ready", False, None, 6),
        (None, "heal Ogre 1 --by Ogre", True, None, None),
        (None, "undo 1", False, None, None),
        (None, "amend 2 damage Ogre 8 --by Ilse", False, None, None),
    ]
    assert [
        (entry.author, entry.command, entry.summary)
        for entry in list_log_entries(fight.view(player=True))[1:]
    ] == [
        (None, "damage", "Ogre takes 8 damage from Ilse: hurt"),
        ("ann", "note", "Note: ready"),
    ]


def test_the_log_has_an_author_column_once_a_player_has_written(fight):
    assert "game master" not in fight.transcript()
    fight.for_viewer("ann").note("ready")
    first_line, second_line = fight.transcript().splitlines()
    assert "  game master  new test" in first_line
    assert second_line.endswith("  ann          note ready")
