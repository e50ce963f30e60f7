"""What a player can do and see in iBase."""

import pytest

from combatlog.events.vocabulary import Checked, Rolled
from combatlog.projections.fight_view import get_rule_state
from support.errors import expect_error
from support.fights import find_last_event, get_open_question
from support.ibase import create_fight, create_hero, create_monster, play_round

JAVELIN = {"name": "javelin", "size": "small", "damage": "1d6", "use": "thrown"}
SCYTHE = {"name": "scythe", "size": "medium", "damage": "1d8"}


def create_player_fight(*others, **hero_stats):
    """Return a fight in which the player Pat controls Hild, so that the orc is vague."""
    hero = create_hero(player="Pat", **hero_stats)
    orc = create_monster(weapon="scythe", spares=["mace+2"], spells=["gust"])
    return create_fight(hero, orc, *others, weapon=[JAVELIN, SCYTHE])


def index_player_actions(fight):
    return {action.name: action for action in fight.for_viewer("Pat").list_available_actions()}


def test_the_listing_has_the_players_weapons_spells_and_parameters():
    fight = create_player_fight(spares=["javelin+1"], spells=["spark", "flare"])
    actions = index_player_actions(fight)
    attack, throw, cast, move = (
        actions[name].parameters["properties"] for name in ("attack", "throw", "cast", "move")
    )
    assert attack["weapon"]["enum"] == ["longsword", "javelin+1", "unarmed"]
    assert throw["weapon"]["enum"] == ["javelin+1"]
    assert cast["spell"]["enum"] == ["spark", "flare"]
    assert set(attack) == {"target", "weapon", "into_melee"}
    assert set(cast) == {"target", "spell", "also"}
    assert set(move) == {"target", "feet"}
    assert actions["oil"].reason.code == "no_ammunition"


def test_the_visible_settings_define_only_the_weapons_and_spells_of_the_players_side():
    fight = create_player_fight(spares=["silvered-javelin"], spells=["spark"]).for_viewer("Pat")
    settings = get_rule_state(fight.view()).settings
    assert [weapon.name for weapon in settings.weapon] == ["javelin"]
    assert [spell.name for spell in settings.spell] == ["spark"]
    assert fight.status()["Orc"].figures == {}


@pytest.mark.parametrize(
    ("action", "params"), [("attack", {"weapon": "scyth"}), ("cast", {"spell": "gus"})]
)
def test_an_error_does_not_suggest_a_foes_weapon_or_spell(action, params):
    fight = create_player_fight(spells=["spark"]).for_viewer("Pat")
    with expect_error("unknown_name") as caught:
        fight.do("hild", action, "orc", **params)
    assert "scythe" not in str(caught.value)
    assert "gust" not in str(caught.value)


def test_a_player_sees_their_own_modifiers_but_not_a_vague_foes_weapon():
    fight = create_player_fight(str=13)
    play_round(fight, "hild attack orc", "orc attack hild weapon=mace", answers=[2, 1])
    player_fight = fight.for_viewer("Pat")
    assert find_last_event(player_fight, Rolled, purpose="to hit").modifiers == {"strength": 1}
    replay = player_fight.replay()
    assert "Orc changes weapon\n" in replay
    assert "Orc is without their equipment" in replay
    assert "mace" not in replay
    assert "Orc changes weapon: mace+2" in fight.replay()


def test_the_turning_verdict_does_not_reveal_hit_dice():
    fight = create_player_fight(create_monster("Ghoul", kind="ghoul", hit_dice=2), cleric_level=1)
    play_round(fight, "hild turn", answers=[8])
    assert "9" in find_last_event(fight, Checked).verdict
    assert find_last_event(fight.for_viewer("Pat"), Checked).verdict == "fails"


@pytest.mark.parametrize(
    ("declaration", "expected_name"), [("hild turn", "Zombie"), ("hild turn lurker", "Lurker")]
)
def test_turning_affects_a_hidden_foe_only_if_it_is_the_named_target(declaration, expected_name):
    lurker = create_monster("Lurker", kind="zombie", hp=1, hidden=True)
    fight = create_player_fight(lurker, create_monster("Zombie", kind="zombie"), cleric_level=2)
    play_round(fight, declaration)
    assert [name for name in fight.state.combatants if fight.state[name].defeated] == [
        expected_name
    ]


def test_a_hidden_foe_is_not_offered_as_a_new_target():
    fight = create_player_fight(create_monster("Imp"), create_monster("Lurker", hidden=True))
    fight.do("hild", "attack", "orc")
    fight.damage("orc", 20)
    fight.next()
    fight.answer(6, 1, 3)
    assert fight.status().waiting.options == ("Imp", "forgo")


def test_a_hidden_foe_in_melee_does_not_affect_the_listing():
    fight = create_player_fight(create_monster("Lurker", hidden=True))
    expected_actions = index_player_actions(fight)
    play_round(fight, "lurker move hild")
    assert index_player_actions(fight) == expected_actions


def test_the_game_master_chooses_the_ally_whom_a_stray_missile_hits():
    fight = create_player_fight(create_hero("Bo"), weapon="longbow")
    play_round(fight, "hild attack orc into-melee=yes", answers=[12, 4])
    assert get_open_question(fight) == ("game master", "nearby ally")
    with expect_error("forbidden"):
        fight.for_viewer("Pat").answer("none")


def test_a_player_can_roll_surprise_initiative_and_a_save_before_the_game_master():
    orc = create_monster(spells=["flare"])
    fight = create_fight(orc, create_hero("Bo"), create_hero(player="Pat"), surprise_on=2)
    player_fight = fight.for_viewer("Pat")

    def answer_out_of_order(purpose, player_roll, *game_master_answers):
        assert get_open_question(fight)[1] == purpose
        player_fight.answer(player_roll)
        assert find_last_event(fight, Rolled, purpose=purpose).who in ("party", "Hild")
        fight.answer(*game_master_answers)

    answer_out_of_order("surprise", 6, 6)
    fight.do("orc", "cast", "bo", also="hild")
    fight.do("hild", "attack", "orc")
    fight.next()
    answer_out_of_order("side initiative", 1, 6)
    answer_out_of_order("initiative", 3, 3, 8)
    answer_out_of_order("save", 15, 14)
    assert (fight.state["Bo"].hp, fight.state["Hild"].hp) == (2, 6)
