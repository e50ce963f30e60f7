import pytest

from combatlog.engine.inputs.providers import LiveInputProvider
from combatlog.engine.inputs.seeded_roller import SeededRoller
from combatlog.events.commands import Do
from combatlog.events.vocabulary import Acted, Attacked
from combatlog.rulesets.table import Table
from support.errors import expect_error
from support.scarik import create_aled, create_duel, create_saxon, create_weapon_stats

# Any 5d6 hit defeats a combatant with these stats.
ONE_HIT_STATS = {"current_hp": 9, "armour": 0}


def find_preview_events(fight, event_type, *answers):
    """Return the events of `event_type` in a preview of Aled's attack on the Saxon."""
    ruleset, state = fight.ruleset, fight.state
    table = Table(ruleset, state, LiveInputProvider(SeededRoller(""), answers))
    ruleset.preview_action(
        table, ruleset.create_intention(state, "Aled", Do(("Aled",), "attack", "Saxon"))
    )
    return [event for event in table.events if isinstance(event, event_type)]


def test_a_target_who_has_not_declared_counterattacks():
    events = find_preview_events(create_duel(), Attacked, "19", "19")
    assert [event.source for event in events] == ["Aled", "Saxon"]


def test_a_target_who_has_declared_uses_the_declaration():
    fight = create_duel()
    fight.do("Saxon", "evade")
    events = find_preview_events(fight, Acted, "19", "19")
    assert [event.action for event in events] == ["attack", "evade"]


def test_a_targets_exchange_with_another_combatant_is_excluded():
    fight = create_duel(create_aled(), create_saxon(), create_aled(name="Bran"))
    fight.do("Saxon", "attack", "Bran")
    assert [event.source for event in find_preview_events(fight, Attacked, "19")] == ["Aled"]


def test_an_uncontrolled_attack_hits_only_if_the_attacker_is_not_defeated_first():
    # The Saxon misses on 15 to 20, and at 26 Aled cannot miss.
    odds = create_duel(create_aled(**ONE_HIT_STATS)).odds("Aled", "uncontrolled-attack", "Saxon")
    assert odds.hit == pytest.approx(6 / 20)
    assert odds.conditions["Aled"]["unconscious"] == pytest.approx(14 / 20)


@pytest.mark.parametrize(("action", "expected"), [("attack", 16 / 20), ("uncontrolled-attack", 1)])
def test_a_foes_uncontrolled_attack_is_cancelled_only_by_a_normal_attack(action, expected):
    fight = create_duel(create_aled(**ONE_HIT_STATS), create_saxon(**ONE_HIT_STATS))
    fight.do("Saxon", "uncontrolled-attack", "Aled")
    conditions = fight.odds("Aled", action, "Saxon").conditions
    assert conditions["Saxon"]["unconscious"] == pytest.approx(expected)
    assert conditions["Aled"]["unconscious"] == pytest.approx(4 / 20 if action == "attack" else 1)


def test_a_dodge_is_previewed_against_a_shot_by_its_target():
    archer = create_saxon(distance=30, **create_weapon_stats("bow", skill=2))
    odds = create_duel(create_aled(dex=1, armour=0, shield=False, knockdown=99), archer).odds(
        "Aled", "dodge", "Saxon"
    )
    # Aled succeeds only on a 1, a critical. The bow hits on a 1, and is critical on a 2.
    normal, critical, tied_criticals = 19 / 400 * 10.5, 19 / 400 * 24.5, 1 / 400 * 3.5
    assert odds.mean_damage_taken == pytest.approx(normal + critical + tied_criticals)


@pytest.mark.parametrize("action", ["attack", "defend"])
def test_the_odds_of_a_skill_split_between_two_attackers_are_refused(action):
    fight = create_duel(create_aled(), create_saxon(), create_saxon(name="Jute"))
    with expect_error("too_many_outcomes"):
        fight.odds("Aled", action, "Saxon", also=["Jute"])


def test_odds_count_a_knockdown_as_cancelling_an_uncontrolled_attack():
    # With knockdown=1 every hit knocks down. The Saxon misses on 15 to 20; Aled, at 26, never.
    odds = create_duel(create_aled(knockdown=1, armour=99)).odds(
        "Aled", "uncontrolled-attack", "Saxon"
    )
    assert odds.hit == pytest.approx(6 / 20)
