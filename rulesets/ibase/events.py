"""The events that only iBase has."""

from ...common.name_matching import format_list
from ...events.vocabulary import GameEvent

# A weapon's name can contain its magical bonus, as `spear+1` does, so it is never public.


class Engaged(GameEvent, frozen=True, tag="ibase_engaged"):
    """Two combatants are now in melee with each other."""

    public_fields = ("who", "target")

    who: str
    target: str


class Disengaged(GameEvent, frozen=True, tag="ibase_disengaged"):
    """A combatant leaves every melee."""

    public_fields = ("who",)

    who: str


class WeaponDrawn(GameEvent, frozen=True, tag="ibase_drew"):
    """`weapon` is empty only in a redacted event."""

    public_fields = ("who",)

    who: str
    weapon: str = ""

    def tell(self) -> str:
        return f"{self.who} changes weapon" + (f": {self.weapon}" if self.weapon else "")


class ItemsDropped(GameEvent, frozen=True, tag="ibase_dropped"):
    """`items` are weapon names or `shield`. It is empty only in a redacted event."""

    public_fields = ("who",)

    who: str
    items: tuple[str, ...] = ()

    def tell(self) -> str:
        return f"{self.who} is without their {_format_items(self.items)} until they pick up"


class ItemsPickedUp(GameEvent, frozen=True, tag="ibase_picked_up"):
    """`items` is empty only in a redacted event."""

    public_fields = ("who",)

    who: str
    items: tuple[str, ...] = ()

    def tell(self) -> str:
        return f"{self.who} picks up their {_format_items(self.items)}"


class Ignited(GameEvent, frozen=True, tag="ibase_ignited"):
    """Oil will burn once more. `half` is set for a flask that fell between two targets."""

    who: str
    source: str | None = None
    half: bool = False


class MoraleTested(GameEvent, frozen=True, tag="ibase_morale_tested"):
    """A side must check morale. No field is public: a check implies a `morale` below 12."""

    side: str
    reasons: tuple[str, ...]

    def tell(self) -> str:
        return f"Morale check for {self.side}: {format_list(self.reasons)}"


def _format_items(items: tuple[str, ...]) -> str:
    return format_list(items) or "equipment"
