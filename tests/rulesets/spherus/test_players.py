"""What a player can do and see in Spherus."""

from combatlog.events.vocabulary import Checked, OrderSet, Rolled
from support.errors import expect_error
from support.fights import create_table_fight, find_last_event
from support.spherus import create_combatant, create_duel, start_technique

FLURRY = {"name": "flurry", "skill": "art", "to_hit": 0, "damage": "1d4", "speed": 1, "attacks": 2}
DEATH_TOUCH = FLURRY | {"name": "death-touch", "skill": "necromancy"}
PLAYER = {"player": "Pat", "skills": {"art": 25, "street-brawl": 5, "defense": 5}}


def index_player_actions(fight):
    return {action.name: action for action in fight.for_viewer("Pat").list_available_actions()}


def test_the_listing_has_the_skills_that_teach_a_technique():
    properties = index_player_actions(create_duel(PLAYER))["straight-punch"].parameters[
        "properties"
    ]
    assert set(properties) == {"target", "skill"}
    assert properties["skill"]["enum"] == ["street-brawl", "art"]


def test_a_technique_that_only_a_foe_has_is_neither_listed_nor_suggested():
    fight = create_duel(PLAYER, {"skills": {"necromancy": 1}}, technique=[FLURRY, DEATH_TOUCH])
    actions = index_player_actions(fight)
    assert actions["flurry"].enabled
    assert "death-touch" not in actions
    with expect_error("unknown_name") as caught:
        fight.for_viewer("Pat").do("ann", "death", "bob")
    assert "death-touch" not in str(caught.value)


def test_a_replaced_standard_technique_is_listed_with_its_new_requirement():
    fight = create_duel(PLAYER, technique=[FLURRY | {"name": "uppercut", "needs": 26}])
    assert index_player_actions(fight)["uppercut"].reason.code == "insufficient_skill"


def test_a_player_sees_their_own_modifiers_but_not_the_total_that_they_block():
    fight = start_technique("untrained-punch", {"strength": 30}, PLAYER | {"dexterity": 20})
    fight.answer(99, "block", 50, 51)
    player_fight = fight.for_viewer("Pat")
    assert find_last_event(player_fight, Rolled, purpose="block").modifiers == {"dexterity": 2}
    assert find_last_event(player_fight, Checked).verdict == "succeeds"
    assert "53" in find_last_event(fight, Checked).verdict


def test_a_hidden_foe_is_not_offered_for_the_remaining_attacks():
    foes = (
        create_combatant("Bob", "foes", hp=1),
        create_combatant("Cy", "foes"),
        create_combatant("Di", "foes", hidden=True),
    )
    fight = create_table_fight(
        "spherus", create_combatant("Ann", **PLAYER), *foes, technique=[FLURRY]
    )
    fight.do("ann", "flurry", "bob")
    fight.next()
    fight.answer(1, 99, 1)
    assert fight.status().waiting.options == ("Cy", "forgo")


def test_a_player_can_roll_initiative_before_the_game_master():
    fight = create_duel(bob=PLAYER)
    fight.do("ann", "untrained-punch", "bob")
    fight.do("bob", "untrained-punch", "ann")
    fight.for_viewer("Pat").answer(2)
    fight.answer(9)
    assert find_last_event(fight, OrderSet).order == ("Bob", "Ann")
