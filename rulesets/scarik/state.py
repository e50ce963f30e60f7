"""The state that lasts for one fight, its queries and its reducers."""

from msgspec.structs import replace

from ...events.vocabulary import Checked, Event, Healed
from ..reducers import Reducer
from ..state import Combatant, State
from .conditions import INSPIRED, PRONE, UNHORSED
from .data import Weapon, index_mounts, index_weapons
from .events import DamageDiceCounted, Disengaged, Engaged, Inspired, Placed
from .sheet import VALOROUS, Settings, Sheet, get_unconscious_threshold

INSPIRATION_BONUS = 10


class ScarikCombatant(Combatant[Sheet], frozen=True):
    """`position` is None until the combatant moves from the `distance` of their stat block."""

    position: int | None = None
    engaged: tuple[str, ...] = ()
    inspiration: Inspired | None = None
    near_death_checked: bool = False


type ScarikState = State[ScarikCombatant, Settings]


def is_mounted(combatant: ScarikCombatant) -> bool:
    conditions = combatant.conditions
    return bool(combatant.sheet.mount) and UNHORSED not in conditions and PRONE not in conditions


def is_near_death(combatant: ScarikCombatant) -> bool:
    """Return whether hit points are below 150% of the unconscious threshold."""
    return 2 * combatant.hp < 3 * get_unconscious_threshold(combatant.sheet)


def get_mount_dice(state: ScarikState, combatant: ScarikCombatant) -> int:
    """Return the mount's damage dice, or 0 on foot."""
    mount = combatant.sheet.mount
    return index_mounts(state.settings.mount)[mount].dice if mount and is_mounted(combatant) else 0


def get_weapon(state: ScarikState, name: str) -> Weapon:
    return index_weapons(state.settings.weapon)[name]


def get_inspiration_bonus(combatant: ScarikCombatant) -> int:
    if INSPIRED not in combatant.conditions:
        return 0
    return combatant.inspiration.bonus if combatant.inspiration else INSPIRATION_BONUS


def get_position(combatant: ScarikCombatant) -> int:
    return combatant.sheet.distance if combatant.position is None else combatant.position


def measure_yards(first: ScarikCombatant, second: ScarikCombatant) -> int:
    return abs(get_position(first) - get_position(second))


def list_engaged_foes(state: ScarikState, combatant: ScarikCombatant) -> list[str]:
    """Return the engaged foes who are still active and within reach."""
    foes = (state[name] for name in combatant.engaged)
    return [foe.name for foe in foes if not foe.defeated and not measure_yards(combatant, foe)]


def _apply_engaged(state: ScarikState, event: Engaged) -> ScarikState:
    combatant, foe = state.combatants[event.who], state.combatants[event.foe]
    state = state.with_combatant(replace(combatant, engaged=(*combatant.engaged, event.foe)))
    return state.with_combatant(replace(foe, engaged=(*foe.engaged, event.who)))


def _apply_disengaged(state: ScarikState, event: Disengaged) -> ScarikState:
    for foe_name in state[event.who].engaged:
        remaining_names = tuple(name for name in state[foe_name].engaged if name != event.who)
        state = state.changing(foe_name, engaged=remaining_names)
    return state.changing(event.who, engaged=())


def _record_near_death_check(state: ScarikState, event: Checked) -> ScarikState:
    if event.purpose != VALOROUS or event.who not in state.combatants:
        return state
    return state.changing(event.who, near_death_checked=is_near_death(state[event.who]))


def _reset_near_death_check(state: ScarikState, event: Healed) -> ScarikState:
    target = state[event.target]
    if target.near_death_checked and not is_near_death(target):
        return state.changing(event.target, near_death_checked=False)
    return state


REDUCERS: dict[type[Event], Reducer[ScarikState] | None] = {
    Inspired: lambda state, event: state.changing(event.who, inspiration=event),
    Engaged: _apply_engaged,
    Disengaged: _apply_disengaged,
    Placed: lambda state, event: state.changing(event.who, position=event.place),
    DamageDiceCounted: None,
    # `near_death_checked` is derived from common events, so version 1 logs also yield it.
    Checked: _record_near_death_check,
    Healed: _reset_near_death_check,
}
