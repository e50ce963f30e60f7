"""The `close` and `remount` actions."""

from ...actions import Intention, Who, check_opponent, validate_actor_standing
from ...outcomes import lose_condition
from ...table import Table
from ..conditions import UNHORSED
from ..mechanics.movement import approach_target, validate_not_engaged
from ..state import ScarikState, is_mounted, measure_yards


class CloseParameters(Intention, frozen=True, kw_only=True):
    target: Who


def validate_close(state: ScarikState, close: CloseParameters) -> None:
    if close.target == close.actor or state[close.target].side != state[close.actor].side:
        check_opponent(state, close, close.target)
    _validate_can_move(state, close)
    if not measure_yards(state[close.actor], state[close.target]):
        raise close.refusal(f"{close.target} is within reach already", "already_in_reach")


def resolve_close(table: Table[ScarikState], close: CloseParameters) -> None:
    """Ride or run towards someone, opposing nothing."""
    settings = table.state.settings
    if is_mounted(table.state[close.actor]):
        approach_target(table, close.actor, close.target, settings.ride, "riding")
    else:
        approach_target(table, close.actor, close.target, settings.run, "running")


def validate_remount(state: ScarikState, remount: Intention) -> None:
    rider = state[remount.actor]
    if rider.sheet.mount is None:
        raise remount.refusal("they have no mount", "no_mount")
    if is_mounted(rider):
        raise remount.refusal("they are mounted already", "actor_mounted")
    _validate_can_move(state, remount)


def resolve_remount(table: Table[ScarikState], remount: Intention) -> None:
    """Spend the round getting back into the saddle, opposing nothing."""
    lose_condition(table, remount.actor, UNHORSED, "remounting")


def _validate_can_move(state: ScarikState, intention: Intention) -> None:
    validate_actor_standing(state, intention, "rise")
    validate_not_engaged(state, intention)
