"""Ending grapples, riding, stances and protection, with the state that goes with each."""

from ...outcomes import gain_condition, lose_condition, lose_untimed_condition
from ..conditions import DEFENDING, GRAPPLING, MOUNTED, PINNED, PRONE, STANCES
from ..events import GrappleChanged, MountLeft, Tumbled, WardChanged
from ..state import SpellchromeTable


def leave_grapple(table: SpellchromeTable, who: str, cause: str) -> None:
    """A helper leaves alone. If one of the two grapplers leaves, the grapple ends for everyone."""
    leaving_names = [who]
    if opponent := table.state[who].opponent:
        helpers = table.state.get_grapple_helpers(who, opponent)
        leaving_names += [opponent, *(helper.name for helper in helpers)]
    for name in leaving_names:
        if table.state[name].opponent or table.state[name].helping:
            table.emit(GrappleChanged(name))
        lose_condition(table, name, PINNED, cause)
        lose_condition(table, name, GRAPPLING, cause)


def dismount_rider(table: SpellchromeTable, who: str, cause: str) -> None:
    if MOUNTED in table.state[who].conditions:
        table.emit(MountLeft(who, table.state[who].at))
        lose_condition(table, who, MOUNTED, cause)


def knock_prone(table: SpellchromeTable, who: str, cause: str) -> None:
    dismount_rider(table, who, cause)
    gain_condition(table, who, PRONE, cause)


def stop_defending(table: SpellchromeTable, who: str, cause: str) -> None:
    if table.state[who].ward:
        table.emit(WardChanged(who))
    lose_condition(table, who, DEFENDING, cause)


def end_stances(table: SpellchromeTable, who: str, cause: str) -> None:
    """End `defending` and every stance, except one that a ruling gave with a duration."""
    for stance in STANCES:
        lose_untimed_condition(table, who, stance, cause)
    if table.state[who].tumble_bonus:
        table.emit(Tumbled(who, 0))
    stop_defending(table, who, cause)


def incapacitate_combatant(table: SpellchromeTable, who: str, cause: str) -> None:
    leave_grapple(table, who, cause)
    dismount_rider(table, who, cause)
    end_stances(table, who, cause)
