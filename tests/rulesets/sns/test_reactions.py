import pytest

from combatlog.events.vocabulary import Attacked
from support.errors import expect_error
from support.fights import find_events, find_last_event, get_open_question
from support.sns import (
    AXE,
    KNIFE,
    SPEAR,
    create_fight,
    create_guard,
    create_ragna,
    parametrize_has_map,
)

SENTRY_REACTION = ("Sentry", "reaction to Ragna charging away")


def create_engaged_fight(at=(-1, 0), **sentry):
    return create_fight(
        create_ragna((0, 0), defence=6), create_guard((9, 0)), create_guard(at, "Sentry", **sentry)
    )


def create_fight_without_map():
    return create_fight(create_ragna(defence=6), create_guard(), create_guard(name="Sentry"))


@parametrize_has_map
@pytest.mark.parametrize(("choice", "expected_remaining"), [("opportunity", 1), ("attack", 0)])
def test_enemy_left_behind_has_a_free_attack_or_their_next_attack(
    has_map, choice, expected_remaining
):
    fight = create_engaged_fight() if has_map else create_fight_without_map()
    fight.do("Ragna", "charge", "Guard", **{} if has_map else {"feet": 40, "threats": "Sentry"})
    assert get_open_question(fight) == SENTRY_REACTION
    fight.answer(choice, 13, 5)
    assert (fight.state["Ragna"].hp, fight.state.count_attacks_left("Sentry")) == (
        25,
        expected_remaining,
    )
    assert fight.state.get_active_charge("Ragna").feet == 10


def test_enemy_may_decline_to_react():
    fight = create_engaged_fight()
    fight.do("Ragna", "charge", "Guard")
    fight.answer("none")
    assert (find_events(fight, Attacked), fight.state["Ragna"].at) == ([], (2, 0))


@pytest.mark.parametrize(
    ("at", "weapon", "expected_question"),
    [((-2, 0), AXE, None), ((-2, 0), SPEAR, SENTRY_REACTION), ((-3, 0), SPEAR, None)],
)
def test_only_an_enemy_in_reach_is_asked(at, weapon, expected_question):
    fight = create_engaged_fight(at, weapons=[weapon])
    fight.do("Ragna", "charge", "Guard")
    assert get_open_question(fight) == expected_question


def test_enemy_with_no_attack_left_is_not_asked():
    fight = create_engaged_fight()
    fight.do("Sentry", "attack", "Ragna")
    fight.answer(1)
    fight.do("Ragna", "charge", "Guard")
    assert get_open_question(fight) is None


def test_target_of_the_charge_is_not_left_behind():
    fight = create_engaged_fight((-2, 0), weapons=[SPEAR])
    fight.do("Ragna", "charge", "Sentry")
    assert get_open_question(fight) == ("Ragna", "to hit")


@pytest.mark.parametrize(("face", "expected_question"), [(7, SENTRY_REACTION), (6, None)])
@pytest.mark.parametrize("is_back_turned", [True, False])
def test_unaware_enemy_needs_a_perception_roll_of_ten(is_back_turned, face, expected_question):
    fight = create_engaged_fight(perception=2, conditions=["back-turned"] * is_back_turned)
    fight.do(
        "Ragna", "charge", "Guard", unaware=[] if is_back_turned else "Sentry", perception_bonus=1
    )
    assert get_open_question(fight) == ("Sentry", "perception")
    fight.answer(face)
    assert get_open_question(fight) == expected_question


def test_charger_makes_no_attack_of_opportunity():
    fight = create_engaged_fight((-3, 1))
    fight.do("Sentry", "charge", to="9,1")
    assert fight.state["Sentry"].at == (-1, 1)
    fight.do("Ragna", "charge", "Guard")
    assert get_open_question(fight) is None


def test_next_attack_may_be_a_trip_that_stops_the_charge():
    fight = create_engaged_fight()
    fight.do("Ragna", "charge", "Guard", reaction_bonus=1, save_bonus=1)
    fight.answer("trip", 12, 10)
    fight.next()
    assert (fight.state["Ragna"].at, fight.state["Ragna"].conditions) == ((0, 0), ("prone",))


def test_next_attack_may_use_every_weapon():
    fight = create_engaged_fight(weapons=[AXE, KNIFE])
    fight.do("Ragna", "charge", "Guard", reaction_damage_bonus=1)
    fight.answer("all-weapons", 15, 2, 17, 3)
    assert fight.state["Ragna"].hp == 23


def test_enemies_are_asked_in_turn_until_the_charger_is_down():
    foes = [
        create_guard((-1, y), name) for y, name in enumerate(["Sentry", "Warder", "Porter"], -1)
    ]
    fight = create_fight(create_ragna((0, 0), hp=5), *foes)
    fight.do("Ragna", "charge", to="5,0")
    fight.answer("none", "opportunity", 20, 5)
    assert (get_open_question(fight), find_last_event(fight, Attacked).source) == (None, "Warder")


@pytest.mark.parametrize(
    ("stepped_back", "expected_question"), [(False, SENTRY_REACTION), (True, None)]
)
def test_without_positions_attacks_engage_until_one_moves(stepped_back, expected_question):
    fight = create_fight_without_map()
    fight.do("Ragna", "attack", "Sentry")
    fight.answer(1)
    if stepped_back:
        fight.do("Sentry", "move")
    fight.do("Ragna", "charge", "Guard", feet=40)
    assert get_open_question(fight) == expected_question


def test_game_master_may_rule_that_nobody_can_threaten_the_charger():
    fight = create_engaged_fight()
    with expect_error("invalid_threat", name="Guard"):
        fight.do("Ragna", "charge", to="3,3", threats="Guard")
    with expect_error("invalid_threat", name="Guard"):
        fight.do("Ragna", "charge", to="3,3", unaware="Guard")
    fight.do("Ragna", "charge", "Guard", threats="[]")
    assert get_open_question(fight) is None


def test_target_in_reach_reacts_if_the_charger_is_engaged_with_another_enemy():
    fight = create_fight(
        create_ragna((0, 0)), create_guard((-1, 0), "Sentry"), create_guard((2, 0), weapons=[SPEAR])
    )
    fight.do("Ragna", "charge", "Guard")
    fight.answer("none")
    assert get_open_question(fight) == ("Guard", "reaction to Ragna charging away")


def test_threats_can_list_the_target():
    fight = create_engaged_fight((-2, 0), weapons=[SPEAR])
    fight.do("Ragna", "charge", "Sentry", threats="Sentry")
    assert get_open_question(fight) == SENTRY_REACTION


def test_threats_can_allow_a_charger_an_attack_of_opportunity():
    fight = create_engaged_fight((-3, 1))
    fight.do("Sentry", "charge", to="9,1")
    fight.do("Ragna", "charge", "Guard", threats="Sentry")
    assert (get_open_question(fight), fight.status().waiting.options) == (
        SENTRY_REACTION,
        ("opportunity", "none"),
    )
    fight.answer("opportunity", 13, 5)
    assert (fight.state["Ragna"].hp, fight.state.get_active_charge("Sentry").feet) == (25, 10)
