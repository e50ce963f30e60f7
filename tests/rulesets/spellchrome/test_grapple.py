import pytest

from combatlog.events.vocabulary import Attacked, Moved, Rolled
from support.fights import create_table_fight, find_events, find_last_event, get_open_question
from support.spellchrome import (
    KNIFE,
    assert_refused,
    create_ally,
    create_brute,
    create_ox,
    create_vera,
    get_conditions,
    get_figures,
    get_last_defence,
    get_options,
    get_roll_modifiers,
    perform_action,
    start_fight,
    start_next_round,
)


def start_grapple(*combatants, choice="hold", **settings):
    """Return a fight on Vera's next turn after she won a grapple against Brute by 10."""
    fight = start_fight(*(combatants or (create_vera(), create_brute())), **settings)
    perform_action(fight, "vera grapple brute", 19, 15, 5, choice)
    start_next_round(fight)
    return fight


def test_a_missed_touch_costs_only_the_standard_action():
    fight = start_fight(create_vera(), create_brute(armour=5))
    perform_action(fight, "vera grapple brute", 9)
    assert (get_last_defence(fight), get_figures(fight, "Vera")["actions"]) == (10, "move")


def test_the_check_is_base_attack_and_strength_and_a_tie_is_rolled_again():
    fight = start_fight(
        create_vera(melee_attack=2, str=14), create_brute(size_bonus=3, grapple_bonus=1)
    )
    perform_action(fight, "vera grapple brute", 15, 7, 7, 8, 7, "hold")
    assert get_roll_modifiers(fight, "grapple") == {"base attack": 2, "strength": 2}
    assert get_conditions(fight, "Vera") == get_conditions(fight, "Brute") == ["grappling"]


@pytest.mark.parametrize(("margin", "pin_options"), [(9, []), (10, ["pin", "pin-and-damage"])])
def test_the_winner_chooses_and_may_pin_after_a_win_by_10(margin, pin_options):
    fight = start_fight(create_vera(), create_brute())
    fight.do("vera", "grapple", "brute")
    fight.answer(15, 5 + margin, 5)
    assert get_options(fight) == ["damage", *pin_options, "move", "hold", "break-away"]


def test_a_defender_who_wins_chooses_and_the_attackers_turn_is_over():
    fight = start_fight(create_vera(), create_brute())
    fight.do("vera", "grapple", "brute")
    fight.answer(15, 5, 6)
    assert get_open_question(fight) == ("Brute", "grapple won")
    fight.answer("break-away")
    assert get_conditions(fight, "Vera") == []
    assert_refused(fight, "vera move", "turn_forfeited")


@pytest.mark.parametrize(("reduction", "dealt"), [(0, 4), (1, 4), (4, 2), (5, 2)])
def test_the_damage_option_deals_1d4_against_half_damage_reduction(reduction, dealt):
    fight = start_fight(create_vera(str=18), create_brute(damage_reduction=reduction))
    perform_action(fight, "vera grapple brute", 15, 10, 5, "damage", 4)
    assert (find_last_event(fight, Rolled).dice, fight.state["Brute"].hp) == ("1d4", 20 - dealt)


def test_the_move_option_moves_both_10_feet_in_any_unblocked_direction():
    fight = start_grapple(create_vera([0, 0]), create_brute([1, 0]), map={"blocked": [[2, 0]]})
    fight.do("vera", "grapple", "brute")
    fight.answer(6, 5, "move")
    assert get_options(fight) == ["north", "south", "west", "south-west", "north-west"]
    fight.answer("west")
    assert (fight.state["Vera"].at, fight.state["Brute"].at) == ((-2, 0), (-1, 0))


def test_without_positions_no_direction_is_asked():
    fight = start_grapple(choice="move")
    assert [(event.who, event.feet) for event in find_events(fight, Moved)] == [
        ("Vera", 10),
        ("Brute", 10),
    ]


@pytest.mark.parametrize(
    ("knife", "params"), [(KNIFE | {"small": True}, {}), (KNIFE, {"weapon": "knife"})]
)
def test_a_small_weapon_or_one_that_is_allowed_can_be_used_on_a_win(knife, params):
    fight = start_grapple(create_vera(weapons=[knife], str=14), create_brute(damage_reduction=2))
    perform_action(fight, "vera grapple brute", 10, 5, "use knife", 3, **params)
    assert fight.state["Brute"].hp == 17


def test_a_pinned_combatant_rolls_at_minus_10_and_cannot_be_moved():
    fight = start_grapple(choice="pin")
    fight.do("vera", "grapple", "brute")
    fight.answer(10, 10)
    assert get_roll_modifiers(fight, "against the grapple") == {"pinned": -10}
    assert get_options(fight) == ["damage", "hold", "break-away"]


def test_winning_a_check_ends_a_pin():
    fight = start_grapple(choice="pin")
    perform_action(fight, "vera grapple brute", 5, 16, "hold")
    assert get_conditions(fight, "Brute") == ["grappling"]


@pytest.mark.parametrize(
    ("choice", "expected_actions"), [("break-away", "standard or move"), ("hold", "move")]
)
def test_breaking_away_costs_only_a_move_action(choice, expected_actions):
    fight = start_grapple()
    perform_action(fight, "vera grapple brute", 6, 5, choice)
    assert get_figures(fight, "Vera")["actions"] == expected_actions


def test_a_successful_escape_ends_the_grapple_for_a_move_action():
    fight = start_grapple(create_vera(skills={"escape-artist": 7}), create_brute())
    perform_action(fight, "vera escape", 4, 10)
    assert get_conditions(fight, "Vera") == get_conditions(fight, "Brute") == []
    assert get_figures(fight, "Vera")["actions"] == "standard or move"


def test_a_failed_escape_ends_the_turn_and_the_opponent_chooses():
    fight = start_grapple(create_vera(skills={"escape-artist": 7}), create_brute())
    perform_action(fight, "vera escape", 2, 10, "damage", 3)
    assert (fight.state["Vera"].hp, get_figures(fight, "Vera")["actions"]) == (17, "none")


def test_a_defender_may_use_escape_artist_on_later_checks():
    fight = start_grapple(create_vera(), create_brute(skills={"escape-artist": 7}))
    fight.do("vera", "grapple", "brute")
    assert get_open_question(fight) == ("Brute", "resist with")
    fight.answer("escape-artist", 10, 4)
    assert (get_open_question(fight), get_conditions(fight, "Brute")) == (None, [])


def test_grapplers_cannot_move_or_attack_others():
    fight = start_grapple(create_vera(), create_brute(), create_ox())
    for command in ("attack ox", "trip ox", "grapple ox", "move", "step", "withdraw"):
        assert_refused(fight, f"vera {command}", "actor_grappling")


def test_grapplers_make_no_attacks_of_opportunity():
    fight = start_grapple(create_vera([0, 0]), create_brute([1, 0]), create_ox([0, 1]))
    fight.next()
    fight.next()
    perform_action(fight, "ox move", to=[0, 4])
    assert not find_events(fight, Attacked, target="Ox")


def start_assisted_grapple():
    fight = start_grapple(create_vera([0, 0]), create_ally([2, 0], str=16), create_brute([1, 0]))
    fight.next()
    perform_action(fight, "ally join-grapple vera")
    start_next_round(fight)
    return fight


def test_an_ally_who_joins_adds_their_strength_until_they_let_go():
    fight = start_assisted_grapple()
    perform_action(fight, "vera grapple brute", 5, 5, "hold")
    assert get_roll_modifiers(fight, "grapple") == {"help": 3}
    fight.next()
    perform_action(fight, "ally let-go")
    start_next_round(fight)
    perform_action(fight, "vera grapple brute", 6, 5, "hold")
    assert get_roll_modifiers(fight, "grapple") == {}


def test_a_helper_is_left_behind_when_the_pair_moves():
    fight = start_assisted_grapple()
    perform_action(fight, "vera grapple brute", 5, 5, "move", "west")
    assert get_conditions(fight, "Ally") == []


def test_the_number_of_helpers_is_limited():
    fight = start_grapple(create_vera(), create_ally(), create_brute(), grapple_helpers=0)
    fight.next()
    assert_refused(fight, "ally grapple brute", "target_grappling")
    assert_refused(fight, "ally join-grapple brute", "limit_exceeded", {"limit": 0})
    perform_action(fight, "ally join-grapple brute", allow=True)
    assert get_conditions(fight, "Ally") == ["grappling"]


def test_a_third_helper_can_join_by_default():
    helpers = [create_ally(name=name, str=14) for name in ("Ann", "Bea", "Cal")]
    fight = create_table_fight("spellchrome", create_vera(), *helpers, create_brute())
    fight.answer(20, 16, 12, 8, 4)
    perform_action(fight, "vera grapple brute", 19, 15, 5, "hold")
    for helper in helpers:
        fight.next()
        perform_action(fight, f"{helper['name']} join-grapple vera")
    start_next_round(fight)
    perform_action(fight, "vera grapple brute", 5, 5, "hold")
    assert get_roll_modifiers(fight, "grapple") == {"help": 6}


@pytest.mark.parametrize(
    "apply_ruling",
    [
        lambda fight: fight.remove("brute"),
        lambda fight: fight.damage("brute", 21),
        lambda fight: fight.effect("brute", "unconscious"),
        lambda fight: fight.end_effect("brute", "grappling"),
    ],
)
def test_the_grapple_ends_for_everyone_when_a_grappler_leaves_it(apply_ruling):
    fight = start_assisted_grapple()
    apply_ruling(fight)
    assert get_conditions(fight, "Vera") == get_conditions(fight, "Ally") == []


def test_a_grapple_check_is_an_attack_when_fighting_defensively():
    fight = start_grapple()
    perform_action(fight, "vera grapple brute", 10, 5, "hold", defensively=True)
    assert get_roll_modifiers(fight, "grapple") == {"fighting defensively": -4}


def test_a_lost_check_forfeits_the_5_foot_step():
    fight = start_fight(create_vera([0, 0]), create_brute([1, 0]))
    perform_action(fight, "vera grapple brute", 15, 5, 6, "break-away")
    assert_refused(fight, "vera step", "turn_forfeited", to=[-1, 0])
    start_next_round(fight)
    perform_action(fight, "vera step", to=[-1, 0])


@pytest.mark.parametrize(("dex", "purpose"), [(11, "grapple"), (12, "resist with")])
def test_an_untrained_defender_is_offered_escape_artist_if_it_is_the_better_chance(dex, purpose):
    fight = start_grapple(create_vera(), create_brute(dex=dex))
    fight.do("vera", "grapple", "brute")
    assert get_open_question(fight)[1] == purpose


def test_defender_weapon_applies_after_a_failed_escape():
    fight = start_grapple()
    assert_refused(
        fight, "vera escape", "weapon_unavailable", {"weapon": "axe"}, defender_weapon="axe"
    )
    perform_action(fight, "vera escape", 2, 10, "use sword", 7, defender_weapon="sword")
    assert fight.state["Vera"].hp == 13


@pytest.mark.parametrize(
    ("direction", "x", "y"),
    [("north-east", 2, -2), ("south-east", 2, 2), ("south-west", -2, 2), ("north-west", -2, -2)],
)
def test_a_diagonal_drag_is_two_squares(direction, x, y):
    fight = start_fight(create_vera([0, 0]), create_brute([1, 0]))
    perform_action(fight, "vera grapple brute", 10, 11, 10, "move", direction)
    assert (fight.state["Vera"].at, fight.state["Brute"].at) == ((x, y), (x + 1, y))
    assert [event.feet for event in find_events(fight, Moved)] == [10, 10]


def test_a_diagonal_drag_stops_at_a_wall():
    fight = start_fight(create_vera([0, 0]), create_brute([1, 0]), map={"blocked": [[3, -2]]})
    perform_action(fight, "vera grapple brute", 10, 11, 10, "move", "north-east")
    assert (fight.state["Vera"].at, fight.state["Brute"].at) == ((1, -1), (2, -1))


@pytest.mark.parametrize(
    ("params", "answers", "expected_hp"),
    [({}, [3], 17), ({"weapon": "sword"}, ["use sword", 8], 12)],
)
def test_a_winner_who_pins_can_also_deal_damage(params, answers, expected_hp):
    fight = start_fight(create_vera(), create_brute())
    perform_action(fight, "vera grapple brute", 15, 15, 5, "pin-and-damage", *answers, **params)
    assert get_conditions(fight, "Brute") == ["grappling", "pinned"]
    assert fight.state["Brute"].hp == expected_hp


@pytest.mark.parametrize(("param", "dice"), [("weapon", (6, 5)), ("defender_weapon", (5, 6))])
def test_the_game_master_can_forbid_a_small_weapon(param, dice):
    weapons = [KNIFE | {"small": True}]
    fight = start_fight(create_vera(weapons=weapons), create_brute(weapons=weapons))
    fight.do("vera", "grapple", "brute", **{param: "unarmed"})
    fight.answer(15, *dice)
    assert get_options(fight) == ["damage", "move", "hold", "break-away"]


def test_an_untrained_defender_can_escape_with_a_skill_point():
    fight = start_grapple(create_vera(), create_brute(skill_points=1))
    perform_action(fight, "vera grapple brute", "escape-artist", 10, 10, "yes")
    assert get_conditions(fight, "Brute") == []
