"""The `heal` and `rest` actions, and the healing that can replace a declared action."""

from collections.abc import Callable
from typing import Annotated

from ....events.dice import parse
from ...actions import DiceText, Intention, Who, about
from ...outcomes import change_stat
from ...table import Table
from ..mechanics.engagement import validate_not_engaged
from ..mechanics.initiative import InitiativeParameters
from ..mechanics.wounds import apply_capped_healing, apply_daily_healing, find_healing_violation
from ..sheet import list_known_spells
from ..state import IBaseState
from .cast import CastParameters

_STATS_AFTER_REST: dict[str, object] = {
    "healed_today": False,
    "healed_since_rest": 0,
    "spells_used": {},
}


class HealParameters(InitiativeParameters, frozen=True, kw_only=True):
    target: Annotated[Who | None, about("if not the actor")] = None
    dice: Annotated[DiceText | None, about("for a potion or the like, if not the setting")] = None
    bonus: Annotated[int, about("added to the healing")] = 0


class RestParameters(Intention, frozen=True, kw_only=True):
    dice: Annotated[DiceText | None, about("hit points that the rest itself restores")] = None
    bonus: Annotated[int, about("added to that healing")] = 0


def validate_heal(state: IBaseState, heal: HealParameters) -> None:
    validate_not_engaged(state, heal, "nobody can tend wounds in melee")
    if violation := find_healing_violation(state[heal.target or heal.actor], is_spell=False):
        raise heal.refusal(*violation)


def resolve_heal(table: Table[IBaseState], heal: HealParameters) -> None:
    """Give someone their healing for the day."""
    dice = heal.dice or table.state.settings.healing
    rolled = table.roll(heal.actor, "healing", dice, {"situation": heal.bonus}).total
    apply_daily_healing(table, heal.actor, heal.target or heal.actor, heal.action, rolled)


def validate_rest(state: IBaseState, rest: RestParameters) -> None:
    if state.in_progress:
        raise rest.refusal("the fight is still in progress", "fight_in_progress")


def resolve_rest(table: Table[IBaseState], rest: RestParameters) -> None:
    """Start a new day, between fights: spells and healing are renewed."""
    who = rest.actor
    for stat, value in _STATS_AFTER_REST.items():
        change_stat(table, who, stat, value, "a new day")
    if (rest.dice or rest.bonus) and table.state[who].hp < table.state[who].max_hp:
        rolled = table.roll(who, "healing", rest.dice or "0", {"situation": rest.bonus}).total
        apply_capped_healing(table, who, who, rest.action, rolled)


def list_rescue_options(
    state: IBaseState, who: str, target: str, is_allowed: Callable[[IBaseState, Intention], bool]
) -> dict[str, Intention]:
    """Return, by option name, the legal actions of `who` that could heal `target` to 1 hp."""
    healer, settings = state[who], state.settings
    if healer.side != state[target].side:
        return {}
    candidates: list[tuple[str, str, Intention]] = [
        (
            spell.name,
            dice,
            CastParameters(actor=who, action="cast", target=target, spell=spell.name),
        )
        for spell in list_known_spells(settings, healer.sheet)
        if (dice := spell.healing) and (state.over or who not in state.hit_this_round)
    ]
    heal = HealParameters(actor=who, action="heal", target=target)
    return {
        name: intention
        for name, dice, intention in (*candidates, ("heal", settings.healing, heal))
        if state[target].hp + parse(dice).tree.compute_bounds()[1] >= 1
        and is_allowed(state, intention)
    }
