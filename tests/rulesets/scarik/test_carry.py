from combatlog import Campaign
from support.fights import ROSTERS
from support.scarik import create_aled, create_saxon, get_conditions, get_modifiers, play_exchange


def test_carry_keeps_wounds_aggravation_and_broken_gear_and_resets_encounter_state():
    campaign = Campaign()
    rider = create_aled(weapon="lance", spares=["sword"], mount="charger", current_hp=9)
    roster = {"combatant": [rider | {"conditions": ["inspired"]}, create_saxon()]}
    first = campaign.new_fight("first", "scarik", roster, dice="table")
    play_exchange(first, 1, 19, 7, aled="charge")
    first.damage("Aled", 3)
    first.effect("Aled", "prone")
    first.do("Saxon", "hold")
    first.do("Aled", "hold")
    first.answer("yes", 1)
    first.end()

    second = campaign.new_fight("second", "scarik", carry="first:knights")
    first.undo(5)

    carried = campaign.fight("second").state["Aled"]
    sheet = carried.sheet
    assert (carried.hp, sheet.wounds, sheet.aggravation, sheet.broken) == (5, (3,), 1, ("lance",))
    assert (sheet.weapon, sheet.spares, sheet.mount) == ("unarmed", ("sword",), "charger")
    assert (carried.conditions, carried.engaged) == ((), ())
    assert list(second.state.combatants) == ["Aled"]
    second.next()
    assert get_conditions(second, "Aled") == {"unconscious"}


def test_a_wound_from_the_last_fight_can_be_treated_before_the_next(run_cli):
    run_cli("new ford --rules scarik --dice table --roster", ROSTERS / "scarik-ford.toml")
    run_cli("damage aled 6")
    run_cli("effect saxon dead")
    run_cli("new road --rules scarik --dice table --carry ford")
    run_cli("set aled skills.first-aid=10")
    run_cli("do aled first-aid aled")
    run_cli("answer 4 2")
    assert run_cli.get_hit_points() == {"Aled": 25}


def test_a_weapon_drawn_between_fights_is_ready_for_the_next():
    campaign = Campaign()
    roster = {"combatant": [create_aled(weapon="unarmed", spares=["sword"]), create_saxon()]}
    first = campaign.new_fight("first", "scarik", roster, dice="table")
    first.end()
    first.do("Aled", "rearm")
    second = campaign.new_fight("second", "scarik", carry="first", dice="table")
    second.next()
    assert get_modifiers(play_exchange(second, 19, 19), "Aled") == {"sword": 16}
