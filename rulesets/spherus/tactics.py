"""The action that a combatant chooses in a simulation: most damage, on the weakest foe."""

from functools import lru_cache

import msgspec

from ...events.commands import Do
from ...events.dice import parse
from ..parts.declared_rounds import HOLD
from .data import index_techniques
from .mechanics.modifiers import get_damage_modifiers, get_to_hit_modifiers
from .mechanics.requirements import find_unmet_requirement
from .sheet import Sheet, SpherusState, Technique


def choose_command(state: SpherusState, who: str) -> Do:
    foes, custom_techniques = state.sort_foes_by_hp(who), state.settings.technique
    technique = _find_best_technique(msgspec.json.encode(state[who].sheet), custom_techniques)
    if technique is None or not foes:
        return Do((who,), HOLD)
    is_ambiguous = len(index_techniques(custom_techniques)[technique.name]) > 1
    params = {"skill": technique.skill} if is_ambiguous else {}
    return Do((who,), technique.name, foes[0].name, params)


@lru_cache(maxsize=256)
def _find_best_technique(
    sheet_json: bytes, custom_techniques: tuple[Technique, ...]
) -> Technique | None:
    """The stat block is passed as JSON, because its dicts make the struct unhashable."""
    sheet = msgspec.json.decode(sheet_json, type=Sheet)
    usable_techniques = (
        technique
        for versions in index_techniques(custom_techniques).values()
        for technique in versions
        if not find_unmet_requirement(sheet, technique)
    )
    return max(usable_techniques, key=lambda t: _estimate_damage(sheet, t), default=None)


def _estimate_damage(sheet: Sheet, technique: Technique) -> float:
    """Return the approximate expected damage against armour class 0."""
    to_hit_bonus = sum(get_to_hit_modifiers(sheet, technique).values())
    probability = (101 + to_hit_bonus - technique.to_hit) / 100
    for check in technique.checks:
        probability *= min(1, (getattr(sheet, check.stat) * check.times + check.plus - 1) / 100)
    damage = _compute_mean(technique.damage) + sum(get_damage_modifiers(sheet, technique).values())
    return probability * damage * technique.attacks


@lru_cache
def _compute_mean(dice: str) -> float:
    from ...events.dice.distribution import distribution

    return distribution(parse(dice)).mean
