import pytest

from support.spellchrome import (
    HORSE,
    assert_refused,
    create_brute,
    create_vera,
    get_conditions,
    get_figures,
    get_last_defence,
    get_roll_modifiers,
    perform_action,
    start_fight,
    start_next_round,
)


def test_fighting_defensively_trades_4_to_hit_for_2_armour_class_until_the_next_turn():
    fight = start_fight(create_vera(), create_brute())
    perform_action(fight, "vera attack brute", 13, defensively=True)
    assert get_roll_modifiers(fight, "to hit") == {"fighting defensively": -4}
    fight.next()
    perform_action(fight, "brute move", "yes", 13, threats="vera")
    assert get_roll_modifiers(fight, "to hit") == {"fighting defensively": -4}
    perform_action(fight, "brute attack vera", 11)
    assert get_last_defence(fight) == 12
    fight.next()
    assert get_figures(fight, "Vera")["AC"] == 10


def test_total_defence_gives_4_and_forbids_attacks_of_opportunity():
    fight = start_fight(create_vera([0, 0]), create_brute([1, 0]))
    perform_action(fight, "vera total-defence")
    fight.next()
    perform_action(fight, "brute trip vera", 13)
    assert get_last_defence(fight) == 14
    perform_action(fight, "brute move", to=[5, 0])
    fight.next()
    assert get_conditions(fight, "Vera") == []


def test_total_defence_allows_a_withdrawal_but_no_attack():
    fight = start_fight(create_vera([0, 0], mount=HORSE, skills={"ride": 1}), create_brute([1, 0]))
    perform_action(fight, "vera total-defence")
    assert_refused(fight, "vera mount-attack brute", "actor_in_total_defence")
    assert_refused(fight, "vera withdraw", "too_far", {"limit": 50}, to=[-11, 0])
    perform_action(fight, "vera withdraw", to=[-10, 0])


@pytest.mark.parametrize(
    ("total", "bonus"), [(9, 0), (10, 2), (14, 2), (15, 4), (19, 4), (20, 5), (24, 5), (25, 6)]
)
def test_a_tumble_raises_armour_class_by_the_table(total, bonus):
    fight = start_fight(create_vera(skills={"tumble": 5}), create_brute())
    perform_action(fight, "vera tumble", total - 5)
    assert get_figures(fight, "Vera")["AC"] == 10 + bonus
    start_next_round(fight)
    assert get_figures(fight, "Vera")["AC"] == 10


def test_the_tumbling_table_is_a_setting():
    fight = start_fight(
        create_vera(skills={"tumble": 0}), create_brute(), tumbling=[{"test": 3, "ac": 9}]
    )
    perform_action(fight, "vera tumble", 3)
    assert get_figures(fight, "Vera")["AC"] == 19


def test_tumble_requires_the_skill():
    assert_refused(
        start_fight(create_vera(), create_brute()),
        "vera tumble",
        "insufficient_skill",
        {"skill": "tumble"},
    )


@pytest.mark.parametrize(
    ("answers", "armour_class", "point_count"),
    [((14, "yes"), 14, 1), ((14, "no"), 12, 2), ((13,), 12, 2)],
)
def test_a_skill_point_is_offered_when_it_would_help(answers, armour_class, point_count):
    fight = start_fight(create_vera(skills={"tumble": 0}, skill_points=2), create_brute())
    perform_action(fight, "vera tumble", *answers)
    assert (get_figures(fight, "Vera")["AC"], fight.state["Vera"].sheet.skill_points) == (
        armour_class,
        point_count,
    )


def test_stances_exclude_each_other():
    fight = start_fight(create_vera(skills={"tumble": 0}), create_brute())
    fight.effect("vera", "tumbling")
    assert_refused(fight, "vera total-defence", "conflicting_stance", {"stance": "tumbling"})
    assert_refused(
        fight, "vera attack brute", "conflicting_stance", {"stance": "tumbling"}, defensively=True
    )
