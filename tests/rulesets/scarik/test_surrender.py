import pytest

from combatlog.events.vocabulary import Checked, Defeated
from support.errors import expect_error
from support.fights import find_events, find_last_event, get_open_question
from support.scarik import (
    create_aled,
    create_duel,
    create_saxon,
    get_conditions,
    get_modifiers,
    play_exchange,
    play_strike,
)

VALOROUS_QUESTION = ("Saxon", "valorous")


def create_enemy(**stats):
    return create_saxon(**{"enemy": True, "ransom": True, "armour": 0} | stats)


def play_surrender_check(face, first=None, **stats):
    """Play a major wound expected which the enemy stays conscious and rolls `face` for Valorous."""
    return play_strike(create_duel(first, create_enemy(**stats)), 5, 14, 1, face)


@pytest.mark.parametrize(("damage", "expected"), [(7, None), (8, VALOROUS_QUESTION)])
def test_dropping_below_150_percent_of_the_threshold_triggers_valorous(damage, expected):
    assert (
        get_open_question(play_strike(create_duel(second=create_enemy(current_hp=19)), 5, damage))
        == expected
    )


@pytest.mark.parametrize(("hp", "expected"), [(15, None), (14, VALOROUS_QUESTION)])
def test_a_knockdown_under_half_hit_points_triggers_valorous(hp, expected):
    assert (
        get_open_question(
            play_strike(create_duel(second=create_enemy(current_hp=hp, armour=20)), 5, 16, 19)
        )
        == expected
    )


def test_each_further_trigger_subtracts_5():
    fight = play_strike(create_duel(second=create_enemy(morale=2)), 5, 19, 19, 1, 1)
    assert get_modifiers(fight, "Saxon") == {
        "valorous": 15,
        "also knockdown": -5,
        "also near-death": -5,
        "morale": 2,
    }


def test_inspiration_adds_to_the_roll():
    assert (
        get_modifiers(play_surrender_check(1, conditions=["inspired"]), "Saxon")["inspired"] == 10
    )


@pytest.mark.parametrize(
    "stats", [{"enemy": False}, {"fearless": True}, {"ignores": ["major-wound"]}]
)
def test_exempt_combatants_make_no_surrender_check(stats):
    assert (
        get_open_question(play_strike(create_duel(second=create_enemy(**stats)), 5, 14, 1)) is None
    )


def test_the_unconscious_do_not_roll():
    assert get_open_question(play_strike(create_duel(second=create_enemy()), 5, 14, 17)) is None


def test_a_success_changes_nothing():
    assert get_conditions(play_surrender_check(14), "Saxon") == set()


def test_on_a_failure_an_enemy_with_a_ransom_surrenders_to_a_knight():
    fight = play_surrender_check(16)
    assert (get_conditions(fight, "Saxon"), fight.state.winner) == ({"surrendered"}, "knights")
    assert find_last_event(fight, Defeated).by == "Aled"


@pytest.mark.parametrize(
    "overrides", [{"ransom": False}, {"expects_death": True}, {"first": create_aled(knight=False)}]
)
def test_on_a_failure_an_enemy_who_cannot_surrender_flees(overrides):
    fight = play_surrender_check(16, **overrides)
    assert get_conditions(fight, "Saxon") == {"fleeing"}
    with expect_error("actor_fleeing"):
        fight.do("Saxon", "attack", "Aled")


@pytest.mark.parametrize(("faces", "expected"), [((6, 7), "fled"), ((19, 9), "fleeing")])
def test_fleeing_succeeds_only_by_winning_the_evasion(faces, expected):
    fight = play_surrender_check(16, ransom=False)
    fight.next()
    fight.answer(*faces)
    assert get_conditions(fight, "Saxon") == {expected}


def test_a_second_trigger_while_fleeing_causes_surrender_without_a_roll():
    fight = play_surrender_check(16, ransom=False)
    fight.next()
    fight.answer(5, 19, 6)
    assert get_conditions(fight, "Saxon") == {"surrendered"}
    assert len(find_events(fight, Checked, purpose="valorous")) == 1


def test_a_critical_passes_every_later_check():
    fight = play_strike(play_surrender_check(15), 5, 6)
    assert (get_open_question(fight), get_conditions(fight, "Saxon")) == (None, {"resolute"})


def test_a_fumble_disarms_the_enemy_who_flees_without_evading():
    fight = play_surrender_check(20)
    assert get_conditions(fight, "Saxon") == {"panicked", "disarmed", "fleeing"}
    fight.next()
    fight.answer(19)
    assert "fled" in get_conditions(fight, "Saxon")


def test_anyone_may_surrender_or_flee_by_choice():
    fight = create_duel(create_aled(), create_saxon(count=2))
    fight.do("Saxon 1", "surrender")
    fight.do("Saxon 2", "flee")
    fight.next()
    assert get_conditions(fight, "Saxon 1") | get_conditions(fight, "Saxon 2") == {
        "surrendered",
        "fled",
    }


def test_a_knight_defeated_in_the_same_round_can_still_take_the_surrender():
    fight = create_duel(
        create_enemy(), create_aled(current_hp=8), create_aled(name="Squire", knight=False)
    )
    fight.do("Squire", "hold")
    play_exchange(fight, 9, 9, 18, 1, 20, 1, 1, 19)
    assert "unconscious" in get_conditions(fight, "Aled")
    assert get_conditions(fight, "Saxon") == {"surrendered", "disarmed"}
