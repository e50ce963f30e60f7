import pytest

from combatlog.events.vocabulary import Attacked, Rolled
from support.errors import expect_error
from support.fights import create_table_fight, find_events, find_last_event, get_open_question
from support.spherus import create_combatant, create_duel, start_technique

MASTER = {"skills": {"street-brawl": 60, "art": 60, "psi": 60}, "psi": 99}
BURST = {
    "name": "burst",
    "skill": "rifles",
    "style": "gun",
    "to_hit": 30,
    "damage": "1d6",
    "speed": 4,
    "attacks": 3,
    "ammunition": "rounds",
}


@pytest.mark.parametrize(("face", "outcome"), [(46, "miss"), (47, "hit")])
def test_hitting_exactly_the_armour_class_is_a_hit(face, outcome):
    # 35 to hit, and AC 5 from Agility, 3 from Defense and 4 worn.
    bob = {"agility": 29, "armour": 4, "skills": {"defense": 19}}
    fight = start_technique("untrained-punch", bob=bob)
    fight.answer(face, *["none"] * (outcome == "hit"))
    assert find_last_event(fight, Attacked).outcome == outcome


def test_psi_ignores_worn_armour_but_not_agility():
    fight = start_technique(
        "psi-globe", {"psi": 5, "skills": {"psi": 10}}, {"agility": 10, "armour": 50}
    )
    fight.answer(21)
    assert (find_last_event(fight, Attacked).outcome, find_last_event(fight, Attacked).defence) == (
        "hit",
        2,
    )


def test_melee_takes_strength_dexterity_and_skill():
    ann = {"strength": 29, "dexterity": 39, "intelligence": 50, "skills": {"art": 49}}
    fight = start_technique("uppercut", ann)
    fight.answer(50, 4)
    assert find_last_event(fight, Rolled, purpose="to hit").modifiers == {
        "strength": 2,
        "dexterity": 3,
        "skill": 4,
    }
    assert fight.state["Bob"].hp == 30 - (4 + 5 + 4)


def test_untrained_techniques_take_no_skill_bonus():
    fight = start_technique("untrained-kick", MASTER)
    fight.answer(40, 3)
    assert fight.state["Bob"].hp == 27


def test_a_psi_wave_takes_intelligence_and_twice_the_skill():
    ann = MASTER | {"strength": 50, "intelligence": 19, "willpower": 5, "health": 5}
    fight = start_technique("psi-wave", ann, {"hp": 100})
    fight.answer(14, 14, 50, 12)
    assert find_last_event(fight, Rolled, purpose="to hit").modifiers == {
        "intelligence": 1,
        "skill": 12,
    }
    assert fight.state["Bob"].hp == 100 - (12 + 20 + 12)


def test_every_roll_takes_a_situational_bonus():
    bonuses = {"bonus": 5, "damage-bonus": 2, "check_bonus": 10, "initiative-bonus": 1}
    fight = start_technique("double-leg-kick", {"skills": {"street-brawl": 35}}, params=bonuses)
    fight.answer(9, 17, 3)
    assert [event.total for event in find_events(fight, Rolled)] == [
        1 + 2 - 1,
        9,
        17 + 3 + 5,
        3 + 3 + 2,
    ]


@pytest.mark.parametrize(("damage", "defeated"), [(1, False), (2, True)])
def test_below_one_hit_point_is_defeat(damage, defeated):
    fight = start_technique("untrained-punch", bob={"hp": 2})
    fight.answer(99, damage)
    assert fight.state["Bob"].defeated is defeated


@pytest.mark.parametrize(("face", "expected_question"), [(69, ("Ann", "to hit")), (70, None)])
def test_a_check_must_be_below_the_stat_and_a_failure_spends_the_cost(face, expected_question):
    fight = start_technique("psi-spear", MASTER | {"willpower": 10})
    fight.answer(face)
    assert get_open_question(fight) == expected_question
    assert fight.state["Ann"].sheet.psi == 99 - 15


@pytest.mark.parametrize(("face", "expected_question"), [(29, ("Ann", "to hit")), (30, None)])
def test_a_double_leg_kick_checks_twice_agility(face, expected_question):
    fight = start_technique("double-leg-kick", MASTER | {"agility": 15})
    fight.answer(face)
    assert get_open_question(fight) == expected_question


@pytest.mark.parametrize(
    ("ann", "technique", "code", "required", "actual"),
    [
        ({"skills": {"art": 19}}, "uppercut", "insufficient_skill", 20, 19),
        ({"skills": {"psi": 20}, "psi": 9}, "psi-bolt", "insufficient_psi", 10, 9),
        (
            {"skills": {"rifles": 1}, "ammunition": {"rounds": 2}},
            "burst",
            "no_ammunition",
            3,
            2,
        ),
    ],
)
def test_a_technique_needs_its_skill_and_its_cost(ann, technique, code, required, actual):
    with expect_error(code, required=required, actual=actual):
        create_duel(ann, technique=[BURST]).do("ann", technique, "bob")


@pytest.mark.parametrize(
    ("skills", "params", "dice"),
    [
        ({"art": 30, "street-brawl": 10}, {}, "1d3"),
        ({"art": 10, "street-brawl": 30}, {}, "1d4"),
        ({"art": 10, "street-brawl": 30}, {"skill": "art"}, "1d3"),
    ],
)
def test_a_technique_of_two_skills_is_the_better_skills_by_default(skills, params, dice):
    fight = start_technique("straight-punch", {"skills": skills}, params=params)
    fight.answer(99)
    assert fight.status().waiting.dice == dice


def test_a_gun_of_three_attacks_rolls_each_with_dexterity_and_no_strength():
    ann = {"strength": 50, "dexterity": 14, "skills": {"rifles": 10}, "ammunition": {"rounds": 4}}
    fight = start_technique("burst", ann, technique=[BURST])
    fight.answer(27, 2, 26, 99, 6)
    assert [event.outcome for event in find_events(fight, Attacked)] == ["hit", "miss", "hit"]
    assert fight.state["Bob"].hp == 30 - (2 + 1) - (6 + 1)
    assert fight.state["Ann"].sheet.ammunition == {"rounds": 1}


def test_the_rest_of_a_burst_may_go_to_another_target():
    ann = create_combatant("Ann", skills={"rifles": 1}, ammunition={"rounds": 3})
    fight = create_table_fight(
        "spherus",
        ann,
        create_combatant("Bob", "foes", hp=1),
        create_combatant("Cy", "foes"),
        technique=[BURST],
    )
    fight.do("ann", "burst", "bob")
    fight.next()
    fight.answer(1, 99, 1, "cy", 1, 1)
    assert [event.target for event in find_events(fight, Attacked)] == ["Bob", "Cy", "Cy"]


def test_health_and_willpower_add_a_point_a_level_per_ten():
    stats = {"hp": None, "base_hp": 30, "base_psi": 20, "level": 4, "health": 29, "willpower": 10}
    ann = create_duel(stats).state["Ann"]
    assert (ann.max_hp, ann.sheet.psi) == (38, 24)


def test_a_misspelt_skill_is_refused_but_special_skills_are_kept():
    with expect_error("misspelt_name") as caught:
        create_duel({"skills": {"defence": 20}})
    assert "did you mean defense" in str(caught.value)
    assert create_duel({"skills": {"Bad Dude": 10}}).state["Ann"].sheet.skills == {"bad-dude": 10}
