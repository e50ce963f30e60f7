"""The conditions that Spellchrome's rules read or apply."""

PRONE, HELPLESS, MOUNTED = "prone", "helpless", "mounted"
GRAPPLING, PINNED = "grappling", "pinned"
DEFENDING = "defending"

FIGHTING_DEFENSIVELY, TOTAL_DEFENCE, TUMBLING = "fighting-defensively", "total-defence", "tumbling"
STANCES = (FIGHTING_DEFENSIVELY, TOTAL_DEFENCE, TUMBLING)

DISABLED, DYING, STABLE, DEAD = "disabled", "dying", "stable", "dead"
INJURY_CONDITIONS = (DISABLED, DYING, STABLE, DEAD)

DEFEAT_CONDITIONS = (DYING, STABLE, "unconscious", DEAD)
ENCOUNTER_CONDITIONS = (PRONE, MOUNTED, GRAPPLING, PINNED, DEFENDING, *STANCES)
