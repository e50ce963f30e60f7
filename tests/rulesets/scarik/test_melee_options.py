import pytest

from combatlog.events.vocabulary import Attacked, Checked, Remarked
from support.errors import expect_error
from support.fights import find_events, find_last_event, get_open_question
from support.scarik import (
    create_aled,
    create_duel,
    create_saxon,
    get_conditions,
    get_hit_points,
    get_modifiers,
    play_exchange,
)


def create_outnumbered_fight(foe_count):
    fight = create_duel(create_aled(), create_saxon(count=foe_count))
    fight.do("saxons", "attack", "Aled")
    return fight


def list_skill_totals(fight, who):
    return [sum(event.modifiers.values()) for event in find_events(fight, Checked, who=who)]


def test_a_skill_is_split_as_declared():
    fight = create_outnumbered_fight(2)
    fight.do("Aled", "attack", "Saxon 1", also="Saxon 2", split="10,6")
    assert get_open_question(fight) == ("Aled", "sword against Saxon 1")
    fight.answer(19, 19, 19, 19)
    assert list_skill_totals(fight, "Aled") == [10, 6]
    assert get_modifiers(fight, "Aled") == {"sword": 16, "split": -10}


def test_an_even_split_gives_the_odd_point_to_the_first_foe():
    fight = create_outnumbered_fight(3)
    fight.do("Aled", "attack", "Saxon 1", also="Saxon 2,Saxon 3")
    fight.answer(*[19] * 6)
    assert list_skill_totals(fight, "Aled") == [6, 5, 5]


def test_a_foe_who_is_not_named_rolls_unopposed_and_ignores_the_shield():
    fight = create_outnumbered_fight(2)
    fight.do("Aled", "attack", "Saxon 1")
    fight.answer(12, 19, 5, 1, 14)
    assert get_hit_points(fight) == (25, 30, 30)


@pytest.mark.parametrize(
    ("params", "code", "error_parameters"),
    [
        ({"also": "Saxon 2,Saxon 3,Saxon 4"}, "too_many_targets", {"limit": 3}),
        ({"also": "Saxon 1"}, "duplicate_target", {}),
        ({"also": "Saxon 2", "split": "16"}, "wrong_share_count", {"expected": 2, "actual": 1}),
        ({"also": "Saxon 2", "split": "9,8"}, "wrong_share_total", {"expected": 16, "actual": 17}),
        ({"also": "Saxon 2", "split": "8,7"}, "wrong_share_total", {"expected": 16, "actual": 15}),
    ],
)
def test_an_illegal_split_is_refused(params, code, error_parameters):
    with expect_error(code, **error_parameters):
        create_outnumbered_fight(4).do("Aled", "attack", "Saxon 1", **params)


def test_a_split_is_rebalanced_when_one_of_its_foes_is_removed():
    fight = create_duel(create_aled(), create_saxon(count=3))
    fight.do("Aled", "attack", "Saxon 1", also="Saxon 2,Saxon 3", split="2,4,10")
    fight.remove("Saxon 1")
    fight.next()
    fight.answer(19, 19)
    assert list_skill_totals(fight, "Aled") == [8, 8]


def test_an_attacker_whose_target_is_defeated_chooses_another():
    fight = create_duel(create_aled(), create_saxon(count=2))
    fight.do("Aled", "attack", "Saxon 1")
    fight.effect("Saxon 1", "dead")
    fight.next()
    fight.answer("Saxon 2", 19)
    assert find_last_event(fight, Attacked).target == "Saxon 2"


def test_defending_adds_10_and_deals_nothing():
    fight = play_exchange(create_duel(), 12, 13, aled="defend")
    assert get_modifiers(fight, "Aled") == {"sword": 16, "defending": 10}
    assert [(event.source, event.outcome) for event in find_events(fight, Attacked)] == [
        ("Saxon", "blocked")
    ]
    assert (fight.state.round, get_hit_points(fight)) == (2, (29, 30))


def test_a_defender_who_names_nobody_faces_the_first_three_attackers():
    fight = create_outnumbered_fight(4)
    fight.do("Aled", "defend")
    fight.answer(*[19] * 7)
    assert list_skill_totals(fight, "Aled") == [16, 15, 15]
    assert len(find_events(fight, Attacked)) == 4


def test_two_defenders_roll_nothing():
    fight = create_duel()
    fight.do("Aled", "defend", "Saxon")
    fight.do("Saxon", "defend", "Aled")
    assert (fight.state.round, get_open_question(fight)) == (2, None)


@pytest.mark.parametrize(("answers", "engaged"), [((10, 9), ()), ((9, 9, 5), ("Saxon",))])
def test_only_winning_an_evasion_disengages(answers, engaged):
    fight = play_exchange(play_exchange(create_duel(), 19, 19), *answers, aled="evade")
    assert get_modifiers(fight, "Aled") == {"dex": 11}
    assert fight.state["Aled"].engaged == engaged


def test_a_rider_evades_with_horsemanship():
    fight = play_exchange(create_duel(create_aled(mount="charger")), 10, 9, aled="evade")
    assert get_modifiers(fight, "Aled") == {"horsemanship": 12, "mounted": 5}


def test_an_uncontrolled_attack_takes_the_blow_and_then_strikes_at_plus_10():
    fight = play_exchange(create_duel(), 3, 14, 1, 15, aled="uncontrolled")
    assert [event.source for event in find_events(fight, Attacked)] == ["Saxon", "Aled"]
    assert get_modifiers(fight, "Aled") == {"sword": 16, "uncontrolled": 10}
    assert get_hit_points(fight) == (25, 21)


def test_an_uncontrolled_attacker_defeated_by_their_target_never_strikes():
    fight = play_exchange(create_duel(create_aled(current_hp=8)), 3, 14, aled="uncontrolled")
    assert (
        find_last_event(fight, Remarked).text == "is stopped before the uncontrolled attack lands"
    )
    assert fight.state.winner == "saxons"


def test_an_uncontrolled_attacker_defeated_by_another_foe_still_strikes():
    fight = create_duel(create_aled(current_hp=8), create_saxon(count=2))
    fight.do("Aled", "uncontrolled", "Saxon 1")
    fight.do("Saxon 2", "attack", "Aled")
    fight.next()
    fight.answer(3, 14, 1, 15)
    assert get_hit_points(fight) == (4, 21, 30)


def test_a_prone_combatant_has_a_penalty_in_the_round_in_which_they_rise():
    fight = create_duel()
    fight.effect("Saxon", "prone")
    play_exchange(fight, 1, 19, 5)
    assert get_modifiers(fight, "Aled") == {"sword": 16, "foe fallen": 5}
    assert get_modifiers(fight, "Saxon") == {"spear": 14, "fallen": -5}
    assert get_conditions(fight, "Saxon") == set()
    assert get_modifiers(play_exchange(fight, 19, 19), "Saxon") == {"spear": 14}


def test_only_the_prone_can_rise():
    fight = create_duel(create_aled(conditions=["prone"]))
    with expect_error("not_prone"):
        fight.do("Saxon", "rise")
    fight.do("Aled", "rise")
    fight.next()
    assert get_conditions(fight, "Aled") == set()


def test_next_repeats_the_last_round():
    fight = play_exchange(create_duel(), 19, 19)
    fight.next()
    fight.answer(19, 19)
    assert len(find_events(fight, Attacked)) == 4


@pytest.mark.parametrize(("dex_face", "expected"), [(19, None), (10, ("Aled", "sword"))])
def test_a_knockdown_cancels_an_uncontrolled_attack(dex_face, expected):
    assert (
        get_open_question(play_exchange(create_duel(), 5, 16, dex_face, aled="uncontrolled"))
        == expected
    )


def test_a_knockdown_by_another_foe_cancels_an_uncontrolled_attack():
    fight = create_duel(create_aled(), create_saxon(count=2))
    fight.do("Aled", "uncontrolled", "Saxon 1")
    fight.do("Saxon 2", "attack", "Aled")
    fight.next()
    fight.answer(5, 16, 19)
    assert (fight.state.round, find_events(fight, Attacked, source="Aled")) == (2, [])


def test_an_uncontrolled_attacker_who_starts_prone_rises_and_strikes():
    fight = play_exchange(
        create_duel(create_aled(conditions=["prone"])), 5, 10, aled="uncontrolled"
    )
    assert get_open_question(fight) == ("Aled", "sword")


def test_a_fumbled_valorous_roll_cancels_an_uncontrolled_attack():
    fight = play_exchange(
        create_duel(second=create_saxon(enemy=True, armour=0)), 5, 14, 1, 20, saxon="uncontrolled"
    )
    assert (fight.state.round, find_events(fight, Attacked, source="Saxon")) == (2, [])
