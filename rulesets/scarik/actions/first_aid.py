"""The `first-aid` action: one attempt for each wound."""

from typing import Annotated

from ....common.name_matching import format_list
from ...actions import Intention, Positive, Who, about
from ...outcomes import change_stat, gain_condition, restore_hit_points
from ...table import Table
from ..conditions import DEAD, FLED, SURRENDERED
from ..mechanics.morale import check_surrender_triggers
from ..mechanics.movement import create_distance_error, validate_not_engaged
from ..mechanics.rolls import itemize_skill, roll_check
from ..mechanics.wounds import end_low_hp_conditions, inflict_aggravation
from ..sheet import FIRST_AID
from ..state import ScarikState, measure_yards


class FirstAidParameters(Intention, frozen=True, kw_only=True):
    target: Who
    wound: Annotated[Positive | None, about("its size; default: the largest", player=True)] = None
    bonus: Annotated[int, about("added to the skill")] = 0
    healing_bonus: Annotated[int, about("added to the hit points healed")] = 0
    damage_bonus: Annotated[int, about("added to the damage of a fumble")] = 0


def list_wound_options(state: ScarikState, who: str) -> dict[str, list[int]]:
    sizes = {size for target in state.combatants.values() for size in target.sheet.wounds}
    return {"wound": sorted(filter(None, sizes), reverse=True)}


def validate_first_aid(state: ScarikState, aid: FirstAidParameters) -> None:
    healer, target = state[aid.actor], state[aid.target]
    if FIRST_AID not in healer.sheet.skills:
        raise aid.refusal(f"they have no {FIRST_AID} skill", "insufficient_skill", skill=FIRST_AID)
    if DEAD in target.conditions:
        raise aid.refusal(f"{aid.target} is dead", "target_dead")
    if FLED in target.conditions:
        raise aid.refusal(f"{aid.target} has fled", "target_defeated")
    if not (wounds := target.sheet.wounds):
        reason = "no untreated wound is left, and aggravation cannot be treated"
        raise aid.refusal(reason, "no_untreated_wound")
    if aid.wound is not None and aid.wound not in wounds:
        sizes = format_list([str(size) for size in wounds], "or")
        reason = f"no untreated wound has the size {aid.wound}; choose {sizes}"
        raise aid.refusal(reason, "unknown_wound", wound=aid.wound)
    if state.in_progress:
        validate_not_engaged(state, aid)
        if yards := measure_yards(healer, target):
            raise create_distance_error(aid, aid.target, yards, 0)


def resolve_first_aid(table: Table[ScarikState], aid: FirstAidParameters) -> None:
    """Treat one wound, once: it heals 1d3, or 1d3+3 on a critical, and a fumble costs 1d3."""
    healer, target = table.state[aid.actor], table.state[aid.target]
    modifiers = itemize_skill(healer, FIRST_AID, healer.sheet.skills[FIRST_AID])
    result = roll_check(table, aid.actor, FIRST_AID, modifiers | {"situation": aid.bonus})
    wounds = list(target.sheet.wounds)
    wounds.remove(wound_size := aid.wound or max(wounds))
    change_stat(table, aid.target, "wounds", tuple(wounds), aid.action)
    if result.score:
        bonuses = {"critical": 3 * (result.grade == "critical"), "situation": aid.healing_bonus}
        healing = max(0, table.roll(aid.actor, "healing", "1d3", bonuses).total)
        max_healing = min(wound_size, target.max_hp - target.hp - target.sheet.aggravation)
        # `heal_combatant` would trim the other wounds, and recover a foe before they surrender.
        restore_hit_points(table, aid.actor, aid.target, aid.action, healing, at_most=max_healing)
        if target.defeated and table.state.over and target.side != healer.side:
            # Otherwise a foe who regains consciousness would resume the fight.
            gain_condition(table, aid.target, SURRENDERED, "taken prisoner")
        end_low_hp_conditions(table, aid.target)
    elif result.grade == "fumble":
        damage = table.roll(aid.actor, "botched first aid", "1d3", {"situation": aid.damage_bonus})
        inflict_aggravation(table, aid.actor, aid.target, aid.action, damage.total)
        if not table.state.over:
            check_surrender_triggers(table, target, aid.actor)
