import pytest

from combatlog.events.vocabulary import Acted, Moved
from support.errors import expect_error
from support.fights import find_events, find_last_event, get_open_question
from support.ibase import (
    create_fight,
    create_hero,
    create_monster,
    get_conditions,
    get_figures,
    get_last_outcome,
    play_round,
)


def create_melee_fight(*others, **orc_stats):
    return play_round(
        create_fight(create_hero(), create_monster(**orc_stats), *others),
        "orc attack hild",
        answers=[2],
    )


def test_a_melee_attack_engages_both_until_one_is_down_or_removed():
    fight = create_melee_fight(create_monster("Imp"))
    assert get_figures(fight)["engaged with"] == "Orc"
    assert get_figures(fight, "Orc")["engaged with"] == "Hild"
    fight.damage("orc", 99)
    assert "engaged with" not in get_figures(fight)
    fight.undo()
    fight.remove("orc")
    assert "engaged with" not in get_figures(fight)


def test_movement_comes_before_any_attack():
    fight = create_fight(create_hero(spells=["spark"]), create_monster())
    play_round(fight, "hild cast orc", "orc move hild")
    assert [event.action for event in find_events(fight, Acted)] == ["move"]


def test_a_move_is_limited_by_speed_and_by_melee():
    fight = create_melee_fight(create_hero("Bo"))
    with expect_error("actor_engaged", foes=["Orc"]):
        fight.do("hild", "move")
    with expect_error("too_far", limit=40):
        fight.do("bo", "move", feet=41)
    assert find_last_event(play_round(fight, "bo move feet=40"), Moved).feet == 40


def test_withdrawing_leaves_the_melee_at_half_speed():
    fight = play_round(create_melee_fight(), "hild withdraw")
    assert (find_last_event(fight, Moved).feet, get_conditions(fight)) == (20, ())
    assert "engaged with" not in get_figures(fight)


@pytest.mark.parametrize(("speed", "follows"), [(19, False), (20, True)])
def test_a_foe_who_is_fast_enough_follows_a_withdrawal(speed, follows):
    fight = play_round(create_melee_fight(speed=speed), "hild withdraw", "orc attack hild")
    assert (get_open_question(fight) == ("Orc", "to hit")) == follows


def test_a_foe_whom_an_ally_engages_cannot_follow():
    fight = play_round(
        create_melee_fight(create_hero("Bo")), "bo move orc", "hild withdraw", "orc attack hild"
    )
    assert fight.status().waiting.options == ("Bo", "forgo")


@pytest.mark.parametrize(("face", "expected"), [(8, "miss"), (9, "hit")])
def test_fleeing_gives_foes_2_and_forfeits_the_shield(face, expected):
    fight = create_fight(create_hero(shield="normal"), create_monster())
    play_round(fight, "hild flee", "orc attack hild", answers=[face, *[1] * (expected == "hit")])
    assert (get_last_outcome(fight), get_conditions(fight), fight.state.winner) == (
        expected,
        ("fled",),
        "foes",
    )


def test_nobody_flees_once_every_foe_is_down():
    fight = create_fight(create_hero(), create_hero("Bo"), create_monster(hp=1))
    play_round(fight, "hild flee", "bo attack orc", answers=[13, 1])
    assert get_conditions(fight) == ()


@pytest.mark.parametrize("action", ["flee", "withdraw"])
def test_the_cornered_cannot_retreat(action):
    fight = create_melee_fight()
    fight.effect("hild", "cornered")
    with expect_error("actor_cornered"):
        fight.do("hild", action)


def test_surrender_comes_after_the_attacks():
    fight = play_round(create_melee_fight(), "hild surrender", "orc attack hild", answers=[11, 3])
    assert (fight.state["Hild"].hp, get_conditions(fight)) == (7, ("surrendered",))


@pytest.mark.parametrize("action", ["move", "flee"])
def test_a_speed_of_zero_allows_no_movement(action):
    with expect_error("actor_too_slow", speed=0):
        create_fight(create_hero(speed=0), create_monster()).do("hild", action)
