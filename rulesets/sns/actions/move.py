"""The move and stand actions."""

from contextlib import suppress

from ....common.errors import Refused
from ...actions import Intention, validate_actor_prone, validate_actor_standing
from ...outcomes import lose_condition
from ...parts.battlefield import Move, Route, truncate_at_hidden_foe, walk_route
from ...table import Table
from ..conditions import PRONE
from ..events import StoodUp
from ..mechanics.movement import plan_movement, record_diagonal_parity, truncate_to_segment
from ..state import NO_USAGE, WALK, SnSState

_MAX_STEP_FEET = 15


def validate_move(state: SnSState, move: Move) -> None:
    validate_actor_standing(state, move)
    if move.actor in state.charges:
        raise move.refusal("they have charged in this segment", "already_charged")
    _plan_walk(state, move)


def resolve_move(table: Table[SnSState], move: Move) -> None:
    """Move at a normal pace, with no bonus or penalty."""
    route = _plan_walk(table.state, move)
    walkable = truncate_at_hidden_foe(table.state, move.actor, route)
    walk_route(table, move.actor, route, WALK)
    record_diagonal_parity(table, move.actor, walkable)


def _plan_walk(state: SnSState, move: Move) -> Route:
    sheet, moved_feet = state[move.actor].sheet, state.get_usage(move.actor).feet
    if moved_feet >= sheet.move:
        reason = f"they move {sheet.move} feet a segment, and have none left"
        raise move.refusal(reason, "no_movement_left", limit=sheet.move)
    reach = sheet.weapons[0].reach
    try:
        return plan_movement(state, move, sheet.move - moved_feet, reach)
    except Refused:
        # The first step of a segment is allowed whatever it costs.
        if not moved_feet and move.feet is None:
            with suppress(Refused):
                path = plan_movement(state, move, _MAX_STEP_FEET, reach).path
                if move.to in (None, path[0].square):
                    return truncate_to_segment(path, 0)
        raise


def validate_stand(state: SnSState, stand: Intention) -> None:
    validate_actor_prone(state, stand)
    if state.get_usage(stand.actor) != NO_USAGE or stand.actor in state.charges:
        reason = "it takes a whole segment, and they have acted in this one"
        raise stand.refusal(reason, "already_acted")


def resolve_stand(table: Table[SnSState], stand: Intention) -> None:
    """Get up from prone, which takes the whole segment."""
    table.emit(StoodUp(stand.actor))
    lose_condition(table, stand.actor, PRONE, "stood up")
