"""Surprise, side initiative and individual initiative."""

from collections.abc import Iterable, Mapping
from typing import Annotated

from ....events.vocabulary import Checked, OrderSet, Remarked
from ...actions import Intention, about
from ...outcomes import gain_condition
from ...table import Table
from ..conditions import SURPRISED
from ..sheet import get_ability_modifier
from ..state import IBaseCombatant, IBaseState

MOVEMENT_PHASE, MISSILE_PHASE, SPELL_PHASE, MELEE_PHASE, SURRENDER_PHASE = range(5)
_DEFAULT_DEXTERITY = 10


class InitiativeParameters(Intention, frozen=True, kw_only=True):
    """The base of every action that is resolved in initiative order."""

    initiative_bonus: Annotated[int, about("added to the actor's own initiative")] = 0

    def get_phase(self, state: IBaseState) -> int:
        return MELEE_PHASE


def roll_surprise(table: Table[IBaseState]) -> None:
    members_by_side = group_by_side(table.state.get_active_combatants())
    if len(members_by_side) < 2 or not (surprise_on := table.state.settings.surprise_on):
        return

    def roll_side_surprise(table: Table[IBaseState], side: str) -> bool:
        modifiers = {"alertness": max(c.sheet.surprise_bonus for c in members_by_side[side])}
        passed = table.roll(side, "surprise", "1d6", modifiers).total > surprise_on
        table.emit(Checked(side, "surprise", passed, "not surprised" if passed else "surprised"))
        return passed

    passed_by_side = table.run_concurrently(roll_side_surprise, list(members_by_side))
    if not any(passed_by_side.values()):
        table.emit(Remarked("Every side", "is surprised, so none loses a round"))
        return
    for side, members in members_by_side.items():
        if not passed_by_side[side]:
            for member in members:
                gain_condition(table, member.name, SURPRISED, "surprise roll")


def sort_by_initiative(
    table: Table[IBaseState], intentions: Mapping[str, InitiativeParameters]
) -> list[InitiativeParameters]:
    """Roll for each side, and then for each actor in `intentions`. Tied sides are merged."""
    if not intentions:
        return []
    state = table.state
    unsurprised = (c for c in state.get_active_combatants() if SURPRISED not in c.conditions)
    sides = list(group_by_side(unsurprised))
    side_totals = table.run_concurrently(_roll_side_initiative, sides if len(sides) > 1 else ())

    def roll_sort_key(table: Table[IBaseState], who: str) -> tuple[int, int, int, int]:
        combatant, intention = state[who], intentions[who]
        dexterity = combatant.sheet.dexterity or _DEFAULT_DEXTERITY
        bonus = intention.initiative_bonus
        modifiers = {"dexterity": get_ability_modifier(dexterity), "situation": bonus}
        total = table.roll(who, "initiative", "1d6", modifiers).total
        return -side_totals.get(combatant.side, 0), -total, intention.get_phase(state), -dexterity

    sort_keys = table.run_concurrently(roll_sort_key, list(intentions))
    order = sorted(intentions, key=sort_keys.__getitem__)
    table.emit(OrderSet(tuple(order)))
    return [intentions[who] for who in order]


def group_by_side(combatants: Iterable[IBaseCombatant]) -> dict[str, list[IBaseCombatant]]:
    members_by_side: dict[str, list[IBaseCombatant]] = {}
    for combatant in combatants:
        members_by_side.setdefault(combatant.side, []).append(combatant)
    return members_by_side


def _roll_side_initiative(table: Table[IBaseState], side: str) -> int:
    return table.roll(side, "side initiative", "1d6").total
