"""Matching input text to existing names, and formatting lists of names."""

import unicodedata
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

from .errors import Refused

_SEPARATORS = str.maketrans("", "", " -_\t")
_COMBINING_ACCENTS = dict.fromkeys(range(0x300, 0x370))
_MAX_LISTED_ITEMS = 12


@lru_cache(maxsize=4096)
def normalize_name(name: str) -> str:
    """Return the comparison key, which is equal for `Goblin 1`, `goblin-1` and `GOBLIN1`."""
    folded = unicodedata.normalize("NFKC", name).casefold().replace("\u2019", "'")
    return folded.translate(_SEPARATORS) or folded


def find_exact_match(text: str, names: Iterable[str]) -> str | None:
    key = normalize_name(text)
    return next((name for name in names if normalize_name(name) == key), None)


def find_prefix_matches(text: str, names: Iterable[str]) -> list[str]:
    """Accents may be omitted from `text`, since many keyboards lack them."""
    if not (prefix := normalize_name(text)):
        return []
    return [
        name
        for name in names
        if (key := normalize_name(name)).startswith(prefix)
        or remove_accents(key).startswith(prefix)
    ]


def remove_accents(text: str) -> str:
    return unicodedata.normalize("NFD", text).translate(_COMBINING_ACCENTS)


def match_name(text: str, names: Collection[str], kind: str) -> str:
    """Return the exact match for `text`, or else the one name that it is a prefix of."""
    if text in names:
        return text
    if (exact_match := find_exact_match(text, names)) is not None:
        return exact_match
    matches = find_prefix_matches(text, names)
    if len(matches) > 1:
        message = f"'{text}' could be the {kind} {format_list(matches, 'or')}"
        raise Refused(message, "ambiguous_name", name=text, kind=kind)
    if not matches:
        raise create_unknown_name_error(text, names, kind)
    return matches[0]


def create_unknown_name_error(text: str, names: Collection[str], kind: str) -> Refused:
    """Return an error whose message suggests the closest of `names`, or else lists them."""
    from difflib import get_close_matches

    # Users abbreviate, so a misspelt first word should find the whole name.
    names_by_key = {normalize_name(w): name for name in names for w in (*name.split()[:1], name)}
    message = f"there is no {kind} '{text}'"
    if closest_keys := get_close_matches(normalize_name(text), names_by_key, n=1):
        message += f"; did you mean {names_by_key[closest_keys[0]]}?"
    elif names:
        message += f"; choose {format_list(list(names), 'or')}"
    return Refused(message, "unknown_name", name=text, kind=kind)


def format_list(items: Sequence[str], conjunction: str = "and") -> str:
    """Return `a, b and c`. A long list is truncated."""
    if len(items) > _MAX_LISTED_ITEMS:
        items = [*items[:_MAX_LISTED_ITEMS], f"{len(items) - _MAX_LISTED_ITEMS} more"]
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}"


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
