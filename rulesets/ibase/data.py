"""The game's tables: weapons, armour, shields and creature kinds."""

from .sheet import Weapon

UNARMED, SHIELD = "unarmed", "shield"

STANDARD_WEAPONS = (
    Weapon("dagger", "small", "1d4", "thrown"),
    Weapon("sling", "small", "1d4", "sling"),
    Weapon("hand-axe", "small", "1d6", "thrown"),
    Weapon("shortsword", "small", "1d6"),
    Weapon("warhammer", "small", "1d6", "thrown"),
    Weapon("club", "medium", "1d4"),
    Weapon("spear", "medium", "1d6", "thrown"),
    Weapon("shortbow", "medium", "1d6", "bow"),
    Weapon("light-crossbow", "medium", "1d6", "bow"),
    Weapon("battle-axe", "medium", "1d8"),
    Weapon("longsword", "medium", "1d8"),
    Weapon("mace", "medium", "1d8"),
    Weapon("quarterstaff", "large", "1d6"),
    Weapon("longbow", "large", "1d8", "bow"),
    Weapon("heavy-crossbow", "large", "1d8", "bow"),
    Weapon("great-axe", "large", "1d10"),
    Weapon("pole-arm", "large", "1d10"),
    Weapon("two-handed-sword", "large", "1d10"),
)

ARMOUR_CLASSES = {"none": 9, "leather": 7, "chain": 5, "plate": 3}
SHIELD_RESILIENCE = {"none": 0, "normal": 1, "heavy": 2}

SKELETON = "skeleton"
UNDEAD_KINDS = (
    SKELETON,
    "zombie",
    "ghoul",
    "wight",
    "wraith",
    "mummy",
    "spectre",
    "vampire",
    "ghost",
    "undead",
)
SMALL_KINDS = ("halfling", "goblin", "kobold", "gnome")
KNOWN_KINDS = ("human", "elf", "dwarf", *SMALL_KINDS, *UNDEAD_KINDS)
