from support.spellchrome import (
    MAUL,
    SWORD,
    assert_refused,
    create_brute,
    create_vera,
    get_figures,
    perform_action,
    start_fight,
    start_next_round,
)


def test_drawing_is_a_move_action_and_needs_free_hands():
    fight = start_fight(create_vera(weapons=[SWORD, MAUL]), create_brute())
    assert_refused(
        fight, "vera attack brute", "weapon_unavailable", {"weapon": "maul"}, weapon="maul"
    )
    assert_refused(fight, "vera draw", "no_free_hand")
    perform_action(fight, "vera drop")
    perform_action(fight, "vera draw")
    perform_action(fight, "vera attack brute", 15, 10)
    assert (fight.state["Brute"].hp, get_figures(fight, "Vera")["actions"]) == (10, "none")


def test_a_stowed_weapon_can_be_drawn_but_a_dropped_one_cannot():
    fight = start_fight(create_vera(), create_brute())
    perform_action(fight, "vera stow")
    perform_action(fight, "vera draw")
    perform_action(fight, "vera drop")
    start_next_round(fight)
    assert_refused(fight, "vera draw", "no_weapon")
    perform_action(fight, "vera pick-up")
    assert get_figures(fight, "Vera") == {
        "AC": 10,
        "touch": 10,
        "holding": "sword",
        "actions": "standard or move",
    }


def test_any_adjacent_combatant_can_pick_up_a_weapon():
    fight = start_fight(create_brute([2, 0]), create_vera([0, 0], weapons=[]))
    perform_action(fight, "brute drop")
    fight.next()
    assert_refused(fight, "vera pick-up", "nothing_dropped")
    perform_action(fight, "vera step brute")
    perform_action(fight, "vera pick-up")
    assert get_figures(fight, "Vera")["holding"] == "sword"
    assert "dropped" not in get_figures(fight, "Brute")


def test_a_ruling_can_put_a_weapon_in_hand():
    fight = start_fight(create_vera(weapons=[SWORD, MAUL]), create_brute())
    perform_action(fight, "vera drop")
    fight.set("vera", wielding="maul")
    assert get_figures(fight, "Vera")["holding"] == "maul"
