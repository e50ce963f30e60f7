"""Builders for tracker fights."""

from support.fights import create_table_fight


def create_combatant(name, initiative, **stats):
    return {"name": name, "side": name, "hp": 10, "initiative": initiative} | stats


def create_fight(**initiatives):
    """Each keyword is a combatant's name, and each combatant has a side of their own."""
    return create_table_fight("tracker", *(create_combatant(*item) for item in initiatives.items()))


def advance_turns(fight, count):
    """Advance `count` turns, and return the round and owner of each: `1B 2A`."""
    labels = []
    for _ in range(count):
        fight.next()
        labels.append(f"{fight.state.round}{fight.state.turn}")
    return " ".join(labels)
