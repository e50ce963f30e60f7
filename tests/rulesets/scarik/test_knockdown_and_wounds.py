import pytest

from combatlog.events.vocabulary import Checked, Damaged, Defeated
from support.fights import find_events, find_last_event, get_open_question
from support.scarik import (
    create_aled,
    create_duel,
    create_saxon,
    get_conditions,
    get_hit_points,
    get_modifiers,
    play_strike,
)


def create_armoured_duel(**stats):
    return create_duel(second=create_saxon(armour=40, **stats))


def test_damage_under_siz_triggers_no_roll():
    assert get_open_question(play_strike(create_armoured_duel(), 5, 15)) is None


@pytest.mark.parametrize("damage", [16, 31])
@pytest.mark.parametrize(("face", "expected"), [(8, set()), (9, {"prone"})])
def test_damage_of_siz_triggers_a_dex_roll_even_if_armour_absorbs_it(damage, face, expected):
    fight = play_strike(create_armoured_duel(), 16, damage, face)
    assert get_modifiers(fight, "Saxon") == {"dex": 8}
    assert get_conditions(fight, "Saxon") == expected


def test_twice_siz_knocks_down_without_a_roll():
    fight = play_strike(create_armoured_duel(), 16, 32)
    assert (get_open_question(fight), get_conditions(fight, "Saxon")) == (None, {"prone"})


def test_a_rider_rolls_horsemanship_and_falls_for_1d6_through_armour():
    fight = play_strike(create_armoured_duel(mount="rouncey"), 5, 16, 11, 4)
    assert get_modifiers(fight, "Saxon") == {"horsemanship": 10}
    assert get_conditions(fight, "Saxon") == {"prone", "unhorsed"}
    assert (find_last_event(fight, Damaged).action, get_hit_points(fight)) == ("fall", (29, 26))


def test_a_wound_under_con_is_not_major():
    assert get_open_question(play_strike(create_duel(second=create_saxon(armour=0)), 5, 13)) is None


@pytest.mark.parametrize(("face", "expected"), [(16, set()), (17, {"unconscious"})])
def test_a_wound_of_con_needs_a_roll_at_or_under_hit_points(face, expected):
    fight = play_strike(create_duel(second=create_saxon(armour=0)), 5, 14, face)
    assert get_conditions(fight, "Saxon") == expected


@pytest.mark.parametrize(
    ("remaining_hp", "expected"),
    [(8, set()), (7, {"unconscious"}), (1, {"unconscious"}), (0, {"unconscious", "dying"})],
)
def test_a_quarter_of_30_hit_points_rounds_up_to_8(remaining_hp, expected):
    fight = create_duel(second=create_saxon(current_hp=10))
    fight.damage("Saxon", 10 - remaining_hp)
    assert get_conditions(fight, "Saxon") == expected


@pytest.mark.parametrize(("damage", "is_mortal"), [(35, False), (36, True)])
def test_a_wound_of_full_hit_points_is_mortal(damage, is_mortal):
    fight = play_strike(create_duel(), 16, damage)
    assert ("mortally-wounded" in get_conditions(fight, "Saxon")) is is_mortal
    assert [event.by for event in find_events(fight, Defeated)] == ["Aled"]


def test_a_wound_rolls_knockdown_then_consciousness_then_valorous_each_with_its_bonus():
    bonuses = {"knockdown_bonus": 1, "consciousness_bonus": 2, "valorous_bonus": 3}
    fight = play_strike(
        create_duel(second=create_saxon(enemy=True)), 5, 19, 1, 1, 1, damage_bonus=1, **bonuses
    )
    assert [
        (event.purpose, event.modifiers) for event in find_events(fight, Checked, who="Saxon")
    ] == [
        ("knockdown", {"dex": 8, "situation": 1}),
        ("consciousness", {"hit points": 16, "situation": 2}),
        ("valorous", {"valorous": 15, "situation": 3}),
    ]


def test_a_stat_block_overrides_the_thresholds():
    fight = play_strike(
        create_duel(second=create_saxon(hp=50, knockdown=5, major_wound=2, unconscious=48)), 5, 8
    )
    assert get_open_question(fight) == ("Saxon", "knockdown")
    fight.answer(1)
    assert get_open_question(fight) == ("Saxon", "consciousness")
    fight.answer(20)
    fight.damage("Saxon", 1)
    assert get_conditions(fight, "Saxon") == {"unconscious"}


def test_a_damage_ruling_ignores_armour_and_has_the_consequences_of_a_wound():
    fight = create_duel()
    fight.damage("Saxon", 16)
    fight.answer(20, 15)
    assert get_conditions(fight, "Saxon") == {"prone", "unconscious"}
    assert fight.state["Saxon"].sheet.wounds == (16,)


def test_healing_to_the_threshold_ends_unconscious_and_resumes_the_fight():
    fight = create_duel(second=create_saxon(current_hp=10))
    fight.damage("Saxon", 10)
    fight.heal("Saxon", 7)
    assert get_conditions(fight, "Saxon") == {"unconscious"}
    fight.heal("Saxon", 1)
    assert (get_conditions(fight, "Saxon"), fight.state.over) == (set(), False)


def test_healing_reduces_the_oldest_wounds_first_and_aggravation_last():
    fight = create_duel(create_aled(current_hp=17, wounds=[4, 6], aggravation=2))
    fight.heal("Aled", 5)
    assert (fight.state["Aled"].sheet.wounds, fight.state["Aled"].sheet.aggravation) == ((5,), 2)
    fight.heal("Aled", 6)
    assert (fight.state["Aled"].sheet.wounds, fight.state["Aled"].sheet.aggravation) == ((), 1)


def test_a_consciousness_roll_does_not_leak_a_vague_combatants_hit_points():
    fight = play_strike(create_duel(second=create_saxon(armour=0, hp=131, vague=True)), 5, 14, 3)
    assert "117" in fight.replay()
    assert "117" not in fight.replay(player=True)


@pytest.mark.parametrize(("healing", "expected"), [(29, {"mortally-wounded"}), (30, set())])
def test_healing_to_full_hit_points_ends_a_mortal_wound(healing, expected):
    fight = create_duel(second=create_saxon(knockdown=99))
    fight.damage("Saxon", 30)
    fight.heal("Saxon", healing)
    assert get_conditions(fight, "Saxon") == expected
    assert fight.state["Saxon"].defeated is bool(expected)
