import pytest

from combatlog.events.vocabulary import Attacked, Moved
from support.fights import find_events, get_open_question
from support.spellchrome import (
    PIKE,
    PISTOL,
    SWORD,
    assert_refused,
    create_ally,
    create_brute,
    create_ox,
    create_vera,
    get_conditions,
    get_figures,
    get_last_defence,
    perform_action,
    start_fight,
    start_next_round,
)

OPPORTUNITY_PURPOSE = "attack of opportunity on Vera"


def test_leaving_a_threatened_square_asks_the_foe_before_the_step():
    fight = start_fight(create_vera([0, 0]), create_brute([2, 1]))
    fight.do("vera", "move", to=[5, 0])
    assert (get_open_question(fight), fight.state["Vera"].at) == (
        ("Brute", OPPORTUNITY_PURPOSE),
        (1, 0),
    )
    fight.answer("yes", 15, 3)
    assert (fight.state["Vera"].at, fight.state["Vera"].hp) == ((5, 0), 17)


def test_a_foe_who_declines_is_asked_once_a_move_and_keeps_the_attack():
    fight = start_fight(create_vera([0, 0]), create_brute([2, 1]))
    perform_action(fight, "vera move", "no", to=[5, 0])
    perform_action(fight, "vera move", "yes", 2, to=[0, 0])


def test_a_foe_has_one_attack_of_opportunity_per_round():
    fight = start_fight(create_vera([0, 0]), create_brute([2, 1]))
    perform_action(fight, "vera move", "yes", 2, to=[5, 0])
    perform_action(fight, "vera move", to=[0, 0])
    start_next_round(fight)
    perform_action(fight, "vera move", "yes", 2, to=[5, 0])
    assert len(find_events(fight, Attacked)) == 2


def test_approaching_provokes_only_a_foe_with_a_reach_weapon():
    perform_action(start_fight(create_vera([0, 0]), create_brute([4, 0])), "vera move brute")
    fight = start_fight(create_vera([0, 0]), create_brute([4, 0], weapons=[PIKE]))
    fight.do("vera", "move", "brute")
    assert (get_open_question(fight), fight.state["Vera"].at) == (
        ("Brute", OPPORTUNITY_PURPOSE),
        (2, 0),
    )


def test_a_withdrawal_is_safe_only_in_its_first_square():
    fight = start_fight(create_vera([0, 0]), create_brute([-1, 0]), create_ox([5, 1]))
    fight.do("vera", "withdraw", to=[12, 0])
    assert get_open_question(fight) == ("Ox", OPPORTUNITY_PURPOSE)


def test_a_step_is_free_and_safe_but_is_the_turns_only_movement():
    fight = start_fight(create_vera([0, 0]), create_brute([1, 0]), map={"difficult": [[0, 1]]})
    assert_refused(fight, "vera step", "too_far", {"limit": 5}, to=[0, 1])
    perform_action(fight, "vera full-attack brute", 2)
    perform_action(fight, "vera step", to=[-1, -1])
    assert_refused(fight, "vera step", "already_stepped", to=[-2, -1])


def test_diagonals_alternate_across_the_moves_of_a_turn():
    fight = start_fight(create_vera([0, 0]), create_brute([20, 0]))
    perform_action(fight, "vera move", to=[1, 1])
    perform_action(fight, "vera move", to=[2, 2])
    assert [event.feet for event in find_events(fight, Moved)] == [5, 10]


def test_standing_is_a_move_action_that_provokes_while_still_prone():
    fight = start_fight(create_vera([0, 0], conditions=["prone"]), create_brute([1, 0]))
    assert_refused(fight, "vera step", "actor_prone", to=[-1, 0])
    assert_refused(fight, "vera move", "too_far", {"limit": 5}, to=[-2, 0])
    perform_action(fight, "vera stand", "yes", 5)
    assert (get_last_defence(fight), get_conditions(fight, "Vera")) == (6, [])
    assert get_figures(fight, "Vera")["actions"] == "standard or move"


@pytest.mark.parametrize(
    ("foe_stats", "is_asked"),
    [
        ({"weapons": []}, False),
        ({"weapons": [PISTOL]}, False),
        ({"weapons": [], "feats": ["guarded-unarmed-attack"]}, True),
    ],
)
def test_only_a_guarded_foe_makes_attacks_of_opportunity(foe_stats, is_asked):
    fight = start_fight(create_vera([0, 0]), create_brute([1, 0], **foe_stats))
    fight.do("vera", "move", to=[-3, 0])
    assert (get_open_question(fight) == ("Brute", OPPORTUNITY_PURPOSE)) == is_asked


@pytest.mark.parametrize("action", ["attack", "charge", "bull-rush", "disarm", "grapple", "trip"])
@pytest.mark.parametrize(
    ("actor_stats", "target_weapons", "first_respondent"),
    [
        ({"weapons": []}, [SWORD], "Brute"),
        ({"weapons": []}, [PISTOL], "Vera"),
        ({"weapons": [], "feats": ["guarded-unarmed-attack"]}, [SWORD], "Vera"),
        ({}, [SWORD], "Vera"),
    ],
)
def test_an_unguarded_melee_attack_on_an_armed_foe_provokes(
    action, actor_stats, target_weapons, first_respondent
):
    fight = start_fight(create_vera(**actor_stats), create_brute(weapons=target_weapons))
    fight.do("vera", action, "brute")
    assert get_open_question(fight)[0] == first_respondent


def test_without_positions_only_the_named_threats_are_asked():
    fight = start_fight(create_vera(), create_brute(), create_ox(), create_ally())
    assert_refused(fight, "vera move", "invalid_threat", threats="ally")
    perform_action(fight, "vera move", feet=10)
    perform_action(fight, "vera move", "yes", 2, feet=10, threats="ox")
    assert [event.source for event in find_events(fight, Attacked)] == ["Ox"]
