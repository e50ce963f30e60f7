"""The action that a combatant chooses in a simulation."""

from ...events.commands import Do
from ..parts.declared_rounds import HOLD
from .actions.oil import OIL
from .actions.turn import list_turnable_foes
from .conditions import DISARMED, WITHDRAWING
from .data import UNARMED
from .mechanics.engagement import list_endangered_allies, list_engaged_foes
from .mechanics.weapons import get_weapon, is_immune, is_launcher, list_usable_weapons
from .sheet import count_remaining_uses, list_known_spells
from .state import IBaseCombatant, IBaseState


def choose_command(state: IBaseState, who: str) -> Do:
    command = _choose_preferred_command(state, who)
    # During declarations, only a ruling can have left the target withdrawing, and so out of reach.
    if command.target and WITHDRAWING in state[command.target].conditions:
        return Do((who,), HOLD)
    return command


def _choose_preferred_command(state: IBaseState, who: str) -> Do:
    """Prefer turning, then spells and oil while out of melee, then a weapon on the weakest foe."""
    combatant, actors = state[who], (who,)
    sheet, engaged_names = combatant.sheet, list_engaged_foes(state, who)
    # Among engaged foes, a tie in hit points keeps the order of engagement.
    engaged_foes = sorted((state[name] for name in engaged_names), key=lambda foe: foe.hp)
    if not (foes := engaged_foes or state.sort_foes_by_hp(who)):
        return Do(actors, HOLD)
    if sheet.cleric_level and list_turnable_foes(state, who):
        return Do(actors, "turn")
    if not engaged_foes:
        for spell in list_known_spells(state.settings, sheet):
            if spell.damage and count_remaining_uses(sheet, spell):
                also = [foe.name for foe in foes[1 : spell.targets]]
                return Do(actors, "cast", foes[0].name, {"spell": spell.name, "also": also})
        if sheet.oil and not list_endangered_allies(state, who, foes[-1].name):
            return Do(actors, OIL, foes[-1].name)
    if DISARMED in combatant.conditions and (
        not engaged_foes or list_usable_weapons(combatant) == [UNARMED]
    ):
        return Do(actors, "pick-up")
    return _choose_attack(state, combatant, foes)


def _choose_attack(state: IBaseState, combatant: IBaseCombatant, foes: list[IBaseCombatant]) -> Do:
    """Shoot only a foe who is neither immune nor engaged with an ally. Otherwise enter melee."""
    who, settings = combatant.name, state.settings
    weapon = get_weapon(settings, combatant)
    if not is_launcher(weapon):
        return Do((who,), "attack", foes[0].name)
    for foe in foes:
        if not is_immune(foe.sheet, weapon) and not list_endangered_allies(state, who, foe.name):
            return Do((who,), "attack", foe.name)
    weapons = (get_weapon(settings, combatant, name) for name in list_usable_weapons(combatant))
    melee_weapon = next(spare for spare in weapons if not is_launcher(spare))
    return Do((who,), "attack", foes[0].name, {"weapon": melee_weapon.name})
