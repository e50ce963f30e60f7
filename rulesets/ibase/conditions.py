"""The conditions that the rules read."""

from ..state import Combatant

DEAD, DYING, DESTROYED, UNCONSCIOUS = "dead", "dying", "destroyed", "unconscious"
FLED, SURRENDERED, TURNED = "fled", "surrendered", "turned"
SURPRISED, WITHDRAWING, FLEEING, CORNERED = "surprised", "withdrawing", "fleeing", "cornered"
BURNING, DISARMED, SHAKEN, WOUNDED = "burning", "disarmed", "shaken", "wounded"

TERMINAL_CONDITIONS = (DEAD, DYING, DESTROYED)
HELPLESS_CONDITIONS = (*TERMINAL_CONDITIONS, UNCONSCIOUS)
DEFEAT_CONDITIONS = (*HELPLESS_CONDITIONS, FLED, SURRENDERED, TURNED)
ENCOUNTER_CONDITIONS = (
    FLED,
    SURRENDERED,
    TURNED,
    SURPRISED,
    WITHDRAWING,
    FLEEING,
    CORNERED,
    BURNING,
    DISARMED,
    SHAKEN,
)


def is_dead(combatant: Combatant) -> bool:
    return DEAD in combatant.conditions or DESTROYED in combatant.conditions
