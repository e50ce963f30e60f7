"""What a player may pass, and what they learn about vague and hidden combatants."""

import pytest

from combatlog.events.vocabulary import Rolled
from combatlog.projections.fight_view import get_rule_state
from combatlog.rulesets.tracker.events import Delayed
from support.fights import create_table_fight, find_last_event
from support.tracker import create_combatant


@pytest.fixture
def fight():
    return create_table_fight(
        "tracker",
        create_combatant("Lurker", 15, side="foes", hidden=True),
        create_combatant("Orc", 20, side="foes"),
        create_combatant("Vex", 10, side="party", current_hp=5, player="sam"),
    )


def list_action_names(fight):
    return [action.name for action in fight.list_available_actions("Vex")]


def test_player_may_pass_damage_heal_and_outcome(fight):
    fight.for_viewer("sam").do("vex", "drain", "orc", damage=3, heal=2, outcome="hit")
    assert (fight.state["Orc"].hp, fight.state["Vex"].hp) == (7, 7)


def test_hidden_combatants_words_are_not_listed(fight):
    fight.do("lurker", "backstab")
    fight.do("lurker", "dodge")
    fight.do("orc", "dodge")
    assert list_action_names(fight) == ["attack", "backstab", "dodge"]
    assert list_action_names(fight.for_viewer("sam")) == ["attack", "dodge"]
    fight.remove("lurker,orc")
    assert list_action_names(fight) == ["attack", "backstab", "dodge"]
    assert list_action_names(fight.for_viewer("sam")) == ["attack", "dodge"]


def test_hidden_combatants_name_is_an_action_word_like_any_other(fight):
    assert fight.for_viewer("sam").do("vex", "lurker").command.action == "lurker"


def test_hooks_accept_the_visible_state_on_a_hidden_combatants_turn(fight):
    fight.next()
    fight.do("lurker", "backstab", "vex")
    ruleset, state = fight.ruleset, get_rule_state(fight.for_viewer("sam").view())
    assert "Lurker" not in repr(state)
    assert ruleset.infer_source(state, "Vex", harmful=True) in (None, "Orc")
    assert ruleset.tactic(state, "Vex").target == "Orc"
    assert "Lurker" not in ruleset.get_awaited(state)


def test_player_sees_their_own_modifiers_beside_a_vague_foe(fight):
    fight.do("vex", "stab", "orc", damage="1d4+2")
    fight.answer(3)
    assert find_last_event(fight.for_viewer("sam"), Rolled).total == 5


def test_delay_of_a_vague_foe_is_public(fight):
    fight.set("orc", initiative=1)
    assert find_last_event(fight.for_viewer("sam"), Delayed).who == "Orc"
