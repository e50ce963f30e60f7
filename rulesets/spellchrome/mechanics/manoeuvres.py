"""The opposed checks and touch attacks of bull rush, disarm, grapple and trip."""

from typing import Annotated, Literal, get_args

from ....events.vocabulary import Checked, Modifiers
from ...actions import Who, about
from ...parts.battlefield import validate_reach
from ...parts.geometry import SQUARE_FEET
from ...table import stage
from ..sheet import SpellchromeSheet
from ..state import SpellchromeState, SpellchromeTable
from .action_economy import ActionParameters
from .attack_rolls import AttackContext, roll_touch_attack
from .checks import D20
from .opportunity import provoke_melee_target
from .stances import Defensively, apply_defensive_stance, validate_hostile_action

Manoeuvre = Literal["bull rush", "disarm", "grapple", "trip"]
OPPOSED_CHECK_PURPOSES = get_args(Manoeuvre)
DECISIVE_MARGIN = 10


class ManoeuvreParameters(ActionParameters, frozen=True, kw_only=True):
    target: Who
    bonus: Annotated[int, about("added to the actor's opposed check")] = 0
    defender_bonus: Annotated[int, about("added to the target's")] = 0


class TouchManoeuvreParameters(ManoeuvreParameters, frozen=True, kw_only=True):
    touch_bonus: Annotated[int, about("added to the touch attack")] = 0
    defensively: Defensively = False


def get_strength_check_modifiers(sheet: SpellchromeSheet) -> Modifiers:
    return {"strength": sheet.strength_modifier, "size": sheet.size_bonus}


def roll_opposed_check(
    table: SpellchromeTable,
    manoeuvre: ManoeuvreParameters,
    purpose: Manoeuvre,
    actor_modifiers: Modifiers,
    target_modifiers: Modifiers,
) -> tuple[int, int]:
    """Return the actor's total and the target's total."""
    actor_modifiers = actor_modifiers | {"situation": manoeuvre.bonus}
    target_modifiers = target_modifiers | {"situation": manoeuvre.defender_bonus}
    actor_roll = table.roll(manoeuvre.actor, purpose, D20, actor_modifiers)
    target_roll = table.roll(manoeuvre.target, f"against the {purpose}", D20, target_modifiers)
    return actor_roll.total, target_roll.total


@stage
def roll_opposed_margin(
    table: SpellchromeTable,
    manoeuvre: ManoeuvreParameters,
    purpose: Manoeuvre,
    actor_modifiers: Modifiers,
    target_modifiers: Modifiers,
) -> int:
    """Return the actor's total minus the target's, for a check that allows no skill point."""
    actor_total, target_total = roll_opposed_check(
        table, manoeuvre, purpose, actor_modifiers, target_modifiers
    )
    return actor_total - target_total


def record_opposed_result(
    table: SpellchromeTable, who: str, purpose: Manoeuvre, margin: int, *, is_win: bool
) -> None:
    if margin:
        verdict = f"{'wins' if is_win else 'loses'} by {abs(margin)}"
    else:
        verdict = f"ties, which {'is' if is_win else 'is not'} enough"
    table.emit(Checked(who, purpose, is_win, verdict))


def validate_touch_manoeuvre(state: SpellchromeState, manoeuvre: TouchManoeuvreParameters) -> None:
    validate_hostile_action(state, manoeuvre, manoeuvre.target, defensively=manoeuvre.defensively)
    validate_reach(state, manoeuvre, manoeuvre.target, SQUARE_FEET)


@stage
def resolve_opening_touch(table: SpellchromeTable, manoeuvre: TouchManoeuvreParameters) -> bool:
    """Return whether the actor survives any attack of opportunity and then touches the target."""
    apply_defensive_stance(table, manoeuvre, manoeuvre.defensively)
    if not provoke_melee_target(table, manoeuvre.actor, manoeuvre.target):
        return False
    context = AttackContext(manoeuvre.actor, manoeuvre.target, manoeuvre.action)
    return roll_touch_attack(table, context, manoeuvre.touch_bonus)
