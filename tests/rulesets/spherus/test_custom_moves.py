import icepool
import pytest

from combatlog.events.vocabulary import Attacked, Remarked
from support.errors import expect_error
from support.fights import create_table_fight, find_events, find_last_event, get_open_question
from support.spherus import create_combatant, create_duel, start_technique

FLURRY = {"name": "flurry", "skill": "art", "to_hit": 51, "damage": "2d6", "speed": 1}
DODGE = {"name": "dodge", "skill": "art"}
ARTIST = {"skills": {"art": 1}}


@pytest.mark.parametrize(
    ("settings", "code", "name"),
    [
        ({"technique": [FLURRY, FLURRY | {"speed": 2}]}, "duplicate_name", "flurry"),
        ({"technique": [FLURRY | {"shots": 2}]}, "missing_key", "flurry"),
        ({"technique": [FLURRY | {"name": "hold"}]}, "reserved_name", "hold"),
        ({"reaction": [DODGE, DODGE | {"psi": 1}]}, "duplicate_name", "dodge"),
        ({"reaction": [DODGE | {"name": "block"}]}, "reserved_name", "block"),
    ],
)
def test_a_definition_that_would_be_ignored_is_refused(settings, code, name):
    with expect_error(code, name=name):
        create_duel(**settings)


def test_two_skills_may_teach_a_technique_of_one_name():
    fight = create_duel(ARTIST, technique=[FLURRY | {"skill": "psi", "damage": "1d4"}, FLURRY])
    fight.do("ann", "flurry", "bob")
    fight.next()
    fight.answer(1, 99)
    assert fight.status().waiting.dice == "2d6"


def test_a_roster_may_replace_a_standard_technique_and_the_teleport():
    uppercut, teleport = FLURRY | {"name": "uppercut"}, DODGE | {"name": "teleport"}
    fight = start_technique("uppercut", ARTIST, ARTIST, technique=[uppercut], reaction=[teleport])
    fight.answer(51, "teleport")
    assert find_last_event(fight, Attacked).outcome == "blocked"


def test_forgoing_one_attack_forgoes_the_rest():
    combatants = (
        create_combatant("Ann", **ARTIST),
        create_combatant("Bob", "foes", hp=1),
        create_combatant("Cy", "foes"),
    )
    fight = create_table_fight("spherus", *combatants, technique=[FLURRY | {"attacks": 4}])
    fight.do("ann", "flurry", "bob")
    fight.next()
    fight.answer(1, 99, 2, "forgo")
    assert (len(find_events(fight, Attacked)), get_open_question(fight)) == (1, None)
    assert find_last_event(fight, Remarked).text == "forgoes the rest of flurry"


def test_the_odds_of_many_attacks_are_merged_rather_than_multiplied():
    fight = create_duel(ARTIST, {"hp": 99}, technique=[FLURRY | {"attacks": 6}])
    expected = 6 @ (icepool.d100 >= 51).if_else(2 @ icepool.d6, 0)
    probabilities = {total: float(expected.probability(total)) for total in expected}
    assert fight.odds("ann", "flurry", "bob").damage == pytest.approx(probabilities)


def test_the_odds_of_the_maximum_attack_count_stay_within_the_recursion_limit():
    technique = FLURRY | {"attacks": 100, "to_hit": 100, "damage": "1"}
    odds = create_duel(ARTIST, {"hp": 1}, technique=[technique]).odds("ann", "flurry", "bob")
    assert odds.defeat == pytest.approx(1 - 0.99**100)


def test_the_list_of_techniques_gives_their_checks(run_cli):
    listing = run_cli("rules spherus")
    assert "3d6, speed 2, check agility x2" in listing
    assert "50 psi, check willpower +10, check health +10, skill bonus x2" in listing
