"""Parses rosters into the entrants and the settings of a fight."""

import sys
import unicodedata
from collections.abc import Generator, Iterable, Mapping
from contextlib import contextmanager
from itertools import count, islice
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, cast

from msgspec import Meta, Struct

from ...common.errors import Refused
from ...common.limits import MAX_COMBATANTS, MAX_NAME_LENGTH, create_limit_error, validate_name
from ...common.name_matching import create_unknown_name_error, find_exact_match, normalize_name
from ...events.commands import Entrant, RosterData
from ...events.vocabulary import DiceMode, Square
from ...rulesets.actions import NonNegativeInt, Slug, about
from ...rulesets.contract import Ruleset
from ...rulesets.handlers.combatants import complete_sheet, merge_settings
from ...rulesets.introspection import convert_to_struct, get_fields
from ...rulesets.state import Record
from .containers import create_duplicate_key_error, create_invalid_value_error, parse_mapping
from .roster_file import read_roster_file
from .values import ValueParser

type RosterSource = str | PathLike[str] | Mapping[str, Any]
"""A file's path, or data shaped like a TOML roster: `{"combatant": [{"name": ...}]}`."""

type RosterSources = RosterSource | Iterable[RosterSource]

PLAYER = "player"

_COMMENT_KEYS = ("note", "notes", "comment", "comments", "remarks")


class RosterEntry(Record, frozen=True):
    """The keys of a combatant that every ruleset has."""

    name: str
    side: str
    count: Annotated[int, Meta(ge=1, le=MAX_COMBATANTS), about("how many, numbered from 1")] = 1
    dice: Annotated[DiceMode | None, about("if not as the fight's")] = None
    at: Annotated[Square | None, about("the square, in a game with a grid")] = None
    current_hp: Annotated[int | None, about("for someone who is already hurt")] = None
    temp_hp: Annotated[NonNegativeInt, about("temporary hit points")] = 0
    conditions: tuple[Slug, ...] = ()
    hidden: Annotated[bool, about("left out of what players see")] = False
    vague: Annotated[bool | None, about("players see no numbers; the default for foes")] = None
    player: Annotated[str | None, about("the player who controls them")] = None


class Roster(Struct, frozen=True):
    entrants: tuple[Entrant, ...] = ()
    settings: dict[str, Any] = {}


def get_starter_roster_path(ruleset: Ruleset) -> Path:
    """Return the `roster.toml` in the directory of the ruleset's module."""
    path = Path(sys.modules[type(ruleset).__module__].__file__ or "").with_name("roster.toml")
    if not path.is_file():
        raise Refused(f"{ruleset.name} has no starter roster", "no_starter_roster")
    return path


def load_rosters(sources: RosterSources) -> tuple[RosterData, ...]:
    """Read the sources that are paths. No command holds a path, so none can name a file."""
    is_single = isinstance(sources, str | PathLike | Mapping)
    return tuple(
        RosterData(dict(source))
        if isinstance(source, Mapping)
        else RosterData(read_roster_file(Path(source)), str(source))
        for source in cast(Iterable[RosterSource], [sources] if is_single else sources)
    )


def parse_rosters(
    ruleset: Ruleset,
    rosters: Iterable[RosterData],
    settings: Mapping[str, Any],
    present: Iterable[str] = (),
    departed: Iterable[str] = (),
) -> Roster:
    """Parse `rosters` for a fight that has `settings` and the `present` and `departed` names."""
    documents = [(roster.source, *_parse_document(ruleset, roster)) for roster in rosters]
    new_settings: dict[str, Any] = {}
    for _, document_settings, _ in documents:
        new_settings = merge_settings(new_settings, document_settings)
    all_settings = convert_to_struct(merge_settings(settings, new_settings), ruleset.settings_type)
    names = _NameAllocator(present, departed)
    entrants: list[Entrant] = []
    for source, _, entries in documents:
        for number, entry in enumerate(entries, 1):
            with _prefix_errors(source):
                if not isinstance(entry, Mapping):
                    raise create_invalid_value_error(f"combatant {number}", "a table", entry)
                stats = parse_mapping(entry, "combatant")
                label = stats.get(find_exact_match("name", stats) or "") or f"combatant {number}"
                with _prefix_errors(" ".join(str(label)[:MAX_NAME_LENGTH].split())):
                    entrants += _create_entrants(ruleset, stats, all_settings, names)
    _validate_sides(entrants)
    return Roster(tuple(entrants), new_settings)


@contextmanager
def _prefix_errors(prefix: str) -> Generator[None]:
    try:
        yield
    except Refused as error:
        raise (error.with_prefix(prefix) if prefix else error) from None


def _parse_document(ruleset: Ruleset, roster: RosterData) -> tuple[dict[str, Any], list[Any]]:
    """Return the settings, which include tables such as `[map]`, and the unparsed combatants."""
    tables = dict(roster.data)
    entries_key = find_exact_match("combatant", tables) or find_exact_match("combatants", tables)
    entries = tables.pop(entries_key or "", [])
    entries = cast(list[Any], entries if isinstance(entries, list | tuple) else [entries])
    values = tables.pop(find_exact_match("settings", tables) or "", {})
    fields = get_fields(ruleset.settings_type)
    with _prefix_errors(roster.source):
        if not isinstance(values, Mapping):
            raise create_invalid_value_error("settings", "a table", values)
        for key in tables:
            if not find_exact_match(key.partition(".")[0], fields):
                raise create_unknown_name_error(key, ["combatant", "settings", *fields], "table")
            if key in values:
                raise create_duplicate_key_error(key)
        values = parse_mapping(values, "settings") | tables
        if not (settings := ValueParser("setting").parse_fields(fields, values)) and not entries:
            raise Refused("the roster lists no combatants", "empty_roster")
    return settings, entries


class _NameAllocator:
    def __init__(self, present: Iterable[str], departed: Iterable[str]) -> None:
        self._present_keys = set(map(normalize_name, present))
        self._departed_keys = set(map(normalize_name, departed))

    def allocate_names(self, name: str, name_count: int) -> list[str]:
        """Return `name`, or numbered names for a group. A departed number is never reused."""
        if name_count > 1 or not self._is_unused(f"{name} 1"):
            numbered_names = (f"{name} {number}" for number in count(1))
            names = list(islice(filter(self._is_unused, numbered_names), name_count))
        elif normalize_name(name) in self._present_keys:
            message = "there is already a combatant of that name; the key count makes several"
            raise Refused(message, "duplicate_name", name=name)
        else:
            names = [name]
        if len(self._present_keys) + name_count > MAX_COMBATANTS:
            raise create_limit_error("too many combatants", MAX_COMBATANTS)
        self._present_keys.update(map(normalize_name, names))
        return names

    def _is_unused(self, name: str) -> bool:
        key = normalize_name(name)
        return key not in self._present_keys and key not in self._departed_keys


def _create_entrants(
    ruleset: Ruleset, stats: dict[str, Any], settings: Any, names: _NameAllocator
) -> list[Entrant]:
    sheet_fields = get_fields(ruleset.sheet_type)
    fields = get_fields(RosterEntry) | sheet_fields
    # A ruleset's own stat called `player` takes precedence.
    common_keys = get_fields(RosterEntry).keys() - ({PLAYER} & sheet_fields.keys())
    stats = {
        key: value
        for key, value in stats.items()
        if normalize_name(key) not in _COMMENT_KEYS or find_exact_match(key, fields)
    }
    sheet = ValueParser("stat").parse_fields(fields, stats)
    common_values = {key: sheet.pop(key) for key in common_keys if key in sheet}
    entry = convert_to_struct(common_values, RosterEntry)
    complete_sheet(ruleset, sheet, settings)
    base_name = _compose_name(entry.name, "the name")
    return [
        Entrant(
            name=name,
            side=_compose_name(entry.side, "the side"),
            sheet=sheet,
            dice=entry.dice,
            group=None if name == base_name else base_name,
            # A group stands in a column that starts at `entry.at`.
            at=entry.at and (entry.at[0], entry.at[1] + index),
            current_hp=entry.current_hp,
            temp_hp=entry.temp_hp,
            conditions=entry.conditions,
            hidden=entry.hidden,
            vague=bool(entry.vague),
            exact=entry.vague is False,
            player=_compose_name(entry.player, "the player's name") if entry.player else None,
        )
        for index, name in enumerate(names.allocate_names(base_name, entry.count))
    ]


def _compose_name(name: str, label: str) -> str:
    """Return the NFC form. Some programs save decomposed accents, and names key the dice."""
    return unicodedata.normalize("NFC", validate_name(name, label))


def _validate_sides(entrants: Iterable[Entrant]) -> None:
    """Refuse near-duplicate side names, because a typo would create a hostile side."""
    first_by_stem: dict[str, Entrant] = {}
    for entrant in entrants:
        key = normalize_name(entrant.side)
        first = first_by_stem.setdefault(key.rstrip(".,;:!").removesuffix("s"), entrant)
        if normalize_name(first.side) != key:
            message = (
                f"{first.name}'s side is '{first.side}' and {entrant.name}'s is '{entrant.side}';"
                " use one spelling, or two distinct names"
            )
            raise Refused(message, "similar_sides", sides=[first.side, entrant.side])
