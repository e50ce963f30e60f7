import pytest

from combatlog.events.vocabulary import Attacked, Rolled
from support.errors import expect_error
from support.fights import find_events, find_last_event, get_open_question
from support.sns import (
    AXE,
    KNIFE,
    SPEAR,
    create_fight,
    create_guard,
    create_ragna,
    get_roll_modifiers,
)


@pytest.mark.parametrize(("face", "outcome"), [(11, "hit"), (10, "miss")])
def test_hit_needs_ten_plus_both_defences(face, outcome):
    fight = create_fight(create_ragna(attack=4), create_guard(defence=3, spell_defence=2))
    fight.do("Ragna", "attack", "Guard")
    fight.answer(face)
    assert find_last_event(fight, Attacked).outcome == outcome


def test_situational_bonuses_reach_both_rolls_and_the_defence():
    fight = create_fight(create_ragna(), create_guard())
    fight.do("Ragna", "attack", "Guard", bonus=3, damage_bonus=2, defence_bonus=4)
    fight.answer(11, 5)
    assert (find_last_event(fight, Attacked).defence, fight.state["Guard"].hp) == (14, 23)


@pytest.mark.parametrize(("damage", "conditions"), [(4, ()), (5, ("down",))])
def test_combatant_is_down_at_no_hit_points(damage, conditions):
    fight = create_fight(create_ragna(), create_guard(hp=5))
    fight.do("Ragna", "attack", "Guard")
    fight.answer(10, damage)
    assert (fight.state["Guard"].conditions, fight.state.over) == (conditions, bool(conditions))


def test_weapon_strikes_only_within_its_reach():
    fight = create_fight(create_ragna((0, 0), weapons=[AXE, SPEAR]), create_guard((2, 0)))
    with expect_error("out_of_reach", distance=10, reach=5):
        fight.do("Ragna", "attack", "Guard")
    with expect_error("out_of_reach", reach=5):
        fight.do("Ragna", "attack", "Guard", weapon="spear", also="axe")
    fight.do("Ragna", "attack", "Guard", weapon="sp")
    fight.answer(10, 6)
    assert fight.state["Guard"].hp == 23


def test_two_weapons_are_minus_two_and_minus_four_for_one_attack():
    fight = create_fight(create_ragna(weapons=[AXE, KNIFE], attacks_per_round=2), create_guard())
    fight.do("Ragna", "attack", "Guard", also="knife")
    fight.answer(12, 8, 13)
    assert [event.total for event in find_events(fight, Rolled, purpose="to hit")] == [10, 9]
    assert (fight.state["Guard"].hp, fight.state.count_attacks_left("Ragna")) == (22, 1)


def test_second_weapon_that_is_not_used_costs_nothing():
    fight = create_fight(create_ragna(weapons=[AXE, KNIFE]), create_guard())
    fight.do("Ragna", "attack", "Guard")
    fight.answer(1)
    assert get_roll_modifiers(fight, "to hit") == {}


def test_second_weapon_is_not_rolled_against_a_defeated_target():
    fight = create_fight(create_ragna(weapons=[AXE, KNIFE]), create_guard(hp=1))
    fight.do("Ragna", "attack", "Guard", also="knife")
    fight.answer(20, 1)
    assert get_open_question(fight) is None


def test_weapon_must_be_wielded_and_strikes_once():
    fight = create_fight(create_ragna(weapons=[AXE, KNIFE]), create_guard())
    with expect_error("unknown_name", name="knive", kind="weapon") as caught:
        fight.do("Ragna", "attack", "Guard", also="knive")
    assert "did you mean knife?" in str(caught.value)
    with expect_error("duplicate_weapon", weapons=["axe"]):
        fight.do("Ragna", "attack", "Guard", also="axe")


@pytest.mark.parametrize(("weapons", "code"), [([], "empty_value"), ([AXE, AXE], "duplicate_name")])
def test_stat_block_needs_weapons_that_have_distinct_names(weapons, code):
    with expect_error(code):
        create_fight(create_ragna(weapons=weapons), create_guard())
    with expect_error(code):
        create_fight(create_ragna(), create_guard()).set("Ragna", weapons=weapons)


def test_settings_replace_the_default_numbers():
    rules = {"base_defence": 12, "main_weapon_penalty": 1, "other_weapon_penalty": 6}
    fight = create_fight(create_ragna(weapons=[AXE, KNIFE]), create_guard(), **rules)
    fight.do("Ragna", "attack", "Guard", also="knife")
    fight.answer(12, 17)
    assert [event.total for event in find_events(fight, Rolled)] == [11, 11]
    assert [event.outcome for event in find_events(fight, Attacked)] == ["miss", "miss"]
