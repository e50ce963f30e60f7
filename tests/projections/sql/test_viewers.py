"""What the tables of players and spectators hold."""

import warnings
from datetime import timedelta
from itertools import count

import duckdb
import pytest

from combatlog import Campaign
from combatlog.common.viewers import SHARING_GAME_MASTER, SPECTATOR
from combatlog.projections.sql.cache import get_cache_path
from combatlog.projections.sql.catalog import list_reports
from combatlog.projections.sql.loader import QueryContext
from combatlog.projections.sql.report_runner import Filters, run_reports
from combatlog.projections.sql.table_access import SkippedFightWarning
from combatlog.projections.status import HEALTH_WORDS
from projections.sql.scripted_fights import NOON, ScriptedFight, select_columns
from support.errors import expect_error
from support.internals import get_store
from support.random_play import play_random_fight

VEX = {"name": "Vex", "side": "party", "hp": 30, "initiative": 9, "player": "ann"}
OGRE = {"name": "Ogre", "side": "foes", "hp": 211, "initiative": 5}
LURKER = {"name": "Lurker", "side": "foes", "hp": 77, "initiative": 1, "hidden": True}
VIEWERS = pytest.mark.parametrize(
    "viewer", [SPECTATOR, SHARING_GAME_MASTER, "ann"], ids=["spectator", "sharing", "player"]
)
TABLES = "SELECT table_schema || '.' || table_name AS name FROM information_schema.tables"


def start_fight(campaign, name, *combatants, **options):
    return campaign.new_fight(name, "tracker", {"combatant": list(combatants)}, **options)


def dump_database(campaign):
    """Return every table, unsorted, and every view, without step numbers and times."""
    columns = "COLUMNS(c -> NOT regexp_matches(c, 'step$|^(time|started|last_played|body)$'))"
    bodies = "SELECT json_merge_patch(body, to_json({step: NULL, time: NULL})) FROM stored.steps"
    with campaign.connect() as connection:
        names = sorted(name for (name,) in connection.execute(TABLES).fetchall())
        contents = {"bodies": connection.execute(bodies).fetchall()}
        for name in names:
            order = "" if name.startswith("stored") else "ORDER BY ALL"
            contents[name] = connection.execute(f"SELECT {columns} FROM {name} {order}").fetchall()
    return contents


def play_campaign(path, viewer, *, has_secrets):
    times = (NOON + timedelta(seconds=seconds) for seconds in count())
    campaign = Campaign(path, clock=lambda: next(times))
    combatants = [VEX, OGRE | {"hp": 190}, LURKER] if has_secrets else [VEX, OGRE]
    cave = start_fight(campaign, "cave", *combatants, seed=str(has_secrets))
    cave.damage("Ogre", 20, by="Vex")
    if has_secrets:
        cave.fork("dream").reveal("Lurker")
        ScriptedFight(get_store(campaign), "lost", rules="uninstalled").create_fork("lost dream")
    else:
        ScriptedFight(get_store(campaign), "other", rules="uninstalled")
    start_fight(campaign, "bridge", VEX, OGRE).damage("Vex", 3, by="Ogre")
    ScriptedFight(get_store(campaign), "last", rules="uninstalled")
    if has_secrets:
        cave.damage("Vex", 13, by="Ogre")
    campaign.for_viewer(viewer).stats("damage")
    if has_secrets:
        cave.undo()
        cave.note("an ambush", secret=True)
        cave.damage("Lurker", 5, by="Ogre")
    return campaign


@VIEWERS
def test_campaigns_that_differ_only_in_secrets_give_equal_output(tmp_path, viewer):
    outputs = []
    for has_secrets in (False, True):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            with play_campaign(
                tmp_path / str(has_secrets), viewer, has_secrets=has_secrets
            ) as source:
                campaign = source.for_viewer(viewer)
                with expect_error("unknown_name") as refusal:
                    campaign.stats("damage", combatants="Lurker")
                outputs.append(
                    [
                        dump_database(campaign),
                        campaign.query("SELECT rowid, fight_id, command FROM stored.steps"),
                        campaign.query(
                            "SELECT stats FROM pragma_storage_info('stored.combatants')"
                        ),
                        campaign.query(f"{TABLES} ORDER BY ALL"),
                        run_reports(
                            QueryContext(get_store(campaign), campaign.viewer),
                            [report.name for report in list_reports()],
                            Filters(what_ifs=True),
                        ),
                        str(refusal.value),
                        [str(w.message) for w in caught if w.category is SkippedFightWarning],
                    ]
                )
    assert outputs[0] == outputs[1]
    assert len(outputs[0][0]["main.damage"]) == 2


@pytest.mark.parametrize("seed", range(2))
def test_the_events_view_equals_the_viewers_steps(rules, seed):
    campaign = Campaign()
    play_random_fight(rules, seed, campaign=campaign, steps=40).hide(
        next(iter(campaign.fight().state.combatants))
    )
    spectator = campaign.for_viewer(SPECTATOR)
    expected = [
        (step.step, event.__struct_config__.tag)
        for step in spectator.fight().steps()
        for event in step.events
    ]
    statement = "SELECT step, type FROM everything.events ORDER BY step, seq"
    assert spectator.run_query(statement).rows == expected


def test_a_hidden_name_is_in_no_table_or_parquet_file(campaign, tmp_path):
    fight = start_fight(campaign, "The Lurker strikes", VEX, LURKER)
    fight.damage("Vex", 3, by="Lurker")
    fight.fork("If the lurker fled")
    spectator = campaign.for_viewer(SPECTATOR)
    files = spectator.write_parquet(tmp_path / "out", everything=True)
    contents = [dump_database(spectator), [duckdb.read_parquet(str(f)).fetchall() for f in files]]
    assert "lurker" not in repr(contents).lower()
    assert spectator.query("SELECT fight, source, dealt FROM everything.damage") == [
        {"fight": "The someone strikes", "source": "someone", "dealt": 3}
    ]


def test_an_unresolved_declaration_is_withheld(run_cli, campaign):
    (roster := run_cli.directory / "roster.toml").write_text(run_cli("rules spherus --roster"))
    campaign.new_fight("docks", "spherus", roster).do("smuggler1", "double-tap", "ione")
    assert "double-tap" in repr(campaign.query("FROM intentions"))
    assert "double-tap" not in repr(dump_database(campaign.for_viewer(SPECTATOR)))


def test_a_withheld_number_is_null_in_views_totals_and_records(campaign):
    fight = start_fight(campaign, "cave", VEX, OGRE)
    fight.damage("Ogre", 111, by="Vex")
    fight.heal("Ogre", 500, by="Ogre")
    fight.damage("Vex", 6, by="Vex")
    fight.heal("Vex", 2, by="Vex")
    fight.set("Ogre", hp=0)
    player = campaign.for_viewer("ann")

    def get_rows(report, *columns):
        return sorted(select_columns(player.stats(report), "combatant", *columns))

    statement = "SELECT hp, temp_hp, health FROM hit_points WHERE who = 'Ogre' ORDER BY step"
    expected = [(None, None, HEALTH_WORDS[level]) for level in (4, 2, 4, 0)]
    assert player.run_query(statement).rows == expected
    statement = "SELECT hp, max_hp, health FROM combatants WHERE who = 'Ogre'"
    assert player.run_query(statement).rows == [(None, None, HEALTH_WORDS[0])]
    assert get_rows("damage", "rolled", "absorbed", "overkill", "dealt", "taken", "resisted") == [
        ("Ogre", 0, 0, 0, 0, 111, None),
        ("Vex", None, None, None, 111, 6, 0),
    ]
    assert get_rows("healing", "heals", "healed", "wasted", "received") == [
        ("Ogre", 1, None, None, None),
        ("Vex", 1, 2, 0, 2),
    ]
    assert get_rows("fight-summary", "hp", "max_hp", "healed") == [
        ("Ogre", None, None, None),
        ("Vex", 26, 30, 2),
    ]
    assert [row["healing"] for row in player.stats("actions", combatants="Ogre")] == [None]
    assert ("biggest heal", 2) in select_columns(player.stats("records"), "record", "value")

    start_fight(campaign, "bridge", VEX, OGRE | {"vague": False}).heal("Ogre", 1, by="Ogre")
    assert get_rows("career", "healed") == [("Ogre", None), ("Vex", 2)]


def test_the_health_word_follows_a_secret_change_of_maximum_hit_points(campaign):
    fight = start_fight(campaign, "cave", VEX, OGRE)
    fight.damage("Ogre", 11)
    fight.set("Ogre", max_hp=1000)
    statement = "SELECT health FROM combatants WHERE who = 'Ogre'"
    assert campaign.run_query(statement, player=True).rows == [(HEALTH_WORDS[1],)]


def test_a_player_sees_their_own_side_in_full(campaign):
    start_fight(campaign, "duel", VEX, OGRE | {"player": "bob"})
    statement = "SELECT hp FROM combatants ORDER BY who"
    for viewer, expected in [("ann", [None, 30]), ("BOB", [211, None]), ("eve", [None, None])] * 2:
        assert [row["hp"] for row in campaign.for_viewer(viewer).query(statement)] == expected


@pytest.mark.parametrize(
    ("viewer", "code"),
    [
        (SPECTATOR, "unknown_name"),
        ("ann", "unknown_name"),
        (SHARING_GAME_MASTER, "what_if_not_shared"),
    ],
)
def test_a_what_if_cannot_be_selected(campaign, tmp_path, viewer, code):
    start_fight(campaign, "cave", VEX, LURKER).fork("dream")
    campaign = campaign.for_viewer(viewer)
    with expect_error(code, name="dream"):
        campaign.stats("damage", fights="dream")
    with expect_error(code, name="dream"):
        campaign.run_query("FROM combatants", fight="dream")
    with expect_error(code, name="dream"):
        campaign.write_parquet(tmp_path / "out", fight="dream")


def test_fights_have_the_viewers_names(campaign):
    first = start_fight(campaign, "Lurker den", VEX, LURKER)
    start_fight(campaign, "Shade den", VEX, LURKER | {"name": "Shade"})
    spectator, statement = (
        campaign.for_viewer(SPECTATOR),
        "SELECT fight FROM fights ORDER BY fight_id",
    )
    assert spectator.run_query(statement).rows == [("someone den",), ("someone den (2)",)]
    assert campaign.stats("fights", fights="shade", player=True)[0]["fight"] == "someone den (2)"
    with expect_error("unknown_name"):
        spectator.stats("fights", fights="shade")
    first.reveal("Lurker")
    assert spectator.run_query(statement).rows == [("Lurker den",), ("someone den",)]


@pytest.mark.parametrize("viewer", [SPECTATOR, "ann"], ids=["spectator", "player"])
def test_a_query_or_connection_cannot_read_any_cache(campaign, viewer):
    start_fight(campaign, "cave", VEX, LURKER)
    campaign.stats("damage")
    redacted = campaign.for_viewer(viewer)
    databases = redacted.query("SELECT path FROM duckdb_databases() WHERE path NOTNULL")
    assert databases == []
    for owner in (campaign, redacted):
        path = get_cache_path(campaign.path, owner.viewer)
        assert path.exists()
        with expect_error("external_access_disabled"):
            redacted.query("FROM read_blob(?)", [str(path)])
        with redacted.connect() as connection, pytest.raises(duckdb.PermissionException):
            connection.execute(f"ATTACH '{path}' AS other (READ_ONLY)")
