"""Parses lists and mappings from spreadsheet cells, column headings and command arguments."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, cast

import msgspec

from ...common.errors import Refused
from ...common.limits import MAX_NAME_LENGTH, create_limit_error, validate_text
from ...common.name_matching import normalize_name

_SEPARATOR = re.compile("[,;\n]")
_MAX_DOTS_PER_LINE = 100


def nest_keys(data: Mapping[str, Any]) -> dict[str, Any]:
    """Turn `{"skills.art": 5}` into `{"skills": {"art": 5}}`."""
    undotted = {key: value for key, value in data.items() if "." not in key}
    if len(undotted) == len(data):
        return undotted
    first_spellings = {normalize_name(key): key for key in undotted}
    nested: dict[str, dict[str, Any]] = {}
    for key, value in data.items():
        outer, dot, inner = map(str.strip, key.partition("."))
        if dot:
            outer = first_spellings.setdefault(normalize_name(outer), outer)
            if outer not in nested:
                nested[outer] = parse_mapping(undotted.get(outer, {}), outer)
            if inner in nested[outer]:
                raise create_duplicate_key_error(key)
            nested[outer][inner] = value
    return undotted | nested


def parse_list(value: Any, label: str) -> list[Any]:
    """Accept a list, `a, b`, TOML's `[a, b]`, a mapping with numeric keys, or a single item."""
    if isinstance(value, Mapping):
        numbered = nest_keys(parse_mapping(value, label))
        if numbered and all(key.isdecimal() for key in numbered):
            return [numbered[key] for key in sorted(numbered, key=lambda key: (len(key), key))]
    if isinstance(value, str):
        text = value.strip()
        if text.startswith(("[", "{")):
            array_text = text if text[0] == "[" else f"[{text}]"
            return parse_list(_parse_inline_toml(array_text, label), label)
        if "=" in text:
            return [text]
        return [part for part in map(str.strip, _SEPARATOR.split(text)) if part]
    return list(cast(list[Any], value)) if isinstance(value, list | tuple) else [cast(Any, value)]


def parse_mapping(value: Any, label: str) -> dict[str, Any]:
    """Accept a mapping, `a=1, b=2`, or TOML's `{a = 1, b = 2}`."""
    if isinstance(value, Mapping):
        return {str(key): item for key, item in cast(Mapping[Any, Any], value).items()}
    if isinstance(value, str) and value.strip().startswith("{"):
        return parse_mapping(_parse_inline_toml(value, label), label)
    pairs = [part.partition("=") for part in _SEPARATOR.split(str(value)) if part.strip()]
    if not isinstance(value, str) or not all(equals for _, equals, _ in pairs):
        raise create_invalid_value_error(label, "a table such as { name = value }", value)
    entries: dict[str, Any] = {}
    for key, _, item in pairs:
        if key.strip() in entries:
            raise create_duplicate_key_error(f"{label}.{key.strip()}")
        entries[key.strip()] = item.strip()
    reject_operator_keys(entries)
    return entries


def reject_operator_keys(keys: Iterable[str]) -> None:
    """Refuse `key-=N` and the like, which would be parsed as an assignment to `key-`."""
    for key in map(str.strip, keys):
        if key.endswith(("+", "-", "*", "/")):
            message = f"'{key}=' is not valid here; write {key[:-1]}=VALUE"
            raise Refused(message, "invalid_operator", key=key[:-1], operator=f"{key[-1]}=")


def _parse_inline_toml(text: str, label: str) -> Any:
    prefix = f"{label} is not a valid list or table"
    data = parse_toml(f"value = {validate_text(text, label)}", prefix)
    if len(data) > 1:
        raise Refused(f"{prefix}: there is trailing text", "invalid_toml")
    return data["value"]


def parse_toml(text: str, error_prefix: str) -> dict[str, Any]:
    # The parser's time is quadratic in the length of a dotted key.
    if any(line.count(".") > _MAX_DOTS_PER_LINE for line in text.split("\n")):
        raise create_limit_error(f"{error_prefix}: a line has too many dots", _MAX_DOTS_PER_LINE)
    try:
        data = msgspec.toml.decode(text)
        # Python parses a hexadecimal number of any length, but cannot format it.
        repr(data)
        return data
    except msgspec.DecodeError as error:
        reason = str(error)
    except ValueError:
        reason = "a number has too many digits"
    except RecursionError:
        reason = "it is nested too deeply"
    raise Refused(f"{error_prefix}: {reason}", "invalid_toml")


def create_duplicate_key_error(key: str) -> Refused:
    return Refused(f"{key} is given twice", "duplicate_key", key=key)


def create_invalid_value_error(key: str, expected: str, value: Any) -> Refused:
    text = " ".join(str(value).split())
    text = f"{text[:MAX_NAME_LENGTH]}..." if len(text) > MAX_NAME_LENGTH else text
    return Refused(f"{key} must be {expected}, got '{text}'", "invalid_value", key=key, value=text)
