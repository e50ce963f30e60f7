"""The `cast` action, for the spells that the roster defines."""

from functools import partial
from typing import Annotated

from ....common.errors import Refused
from ....common.name_matching import format_count, format_list, match_name
from ....events.vocabulary import Remarked
from ...actions import Slug, Who, about, check_opponent
from ...outcomes import change_stat, inflict_damage
from ...table import Table
from ..conditions import is_dead
from ..mechanics import saves
from ..mechanics.engagement import validate_not_engaged
from ..mechanics.initiative import SPELL_PHASE, InitiativeParameters
from ..mechanics.wounds import apply_daily_healing, find_healing_violation
from ..sheet import Spell, count_remaining_uses, halve_amount, list_known_spells
from ..state import IBaseState


class CastParameters(InitiativeParameters, frozen=True, kw_only=True):
    target: Who
    spell: Annotated[Slug | None, about("which, if they know several", player=True)] = None
    also: Annotated[list[Who], about("further targets", player=True)] = []
    between: saves.Between = None
    bonus: Annotated[int, about("added to the damage or healing")] = 0
    save_bonus: saves.SaveBonus = 0
    between_bonus: saves.BetweenBonus = saves.DEFAULT_BETWEEN_BONUS
    between_save: saves.BetweenSave = True

    def get_phase(self, state: IBaseState) -> int:
        return SPELL_PHASE


def list_spell_options(state: IBaseState, actor: str) -> dict[str, list[str]]:
    spells = list_known_spells(state.settings, state[actor].sheet)
    return {"spell": [spell.name for spell in spells]}


def validate_cast(state: IBaseState, cast: CastParameters) -> None:
    if not state[cast.actor].sheet.spells:
        raise cast.refusal("they know no spells", "no_spells")
    validate_not_engaged(state, cast, "no spell can be cast in melee")
    spell = _select_spell(state, cast)
    saves.validate_between(cast, cast.target, cast.between)
    if len({cast.target, *cast.also}) > spell.targets:
        reason = f"{spell.name} takes {format_count(spell.targets, 'target')} at most"
        raise cast.refusal(reason, "too_many_targets", spell=spell.name, limit=spell.targets)
    if cast.between and not (spell.area and spell.damage):
        reason = f"{spell.name} is not a harmful area effect, so it cannot fall between two"
        raise cast.refusal(reason, "invalid_value", key="between", spell=spell.name)
    if spell.healing:
        if violation := find_healing_violation(state[cast.target], is_spell=True):
            raise cast.refusal(*violation)
    elif not state.in_progress:
        code = "fight_over" if state.over else "fight_not_started"
        raise cast.refusal("only healing spells can be cast outside a fight", code)
    else:
        check_opponent(state, cast, cast.target)


def resolve_cast(table: Table[IBaseState], cast: CastParameters) -> None:
    """Cast one of the roster's spells. It is lost if the caster is hit first that round."""
    spell = _spend_spell_use(table, cast, "cast")
    targets = list(dict.fromkeys(filter(None, (cast.target, cast.between, *cast.also))))
    purpose, dice = ("healing", spell.healing) if spell.healing else ("damage", spell.damage)
    rolled = max(1, table.roll(cast.actor, purpose, dice or "0", {"situation": cast.bonus}).total)
    if not spell.healing:
        damage_target = partial(_inflict_spell_damage, cast=cast, spell=spell, rolled=rolled)
        table.run_concurrently(damage_target, targets)
        return
    for target in targets:
        if violation := find_healing_violation(table.state[target], is_spell=True):
            table.emit(Remarked(target, f"gains nothing ({violation[0]})"))
        else:
            apply_daily_healing(table, cast.actor, target, spell.name, rolled)


def interrupt_cast(table: Table[IBaseState], cast: CastParameters) -> bool:
    """If the caster was hit this round, spend a use of the spell for no effect and return True."""
    if cast.actor not in table.state.hit_this_round:
        return False
    try:
        spell = _spend_spell_use(table, cast, "lost")
    except Refused:  # A ruling removed the spell after the declaration.
        return False
    table.emit(Remarked(cast.actor, f"was hit first, and loses {spell.name}"))
    return True


def _select_spell(state: IBaseState, cast: CastParameters) -> Spell:
    sheet = state[cast.actor].sheet
    spells = {spell.name: spell for spell in list_known_spells(state.settings, sheet)}
    if cast.spell is None and len(spells) != 1:
        reason = f"the parameter spell is required: {format_list(list(spells), 'or')}"
        raise cast.refusal(reason, "missing_key", key="spell", options=list(spells))
    try:
        spell = spells[match_name(cast.spell or next(iter(spells)), spells, "spell")]
    except Refused as error:
        reason = f"among those they know, {error}"
        raise cast.refusal(reason, error.code, **error.parameters) from None
    if not count_remaining_uses(sheet, spell):
        reason = f"they have no use of {spell.name} left until they rest"
        raise cast.refusal(reason, "no_uses_left", spell=spell.name)
    return spell


def _spend_spell_use(table: Table[IBaseState], cast: CastParameters, cause: str) -> Spell:
    spell = _select_spell(table.state, cast)
    use_count = table.state[cast.actor].sheet.spells_used.get(spell.name, 0)
    change_stat(table, cast.actor, f"spells_used.{spell.name}", use_count + 1, cause)
    return spell


def _inflict_spell_damage(
    table: Table[IBaseState], target: str, *, cast: CastParameters, spell: Spell, rolled: int
) -> None:
    if is_dead(table.state[target]):
        return
    is_between = cast.between is not None and target in (cast.target, cast.between)
    amount = halve_amount(rolled) if is_between else rolled
    changes = {"between two": amount - rolled}
    has_save = spell.save != "none" or (is_between and cast.between_save)
    between_bonus = cast.between_bonus if is_between else 0
    if has_save and saves.roll_save(
        table, target, bonus=cast.save_bonus, between_bonus=between_bonus
    ):
        if spell.save != "half":
            return
        changes["saved"] = halve_amount(amount) - amount
    inflict_damage(table, cast.actor, target, spell.name, rolled, changes)
