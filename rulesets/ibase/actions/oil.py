"""The `oil` action: a missile that burns on two consecutive rounds."""

from functools import partial

from ...actions import check_opponent
from ...outcomes import change_stat, gain_condition, inflict_damage, lose_untimed_condition
from ...table import Table, stage
from ..conditions import BURNING, is_dead
from ..events import Ignited
from ..mechanics import saves
from ..mechanics.to_hit import ToHitParameters, roll_to_hit, validate_missile
from ..sheet import halve_amount
from ..state import IBaseState

OIL = "oil"


class OilParameters(ToHitParameters, frozen=True, kw_only=True):
    between: saves.Between = None
    save_bonus: saves.SaveBonus = 0
    between_bonus: saves.BetweenBonus = saves.DEFAULT_BETWEEN_BONUS
    between_save: saves.BetweenSave = True


def validate_oil(state: IBaseState, oil: OilParameters) -> None:
    check_opponent(state, oil, oil.target)
    saves.validate_between(oil, oil.target, oil.between)
    if not state[oil.actor].sheet.oil:
        raise oil.refusal("they have no flask of oil", "no_ammunition", ammunition=OIL)
    validate_missile(state, oil)


def resolve_oil(table: Table[IBaseState], oil: OilParameters) -> None:
    """Throw a flask of oil, which burns for 1d8 now and again next round."""
    actor = oil.actor
    change_stat(table, actor, OIL, table.state[actor].sheet.oil - 1, "thrown")
    if (target := roll_to_hit(table, oil, None, is_missile=True)) is None:
        return
    fires = [Ignited(target, actor)]
    if oil.between and target == oil.target:
        names = [name for name in (target, oil.between) if not is_dead(table.state[name])]
        roll_save = partial(saves.roll_save, bonus=oil.save_bonus, between_bonus=oil.between_bonus)
        saved_by_name = table.run_concurrently(roll_save, names if oil.between_save else ())
        fires = [Ignited(name, actor, half=True) for name in names if not saved_by_name.get(name)]
    if fires:
        rolled = _roll_fire_damage(table, actor, oil.damage_bonus)
        for fire in fires:
            _inflict_fire_damage(table, fire, rolled)
            if not is_dead(table.state[fire.who]):
                table.emit(fire)
                gain_condition(table, fire.who, BURNING, OIL)


def resolve_existing_fires(table: Table[IBaseState]) -> None:
    """Apply each second burn, and end `burning`. A ruling's `burning` counts as one flask."""
    for name, combatant in table.state.combatants.items():
        if BURNING in combatant.conditions:
            for fire in combatant.fires or (Ignited(name),):
                _apply_second_burn(table, fire)
            lose_untimed_condition(table, name, BURNING, "burnt out")


def resolve_new_fires(table: Table[IBaseState], previous_state: IBaseState) -> None:
    """Apply the second burn of each fire that was lit after `previous_state`."""
    for name, combatant in table.state.combatants.items():
        for fire in combatant.fires[len(previous_state[name].fires) :]:
            _apply_second_burn(table, fire)


@stage
def _apply_second_burn(table: Table[IBaseState], fire: Ignited) -> None:
    if fire.source not in table.state.combatants:
        fire = Ignited(fire.who, half=fire.half)
    if not is_dead(table.state[fire.who]):
        _inflict_fire_damage(table, fire, _roll_fire_damage(table, fire.source or fire.who, 0))


def _roll_fire_damage(table: Table[IBaseState], who: str, bonus: int) -> int:
    return max(1, table.roll(who, "oil damage", "1d8", {"situation": bonus}).total)


def _inflict_fire_damage(table: Table[IBaseState], fire: Ignited, rolled: int) -> None:
    changes = {"between two": halve_amount(rolled) - rolled} if fire.half else {}
    inflict_damage(table, fire.source, fire.who, OIL, rolled, changes)
