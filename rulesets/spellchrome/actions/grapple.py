"""Starting, continuing, escaping, joining and leaving a grapple."""

from typing import Annotated

from ...actions import Slug, Who, about
from ...parts.battlefield import validate_reach
from ...parts.geometry import SQUARE_FEET
from ..events import GrappleChanged
from ..mechanics.action_economy import ActionParameters, update_turn_budget
from ..mechanics.condition_changes import leave_grapple
from ..mechanics.grappling import (
    GrappleParameters,
    enter_grapple,
    get_grapple_modifiers,
    is_adjacent_to_any,
    resolve_grapple_check,
    select_grapple_weapons,
)
from ..mechanics.manoeuvres import resolve_opening_touch, validate_touch_manoeuvre
from ..mechanics.stances import apply_defensive_stance, validate_hostile_action
from ..state import SpellchromeState, SpellchromeTable


class EscapeParameters(ActionParameters, frozen=True, kw_only=True):
    preposition = "from"
    default_cost = "move"
    is_allowed_in_grapple = True

    target: Annotated[Who | None, about("their grapple opponent; it may be omitted")] = None
    bonus: Annotated[int, about("added to the Escape Artist check")] = 0
    defender_bonus: Annotated[int, about("added to the opponent's check")] = 0
    defender_weapon: Annotated[Slug | None, about("one allowed to the opponent on a win")] = None


class JoinGrappleParameters(ActionParameters, frozen=True, kw_only=True):
    target: Annotated[Who, about("the ally to help, or their opponent")]
    allow: Annotated[bool, about("the game master waives the grapple_helpers setting")] = False


class LetGoParameters(ActionParameters, frozen=True, kw_only=True):
    default_cost = "free"
    is_allowed_in_grapple = True


def validate_grapple(state: SpellchromeState, grapple: GrappleParameters) -> None:
    actor, target = state[grapple.actor], state[grapple.target]
    if actor.opponent == target.name:
        validate_hostile_action(state, grapple, target.name, defensively=grapple.defensively)
    else:
        validate_touch_manoeuvre(state, grapple)
        if actor.opponent:
            raise grapple.refusal(f"they are grappling {actor.opponent}", "actor_grappling")
        if actor.helping:
            reason = f"they are helping {actor.helping}, and must let go first"
            raise grapple.refusal(reason, "actor_grappling")
        if target.opponent or target.helping:
            reason = f"{target.name} is already in a grapple, which others can only join"
            raise grapple.refusal(reason, "target_grappling")
    select_grapple_weapons(state, grapple, actor.name, grapple.weapon)
    select_grapple_weapons(state, grapple, target.name, grapple.defender_weapon)


def resolve_grapple(table: SpellchromeTable, grapple: GrappleParameters) -> None:
    """Start a grapple with a touch attack, or continue one; the winner of the check chooses."""
    who, target = grapple.actor, grapple.target
    if table.state[who].opponent is None:
        if resolve_opening_touch(table, grapple):
            resolve_grapple_check(table, grapple, None)
        return
    apply_defensive_stance(table, grapple, grapple.defensively)
    resolve_grapple_check(table, grapple, target if _choose_escape_artist(table, target) else None)
    # A later check that ends with the actor breaking away costs only a move action.
    has_broken_away = not table.state[who].opponent and table.state.turn_budget.actions
    if has_broken_away and not table.state[target].defeated:
        update_turn_budget(table, who, standard=True)


def _choose_escape_artist(table: SpellchromeTable, who: str) -> bool:
    """Return whether `who` resists with Escape Artist.

    An untrained defender is asked only if Dexterity, with any skill point, is the higher bonus.
    """
    state, sheet = table.state, table.state[who].sheet
    grapple_bonus = sum(get_grapple_modifiers(state, who, uses_escape_artist=False).values())
    escape_bonus = sum(get_grapple_modifiers(state, who, uses_escape_artist=True).values())
    if sheet.skill_points:
        escape_bonus += state.settings.skill_point
    if "escape-artist" not in sheet.skills and escape_bonus <= grapple_bonus:
        return False
    return table.choose(who, "resist with", ("grapple", "escape-artist")) == "escape-artist"


def validate_escape(state: SpellchromeState, escape: EscapeParameters) -> None:
    opponent = _get_opponent(state, escape)
    if escape.target not in (None, opponent):
        raise escape.refusal(f"their grapple opponent is {opponent}", "target_not_grappling")
    select_grapple_weapons(state, escape, opponent, escape.defender_weapon)


def resolve_escape(table: SpellchromeTable, escape: EscapeParameters) -> None:
    """Escape Artist against a grapple check: a move action, or the whole turn if it fails."""
    grapple = GrappleParameters(
        actor=escape.actor,
        action="grapple",
        target=_get_opponent(table.state, escape),
        bonus=escape.bonus,
        defender_bonus=escape.defender_bonus,
        defender_weapon=escape.defender_weapon,
    )
    resolve_grapple_check(table, grapple, escape_artist=escape.actor)


def _get_opponent(state: SpellchromeState, escape: EscapeParameters) -> str:
    if opponent := state[escape.actor].opponent:
        return opponent
    raise escape.refusal("they have no grapple opponent", "not_grappling")


def validate_join_grapple(state: SpellchromeState, join: JoinGrappleParameters) -> None:
    ally, foe = _get_ally_and_foe(state, join)
    validate_hostile_action(state, join, foe)
    if not is_adjacent_to_any(state, join.actor, ally, foe):
        validate_reach(state, join, join.target, SQUARE_FEET)
    limit = state.settings.grapple_helpers
    if limit is not None and len(state.get_grapple_helpers(ally)) >= limit and not join.allow:
        reason = f"grapple_helpers lets only {limit} help {ally}, unless allow is set"
        raise join.refusal(reason, "limit_exceeded", limit=limit)


def resolve_join_grapple(table: SpellchromeTable, join: JoinGrappleParameters) -> None:
    """Add one's Strength modifier to an ally's grapple checks."""
    ally, _ = _get_ally_and_foe(table.state, join)
    enter_grapple(table, GrappleChanged(join.actor, helping=ally))


def _get_ally_and_foe(state: SpellchromeState, join: JoinGrappleParameters) -> tuple[str, str]:
    side, target = state[join.actor].side, state[join.target]
    if target.opponent is None:
        raise join.refusal(f"{target.name} has no grapple opponent", "target_not_grappling")
    if target.side == side:
        return target.name, target.opponent
    if state[target.opponent].side != side:
        raise join.refusal("neither grappler is their ally", "target_not_ally")
    return target.opponent, target.name


def validate_let_go(state: SpellchromeState, let_go: LetGoParameters) -> None:
    actor = state[let_go.actor]
    if actor.opponent:
        reason = f"they must win a grapple or escape check against {actor.opponent}"
        raise let_go.refusal(reason, "actor_grappling")
    if not actor.is_grappling:
        raise let_go.refusal("they are not in a grapple", "not_grappling")


def resolve_let_go(table: SpellchromeTable, let_go: LetGoParameters) -> None:
    """Stop helping in a grapple (free)."""
    leave_grapple(table, let_go.actor, "lets go")
