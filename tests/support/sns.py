"""Builders for S&S fights. Every bonus defaults to 0, so that a total equals its die."""

import pytest

from combatlog.events.vocabulary import Rolled
from support.fights import create_table_fight, find_last_event

AXE = {"name": "axe", "damage": "1d8"}
KNIFE = {"name": "knife", "damage": "1d4"}
SPEAR = {"name": "spear", "damage": "1d6+1", "reach": 10, "braceable": True}

parametrize_has_map = pytest.mark.parametrize("has_map", [True, False], ids=["map", "no map"])


def create_combatant(name, side, at=None, **stats):
    block = {"name": name, "side": side, "hp": 30, "attack": 0, "defence": 0, "weapons": [AXE]}
    return block | stats | ({"at": list(at)} if at else {})


def create_ragna(at=None, **stats):
    return create_combatant("Ragna", "raiders", at, **stats)


def create_guard(at=None, name="Guard", **stats):
    return create_combatant(name, "watch", at, **stats)


def create_fight(*combatants, **settings):
    return create_table_fight("sns", *combatants, **settings)


def prepare_charge(feet, has_map, charger=None, target=None):
    """Return a fight with Ragna `feet` short of being adjacent to Guard, and her parameters."""
    squares = ((0, 0), (feet // 5 + 1, 0)) if has_map else (None, None)
    fight = create_fight(
        create_ragna(squares[0], **charger or {}), create_guard(squares[1], **target or {})
    )
    return fight, {} if has_map else {"feet": feet}


def start_charge(feet, has_map=True, charger=None, target=None, **params):
    """Return the fight of `prepare_charge`, just after Ragna has declared the charge."""
    fight, distance_params = prepare_charge(feet, has_map, charger, target)
    fight.do("Ragna", "charge", "Guard", **distance_params, **params)
    return fight


def get_roll_modifiers(fight, purpose):
    return find_last_event(fight, Rolled, purpose=purpose).modifiers


def skip_segments(fight, count):
    for _ in range(count):
        fight.next()
