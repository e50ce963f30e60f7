"""Moving, withdrawing, the 5-foot step, standing up and lying down."""

from typing import Annotated

from ...actions import Who, about, validate_actor_prone, validate_actor_standing
from ...outcomes import lose_condition
from ...parts.battlefield import Move, Route, walk_route
from ...parts.geometry import SQUARE_FEET, list_squares_in_reach
from ...parts.route_planning import plan_retreat, plan_route, shorten_route
from ..conditions import PINNED, PRONE, TOTAL_DEFENCE
from ..mechanics.action_economy import ActionCost, ActionParameters, update_turn_budget
from ..mechanics.checks import roll_skill_test
from ..mechanics.condition_changes import knock_prone
from ..mechanics.movement import (
    direct_mount,
    follow_route,
    validate_mount_movement,
    validate_no_step_taken,
)
from ..mechanics.opportunity import (
    Threats,
    build_provoked_foes,
    list_engaging_foes,
    provoke_foes,
    validate_threats,
)
from ..state import SpellchromeState, SpellchromeTable

_BULL_RUSH = "bull-rush"


class MoveParameters(Move, ActionParameters, frozen=True, kw_only=True):
    default_cost = "move"

    threats: Threats = ()
    spur: Annotated[bool, about("try a Ride or Drive check to go further", player=True)] = False
    bonus: Annotated[int, about("added to Ride and Drive checks")] = 0


class WithdrawParameters(MoveParameters, frozen=True, kw_only=True):
    preposition = "from"

    target: Annotated[Who | None, about("go away from them; else from all foes")] = None

    def get_cost(self, state: SpellchromeState) -> ActionCost:
        """Total defence leaves one move action, and allows a withdrawal with it."""
        return "move" if TOTAL_DEFENCE in state[self.actor].conditions else "full-round"


class StepParameters(Move, ActionParameters, frozen=True, kw_only=True):
    default_cost = "free"


class StandParameters(ActionParameters, frozen=True, kw_only=True):
    default_cost = "move"
    is_allowed_in_grapple = True

    threats: Threats = ()


class LieDownParameters(ActionParameters, frozen=True, kw_only=True):
    default_cost = "free"


def validate_move(state: SpellchromeState, move: MoveParameters) -> None:
    validate_no_step_taken(state, move)
    validate_threats(state, move, move.threats)
    if isinstance(move, WithdrawParameters):
        validate_actor_standing(state, move)
    if _BULL_RUSH in state.feet_moved and _get_unspurred_feet(state, move) < SQUARE_FEET:
        reason = "their bull rush has used all their movement this turn"
        raise move.refusal(reason, "no_movement_left")
    if move.spur and not state[move.actor].ridden_mount:
        raise move.refusal("only a mount or a vehicle can be spurred", "not_mounted")
    validate_mount_movement(state, move, _plan_move(state, move))


def resolve_move(table: SpellchromeTable, move: MoveParameters) -> None:
    """Walk, crawl, ride or drive up to one's speed (a move action)."""
    state, who = table.state, move.actor
    route, unspurred_feet = _plan_move(state, move), _get_unspurred_feet(state, move)
    if not direct_mount(table, who, move.bonus):
        return
    if (mount := state[who].ridden_mount) and route.feet > unspurred_feet:
        dc = state.settings.spur_dc
        if not roll_skill_test(table, who, mount.skill, purpose="spur", dc=dc, bonus=move.bonus):
            route = shorten_route(state, who, route, unspurred_feet)
    is_withdrawal = isinstance(move, WithdrawParameters)
    follow_route(table, move, route, move.threats, is_withdrawal=is_withdrawal)


def _plan_move(state: SpellchromeState, move: MoveParameters) -> Route:
    max_feet = _get_unspurred_feet(state, move)
    if move.spur:
        max_feet += max_feet * state.settings.spur_percent // 100
    is_withdrawal = isinstance(move, WithdrawParameters)
    odd_diagonal = state.turn_budget.odd_diagonal
    provoked_foes = build_provoked_foes(state, move.actor, is_withdrawal=is_withdrawal)
    if is_withdrawal:
        return plan_retreat(
            state, move, max_feet, odd_diagonal=odd_diagonal, provoked_foes=provoked_foes
        )
    reach = state[move.actor].melee_reach
    return plan_route(
        state, move, max_feet, reach, odd_diagonal=odd_diagonal, provoked_foes=provoked_foes
    )


def _get_unspurred_feet(state: SpellchromeState, move: MoveParameters) -> int:
    """Return the limit of `move`. A bull rush in the same turn counts against it."""
    limit = state[move.actor].current_speed * (2 if move.get_cost(state) == "full-round" else 1)
    return limit - state.feet_moved.get(_BULL_RUSH, 0)


def list_step_options(state: SpellchromeState, who: str) -> dict[str, list[list[int]]]:
    origin = state[who].at
    squares = list_squares_in_reach(origin, SQUARE_FEET) if origin else ()
    return {"to": [list(square) for square in squares]}


def validate_step(state: SpellchromeState, step: StepParameters) -> None:
    plan_step(state, step)


def resolve_step(table: SpellchromeTable, step: StepParameters) -> None:
    """A free 5-foot step that provokes nothing, in a turn with no other movement."""
    route = plan_step(table.state, step)
    update_turn_budget(table, step.actor, stepped=True)
    walk_route(table, step.actor, route, "5-foot step")


def plan_step(state: SpellchromeState, step: StepParameters) -> Route:
    """Return the route of a 5-foot step, or raise `Refused`."""
    actor = state[step.actor]
    validate_no_step_taken(state, step)
    if mount := actor.ridden_mount:
        raise step.refusal(f"directing the {mount.name} is a move action", "actor_mounted")
    if state.turn_budget.moves:
        raise step.refusal("they have already moved this turn", "already_moved")
    if PRONE in actor.conditions:
        raise step.refusal("they are prone, so 5 feet is a move action", "actor_prone")
    if actor.current_speed <= SQUARE_FEET:
        reason = f"it needs a speed above 5 feet, and theirs is {actor.current_speed}"
        raise step.refusal(reason, "actor_too_slow", speed=actor.current_speed)
    return plan_route(state, step, SQUARE_FEET, actor.melee_reach)


def validate_stand(state: SpellchromeState, stand: StandParameters) -> None:
    validate_actor_prone(state, stand)
    if PINNED in state[stand.actor].conditions:
        raise stand.refusal("they are pinned", "actor_pinned")
    validate_threats(state, stand, stand.threats)


def resolve_stand(table: SpellchromeTable, stand: StandParameters) -> None:
    """Get up from prone, which provokes (a move action)."""
    foes = list_engaging_foes(table.state, stand.actor, stand.threats)
    if provoke_foes(table, stand.actor, foes):
        lose_condition(table, stand.actor, PRONE, "stands up")


def validate_lie_down(state: SpellchromeState, lie_down: LieDownParameters) -> None:
    if PRONE in state[lie_down.actor].conditions:
        raise lie_down.refusal("they are already prone", "actor_prone")


def resolve_lie_down(table: SpellchromeTable, lie_down: LieDownParameters) -> None:
    """Drop prone (free)."""
    knock_prone(table, lie_down.actor, "lies down")
