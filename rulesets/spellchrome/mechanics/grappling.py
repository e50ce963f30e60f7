"""Grapple checks, and the options of the combatant who wins one."""

from typing import Annotated

from ....events.vocabulary import Checked, Modifiers, Obstructed, Remarked
from ...actions import Intention, Slug, about
from ...outcomes import gain_condition, lose_condition
from ...parts.battlefield import is_in_reach, remove_hidden_foes, walk_route
from ...parts.straight_moves import plan_shifts
from ...table import stage
from ..conditions import GRAPPLING, PINNED
from ..events import GrappleChanged
from ..sheet import UNARMED, Weapon
from ..state import SpellchromeState, SpellchromeTable
from .action_economy import update_turn_budget
from .attack_rolls import AttackContext, roll_damage
from .checks import get_skill_modifiers, offer_skill_point
from .condition_changes import dismount_rider, leave_grapple
from .equipment import select_weapon
from .manoeuvres import (
    DECISIVE_MARGIN,
    TouchManoeuvreParameters,
    get_strength_check_modifiers,
    record_opposed_result,
    roll_opposed_check,
)
from .modifiers import get_damage_modifiers, get_defensive_penalty

DAMAGE, PIN, PIN_AND_DAMAGE = "damage", "pin", "pin-and-damage"
MOVE, HOLD, BREAK_AWAY = "move", "hold", "break-away"
HELP_MODIFIER = "help"
DRAG_FEET = 10


class GrappleParameters(TouchManoeuvreParameters, frozen=True, kw_only=True):
    is_allowed_in_grapple = True

    weapon: Annotated[
        Slug | None, about("one that the game master allows on a win, or unarmed")
    ] = None
    defender_weapon: Annotated[Slug | None, about("the same for the target")] = None
    damage_bonus: Annotated[int, about("added to the actor's damage")] = 0


def get_grapple_modifiers(
    state: SpellchromeState, who: str, *, uses_escape_artist: bool
) -> Modifiers:
    combatant = state[who]
    sheet = combatant.sheet
    if uses_escape_artist:
        modifiers = get_skill_modifiers(sheet, "escape-artist")
    else:
        helpers = state.get_grapple_helpers(who)
        modifiers = {
            "base attack": sheet.melee_attack,
            **get_strength_check_modifiers(sheet),
            "equipment": sheet.grapple_bonus,
            **get_defensive_penalty(combatant),
            HELP_MODIFIER: sum(helper.sheet.strength_modifier for helper in helpers),
        }
    return modifiers | {"pinned": -10 * (PINNED in combatant.conditions)}


def select_grapple_weapons(
    state: SpellchromeState, intention: Intention, who: str, allowed_name: str | None
) -> list[Weapon]:
    """Return the weapons that `who` may use on a win: `allowed_name`, or else the small ones."""
    if allowed_name == UNARMED:
        return []
    weapons = state[who].melee_weapons
    if allowed_name is None:
        return [weapon for weapon in weapons if weapon.small]
    return [select_weapon(intention, allowed_name, weapons, f"ready for {who} to use in melee")]


def enter_grapple(table: SpellchromeTable, event: GrappleChanged) -> None:
    dismount_rider(table, event.who, "grapple")
    table.emit(event)
    gain_condition(table, event.who, GRAPPLING, "grapple")


def is_adjacent_to_any(state: SpellchromeState, who: str, *grapplers: str) -> bool:
    return any(is_in_reach(state, who, grappler) for grappler in grapplers)


@stage
def resolve_grapple_check(
    table: SpellchromeTable, grapple: GrappleParameters, escape_artist: str | None
) -> None:
    """Resolve one check and its outcome. `escape_artist` is whoever rolls that skill, or None."""
    who, target = grapple.actor, grapple.target
    margin = _roll_until_untied(table, grapple, escape_artist)
    record_opposed_result(table, who, "grapple", margin, is_win=margin > 0)
    winner, loser = (who, target) if margin > 0 else (target, who)
    if margin < 0:
        update_turn_budget(table, who, actions=0, forfeited=True)
        table.emit(Remarked(who, "loses the rest of the turn"))
    if winner == escape_artist or table.state[winner].is_helpless:
        leave_grapple(table, winner, "slips free")
    else:
        lose_condition(table, winner, PINNED, "wins the check")
        _resolve_winner_option(table, grapple, winner, loser, abs(margin))


@stage
def _roll_until_untied(
    table: SpellchromeTable, grapple: GrappleParameters, escape_artist: str | None
) -> int:
    while not (margin := _roll_margin(table, grapple, escape_artist)):
        table.emit(Checked(grapple.actor, "grapple", False, "ties, so both roll again"))
    return margin


@stage
def _roll_margin(
    table: SpellchromeTable, grapple: GrappleParameters, escape_artist: str | None
) -> int:
    who, target = grapple.actor, grapple.target
    modifiers = [
        get_grapple_modifiers(table.state, name, uses_escape_artist=name == escape_artist)
        for name in (who, target)
    ]
    actor_total, target_total = roll_opposed_check(table, grapple, "grapple", *modifiers)
    if escape_artist == who:
        thresholds = [target_total, target_total + 1]
        actor_total = offer_skill_point(table, who, actor_total, thresholds)
    elif escape_artist == target:
        thresholds = [actor_total, actor_total + 1]
        target_total = offer_skill_point(table, target, target_total, thresholds)
    return actor_total - target_total


def _resolve_winner_option(
    table: SpellchromeTable, grapple: GrappleParameters, winner: str, loser: str, margin: int
) -> None:
    state, is_actor = table.state, winner == grapple.actor
    is_pinned = PINNED in state[loser].conditions
    allowed_name = grapple.weapon if is_actor else grapple.defender_weapon
    weapons = select_grapple_weapons(state, grapple, winner, allowed_name)
    weapons_by_option = {f"use {weapon.name}": weapon for weapon in weapons}
    # The directions ignore hidden foes, so that a missing option cannot locate one.
    known_state = remove_hidden_foes(state, winner, loser)
    directions = [] if is_pinned else list(plan_shifts(known_state, (winner, loser), DRAG_FEET))
    pin_options = [PIN, PIN_AND_DAMAGE] if margin >= DECISIVE_MARGIN and not is_pinned else []
    move_options = [MOVE] if directions else []
    options = [*weapons_by_option, DAMAGE, *pin_options, *move_options, HOLD, BREAK_AWAY]
    option = table.choose(winner, "grapple won", options)
    if option == BREAK_AWAY:
        leave_grapple(table, winner, "breaks away")
        return
    if not state[winner].opponent:
        enter_grapple(table, GrappleChanged(winner, loser))
        enter_grapple(table, GrappleChanged(loser, winner))
    if option in pin_options:
        gain_condition(table, loser, PINNED, grapple.action)
    if option == PIN_AND_DAMAGE:
        option = table.choose(winner, "damage with", [*weapons_by_option, DAMAGE])
    context = AttackContext(winner, loser, grapple.action)
    modifiers = {"situation": grapple.damage_bonus if is_actor else 0}
    if option == DAMAGE:
        roll_damage(table, context, "1d4", modifiers, halve_reduction=True)
    elif option == MOVE:
        _drag_grapplers(table, context, table.choose(winner, "direction", directions))
    elif weapon := weapons_by_option.get(option):
        modifiers = get_damage_modifiers(state[winner], weapon) | modifiers
        roll_damage(table, context, weapon.damage or "0", modifiers)


def _drag_grapplers(table: SpellchromeTable, context: AttackContext, direction: str) -> None:
    grapplers = (context.source, context.target)
    if not (routes := plan_shifts(table.state, grapplers, DRAG_FEET).get(direction)):
        table.emit(Obstructed(context.source))
        return
    for name, route in routes.items():
        walk_route(table, name, route, context.action)
    for helper in table.state.get_grapple_helpers(*grapplers):
        if not is_adjacent_to_any(table.state, helper.name, *grapplers):
            leave_grapple(table, helper.name, "left behind")
