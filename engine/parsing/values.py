"""Converts input to the field types of a struct: parameters, stat blocks and settings.

A value is either typed data, from TOML or Python, or text, from a command line or a spreadsheet.
"""

import re
import unicodedata
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from typing import Any

from msgspec import inspect

from ...common.errors import Refused
from ...common.limits import validate_name, validate_number, validate_range, validate_text
from ...common.name_matching import (
    create_unknown_name_error,
    find_exact_match,
    format_list,
    match_name,
    normalize_name,
)
from ...events.dice import parse
from ...rulesets.introspection import get_annotation, index_fields, strip_metadata, to_slug
from .containers import (
    create_duplicate_key_error,
    create_invalid_value_error,
    nest_keys,
    parse_list,
    parse_mapping,
)

type Resolver = Callable[[str, str], str]
"""Takes a name kind (`combatant` or `group`) and the input text, and returns the full name."""

_BOOLEANS: dict[str, bool] = {
    **dict.fromkeys(("yes", "y", "true", "1", "x"), True),
    **dict.fromkeys(("no", "n", "false", "0"), False),
}
# Spreadsheets save 7 as "7.0" or "7,00". Three zeros could be thousands, so they do not match.
_INTEGER = re.compile(r"([+-]?\d{1,30})(?:[.,]0{1,2})?")
_MINUS_SIGNS = str.maketrans("\u2212\u2013", "--")


class ValueParser:
    """`noun` is the term for a key in error messages: stat, parameter or setting."""

    def __init__(self, noun: str, resolve_name: Resolver | None = None) -> None:
        self._noun = noun
        self._resolve_name = resolve_name

    def parse_fields(
        self,
        fields: Mapping[str, inspect.Field],
        data: Mapping[str, Any],
        *,
        optional: Collection[str] = (),
        parent: str = "",
    ) -> dict[str, Any]:
        """Return `data` with exact keys and typed values. `optional` fields are never required."""
        values: dict[str, Any] = {}
        prefix = parent and f"{parent}."
        for key, value in nest_keys(data).items():
            if (name := key if key in fields else find_exact_match(key, fields)) is None:
                noun = f"{parent} key" if parent else self._noun
                raise create_unknown_name_error(key, fields, noun)
            if name in values:
                raise create_duplicate_key_error(prefix + name)
            values[name] = self._parse_value(fields[name].type, value, prefix + name)
        for name, field in fields.items():
            if field.required and name not in values and name not in optional:
                key = prefix + name
                raise Refused(f"the {self._noun} {key} is missing", "missing_key", key=key)
        return values

    def _parse_value(self, field_type: inspect.Type, value: Any, label: str) -> Any:
        match field_type:
            case inspect.Metadata():
                return self._parse_annotated(field_type, value, label)
            case inspect.UnionType():
                return self._parse_union(field_type, value, label)
            case inspect.BoolType():
                if (boolean := _BOOLEANS.get(str(value).strip().lower())) is None:
                    raise create_invalid_value_error(label, "yes or no", value)
                return boolean
            case inspect.IntType(ge=minimum, le=maximum):
                return validate_range(parse_integer(value, label), label, minimum, maximum)
            case inspect.StrType():
                if isinstance(value, bool) or not isinstance(value, str | int):
                    raise create_invalid_value_error(label, "text in quotes", value)
                return validate_text(str(value).strip(), label)
            case inspect.LiteralType():
                return _parse_literal(field_type, value, label)
            case inspect.TupleType(item_types=item_types):
                if len(items := parse_list(value, label)) != len(item_types):
                    raise create_invalid_value_error(label, f"{len(item_types)} values", value)
                pairs = zip(item_types, items, strict=True)
                return [self._parse_value(item_type, item, label) for item_type, item in pairs]
            case inspect.CollectionType(item_type=item_type):
                items = parse_list(value, label)
                return [self._parse_value(item_type, item, label) for item in items]
            case inspect.DictType():
                return self._parse_dict(field_type, parse_mapping(value, label), label)
            case inspect.StructType():
                fields = index_fields(field_type)
                return self.parse_fields(fields, parse_mapping(value, label), parent=label)
            case _:
                return value

    def _parse_annotated(self, metadata: inspect.Metadata, value: Any, label: str) -> Any:
        if base_dice := get_annotation(metadata, "base_dice"):
            value = _expand_modifier(value, base_dice)
        value = self._parse_value(metadata.type, value, label)
        match name_kind := get_annotation(metadata, "kind"):
            case "dice":
                try:
                    return parse(value).text
                except Refused as error:
                    raise error.with_prefix(label) from None
            case "word":
                return to_slug(validate_name(value, label))
            case "combatant" | "group" if self._resolve_name:
                return self._resolve_name(name_kind, value)
            case _:
                return value

    def _parse_union(self, union: inspect.UnionType, value: Any, label: str) -> Any:
        if value is None and union.includes_none:
            return None
        *first_types, last_type = (t for t in union.types if not isinstance(t, inspect.NoneType))
        for member_type in first_types:
            with suppress(Refused):
                return self._parse_value(member_type, value, label)
        return self._parse_value(last_type, value, label)

    def _parse_dict(
        self, dict_type: inspect.DictType, entries: dict[str, Any], label: str
    ) -> dict[str, Any]:
        values: dict[str, Any] = {}
        input_keys: dict[str, str] = {}
        # A dot is part of the key, unless the values have keys of their own.
        if isinstance(strip_metadata(dict_type.value_type), inspect.StructType | inspect.DictType):
            entries = nest_keys(entries)
        for input_key, value in entries.items():
            key = self._parse_value(dict_type.key_type, input_key, label)
            if input_keys.setdefault(normalize_name(str(key)), input_key) != input_key:
                raise create_duplicate_key_error(f"{label}.{key}")
            values[key] = self._parse_value(dict_type.value_type, value, f"{label}.{key}")
        return values


def parse_integer(value: Any, label: str) -> int:
    if type(value) is not int:
        if not (match := _INTEGER.fullmatch(_normalize_number(str(value)))):
            raise create_invalid_value_error(label, "a whole number", value)
        value = int(match[1])
    return validate_number(value, label)


def _expand_modifier(value: Any, base_dice: str) -> Any:
    """Append signed text, such as `+2`, to `base_dice`. Return any other `value` unchanged."""
    if not isinstance(value, str) or not (text := _normalize_number(value)).startswith(("+", "-")):
        return value
    match = _INTEGER.fullmatch(text)
    return base_dice + (match[1] if match else text)


def _normalize_number(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().translate(_MINUS_SIGNS)


def _parse_literal(literal: inspect.LiteralType, value: Any, label: str) -> Any:
    """A string option matches by prefix. An integer does not, or 1 would match 12."""
    strings = [option for option in literal.values if isinstance(option, str)]
    text = validate_name(str(value), label)
    if len(strings) == len(literal.values) or (strings and not _INTEGER.fullmatch(text)):
        return match_name(text, strings, label)
    if (number := parse_integer(text, label)) not in literal.values:
        options = format_list([str(option) for option in literal.values], "or")
        raise create_invalid_value_error(label, options, number)
    return number
