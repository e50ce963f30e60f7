"""Stat blocks and settings, and their validation."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated, Literal

from msgspec import Meta, field

from ...common.errors import Refused
from ...common.name_matching import create_unknown_name_error, normalize_name
from ...events.dice import parse
from ..actions import DiceText, NonNegativeInt, Positive, Slug, about
from ..introspection import reject_duplicates, reject_reserved_name
from ..parts.battlefield import MapSettings, Reach, Speed
from ..state import Record

type Feat = Literal[
    "combat-awareness",
    "dual-melee-weapons",
    "dual-ranged-weapons",
    "guarded-ranged-attack",
    "guarded-unarmed-attack",
    "riding-attack",
]
type Skill = Literal["drive", "escape-artist", "ride", "tumble"]

UNARMED = "unarmed"
HAND_COUNT = 2
MAX_ATTACKS = 4


class Weapon(Record, frozen=True, omit_defaults=True):
    """With a `range` it shoots. An `item` is only held; a `small` one can be used in a grapple."""

    name: Slug
    damage: DiceText | None = None
    range: Annotated[int, Meta(ge=5)] | None = None
    reach: Reach = 5
    two_handed: bool = False
    small: bool = False
    item: bool = False

    @property
    def is_melee(self) -> bool:
        return not (self.range or self.item)

    @property
    def max_distance(self) -> int:
        return self.range or self.reach

    @property
    def dual_wield_feat(self) -> Feat:
        return "dual-ranged-weapons" if self.range else "dual-melee-weapons"


class Mount(Record, frozen=True):
    """An animal or a `vehicle`. With `damage` it can attack. `ridden` is how the fight starts."""

    name: Slug = "mount"
    speed: Speed = 50
    vehicle: bool = False
    attack: int = 0
    damage: DiceText | None = None
    ridden: bool = True

    @property
    def skill(self) -> Skill:
        return "drive" if self.vehicle else "ride"


class SpellchromeSheet(Record, frozen=True, kw_only=True):
    hp: Positive
    strength: Annotated[NonNegativeInt, about("the Strength score")] = field(name="str")
    dexterity: Annotated[NonNegativeInt, about("the Dexterity score")] = field(name="dex")
    melee_attack: Annotated[int, about("base attack bonus, without Strength")]
    ranged_attack: Annotated[int | None, about("the same for shots; a gun needs it")] = None
    armour: Annotated[NonNegativeInt, about("the bonus to AC from equipment")] = 0
    ultra_armour: Annotated[bool, about("only ultra armour can bull rush it")] = False
    damage_reduction: Annotated[NonNegativeInt, about("taken off each hit")] = 0
    reflex: Annotated[int, about("the whole bonus to Reflex saves")] = 0
    initiative: Annotated[int, about("added to initiative, beside Dexterity")] = 0
    speed: Annotated[Speed, about("feet in one move")] = 30
    size_bonus: Annotated[int, about("added to bull rush, disarm, grapple and trip checks")] = 0
    grapple_bonus: Annotated[int, about("from equipment")] = 0
    trip_bonus: Annotated[int, about("from equipment")] = 0
    too_large: Annotated[bool, about("cannot be tripped")] = False
    feats: tuple[Feat, ...] = ()
    skills: Annotated[dict[Skill, int], about("the whole bonus of each trained skill")] = {}
    skill_points: Annotated[NonNegativeInt, about("left to spend on skill tests")] = 0
    weapons: Annotated[tuple[Weapon, ...], about("everything that they can hold")] = ()
    wielding: Annotated[tuple[Slug, ...] | None, about("in hand; else the first weapon")] = None
    mount: Annotated[Mount | None, about("their mount or vehicle")] = None

    @property
    def strength_modifier(self) -> int:
        return compute_ability_modifier(self.strength)

    @property
    def dexterity_modifier(self) -> int:
        return compute_ability_modifier(self.dexterity)

    def get_base_attack(self, weapon: Weapon) -> int:
        return (self.ranged_attack or 0) if weapon.range else self.melee_attack

    def count_full_attacks(self, weapon: Weapon) -> int:
        """Return 1, plus one for each of base attack +6, +11 and +16."""
        return max(1, min(MAX_ATTACKS, (self.get_base_attack(weapon) + 4) // 5))


class TumbleResult(Record, frozen=True):
    test: int
    ac: Positive


class SpellchromeSettings(MapSettings, frozen=True, kw_only=True):
    always_ignores_hidden_foes = True

    tumbling: Annotated[
        tuple[TumbleResult, ...], Meta(min_length=1), about("the AC for each result of a tumble")
    ] = (TumbleResult(10, 2), TumbleResult(15, 4), TumbleResult(20, 5), TumbleResult(25, 6))
    combat_awareness: Annotated[NonNegativeInt, about("the feat's bonus to AC")] = 1
    skill_point: Annotated[NonNegativeInt, about("what a skill point adds to a test")] = 1
    spur_dc: Annotated[int, about("the Ride or Drive check for more distance")] = 20
    spur_percent: Annotated[int, Meta(ge=0, le=200), about("how much further that goes")] = 50
    overrun_damage: Annotated[DiceText, about("unless the action gives its own")] = "2d6"
    unarmed_damage: Annotated[DiceText, about("an attack with no weapon")] = "1d3"
    grapple_helpers: Annotated[
        NonNegativeInt | None, about("how many may join each grappler, if limited")
    ] = None


def compute_ability_modifier(score: int) -> int:
    return (score - 10) // 2


def count_required_hands(weapons: Iterable[Weapon]) -> int:
    return sum(1 + weapon.two_handed for weapon in weapons)


def get_weapon_names(weapons: Iterable[Weapon]) -> tuple[str, ...]:
    return tuple([weapon.name for weapon in weapons])


@lru_cache(maxsize=256)
def double_damage_dice(damage: str) -> str:
    """Return a critical hit's dice: 2d8+2 for 1d8+1. Raise `Refused` above the dice limit."""
    if not (match := re.fullmatch(r"(\d+)d(\d+)([+-]\d+)?", damage)):
        return parse(f"({damage})+({damage})").text
    dice_count, sides, constant = match.groups()
    doubled_constant = f"{2 * int(constant):+}" if constant else ""
    return parse(f"{2 * int(dice_count)}d{sides}{doubled_constant}").text


def validate_sheet(sheet: SpellchromeSheet) -> None:
    reject_duplicates(get_weapon_names(sheet.weapons), "weapon", key=normalize_name)
    for weapon in sheet.weapons:
        reject_reserved_name(normalize_name(weapon.name), [UNARMED], "weapon")
        _validate_weapon(sheet, weapon)
    _validate_wielding(sheet)
    if sheet.mount and sheet.mount.damage:
        double_damage_dice(sheet.mount.damage)


def _validate_weapon(sheet: SpellchromeSheet, weapon: Weapon) -> None:
    if weapon.item:
        if weapon.damage or weapon.range:
            message = f"the {weapon.name} is an item, so it cannot have damage or range"
            raise Refused(message, "invalid_value", key="item", weapon=weapon.name)
    elif weapon.damage is None:
        message = f"the {weapon.name} needs damage, or item = true"
        raise Refused(message, "missing_key", key="damage", weapon=weapon.name)
    else:
        double_damage_dice(weapon.damage)
    if weapon.range and sheet.ranged_attack is None:
        message = f"the stat ranged_attack is missing, and the {weapon.name} needs it"
        raise Refused(message, "missing_key", key="ranged_attack", weapon=weapon.name)


def _validate_wielding(sheet: SpellchromeSheet) -> None:
    weapons_by_name = {weapon.name: weapon for weapon in sheet.weapons}
    wielded_names = sheet.wielding or ()
    for name in wielded_names:
        if name not in weapons_by_name:
            raise create_unknown_name_error(name, weapons_by_name, "weapon").with_prefix("wielding")
        if wielded_names.count(name) > 1:
            message = f"wielding lists the {name} twice; give each weapon a unique name"
            raise Refused(message, "duplicate_name", name=name)
    required_hands = count_required_hands(weapons_by_name[name] for name in wielded_names)
    if required_hands > HAND_COUNT:
        message = f"wielding needs {required_hands} hands, and the maximum is {HAND_COUNT}"
        raise Refused(message, "no_free_hand", required_hands=required_hands)
