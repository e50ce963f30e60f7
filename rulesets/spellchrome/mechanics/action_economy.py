"""A turn's budget: a standard and a move action, two move actions, or one full-round action."""

from typing import Any, ClassVar, Literal

from msgspec.structs import replace

from ...actions import Intention
from ..conditions import DISABLED, HELPLESS
from ..events import TurnSpent
from ..state import SpellchromeState, SpellchromeTable

type ActionCost = Literal["free", "move", "standard", "full-round"]


class ActionParameters(Intention, frozen=True, kw_only=True):
    """The base of every Spellchrome intention. The ruleset validates and spends its cost."""

    default_cost: ClassVar[ActionCost] = "standard"
    is_allowed_in_grapple: ClassVar[bool] = False

    def get_cost(self, state: SpellchromeState) -> ActionCost:
        return self.default_cost


def validate_action_cost(state: SpellchromeState, intention: ActionParameters) -> None:
    """Refuse an action that the actor's conditions or remaining turn budget do not allow."""
    actor, budget, cost = state[intention.actor], state.turn_budget, intention.get_cost(state)
    if HELPLESS in actor.conditions:
        raise intention.refusal("they are helpless", "actor_helpless")
    if budget.forfeited:
        reason = "they have no action left: losing their grapple check ended the turn"
        raise intention.refusal(reason, "turn_forfeited")
    if actor.is_grappling and not intention.is_allowed_in_grapple:
        alternative = f"grapple {actor.opponent} or escape" if actor.opponent else "let go first"
        raise intention.refusal(f"they are grappling, and must {alternative}", "actor_grappling")
    if cost == "free":
        return
    if not budget.actions:
        raise intention.refusal("they have no action left this turn", "no_action_left")
    if DISABLED in actor.conditions and (cost == "full-round" or budget.actions < 2):
        reason = "they are disabled, and have one standard or move action a turn"
        raise intention.refusal(reason, "actor_disabled")
    if cost == "full-round" and budget.actions < 2:
        reason = "it takes a full round, and they have already acted"
        raise intention.refusal(reason, "full_round_required")
    if cost == "standard" and not budget.standard:
        reason = "they have used their standard action this turn"
        raise intention.refusal(reason, "standard_action_used")


def spend_action(table: SpellchromeTable, who: str, cost: ActionCost) -> None:
    budget = table.state.turn_budget
    if cost != "free":
        actions = 0 if cost == "full-round" else budget.actions - 1
        update_turn_budget(table, who, actions=actions, standard=budget.standard and cost == "move")


def update_turn_budget(table: SpellchromeTable, who: str, **changes: Any) -> None:
    table.emit(TurnSpent(who, replace(table.state.turn_budget, **changes)))
