"""The reactions of foes in reach to a combatant who charges away from them."""

from typing import Annotated

from msgspec.structs import replace

from ....events.vocabulary import Acted
from ...actions import Intention, Who, about
from ...outcomes import lose_condition
from ...parts.battlefield import is_in_reach, measure_feet
from ...table import Table, stage
from ..conditions import BACK_TURNED, BRACED
from ..events import AttackSpec, AttackSpent
from ..state import SnSState
from .attacks import SHOVES, execute_attack, roll_check

OPPORTUNITY, ALL_WEAPONS, NO_REACTION = "opportunity", "all-weapons", "none"


class ReactionParameters(Intention, frozen=True, kw_only=True):
    """The parameters of a charge that decide who reacts to it, and how well."""

    target: Annotated[Who | None, about("whom to charge")] = None
    threats: Annotated[
        tuple[Who, ...] | None, about("the enemies who can get at the charger, or [] for none")
    ] = None
    unaware: Annotated[tuple[Who, ...], about("those of them who need a perception roll")] = ()
    perception_bonus: Annotated[int, about("added to those perception rolls")] = 0
    reaction_bonus: Annotated[int, about("added to those enemies' rolls to hit or to shove")] = 0
    reaction_damage_bonus: Annotated[int, about("added to their damage")] = 0
    save_bonus: Annotated[int, about("added to the charger's rolls to keep their footing")] = 0


def validate_reactions(state: SnSState, charge: ReactionParameters) -> None:
    engaged_foes = _list_engaged_foes(state, charge)
    for name in charge.threats or ():
        if name not in engaged_foes:
            raise charge.refusal(f"{name} is not an enemy in reach", "invalid_threat", name=name)
    for name in charge.unaware:
        if name not in engaged_foes:
            reason = f"{name} is given as unaware, but is not engaged with them"
            raise charge.refusal(reason, "invalid_threat", name=name)


@stage
def resolve_reactions(table: Table[SnSState], charge: ReactionParameters) -> None:
    for foe in _list_engaged_foes(table.state, charge):
        if not table.state.get_active_charge(charge.actor):
            return
        if _can_react(table.state, foe, charge) and _check_awareness(table, foe, charge):
            _offer_reaction(table, foe, charge)


def _list_engaged_foes(state: SnSState, charge: ReactionParameters) -> list[str]:
    charger, threats = charge.actor, charge.threats

    def is_threat(foe: str) -> bool:
        if threats is not None:
            return foe in threats
        return measure_feet(state, foe, charger) is not None or state.are_engaged(foe, charger)

    foes = [
        foe.name
        for foe in state.get_foes(charger)
        if is_threat(foe.name) and _list_weapons_in_reach(state, foe.name, charger)
    ]
    # Only a charge at another enemy than the one engaged provokes, but then the target reacts too.
    return [] if threats is None and foes == [charge.target] else foes


def _list_weapons_in_reach(state: SnSState, who: str, charger: str) -> tuple[str, ...]:
    weapons = state[who].sheet.weapons
    return tuple([w.name for w in weapons if is_in_reach(state, who, charger, w.reach)])


def _can_react(state: SnSState, who: str, charge: ReactionParameters) -> bool:
    """A charger reacts on the way only if listed in `threats`, and never after their attack."""
    has_struck = who in state.charges and state.charges[who].struck
    is_running = state.get_active_charge(who) and who not in (charge.threats or ())
    is_busy = state.get_usage(who).stood_up or is_running or has_struck
    return not is_busy and state.count_attacks_left(who) > 0


def _check_awareness(table: Table[SnSState], who: str, charge: ReactionParameters) -> bool:
    foe = table.state[who]
    if who not in charge.unaware and BACK_TURNED not in foe.conditions:
        return True
    modifiers = {"perception": foe.sheet.perception, "situation": charge.perception_bonus}
    return roll_check(table, who, "perception", modifiers, table.state.settings.perception_needs)


def _offer_reaction(table: Table[SnSState], who: str, charge: ReactionParameters) -> None:
    """An attack of opportunity is free. Every other reaction spends the next attack of `who`."""
    state, charger = table.state, charge.actor
    weapons = _list_weapons_in_reach(state, who, charger)
    basic_attack = AttackSpec(
        weapons=weapons[:1],
        bonus=charge.reaction_bonus,
        damage_bonus=charge.reaction_damage_bonus,
        resist_bonus=charge.save_bonus,
    )
    specs = {OPPORTUNITY: basic_attack}
    if not state.get_active_charge(who):
        specs["attack"] = basic_attack
        if len(weapons) > 1:
            specs[ALL_WEAPONS] = replace(basic_attack, weapons=weapons)
        for manoeuvre in ("trip", *(SHOVES if is_in_reach(state, who, charger) else ())):
            specs[manoeuvre] = replace(basic_attack, kind=manoeuvre)
    option = table.choose(who, f"reaction to {charger} charging away", [*specs, NO_REACTION])
    if option == NO_REACTION:
        return
    action = OPPORTUNITY if option == OPPORTUNITY else specs[option].kind
    table.emit(Acted(who, action, charger))
    lose_condition(table, who, BRACED, action)
    if option != OPPORTUNITY:
        table.emit(AttackSpent(who))
    execute_attack(table, who, charger, action, specs[option])
