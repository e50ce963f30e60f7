"""The modifiers that derive from abilities and skills. Divisions round down."""

from ....events.vocabulary import Modifiers
from ..sheet import DEFENSE, Sheet, Style, Technique, get_skill_level


def get_initiative_modifiers(sheet: Sheet, technique: Technique) -> Modifiers:
    gun_bonus = get_skill_level(sheet, technique.skill) // 20 if technique.style == "gun" else 0
    return {"speed": technique.speed, "agility": -(sheet.agility // 20), "skill": -gun_bonus}


def get_to_hit_modifiers(sheet: Sheet, technique: Technique) -> Modifiers:
    if technique.style == "gun":
        ability_bonuses = {"dexterity": sheet.dexterity // 5}
    else:
        ability_bonuses = _get_ability_bonuses(sheet, technique.style)
    return {**ability_bonuses, "skill": _get_skill_bonus(sheet, technique)}


def get_block_modifiers(sheet: Sheet, attack_style: Style) -> Modifiers:
    if attack_style == "gun":
        ability_bonuses = {"dexterity": 2 * (sheet.dexterity // 10)}
    else:
        ability_bonuses = _get_ability_bonuses(sheet, attack_style)
    return {**ability_bonuses, DEFENSE: get_skill_level(sheet, DEFENSE) // 10}


def get_damage_modifiers(sheet: Sheet, technique: Technique) -> Modifiers:
    strength = sheet.strength // 5 if technique.style == "melee" else 0
    return {"strength": strength, "skill": _get_skill_bonus(sheet, technique)}


def itemize_armour_class(sheet: Sheet, attack_style: Style) -> Modifiers:
    return {
        "agility": sheet.agility // 5,
        DEFENSE: get_skill_level(sheet, DEFENSE) // 5,
        "armour": 0 if attack_style == "psi" else sheet.armour,
    }


def _get_ability_bonuses(sheet: Sheet, style: Style) -> Modifiers:
    if style == "psi":
        return {"intelligence": sheet.intelligence // 10}
    return {"strength": sheet.strength // 10, "dexterity": sheet.dexterity // 10}


def _get_skill_bonus(sheet: Sheet, technique: Technique) -> int:
    return get_skill_level(sheet, technique.skill) // 10 * technique.skill_bonus
