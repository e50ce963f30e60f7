"""The allow-list: what a viewer gets of each event of one step."""

from collections.abc import Iterator, Sequence
from typing import Any, cast

from msgspec import Struct
from msgspec.structs import astuple

from ...engine.decider import OpenAction
from ...events import commands
from ...events import vocabulary as events
from ...events.steps import Step
from ...rulesets.contract import Ruleset
from ...rulesets.state import State
from ..status import get_health_word
from .event_masker import EventMasker
from .events import RedactedDamaged, RedactedHealed, RedactedJoined, RedactedRolled
from .visibility import Visibility

# A rule can put an opponent's stats into these without naming the opponent.
_RULE_DEFINED_EVENTS = (
    events.Rolled,
    events.Checked,
    events.Remarked,
    events.GameEvent,
    events.ConditionGained,
    events.ConditionLost,
)


class EventFilter:
    """Pass it the events of `step` in order. `action` and `turn` are those before the step."""

    def __init__(
        self,
        ruleset: Ruleset,
        visibility: Visibility,
        step: Step,
        action: OpenAction | None,
        turn: str | None,
    ) -> None:
        action = action if isinstance(step.command, commands.Answer) else None
        first_step = action.first_step if action else step
        self._ruleset = ruleset
        self._visibility = visibility
        self._hidden, self._vague = visibility.hidden_names, visibility.vague_names
        self._command = first_step.command
        self.is_about_hidden = _targets_only(self._command, self._hidden)
        self._actor = turn
        self._hidden_actions: dict[str, str | None] = {}
        self._masked_actions: dict[str, str | None] = {}
        if self._hidden:
            earlier_events = action.events if action else ()
            self._find_interactions((*earlier_events, *step.events))
            self._masked_actions |= self._hidden_actions
            for event in earlier_events:
                self.track_actor(event)
        self._masker = EventMasker(visibility, first_step, self._masked_actions)

    def track_actor(self, event: events.Event) -> None:
        if isinstance(event, events.Acted | events.TurnStarted):
            self._actor = event.who
        elif isinstance(event, events.RoundStarted | events.SegmentStarted):
            self._actor = None
        if isinstance(event, events.Acted | events.Attacked | events.Damaged) and event.target:
            # What follows is caused by this event, so a visible actor's action keeps its name.
            source = event.who if isinstance(event, events.Acted) else event.source
            is_visible = source in self._visibility.visible_names
            self._masked_actions[event.target] = (
                None if is_visible else self._hidden_actions.get(event.target)
            )

    def redact_event(self, event: events.Event, before: State, after: State) -> events.Event | None:
        """Return the public form of `event`, or None. It leads from state `before` to `after`."""
        if self._is_withheld(event):
            return None
        if isinstance(event, events.FightStarted):
            return _copy_public_fields(event, seed="", settings={})
        if isinstance(event, events.OrderSet):
            order = self._visibility.filter_names(event.order)
            exact_names = (name for name in order if name not in self._vague)
            scores = {
                name: event.initiative[name] for name in exact_names if name in event.initiative
            }
            return events.OrderSet(order, scores)
        public = self._restrict_event(event, before, after) if self._is_restricted(event) else event
        return public and self._masker.mask_event(public)

    def _is_withheld(self, event: events.Event) -> bool:
        hidden = self._hidden
        match event:
            case events.SettingsChanged() | events.Noted(secret=True):
                return True
            case events.Attacked():
                return event.source in hidden and event.target in hidden
            case events.Damaged() | events.Healed():
                return event.target in hidden
            case events.GameEvent():
                return bool(hidden) and self._concerns_hidden(event)
            case events.Remarked() if self._visibility.mentions_hidden_name(event.text):
                return True
            case events.Rolled() | events.Checked() | events.Chose() | events.Asked():
                # These show how an outcome was reached, which is what vagueness conceals.
                is_hidden_amount = self.is_about_hidden and event.purpose in ("damage", "healing")
                return event.who in hidden or event.who in self._vague or is_hidden_amount
            case _:
                return getattr(event, "who", None) in hidden

    def _concerns_hidden(self, event: events.GameEvent) -> bool:
        strings = set(_iterate_strings(event))
        names_nobody = strings.isdisjoint(self._visibility.visible_names)
        return (
            self.is_about_hidden
            or not strings.isdisjoint(self._hidden)
            or (names_nobody and self._actor in self._hidden)
            or self._visibility.mentions_hidden_name(event.tell() or "")
        )

    def _is_restricted(self, event: events.Event) -> bool:
        """Return whether `event` involves a hidden or vague combatant."""
        if not (self._vague or self._hidden):
            return False
        if isinstance(event, events.GameEvent):
            names = set(_iterate_strings(event))
        else:
            roles = ("who",) if hasattr(event, "who") else ("source", "target")
            names = {getattr(event, role, "") for role in roles}
        if not (names.isdisjoint(self._vague) and names.isdisjoint(self._hidden)):
            return True
        if not isinstance(event, _RULE_DEFINED_EVENTS) or isinstance(self._command, commands.Roll):
            return False
        if isinstance(event, events.Remarked) and self._visibility.mentions_vague_name(event.text):
            return True
        has_secret_opponent = bool(self._vague) or not names.isdisjoint(self._hidden_actions)
        return has_secret_opponent and self._ruleset.reveals_opponent_stats(event)

    def _restrict_event(
        self, event: events.Event, before: State, after: State
    ) -> events.Event | None:
        """Keep the public fields, with neutral values for the other required ones."""
        match event:
            case events.Joined():
                health = get_health_word(event.hp, event.max_hp)
                return _copy_public_fields(
                    event, RedactedJoined, hp=None, max_hp=None, sheet={}, vague=True, health=health
                )
            case events.Damaged() | events.Healed():
                return self._restrict_hit_points(event, before, after)
            case events.Rolled():
                return _copy_public_fields(
                    event, RedactedRolled, total=None, dice_total=event.natural
                )
            case events.Checked():
                return _copy_public_fields(event, verdict="succeeds" if event.passed else "fails")
            case events.ConditionGained() | events.ConditionLost():
                return _copy_public_fields(event, cause="")
            case events.StatChanged() if event.stat in self._ruleset.public_stats:
                return _copy_public_fields(event, value=event.value, was=event.was, cause="")
            case _:
                return _copy_public_fields(event)

    def _restrict_hit_points(
        self, event: events.Damaged | events.Healed, before: State, after: State
    ) -> events.Event | None:
        is_damage = isinstance(event, events.Damaged)
        fields: dict[str, Any] = {"rolled": None} | ({"absorbed": None} if is_damage else {})
        # This amount depends on how many hit points the target had.
        dependent_field = "overkill" if is_damage else "restored"
        if event.target not in self._vague:
            fields |= {name: getattr(event, name) for name in ("hp", "temp_hp", dependent_field)}
        else:
            old, new = before[event.target], after[event.target]
            health = get_health_word(new.hp, new.max_hp)
            fields |= {"hp": None, dependent_field: None, "health": health}
            is_assignment = isinstance(self._command, commands.SetStats)
            is_unchanged = health == get_health_word(old.hp, old.max_hp)
            if getattr(event, "temporary", False) or (is_assignment and is_unchanged):
                return None
            if is_assignment and is_damage:
                fields["dealt"] = None
        return _copy_public_fields(
            event, RedactedDamaged if is_damage else RedactedHealed, **fields
        )

    def _find_interactions(self, action_events: Sequence[events.Event]) -> None:
        for event in action_events:
            if not (target := getattr(event, "target", None)) or type(event) is events.Intended:
                continue
            source = getattr(event, "source", None) or getattr(event, "who", None)
            if source in self._hidden:
                self._hidden_actions[target] = getattr(event, "action", None)
            elif source and target in self._hidden:
                self._hidden_actions.setdefault(source, None)


def _copy_public_fields(
    event: events.Event, event_type: type[events.Event] | None = None, /, **substitutes: Any
) -> events.Event | None:
    """Return None if no field is public, or a required one is neither public nor substituted."""
    event_type = event_type or type(event)
    fields = {name: getattr(event, name) for name in event.public_fields} | substitutes
    try:
        return event_type(**fields) if fields else None
    except TypeError:
        return None


def _iterate_strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Struct):
        yield from _iterate_strings(astuple(value))
    elif isinstance(value, dict):
        yield from _iterate_strings(tuple(cast(dict[Any, Any], value).items()))
    elif isinstance(value, list | tuple | frozenset):
        for item in cast(Sequence[Any], value):
            yield from _iterate_strings(item)


def _targets_only(command: commands.Command, names: frozenset[str]) -> bool:
    if isinstance(command, commands.Add):
        return all(entrant.name in names for entrant in command.entrants)
    targets: tuple[str, ...] = getattr(command, "targets", ())
    return bool(targets) and names.issuperset(targets)
