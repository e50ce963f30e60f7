import pytest

from combatlog.events.vocabulary import Moved
from support.fights import find_last_event
from support.spellchrome import (
    assert_refused,
    create_brute,
    create_ox,
    create_vera,
    perform_action,
    start_fight,
)


@pytest.mark.parametrize("command", ["vera withdraw", "vera withdraw brute"])
@pytest.mark.parametrize(("params", "at"), [({}, (-12, 0)), ({"feet": 15}, (-3, 0))])
def test_a_withdrawal_goes_straight_away_without_provoking(command, params, at):
    fight = start_fight(create_vera([0, 0]), create_brute([1, 0]))
    perform_action(fight, command, **params)
    assert fight.state["Vera"].at == at


def test_a_withdrawal_from_a_named_foe_may_approach_another():
    fight = start_fight(create_vera([0, 0]), create_brute([1, 0]), create_ox([-6, 0]))
    perform_action(fight, "vera withdraw brute", feet=20)
    assert fight.state["Vera"].at == (-4, 0)


def test_a_withdrawal_with_no_more_distant_square_is_refused():
    walls = [[x, y] for x in (-1, 0, 1) for y in (-1, 1)] + [[-1, 0]]
    fight = start_fight(create_vera([0, 0]), create_brute([1, 0]), map={"blocked": walls})
    assert_refused(fight, "vera withdraw", "no_retreat")


def test_without_positions_the_limit_is_twice_the_speed():
    fight = start_fight(create_vera(), create_brute())
    assert_refused(fight, "vera withdraw brute", "too_far", {"limit": 60}, feet=65)
    perform_action(fight, "vera withdraw brute")
    assert find_last_event(fight, Moved).feet == 60
