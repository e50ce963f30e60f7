"""Spherus combatants whose default stats give no bonuses."""

from support.fights import ROSTERS, create_table_fight

ALLEY = ROSTERS / "spherus-alley.toml"
_ZERO_ABILITIES = dict.fromkeys(
    ["strength", "dexterity", "agility", "health", "willpower", "intelligence"], 0
)


def create_combatant(name, side=None, **stats):
    return {"name": name, "side": side or f"{name}'s side", "hp": 30, **_ZERO_ABILITIES, **stats}


def create_duel(ann=None, bob=None, **settings):
    return create_table_fight(
        "spherus",
        create_combatant("Ann", **ann or {}),
        create_combatant("Bob", **bob or {}),
        **settings,
    )


def start_technique(technique, /, ann=None, bob=None, params=None, **settings):
    """Return a fight in which Ann uses `technique` on Bob, after her initiative roll."""
    fight = create_duel(ann, bob, **settings)
    fight.do("bob", "hold")
    fight.do("ann", technique, "bob", **params or {})
    fight.answer(1)
    return fight


def declare_tutorial_round(run_cli):
    """Declare the tutorial's round, and return the output that asks for the first roll."""
    run_cli("new alley --rules spherus --dice table --roster", ALLEY)
    run_cli("do kojak chest-smash jimmy")
    return run_cli("do jimmy uppercut kojak")
