"""A charge in progress: its movement in each segment, and the attack at its end."""

from collections.abc import Callable

from ....common.errors import Refused
from ....events.vocabulary import Moved, Remarked, Square
from ...parts.battlefield import Move, get_terrain, is_in_reach, truncate_at_hidden_foe, walk_route
from ...table import Table, stage
from ..conditions import BACK_TURNED
from ..events import AttackSpent, ChargeBegun, ChargeEnded
from ..state import CHARGE, SnSState
from .attacks import execute_attack, find_attack_limit, get_attack_reach, get_charge_bonus
from .braces import (
    build_brace_lookup,
    is_in_brace_reach,
    list_braced_foes,
    measure_feet_to_brace,
    trigger_braces,
)
from .interruptions import end_charge
from .movement import plan_movement, record_diagonal_parity, truncate_to_segment

MAX_CHARGE_FEET = 1_000


class _ChargeMove(Move, frozen=True, kw_only=True):
    preposition = ""


def create_charge_move(declaration: ChargeBegun) -> Move:
    return _ChargeMove(
        actor=declaration.who, action=CHARGE, target=declaration.target, to=declaration.to
    )


def get_charge_reach(state: SnSState, declaration: ChargeBegun) -> int:
    return get_attack_reach(state[declaration.who].sheet, declaration.blow)


def advance_charge(table: Table[SnSState], who: str) -> None:
    """Resolve one segment of the charge of `who`, if it is still active."""
    if not (table.state.get_active_charge(who) and trigger_braces(table, who)):
        return
    declaration = table.state.charges[who].declaration
    if not table.state[who].sheet.charge:
        end_charge(table, who, "unable to charge")
    elif declaration.feet is not None:
        _advance_without_positions(table, who, declaration.feet)
    elif not _has_arrived(table.state, who):
        _advance_on_map(table, declaration)
    if table.state.get_active_charge(who) and _has_arrived(table.state, who):
        _complete_charge(table, declaration)
    complete_charges_at(table, who)


def complete_charges_at(table: Table[SnSState], target: str) -> None:
    """Resolve the attack of each charge at `target` that their movement has brought into reach."""
    for declaration in _list_arrived_charges(table.state, target):
        # An earlier attack may have pushed the target out of reach again.
        if _has_arrived(table.state, declaration.who) and trigger_braces(table, declaration.who):
            _complete_charge(table, declaration)


def _list_arrived_charges(state: SnSState, target: str) -> list[ChargeBegun]:
    return [
        charge.declaration
        for who, charge in state.charges.items()
        if charge.declaration.target == target and not charge.ended and _has_arrived(state, who)
    ]


def _get_segment_budget(state: SnSState, who: str) -> int:
    """Return the feet that `who` can still charge in this segment."""
    return max(0, state[who].sheet.charge - state.get_usage(who).feet)


def _advance_without_positions(table: Table[SnSState], who: str, total_feet: int) -> None:
    state = table.state
    remaining_feet = total_feet - state.charges[who].feet_since_declaration
    segment_feet = min(_get_segment_budget(state, who), remaining_feet)
    distances = [measure_feet_to_brace(state, who, *pair) for pair in list_braced_foes(state, who)]
    feet_before_brace = min([segment_feet, *filter(None, distances)])
    for feet in (feet_before_brace, segment_feet - feet_before_brace):
        if feet and table.state.get_active_charge(who):
            table.emit(Moved(who, CHARGE, feet))
            trigger_braces(table, who)


@stage
def _advance_on_map(table: Table[SnSState], declaration: ChargeBegun) -> None:
    who, state = declaration.who, table.state
    move, reach = create_charge_move(declaration), get_charge_reach(state, declaration)
    provoked_foes = build_brace_lookup(state, who)
    try:
        path = plan_movement(state, move, MAX_CHARGE_FEET, reach, provoked_foes).path
    except Refused:
        end_charge(table, who, "there is no way through")
        return

    def resolve_interruptions() -> bool:
        trigger_braces(table, who)
        complete_charges_at(table, who)
        return table.state.get_active_charge(who) is not None

    def find_interruption(leaving: Square, entering: Square) -> Callable[[], bool] | None:
        # A step into difficult ground needs its own event, since it adds only 5 feet of length.
        if not get_terrain(state).difficult_set.isdisjoint((leaving, entering)):
            return resolve_interruptions
        moved_state = table.state.changing(who, at=leaving)
        braced_foes = list_braced_foes(moved_state, who)
        meets_brace = any(is_in_brace_reach(moved_state, who, *pair) for pair in braced_foes)
        is_interrupted = meets_brace or _list_arrived_charges(moved_state, who)
        return resolve_interruptions if is_interrupted else None

    budget = _get_segment_budget(state, who)
    if state.get_usage(who).feet and path[0].feet > budget:
        return
    route = truncate_to_segment(path, budget)
    walkable = truncate_at_hidden_foe(state, who, route)
    walk_route(table, who, route, CHARGE, find_interruption)
    if trigger_braces(table, who):
        record_diagonal_parity(table, who, walkable)
        if walkable is not route:
            end_charge(table, who, "the way is blocked")


def _has_arrived(state: SnSState, who: str) -> bool:
    declaration = state.charges[who].declaration
    if declaration.feet is not None:
        return state.charges[who].feet_since_declaration >= declaration.feet
    if declaration.target:
        return is_in_reach(state, who, declaration.target, get_charge_reach(state, declaration))
    return state[who].at == declaration.to


def _complete_charge(table: Table[SnSState], declaration: ChargeBegun) -> None:
    who, target, state = declaration.who, declaration.target, table.state
    if target is None:
        end_charge(table, who, "arrived")
        return
    is_free = declaration.back or BACK_TURNED in state[target].conditions
    if not is_free and find_attack_limit(state, who):
        end_charge(table, who, "arrived with no attack left")
        return
    feet = state.charges[who].feet
    table.emit(ChargeEnded(who, feet, "arrived", struck=True))
    if is_free:
        table.emit(Remarked(who, f"has a free attack at {target}'s back"))
    else:
        table.emit(AttackSpent(who))
    execute_attack(table, who, target, CHARGE, declaration.blow, get_charge_bonus(feet))
