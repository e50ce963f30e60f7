import pytest

from combatlog.events.vocabulary import Damaged
from support.errors import expect_error
from support.fights import find_last_event, get_open_question
from support.ibase import create_fight, create_hero, create_monster, get_conditions, play_round


def test_oil_burns_for_a_d8_on_two_rounds_and_undead_take_it_all():
    fight = create_fight(create_hero(oil=1), create_monster(kind="zombie"))
    play_round(fight, "hild oil orc", answers=[13, 8])
    assert (fight.state["Orc"].hp, get_conditions(fight, "Orc")) == (12, ("burning",))
    play_round(fight, answers=[5])
    assert (fight.state["Orc"].hp, get_conditions(fight, "Orc")) == (7, ())
    assert find_last_event(fight, Damaged).source == "Hild"
    assert get_open_question(play_round(fight)) is None


def test_a_miss_spends_the_flask():
    fight = play_round(
        create_fight(create_hero(oil=1), create_monster()), "hild oil orc", answers=[12]
    )
    assert fight.state["Orc"].hp == 20
    with expect_error("no_ammunition", ammunition="oil"):
        fight.do("hild", "oil", "orc")


def test_between_two_each_takes_half_and_may_save_at_plus_4():
    fight = create_fight(create_hero(oil=1), create_monster(), create_monster("Imp"))
    play_round(fight, "hild oil orc between=imp", answers=[13, 11, 10, 7])
    assert (fight.state["Orc"].hp, fight.state["Imp"].hp) == (20, 17)
    play_round(fight, answers=[4])
    assert (fight.state["Orc"].hp, fight.state["Imp"].hp) == (20, 15)


def test_the_fire_burns_on_after_its_thrower_is_removed():
    fight = create_fight(create_hero(oil=1), create_hero("Bo"), create_monster())
    play_round(fight, "hild oil orc", answers=[13, 1])
    fight.remove("hild")
    assert play_round(fight, answers=[5]).state["Orc"].hp == 14


def test_a_ruling_lights_a_fire_and_puts_one_out():
    fight = create_fight(create_hero(), create_monster())
    fight.effect("hild,orc", "burning")
    fight.end_effect("hild", "burning")
    play_round(fight, answers=[5])
    assert (fight.state["Hild"].hp, fight.state["Orc"].hp, fight.state.round) == (10, 15, 2)


def test_a_fire_goes_out_when_the_fight_is_decided():
    fight = create_fight(create_hero(), create_monster(oil=1, hp=1))
    play_round(fight, "orc oil hild", "hild attack orc", first_side="foes", answers=[11, 4, 13, 1])
    assert (fight.state.over, fight.state["Hild"].hp, get_open_question(fight)) == (True, 6, None)


@pytest.mark.parametrize(
    ("option", "save_dice", "expected_hp"),
    [("between-bonus=0", [15, 14], (20, 17)), ("between-save=no", [], (17, 17))],
)
def test_the_game_master_decides_the_save_between_two(option, save_dice, expected_hp):
    fight = create_fight(create_hero(oil=1), create_monster(), create_monster("Imp"))
    play_round(fight, f"hild oil orc between=imp {option}", answers=[13, *save_dice, 7])
    assert (fight.state["Orc"].hp, fight.state["Imp"].hp) == expected_hp


def test_the_odds_of_oil_include_the_second_burn():
    odds = create_fight(create_hero(oil=1), create_monster(hp=9)).odds("hild", "oil", "orc")
    # 13 to 20 hits, and 36 of the 64 results of 2d8 are 9 or more.
    assert odds.conditions["Orc"]["dead"] == pytest.approx(8 / 20 * 36 / 64)
