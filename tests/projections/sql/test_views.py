import json

from combatlog.events import vocabulary as events
from combatlog.events.commands import SetStats
from combatlog.projections.sql.catalog import list_views
from combatlog.projections.sql.loader import QueryContext
from combatlog.projections.sql.parquet_export import open_private_connection
from combatlog.projections.status import HEALTH_WORDS
from projections.sql.scripted_fights import (
    SEED,
    ScriptedFight,
    create_damage,
    dump_views,
    query_rows,
)


class Teleported(events.GameEvent, frozen=True, tag="test_teleported"):
    who: list[int]


def test_events_belong_to_the_latest_round_started_before_them(store):
    fight = ScriptedFight(store)
    fight.add_step(
        create_damage("Ann", "Bob", 1),
        events.RoundStarted(2),
        create_damage("Ann", "Bob", 2),
        events.RoundStarted(3),
    )
    fight.add_step(create_damage("Ann", "Bob", 3))
    with open_private_connection(QueryContext(store)) as connection:
        damage = connection.execute(
            "SELECT round, step, seq, dealt FROM damage ORDER BY dealt"
        ).fetchall()
        rounds = connection.execute("SELECT round FROM events ORDER BY step, seq").fetchall()
    assert damage == [(1, 2, 1, 1), (2, 2, 3, 2), (3, 3, 1, 3)]
    assert [number for (number,) in rounds] == [0, 0, 0, 1, 1, 2, 2, 3, 3]


def test_rolled_absorbed_dealt_and_overkill_are_separate_columns(store):
    ScriptedFight(store).add_step(create_damage(None, "Bob", 35, hp=-5, absorbed=6, overkill=5))
    rows = query_rows(store, "SELECT source, target, rolled, absorbed, dealt, overkill FROM damage")
    assert rows == [(None, "Bob", 41, 6, 35, 5)]


def test_undone_steps_are_omitted_and_in_everything_with_their_own_round(store):
    fight = (
        ScriptedFight(store)
        .add_step(create_damage("Ann", "Bob", 1), events.RoundStarted(2))
        .add_step(create_damage("Ann", "Bob", 2))
    )
    fight.undo_steps(2).add_step(create_damage("Ann", "Bob", 3))
    assert query_rows(store, "SELECT round, dealt FROM damage") == [(1, 3)]
    everything = query_rows(
        store, "SELECT round, dealt, live FROM everything.damage ORDER BY dealt"
    )
    assert everything == [(1, 1, False), (2, 2, False), (1, 3, True)]


def test_an_amendment_replaces_later_steps_until_it_is_undone(store):
    fight = (
        ScriptedFight(store)
        .add_step(create_damage("Ann", "Bob", 1))
        .add_step(create_damage("Ann", "Bob", 2))
    )
    fight.amend_step(
        2,
        (create_damage("Ann", "Bob", 7), events.RoundStarted(2)),
        (create_damage("Ann", "Bob", 2),),
    )
    damage = "SELECT round, step, dealt FROM damage ORDER BY step"
    assert query_rows(store, damage) == [(1, 2, 7), (2, 3, 2)]
    steps = query_rows(store, "SELECT step, command, amended_in FROM steps ORDER BY step")
    assert steps == [(1, "new", None), (2, "next", 4), (3, "next", 4), (4, "amend", None)]
    fight.undo_steps()
    assert query_rows(store, damage) == [(1, 2, 1), (1, 3, 2)]


def test_the_last_fork_step_says_whether_a_fight_is_a_what_if(store):
    fight = ScriptedFight(store).add_step(create_damage("Ann", "Bob", 5))
    kept = fight.create_fork("maybe").create_fork("kept", what_if=False)
    kept.add_step(create_damage("Ann", "Bob", 1))
    assert query_rows(store, "SELECT fight FROM damage ORDER BY fight_id") == [
        ("alley",),
        ("kept",),
    ]
    rows = query_rows(
        store, "SELECT fight, forked_from, what_if FROM everything.fights ORDER BY fight_id"
    )
    assert rows == [("alley", None, False), ("maybe", "alley", True), ("kept", "maybe", False)]


def test_an_event_of_an_unknown_type_is_kept_whole(store):
    ScriptedFight(store).add_step(Teleported([1, 2]), create_damage("Ann", "Bob", 4))
    [(data,)] = query_rows(store, "SELECT data FROM events WHERE type = 'test_teleported'")
    assert json.loads(data) == {"type": "test_teleported", "who": [1, 2]}
    assert query_rows(store, "SELECT seq, dealt FROM damage") == [(2, 4)]


def test_the_seed_is_in_no_view_even_after_the_first_step_is_amended(store):
    fight = ScriptedFight(store)
    fight.amend_step(1, fight.start_events).create_fork("maybe")
    with open_private_connection(QueryContext(store)) as connection:
        contents = repr(
            (dump_views(connection), connection.execute("FROM stored.steps").fetchall())
        )
    assert "fight_started" in contents
    assert SEED not in contents


def test_each_die_has_its_own_sides_and_a_dropped_flag(store):
    ScriptedFight(store).add_step(
        events.Rolled("Ann", "stat", "2d20kl1", 5, (20, 3), {"luck": 2}, dropped=(0,)),
        events.Rolled("Ann", "mixed", "1d8 + 1d4", 9, (7, 2), sides=(8, 4)),
        events.Rolled("law", "surprise", "1d%", 99, (99,), entered=True),
        events.Rolled("Bob", "damage", "2d10", 11, entered=True),
    )
    dice = query_rows(store, "SELECT sides, face, dropped, entered FROM dice ORDER BY seq, die")
    assert dice == [
        (20, 20, True, False),
        (20, 3, False, False),
        (8, 7, False, False),
        (4, 2, False, False),
        (100, 99, False, True),
    ]
    rolls = query_rows(store, "SELECT faces, total, modifier FROM rolls ORDER BY seq")
    assert rolls == [([20, 3], 5, 2), ([7, 2], 9, 0), ([99], 99, 0), ([], 11, 0)]


def test_an_intention_that_is_declared_and_carried_out_is_one_row(store):
    fight = ScriptedFight(store).add_step(
        events.Intended("Ann", "kick"), events.Intended("Ann", "bite")
    )
    fight.add_step(
        events.Intended("Bob", "kick"), events.Acted("Ann", "bite"), events.RoundStarted(2)
    )
    fight.add_step(events.Acted("Bob", "kick"))
    assert query_rows(
        store, "SELECT round, who, action, carried_out FROM intentions ORDER BY ALL"
    ) == [
        (1, "Ann", "bite", True),
        (1, "Ann", "kick", False),
        (1, "Bob", "kick", False),
        (2, "Bob", "kick", True),
    ]


def test_hit_points_follow_joining_damage_and_healing(store):
    ScriptedFight(store).add_step(
        create_damage("Ann", "Bob", 9, hp=21), events.Healed("Bob", "aid", 4, 4, 25, temp_hp=2)
    )
    rows = query_rows(
        store, "SELECT hp, temp_hp, cause FROM hit_points WHERE who = 'Bob' ORDER BY step, seq"
    )
    assert rows == [(30, 0, "joined"), (21, 0, "damage"), (25, 2, "healing")]


def test_every_column_of_every_view_is_documented(store):
    with open_private_connection(QueryContext(store)) as connection:
        for view in list_views():
            assert connection.sql(f"FROM {view.name}").columns == list(view.columns)


def test_steps_have_their_author_and_combatants_their_player_and_health(campaign):
    roster = [
        {"name": "Vex", "side": "party", "hp": 20, "initiative": 2, "player": "ann"},
        {"name": "Ogre", "side": "foes", "hp": 40, "initiative": 1},
    ]
    fight = campaign.new_fight("cave", "tracker", {"combatant": roster})
    campaign.for_viewer("ann").fight("cave").note("a remark")
    fight.damage("Ogre", 40)
    fight.execute(SetStats(("Ogre",), player="bob"))
    assert campaign.run_query("SELECT author FROM steps ORDER BY step").rows == [
        (None,),
        ("ann",),
        (None,),
        (None,),
    ]
    assert campaign.run_query("SELECT who, player, health FROM combatants ORDER BY who").rows == [
        ("Ogre", "bob", HEALTH_WORDS[0]),
        ("Vex", "ann", HEALTH_WORDS[4]),
    ]
