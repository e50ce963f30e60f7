import pytest

from support.errors import expect_error
from support.fights import get_open_question
from support.ibase import (
    create_fight,
    create_hero,
    create_monster,
    get_conditions,
    get_figures,
    play_round,
)


def create_wounded_fight(con=10):
    """Return a fight in which Hild was healed from 0 to 2 of her 10 hp."""
    fight = create_fight(create_hero(con=con), create_monster())
    fight.damage("hild", 10)
    fight.heal("hild", 2)
    return fight


@pytest.mark.parametrize(
    ("damage", "wound_count", "expected_conditions"), [(4, 0, ()), (5, 1, ("dead",))]
)
def test_a_character_below_1_takes_a_death_wound_and_dies_as_the_round_ends(
    damage, wound_count, expected_conditions
):
    fight = play_round(
        create_fight(create_hero(hp=5), create_monster()), "orc attack hild", answers=[11, damage]
    )
    assert (fight.state["Hild"].sheet.death_wounds, get_conditions(fight)) == (
        wound_count,
        expected_conditions,
    )
    assert fight.state.over == bool(expected_conditions)


def test_the_fight_is_not_decided_while_the_last_of_a_side_could_be_saved():
    fight = create_fight(create_hero(), create_monster())
    fight.damage("hild", 12)
    fight.damage("hild", 1)
    assert (get_conditions(fight), fight.state.over) == (("dying",), False)
    fight.heal("hild", 3)
    assert get_conditions(fight) == ("dying",)
    fight.heal("hild", 1)
    assert (get_conditions(fight), get_figures(fight)["death wounds"]) == (("wounded",), 1)
    assert not play_round(fight).state.over


def test_the_dying_of_the_winning_side_are_resolved_before_the_fight_ends():
    fight = create_fight(create_hero(), create_hero("Bo"), create_monster())
    fight.damage("hild,orc", 20)
    assert not fight.state.over
    fight.next()
    assert (get_conditions(fight), fight.state.winner) == (("dead",), "party")


@pytest.mark.parametrize("declaration", ["bo attack orc", "bo hold"])
@pytest.mark.parametrize(("healing", "expected_condition"), [(2, "dead"), (3, "wounded")])
def test_an_ally_who_has_not_acted_may_save_the_dying_instead(
    declaration, healing, expected_condition
):
    fight = create_fight(create_hero(hp=3), create_hero("Bo", spells=["balm"]), create_monster())
    play_round(fight, declaration, "orc attack hild", answers=[11, 5], first_side="foes")
    assert get_open_question(fight) == ("Bo", "save Hild")
    assert fight.status().waiting.options == ("balm", "heal", "no")
    fight.answer("balm", healing)
    assert (get_conditions(fight), fight.state.round, get_open_question(fight)) == (
        (expected_condition,),
        2,
        None,
    )


def test_an_ally_who_declines_resolves_their_intention():
    fight = create_fight(create_hero(hp=3), create_hero("Bo"), create_monster())
    play_round(fight, "bo attack orc", "orc attack hild", answers=[11, 5, "no"], first_side="foes")
    assert get_open_question(fight) == ("Bo", "to hit")


def test_an_ally_who_has_acted_cannot_help():
    fight = create_fight(create_hero(hp=3), create_hero("Bo", weapon="sling"), create_monster())
    play_round(fight, "bo attack orc", "orc attack hild", answers=[2, 11, 5])
    assert get_conditions(fight) == ("dead",)


@pytest.mark.parametrize(("damage", "expected_question"), [(15, ("Bo", "save Hild")), (16, None)])
def test_a_rescue_that_cannot_reach_1_hp_is_not_offered(damage, expected_question):
    fight = create_fight(create_hero(), create_hero("Bo"), create_monster())
    fight.damage("hild", damage)
    assert get_open_question(play_round(fight)) == expected_question


def test_a_character_who_falls_after_the_fight_is_saved_or_dies_at_once():
    fight = create_fight(create_hero(), create_hero("Bo"), create_monster())
    fight.damage("orc", 20)
    fight.damage("hild", 10)
    fight.answer("no")
    assert get_conditions(fight) == ("dead",)


@pytest.mark.parametrize(("con", "cap"), [(3, 1), (12, 1), (15, 1), (16, 2), (18, 3)])
def test_the_wounded_heal_their_con_modifier_from_all_sources_per_rest(con, cap):
    fight = create_wounded_fight(con)
    for _ in range(4):
        fight.heal("hild", 1)
    assert fight.state["Hild"].hp == 2 + cap
    with expect_error("healing_cap_reached"):
        fight.do("hild", "heal")
    fight.end()
    fight.do("hild", "rest")
    fight.heal("hild", 9)
    assert fight.state["Hild"].hp == 2 + 2 * cap


@pytest.mark.parametrize(
    ("con", "earlier_healing", "hp_before", "expected_hp"),
    [(10, 5, -2, 1), (10, 0, 0, 1), (18, 0, 0, 3), (18, 0, -1, 2), (18, 1, 0, 2), (18, 0, -5, 1)],
)
def test_a_wounded_character_is_saved_to_1_hp_or_by_the_remaining_cap(
    con, earlier_healing, hp_before, expected_hp
):
    fight = create_wounded_fight(con)
    fight.heal("hild", earlier_healing)
    fight.damage("hild", fight.state["Hild"].hp - hp_before)
    fight.heal("hild", 12)
    assert (fight.state["Hild"].hp, get_conditions(fight)) == (expected_hp, ("wounded",))
    assert get_figures(fight)["death wounds"] == 2
    fight.heal("hild", 12)
    assert fight.state["Hild"].hp == expected_hp


@pytest.mark.parametrize("action", ["heal", "cast"])
def test_the_cap_applies_to_an_action_or_spell_that_saves_a_wounded_character(action):
    fight = create_fight(create_hero(), create_hero("Bo", spells=["balm"]), create_monster())
    fight.damage("hild", 10)
    fight.heal("hild", 1)
    fight.damage("hild", 3)
    play_round(fight, f"bo {action} hild", answers=[6])
    assert (fight.state["Hild"].hp, get_conditions(fight)) == (1, ("wounded",))


def test_being_wounded_ends_at_full_hit_points_but_the_death_wound_stays():
    fight = create_wounded_fight()
    fight.set("hild", hp=9)
    assert get_conditions(fight) == ("wounded",)
    fight.heal("hild", 1)
    assert (get_conditions(fight), get_figures(fight)["death wounds"]) == ((), 1)


def test_healing_does_not_raise_the_dead_but_setting_hit_points_does():
    fight = create_fight(create_hero(), create_monster())
    fight.damage("orc", 20)
    fight.heal("orc", 5)
    assert (fight.state["Orc"].hp, fight.state.over) == (0, True)
    fight.set("orc", hp=5)
    assert (get_conditions(fight, "Orc"), fight.state.over) == ((), False)
