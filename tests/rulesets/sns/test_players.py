"""What a player may pass, and what they learn about vague and hidden foes."""

import pytest

from combatlog.events.vocabulary import Attacked, Checked, Rolled
from combatlog.projections.fight_view import get_rule_state
from combatlog.rulesets.sns.events import ChargeEnded
from support.errors import expect_error
from support.fights import find_events, find_last_event, get_open_question
from support.sns import AXE, KNIFE, SPEAR, create_fight, create_guard, create_ragna


def create_player_fight(*foes, **ragna_stats):
    """Return the game master's fight and that of Ragna's player."""
    fight = create_fight(create_ragna((0, 0), player="sam", **ragna_stats), *foes)
    return fight, fight.for_viewer("sam")


@pytest.mark.parametrize(
    ("action", "params"),
    [
        ("attack", {"target": "Guard", "weapon": "knife", "also": "axe"}),
        ("trip", {"target": "Guard", "weapon": "knife"}),
        ("brace", {"weapon": "spear"}),
        ("move", {"to": "0,1", "feet": 5}),
        ("charge", {"to": "0,5", "continues": False}),
        ("charge", {"target": "Sentry", "blow": "knock-down"}),
    ],
)
def test_player_may_pass_their_own_choices(action, params):
    foes = create_guard((1, 0)), create_guard((0, 9), "Sentry")
    _, player_fight = create_player_fight(*foes, weapons=[AXE, KNIFE, SPEAR])
    assert player_fight.do("Ragna", action, **params).command.action == action


@pytest.mark.parametrize(
    "params", [{"back": True}, {"threats": []}, {"unaware": "Guard"}, {"bonus": 1}]
)
def test_player_may_not_pass_a_ruling(params):
    _, player_fight = create_player_fight(create_guard((9, 0)))
    with expect_error("forbidden", parameter=next(iter(params))):
        player_fight.do("Ragna", "charge", "Guard", **params)


def test_player_sees_their_own_modifiers_but_not_a_vague_foes_defence():
    fight, player_fight = create_player_fight(create_guard((3, 0), defence=7), attack=3)
    fight.do("Ragna", "charge", "Guard")
    fight.answer(1)
    assert find_last_event(player_fight, Rolled).modifiers == {"attack": 3, "charge": 2}
    assert find_last_event(player_fight, Attacked).defence is None


def test_opposed_roll_does_not_disclose_a_vague_foes_total():
    fight, player_fight = create_player_fight(create_guard((1, 0), might=7))
    fight.do("Guard", "knock-down", "Ragna")
    fight.answer(10, 1)
    assert "17" in find_last_event(fight, Checked).verdict
    assert find_last_event(player_fight, Checked).verdict == "fails"


def test_length_of_a_vague_foes_charge_is_public():
    fight, player_fight = create_player_fight(create_guard((9, 0)))
    fight.do("Guard", "charge", "Ragna")
    fight.do("Guard", "call-off")
    assert find_last_event(player_fight, ChargeEnded).feet == 10


@pytest.mark.parametrize("action", ["move", "charge"])
@pytest.mark.parametrize("lurker_x", [1, 3, 4])
def test_movement_stops_short_of_a_hidden_foe(action, lurker_x):
    lurker = create_guard((lurker_x, 0), "Lurker", hidden=True, attacks_per_round=0)
    fight, player_fight = create_player_fight(create_guard((9, 9)), lurker, move=20, charge=20)
    player_fight.do("Ragna", action, to="4,0")
    fight.next()
    assert fight.state["Ragna"].at == (lurker_x - 1, 0)
    assert fight.state.get_active_charge("Ragna") is None
    assert "stops short" in player_fight.replay()
    assert "Lurker" not in player_fight.replay()


def test_charge_that_a_hidden_foe_stops_does_not_strike():
    lurker = create_guard((2, 0), "Lurker", hidden=True)
    fight = create_fight(create_ragna((0, 0), charge=30), create_guard((5, 0)), lurker)
    fight.do("Ragna", "charge", "Guard")
    assert (get_open_question(fight), find_events(fight, Attacked)) == (None, [])
    assert find_last_event(fight, ChargeEnded).feet == 5


def test_visible_state_omits_a_hidden_foes_charge():
    lurker = create_guard((9, 0), "Lurker", hidden=True)
    fight, player_fight = create_player_fight(create_guard((9, 9)), lurker)
    fight.do("Lurker", "charge", "Ragna")
    assert "Lurker" not in repr(get_rule_state(player_fight.view()))


def test_available_actions_list_the_legal_weapons():
    _, player_fight = create_player_fight(create_guard((2, 0)), weapons=[AXE, SPEAR])
    actions = {action.name: action for action in player_fight.list_available_actions("Ragna")}
    for name, expected in (("attack", ["spear"]), ("brace", ["spear"]), ("charge", ["axe"])):
        assert actions[name].parameters["properties"]["weapon"]["enum"] == expected
    assert actions["push-back"].reason.code == "out_of_reach"
