"""The events of the tracker. Their tags and field names are the stored format."""

from ...events.vocabulary import GameEvent


class ArrivedLate(GameEvent, frozen=True, tag="tracker_arrived_late"):
    """`who` joined above the current turn, after someone had acted in this round."""

    public_fields = ("who",)

    who: str

    def tell(self) -> str:
        return f"{self.who} has their first turn in the next round"


class Delayed(GameEvent, frozen=True, tag="tracker_delayed"):
    """`who` moved down the order on their own turn, and has the turn again at the new index."""

    public_fields = ("who",)

    who: str

    def tell(self) -> str:
        return f"{self.who} delays their turn"


class Preempted(GameEvent, frozen=True, tag="tracker_preempted"):
    """The order changed before anyone acted, so the round restarts from its first turn."""

    public_fields = ("who",)

    who: str

    def tell(self) -> str:
        return f"{self.who}'s turn comes later in this round"
