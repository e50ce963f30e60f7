"""Given-when-then in a few lines: a fight in memory whose dice the test types in."""

from combatlog import Campaign
from combatlog.engine.simulation.tactic_runner import choose_automatic_command

from .paths import TESTS_DIRECTORY

ROSTERS = TESTS_DIRECTORY / "data" / "rosters"


def create_table_fight(rules, *combatants, **settings):
    """Each combatant is a dict of roster keys. Keywords are the roster's settings."""
    roster = {"combatant": list(combatants), "settings": settings}
    return Campaign().new_fight("test", rules, roster, dice="table")


def find_events(fight, kind, **fields):
    """The live events of this type whose fields have these values."""
    return [
        event
        for step in fight.steps()
        for event in step.events
        if isinstance(event, kind) and all(getattr(event, k) == v for k, v in fields.items())
    ]


def find_last_event(fight, kind, **fields):
    return find_events(fight, kind, **fields)[-1]


def get_open_question(fight):
    """What the fight waits for, as (who, purpose), or None."""
    waiting = fight.status().waiting
    return waiting and (waiting.who, waiting.purpose)


def play_automatic_step(fight):
    """Play one step under the ruleset's own tactic."""
    return fight.execute(
        choose_automatic_command(fight.ruleset, fight.state, fight.status().waiting)
    )


def create_party_fight(campaign=None, *extra_combatants, dice="engine", name="cave"):
    """Return a tracker fight: ann's Ilse, then bo's Vex, then an ogre of 50 hit points."""
    combatants = [
        {"name": "Ilse", "side": "party", "hp": 20, "initiative": 20, "player": "ann"},
        {"name": "Vex", "side": "party", "hp": 15, "initiative": 15, "player": "bo"},
        {"name": "Ogre", "side": "foes", "hp": 50, "initiative": 5},
        *extra_combatants,
    ]
    roster = {"combatant": combatants}
    return (campaign or Campaign()).new_fight(name, "tracker", roster, dice=dice, seed="seed")
