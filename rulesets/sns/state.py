"""The state of an S&S fight, and its reducers."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from ...events import vocabulary
from ..parts.geometry import SQUARE_FEET
from ..reducers import Reducer
from ..state import Combatant, State
from . import events
from .conditions import CHARGING, PRONE
from .events import DEFAULT_ATTACK, AttackSpec
from .sheet import Settings, Sheet

type SnSCombatant = Combatant[Sheet]

CHARGE, WALK = "charge", "walk"

_FIELDS_BY_COMBATANT = ("charges", "braces", "attack_counts", "usage", "odd_diagonal", "run_ups")


class Charge(Struct, frozen=True, gc=False):
    """It stays in the state until the end of the segment in which it has `ended`."""

    declaration: events.ChargeBegun
    feet: int = 0
    ended: bool = False
    struck: bool = False

    @property
    def feet_since_declaration(self) -> int:
        return self.feet - self.declaration.run_up


class SegmentUsage(Struct, frozen=True, gc=False):
    """What a combatant has used of the current segment."""

    feet: int = 0
    attack_count: int = 0
    stood_up: bool = False


NO_USAGE = SegmentUsage()


class SnSState(State[SnSCombatant, Settings], frozen=True):
    """`charges` are in the order declared, and `attack_counts` are for the current round.

    `run_ups` has the charge length in feet of each combatant who charged in this segment or the
    previous one and has not stopped since.
    """

    charges: dict[str, Charge] = {}
    braces: dict[str, AttackSpec] = {}
    attack_counts: dict[str, int] = {}
    usage: dict[str, SegmentUsage] = {}
    odd_diagonal: dict[str, bool] = {}
    engagements: tuple[tuple[str, str], ...] = ()
    run_ups: dict[str, int] = {}

    def get_usage(self, who: str) -> SegmentUsage:
        return self.usage.get(who, NO_USAGE)

    def get_brace(self, who: str) -> AttackSpec:
        return self.braces.get(who, DEFAULT_ATTACK)

    def count_attacks_left(self, who: str) -> int:
        sheet = self.combatants[who].sheet
        return max(0, sheet.attacks_per_round - self.attack_counts.get(who, 0))

    def get_active_charge(self, who: str) -> Charge | None:
        charge = self.charges.get(who)
        return charge if charge and not charge.ended else None

    def are_engaged(self, who: str, foe: str) -> bool:
        return (who, foe) in self.engagements or (foe, who) in self.engagements


def remove_absent_combatants(state: SnSState) -> SnSState:
    """Return `state` without the entries of those who are not in `state.combatants`."""
    names = state.combatants.keys()
    fields = {
        field: {who: value for who, value in getattr(state, field).items() if who in names}
        for field in _FIELDS_BY_COMBATANT
    }
    engagements = tuple(pair for pair in state.engagements if names >= set(pair))
    return replace(state, engagements=engagements, **fields)


def _apply_segment_started(state: SnSState, _: vocabulary.SegmentStarted) -> SnSState:
    if not (state.charges or state.run_ups):
        return replace(state, odd_diagonal={}, usage={}) if state.usage else state
    charges = {who: charge for who, charge in state.charges.items() if not charge.ended}
    odd_diagonal = {who: is_odd for who, is_odd in state.odd_diagonal.items() if who in charges}
    run_ups = {who: feet for who, feet in state.run_ups.items() if state.get_usage(who).feet}
    return replace(state, charges=charges, odd_diagonal=odd_diagonal, usage={}, run_ups=run_ups)


def _apply_moved(state: SnSState, event: vocabulary.Moved) -> SnSState:
    who, charges, usage = event.who, state.charges, state.usage
    if event.how == CHARGE:
        # Difficult ground slows a charge, and must not make it count as a longer one.
        is_difficult = event.to in state.settings.map.difficult_set
        feet = charges[who].feet + (min(event.feet, SQUARE_FEET) if is_difficult else event.feet)
        charges = {**charges, who: replace(charges[who], feet=feet)}
        state = replace(state, run_ups={**state.run_ups, who: feet})
    else:
        state = _clear_run_up(state, who)
    if event.how in (CHARGE, WALK):
        previous = state.get_usage(who)
        usage = {**usage, who: replace(previous, feet=previous.feet + event.feet)}
    engagements = tuple([pair for pair in state.engagements if who not in pair])
    return replace(state, charges=charges, usage=usage, engagements=engagements)


def _apply_attack_spent(state: SnSState, event: events.AttackSpent) -> SnSState:
    who, usage = event.who, state.get_usage(event.who)
    return replace(
        _clear_run_up(state, who),
        attack_counts={**state.attack_counts, who: state.attack_counts.get(who, 0) + 1},
        usage={**state.usage, who: replace(usage, attack_count=usage.attack_count + 1)},
    )


def _apply_stood_up(state: SnSState, event: events.StoodUp) -> SnSState:
    usage = replace(state.get_usage(event.who), stood_up=True)
    return replace(state, usage={**state.usage, event.who: usage})


def _apply_charge_ended(state: SnSState, event: events.ChargeEnded) -> SnSState:
    charge = replace(state.charges[event.who], ended=True, struck=event.struck)
    if event.struck:
        state = _clear_run_up(state, event.who)
    return replace(state, charges={**state.charges, event.who: charge})


def _clear_run_up(state: SnSState, who: str) -> SnSState:
    if who not in state.run_ups:
        return state
    run_ups = {name: feet for name, feet in state.run_ups.items() if name != who}
    return replace(state, run_ups=run_ups)


REDUCERS: Mapping[type[vocabulary.Event], Reducer[SnSState]] = {
    vocabulary.RoundStarted: lambda s, _: replace(s, attack_counts={}),
    vocabulary.SegmentStarted: _apply_segment_started,
    vocabulary.Moved: _apply_moved,
    vocabulary.Left: lambda s, _: remove_absent_combatants(s),
    vocabulary.Defeated: lambda s, e: _clear_run_up(s, e.who),
    vocabulary.ConditionGained: lambda s, e: _clear_run_up(s, e.who) if e.condition == PRONE else s,
    vocabulary.ConditionLost: lambda s, e: (
        _clear_run_up(s, e.who) if e.ruling and e.condition == CHARGING else s
    ),
    events.ChargeBegun: lambda s, e: replace(s, charges={**s.charges, e.who: Charge(e, e.run_up)}),
    events.ChargeEnded: _apply_charge_ended,
    events.WeaponBraced: lambda s, e: replace(
        _clear_run_up(s, e.who), braces={**s.braces, e.who: e.blow}
    ),
    events.AttackSpent: _apply_attack_spent,
    events.StoodUp: _apply_stood_up,
    events.DiagonalsCounted: lambda s, e: replace(s, odd_diagonal={**s.odd_diagonal, e.who: e.odd}),
    events.Engaged: lambda s, e: replace(s, engagements=(*s.engagements, (e.who, e.foe))),
}
