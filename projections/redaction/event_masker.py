"""Replaces hidden names in the events that a viewer gets."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, cast

from msgspec.structs import astuple, replace

from ...events import commands
from ...events import vocabulary as events
from ...events.steps import Step
from ...rulesets.actions import DETAILS
from .events import SOMEONE, SOMETHING
from .visibility import Visibility


class EventMasker:
    """Masks the events of the action that `first_step` began. A player's text is never altered.

    `hidden_actions` has, for each combatant, the hidden action that is aimed at them.
    """

    def __init__(
        self, visibility: Visibility, first_step: Step, hidden_actions: Mapping[str, str | None]
    ) -> None:
        self._visibility = visibility
        self._command = first_step.command
        self._mask_text = visibility.mask_typed_text if first_step.author is None else str
        self._hidden_actions = hidden_actions

    def mask_event(self, event: events.Event) -> events.Event:
        match event:
            case events.Noted():
                return replace(event, text=self._mask_text(event.text))
            case events.Intended() | events.Acted():
                return mask_intention(event, self._visibility, self._mask_text)
            case events.GameEvent():
                return event
            case _:
                changes = {
                    name: masked
                    for name, value in zip(event.__struct_fields__, astuple(event), strict=True)
                    if value and (masked := self._mask_field(event, name, value)) != value
                }
                return replace(event, **changes) if changes else event

    def _mask_field(self, event: events.Event, name: str, value: Any) -> Any:
        visibility = self._visibility
        match name:
            case "source" | "target" | "by" | "winner" | "option":
                return visibility.mask_name(value)
            case "action" if getattr(event, "source", None) in visibility.hidden_names:
                return SOMETHING
            case "options":
                return visibility.filter_names(value)
            case "condition" | "conditions" | "sheet" | "value" | "was":
                return map_strings(value, visibility.mask_typed_text)
            case "dice":
                return re.sub(r"\[.*?\]", lambda label: self._mask_label(label[0]), value)
            case "modifiers" | "changes":
                return {self._mask_label(label): amount for label, amount in value.items()}
            case "purpose" | "cause" | "verdict":
                hidden_action = self._hidden_actions.get(getattr(event, "who", ""))
                start, space, last_word = value.rpartition(" ")
                is_about_action = last_word == hidden_action and (name == "cause" or " " in start)
                return self._mask_label(start + space + SOMETHING if is_about_action else value)
            case _:
                return value

    @cached_property
    def _mask_label(self) -> Callable[[str], str]:
        """A label is a rule's text, unless the command has a purpose or labelled dice."""
        is_typed = isinstance(self._command, commands.Roll) or "[" in repr(self._command)
        return self._mask_text if is_typed else self._visibility.mask_rule_text


def mask_intention[E: events.Intended | events.Acted](
    event: E, visibility: Visibility, mask_text: Callable[[str], str]
) -> E:
    """Mask hidden combatants in the target and parameters. The action's name is never altered."""
    target = event.target
    if target in visibility.hidden_names:
        target = SOMEONE
    elif target and target not in visibility.visible_names:
        target = ",".join(visibility.filter_names(target.split(","))) or SOMEONE
    params = {
        key: map_strings(value, mask_text if key == DETAILS else visibility.mask_rule_text)
        for key, value in event.params.items()
    }
    return replace(event, target=target, params=params)


def map_strings(value: Any, transform: Callable[[str], str]) -> Any:
    """Return `value` with `transform` applied to every string in it, except dictionary keys."""
    if isinstance(value, dict):
        items = cast(dict[Any, Any], value).items()
        return {key: map_strings(item, transform) for key, item in items}
    if isinstance(value, list | tuple):
        sequence = cast(Sequence[Any], value)
        mapped = [map_strings(item, transform) for item in sequence]
        return mapped if isinstance(sequence, list) else tuple(mapped)
    return transform(value) if isinstance(value, str) else value
