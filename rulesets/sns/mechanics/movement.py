"""Planning and walking a route, one segment at a time."""

from ...parts.battlefield import Move, Route, create_route
from ...parts.grid_search import Path
from ...parts.pathfinding import ProvokedFoes, truncate_path
from ...parts.route_planning import plan_route
from ...table import Table
from ..events import DiagonalsCounted
from ..state import SnSState


def plan_movement(
    state: SnSState, move: Move, budget: int, reach: int, provoked_foes: ProvokedFoes | None = None
) -> Route:
    """Allies are impassable too, since a segment is often too short to get past one."""
    return plan_route(
        state,
        move,
        budget,
        reach,
        odd_diagonal=state.odd_diagonal.get(move.actor, False),
        past_allies=False,
        provoked_foes=provoked_foes,
    )


def truncate_to_segment(path: Path, budget: int) -> Route:
    """Keep at least one step, or a slow combatant could never enter difficult ground."""
    return create_route(truncate_path(path, budget) or path[:1])


def record_diagonal_parity(table: Table[SnSState], who: str, route: Route) -> None:
    if route.path and route.path[-1].odd_diagonal != table.state.odd_diagonal.get(who, False):
        table.emit(DiagonalsCounted(who, route.path[-1].odd_diagonal))
