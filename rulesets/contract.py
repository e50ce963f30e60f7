"""What a game gives the engine. A ruleset is pure: no I/O, no clock, no random source."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar

import msgspec
from msgspec.json import Decoder

from ..common.errors import Refused
from ..common.name_matching import create_unknown_name_error, match_name
from ..events.commands import Do
from ..events.steps import EventTypes, Step, create_step_decoder
from ..events.vocabulary import (
    COMMON_EVENTS,
    Acted,
    ConditionLost,
    Event,
    Intended,
    Left,
    Remarked,
    RoundStarted,
    Square,
)
from .actions import PRONE, Action, Intention, get_parameter_fields
from .introspection import convert_to_struct
from .outcomes import defeat_combatant, heal_combatant, inflict_damage, recover_combatant
from .reducers import Reducer, Reducers, create_common_reducers
from .state import Combatant, Record, State
from .table import Table

RULING = "ruling"
DEAD = "dead"


class Ruleset[S: State = Any](ABC):
    """Subclass one of the round structures in `parts`, or this for a new structure."""

    name: ClassVar[str]
    title: ClassVar[str]
    version: ClassVar[int] = 1
    """Raise it whenever a change to the rules could change any event."""

    sheet_type: ClassVar[type[Record]]
    settings_type: ClassVar[type[Record]] = Record
    combatant_type: ClassVar[type[Combatant]] = Combatant
    state_type: ClassVar[type[State]] = State

    actions: ClassVar[Mapping[str, Action[Any]]]
    own_reducers: ClassVar[Mapping[type[Event], Reducer[Any] | None]] = {}
    """The game's own events, with None for one that changes no state. A reducer given for a
    common event runs after the common one."""

    defeat_conditions: ClassVar[tuple[str, ...]] = ("defeated", "unconscious", DEAD)
    """The conditions that put a combatant out of the fight. The first is for 0 hit points."""
    terminal_conditions: ClassVar[tuple[str, ...]] = ("defeated", DEAD)
    """The conditions of combatants who cannot be carried into another fight."""
    encounter_conditions: ClassVar[tuple[str, ...]] = ()
    """The conditions that end with the fight."""
    knockdown_condition: ClassVar[str] = PRONE
    """The condition that `odds` reports as a knockdown."""
    public_stats: ClassVar[tuple[str, ...]] = ()
    """The stats and `describe` keys that players see even of a vague combatant."""
    has_grid: ClassVar[bool] = False

    # The state

    @cached_property
    def event_types(self) -> EventTypes:
        return tuple(dict.fromkeys((*COMMON_EVENTS, *self.own_reducers)))

    @cached_property
    def reducers(self) -> Reducers[S]:
        reducers = create_common_reducers(self.combatant_type, self.sheet_type, self.settings_type)
        for event_type, reducer in self.own_reducers.items():
            if reducer is not None:
                common = reducers.get(event_type)
                reducers[event_type] = _chain_reducers(common, reducer) if common else reducer
        return reducers

    @cached_property
    def decoder(self) -> Decoder[Step]:
        return create_step_decoder(self.event_types)

    @cached_property
    def initial_state(self) -> S:
        state: Any = self.state_type(self.settings_type())
        return state

    def evolve(self, state: S, event: Event) -> S:
        reducer = self.reducers.get(type(event))
        return reducer(state, event) if reducer else state

    def apply_events(self, state: S, events: Iterable[Event]) -> S:
        get_reducer = self.reducers.get
        for event in events:
            if reducer := get_reducer(type(event)):
                state = reducer(state, event)
        return state

    # Stat blocks and settings

    def validate_settings(self, settings: Any) -> None:  # noqa: B027
        """Refuse settings that contradict each other."""

    def complete_sheet(self, sheet: Any, settings: Any) -> Any:
        """Refuse an invalid stat block, and fill in the stats that are derived once."""
        return sheet

    def get_max_hp(self, sheet: Any) -> int:
        return sheet.hp

    def get_current_stats(self, state: S, who: str) -> dict[str, Any]:
        """Return the values that `set key+=N` adds to, as plain data."""
        return msgspec.to_builtins(state[who].sheet)

    def get_carried_sheet(self, state: S, who: str) -> Any:
        """Return the stat block that `--carry` copies into another fight."""
        return state[who].sheet

    def get_carried_settings(self, state: S) -> dict[str, Any]:
        """Return the settings that `--carry` copies into another fight, as plain data."""
        return msgspec.to_builtins(state.settings)

    def describe(self, state: S, who: str) -> dict[str, int | str]:
        """Return the few figures that `status` shows beside hit points, such as armour class."""
        return {}

    def get_terrain(self, state: S) -> Mapping[str, Sequence[Square]]:
        """Return the `blocked` and `difficult` squares of the map."""
        return {}

    # What players see. The defaults are safe, and an override shows more or hides settings.

    def reveals_opponent_stats(self, event: Event) -> bool:
        """Return whether a roll, check, remark, condition or game event can quote another
        combatant's stats. If so, players get only its public fields while any foe is vague.
        """
        return True

    def restrict_state(self, state: S, known_names: Collection[str]) -> S:
        """Remove what a player could probe through actions, such as spells that none of
        `known_names` has. `state` already lacks the hidden combatants.
        """
        return state

    # The round

    def begin_fight(self, table: Table[S]) -> None:
        self.open_round(table)

    def open_round(self, table: Table[S]) -> None:
        table.emit(RoundStarted(table.state.round + 1))
        self.end_due_conditions(table)

    @abstractmethod
    def advance_turn(self, table: Table[S]) -> None:
        """Handle `next`: end the turn, segment or round."""

    @abstractmethod
    def get_awaited(self, state: S) -> Sequence[str]:
        """Return the combatants who may act or declare now."""

    def resume_fight(self, table: Table[S]) -> None:  # noqa: B027
        """Continue a fight that had been decided."""

    def on_fight_ended(self, table: Table[S]) -> None:  # noqa: B027
        """Resolve what is pending when the game master ends the fight."""

    def on_combatants_added(self, table: Table[S], names: Sequence[str]) -> None:  # noqa: B027
        """Fit `names` into a fight that has already begun."""

    def release_combatant(self, table: Table[S], who: str) -> None:  # noqa: B027
        """Remove every reference to `who`, such as a grapple, before they leave."""

    def remove_combatants(self, table: Table[S], names: Sequence[str]) -> None:
        for who in names:
            self.release_combatant(table, who)
            table.emit(Left(who, ruling=True))

    def on_stats_changed(self, table: Table[S], who: str, stats: Sequence[str]) -> None:  # noqa: B027
        """React to a ruling that changed `stats`."""

    def is_decided(self, state: S) -> bool:
        """Return whether there were several sides, and at most one can still fight."""
        return len(state.get_active_sides()) < 2 and len(state.get_sides()) > 1

    # Intentions

    def get_actions(self, state: S) -> Mapping[str, Action[S]]:
        """Return the actions of this fight, with any that its roster defines."""
        return self.actions

    def match_action(self, state: S, text: str) -> str:
        return match_name(text, self.get_actions(state), "action")

    def get_action(self, state: S, name: str) -> Action[S]:
        actions = self.get_actions(state)
        if name not in actions:
            raise create_unknown_name_error(name, actions, "action")
        return actions[name]

    def get_preposition(self, action: str) -> str:
        """Return what joins `action` to its target in narration."""
        return (action in self.actions and self.actions[action].parameters.preposition) or "on"

    def create_intention(self, state: S, actor: str, source: Do | Intended) -> Intention:
        """Build the action's parameter struct from a command or a recorded declaration."""
        data = {**source.params, "actor": actor, "action": source.action}
        if source.target is not None:
            data["target"] = source.target
        return convert_to_struct(data, self.get_action(state, source.action).parameters)

    def validate_intention(self, state: S, intention: Intention) -> None:
        """Refuse what `do` refuses: for the phase of the fight, the turn or the rule.

        Do not override it. Override `validate_turn`, `validate_rule` or `validate_parameters`.
        """
        if state.in_progress:
            self.validate_turn(state, intention)
        elif not self.get_action(state, intention.action).afterwards:
            validate_not_over(state)
            raise Refused("the fight has not begun", "fight_not_started")
        self.validate_rule(state, intention)

    def validate_turn(self, state: S, intention: Intention) -> None:  # noqa: B027
        """Refuse an actor whose turn it is not."""

    def validate_rule(self, state: S, intention: Intention) -> None:
        """Refuse an intention that the rules forbid, whoever's turn it is."""
        if (actor := state[intention.actor]).defeated:
            conditions = (name for name in self.defeat_conditions if name in actor.conditions)
            reason = f"they are out of the fight ({next(conditions, 'defeated')})"
            raise intention.refusal(reason, "actor_defeated")
        self.validate_parameters(state, intention)

    def validate_parameters(self, state: S, intention: Intention) -> None:
        action = self.get_action(state, intention.action)
        for name in intention.get_named_combatants():
            if name not in state.combatants:
                raise intention.refusal(f"{name} is not in the fight", "not_in_fight", name=name)
        if action.check:
            action.check(state, intention)

    def is_allowed(self, state: S, intention: Intention) -> bool:
        try:
            self.validate_intention(state, intention)
        except Refused:
            return False
        return True

    def declare_intentions(
        self, table: Table[S], intentions: Sequence[Intention], *, defer: bool
    ) -> None:
        """Handle `do` in a fight in progress. With `defer`, a declared round waits for `next`."""
        self.resolve_immediately(table, intentions)

    def resolve_immediately(self, table: Table[S], intentions: Sequence[Intention]) -> None:
        for intention in intentions:
            self.validate_intention(table.state, intention)
        for index, intention in enumerate(intentions):
            try:
                if index:
                    self.validate_rule(table.state, intention)
            except Refused as refusal:
                # Dice have been rolled by now, so the step is kept without this intention.
                table.emit(Remarked(intention.actor, f"does nothing ({refusal})"))
            else:
                self.resolve_action(table, intention)

    def resolve_action(self, table: Table[S], intention: Intention) -> None:
        table.emit(create_intention_event(Acted, intention))
        self.get_action(table.state, intention.action).perform(table, intention)

    def preview_action(self, table: Table[S], intention: Intention) -> None:
        """Resolve one intention alone, as if it were its turn. `odds` enumerates this."""
        self.validate_rule(table.state, intention)
        self.resolve_action(table, intention)

    def tactic(self, state: S, who: str) -> Do | None:
        """Return what `who` does next in a simulation, or None if they wait for `next`.

        The default is the first action that can target the weakest foe.
        """
        candidates = (
            Do((who,), name, foe.name)
            for foe in state.sort_foes_by_hp(who)
            for name, action in self.get_actions(state).items()
            if _requires_only_target(action)
        )
        return self.find_first_allowed(state, who, candidates)

    def find_first_allowed(self, state: S, who: str, candidates: Iterable[Do]) -> Do | None:
        for candidate in candidates:
            if self.is_allowed(state, self.create_intention(state, who, candidate)):
                return candidate
        return None

    # Hit points and conditions

    def infer_source(self, state: S, target: str, *, harmful: bool) -> str | None:
        """Return the source of a ruling on `target` that names none. It is never self-harm."""
        return None if harmful and state.turn == target else state.turn

    def get_credited_action(self, state: S, source: str | None) -> str:
        """Return the action under which a damage or healing ruling is counted."""
        return RULING

    def apply_damage(self, table: Table[S], source: str | None, target: str, amount: int) -> None:
        """Handle a damage ruling. No armour applies, but all the game's consequences do."""
        action = self.get_credited_action(table.state, source)
        inflict_damage(table, source, target, action, amount, ruling=True)

    def apply_healing(self, table: Table[S], source: str | None, target: str, amount: int) -> None:
        """Handle a healing ruling."""
        action = self.get_credited_action(table.state, source)
        heal_combatant(table, source, target, action, amount, ruling=True)

    def fall(self, table: Table[S], who: str, by: str | None) -> None:
        """Apply the consequences of a hit point decrease to `who`. `by` is the damage source."""
        if table.state[who].hp < 1:
            defeat_combatant(table, who, self.defeat_conditions[0], "no hit points left", by)

    def on_hit_points_gained(self, table: Table[S], who: str) -> None:
        """Apply the consequences of a hit point increase to `who`."""
        if table.state[who].hp >= 1:
            self.end_condition(table, who, self.defeat_conditions[0], "healed")

    def on_condition_imposed(self, table: Table[S], who: str, condition: str) -> None:
        """Apply the consequences of a condition that a ruling has just given."""
        if condition in self.defeat_conditions:
            defeat_combatant(table, who, condition, RULING, table.state.turn)

    def end_condition(
        self, table: Table[S], who: str, condition: str, cause: str, *, ruling: bool = False
    ) -> None:
        """End `condition`, and recover `who` if no defeat condition remains."""
        if condition in table.state[who].conditions:
            table.emit(ConditionLost(who, condition, cause, ruling))
            recover_combatant(table, who, self.defeat_conditions)

    def end_due_conditions(self, table: Table[S], turn: str | None = None) -> None:
        """Call it as each round, segment and turn begins."""
        now = (table.state.round, table.state.segment)
        for timer in table.state.timers:
            expiry = (timer.round, timer.segment)
            if expiry < now or (expiry == now and timer.turn in (None, turn)):
                self.end_condition(table, timer.who, timer.condition, "expired")


def validate_not_over(state: State) -> None:
    if state.over:
        raise Refused("the fight is over", "fight_over")


def create_intention_event[E: (Acted, Intended)](event_type: type[E], intention: Intention) -> E:
    params = msgspec.to_builtins(intention)
    who, action, target = params.pop("actor"), params.pop("action"), params.pop("target", None)
    # The round trip turns tuples into the lists that a stored step decodes to.
    stored_params = params and msgspec.json.decode(msgspec.json.encode(params))
    return event_type(who, action, target, stored_params)


def _requires_only_target(action: Action[Any]) -> bool:
    fields = get_parameter_fields(action.parameters)
    return [key for key in fields if fields[key].required] == ["target"]


def _chain_reducers[S](first: Reducer[S], second: Reducer[S]) -> Reducer[S]:
    return lambda state, event: second(first(state, event), event)
