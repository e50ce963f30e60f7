"""The conditions that the rules read. They have the same effect when a ruling sets them."""

PRONE = "prone"
UNHORSED = "unhorsed"
DISARMED = "disarmed"

INSPIRED = "inspired"
DISHEARTENED = "disheartened"
MADDENED = "maddened"
FIGHTING_ON = "fighting-on"

RESOLUTE = "resolute"
FLEEING = "fleeing"
PANICKED = "panicked"
FLED = "fled"
SURRENDERED = "surrendered"

UNCONSCIOUS = "unconscious"
DYING = "dying"
MORTALLY_WOUNDED = "mortally-wounded"
DEAD = "dead"

DEFEAT_CONDITIONS = (UNCONSCIOUS, DYING, MORTALLY_WOUNDED, DEAD, SURRENDERED, FLED, MADDENED)
ENCOUNTER_CONDITIONS = (
    PRONE,
    UNHORSED,
    DISARMED,
    INSPIRED,
    DISHEARTENED,
    FIGHTING_ON,
    RESOLUTE,
    FLEEING,
    PANICKED,
    FLED,
)
