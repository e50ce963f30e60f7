"""Parameter types, options and validation that several actions share."""

from typing import Annotated, Any

from ....common.name_matching import format_list, match_name
from ...actions import Intention, Slug, about
from ..conditions import PRONE
from ..state import SnSState

WeaponName = Annotated[Slug | None, about("which weapon, if not the main one", player=True)]
OtherWeapons = Annotated[tuple[Slug, ...], about("other weapons that strike with it", player=True)]
HitBonus = Annotated[int, about("added to hit")]
DamageBonus = Annotated[int, about("added to damage")]
DefenceBonus = Annotated[int, about("added to the target's defence")]
ResistBonus = Annotated[int, about("added to the target's opposed roll")]


def list_weapon_options(state: SnSState, who: str) -> dict[str, list[Any]]:
    """The options of `also` are each weapon but the main one, and all of those together."""
    names = [weapon.name for weapon in state[who].sheet.weapons]
    combinations = [[name] for name in names[1:]] + ([names[1:]] if len(names) > 2 else [])
    return {"weapon": names, "also": combinations}


def match_weapons(
    state: SnSState, intention: Intention, first: str | None, others: tuple[str, ...] = ()
) -> tuple[str, ...]:
    """Return the full names of the typed weapons. No names means the main weapon alone."""
    if not (first or others):
        return ()
    wielded = [weapon.name for weapon in state[intention.actor].sheet.weapons]
    names = [match_name(text, wielded, "weapon") for text in (first or wielded[0], *others)]
    if duplicates := [name for name in wielded if names.count(name) > 1]:
        reason = f"each weapon strikes once, and that is the {format_list(duplicates)} twice"
        raise intention.refusal(reason, "duplicate_weapon", weapons=duplicates)
    return tuple(names)


def validate_target_standing(
    state: SnSState, intention: Intention, attack_kind: str, target: str
) -> None:
    if attack_kind in ("trip", "knock-down") and PRONE in state[target].conditions:
        raise intention.refusal(f"{target} is already prone", "target_prone")
