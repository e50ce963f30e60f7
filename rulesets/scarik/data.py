"""The built-in weapons and mounts. A roster entry replaces the built-in of the same name."""

from functools import lru_cache
from typing import Annotated, Literal

from msgspec import Meta

from ..actions import NonNegativeInt, Slug, about
from ..state import Record

type WeaponKind = Literal[
    "plain", "sword", "axe", "lance", "great-spear", "natural", "bow", "thrown"
]

MAX_DAMAGE_DICE = 100
UNARMED = "unarmed"

DiceCount = Annotated[int, Meta(ge=1, le=MAX_DAMAGE_DICE)]


class Weapon(Record, frozen=True):
    """A weapon, which is rolled with the skill of the same name."""

    name: Slug
    kind: Annotated[WeaponKind, about("which of the rules for weapons apply")] = "plain"
    two_handed: Annotated[bool, about("no shield; in melee, 1d6 more damage")] = False
    extra_dice: Annotated[int, Meta(ge=-100, le=100), about("d6s added to the wielder's")] = 0
    dice: Annotated[DiceCount | None, about("d6s instead of the wielder's")] = None
    plus: Annotated[int, about("points added to damage")] = 0
    range: Annotated[NonNegativeInt, about("yards, for a bow or a thrown weapon")] = 0

    @property
    def is_missile(self) -> bool:
        return self.kind in ("bow", "thrown")


class Mount(Record, frozen=True):
    name: Slug
    dice: Annotated[DiceCount, about("its damage, in d6s")]


_WEAPONS = (
    Weapon("sword", "sword"),
    Weapon("great-sword", "sword", two_handed=True),
    Weapon("axe", "axe"),
    Weapon("great-axe", "axe", two_handed=True),
    Weapon("spear"),
    Weapon("great-spear", "great-spear", two_handed=True),
    Weapon("lance", "lance"),
    Weapon("mace"),
    Weapon("dagger", extra_dice=-1),
    Weapon("bow", "bow", two_handed=True, dice=3, range=150),
    Weapon("crossbow", "bow", two_handed=True, dice=1, plus=10, range=150),
    Weapon("javelin", "thrown", extra_dice=-1, range=30),
    Weapon("natural", "natural"),
    Weapon(UNARMED, "natural", extra_dice=-2),
)
_MOUNTS = (Mount("rouncey", 4), Mount("courser", 5), Mount("charger", 6), Mount("large-charger", 7))


@lru_cache(maxsize=32)
def index_weapons(roster_weapons: tuple[Weapon, ...]) -> dict[str, Weapon]:
    return {weapon.name: weapon for weapon in (*_WEAPONS, *roster_weapons)}


@lru_cache(maxsize=32)
def index_mounts(roster_mounts: tuple[Mount, ...]) -> dict[str, Mount]:
    return {mount.name: mount for mount in (*_MOUNTS, *roster_mounts)}
