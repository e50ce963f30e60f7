from itertools import product

import pytest

from combatlog.events.commands import Do
from combatlog.events.dice import RollResult
from combatlog.events.vocabulary import Attacked, Checked, Damaged, Rolled
from combatlog.rulesets.handlers.dispatcher import run_command
from combatlog.rulesets.table import InputProvider
from support.fights import find_events, find_last_event
from support.scarik import (
    create_aled,
    create_duel,
    create_saxon,
    get_conditions,
    get_hit_points,
    get_modifiers,
    play_exchange,
    play_strike,
)

FACES = range(1, 21)


def list_face_values(skill):
    """Return the value of each d20 face at `skill`. This is the oracle, from the rule text."""
    if skill > 20:
        successes = list(range(1 + skill - 20, 20))
        return successes + ["critical"] * (20 - len(successes))
    values = list(range(1, skill)) + ["critical"] * (skill > 0)
    return (values + ["failure"] * (19 - len(values)) + ["fumble"])[:20]


def get_expected_hit(value, foe_value, is_same_face):
    """Return the damage dice for `value` and whether a shield applies, or None for no hit."""
    if value in ("failure", "fumble"):
        return None
    if foe_value in ("failure", "fumble"):
        return ("9d6" if value == "critical" else "5d6", False)
    if value == foe_value == "critical":
        return ("5d6", True) if is_same_face else ("1d6", False)
    if value == "critical":
        return ("9d6", True)
    return ("5d6", True) if foe_value != "critical" and value >= foe_value else None


class FixedFaceProvider(InputProvider):
    """Returns the given d20 face for each roller, and 1 for every other die."""

    def __init__(self, **faces):
        self.faces = faces

    def roll_dice(self, state, who, purpose, dice, faces_needed):
        return RollResult(self.faces[who]) if dice.text == "1d20" else dice.throw(lambda _: 1), None


def find_hit(events, who):
    rolls = [event.dice for event in events if isinstance(event, Rolled) and event.who == who]
    damage = [event for event in events if isinstance(event, Damaged) and event.source == who]
    return (rolls[1], "shield" in damage[0].changes) if damage else None


@pytest.mark.parametrize(
    ("aled_skill", "saxon_skill"),
    [(16, 14), (0, 10), (1, 19), (20, 20), (23, 15), (23, 27), (20, 40)],
)
def test_all_400_pairs_of_faces_agree_with_the_oracle(aled_skill, saxon_skill):
    fight = create_duel(
        create_aled(skills={"sword": aled_skill}), create_saxon(skills={"spear": saxon_skill})
    )
    fight.do("Aled", "attack", "Saxon")
    command = Do(("Saxon",), "attack", "Aled")
    for aled_face, saxon_face in product(FACES, FACES):
        table = run_command(
            fight.ruleset, fight.state, command, FixedFaceProvider(Aled=aled_face, Saxon=saxon_face)
        )
        aled_value = list_face_values(aled_skill)[aled_face - 1]
        saxon_value = list_face_values(saxon_skill)[saxon_face - 1]
        is_same_face = aled_face == saxon_face
        assert find_hit(table.events, "Aled") == get_expected_hit(
            aled_value, saxon_value, is_same_face
        )
        assert find_hit(table.events, "Saxon") == get_expected_hit(
            saxon_value, aled_value, is_same_face
        )
        assert ("disarmed" in table.state["Aled"].conditions) == (aled_value == "fumble")
        is_tie = aled_value == saxon_value and aled_value not in ("failure", "fumble")
        is_tie = is_tie and (is_same_face or aled_value != "critical")
        assert ("disarmed" in table.state["Saxon"].conditions) == (
            is_tie or saxon_value == "fumble"
        )


def test_a_bonus_changes_the_skill_and_not_the_die():
    fight = play_strike(create_duel(), 18, 9, bonus=2)
    assert find_last_event(fight, Rolled, purpose="sword").total == 18
    assert get_modifiers(fight, "Aled") == {"sword": 16, "situation": 2}
    assert find_last_event(fight, Attacked).outcome == "critical"
    assert "a critical against 18 (16 sword + 2 situation)" in fight.replay()


def test_the_excess_over_20_is_shown_in_the_verdict():
    fight = play_strike(create_duel(create_aled(skills={"sword": 23})), 16, 5)
    assert find_last_event(fight, Checked).verdict == "a success counting as 19 against 23"


def test_a_critical_adds_4d6_in_the_same_roll():
    fight = play_exchange(create_duel(), 16, 13, 15)
    assert find_last_event(fight, Rolled, purpose="damage").dice == "9d6"
    assert "Aled strikes for 9d6 (5d6 own + 4d6 critical)" in fight.replay()
    assert [event.outcome for event in find_events(fight, Attacked)] == ["critical", "blocked"]


def test_only_magic_armour_absorbs_tied_criticals_on_different_faces():
    fight = play_exchange(create_duel(create_aled(magic_armour=2)), 16, 14, 5, 6)
    assert get_hit_points(fight) == (25, 25)
    assert get_conditions(fight, "Saxon") == set()


def test_a_tie_between_two_swords_disarms_nobody():
    fight = play_exchange(
        create_duel(second=create_saxon(weapon="sword", skills={"sword": 14})), 9, 9, 5, 5
    )
    assert get_conditions(fight, "Aled") == get_conditions(fight, "Saxon") == set()


def test_a_combatant_defeated_in_a_tie_still_deals_damage():
    fight = play_exchange(
        create_duel(create_aled(current_hp=8), create_saxon(current_hp=9, knockdown=99)),
        9,
        9,
        15,
        18,
        1,
    )
    assert get_hit_points(fight) == (6, 6)
    assert (fight.state.over, fight.state.winner) == (True, None)


def test_a_combatant_defeated_in_another_exchange_still_deals_damage():
    fight = create_duel(
        create_aled(), create_saxon(current_hp=9), create_aled(name="Bran", armour=0)
    )
    fight.do("Aled", "attack", "Saxon")
    fight.do("Saxon", "attack", "Bran")
    fight.do("Bran", "hold")
    fight.answer(5, 15, 5, 10)
    assert get_hit_points(fight) == (29, 0, 19)
    assert get_modifiers(fight, "Saxon") == {"spear": 14}


def test_the_odds_of_an_attack_agree_with_the_oracle():
    pairs = list(product(enumerate(list_face_values(16)), enumerate(list_face_values(14))))
    hits = [
        get_expected_hit(value, foe_value, aled_face == saxon_face)
        for (aled_face, value), (saxon_face, foe_value) in pairs
    ]
    odds = create_duel().odds("Aled", "attack", "Saxon")
    assert odds.hit == pytest.approx(sum(map(bool, hits)) / 400)
    # Thirteen tied faces, and a fumble on one face in twenty.
    assert odds.conditions["Saxon"]["disarmed"] == pytest.approx((13 + 20) / 400)


@pytest.mark.parametrize(
    ("action", "stats", "faces"),
    [
        ("defend", {"skills": {"spear": 5}}, (16, 15)),
        ("evade", {}, (16, 8)),
        ("rise", {"conditions": ["prone"]}, (19, 9)),
        ("rearm", {"conditions": ["disarmed"]}, (19, 9)),
    ],
)
def test_tied_criticals_damage_both_combatants_for_any_opposing_action(action, stats, faces):
    fight = create_duel(second=create_saxon(**stats))
    fight.do("Aled", "attack", "Saxon")
    fight.do("Saxon", action)
    fight.answer(*faces, 4, 3)
    assert get_hit_points(fight) == (29 - 3, 30 - 4)


def test_tied_criticals_damage_both_the_shooter_and_the_dodger():
    fight = create_duel(create_aled(weapon="bow", skills={"bow": 15}), create_saxon(distance=20))
    assert get_hit_points(play_exchange(fight, 15, 8, 4, 3, aled="shoot", saxon="dodge")) == (
        29 - 3,
        30 - 4,
    )
