"""The conditions that the S&S rules read."""

BACK_TURNED = "back-turned"
BRACED = "braced"
CHARGING = "charging"
DOWN = "down"
PRONE = "prone"
