import pytest

from combatlog.events.vocabulary import Moved
from support.fights import find_events, get_open_question
from support.sns import AXE, KNIFE, SPEAR, create_fight, create_guard, create_ragna, start_charge

RULINGS = {
    "the charger is defeated": lambda fight: fight.damage("Ragna", 30),
    "the charger is made prone": lambda fight: fight.effect("Ragna", "prone"),
    "the charger is unconscious": lambda fight: fight.effect("Ragna", "unconscious"),
    "the charger is removed": lambda fight: fight.remove("Ragna"),
    "the charger is slowed to 0": lambda fight: fight.set("Ragna", charge=0),
    "the condition is ended": lambda fight: fight.end_effect("Ragna", "charging"),
    "the target is defeated": lambda fight: fight.damage("Guard", 30),
    "the target is removed": lambda fight: fight.remove("Guard"),
}


@pytest.mark.parametrize("ruling", RULINGS)
def test_ruling_stops_a_charge(ruling):
    fight = start_charge(20)
    fight.add(**create_guard((9, 9), "Sentry"))
    fight.add(**create_ragna((8, 8)) | {"name": "Ulf"})
    RULINGS[ruling](fight)
    fight.next()
    assert (get_open_question(fight), len(find_events(fight, Moved, how="charge"))) == (None, 1)
    assert not fight.state.get_active_charge("Ragna")


def test_charger_who_is_disarmed_on_the_way_uses_the_main_weapon():
    fight = start_charge(20, charger={"weapons": [AXE, KNIFE]}, weapon="knife")
    fight.set("Ragna", weapons=[AXE])
    fight.next()
    fight.answer(20)
    assert fight.status().waiting.dice == "1d8"


def test_brace_by_ruling_meets_a_charge():
    fight = start_charge(20, target={"weapons": [AXE, SPEAR]})
    fight.effect("Guard", "braced")
    fight.next()
    fight.answer(20, 3)
    assert fight.state["Ragna"].hp == 22


def test_healing_recovers_a_combatant_who_is_down():
    fight = create_fight(create_ragna(), create_guard())
    fight.damage("Guard", 30)
    fight.heal("Guard", 1)
    assert (fight.state["Guard"].conditions, fight.state.over) == ((), False)
