"""The trip manoeuvre."""

from ....events.vocabulary import Modifiers
from ...table import stage
from ..conditions import PRONE
from ..mechanics.checks import get_skill_modifiers, offer_skill_point
from ..mechanics.condition_changes import knock_prone
from ..mechanics.manoeuvres import (
    TouchManoeuvreParameters,
    get_strength_check_modifiers,
    record_opposed_result,
    resolve_opening_touch,
    roll_opposed_check,
    validate_touch_manoeuvre,
)
from ..state import SpellchromeCombatant, SpellchromeState, SpellchromeTable


def validate_trip(state: SpellchromeState, trip: TouchManoeuvreParameters) -> None:
    validate_touch_manoeuvre(state, trip)
    target = state[trip.target]
    if target.sheet.too_large:
        raise trip.refusal(f"{target.name} is too large to be tripped", "target_too_large")
    if PRONE in target.conditions:
        raise trip.refusal(f"{target.name} is already prone", "target_prone")


def resolve_trip(table: SpellchromeTable, trip: TouchManoeuvreParameters) -> None:
    """A touch attack, then Strength against their best; a tie puts them prone."""
    if resolve_opening_touch(table, trip):
        _resolve_trip_check(table, trip)


@stage
def _resolve_trip_check(table: SpellchromeTable, trip: TouchManoeuvreParameters) -> None:
    sheet, target = table.state[trip.actor].sheet, table.state[trip.target]
    actor_modifiers = get_strength_check_modifiers(sheet) | {"equipment": sheet.trip_bonus}
    target_modifiers = _get_best_resistance(target) | {"size": target.sheet.size_bonus}
    actor_total, target_total = roll_opposed_check(
        table, trip, "trip", actor_modifiers, target_modifiers
    )
    if (mount := target.ridden_mount) and mount.skill in target_modifiers:
        target_total = offer_skill_point(table, target.name, target_total, [actor_total + 1])
    margin = actor_total - target_total
    record_opposed_result(table, trip.actor, "trip", margin, is_win=margin >= 0)
    if margin >= 0:
        knock_prone(table, target.name, "tripped")


def _get_best_resistance(target: SpellchromeCombatant) -> Modifiers:
    """Return the highest of a rider's skill, Strength and Dexterity."""
    sheet = target.sheet
    candidates = [{"strength": sheet.strength_modifier}, {"dexterity": sheet.dexterity_modifier}]
    if mount := target.ridden_mount:
        candidates.insert(0, get_skill_modifiers(sheet, mount.skill))
    return max(candidates, key=lambda modifiers: sum(modifiers.values()))
