"""Two stat blocks for Scarik's Pendragon, and helpers that play one round.

Both deal 5d6. Aled has 29 hit points and an unconscious threshold of 7; the Saxon has 30 and 8.
Keywords replace stats, except that `skills` is merged.
"""

from combatlog.events.vocabulary import Checked
from support.fights import create_table_fight, find_last_event


def create_aled(skills=None, **stats):
    return {
        "name": "Aled",
        "side": "knights",
        "weapon": "sword",
        "skills": {"sword": 16, "lance": 13, "horsemanship": 12} | (skills or {}),
        "siz": 15,
        "dex": 11,
        "str": 14,
        "con": 14,
        "armour": 10,
        "shield": True,
        "traits": {"valorous": 15, "cruel": 8},
        "passions": {"loyalty": 15},
    } | stats


def create_saxon(skills=None, **stats):
    return {
        "name": "Saxon",
        "side": "saxons",
        "weapon": "spear",
        "skills": {"spear": 14, "horsemanship": 10} | (skills or {}),
        "siz": 16,
        "dex": 8,
        "str": 14,
        "con": 14,
        "armour": 6,
        "shield": True,
        "traits": {"valorous": 15},
    } | stats


def create_weapon_stats(weapon, skill=14):
    return {"weapon": weapon, "skills": {weapon: skill}}


def create_duel(first=None, second=None, *others, **settings):
    combatants = (first or create_aled(), second or create_saxon(), *others)
    return create_table_fight("scarik", *combatants, **settings)


def play_exchange(fight, *answers, aled="attack", saxon="attack"):
    """Play a round in which Aled and the Saxon target each other with the given actions."""
    fight.do("Aled", aled, "Saxon")
    fight.do("Saxon", saxon, "Aled")
    fight.answer(*answers)
    return fight


def play_strike(fight, *answers, action="attack", **params):
    """Play a round in which Aled targets the Saxon, who holds."""
    fight.do("Saxon", "hold")
    fight.do("Aled", action, "Saxon", **params)
    fight.answer(*answers)
    return fight


def get_modifiers(fight, who):
    """Return the modifiers of the last check by `who`."""
    return find_last_event(fight, Checked, who=who).modifiers


def get_conditions(fight, who):
    return set(fight.state[who].conditions)


def get_hit_points(fight):
    return tuple(combatant.hp for combatant in fight.state.combatants.values())


def get_requested_dice(fight):
    return fight.status().waiting.dice
