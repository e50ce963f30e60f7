"""The forms in which viewers get events whose required fields are secret. They are never stored.

Each has the tag of the event that it replaces. A withheld number is None.
"""

# pyright: reportIncompatibleVariableOverride=false, reportGeneralTypeIssues=false

from ...events.vocabulary import Damaged, Healed, Intended, Joined, Left, Rolled

SOMEONE = "someone"
SOMETHING = "something"


class RedactedJoined(Joined, frozen=True, tag="joined"):
    """A vague combatant joins. `health` is the word for their hit points."""

    hp: int | None
    max_hp: int | None
    health: str = ""


class RedactedLeft(Left, frozen=True, tag="left"):
    """A visible combatant is hidden. Viewers get this only once they are revealed again."""


class RedactedRolled(Rolled, frozen=True, tag="rolled"):
    """A roll whose modifiers and `total` are withheld. `dice_total` is the dice alone."""

    total: int | None
    dice_total: int | None = None

    @property
    def natural(self) -> int:
        return self.dice_total or 0


class RedactedDamaged(Damaged, frozen=True, tag="damaged"):
    """If the target is vague, `hp` is None and `health` is the word for it."""

    rolled: int | None
    dealt: int | None
    hp: int | None
    absorbed: int | None = 0
    overkill: int | None = 0
    health: str | None = None


class RedactedHealed(Healed, frozen=True, tag="healed"):
    """If the target is vague, `hp` is None and `health` is the word for it."""

    rolled: int | None
    restored: int | None
    hp: int | None
    health: str | None = None


class RedactedIntended(Intended, frozen=True, tag="intended"):
    """A declaration that is secret until its round resolves. `action` is `something`."""
