"""An effect of N rounds expires at the Nth recurrence of the turn in which it was applied."""

from support.tracker import advance_turns, create_combatant, create_fight


def apply_effect_on_second_turn(rounds=1, **order):
    fight = create_fight(**(order or {"A": 3, "B": 2, "C": 1}))
    fight.next()
    fight.effect("A", "blessed", rounds=rounds)
    return fight


def advance_until_expiry(fight):
    for _ in range(20):
        turn = advance_turns(fight, 1)
        if not fight.state["A"].conditions:
            return turn
    return None


def test_effect_expires_as_that_turn_recurs():
    assert advance_until_expiry(apply_effect_on_second_turn(rounds=2)) == "3B"


def test_undo_restores_an_expired_effect_and_it_expires_again():
    fight = apply_effect_on_second_turn()
    advance_until_expiry(fight)
    fight.undo()
    assert fight.state["A"].conditions == ("blessed",)
    assert advance_until_expiry(fight) == "2B"


def test_effect_expires_on_time_when_the_owner_of_that_turn_is_skipped():
    fight = apply_effect_on_second_turn()
    fight.damage("B", 10)
    assert advance_until_expiry(fight) == "2C"


def test_effect_expires_on_time_when_the_owner_of_that_turn_is_removed():
    fight = apply_effect_on_second_turn()
    fight.remove("B")
    assert advance_until_expiry(fight) == "2C"


def test_effect_expires_with_the_round_when_the_removed_owner_was_last():
    fight = apply_effect_on_second_turn(A=3, B=2)
    fight.add(**create_combatant("C", 9))
    fight.remove("B")
    assert advance_until_expiry(fight) == "3C"


def test_effect_follows_the_owner_to_a_new_index_in_the_order():
    fight = apply_effect_on_second_turn()
    fight.next()
    fight.set("B", initiative=0)
    assert advance_until_expiry(fight) == "2B"
    assert fight.state.order == ("A", "C", "B")


def test_combatant_unconscious_for_a_round_gets_the_turn_at_which_it_ends():
    fight = create_fight(A=2, B=1)
    fight.effect("A", "unconscious", rounds=1)
    assert advance_turns(fight, 2) == "1B 2A"
