"""The state of a Spellchrome fight, and the reducers of its events."""

from collections.abc import Mapping

from msgspec.structs import replace

from ...events.vocabulary import Event, Moved, Square, TurnStarted
from ..parts.geometry import SQUARE_FEET
from ..reducers import Reducer
from ..state import Combatant, State
from ..table import Table
from .conditions import DISABLED, GRAPPLING, HELPLESS, MOUNTED, PINNED, PRONE
from .events import (
    GearMoved,
    GrappleChanged,
    MountLeft,
    OpportunityTaken,
    Tumbled,
    TurnBudget,
    TurnSpent,
    WardChanged,
)
from .sheet import UNARMED, Mount, SpellchromeSettings, SpellchromeSheet, Weapon

CRAWL_SPEED = 5
FULL_TURN_BUDGET = TurnBudget()
_DEFAULT_MOUNT = Mount()


class SpellchromeCombatant(Combatant[SpellchromeSheet], frozen=True):
    """`hands` is None until it first changes, and until then the sheet says what is held.

    `dropped` maps each of the combatant's own weapons that is on the ground to its square.
    """

    hands: tuple[str, ...] | None = None
    dropped: dict[str, Square | None] = {}
    ward: str | None = None
    tumble_bonus: int = 0
    opportunity_round: int = 0
    opponent: str | None = None
    helping: str | None = None
    mount_at: Square | None = None

    @property
    def is_helpless(self) -> bool:
        return self.defeated or HELPLESS in self.conditions

    @property
    def is_grappling(self) -> bool:
        return GRAPPLING in self.conditions or PINNED in self.conditions

    @property
    def ridden_mount(self) -> Mount | None:
        """A ruling can mount a combatant whose sheet has no mount; they get the default one."""
        return (self.sheet.mount or _DEFAULT_MOUNT) if MOUNTED in self.conditions else None

    @property
    def current_speed(self) -> int:
        """Feet in one move action."""
        if mount := self.ridden_mount:
            return mount.speed
        if PRONE in self.conditions:
            return min(self.sheet.speed, CRAWL_SPEED)
        return self.sheet.speed // 2 if DISABLED in self.conditions else self.sheet.speed

    @property
    def held_weapons(self) -> list[Weapon]:
        """The weapons and items in hand, the primary hand's first."""
        weapons = self.sheet.weapons
        names = self.sheet.wielding if self.hands is None else self.hands
        if names is None:
            return list(weapons[:1])
        return [weapon for name in names for weapon in weapons if weapon.name == name]

    @property
    def ready_weapons(self) -> list[Weapon]:
        """The held weapons that can attack."""
        return [weapon for weapon in self.held_weapons if not weapon.item]

    @property
    def melee_weapons(self) -> list[Weapon]:
        return [weapon for weapon in self.held_weapons if weapon.is_melee]

    @property
    def stowed_weapons(self) -> list[Weapon]:
        held_weapons = self.held_weapons
        return [
            weapon
            for weapon in self.sheet.weapons
            if weapon not in held_weapons and weapon.name not in self.dropped
        ]

    @property
    def melee_reach(self) -> int:
        return max([weapon.reach for weapon in self.melee_weapons], default=SQUARE_FEET)

    @property
    def is_guarded(self) -> bool:
        """Whether the combatant counts as armed in melee."""
        return bool(self.melee_weapons) or "guarded-unarmed-attack" in self.sheet.feats


class SpellchromeState(State[SpellchromeCombatant, SpellchromeSettings], frozen=True):
    """`feet_moved` is the distance that the current actor has moved this turn, by `Moved.how`."""

    turn_budget: TurnBudget = FULL_TURN_BUDGET
    feet_moved: dict[str, int] = {}

    @property
    def unarmed_weapon(self) -> Weapon:
        return Weapon(UNARMED, self.settings.unarmed_damage)

    def get_grapple_helpers(self, *grapplers: str) -> list[SpellchromeCombatant]:
        return [helper for helper in self.combatants.values() if helper.helping in grapplers]


type SpellchromeTable = Table[SpellchromeState]


def _set_turn_budget(state: SpellchromeState, budget: TurnBudget) -> SpellchromeState:
    feet_moved = {} if budget == FULL_TURN_BUDGET else state.feet_moved
    return replace(state, turn_budget=budget, feet_moved=feet_moved)


def _add_feet_moved(state: SpellchromeState, event: Moved) -> SpellchromeState:
    if event.who != state.turn or event.ruling:
        return state
    total = state.feet_moved.get(event.how, 0) + event.feet
    return replace(state, feet_moved=state.feet_moved | {event.how: total})


REDUCERS: Mapping[type[Event], Reducer[SpellchromeState] | None] = {
    TurnStarted: lambda state, _: _set_turn_budget(state, FULL_TURN_BUDGET),
    TurnSpent: lambda state, event: _set_turn_budget(state, event.left),
    Moved: _add_feet_moved,
    GearMoved: lambda state, event: state.changing(
        event.who, hands=event.hands, dropped=event.dropped
    ),
    OpportunityTaken: lambda state, event: state.changing(event.who, opportunity_round=event.round),
    GrappleChanged: lambda state, event: state.changing(
        event.who, opponent=event.opponent, helping=event.helping
    ),
    WardChanged: lambda state, event: state.changing(event.who, ward=event.ward),
    Tumbled: lambda state, event: state.changing(event.who, tumble_bonus=event.bonus),
    MountLeft: lambda state, event: state.changing(event.who, mount_at=event.at),
}
