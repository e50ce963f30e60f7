"""Inspecting the structs that define parameters, stat blocks and settings."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache
from typing import Any, cast

import msgspec
from msgspec import inspect

from ..common.errors import Refused
from ..common.name_matching import find_exact_match


@cache
def get_fields(struct: type[msgspec.Struct]) -> dict[str, inspect.Field]:
    """Return a struct's fields, by the names that users type."""
    return index_fields(cast(inspect.StructType, inspect.type_info(struct)))


def get_annotation(field_type: inspect.Type, key: str) -> str | None:
    """Return an entry of the type's `Meta`, such as its `description`."""
    annotations: dict[str, str] = {}
    for part in ("extra", "extra_json_schema"):
        annotations |= getattr(field_type, part, None) or {}
    return annotations.get(key)


def get_name_kind(field_type: inspect.Type) -> str | None:
    """Return `combatant`, `group`, `dice` or `word` if the field holds one, or a list of them."""
    match field_type:
        case inspect.Metadata():
            return get_annotation(field_type, "kind") or get_name_kind(field_type.type)
        case inspect.UnionType():
            return next(filter(None, map(get_name_kind, field_type.types)), None)
        case inspect.CollectionType():
            return get_name_kind(field_type.item_type)
        case _:
            return None


def is_mapping_type(field_type: inspect.Type) -> bool:
    return isinstance(strip_metadata(field_type), inspect.DictType)


def to_slug(text: str) -> str:
    return "-".join(text.lower().replace("_", " ").split())


def reject_misspellings(names: Iterable[str], known_names: Collection[str], noun: str) -> None:
    """Where any name is allowed, refuse one that is a near match for a name the rules read."""
    for name in names:
        if name not in known_names:
            from difflib import get_close_matches

            matches = (
                get_close_matches(name, known_names, n=1, cutoff=0.85) if len(name) > 4 else []
            )
            if suggestion := find_exact_match(name, known_names) or next(iter(matches), None):
                message = f"the {noun} '{name}' would do nothing; did you mean {suggestion}?"
                raise Refused(message, "misspelt_name", name=name, suggestion=suggestion)


def reject_reserved_name(name: str, reserved_names: Collection[str], noun: str) -> None:
    if name in reserved_names:
        raise Refused(f"a {noun} cannot be called {name}", "reserved_name", name=name)


def reject_duplicates(names: Iterable[str], noun: str, key: Callable[[str], str] = str) -> None:
    seen_keys: set[str] = set()
    for name in names:
        if key(name) in seen_keys:
            message = f"two {noun}s are called {name}; give each its own name"
            raise Refused(message, "duplicate_name", name=name)
        seen_keys.add(key(name))


def flatten_keys(data: Mapping[str, Any]) -> dict[str, Any]:
    """Turn `{"skills": {"art": 5}}` into `{"skills.art": 5}`."""
    flat: dict[str, Any] = {}
    for key, value in data.items():
        if isinstance(value, dict):
            flat |= {f"{key}.{k}": v for k, v in cast(dict[str, Any], value).items()}
        else:
            flat[key] = value
    return flat


def list_type_alternatives(field_type: inspect.Type) -> list[inspect.Type]:
    """Return the types that a field accepts, without annotations, unions or None."""
    match field_type:
        case inspect.Metadata():
            return list_type_alternatives(field_type.type)
        case inspect.UnionType():
            return [item for member in field_type.types for item in list_type_alternatives(member)]
        case _:
            return [] if isinstance(field_type, inspect.NoneType) else [field_type]


def get_literal_options(field_type: inspect.Type) -> list[str]:
    """Return the values that a field accepts, if they are enumerated."""
    options: list[str] = []
    for alternative in list_type_alternatives(field_type):
        if isinstance(alternative, inspect.LiteralType):
            options += map(str, alternative.values)
        elif isinstance(alternative, inspect.BoolType):
            options += ["yes", "no"]
    return options


def convert_to_struct[T](data: Mapping[str, Any], struct: type[T]) -> T:
    try:
        return msgspec.convert(data, struct)
    except msgspec.ValidationError as error:
        raise Refused(str(error).replace("`$.", "`"), "invalid_value") from None


def strip_metadata(field_type: inspect.Type) -> inspect.Type:
    return field_type.type if isinstance(field_type, inspect.Metadata) else field_type


def index_fields(struct: inspect.StructType) -> dict[str, inspect.Field]:
    return {field.encode_name: field for field in struct.fields}
