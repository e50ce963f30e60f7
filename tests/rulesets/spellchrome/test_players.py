"""What a player may pass, is offered and sees. Brute is vague, because Vera has a player."""

import pytest

from combatlog.events.vocabulary import Rolled
from support.fights import find_last_event
from support.spellchrome import (
    HORSE,
    KNIFE,
    MAUL,
    PISTOL,
    SWORD,
    assert_refused,
    create_ally,
    create_brute,
    create_vera,
    perform_action,
    start_fight,
    start_next_round,
)


def get_listed_actions(fight):
    return {action.name: action for action in fight.list_available_actions()}


def get_listed_options(fight, action, parameter):
    return get_listed_actions(fight)[action].parameters["properties"][parameter]["enum"]


def test_a_player_is_offered_exactly_the_parameters_that_are_not_rulings():
    fight = start_fight(create_vera(player="Ann"), create_brute())
    actions = fight.for_viewer("Ann").list_available_actions()
    parameters = {action.name: set(action.parameters["properties"]) for action in actions}
    assert parameters["grapple"] == {"target", "defensively"}
    assert set().union(*parameters.values()) == {
        *("target", "to", "feet", "push", "spur", "charge", "threats", "moving"),
        *("weapon", "item", "owner", "dual", "defensively"),
    }


@pytest.mark.parametrize(
    ("action", "parameter", "value"),
    [("attack", "bonus", 99), ("grapple", "weapon", "sword"), ("overrun", "damage", "9d6")],
)
def test_a_player_cannot_pass_a_game_master_parameter(action, parameter, value):
    fight = start_fight(create_vera(player="Ann", mount=HORSE), create_brute()).for_viewer("Ann")
    expected = {"parameter": parameter}
    assert_refused(fight, f"vera {action} brute", "forbidden", expected, **{parameter: value})


def test_listed_weapons_are_those_that_the_action_can_use():
    vera = create_vera([0, 0], weapons=[SWORD, PISTOL, KNIFE], wielding=["sword", "pistol"])
    fight = start_fight(vera, create_brute([4, 0]))
    assert get_listed_options(fight, "attack", "weapon") == ["pistol"]
    assert get_listed_options(fight, "charge", "weapon") == ["sword", "unarmed"]
    assert get_listed_options(fight, "stow", "weapon") == ["sword", "pistol"]
    assert get_listed_actions(fight)["draw"].reason.code == "no_free_hand"
    perform_action(fight, "vera drop", weapon="pistol")
    assert get_listed_options(fight, "draw", "weapon") == ["knife"]
    assert get_listed_options(fight, "pick-up", "weapon") == ["pistol"]


def test_listed_step_squares_are_the_free_adjacent_ones():
    fight = start_fight(create_vera([0, 0]), create_brute([1, 0]), map={"blocked": [[-1, 0]]})
    assert get_listed_options(fight, "step", "to") == [[0, -1], [0, 1], [1, -1], [1, 1]]


def test_a_bull_rush_on_a_distant_foe_is_listed_as_a_charge():
    fight = start_fight(create_vera([0, 0]), create_brute([4, 0]))
    assert get_listed_options(fight, "bull-rush", "charge") == [True]


def test_a_vague_foes_stowed_weapon_is_not_listed_or_distinguishable():
    fight = start_fight(create_vera(player="Ann"), create_brute(weapons=[KNIFE, MAUL]))
    player_fight = fight.for_viewer("Ann")
    assert get_listed_options(player_fight, "disarm", "item") == ["knife"]
    for item in ("maul", "axe"):
        assert_refused(player_fight, "vera disarm brute", "reason_withheld", item=item)


@pytest.mark.parametrize(
    ("stat", "action", "code"),
    [
        ("too_large", "trip", "target_too_large"),
        ("ultra_armour", "bull-rush", "target_has_ultra_armour"),
    ],
)
def test_a_refusal_may_cite_a_vague_foes_public_stat(stat, action, code):
    fight = start_fight(create_vera(player="Ann"), create_brute(**{stat: True}))
    assert_refused(fight.for_viewer("Ann"), f"vera {action} brute", code)


def test_a_player_sees_their_own_modifiers_but_not_a_vague_foes_defences():
    brute = create_brute(armour=3, damage_reduction=1)
    fight = start_fight(create_vera(player="Ann", str=14), brute)
    perform_action(fight, "vera attack brute", 15, 4)
    replay = fight.for_viewer("Ann").replay()
    assert "15 + 2 strength = 17" in replay
    assert "4 + 2 strength = 6" in replay
    assert "armour" not in replay
    assert "reduction" not in replay


@pytest.mark.parametrize(
    ("action", "answers"),
    [
        ("bull-rush", (9, 5)),
        ("disarm", (9, 5)),
        ("trip", (15, 9, 5)),
        ("grapple", (15, 9, 5, "hold")),
    ],
)
def test_an_opposed_check_does_not_disclose_a_vague_foes_modifier(action, answers):
    replays = []
    for strength in (10, 14):
        fight = start_fight(create_vera(player="Ann"), create_brute(str=strength))
        perform_action(fight, f"vera {action} brute", *answers)
        replays.append((fight.replay(), fight.for_viewer("Ann").replay()))
    game_master_replays, player_replays = zip(*replays, strict=True)
    assert len(set(game_master_replays)) == 2
    assert len(set(player_replays)) == 1


def test_a_grapple_roll_does_not_disclose_a_vague_helpers_strength():
    fight = start_fight(create_vera(), create_ally(str=16, vague=True), create_brute())
    perform_action(fight, "vera grapple brute", 19, 15, 5, "hold")
    fight.next()
    perform_action(fight, "ally join-grapple vera")
    start_next_round(fight)
    perform_action(fight, "vera grapple brute", 5, 5, "hold")
    assert find_last_event(fight, Rolled, who="Vera").modifiers == {"help": 3}
    assert "3 help" not in fight.replay(player=True)


def test_a_vague_foes_weapon_handling_and_attack_of_opportunity_are_narrated():
    fight = start_fight(create_brute(weapons=[SWORD, KNIFE]), create_vera(player="Ann"))
    perform_action(fight, "brute draw")
    fight.next()
    perform_action(fight, "vera move", "yes", 2, threats="brute")
    replay = fight.for_viewer("Ann").replay()
    assert "Brute draws the knife" in replay
    assert "Brute makes an attack of opportunity" in replay


def test_narration_joins_each_movement_to_its_target_with_a_preposition():
    ruleset = start_fight(create_vera(), create_brute()).ruleset
    prepositions = map(ruleset.get_preposition, ("move", "step", "withdraw", "escape", "trip"))
    assert list(prepositions) == ["to", "to", "from", "from", "on"]
