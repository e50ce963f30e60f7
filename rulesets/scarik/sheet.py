"""Stat blocks, settings, and derived stats."""

from typing import Annotated, Literal

from ...common.errors import Refused
from ...common.name_matching import create_unknown_name_error
from ..actions import NonNegativeInt, Positive, Slug, about
from ..introspection import reject_misspellings
from ..state import Record
from .data import MAX_DAMAGE_DICE, UNARMED, DiceCount, Mount, Weapon, index_mounts, index_weapons

type SurrenderTrigger = Literal["major-wound", "knockdown", "near-death"]

LANCE = "lance"
HORSEMANSHIP = "horsemanship"
FIRST_AID = "first-aid"
VALOROUS = "valorous"


class Sheet(Record, frozen=True, kw_only=True):
    siz: Positive
    dex: Positive
    str: Positive
    con: Positive
    weapon: Annotated[Slug, about("the weapon in hand, or unarmed")]
    spares: Annotated[tuple[Slug, ...], about("other weapons carried")] = ()
    ammunition: Annotated[
        dict[Slug, NonNegativeInt], about("shots left, by weapon, if counted")
    ] = {}
    armour: Annotated[NonNegativeInt, about("points stopped by ordinary armour")] = 0
    magic_armour: Annotated[
        NonNegativeInt, about("further points, which also stop tied criticals")
    ] = 0
    shield: bool = False
    mount: Annotated[Slug | None, about("rouncey, courser, charger or large-charger")] = None
    skills: Annotated[
        dict[Slug, NonNegativeInt], about("each weapon, horsemanship, first-aid...")
    ] = {}
    traits: Annotated[dict[Slug, NonNegativeInt], about("valorous, or any other")] = {}
    passions: dict[Slug, NonNegativeInt] = {}
    distance: Annotated[int, about("position, in yards from the melee")] = 0
    massed: Annotated[bool, about("in a formation, so a target at any range")] = False

    enemy: Annotated[bool, about("rolls Valorous, and may surrender or flee")] = False
    knight: Annotated[bool | None, about("can take a surrender; default: all but enemies")] = None
    ransom: Annotated[bool, about("worth a ransom, so surrenders to a knight")] = False
    expects_death: Annotated[bool, about("expects no quarter, so flees instead")] = False
    fearless: Annotated[bool, about("an enemy who never rolls Valorous")] = False
    ignores: Annotated[
        tuple[SurrenderTrigger, ...], about("surrender triggers that do not apply")
    ] = ()
    morale: Annotated[int, about("added to Valorous in rolls against surrender")] = 0

    hp: Annotated[Positive | None, about("instead of SIZ + CON")] = None
    damage_dice: Annotated[DiceCount | None, about("d6s, instead of (SIZ + STR) / 6")] = None
    unconscious: Annotated[NonNegativeInt | None, about("instead of hit points / 4")] = None
    move: Annotated[Positive | None, about("yards, instead of (STR + DEX) / 10")] = None
    knockdown: Annotated[Positive | None, about("instead of SIZ")] = None
    major_wound: Annotated[Positive | None, about("instead of CON")] = None

    wounds: Annotated[tuple[Positive, ...], about("wounds that have had no first aid")] = ()
    aggravation: Annotated[NonNegativeInt, about("lost hit points that first aid cannot heal")] = 0
    broken: Annotated[tuple[Slug, ...], about("weapons that have been broken")] = ()


class Settings(Record, frozen=True):
    ride: Annotated[Positive, about("yards a rider covers in a round or a charge")] = 25
    run: Annotated[Positive, about("yards a runner covers in a round")] = 10
    single_target: Annotated[NonNegativeInt, about("maximum yards for a shot at one person")] = 50
    shield: Annotated[NonNegativeInt, about("points stopped by a shield")] = 6
    weapon: Annotated[tuple[Weapon, ...], about("weapons that the roster defines")] = ()
    mount: Annotated[tuple[Mount, ...], about("mounts that the roster defines")] = ()


def get_max_hp(sheet: Sheet) -> int:
    return sheet.hp or sheet.siz + sheet.con


def get_damage_dice(sheet: Sheet) -> int:
    return sheet.damage_dice or max(1, _divide_half_up(sheet.siz + sheet.str, 6))


def get_unconscious_threshold(sheet: Sheet) -> int:
    return _divide_half_up(get_max_hp(sheet), 4) if sheet.unconscious is None else sheet.unconscious


def get_move_rate(sheet: Sheet) -> int:
    return sheet.move or max(1, _divide_half_up(sheet.str + sheet.dex, 10))


def get_weapon_skill(sheet: Sheet, weapon_name: str) -> int:
    """Return the skill for `weapon_name`. The `unarmed` skill defaults to DEX."""
    return sheet.skills.get(weapon_name, sheet.dex if weapon_name == UNARMED else 0)


def validate_sheet(sheet: Sheet, settings: Settings) -> None:
    """Refuse a stat block that names unknown gear, or lacks a skill or trait that it needs."""
    weapons, mounts = index_weapons(settings.weapon), index_mounts(settings.mount)
    reject_misspellings(sheet.skills, [*weapons, HORSEMANSHIP, FIRST_AID], "skill")
    reject_misspellings(sheet.traits, [VALOROUS], "trait")
    carried_names = (sheet.weapon, *sheet.spares)
    for name in (*carried_names, *sheet.broken):
        if name not in weapons:
            raise create_unknown_name_error(name, weapons, "weapon")
    for name in carried_names:
        if name != UNARMED and name not in sheet.skills:
            raise _create_missing_stat_error(f"skills.{name}", "every carried weapon needs a skill")
    missile_names = [name for name, weapon in weapons.items() if weapon.is_missile]
    for name in sheet.ammunition:
        if name not in missile_names:
            raise create_unknown_name_error(name, missile_names, "missile weapon")
    if sheet.mount is not None:
        if sheet.mount not in mounts:
            raise create_unknown_name_error(sheet.mount, mounts, "mount")
        if HORSEMANSHIP not in sheet.skills:
            raise _create_missing_stat_error(f"skills.{HORSEMANSHIP}", "a rider needs it")
    if sheet.enemy and not sheet.fearless and VALOROUS not in sheet.traits:
        raise _create_missing_stat_error(f"traits.{VALOROUS}", "an enemy needs it unless fearless")
    if (dice_count := get_damage_dice(sheet)) > MAX_DAMAGE_DICE:
        message = f"siz and str give {dice_count}d6 damage, and the limit is {MAX_DAMAGE_DICE}d6"
        raise Refused(message, "limit_exceeded", limit=MAX_DAMAGE_DICE)


def validate_weapon_definition(weapon: Weapon) -> None:
    if weapon.is_missile != (weapon.range > 0):
        expected = "above 0" if weapon.is_missile else "0"
        reason = f"range must be {expected} for the kind {weapon.kind}, got {weapon.range}"
        raise Refused(f"{weapon.name}: {reason}", "invalid_value", key="range", name=weapon.name)
    if weapon.name == UNARMED and weapon.kind != "natural":
        message = f"{UNARMED}: kind must be natural, got {weapon.kind}"
        raise Refused(message, "invalid_value", key="kind", name=UNARMED)


def _create_missing_stat_error(key: str, reason: str) -> Refused:
    return Refused(f"the stat {key} is missing: {reason}", "missing_key", key=key)


def _divide_half_up(dividend: int, divisor: int) -> int:
    return (2 * dividend + divisor) // (2 * divisor)
