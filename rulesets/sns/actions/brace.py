"""The brace action, which sets a spear-like weapon against a charge."""

from typing import Annotated

from ...actions import Intention, Slug, about, validate_actor_standing
from ...outcomes import gain_condition
from ...table import Table
from ..conditions import BRACED
from ..events import AttackSpec, WeaponBraced
from ..mechanics.braces import find_braceable_weapon, trigger_braces
from ..state import SnSState
from .parameters import DamageBonus, HitBonus, match_weapons


class BraceParameters(Intention, frozen=True, kw_only=True):
    weapon: Annotated[
        Slug | None, about("which weapon, if not the first braceable one", player=True)
    ] = None
    bonus: HitBonus = 0
    damage_bonus: DamageBonus = 0


def validate_brace(state: SnSState, brace: BraceParameters) -> None:
    validate_actor_standing(state, brace)
    names = match_weapons(state, brace, brace.weapon)
    if not find_braceable_weapon(state[brace.actor].sheet, names):
        weapon = names[0] if names else None
        subject = f"the {weapon} is not" if weapon else "none of their weapons is"
        raise brace.refusal(f"{subject} braceable", "wrong_weapon", weapon=weapon)


def resolve_brace(table: Table[SnSState], brace: BraceParameters) -> None:
    """Set a spear-like weapon to meet a charger, for double damage."""
    weapons = match_weapons(table.state, brace, brace.weapon)
    spec = AttackSpec(weapons=weapons, bonus=brace.bonus, damage_bonus=brace.damage_bonus)
    table.emit(WeaponBraced(brace.actor, spec))
    gain_condition(table, brace.actor, BRACED, "brace")
    for charger in table.state.charges:
        trigger_braces(table, charger)
