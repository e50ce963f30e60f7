"""The commands. Every interface builds these structs, and each step stores one.

`Fight.execute` accepts names as typed, and stores them resolved. Tags and field names are the
stored format. Where a default reproduces older behaviour, resolution sets the current one.
"""

from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct

from .vocabulary import DiceMode, Square

type Attribution = Literal["turn", "inferred", "nobody"]
"""The source of a ruling with no `by`: the turn's owner, `Ruleset.infer_source`, or none."""


class Entrant(Struct, frozen=True, omit_defaults=True):
    """A combatant about to join: `sheet` is the ruleset's stat block as it was given.

    `durations` has the remaining rounds of each timed condition in `conditions`.
    """

    name: str
    side: str
    sheet: dict[str, Any]
    dice: DiceMode | None = None
    group: str | None = None
    at: Square | None = None
    current_hp: int | None = None
    temp_hp: int = 0
    conditions: tuple[str, ...] = ()
    hidden: bool = False
    vague: bool = False
    durations: dict[str, int] = {}
    exact: bool = False
    player: str | None = None


class RosterData(Struct, frozen=True, omit_defaults=True):
    """A roster's contents, shaped like the TOML. `source` labels its error messages."""

    data: dict[str, Any]
    source: str = ""


class BaseCommand(Struct, frozen=True, omit_defaults=True, tag_field="type"):
    """A request to change a fight."""


class Start(BaseCommand, frozen=True, tag="new"):
    """Starts a fight. One that is `paused`, or has nobody in it, begins at the first `next`.

    `masked_names` were hidden in a fight that combatants are carried from.
    """

    name: str
    rules: str
    dice: DiceMode
    seed: str
    settings: dict[str, Any] = {}
    entrants: tuple[Entrant, ...] = ()
    paused: bool = False
    masked_names: tuple[str, ...] = ()


class Do(BaseCommand, frozen=True, tag="do"):
    """Declares one intention for each actor. With `defer`, a declared round waits for `next`."""

    actors: tuple[str, ...]
    action: str
    target: str | None = None
    params: dict[str, Any] = {}
    defer: bool = False


class Answer(BaseCommand, frozen=True, tag="answer"):
    """Answers the open action's questions in order, from the one whose id is `question`."""

    values: tuple[str, ...]
    question: str | None = None


class Next(BaseCommand, frozen=True, tag="next"):
    """Ends the turn, segment or round; with `whole_round`, always the round."""

    whole_round: bool = False


class End(BaseCommand, frozen=True, tag="end"):
    """Ends the fight."""


class Roll(BaseCommand, frozen=True, tag="roll"):
    """A roll that no rule called for. With `faces`, real dice were rolled."""

    who: str
    dice: str
    purpose: str
    faces: tuple[int, ...] = ()


class Note(BaseCommand, frozen=True, tag="note"):
    """Adds a remark."""

    text: str
    secret: bool = False


class Ruling(BaseCommand, frozen=True):
    """A change that the game master makes directly. Every subclass is a command type."""


class Damage(Ruling, frozen=True, tag="damage"):
    """`amount` may be dice, rolled once for all the targets."""

    targets: tuple[str, ...]
    amount: str
    by: str | None = None
    attribution: Attribution = "turn"


class Heal(Ruling, frozen=True, tag="heal"):
    """`amount` may be dice, rolled once for all the targets."""

    targets: tuple[str, ...]
    amount: str
    by: str | None = None
    temp: bool = False
    attribution: Attribution = "turn"


class StartEffect(Ruling, frozen=True, tag="effect"):
    """Gives a condition, for a number of rounds or until it is ended.

    The source is credited with any defeat. With `keep_longer`, a later expiry is not replaced.
    """

    targets: tuple[str, ...]
    name: str
    rounds: int | None = None
    by: str | None = None
    attribution: Attribution = "turn"
    keep_longer: bool = False


class EndEffect(Ruling, frozen=True, tag="end_effect"):
    """Ends a condition."""

    targets: tuple[str, ...]
    name: str


class Add(Ruling, frozen=True, tag="add"):
    """Brings in combatants. Resolution turns `rosters` into `entrants` and `settings`."""

    entrants: tuple[Entrant, ...]
    settings: dict[str, Any] = {}
    rosters: tuple[RosterData, ...] = ()


class Remove(Ruling, frozen=True, tag="remove"):
    """Removes combatants from the fight."""

    targets: tuple[str, ...]


class SetStats(Ruling, frozen=True, tag="set"):
    """Changes entries of a stat block; with `at`, puts the combatant on that square.

    `deltas` are added to each target's current values. With `adjustment`, a change of hit points
    is not damage or healing. `player` takes control, and an empty one ends a player's control.
    """

    targets: tuple[str, ...]
    stats: dict[str, Any] = {}
    at: Square | None = None
    deltas: dict[str, int] = {}
    adjustment: bool = False
    player: str | None = None


class SetVisibility(Ruling, frozen=True, tag="visibility"):
    """Changes what players see of combatants. With no `vague`, that stays as it is."""

    targets: tuple[str, ...]
    hidden: bool
    vague: bool | None = None
    exact: bool = False


class Undo(BaseCommand, frozen=True, tag="undo"):
    """Reverts the last steps that are in effect."""

    steps: int = 1


class Redo(BaseCommand, frozen=True, tag="redo"):
    """Reinstates the steps last undone."""

    steps: int = 1


class Fork(BaseCommand, frozen=True, tag="fork"):
    """The steps before this one were copied from the fight `of`, and go on here as `name`.

    With `at`, the live steps after that one are left behind. With `own_dice`, later steps roll
    from a seed derived from the previous seed and `name`.
    """

    name: str
    of: str
    at: int | None = None
    what_if: bool = True
    own_dice: bool = False


if TYPE_CHECKING:
    type AnyRuling = Ruling
else:
    AnyRuling = reduce(or_, Ruling.__subclasses__())

type ActionCommand = Start | Do | Next | End | Roll | AnyRuling
"""The commands that open an action, which runs the rules and may stop to ask."""

type TimelineCommand = ActionCommand | Answer | Note
"""The commands that make up the live timeline."""


class Amend(BaseCommand, frozen=True, tag="amend"):
    """Replaces a step, or with no `command` drops it, and runs the later steps again.

    `dropped` are the later steps that had become illegal, which `drop_illegal` permits. `answers`
    are for questions that the original steps never asked.
    """

    step: int
    command: TimelineCommand | None = None
    dropped: tuple[int, ...] = ()
    answers: tuple[str, ...] = ()
    drop_illegal: bool = False


type Command = TimelineCommand | Undo | Redo | Amend | Fork
