"""Formats commands, intentions and values in the syntax of the command line."""

import re
import shlex
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, cast

import msgspec
from msgspec.structs import FieldInfo, fields

from ..common.name_matching import format_list
from ..engine.parsing.stat_assignments import list_assignments
from ..events import commands
from ..events.steps import get_tag
from ..events.vocabulary import Acted, Intended
from ..rulesets.actions import DETAILS
from ..rulesets.contract import Ruleset
from ..rulesets.introspection import flatten_keys

_ROSTER_COMMANDS = (commands.Start, commands.Add)
# Resolution sets these fields. They have no option.
_INTERNAL_FIELDS = frozenset(["attribution", "keep_longer"])


def format_command(command: commands.Command) -> str:
    """Only a command whose syntax differs from its struct needs a case here."""
    match command:
        case commands.Start():
            return _format_arguments("new", command.name, rules=command.rules, dice=command.dice)
        case commands.Do():
            parameters = format_assignments(command.params)
            return _format_arguments(
                "do", command.actors, command.action, command.target, *parameters
            )
        case commands.Answer():
            return _format_arguments("answer", *command.values, question=command.question)
        case commands.Next():
            return "next round" if command.whole_round else "next"
        case commands.Roll():
            faces = command.faces or None
            return _format_arguments(
                "roll", command.dice, by=command.who, purpose=command.purpose, faces=faces
            )
        case commands.Undo() | commands.Redo():
            return f"{get_tag(type(command))} {command.steps}"
        case commands.Amend():
            replacement = format_command(command.command) if command.command else "--drop"
            dropped = format_list([str(number) for number in command.dropped])
            return f"amend {command.step} {replacement}" + (dropped and f" (dropping {dropped})")
        case commands.Fork():
            verb = "forked" if command.what_if else "imported"
            return f"{verb} from {command.of} as {command.name}"
        case commands.EndEffect():
            return _format_arguments("effect", command.targets, command.name, end=True)
        case commands.Add():
            return _format_arguments("add", *(entrant.name for entrant in command.entrants))
        case commands.SetStats():
            assignments = list_assignments(command)
            deltas = [
                f"{key}={assignments.pop(key)}" for key in list(assignments) if key[-1] in "+-"
            ]
            return _format_arguments(
                "set", command.targets, *format_assignments(assignments), *deltas
            )
        case commands.SetVisibility():
            verb, vague = "hide" if command.hidden else "reveal", command.vague
            return _format_arguments(verb, command.targets, vague=vague, exact=vague is False)
        case _:
            return _format_struct(command)


def format_intention(ruleset: Ruleset, intention: Intended | Acted) -> str:
    """Return text such as "chest-smash on Jimmy (bonus=2)"."""
    action, target = intention.action, intention.target
    target_text = f" {ruleset.get_preposition(action)} {target}" if target else ""
    parameters = ", ".join(format_assignments(intention.params))
    return f"{action}{target_text}" + (parameters and f" ({parameters})")


def format_assignments(values: Mapping[str, Any]) -> list[str]:
    """Return stats or parameters as `key=value` arguments."""
    if not values:
        return []
    declared = {key.replace("_", "-"): value for key, value in values.items() if key != DETAILS}
    assignments = flatten_keys(declared) | values.get(DETAILS, {})
    return [f"{key}={format_value(value)}" for key, value in assignments.items()]


def format_value(value: Any) -> str:
    """Return a stat or a parameter in its input syntax."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list | tuple):
        return ",".join(map(format_value, cast(Iterable[Any], value))) or "[]"
    if isinstance(value, dict):
        items = cast(dict[str, Any], value).items()
        return "{" + ", ".join(f"{key}={format_value(item)}" for key, item in items) + "}"
    return "none" if value is None else str(value)


def format_roster_diff(old: commands.Command, new: commands.Command | None) -> str:
    """Return text such as "Jimmy: armour 0, now 9", or "" unless both commands have a roster."""
    if not (isinstance(old, _ROSTER_COMMANDS) and isinstance(new, _ROSTER_COMMANDS)):
        return ""
    old_entries, new_entries = _flatten_roster(old), _flatten_roster(new)
    changes = [f"{name} is left out" for name in old_entries if name not in new_entries]
    for name, after in new_entries.items():
        if (before := old_entries.get(name)) is None:
            changes.append(f"{name} is brought in")
        elif differences := [
            f"{key} {before.get(key, 'not given')}, now {after.get(key, 'not given')}"
            for key in before | after
            if before.get(key) != after.get(key)
        ]:
            changes.append(f"{name}: {'; '.join(differences)}")
    return "; ".join(changes)


def _flatten_roster(command: commands.Start | commands.Add) -> dict[str, dict[str, str]]:
    entries = {"settings": command.settings}
    for entrant in command.entrants:
        values = msgspec.to_builtins(entrant)
        label = "the combatant settings" if entrant.name == "settings" else entrant.name
        entries[label] = values.pop("sheet") | values
    return {
        name: {key: format_value(value) for key, value in flatten_keys(entry).items()}
        for name, entry in entries.items()
    }


@cache
def _get_command_fields(command_type: type[commands.BaseCommand]) -> tuple[FieldInfo, ...]:
    return fields(command_type)


def _format_struct(command: commands.BaseCommand) -> str:
    """Format required fields as arguments, and other fields that are set as options."""
    arguments: list[Any] = []
    options: dict[str, Any] = {}
    for field in _get_command_fields(type(command)):
        value = getattr(command, field.name)
        if field.required:
            arguments.append(value)
        elif field.name == "by" and getattr(command, "attribution", None) == "nobody":
            options["by"] = "nobody"
        elif field.name not in _INTERNAL_FIELDS and value not in (field.default, [], {}):
            options[field.name] = value
    return _format_arguments(get_tag(type(command)).replace("_", "-"), *arguments, **options)


def _format_arguments(*arguments: Any, **options: Any) -> str:
    tokens = [format_value(argument) for argument in arguments if argument is not None]
    for name, value in options.items():
        if value is not None and value is not False:
            tokens.append(f"--{name.replace('_', '-')}")
            tokens += [] if value is True else [format_value(value)]
    return " ".join(map(_quote_token, tokens))


def _quote_token(token: str) -> str:
    """Quote so that a shell and the prompt both read one token."""
    if token.isalnum():
        return token
    can_double_quote = "'" in token and not re.search(r'["$`\\!]', token)
    return f'"{token}"' if can_double_quote else shlex.quote(token)
