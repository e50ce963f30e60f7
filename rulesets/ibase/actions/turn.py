"""The `turn` action: turning undead."""

from typing import Annotated

from ....events.vocabulary import Checked
from ...actions import WhoOrGroup, about
from ...outcomes import defeat_combatant
from ...parts.declared_rounds import list_known_foes
from ...table import Table
from ..conditions import DESTROYED, TURNED
from ..mechanics.creatures import is_undead, parse_hit_dice
from ..mechanics.initiative import SPELL_PHASE, InitiativeParameters
from ..state import IBaseCombatant, IBaseState

TURNING = "turning"
_THRESHOLDS = (7, 9, 11)
_AUTOMATIC_COLUMN_COUNT = 2


class TurnParameters(InitiativeParameters, frozen=True, kw_only=True):
    target: Annotated[WhoOrGroup | None, about("whom, if not all the undead foes")] = None
    bonus: Annotated[int, about("added to the turning roll")] = 0
    hit_dice_bonus: Annotated[int, about("added to the hit dice affected")] = 0

    def get_phase(self, state: IBaseState) -> int:
        return SPELL_PHASE


def list_turnable_foes(
    state: IBaseState, cleric: str, target: str | None = None
) -> list[tuple[int, IBaseCombatant]]:
    """Return `(offset, foe)`, weakest first. `offset` counts columns from the one that needs 7."""
    level = state[cleric].sheet.cleric_level
    # A hidden foe is affected by a player's side only if the game master names it as `target`.
    foes = state.get_foes(cleric) if target in state.combatants else list_known_foes(state, cleric)
    candidates = [
        (offset, foe)
        for foe in foes
        if is_undead(foe.sheet)
        and (target is None or foe.name in state.get_members(target))
        and (offset := _get_table_column(foe) - level) < len(_THRESHOLDS)
    ]
    return sorted(candidates, key=lambda candidate: (candidate[0], candidate[1].hp))


def validate_turning(state: IBaseState, turn: TurnParameters) -> None:
    if not (level := state[turn.actor].sheet.cleric_level):
        reason = "only a cleric turns undead, and they have no cleric_level"
        raise turn.refusal(reason, "not_a_cleric")
    if not list_turnable_foes(state, turn.actor, turn.target):
        reason = f"there is no undead foe there whom a level {level} cleric can turn"
        raise turn.refusal(reason, "no_valid_target", level=level)


def resolve_turning(table: Table[IBaseState], turn: TurnParameters) -> None:
    """Turn or destroy 2d6 hit dice of undead, weakest first."""
    cleric = turn.actor
    foes = list_turnable_foes(table.state, cleric, turn.target)
    if thresholds := [_THRESHOLDS[offset] for offset, _ in foes if offset >= 0]:
        total = table.roll(cleric, TURNING, "2d6", {"situation": turn.bonus}).total
        reached = [threshold for threshold in thresholds if total >= threshold]
        verdict = f"reaches {reached[-1]}" if reached else f"does not reach {thresholds[0]}"
        table.emit(Checked(cleric, TURNING, bool(reached), verdict))
        foes = [(offset, foe) for offset, foe in foes if offset < 0 or total >= _THRESHOLDS[offset]]
    remaining_hit_dice = 0
    if len(foes) > 1:
        modifiers = {"situation": turn.hit_dice_bonus}
        remaining_hit_dice = table.roll(cleric, "hit dice turned", "2d6", modifiers).total
    for index, (offset, foe) in enumerate(foes):
        remaining_hit_dice -= parse_hit_dice(foe.sheet)[0]
        if index and remaining_hit_dice < 0:
            break
        condition = DESTROYED if offset < -_AUTOMATIC_COLUMN_COUNT else TURNED
        defeat_combatant(table, foe.name, condition, TURNING, cleric)


def _get_table_column(undead: IBaseCombatant) -> int:
    """Return the 1-based index in the columns 1, 2, 2*, 3, 4 and so on."""
    hit_dice, has_special_power = parse_hit_dice(undead.sheet)
    return hit_dice + (hit_dice > 2 or (hit_dice == 2 and has_special_power))
