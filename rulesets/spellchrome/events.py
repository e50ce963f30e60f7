"""Spellchrome's own events."""

from msgspec import Struct

from ...events.vocabulary import GameEvent, Square


class TurnBudget(Struct, frozen=True, omit_defaults=True, gc=False):
    """What remains of the current turn. Of its two `actions`, one may be the `standard` one."""

    actions: int = 2
    standard: bool = True
    moves: int = 0
    stepped: bool = False
    odd_diagonal: bool = False
    mount_attacked: bool = False
    forfeited: bool = False


class TurnSpent(GameEvent, frozen=True, tag="spellchrome_turn_spent"):
    """Part of a turn is used. `left` is the remaining budget."""

    who: str
    left: TurnBudget


class GearMoved(GameEvent, frozen=True, tag="spellchrome_gear_moved"):
    """`who` now holds `hands`, and owns the `dropped` weapons. `how` is as "drops the axe"."""

    public_fields = ("who", "how", "hands", "dropped")

    who: str
    how: str | None
    hands: tuple[str, ...] | None
    dropped: dict[str, Square | None] = {}

    def tell(self) -> str | None:
        return self.how and f"{self.who} {self.how}"


class OpportunityTaken(GameEvent, frozen=True, tag="spellchrome_opportunity_taken"):
    """`who` uses their attack of opportunity for `round`."""

    public_fields = ("who", "round")

    who: str
    round: int

    def tell(self) -> str:
        return f"{self.who} makes an attack of opportunity"


class GrappleChanged(GameEvent, frozen=True, tag="spellchrome_grapple_changed"):
    """`who` is now grappling an `opponent`, or `helping` an ally who is, or neither."""

    who: str
    opponent: str | None = None
    helping: str | None = None


class WardChanged(GameEvent, frozen=True, tag="spellchrome_ward_changed"):
    """`who` now defends the ally `ward`, or with None nobody."""

    who: str
    ward: str | None = None


class Tumbled(GameEvent, frozen=True, tag="spellchrome_tumbled"):
    """`bonus` is added to the AC of `who` while they are tumbling."""

    who: str
    bonus: int


class MountLeft(GameEvent, frozen=True, tag="spellchrome_mount_left"):
    """The mount or vehicle of `who` now stands, without its rider, on the square `at`."""

    who: str
    at: Square | None
