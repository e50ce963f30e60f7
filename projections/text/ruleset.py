"""A ruleset's actions, stats and settings as text, generated from its structs."""

from collections.abc import Iterator, Mapping
from itertools import groupby

import msgspec
from msgspec import inspect

from ...engine.parsing.roster import RosterEntry
from ...rulesets.actions import get_parameter_fields
from ...rulesets.contract import Ruleset
from ...rulesets.introspection import (
    get_annotation,
    get_fields,
    get_literal_options,
    get_name_kind,
    list_type_alternatives,
)
from ..input_syntax import format_value
from .lines import StyledLine, align_columns


def render_ruleset(ruleset: Ruleset) -> Iterator[StyledLine]:
    yield StyledLine(f"{ruleset.title} (rules version {ruleset.version})", "heading")
    yield from _render_heading("Actions: do ACTOR ACTION [TARGET] [key=value]...")
    for parameters, actions in groupby(ruleset.actions.items(), lambda item: item[1].parameters):
        for row in align_columns([name, action.summary] for name, action in actions):
            yield StyledLine(row, "action", 1)
        yield from _render_fields(get_parameter_fields(parameters), depth=3, separator="-")
    yield from _render_heading("Stats of a [[combatant]]")
    roster_fields = {
        name: field
        for name, field in get_fields(RosterEntry).items()
        if ruleset.has_grid or name != "at"
    }
    yield from _render_fields(roster_fields | get_fields(ruleset.sheet_type))
    if settings := get_fields(ruleset.settings_type):
        yield from _render_heading("Settings, under [settings] or as tables of their own")
        yield from _render_fields(settings)


def _render_heading(text: str) -> list[StyledLine]:
    return [StyledLine(""), StyledLine(text, "heading")]


def _render_fields(
    fields: Mapping[str, inspect.Field], depth: int = 1, separator: str = "_"
) -> Iterator[StyledLine]:
    rows = ([key.replace("_", separator), _describe_field(field)] for key, field in fields.items())
    return (StyledLine(row, "plain", depth) for row in align_columns(rows))


def _describe_field(field: inspect.Field) -> str:
    text = _format_type(field.type) + (", required" if field.required else "")
    if field.default not in (msgspec.NODEFAULT, None, (), False):
        text += f", default {format_value(msgspec.to_builtins(field.default))}"
    description = get_annotation(field.type, "description")
    return f"{description} ({text})" if description else text


def _format_type(field_type: inspect.Type) -> str:
    return get_annotation(field_type, "kind") or " or ".join(
        _format_alternative(alternative) or get_name_kind(field_type) or "text"
        for alternative in list_type_alternatives(field_type)
    )


def _format_alternative(alternative: inspect.Type) -> str:
    """Return "" for a string type."""
    match alternative:
        case inspect.IntType():
            return "number"
        case inspect.TupleType():
            return ",".join(map(_format_type, alternative.item_types))
        case inspect.CollectionType():
            return f"list of {_format_type(alternative.item_type)}"
        case inspect.DictType():
            key_type, value_type = alternative.key_type, alternative.value_type
            return f"{{{_format_type(key_type)} = {_format_type(value_type)}}}"
        case inspect.StructType():
            return "{" + ", ".join(field.encode_name for field in alternative.fields) + "}"
        case _:
            return "|".join(get_literal_options(alternative))
