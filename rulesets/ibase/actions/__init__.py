"""The iBase actions, with one module for each action or family of actions."""

from typing import Any

from ...actions import Action
from ...parts.declared_rounds import HOLD, HOLD_ACTION
from ..mechanics.initiative import InitiativeParameters
from . import attack, cast, healing, movement, oil, turn

ACTIONS: dict[str, Action[Any]] = {
    "attack": Action(
        attack.AttackParameters,
        attack.resolve_attack,
        attack.validate_attack,
        list_options=attack.list_weapon_options,
    ),
    "throw": Action(
        attack.ThrowParameters,
        attack.resolve_throw,
        attack.validate_throw,
        list_options=attack.list_weapon_options,
    ),
    oil.OIL: Action(oil.OilParameters, oil.resolve_oil, oil.validate_oil),
    "cast": Action(
        cast.CastParameters,
        cast.resolve_cast,
        cast.validate_cast,
        afterwards=True,
        list_options=cast.list_spell_options,
    ),
    "turn": Action(turn.TurnParameters, turn.resolve_turning, turn.validate_turning),
    "heal": Action(
        healing.HealParameters, healing.resolve_heal, healing.validate_heal, afterwards=True
    ),
    "move": Action(movement.MoveParameters, movement.resolve_move, movement.validate_move),
    "withdraw": Action(
        movement.RetreatParameters, movement.resolve_withdraw, movement.validate_withdraw
    ),
    "flee": Action(movement.RetreatParameters, movement.resolve_flee, movement.validate_flee),
    "surrender": Action(movement.SurrenderParameters, movement.resolve_surrender),
    "pick-up": Action(InitiativeParameters, attack.resolve_pick_up, attack.validate_pick_up),
    HOLD: HOLD_ACTION,
    "rest": Action(
        healing.RestParameters, healing.resolve_rest, healing.validate_rest, afterwards=True
    ),
}
