"""The requirements of a technique or reaction: skill, costs and checks."""

from typing import Any, NamedTuple

from ....events.vocabulary import Checked
from ...outcomes import change_stat, filter_nonzero_modifiers
from ...table import Table, stage
from ..sheet import Check, Move, Sheet, SpherusState, Technique, get_skill_level


class UnmetRequirement(NamedTuple):
    reason: str
    code: str
    parameters: dict[str, Any]


def find_unmet_requirement(sheet: Sheet, move: Move) -> UnmetRequirement | None:
    if (level := get_skill_level(sheet, move.skill)) < move.needs:
        reason = f"it needs {move.skill} {move.needs}, and they have {level}"
        parameters = {"skill": move.skill, "required": move.needs, "actual": level}
        return UnmetRequirement(reason, "insufficient_skill", parameters)
    if (psi := sheet.psi or 0) < move.psi:
        reason = f"it costs {move.psi} psipoints, and they have {psi}"
        return UnmetRequirement(reason, "insufficient_psi", {"required": move.psi, "actual": psi})
    if isinstance(move, Technique) and move.ammunition:
        required, remaining = _count_shots(move), sheet.ammunition.get(move.ammunition, 0)
        if remaining < required:
            reason = f"it takes {required} of their {move.ammunition}, and they have {remaining}"
            parameters = {"ammunition": move.ammunition, "required": required, "actual": remaining}
            return UnmetRequirement(reason, "no_ammunition", parameters)
    return None


def attempt_move(table: Table[SpherusState], who: str, move: Move, check_bonus: int) -> bool:
    """Pay the cost of `move`, roll its checks until one fails, and return whether all passed."""
    sheet = table.state[who].sheet
    if move.psi:
        change_stat(table, who, "psi", (sheet.psi or 0) - move.psi, move.name)
    if isinstance(move, Technique) and move.ammunition:
        remaining = sheet.ammunition[move.ammunition] - _count_shots(move)
        change_stat(table, who, f"ammunition.{move.ammunition}", remaining, move.name)
    return all(_roll_check(table, who, move.name, check, check_bonus) for check in move.checks)


@stage
def _roll_check(
    table: Table[SpherusState], who: str, move_name: str, check: Check, bonus: int
) -> bool:
    terms = {check.stat: getattr(table.state[who].sheet, check.stat) * check.times}
    terms |= filter_nonzero_modifiers({move_name: check.plus, "situation": bonus})
    limit, purpose = sum(terms.values()), f"{check.stat} check"
    passed = table.roll(who, purpose, "1d100").total < limit
    verdict = f"passes, below {limit}" if passed else f"fails, not below {limit}"
    table.emit(Checked(who, purpose, passed, verdict, terms))
    return passed


def _count_shots(technique: Technique) -> int:
    return technique.shots or technique.attacks
