"""The game's standard techniques, and their combination with a roster's."""

from functools import lru_cache
from typing import Any

from .sheet import PSI, Check, Technique


def _create_technique(
    skill: str, name: str, needs: int, to_hit: int, damage: str, speed: int, **fields: Any
) -> Technique:
    fields["style"] = "psi" if skill == PSI else "melee"
    return Technique(
        name=name, skill=skill, needs=needs, to_hit=to_hit, damage=damage, speed=speed, **fields
    )


_STREET = "street-brawl"
_KICK_CHECKS = (Check("agility", times=2),)
_SPEAR_CHECKS = (Check("willpower", plus=60),)
_BLADE_CHECKS = (Check("willpower", plus=50),)
_WAVE_CHECKS = (Check("willpower", plus=10), Check("health", plus=10))

STANDARD_TECHNIQUES = (
    _create_technique(_STREET, "untrained-punch", 0, 35, "1d2", 4, skill_bonus=0),
    _create_technique(_STREET, "untrained-kick", 0, 40, "1d3", 5, skill_bonus=0),
    _create_technique(_STREET, "straight-punch", 5, 25, "1d4", 3),
    _create_technique(_STREET, "straight-kick", 5, 30, "1d6", 4),
    _create_technique(_STREET, "hook-punch", 15, 30, "1d10", 3),
    _create_technique(_STREET, "chest-smash", 25, 35, "2d10", 3),
    _create_technique(_STREET, "double-leg-kick", 35, 25, "3d6", 2, checks=_KICK_CHECKS),
    _create_technique(_STREET, "bite", 35, 45, "3d8", 6),
    _create_technique("art", "straight-punch", 5, 20, "1d3", 2),
    _create_technique("art", "straight-kick", 5, 25, "1d4", 3),
    _create_technique("art", "uppercut", 20, 30, "1d10", 3),
    _create_technique("art", "roundhouse-kick", 25, 35, "2d8", 4),
    _create_technique(PSI, "psi-globe", 10, 20, "2d4", 3, psi=5),
    _create_technique(PSI, "psi-bolt", 20, 15, "2d4", 1, psi=10),
    _create_technique(PSI, "psi-fire", 25, 15, "4d4", 4, psi=20),
    _create_technique(PSI, "psi-spear", 35, 25, "8d4", 6, psi=15, checks=_SPEAR_CHECKS),
    _create_technique(PSI, "energy-blade", 45, 20, "7d6+10", 2, psi=25, checks=_BLADE_CHECKS),
    _create_technique(
        PSI, "psi-wave", 60, 30, "12d6+20", 5, psi=50, checks=_WAVE_CHECKS, skill_bonus=2
    ),
)


@lru_cache(maxsize=32)
def index_techniques(custom_techniques: tuple[Technique, ...]) -> dict[str, list[Technique]]:
    """Map each name to its versions, one for each skill that teaches it.

    A custom technique replaces the standard one of the same name and skill.
    """
    unique_techniques = {(t.name, t.skill): t for t in (*STANDARD_TECHNIQUES, *custom_techniques)}
    versions_by_name: dict[str, list[Technique]] = {}
    for technique in unique_techniques.values():
        versions_by_name.setdefault(technique.name, []).append(technique)
    return versions_by_name
