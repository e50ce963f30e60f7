"""The events that all games share.

An event records an outcome, so folding one never needs a rule. Tags and field names are the stored
format: add fields with defaults, and never rename or remove one.
"""

from typing import Any, ClassVar, Literal

from msgspec import Struct

type Square = tuple[int, int]
type DiceMode = Literal["engine", "table"]
type Modifiers = dict[str, int]
type AttackOutcome = Literal["hit", "critical", "miss", "fumble", "blocked"]


class Event(Struct, frozen=True, omit_defaults=True, gc=False, tag_field="type"):
    """Something that happened in a fight."""

    public_fields: ClassVar[tuple[str, ...]] = ()
    """The allow-list: what players get of the event if it involves a vague or hidden combatant.
    The event is withheld if it lists nothing, or omits a field that has no default."""


class GameEvent(Event, frozen=True):
    """The base of an event that belongs to one ruleset."""

    def tell(self) -> str | None:
        """Return this event as a line of narration, or None if it needs none."""
        return None


class FightStarted(Event, frozen=True, tag="fight_started"):
    """Opens a fight, with everything needed to check it later."""

    public_fields = ("rules", "version", "dice", "algorithm")

    rules: str
    version: int
    dice: DiceMode
    seed: str
    algorithm: str
    settings: dict[str, Any]


class SettingsChanged(Event, frozen=True, tag="settings_changed"):
    """Replaces the fight's settings."""

    settings: dict[str, Any]


class FightEnded(Event, frozen=True, tag="fight_ended"):
    """`winner` is the last side standing, if any. `called` means that a person ended it."""

    public_fields = ("winner", "called")

    winner: str | None = None
    called: bool = False


class FightResumed(Event, frozen=True, tag="fight_resumed"):
    """A fight that the rules had ended goes on, because a ruling gave it two sides again."""


class Joined(Event, frozen=True, tag="joined"):
    """A combatant enters, with a full copy of their stat block."""

    public_fields = (
        "who",
        "side",
        "dice",
        "group",
        "at",
        "conditions",
        "defeated",
        "ruling",
        "player",
    )

    who: str
    side: str
    hp: int
    max_hp: int
    sheet: dict[str, Any]
    dice: DiceMode
    group: str | None = None
    at: Square | None = None
    temp_hp: int = 0
    conditions: tuple[str, ...] = ()
    defeated: bool = False
    hidden: bool = False
    vague: bool = False
    ruling: bool = False
    exact: bool = False
    player: str | None = None


class Left(Event, frozen=True, tag="left"):
    """A combatant is taken out of the fight."""

    public_fields = ("who", "ruling")

    who: str
    ruling: bool = False


class VisibilityChanged(Event, frozen=True, tag="visibility_changed"):
    """Players see nothing of a `hidden` combatant, and no numbers of a `vague` one.

    A foe of a player side is vague too, unless `exact` is set.
    """

    who: str
    hidden: bool
    vague: bool
    exact: bool = False


class PlayerChanged(Event, frozen=True, tag="player_changed"):
    """`player` controls the combatant from now on. With None, only the game master does."""

    public_fields = ("who", "player")

    who: str
    player: str | None = None


class RoundStarted(Event, frozen=True, tag="round_started"):
    """Rounds are numbered from 1."""

    public_fields = ("round",)

    round: int


class SegmentStarted(Event, frozen=True, tag="segment_started"):
    """A numbered part of a round opens."""

    public_fields = ("segment",)

    segment: int


class TurnStarted(Event, frozen=True, tag="turn_started"):
    """It is this combatant's turn."""

    public_fields = ("who",)

    who: str


class OrderSet(Event, frozen=True, tag="order_set"):
    """The order of acting, first to last, with the `initiative` behind it where that lasts."""

    order: tuple[str, ...]
    initiative: dict[str, int] = {}


class Intended(Event, frozen=True, tag="intended"):
    """An intention is declared, to be carried out when the round resolves."""

    public_fields = ("who", "action", "target")

    who: str
    action: str
    target: str | None = None
    params: dict[str, Any] = {}


class Acted(Event, frozen=True, tag="acted"):
    """An intention is carried out. What it achieves follows."""

    public_fields = ("who", "action", "target")

    who: str
    action: str
    target: str | None = None
    params: dict[str, Any] = {}


class Asked(Event, frozen=True, tag="asked"):
    """The action waits for a roll of `dice`, or for one of `options`.

    The `concurrent` questions are open too, and may be answered first.
    """

    who: str
    purpose: str
    dice: str | None = None
    options: tuple[str, ...] = ()
    concurrent: "tuple[Asked, ...]" = ()


class Rolled(Event, frozen=True, tag="rolled"):
    """A roll of the bare `dice`. `total` includes the modifiers.

    `faces` is empty if only a total was typed. `dropped` indexes the faces that do not count, and
    `sides` is given only for mixed dice. Engine dice have `draw`, the count of this roller's
    earlier rolls for this purpose; table dice have `entered`.
    """

    public_fields = ("who", "purpose", "dice", "faces", "draw", "entered", "dropped", "sides")

    who: str
    purpose: str
    dice: str
    total: int
    faces: tuple[int, ...] = ()
    modifiers: Modifiers = {}
    draw: int | None = None
    entered: bool = False
    dropped: tuple[int, ...] = ()
    sides: tuple[int, ...] = ()

    @property
    def natural(self) -> int:
        """What the dice alone show."""
        return self.total - sum(self.modifiers.values())


class Chose(Event, frozen=True, tag="chose"):
    """The answer to a choice."""

    who: str
    purpose: str
    option: str


class Checked(Event, frozen=True, tag="checked"):
    """What a roll means, such as "hits AC 26". `modifiers` are those of the number to beat."""

    public_fields = ("who", "purpose", "passed")

    who: str
    purpose: str
    passed: bool
    verdict: str
    modifiers: Modifiers = {}


class Attacked(Event, frozen=True, tag="attacked"):
    """The final result of one attack. `modifiers` are those that make up `defence`."""

    public_fields = ("source", "target", "action", "outcome")

    source: str
    target: str
    action: str
    outcome: AttackOutcome
    defence: int | None = None
    modifiers: Modifiers = {}


class Damaged(Event, frozen=True, tag="damaged"):
    """Of `rolled`, armour and resistance stopped `absorbed`, and `dealt` got through.

    `overkill` is the part of `dealt` beyond the hit points left. `changes` itemises the way from
    `rolled` to `dealt`. `hp` and `temp_hp` are the target's afterwards.
    """

    public_fields = ("target", "action", "dealt", "source", "ruling")

    target: str
    action: str
    rolled: int
    dealt: int
    hp: int
    source: str | None = None
    absorbed: int = 0
    overkill: int = 0
    temp_hp: int = 0
    changes: Modifiers = {}
    ruling: bool = False


class Healed(Event, frozen=True, tag="healed"):
    """Of `rolled`, `restored` took effect. `hp` and `temp_hp` are as for damage.

    An `adjustment` assigns `hp` and `temp_hp`, up or down, and its amounts are 0.
    """

    public_fields = ("target", "action", "source", "temporary", "ruling", "adjustment")

    target: str
    action: str
    rolled: int
    restored: int
    hp: int
    source: str | None = None
    temp_hp: int = 0
    temporary: bool = False
    ruling: bool = False
    adjustment: bool = False


class ConditionGained(Event, frozen=True, tag="condition_gained"):
    """With `rounds`, it ends as the present turn comes round for that many times."""

    public_fields = ("who", "condition", "rounds", "ruling")

    who: str
    condition: str
    cause: str
    rounds: int | None = None
    ruling: bool = False


class ConditionLost(Event, frozen=True, tag="condition_lost"):
    """A condition ends."""

    public_fields = ("who", "condition", "ruling")

    who: str
    condition: str
    cause: str
    ruling: bool = False


class Defeated(Event, frozen=True, tag="defeated"):
    """A combatant can fight no longer. The condition that says why is its own event."""

    public_fields = ("who", "by")

    who: str
    by: str | None = None


class Recovered(Event, frozen=True, tag="recovered"):
    """A defeated combatant can fight again."""

    public_fields = ("who",)

    who: str


class Moved(Event, frozen=True, tag="moved"):
    """`to` is None in a fight without positions."""

    public_fields = ("who", "how", "feet", "to", "ruling")

    who: str
    how: str
    feet: int
    to: Square | None = None
    ruling: bool = False


class Obstructed(Event, frozen=True, tag="obstructed"):
    """A move ends early, because a hidden combatant is in the way."""

    public_fields = ("who",)

    who: str


class StatChanged(Event, frozen=True, tag="stat_changed"):
    """One entry of a stat block changes. `stat` may be `table.key`, as in `skills.art`."""

    public_fields = ("who", "stat", "ruling")

    who: str
    stat: str
    value: Any
    was: Any
    cause: str
    max_hp: int | None = None
    ruling: bool = False


class Remarked(Event, frozen=True, tag="remarked"):
    """The rules say something that changes no state: `who` and `text` make a sentence."""

    who: str
    text: str


class Noted(Event, frozen=True, tag="noted"):
    """A person's remark. Players do not see a `secret` one."""

    text: str
    secret: bool = False


COMMON_EVENTS = tuple(cls for cls in Event.__subclasses__() if cls is not GameEvent)
