"""What a player of this ruleset can see and do."""

import tomllib
from importlib.resources import files

import pytest

from combatlog import Campaign
from combatlog.events.vocabulary import Checked, ConditionGained, Rolled
from combatlog.projections.fight_view import get_rule_state
from support.errors import expect_error
from support.fights import find_events, find_last_event
from support.scarik import (
    create_aled,
    create_duel,
    create_saxon,
    create_weapon_stats,
    get_hit_points,
    get_modifiers,
    play_exchange,
    play_strike,
)

PLAYER = "player1"


def create_player_duel(aled_stats=None, *others, settings=None, **saxon_stats):
    """Return the fight as the game master and as Aled's player."""
    aled = create_aled(player=PLAYER, **aled_stats or {})
    fight = create_duel(aled, create_saxon(**saxon_stats), *others, **settings or {})
    return fight, fight.for_viewer(PLAYER)


def play_starter_round(*, hide_archer):
    roster = tomllib.loads((files("combatlog.rulesets.scarik") / "roster.toml").read_text("utf-8"))
    fight = Campaign().new_fight("starter", "scarik", roster, dice="table")
    if hide_archer:
        fight.hide("Archer 2")
    fight.do("Cadoc", "charge", "Thane")
    fight.do("Thane", "attack", "Cadoc")
    fight.next()
    fight.answer(3, 19, 8)
    return fight


def test_a_hidden_archer_does_not_change_the_narration_of_other_combatants():
    expected = play_starter_round(hide_archer=False).replay().splitlines()
    actual = play_starter_round(hide_archer=True).replay(player=True).splitlines()
    assert actual == [line for line in expected if "Archer 2" not in line]
    assert any("15 lance + 5 lance charge + 5 mounted" in line for line in actual)


def test_own_rolls_keep_their_modifiers_against_a_vague_foe():
    fight, player_fight = create_player_duel(conditions=["prone"], armour=40)
    play_exchange(fight, 12, 19, 9)
    assert get_modifiers(player_fight, "Aled") == {"sword": 16, "foe fallen": 5}
    assert find_events(player_fight, Rolled, who="Saxon") == []
    assert find_events(player_fight, Checked, who="Saxon") == []


def test_own_damage_dice_are_itemized_and_a_vague_foes_are_withheld():
    fight, player_fight = create_player_duel(
        create_weapon_stats("dagger"), **create_weapon_stats("dagger")
    )
    play_exchange(fight, 9, 9, 5, 5)
    assert "Saxon strikes for 4d6" in fight.replay()
    assert "Aled strikes for 4d6 (5d6 own - 1d6 dagger)" in player_fight.replay()
    assert "Saxon strikes for" not in player_fight.replay()


@pytest.mark.parametrize("mount", ["rouncey", "large-charger"])
def test_the_horse_modifier_does_not_leak_a_vague_foes_mount_dice(mount):
    fight, player_fight = create_player_duel({"mount": "charger"}, mount=mount)
    play_exchange(fight, 19, 19)
    assert len(get_modifiers(fight, "Aled")) == 2
    assert get_modifiers(player_fight, "Aled") == {}


def test_a_disarming_tie_does_not_leak_a_vague_foes_weapon():
    fight, player_fight = create_player_duel(
        create_weapon_stats("mace"), **create_weapon_stats("sword")
    )
    play_exchange(fight, 9, 9, 5, 5)
    assert find_last_event(player_fight, ConditionGained, who="Aled").condition == "disarmed"
    assert "sword" not in player_fight.replay()


def test_a_vague_foes_distance_and_movement_are_public():
    fight, player_fight = create_player_duel(distance=30)
    assert player_fight.status()["Saxon"].figures == {"distance": 30}
    fight.do("Saxon", "close", "Aled")
    fight.next()
    assert player_fight.status()["Saxon"].figures == {"distance": 20}
    assert "Saxon is 20 yards from Aled" in player_fight.replay()


@pytest.mark.parametrize("mount", [None, "charger"])
def test_a_refusal_states_a_vague_foes_distance(mount):
    _, player_fight = create_player_duel({"mount": mount}, distance=20)
    with expect_error("out_of_reach", distance=20):
        player_fight.do("Aled", "attack", "Saxon")


def test_a_declaration_is_secret_until_the_round_resolves():
    outputs = []
    for declaration in (("attack", "Aled"), ("defend",), ("flee",), ("dodge", "Aled")):
        fight, player_fight = create_player_duel(vague=False)
        fight.do("Saxon", *declaration)
        status = player_fight.status()
        outputs.append((status, player_fight.replay(), player_fight.list_available_actions()))
    assert all(output == outputs[0] for output in outputs)
    assert status["Saxon"].figures["weapon"] == "spear"
    fight.next()
    assert "Saxon declares dodge on Aled" in player_fight.replay()


def test_a_vague_foes_wound_sizes_cannot_be_probed():
    listings = []
    for wounds in ([4, 5], [9]):
        healer_stats = {"skills": {"first-aid": 10}}
        _, player_fight = create_player_duel(healer_stats, current_hp=21, wounds=wounds)
        with expect_error("reason_withheld"):
            player_fight.do("Aled", "first-aid", "Saxon", wound=4)
        listings.append(player_fight.list_available_actions())
        player_fight.do("Aled", "first-aid", "Saxon")
    assert listings[0] == listings[1]


def test_roster_gear_of_vague_and_hidden_foes_is_not_in_the_players_settings():
    settings = {
        "weapon": [{"name": name} for name in ("maul", "scythe", "garrote")],
        "mount": [{"name": "wyvern", "dice": 9}],
    }
    lurker = create_saxon(
        name="Lurker", hidden=True, mount="wyvern", **create_weapon_stats("garrote")
    )
    _, player_fight = create_player_duel(
        create_weapon_stats("maul"), lurker, settings=settings, **create_weapon_stats("scythe")
    )
    visible_settings = get_rule_state(player_fight.view()).settings
    assert [weapon.name for weapon in visible_settings.weapon] == ["maul"]
    assert visible_settings.mount == ()
    for name in ("scythe", "garrote", "undefined"):
        with expect_error("unknown_name", kind="weapon", name=name):
            player_fight.do("Aled", "attack", "Saxon", weapon=name)


def test_a_player_is_offered_only_their_own_choices():
    _, player_fight = create_player_duel()
    optional_keys = {
        key
        for action in player_fight.list_available_actions()
        for key in action.parameters["properties"]
    } - {"target", "of"}
    assert optional_keys == {"weapon", "also", "split", "passion", "wound"}


def test_a_player_chooses_the_weapon_and_cannot_add_a_bonus():
    fight, player_fight = create_player_duel({"spares": ["lance"]})
    with expect_error("forbidden", parameter="bonus"):
        player_fight.do("Aled", "attack", "Saxon", bonus=99)
    player_fight.do("Aled", "attack", "Saxon", weapon="lance")
    assert fight.state.intentions["Aled"].params == {"weapon": "lance"}


def test_both_sides_of_an_opposed_roll_are_asked_at_once():
    fight = create_duel(create_aled(), create_saxon(player=PLAYER))
    fight.do("Aled", "attack", "Saxon")
    fight.do("Saxon", "attack", "Aled")
    assert [question.who for question in fight.status().questions] == ["Aled", "Saxon"]
    fight.for_viewer(PLAYER).answer(5)
    fight.answer(19, 14)
    # The Saxon's 5 succeeds and Aled's 19 fails: 14 damage, less 10 armour.
    assert get_hit_points(fight) == (25, 30)


def test_a_vague_foes_armour_does_not_change_the_narration_of_an_absorbed_hit():
    replays = set()
    for armour in (20, 40):
        fight, player_fight = create_player_duel(armour=armour)
        play_strike(fight, 5, 10)
        replays.add(player_fight.replay())
    assert len(replays) == 1
