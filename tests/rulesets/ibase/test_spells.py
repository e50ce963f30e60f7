import pytest

from combatlog.events.vocabulary import Acted
from support.errors import expect_error
from support.fights import find_events, get_open_question
from support.ibase import create_fight, create_hero, create_monster, get_figures, play_round


def create_caster_fight(*spells, **orc_stats):
    return create_fight(
        create_hero(spells=list(spells)), create_monster(**orc_stats), create_monster("Imp")
    )


def test_a_spell_needs_no_roll_to_hit_and_has_its_uses():
    fight = play_round(
        create_caster_fight("spark", kind="zombie"), "hild cast orc bonus=1", answers=[4]
    )
    assert fight.state["Orc"].hp == 15
    with expect_error("no_uses_left", spell="spark"):
        fight.do("hild", "cast", "orc")


@pytest.mark.parametrize(
    ("spell", "save", "hp"),
    [("flare", 14, 13), ("flare", 15, 17), ("gust", 14, 13), ("gust", 15, 20)],
)
def test_a_save_is_a_d20_at_or_over_its_target(spell, save, hp):
    assert (
        play_round(create_caster_fight(spell), "hild cast orc", answers=[7, save]).state["Orc"].hp
        == hp
    )


def test_each_target_saves_against_their_own_number():
    fight = play_round(
        create_caster_fight("flare", save=10),
        "hild cast orc also=imp save-bonus=1",
        answers=[8, 9, 9],
    )
    assert (fight.state["Orc"].hp, fight.state["Imp"].hp) == (16, 12)


def test_an_area_between_two_is_halved_and_saved_against_at_plus_4():
    fight = play_round(
        create_caster_fight("gust"), "hild cast orc between=imp", answers=[8, 10, 11]
    )
    assert (fight.state["Orc"].hp, fight.state["Imp"].hp) == (16, 20)


@pytest.mark.parametrize(
    ("params", "code", "expected_parameters"),
    [
        ({}, "missing_key", {"key": "spell", "options": ["spark", "balm"]}),
        ({"spell": "flare"}, "unknown_name", {"kind": "spell", "name": "flare"}),
        ({"spell": "spark", "also": "imp"}, "too_many_targets", {"limit": 1}),
        ({"spell": "spark", "between": "imp"}, "invalid_value", {"key": "between"}),
        ({"spell": "spark", "between": "orc"}, "duplicate_target", {}),
    ],
)
def test_an_illegal_casting_is_refused_with_its_code(params, code, expected_parameters):
    with expect_error(code, **expected_parameters):
        create_caster_fight("spark", "balm").do("hild", "cast", "orc", **params)


def test_no_spell_can_be_cast_in_melee():
    fight = play_round(create_caster_fight("spark"), "orc attack hild", answers=[2])
    with expect_error("actor_engaged", foes=["Orc"]):
        fight.do("hild", "cast", "imp")


@pytest.mark.parametrize(("attack_rolls", "is_cast"), [([10], True), ([11, 1], False)])
def test_a_spell_is_lost_if_the_caster_is_hit_first(attack_rolls, is_cast):
    fight = create_caster_fight("spark", weapon="sling")
    play_round(fight, "hild cast orc", "orc attack hild", answers=attack_rolls, first_side="foes")
    assert bool(find_events(fight, Acted, action="cast")) == is_cast
    assert get_figures(fight)["spark"] == 0


def test_a_hit_in_an_earlier_round_does_not_interrupt_a_spell():
    fight = play_round(
        create_caster_fight("spark", weapon="sling"), "orc attack hild", answers=[11, 1]
    )
    assert play_round(fight, "hild cast orc", answers=[3]).state["Orc"].hp == 17


def test_a_caster_who_is_engaged_but_not_hit_keeps_the_spell_uncast():
    fight = play_round(
        create_caster_fight("spark"),
        "hild cast orc",
        "orc attack hild",
        answers=[2],
        first_side="foes",
    )
    assert (get_figures(fight)["spark"], get_open_question(fight)) == (1, None)


def test_the_odds_of_a_spell_count_each_targets_save():
    fight = create_fight(
        create_hero(spells=["flare"]), create_monster(hp=1, save=11), create_monster("Imp", hp=12)
    )
    odds = fight.odds("hild", "cast", "orc", also=["imp"])
    # Half damage still kills the orc. The imp must fail a save of 15, against a 12 on 2d6.
    assert odds.conditions["Orc"]["dead"] == pytest.approx(1)
    assert odds.conditions["Imp"]["dead"] == pytest.approx(14 / 20 / 36)


@pytest.mark.parametrize(
    ("save", "option", "save_dice", "expected_hp"),
    [
        ("negates", "between-bonus=0", [14, 15], (16, 20)),
        ("negates", "between-save=no", [10, 11], (16, 20)),
        ("none", "between-save=no", [], (16, 16)),
    ],
)
def test_the_game_master_decides_the_save_between_two(save, option, save_dice, expected_hp):
    spell = {"name": "blast", "damage": "1d8", "save": save, "area": True}
    fight = create_fight(
        create_hero(spells=["blast"]), create_monster(), create_monster("Imp"), spell=[spell]
    )
    play_round(fight, f"hild cast orc between=imp {option}", answers=[8, *save_dice])
    assert (fight.state["Orc"].hp, fight.state["Imp"].hp) == expected_hp
