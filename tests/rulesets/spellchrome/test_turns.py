import pytest

from support.fights import create_table_fight
from support.spellchrome import (
    assert_refused,
    create_brute,
    create_ox,
    create_vera,
    get_figures,
    perform_action,
    start_fight,
    start_next_round,
)


def test_initiative_adds_dexterity_and_a_tie_goes_to_the_higher_score():
    fight = create_table_fight(
        "spellchrome", create_vera(dex=12), create_brute(dex=13), create_ox(dex=18)
    )
    fight.answer(10, 10, 8)
    assert fight.state.order == ("Ox", "Brute", "Vera")


def test_a_dexterity_tie_is_rerolled_on_1d10_until_it_is_broken():
    fight = create_table_fight("spellchrome", create_vera(), create_brute())
    fight.answer(10, 10)
    assert fight.status().waiting.dice == "1d10"
    fight.answer(4, 4, 2, 3)
    assert fight.state.order == ("Brute", "Vera")


@pytest.mark.parametrize(
    "order", [("move", "total-defence"), ("total-defence", "move"), ("move", "move")]
)
def test_a_turn_is_a_standard_and_a_move_or_two_moves(order):
    fight = start_fight(create_vera(), create_brute())
    for action in order:
        perform_action(fight, f"vera {action}")
    assert_refused(fight, "vera move", "no_action_left")
    start_next_round(fight)
    assert get_figures(fight, "Vera")["actions"] == "standard and move"


def test_a_turn_has_one_standard_action():
    fight = start_fight(create_vera(), create_brute())
    perform_action(fight, "vera attack brute", 2)
    assert_refused(fight, "vera trip brute", "standard_action_used")


def test_a_full_round_action_requires_and_spends_the_whole_turn():
    fight = start_fight(create_vera(), create_brute())
    perform_action(fight, "vera move")
    assert_refused(fight, "vera full-attack brute", "full_round_required")
    start_next_round(fight)
    perform_action(fight, "vera full-attack brute", 2)
    assert_refused(fight, "vera move", "no_action_left")


def test_acting_out_of_turn_or_while_helpless_is_refused():
    fight = start_fight(create_vera(conditions=["helpless"]), create_brute())
    assert_refused(fight, "brute attack vera", "not_your_turn")
    assert_refused(fight, "vera attack brute", "actor_helpless")


def test_tied_combatants_can_roll_the_tie_breaker_in_any_order():
    fight = create_table_fight("spellchrome", create_vera(player="Ann"), create_brute(player="Bob"))
    fight.answer(10, 10)
    fight.for_viewer("Bob").answer(7)
    fight.for_viewer("Ann").answer(3)
    assert fight.state.order == ("Brute", "Vera")
