import pytest

from support.scarik import create_aled, create_duel, create_saxon


def get_tactic_choice(fight, who):
    command = fight.ruleset.tactic(fight.state, who)
    return command.action, command.target


@pytest.mark.parametrize(("yards", "action"), [(25, "attack"), (26, "close")])
def test_an_unmounted_combatant_attacks_a_rider_who_is_predicted_to_charge(yards, action):
    fight = create_duel(create_aled(mount="charger"), create_saxon(distance=yards))
    assert get_tactic_choice(fight, "Saxon") == (action, "Aled")


def test_a_declared_charge_has_priority_over_a_nearer_foe():
    fight = create_duel(
        create_aled(mount="charger"),
        create_saxon(distance=25),
        create_aled(name="Bran", distance=20),
    )
    fight.do("Aled", "charge", "Saxon")
    assert get_tactic_choice(fight, "Saxon") == ("attack", "Aled")


def test_an_unmounted_combatant_closes_on_a_rider_with_another_target():
    fight = create_duel(
        create_aled(mount="charger"),
        create_saxon(distance=25),
        create_saxon(name="Jute", distance=10),
    )
    assert get_tactic_choice(fight, "Saxon") == ("close", "Aled")
