"""Reactions to a hit: a block, a teleport, or a reaction that the roster defines."""

from ....events.vocabulary import Checked, Modifiers
from ...table import Table, stage
from ..sheet import (
    DEFENSE,
    PSI,
    Check,
    Reaction,
    Settings,
    Sheet,
    SpherusState,
    Technique,
    get_skill_level,
)
from .modifiers import get_block_modifiers
from .requirements import attempt_move, find_unmet_requirement

BLOCK, TELEPORT, NO_REACTION = "block", "teleport", "none"


def resolve_reaction(
    table: Table[SpherusState],
    attacker: str,
    defender: str,
    technique: Technique,
    to_hit_modifiers: Modifiers,
    bonus: int,
) -> Modifiers | None:
    """Return the changes to the hit's damage, or None if `defender` avoids the hit."""
    sheet, settings = table.state[defender].sheet, table.state.settings
    if not (settings.reaction or DEFENSE in sheet.skills or sheet.psi or PSI in sheet.skills):
        return {}
    reactions = {
        reaction.name: reaction
        for reaction in (_create_teleport(settings), *settings.reaction)
        if technique.style in reaction.against and not find_unmet_requirement(sheet, reaction)
    }
    options = [BLOCK] * _can_block(sheet, technique) + [*reactions, NO_REACTION]
    choice = table.choose(defender, f"reaction to {technique.name}", options)
    if choice == BLOCK:
        modifiers = get_block_modifiers(sheet, technique.style) | {"situation": bonus}
        return None if _roll_block(table, attacker, defender, to_hit_modifiers, modifiers) else {}
    if choice == NO_REACTION or not attempt_move(table, defender, reactions[choice], bonus):
        return {}
    if absorption_dice := reactions[choice].absorbs:
        return {choice: -max(0, table.roll(defender, choice, absorption_dice).total)}
    return None


def _create_teleport(settings: Settings) -> Reaction:
    return Reaction(
        name=TELEPORT,
        skill=PSI,
        needs=settings.teleport_needs,
        psi=settings.teleport_psi,
        checks=(Check("willpower", plus=settings.teleport_check),),
    )


def _can_block(sheet: Sheet, technique: Technique) -> bool:
    defense = get_skill_level(sheet, DEFENSE)
    combined_level = defense + get_skill_level(sheet, technique.skill)
    return defense > 0 and combined_level >= technique.needs and defense >= technique.needs // 2


@stage
def _roll_block(
    table: Table[SpherusState],
    attacker: str,
    defender: str,
    to_hit_modifiers: Modifiers,
    block_modifiers: Modifiers,
) -> bool:
    attack_total = table.roll(attacker, "against the block", "1d100", to_hit_modifiers).total
    passed = table.roll(defender, BLOCK, "1d100", block_modifiers).total >= attack_total
    verdict = f"blocks {attack_total}" if passed else f"does not block {attack_total}"
    table.emit(Checked(defender, BLOCK, passed, verdict))
    return passed
