import pytest

from combatlog.events.vocabulary import Acted, Attacked, Damaged, Remarked, Rolled
from support.fights import find_events, find_last_event, get_open_question
from support.spherus import create_duel, start_technique

BRAWLER = {"skills": {"street-brawl": 25}}
PSYCHIC = {"skills": {"psi": 10}, "psi": 10, "willpower": 10}
FLURRY = {"name": "flurry", "skill": "art", "to_hit": 0, "damage": "1d4", "speed": 1, "attacks": 2}


def test_a_miss_allows_no_reaction():
    fight = start_technique("untrained-punch", bob={"skills": {"defense": 10}})
    fight.answer(1)
    assert get_open_question(fight) is None


@pytest.mark.parametrize(
    ("skills", "may_block"),
    [
        ({"defense": 25}, True),
        ({"defense": 24}, False),
        ({"defense": 12, "street-brawl": 13}, True),
        ({"defense": 12, "street-brawl": 12}, False),
        ({"defense": 11, "street-brawl": 90}, False),
    ],
)
def test_a_block_needs_enough_defense_for_the_technique(skills, may_block):
    fight = start_technique("chest-smash", BRAWLER, {"skills": skills})
    fight.answer(99)
    assert (get_open_question(fight) == ("Bob", "reaction to chest-smash")) is may_block


@pytest.mark.parametrize(("face", "outcome"), [(46, "blocked"), (45, "hit")])
def test_a_block_is_rolled_separately_and_a_tie_blocks(face, outcome):
    fight = start_technique(
        "chest-smash", BRAWLER, {"strength": 10, "dexterity": 20, "skills": {"defense": 30}}
    )
    fight.answer(99, "block", 50, face)
    assert find_last_event(fight, Attacked).outcome == outcome


@pytest.mark.parametrize(
    ("style", "stats"), [("psi", {"intelligence": 3}), ("gun", {"dexterity": 4})]
)
def test_a_block_takes_intelligence_against_psi_and_twice_dexterity_against_guns(style, stats):
    bob = {"strength": 10, "dexterity": 29, "intelligence": 30, "skills": {"defense": 10}}
    fight = start_technique(
        "flurry", {"skills": {"art": 1}}, bob, technique=[FLURRY | {"style": style}]
    )
    fight.answer(99, "block", 1, 1)
    assert find_last_event(fight, Rolled, purpose="block").modifiers == {**stats, "defense": 1}


def test_a_reaction_can_be_used_more_than_once_a_round():
    fight = start_technique(
        "flurry", {"skills": {"art": 1}}, {"skills": {"defense": 5}}, technique=[FLURRY]
    )
    fight.answer(99, "block", 1, 50, 99, "block", 1, 50)
    assert [event.outcome for event in find_events(fight, Attacked)] == ["blocked", "blocked"]


@pytest.mark.parametrize(("face", "outcome"), [(59, "blocked"), (60, "hit")])
def test_a_teleport_costs_ten_psi_and_checks_willpower_plus_fifty(face, outcome):
    fight = start_technique("untrained-punch", bob=PSYCHIC)
    fight.answer(99, "teleport", face)
    assert (find_last_event(fight, Attacked).outcome, fight.state["Bob"].sheet.psi) == (outcome, 0)


@pytest.mark.parametrize(("settings", "is_offered"), [({}, False), ({"teleport_psi": 9}, True)])
def test_a_teleport_is_offered_only_to_those_who_can_pay(settings, is_offered):
    fight = start_technique("untrained-punch", bob=PSYCHIC | {"psi": 9}, **settings)
    fight.answer(99)
    assert bool(fight.status().waiting.options) is is_offered


def test_psi_spent_on_a_teleport_is_unavailable_for_the_declared_technique():
    fight = create_duel(bob=PSYCHIC)
    fight.do("ann", "untrained-punch", "bob")
    fight.do("bob", "psi-globe", "ann")
    fight.answer(1, 10, 99, "teleport", 1)
    assert not find_events(fight, Acted, who="Bob")
    assert "5 psipoints" in find_last_event(fight, Remarked, who="Bob").text


def test_a_custom_reaction_can_absorb_damage():
    iron_skin = {"name": "iron-skin", "skill": "focus", "absorbs": "1d6", "against": ["melee"]}
    fight = start_technique("chest-smash", BRAWLER, {"skills": {"focus": 1}}, reaction=[iron_skin])
    fight.answer(99, "iron", 4, 10)
    damaged = find_last_event(fight, Damaged)
    assert (damaged.rolled, damaged.absorbed, damaged.dealt) == (12, 4, 8)


@pytest.mark.parametrize(
    ("answers", "outcome"),
    [
        (("block", 50, 45), "blocked"),
        (("block", 50, 44), "hit"),
        (("teleport", 64), "blocked"),
        (("teleport", 65), "hit"),
    ],
)
def test_a_reaction_takes_a_situational_bonus(answers, outcome):
    bob = PSYCHIC | {"skills": {"psi": 10, "defense": 1}}
    fight = start_technique("untrained-punch", bob=bob, params={"reaction_bonus": 5})
    fight.answer(99, *answers)
    assert find_last_event(fight, Attacked).outcome == outcome


@pytest.mark.parametrize(("cost", "is_offered"), [(0, True), (1, False)])
def test_a_free_teleport_needs_no_psipoints(cost, is_offered):
    fight = start_technique("untrained-punch", bob=PSYCHIC | {"psi": 0}, teleport_psi=cost)
    fight.answer(99)
    assert (get_open_question(fight) == ("Bob", "reaction to untrained-punch")) is is_offered
