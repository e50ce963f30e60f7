from datetime import date, datetime

import pytest

from combatlog.events import vocabulary as events
from combatlog.events.commands import SetStats
from combatlog.events.store.event_store import EventStore
from projections.sql.scripted_fights import (
    ScriptedFight,
    create_damage,
    create_joined,
    fetch_report,
    query_rows,
    run_report,
    select_columns,
)
from support.errors import expect_error


def get_damage_per_round(store):
    return select_columns(
        run_report(store, "damage-per-round"), "combatant", "rounds", "damage_per_round"
    )


def test_a_round_with_nothing_dealt_counts_and_one_not_yet_played_does_not(store):
    fight = ScriptedFight(store).add_step(create_damage("Ann", "Bob", 22), events.RoundStarted(2))
    assert get_damage_per_round(store) == [("Ann", 1, 22), ("Bob", 1, 0)]
    fight.add_step(events.Acted("Bob", "dodge"))
    assert get_damage_per_round(store) == [("Ann", 2, 11), ("Bob", 2, 0)]


def test_rounds_before_joining_or_while_defeated_or_removed_do_not_count(store):
    fight = ScriptedFight(store).add_step(
        create_damage("Bob", "Ann", 6), events.Defeated("Bob"), events.RoundStarted(2)
    )
    fight.add_step(
        create_joined("Cy", "chaos"),
        create_damage("Cy", "Ann", 4),
        events.Left("Cy"),
        events.RoundStarted(3),
    )
    fight.add_step(events.Recovered("Bob"), events.RoundStarted(4))
    assert get_damage_per_round(store) == [("Cy", 1, 4), ("Bob", 2, 3), ("Ann", 3, 0)]


def test_a_character_is_followed_across_fights_however_their_name_is_spelt(store):
    ScriptedFight(store, "one", create_joined("sir-ann", "law")).add_step(
        create_damage("sir-ann", "Bob", 1)
    )
    ScriptedFight(store, "two", create_joined("Sir Ann", "law")).add_step(events.FightEnded("law"))
    rows = run_report(store, "career", combatants=("SIR",))
    assert select_columns(rows, "combatant", "fights", "wins", "dealt") == [("Sir Ann", 2, 1, 1)]


def test_a_condition_lasts_until_it_is_lost_or_the_fight_stops(store):
    fight = ScriptedFight(store).add_step(
        events.ConditionGained("Ann", "prone", "trip"), events.RoundStarted(2)
    )
    fight.add_step(events.ConditionGained("Bob", "blind", "sand"), events.RoundStarted(3))
    fight.add_step(events.ConditionLost("Ann", "prone", "stand"), events.RoundStarted(4))
    fight.add_step(
        events.ConditionGained("Ann", "prone", "trip"),
        events.ConditionLost("Ann", "prone", "stand"),
    )
    fight.add_step(events.RoundStarted(5))
    assert fetch_report(store, "conditions").rows == [
        ("Ann", "prone", 2, 2, 3),
        ("Bob", "blind", 1, 3, 3),
    ]


def test_an_open_condition_has_the_same_duration_as_when_closed(store):
    fight = ScriptedFight(store).add_step(
        events.ConditionGained("Ann", "prone", "trip"), events.RoundStarted(2)
    )
    fight.add_step(events.RoundStarted(3), create_damage("Ann", "Bob", 1))
    assert query_rows(store, "SELECT rounds FROM conditions") == [(2,)]
    fight.add_step(events.ConditionLost("Ann", "prone", "stand"))
    assert query_rows(store, "SELECT rounds FROM conditions") == [(2,)]


def test_damage_to_oneself_is_taken_but_never_dealt(store):
    ScriptedFight(store).add_step(
        create_damage("Ann", "Ann", 9, overkill=4), create_damage("Ann", "Bob", 2)
    )
    for name, column in [
        ("damage", "dealt"),
        ("career", "dealt"),
        ("fight-summary", "dealt"),
        ("actions", "damage"),
        ("damage-per-round", "damage"),
        ("damage-by-round", "damage"),
    ]:
        assert [row[column] for row in run_report(store, name, combatants=("Ann",))] == [2], name
    assert run_report(store, "damage", combatants=("Ann",))[0]["taken"] == 9
    assert {row["record"]: row["value"] for row in run_report(store, "records")} == {
        "biggest hit": 2,
        "most damage in a round": 2,
        "most damage in a fight": 2,
        "biggest hit taken": 9,
        "most rounds in a fight": 1,
    }
    assert query_rows(store, "SELECT sum(dealt) FROM damage WHERE source = 'Ann'") == [(2,)]


def test_hit_points_that_a_set_step_stores_as_damage_or_healing_are_not_counted(store):
    fight = ScriptedFight(store).add_step(
        events.StatChanged("Ann", "max_hp", 10, 30, "ruling", 10, ruling=True),
        events.Damaged("Ann", "ruling", 20, 20, 10, ruling=True),
        command=SetStats(("Ann",), {"max_hp": 10}),
    )
    fight.add_step(create_damage("Ann", "Bob", 9, hp=21))
    healed = events.Healed("Bob", "ruling", 4, 4, 25, ruling=True)
    fight.add_step(healed, command=SetStats(("Bob",), {"hp": 25}))
    assert query_rows(store, "SELECT target, dealt FROM damage") == [("Bob", 9)]
    assert query_rows(store, "FROM healing") == []
    assigned = query_rows(store, "SELECT who, hp FROM hit_points WHERE cause = 'set' ORDER BY step")
    assert assigned == [("Ann", 10), ("Bob", 25)]
    [summary] = run_report(store, "fight-summary", combatants=("Ann",))
    assert (summary["hp"], summary["taken"]) == (10, 0)


def test_set_max_hp_is_not_damage(run_cli):
    run_cli("new a --rules tracker")
    run_cli("add Vex side=party hp=20 initiative=5")
    run_cli("set vex max_hp=10")
    [summary] = run_cli.get_json("stats fight-summary --format json")
    assert (summary["hp"], summary["max_hp"], summary["taken"]) == (10, 10, 0)


def test_a_death_recap_has_the_last_five_changes_since_the_previous_defeat(store):
    fight = ScriptedFight(store).add_step(
        *(create_damage("Ann", "Bob", n) for n in range(1, 8)), events.Defeated("Bob")
    )
    fight.add_step(
        events.Healed("Bob", "aid", 9, 9, 1),
        events.Recovered("Bob"),
        create_damage("Ann", "Bob", 8),
    )
    fight.add_step(events.Defeated("Bob", "Ann"), create_damage("Ann", "Bob", 99))
    assert [row["change"] for row in run_report(store, "death-recap")] == [
        -3,
        -4,
        -5,
        -6,
        -7,
        9,
        -8,
    ]


def report_dice_luck(store, *rolls):
    ScriptedFight(store).add_step(*rolls)
    return run_report(store, "dice-luck")


def create_d6_rolls(*counts):
    faces = [face for face, count in enumerate(counts, 1) for _ in range(count)]
    return [events.Rolled("Ann", "test", "1d6", face, (face,)) for face in faces]


@pytest.mark.parametrize(
    ("counts", "p_value", "verdict"),
    [
        ((5, 5, 5, 5, 5, 4), None, "too few: needs 1 more"),
        ((5, 5, 5, 5, 5, 5), 1, "looks fair"),
        # Chi-square is 13.4 and 20.0 with five degrees of freedom.
        ((5, 8, 9, 8, 10, 20), 0.0199, "looks fair"),
        ((0, 20, 10, 10, 10, 10), 0.0012, "unusual"),
        ((0, 0, 0, 0, 0, 30), 0, "suspect"),
    ],
)
def test_fairness_is_judged_once_there_are_five_rolls_for_each_face(
    store, counts, p_value, verdict
):
    assert select_columns(
        report_dice_luck(store, *create_d6_rolls(*counts)), "p_value", "verdict"
    ) == [(p_value, verdict)]


def test_table_dice_are_separate_and_a_dropped_die_is_never_a_critical(store):
    rows = report_dice_luck(
        store,
        events.Rolled("Ann", "hit", "2d20kl1", 1, (20, 1), dropped=(0,)),
        events.Rolled("Ann", "hit", "1d20", 20, (20,), entered=True),
        events.Rolled("Ann", "hurt", "2d20", 13, modifiers={"strength": 3}, entered=True),
    )
    assert select_columns(rows, "dice", "rolled", "mean", "expected", "highest", "ones") == [
        ("engine", 2, 10.5, 10.5, 0, 1),
        ("table", 3, 10, 10.5, 1, 0),
    ]


@pytest.fixture(scope="module")
def campaign(tmp_path_factory):
    """Each amount is a power of two, so a total identifies the counted events."""
    store = EventStore(tmp_path_factory.mktemp("filters") / "campaign.combatlog")
    late, early = datetime(2025, 6, 1, 23, 59).astimezone(), datetime(2025, 6, 2).astimezone()
    alley = ScriptedFight(store, "alley", time=late).add_step(
        create_damage("Ann", "Bob", 1), create_damage("Bob", "Ann", 2)
    )
    others = (
        create_joined("Ann", "Chaos"),
        create_joined("Annette", "law"),
        create_joined("O'Brien", "law"),
    )
    attic = ScriptedFight(store, "attic", *others, time=early, rules="other")
    attic.add_step(
        create_damage("Ann", "Annette", 4),
        create_damage("Annette", "Ann", 8),
        create_damage("O'Brien", "Ann", 16),
    )
    alley.create_fork("dream").add_step(create_damage("Ann", "Bob", 32))
    yield store
    store.close()


@pytest.mark.parametrize(
    ("filters", "dealt"),
    [
        ({}, 31),
        ({"fights": ("AL",)}, 3),
        ({"fights": ("dream", "attic")}, 35 + 28),
        ({"what_ifs": True}, 31 + 35),
        ({"combatants": ("ann",)}, 5),
        ({"combatants": ("anne", "o'b")}, 24),
        ({"sides": ("chaos",)}, 6),
        ({"sides": ("law",), "combatants": ("Ann",)}, 1),
        ({"rules": ("oth",)}, 28),
        ({"since": date(2025, 6, 2)}, 28),
        ({"until": date(2025, 6, 1)}, 3),
        ({"since": date(2025, 6, 3)}, 0),
    ],
)
def test_filters_select_what_is_counted(campaign, filters, dealt):
    assert sum(row["dealt"] for row in run_report(campaign, "damage", **filters)) == dealt


@pytest.mark.parametrize(
    ("name", "filters", "code", "suggestion"),
    [
        ("acuracy", {}, "unknown_name", "did you mean accuracy?"),
        ("dice", {}, "ambiguous_name", "dice-faces or dice-luck"),
        ("kills", {"fights": ("a",)}, "ambiguous_name", "alley or attic"),
        ("kills", {"combatants": ("Bobb",)}, "unknown_name", "did you mean Bob?"),
        ("kills", {"sides": ("' OR true --",)}, "unknown_name", "law"),
    ],
)
def test_a_bad_name_is_refused_with_a_suggestion(campaign, name, filters, code, suggestion):
    with expect_error(code) as refusal:
        run_report(campaign, name, **filters)
    assert suggestion in str(refusal.value)


def test_an_empty_date_range_is_refused(campaign):
    with expect_error("invalid_value"):
        run_report(campaign, "kills", since=date(2025, 6, 2), until=date(2025, 6, 1))


def test_eight_identical_monsters_who_did_nothing_are_eight_rows(file_store):
    ScriptedFight(
        file_store, "horde", *(create_joined(f"Rat {n}", "rats", group="Rat") for n in range(1, 9))
    )
    names = "damage-per-round damage accuracy healing kills fight-summary career"
    assert {len(run_report(file_store, name)) for name in names.split()} == {8}
