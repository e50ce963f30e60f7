"""Movement is planned without hidden foes and stops short of one, so no refusal locates a foe."""

import pytest

from combatlog.events.commands import Do
from combatlog.events.vocabulary import Attacked, Moved, Rolled
from support.errors import expect_error
from support.fights import find_events, find_last_event, get_open_question
from support.spellchrome import (
    HORSE,
    KNIFE,
    SWORD,
    assert_refused,
    create_ally,
    create_brute,
    create_ox,
    create_vera,
    get_figures,
    get_options,
    perform_action,
    start_fight,
)

DISTANT_SQUARE = [40, 40]
RIDER_STATS = {"mount": HORSE, "skills": {"ride": 5}}
DUAL_STATS = {"weapons": [SWORD, KNIFE], "wielding": ["sword", "knife"]}


def start_ambush(brute_at, ox_at, *others, **vera_stats):
    """Return a fight and the view of Ann, who plays Vera at 0,0. Ox is hidden and unarmed."""
    fight = start_fight(
        create_vera([0, 0], player="Ann", **vera_stats),
        create_brute(brute_at),
        create_ox(ox_at, hidden=True, weapons=[]),
        *others,
    )
    return fight, fight.for_viewer("Ann")


@pytest.mark.parametrize(
    ("command", "params", "expected_actions"),
    [
        ("move", {"to": [3, 0]}, "standard or move"),
        ("move", {"to": [6, 0]}, "standard or move"),
        ("move brute", {}, "standard or move"),
        ("withdraw", {"to": [3, 0]}, "none"),
    ],
)
@pytest.mark.parametrize("is_player", [True, False])
def test_a_move_to_or_through_a_hidden_foes_square_is_made_and_stops_short(
    command, params, expected_actions, is_player
):
    fight, player_fight = start_ambush([9, 0], [3, 0])
    perform_action(player_fight if is_player else fight, f"vera {command}", **params)
    assert (fight.state["Vera"].at, find_last_event(fight, Moved).feet) == ((2, 0), 10)
    assert get_figures(fight, "Vera")["actions"] == expected_actions
    assert "stops short" in player_fight.replay()
    assert "Ox" not in player_fight.replay()
    with expect_error("forbidden"):
        player_fight.undo()


def test_a_stopped_move_does_not_end_on_an_ally():
    fight, player_fight = start_ambush([9, 0], [3, 0], create_ally([2, 0]))
    perform_action(player_fight, "vera move", to=[3, 0])
    assert fight.state["Vera"].at == (1, 0)


def test_a_step_to_a_hidden_foes_square_is_spent():
    fight, player_fight = start_ambush([9, 0], [1, 0])
    perform_action(player_fight, "vera step", to=[1, 0])
    assert fight.state["Vera"].at == (0, 0)
    assert_refused(player_fight, "vera step", "already_stepped", to=[0, 1])


@pytest.mark.parametrize(
    ("action", "params", "stats"),
    [("charge", {}, {}), ("bull-rush", {"charge": True}, {}), ("overrun", {}, RIDER_STATS)],
)
@pytest.mark.parametrize("ox_x", [3, 5])
def test_a_run_that_stops_short_makes_no_attack(action, params, stats, ox_x):
    fight, player_fight = start_ambush([6, 0], [ox_x, 0], **stats)
    perform_action(player_fight, f"vera {action} brute", **params)
    assert fight.state["Vera"].at == (ox_x - 1, 0)
    assert {roll.purpose for roll in find_events(fight, Rolled)} == {"initiative"}
    assert_refused(
        fight, "vera total-defence", "standard_action_used" if stats else "no_action_left"
    )


def test_only_the_diagonals_that_were_walked_count_for_the_next_move():
    fight, player_fight = start_ambush([20, 0], [2, 2])
    perform_action(player_fight, "vera move", to=[2, 2])
    perform_action(player_fight, "vera move", to=[0, 2])
    assert [event.feet for event in find_events(fight, Moved)] == [5, 10]


def test_a_mount_stopped_within_its_speed_has_not_moved_twice():
    fight, player_fight = start_ambush([15, 0], [3, 0], **RIDER_STATS)
    perform_action(player_fight, "vera charge brute")
    perform_action(fight, "vera mount-attack ox", 2)
    assert find_last_event(fight, Attacked).target == "Ox"


def test_a_hidden_foe_is_not_a_target_of_a_later_attack():
    fight, player_fight = start_ambush([1, 0], [0, 1], **DUAL_STATS)
    perform_action(player_fight, "vera attack brute", 2, 2, dual=True)
    assert [event.target for event in find_events(fight, Attacked)] == ["Brute", "Brute"]


def test_a_later_attack_is_lost_if_its_step_stops_short():
    distant_foe = create_brute([2, 0], name="Cur")
    fight, player_fight = start_ambush([-1, 0], [1, 0], distant_foe, **DUAL_STATS)
    perform_action(player_fight, "vera attack brute", 2, "step to Cur", dual=True)
    assert fight.state["Vera"].at == (0, 0)
    assert [event.target for event in find_events(fight, Attacked)] == ["Brute"]


@pytest.mark.parametrize(("ox_x", "expected"), [(2, ((0, 0), (1, 0))), (3, ((1, 0), (2, 0)))])
def test_a_push_is_offered_in_full_and_stops_short(ox_x, expected):
    fight, player_fight = start_ambush([1, 0], [ox_x, 0])
    player_fight.do("vera", "bull-rush", "brute")
    fight.answer(15, 5)
    assert get_open_question(player_fight) == ("Vera", "follow, to push 15 feet")
    player_fight.answer("yes")
    assert (fight.state["Vera"].at, fight.state["Brute"].at) == expected


@pytest.mark.parametrize(("ox_x", "expected"), [(2, ((0, 0), (1, 0))), (3, ((1, 0), (2, 0)))])
def test_a_drag_is_offered_in_every_direction_and_stops_short(ox_x, expected):
    fight, player_fight = start_ambush([1, 0], [ox_x, 0])
    player_fight.do("vera", "grapple", "brute")
    fight.answer(15, 6, 5, "move")
    assert len(get_options(player_fight)) == 8
    player_fight.answer("east")
    assert (fight.state["Vera"].at, fight.state["Brute"].at) == expected


def test_pick_up_prefers_a_weapon_that_the_player_saw_dropped():
    fight = start_fight(
        create_ox(hidden=True, weapons=[KNIFE]),
        create_brute(),
        create_vera(player="Ann", weapons=[]),
    )
    for name in ("ox", "brute"):
        perform_action(fight, f"{name} drop")
        fight.next()
    perform_action(fight.for_viewer("Ann"), "vera pick-up")
    assert get_figures(fight, "Vera")["holding"] == "sword"


@pytest.mark.parametrize("ox_at", [[1, 0], [1, 1], [3, 0], [5, 0]])
def test_listed_actions_do_not_depend_on_a_hidden_foes_square(ox_at):
    _, player_fight = start_ambush([6, 0], ox_at)
    _, reference_fight = start_ambush([6, 0], DISTANT_SQUARE)
    assert player_fight.list_available_actions() == reference_fight.list_available_actions()


@pytest.mark.parametrize("ox_at", [[1, 0], [1, 1], [2, 0], [3, 0]])
@pytest.mark.parametrize("stats", [DUAL_STATS, RIDER_STATS])
def test_every_listed_action_is_accepted_beside_a_hidden_foe(ox_at, stats):
    fight, player_fight = start_ambush([4, 0], ox_at, **stats)
    commands = [
        Do(("Vera",), action.name, target, variant.params)
        for action in player_fight.list_available_actions()
        for variant in action.variants
        for target in variant.targets
    ]
    assert {"move", "charge", "bull-rush", "withdraw"} <= {command.action for command in commands}
    for command in commands:
        player_fight.execute(command)
        assert fight.state["Vera"].at != tuple(ox_at), command
        fight.undo()
