"""The roll to hit: natural 20 and 1, the shield sacrifice, and stray missiles."""

from typing import Annotated

from ....common.name_matching import format_list
from ....events.vocabulary import Attacked, AttackOutcome, Checked, Modifiers, Remarked
from ...actions import Who, about
from ...table import GAME_MASTER_ROLLER, Table, stage
from ..conditions import FLEEING
from ..sheet import Weapon, get_ability_modifier
from ..state import IBaseState
from .engagement import list_endangered_allies
from .equipment import (
    apply_critical_hit,
    apply_fumble,
    is_shielded,
    itemize_armour_class,
    sacrifice_shield,
)
from .initiative import MISSILE_PHASE, InitiativeParameters
from .weapons import is_immune

_SEARCH_THRESHOLD = 5
_NO_ALLY = "none"


class ToHitParameters(InitiativeParameters, frozen=True, kw_only=True):
    """The base of every action that rolls to hit."""

    target: Who
    bonus: Annotated[int, about("added to hit, as for range or cover")] = 0
    damage_bonus: Annotated[int, about("added to damage")] = 0
    into_melee: Annotated[bool, about("shoot into a melee or another mixed group", player=True)] = (
        False
    )
    search_bonus: Annotated[int, about("added to the check that a miss spares allies")] = 0
    nearby: Annotated[tuple[Who, ...], about("unengaged allies whom a miss can hit")] = ()

    def get_phase(self, state: IBaseState) -> int:
        return MISSILE_PHASE


def validate_missile(state: IBaseState, intention: ToHitParameters) -> None:
    actor, target = intention.actor, intention.target
    for name in intention.nearby:
        if name in (actor, target) or state[name].side != state[actor].side:
            reason = f"nearby must list other allies of the attacker, not {name}"
            raise intention.refusal(reason, "invalid_value", key="nearby", value=name)
    if not intention.into_melee and (allies := list_endangered_allies(state, actor, target)):
        reason = (
            f"{target} is engaged with an ally ({format_list(allies)}); into-melee=yes risks it"
        )
        raise intention.refusal(reason, "target_in_melee", allies=allies)


@stage
def roll_to_hit(
    table: Table[IBaseState], intention: ToHitParameters, weapon: Weapon | None, *, is_missile: bool
) -> str | None:
    """Return who is hit: the target, an ally of the actor, or None. `weapon` is None for oil."""
    state, actor, target = table.state, intention.actor, intention.target
    armour_terms = itemize_armour_class(state, target)
    defence_terms = {"base": 20} | {name: -value for name, value in armour_terms.items()}
    defence = sum(defence_terms.values())
    roll = table.roll(actor, "to hit", "1d20", _get_modifiers(state, intention, weapon, is_missile))

    outcome: AttackOutcome = "hit" if roll.total >= defence else "miss"
    if roll.natural == 20:
        outcome = "critical"
        apply_critical_hit(table, target)
    elif roll.natural == 1:
        outcome = "fumble"
    if outcome in ("hit", "critical") and _offer_shield_sacrifice(table, target, weapon):
        outcome = "blocked"
    table.emit(Attacked(actor, target, intention.action, outcome, defence, defence_terms))
    if outcome == "fumble":
        apply_fumble(table, actor, weapon)
    if outcome in ("hit", "critical"):
        return target
    return _resolve_stray_missile(table, intention, weapon) if is_missile else None


def _get_modifiers(
    state: IBaseState, intention: ToHitParameters, weapon: Weapon | None, is_missile: bool
) -> Modifiers:
    sheet = state[intention.actor].sheet
    ability, score = ("dexterity", sheet.dexterity) if is_missile else ("strength", sheet.strength)
    return {
        ability: get_ability_modifier(score),
        "attack bonus": sheet.attack_bonus,
        "magic": weapon.plus if weapon else 0,
        "fleeing target": 2 if FLEEING in state[intention.target].conditions else 0,
        "situation": intention.bonus,
    }


def _offer_shield_sacrifice(table: Table[IBaseState], who: str, weapon: Weapon | None) -> bool:
    """Return whether `who` sacrificed their shield."""
    if not is_shielded(table.state, who) or (weapon and is_immune(table.state[who].sheet, weapon)):
        return False
    if is_sacrificed := table.confirm(who, "sacrifice the shield"):
        sacrifice_shield(table, who)
    return is_sacrificed


def _resolve_stray_missile(
    table: Table[IBaseState], intention: ToHitParameters, weapon: Weapon | None
) -> str | None:
    """Return the ally whom a miss hits, or None."""
    state, actor = table.state, intention.actor
    nearby = [name for name in intention.nearby if not state[name].defeated]
    allies = list(dict.fromkeys([*list_endangered_allies(state, actor, intention.target), *nearby]))
    if not (allies or intention.into_melee):
        return None
    intelligence_modifier = get_ability_modifier(state[actor].sheet.intelligence)
    modifiers = {"intelligence": intelligence_modifier, "situation": intention.search_bonus}
    passed = table.roll(actor, "search", "1d6", modifiers).total >= _SEARCH_THRESHOLD
    table.emit(Checked(actor, "search", passed, "hits no ally" if passed else "hits an ally"))
    if passed or (ally := _select_ally(table, intention, allies)) is None:
        return None
    table.emit(Remarked(ally, "is in the way"))
    return None if _offer_shield_sacrifice(table, ally, weapon) else ally


def _select_ally(
    table: Table[IBaseState], intention: ToHitParameters, allies: list[str]
) -> str | None:
    """Roll among `allies`. If it is empty, the game master chooses: no positions are tracked."""
    actor = intention.actor
    if allies:
        number = table.roll(actor, "which ally", f"1d{len(allies)}").total if allies[1:] else 1
        return allies[number - 1]
    names = [ally.name for ally in table.state.get_allies(actor) if ally.name != intention.target]
    choice = table.choose(GAME_MASTER_ROLLER, "nearby ally", [*names, _NO_ALLY])
    return choice if choice in names else None
