"""Default iBase combatants, and rounds with a predetermined initiative order."""

from combatlog.events.vocabulary import Attacked
from support.fights import create_table_fight, find_last_event, get_open_question

SPELLS = [
    {"name": "spark", "damage": "1d6"},
    {"name": "flare", "damage": "2d6", "save": "half", "targets": 2, "area": True},
    {"name": "gust", "damage": "1d8", "save": "negates", "area": True},
    {"name": "balm", "healing": "1d8", "uses": 3, "targets": 2},
]


def create_hero(name="Hild", **stats):
    """By default: no modifiers, no armour (AC 9, hit on 11), 10 hp and a d8 sword."""
    abilities = {"str": 10, "dex": 10, "con": 10, "int": 10}
    defaults = {"side": "party", "kind": "human", "hp": 10, "weapon": "longsword"}
    return {"name": name} | defaults | abilities | stats


def create_monster(name="Orc", **stats):
    """By default: AC 7 (hit on 13), 20 hp, a d6 sword, and no morale checks."""
    defaults = {"side": "foes", "kind": "orc", "hp": 20, "ac": 7, "weapon": "shortsword"}
    return {"name": name, "hit_dice": 1, "morale": 12} | defaults | stats


def create_fight(*combatants, **settings):
    defaults = {"surprise_on": 0, "spell": SPELLS}
    return create_table_fight("ibase", *combatants, **defaults | settings)


def play_round(fight, *declarations, answers=(), first_side="party"):
    """Resolve a round of `declarations` such as "hild attack orc bonus=2". All others hold.

    `first_side` wins initiative, and within a side the order is that of `declarations`.
    `answers` are submitted after initiative.
    """
    round_number, actors = fight.state.round, []
    for declaration in declarations:
        tokens = declaration.split()
        params = dict(token.split("=") for token in tokens if "=" in token)
        actors += fight.do(*tokens[: len(tokens) - len(params)], **params).command.actors
    if fight.state.round == round_number and not get_open_question(fight) and not fight.state.over:
        awaited = fight.status().awaited
        fight.do(awaited, "hold") if awaited else fight.next()
    while (question := get_open_question(fight)) and question[1].endswith("initiative"):
        who, purpose = question
        if purpose == "side initiative":
            fight.answer(6 if who == first_side else 1)
        else:
            fight.answer(max(1, 6 - actors.index(who)))
    if answers:
        fight.answer(*answers)
    return fight


def get_last_outcome(fight):
    return find_last_event(fight, Attacked).outcome


def get_figures(fight, who="Hild"):
    return fight.status()[who].figures


def get_conditions(fight, who="Hild"):
    return fight.state[who].conditions
