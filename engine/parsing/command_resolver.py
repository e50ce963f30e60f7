"""Turns a submitted command into its stored form: names resolved, values parsed, limits checked.

A resolved command resolves to itself. Fields are resolved by their names, so a new ruling that
has `targets`, `amount`, `by`, `name` or `rounds` needs no code here.
"""

from collections.abc import Callable, Collection
from typing import Any

import msgspec
from msgspec.structs import asdict, replace

from ...common.errors import Refused
from ...common.limits import validate_name, validate_number, validate_range, validate_text
from ...common.name_matching import find_exact_match, format_list, match_name
from ...events import commands
from ...events.dice import parse
from ...rulesets.actions import DETAILS, get_parameter_fields
from ...rulesets.contract import DEAD, Ruleset
from ...rulesets.state import Combatant, State
from .combatant_names import NameResolver
from .containers import reject_operator_keys
from .roster import parse_rosters
from .stat_assignments import resolve_stat_update
from .values import ValueParser


def validate_field_types[C: commands.BaseCommand](command: C) -> C:
    """Structs do not check the types of their fields, and callers can pass anything."""
    try:
        return msgspec.convert(msgspec.to_builtins(command), type(command))
    except (msgspec.ValidationError, TypeError, ValueError, RecursionError) as error:
        raise Refused(f"the command is invalid: {error}", "invalid_command") from None


class CommandResolver:
    """`exact_only` names match no prefix and are never suggested."""

    def __init__(self, ruleset: Ruleset, state: State, exact_only: Collection[str] = ()) -> None:
        self._ruleset = ruleset
        self._state = state
        self._names = NameResolver(state, exact_only)

    def resolve_command(self, command: commands.TimelineCommand) -> commands.TimelineCommand:
        if isinstance(command, commands.Do):
            return self.resolve_do(command)
        if isinstance(command, commands.Start):
            return command
        fields = asdict(command)
        for name, value in asdict(command).items():
            fields |= self._resolve_field(command, name, value)
        match command := type(command)(**fields):
            case commands.StartEffect():
                return replace(command, name=command.name.lower(), keep_longer=True)
            case commands.EndEffect():
                return self._resolve_end_effect(command)
            case commands.Add():
                return self._resolve_add(command)
            case commands.SetStats():
                return resolve_stat_update(self._ruleset, command)
            case commands.SetVisibility():
                return replace(command, exact=command.vague is False)
            case _:
                return command

    def resolve_do(self, command: commands.Do) -> commands.Do:
        actors = self._names.resolve_actors(command.actors)
        action = self._ruleset.match_action(self._state, command.action)
        fields = get_parameter_fields(self._ruleset.get_action(self._state, action).parameters)
        reject_operator_keys(command.params)
        values = dict(command.params)
        if command.target is not None:
            if "target" not in fields:
                message = f"{action} takes no target, but '{command.target}' was given"
                raise Refused(message, "unexpected_target", action=action)
            if find_exact_match("target", values):
                raise Refused("the target is given twice", "duplicate_key", key="target")
            values["target"] = command.target
        if DETAILS in fields and (keys := [k for k in values if not find_exact_match(k, fields)]):
            values[DETAILS] = {key: values.pop(key) for key in keys}
        try:
            params = ValueParser("parameter", self._names.resolve_parameter).parse_fields(
                fields, values
            )
        except Refused as refusal:
            raise refusal.with_prefix(action) from None
        return commands.Do(actors, action, params.pop("target", None), params)

    def _resolve_field(self, command: commands.Command, name: str, value: Any) -> dict[str, Any]:
        match name:
            case "targets":
                value = self._names.resolve_targets(value, self._create_wildcard_filter(command))
            case "who":
                value = self._names.resolve_combatant(value)
            case "by" if getattr(command, "attribution", None) is not None:
                source, attribution = self._names.resolve_source(value)
                is_nobody = value is None and getattr(command, "attribution", None) == "nobody"
                return {"by": source, "attribution": "nobody" if is_nobody else attribution}
            case "by" if value is not None:
                value = self._names.resolve_combatant(value)
            case "attribution":
                return {}
            case "amount" | "dice" if isinstance(value, str):
                value = parse(value).text
            case "name" | "purpose":
                value = validate_name(value, f"the {name}")
            case "rounds" if value is not None:
                validate_range(validate_number(value, name), name, 1, None)
            case "text" if not validate_text(value, "the note").strip():
                raise Refused("the note is empty", "empty_value")
            case "values" if not [validate_text(item, "the answer") for item in value]:
                raise Refused("no answer was given", "empty_value")
            case _ if isinstance(value, str):
                validate_text(value, f"the {name}")
            case _:
                pass
        return {name: value}

    def _create_wildcard_filter(self, command: commands.Command) -> Callable[[Combatant], bool]:
        """Return a predicate for the combatants that a wildcard in `command` skips."""
        conditions = set[str]()
        match command:
            case commands.Damage():
                return lambda combatant: combatant.defeated
            case commands.Heal():
                conditions = {DEAD}
            case commands.StartEffect():
                # `effect 'orc*' dead` must include the defeated.
                defeats = command.name.lower() in self._ruleset.defeat_conditions
                conditions = {DEAD} if defeats else set(self._ruleset.terminal_conditions)
            case _:
                pass
        return lambda combatant: not conditions.isdisjoint(combatant.conditions)

    def _resolve_end_effect(self, command: commands.EndEffect) -> commands.EndEffect:
        conditions = {who: self._state[who].conditions for who in command.targets}
        candidates = dict.fromkeys(name for names in conditions.values() for name in names)
        kind = f"condition on {format_list(command.targets, 'or')} called"
        name = match_name(command.name, candidates, kind)
        return commands.EndEffect(tuple(who for who in conditions if name in conditions[who]), name)

    def _resolve_add(self, command: commands.Add) -> commands.Add:
        if not (command.entrants or command.settings or command.rosters):
            raise Refused("nobody to add: give a name with its stats, or a roster", "empty_value")
        entrants = map(_validate_entrant, command.entrants)
        state = self._state
        settings = msgspec.to_builtins(state.settings)
        roster = parse_rosters(
            self._ruleset, command.rosters, settings, state.combatants, state.departed
        )
        return commands.Add((*entrants, *roster.entrants), command.settings | roster.settings)


def _validate_entrant(entrant: commands.Entrant) -> commands.Entrant:
    names = {key: getattr(entrant, key) for key in ("name", "side", "group", "player")}
    return replace(
        entrant, **{k: validate_name(v, f"the {k}") for k, v in names.items() if v is not None}
    )
