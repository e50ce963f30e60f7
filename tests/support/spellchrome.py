"""Spellchrome test fights. By default every modifier is 0 and AC is 10."""

from functools import partial

from combatlog.events.vocabulary import Attacked, Rolled
from support.errors import expect_error
from support.fights import create_table_fight, find_last_event

SWORD = {"name": "sword", "damage": "1d8"}
KNIFE = {"name": "knife", "damage": "1d4"}
MAUL = {"name": "maul", "damage": "1d10", "two_handed": True}
PIKE = {"name": "pike", "damage": "1d8", "reach": 10}
PISTOL = {"name": "pistol", "damage": "1d6", "range": 30}
HORSE = {"name": "horse", "attack": 4, "damage": "1d6"}

DEFAULT_STATS = {
    "hp": 20,
    "str": 10,
    "dex": 10,
    "melee_attack": 0,
    "ranged_attack": 0,
    "weapons": [SWORD],
}


def create_combatant(at=None, **roster_keys):
    return DEFAULT_STATS | ({"at": at} if at else {}) | roster_keys


create_vera = partial(create_combatant, name="Vera", side="crew")
create_ally = partial(create_combatant, name="Ally", side="crew")
create_brute = partial(create_combatant, name="Brute", side="raiders")
create_ox = partial(create_combatant, name="Ox", side="raiders")


def start_fight(*combatants, **settings):
    """Return a fight whose turn order is that of `combatants`, on the first one's turn."""
    fight = create_table_fight("spellchrome", *combatants, **settings)
    fight.answer(*(20 - 6 * index for index in range(len(combatants))))
    assert fight.state.order == tuple(combatant["name"] for combatant in combatants)
    return fight


def perform_action(fight, command, *answers, **params):
    """Run `command`, such as "vera attack brute". `answers` must answer all of its questions."""
    fight.do(*command.split(), **params)
    if answers:
        fight.answer(*answers)
    assert fight.status().waiting is None


def assert_refused(fight, command, code, error_parameters=None, **params):
    with expect_error(code, **error_parameters or {}):
        fight.do(*command.split(), **params)


def start_next_round(fight):
    fight.next(whole_round=True)


def get_options(fight):
    return list(fight.status().waiting.options)


def get_conditions(fight, who):
    return list(fight.state[who].conditions)


def get_roll_modifiers(fight, purpose, **fields):
    return find_last_event(fight, Rolled, purpose=purpose, **fields).modifiers


def get_last_defence(fight):
    return find_last_event(fight, Attacked).defence


def get_figures(fight, who):
    return fight.ruleset.describe(fight.state, who)
