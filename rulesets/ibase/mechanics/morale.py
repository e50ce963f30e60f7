"""Morale: one roll for a side, compared with each member's score."""

from collections.abc import Sequence

from ....events.vocabulary import Checked
from ...outcomes import gain_condition, lose_condition
from ...table import Table
from ..conditions import FLEEING, SHAKEN, is_dead
from ..events import MoraleTested
from ..state import IBaseCombatant, IBaseState
from .initiative import group_by_side

_MAX_MORALE = 12
_MAX_CHECKS_PER_SIDE = 2


def resolve_morale(table: Table[IBaseState]) -> None:
    for side, members in group_by_side(table.state.combatants.values()).items():
        scores = {
            member.name: score
            for member in members
            if (score := member.sheet.morale or _MAX_MORALE) < _MAX_MORALE
            and not member.defeated
            and FLEEING not in member.conditions
        }
        if scores:
            _resolve_side_morale(table, side, members, scores)


def _resolve_side_morale(
    table: Table[IBaseState], side: str, members: Sequence[IBaseCombatant], scores: dict[str, int]
) -> None:
    # The members in `scores` have not fled, so they passed every earlier check.
    earlier_checks = [check for check in table.state.morale_checks if check.side == side]
    earlier_reasons = [reason for check in earlier_checks for reason in check.reasons]
    reasons = [reason for reason in _list_check_reasons(members) if reason not in earlier_reasons]
    shaken_names = [c.name for c in members if SHAKEN in c.conditions and c.name in scores]
    if (reasons or shaken_names) and len(earlier_checks) < _MAX_CHECKS_PER_SIDE:
        table.emit(MoraleTested(side, tuple(reasons or [SHAKEN])))
        total = table.roll(side, "morale", "2d6").total
        tested_names = scores if reasons else shaken_names
        failed_names = [name for name in tested_names if total > scores[name]]
        table.emit(Checked(side, "morale", not failed_names, "fails" if failed_names else "holds"))
        for name in failed_names:
            gain_condition(table, name, FLEEING, f"{total} is over morale {scores[name]}")
    for name in shaken_names:
        lose_condition(table, name, SHAKEN, "morale is settled")


def _list_check_reasons(members: Sequence[IBaseCombatant]) -> list[str]:
    defeated = [member for member in members if member.defeated]
    has_death, is_half_defeated = any(map(is_dead, defeated)), 2 * len(defeated) >= len(members)
    return ["first death"] * has_death + ["half down"] * is_half_defeated
