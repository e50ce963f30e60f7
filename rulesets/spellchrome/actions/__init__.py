"""Every Spellchrome action, by the name that users type."""

from collections.abc import Mapping
from typing import Any

from ...actions import Action
from ..mechanics.action_economy import ActionParameters
from ..mechanics.equipment import list_melee_weapon_options
from ..mechanics.grappling import GrappleParameters
from ..mechanics.manoeuvres import TouchManoeuvreParameters
from ..state import SpellchromeState
from . import (
    attack,
    bull_rush,
    charge,
    disarm,
    equipment,
    grapple,
    mounts,
    movement,
    stances,
    trip,
)

ACTIONS: Mapping[str, Action[SpellchromeState, Any]] = {
    "attack": Action(
        attack.AttackParameters,
        attack.resolve_attack,
        attack.validate_attack,
        list_options=attack.list_attack_options,
    ),
    "full-attack": Action(
        attack.FullAttackParameters,
        attack.resolve_full_attack,
        attack.validate_attack,
        list_options=attack.list_attack_options,
    ),
    "charge": Action(
        charge.ChargeParameters,
        charge.resolve_charge,
        charge.validate_charge,
        list_options=list_melee_weapon_options,
    ),
    "bull-rush": Action(
        bull_rush.BullRushParameters,
        bull_rush.resolve_bull_rush,
        bull_rush.validate_bull_rush,
        list_options=bull_rush.list_bull_rush_options,
    ),
    "disarm": Action(
        disarm.DisarmParameters,
        disarm.resolve_disarm,
        disarm.validate_disarm,
        list_options=disarm.list_disarm_options,
    ),
    "trip": Action(TouchManoeuvreParameters, trip.resolve_trip, trip.validate_trip),
    "grapple": Action(
        GrappleParameters,
        grapple.resolve_grapple,
        grapple.validate_grapple,
        list_options=list_melee_weapon_options,
    ),
    "escape": Action(grapple.EscapeParameters, grapple.resolve_escape, grapple.validate_escape),
    "join-grapple": Action(
        grapple.JoinGrappleParameters,
        grapple.resolve_join_grapple,
        grapple.validate_join_grapple,
    ),
    "let-go": Action(grapple.LetGoParameters, grapple.resolve_let_go, grapple.validate_let_go),
    "defend-another": Action(
        stances.DefendAnotherParameters,
        stances.resolve_defend_another,
        stances.validate_defend_another,
    ),
    "total-defence": Action(
        ActionParameters, stances.resolve_total_defence, stances.validate_total_defence
    ),
    "tumble": Action(stances.TumbleParameters, stances.resolve_tumble, stances.validate_tumble),
    "move": Action(movement.MoveParameters, movement.resolve_move, movement.validate_move),
    "withdraw": Action(
        movement.WithdrawParameters,
        movement.resolve_move,
        movement.validate_move,
        help="Go twice one's speed, leaving the first square safely (a full round).",
    ),
    "step": Action(
        movement.StepParameters,
        movement.resolve_step,
        movement.validate_step,
        list_options=movement.list_step_options,
    ),
    "stand": Action(movement.StandParameters, movement.resolve_stand, movement.validate_stand),
    "lie-down": Action(
        movement.LieDownParameters, movement.resolve_lie_down, movement.validate_lie_down
    ),
    "draw": Action(
        equipment.EquipmentParameters,
        equipment.resolve_draw,
        equipment.validate_draw,
        list_options=equipment.list_stowed_options,
    ),
    "stow": Action(
        equipment.EquipmentParameters,
        equipment.resolve_stow,
        equipment.validate_held_weapon,
        list_options=equipment.list_held_options,
    ),
    "drop": Action(
        equipment.DropParameters,
        equipment.resolve_drop,
        equipment.validate_held_weapon,
        list_options=equipment.list_held_options,
    ),
    "pick-up": Action(
        equipment.PickUpParameters,
        equipment.resolve_pick_up,
        equipment.validate_pick_up,
        list_options=equipment.list_dropped_options,
    ),
    "mount": Action(mounts.MountParameters, mounts.resolve_mount, mounts.validate_mount),
    "dismount": Action(mounts.MountParameters, mounts.resolve_dismount, mounts.validate_dismount),
    "overrun": Action(mounts.OverrunParameters, mounts.resolve_overrun, mounts.validate_overrun),
    "mount-attack": Action(
        mounts.MountAttackParameters, mounts.resolve_mount_attack, mounts.validate_mount_attack
    ),
}
