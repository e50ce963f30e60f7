"""The stat block, and the settings, weapons and spells that a roster defines."""

from typing import Annotated, Literal

from msgspec import Meta, field

from ..actions import DiceText, NonNegativeInt, Positive, Slug, about
from ..state import Record

type Build = Literal["human", "dwarf", "halfling"]
Score = Annotated[int, Meta(ge=3, le=18)]
Ability = Annotated[Score | None, about("3 to 18; a character needs all four")]

_ABILITY_MODIFIERS = dict(enumerate((-3, -2, -2, -1, -1, -1, 0, 0, 0, 0, 1, 1, 1, 2, 2, 3), 3))


class Weapon(Record, frozen=True):
    """A `bow` shoots arrows or quarrels. A `thrown` weapon serves in melee too."""

    name: Slug
    size: Literal["small", "medium", "large"]
    damage: DiceText
    use: Literal["melee", "thrown", "sling", "bow"] = "melee"
    plus: int = 0
    magical: bool = False
    silvered: bool = False


class Spell(Record, frozen=True):
    """Exactly one of `damage` and `healing` is set. `uses` is per caster per day."""

    name: Slug
    damage: DiceText | None = None
    healing: DiceText | None = None
    save: Literal["none", "half", "negates"] = "none"
    targets: Positive = 1
    uses: Positive = 1
    area: bool = False


class Sheet(Record, frozen=True, kw_only=True):
    kind: Annotated[Slug, about("human, elf, dwarf, halfling, goblin, skeleton or any other")]
    hp: Positive
    strength: Ability = field(name="str", default=None)
    dexterity: Ability = field(name="dex", default=None)
    constitution: Ability = field(name="con", default=None)
    intelligence: Ability = field(name="int", default=None)
    hit_dice: Annotated[Positive | str | None, about("makes a monster: 1, 2*, 3+1, 1/2")] = None
    morale: Annotated[
        Annotated[int, Meta(ge=2, le=12)] | None,
        about("for monsters and retainers; 12 never fails"),
    ] = None
    build: Annotated[Build | None, about("whose weapon limits apply, if not the kind's")] = None
    undead: Annotated[bool | None, about("if not as the kind")] = None
    ac: Annotated[int | None, about("natural armour class, before shield and Dexterity")] = None
    armour: Literal["none", "leather", "chain", "plate"] = "none"
    armour_plus: Annotated[NonNegativeInt, about("the bonus of magical armour")] = 0
    shield: Literal["none", "normal", "heavy"] = "none"
    shield_plus: Annotated[NonNegativeInt, about("the bonus of a magical shield")] = 0
    shield_wear: Annotated[NonNegativeInt, about("resilience that the shield has lost")] = 0
    weapon: Annotated[Slug | None, about("such as mace, silvered-dagger, spear+1, unarmed")] = None
    spares: Annotated[tuple[Slug, ...], about("other weapons carried")] = ()
    damage: Annotated[DiceText | None, about("of claws or a bite, in place of a weapon")] = None
    oil: Annotated[NonNegativeInt, about("flasks left")] = 0
    attack_bonus: int = 0
    surprise_bonus: Annotated[int, about("the side's best is added to its surprise die")] = 0
    save: Annotated[int | None, about("the d20 target of a save, if not the setting")] = None
    speed: Annotated[NonNegativeInt, about("feet a round")] = 40
    cleric_level: Annotated[NonNegativeInt, about("for turning undead")] = 0
    spells: Annotated[tuple[Slug, ...], about("names of the roster's spells")] = ()
    spells_used: Annotated[dict[Slug, NonNegativeInt], about("uses spent today")] = {}
    death_wounds: NonNegativeInt = 0
    healed_today: Annotated[bool, about("they have had the day's healing")] = False
    healed_since_rest: Annotated[NonNegativeInt, about("hit points regained while wounded")] = 0


class Settings(Record, frozen=True):
    surprise_on: Annotated[NonNegativeInt, about("surprised on this or less; 0 for no roll")] = 2
    save: Annotated[int, about("the save target of anyone without their own")] = 15
    unarmed_damage: DiceText = "1d2"
    healing: Annotated[DiceText, about("what the heal action restores")] = "1d6"
    spell: Annotated[tuple[Spell, ...], about("the roster's spells")] = ()
    weapon: Annotated[tuple[Weapon, ...], about("the roster's own weapons")] = ()


def get_ability_modifier(score: int | None) -> int:
    """Return 0 for a `score` of None, which is a monster without the ability."""
    return _ABILITY_MODIFIERS[score] if score else 0


def is_monster(sheet: Sheet) -> bool:
    return sheet.hit_dice is not None


def halve_amount(amount: int) -> int:
    """Round down, but never reduce a positive `amount` below 1."""
    return min(amount, max(1, amount // 2))


def list_known_spells(settings: Settings, sheet: Sheet) -> list[Spell]:
    return [spell for spell in settings.spell if spell.name in sheet.spells]


def count_remaining_uses(sheet: Sheet, spell: Spell) -> int:
    return max(0, spell.uses - sheet.spells_used.get(spell.name, 0))
