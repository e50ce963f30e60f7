"""The data that the replay page's script plays: for each segment, the display values that changed.

The encoded field names and the keys of `scene` and `cards` are read by the script.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from msgspec import Struct

from ..events import vocabulary as events
from ..events.vocabulary import Square
from .fight_view import FightView
from .narration.entries import NarrationEntry, create_entries
from .redaction.events import SOMETHING
from .status import HEALTH_WORDS, CombatantStatus, Status
from .text.lines import escape_control_characters
from .text.status import format_hit_points, format_round, format_waiting, list_tags

type Fields = dict[str, Any]
type HitPointChange = tuple[int, int | None]
"""A frame index, and the hit points from that frame on."""

MAX_TERRAIN_DISTANCE = 12
MAX_AWAITED_NAMES = 3

_HEADING_KINDS = frozenset(["round_started", "segment_started", "turn_started"])


class ReplaySegment(Struct, frozen=True, kw_only=True):
    """`part` counts from 1 within the step, and is 0 for its last segment."""

    part: int
    events: Sequence[events.Event]
    entries: list[NarrationEntry]
    actor: str | None
    status: Status


def iterate_segments(view: FightView) -> Iterator[ReplaySegment]:
    """Split the fight into segments of one action each, since a step may resolve a whole round."""
    actor: str | None = None
    round_number = 0
    for frame in view.iterate_frames():
        step = frame.step
        entries = create_entries(
            view.ruleset, step.events, step=step.step, round_number=round_number
        )
        bounds = list(pairwise([0, *_find_boundaries(entries), len(step.events)]))
        for part, (start, stop) in enumerate(bounds, 1):
            part_entries = [entry for entry in entries if start <= entry.event_index < stop]
            status, actor = frame.get_status(stop - 1), _find_actor(part_entries, actor)
            yield ReplaySegment(
                part=part % len(bounds),
                events=step.events[start:stop],
                entries=part_entries,
                actor=actor,
                status=status,
            )
            round_number = status.round
            # An answer continues the action that asked for it.
            actor = actor if status.waiting or part < len(bounds) else None


def _find_boundaries(entries: Sequence[NarrationEntry]) -> Iterator[int]:
    """Yield the event index of each round, and of each turn or action that follows content."""
    has_content = False
    for index, entry in enumerate(entries):
        is_heading = entry.kind in _HEADING_KINDS
        follows_content = has_content and (is_heading or entry.kind == "acted")
        if follows_content or (entry.kind == "round_started" and index):
            yield entry.event_index
            has_content = False
        has_content |= not is_heading and entry.kind != "order_set"


def _find_actor(entries: Sequence[NarrationEntry], actor: str | None) -> str | None:
    for entry in entries:
        if entry.kind in _HEADING_KINDS or entry.kind in ("acted", "intended"):
            actor = entry.actor
    return actor


class ReplayFrame(Struct, omit_defaults=True, rename={"hp_deltas": "swings", "attacks": "blows"}):
    """Combatants are given by index. A card is None once its combatant has left.

    `hp_deltas` and `attacks` (source, target, outcome) apply to this frame only.
    """

    scene: Fields = {}
    cards: dict[int, Fields | None] = {}
    hp_deltas: dict[int, int] = {}
    attacks: list[tuple[int, int, str]] = []


class ReplayCombatant(Struct):
    """`side` is the index of the combatant's first side. `is_vague` is set if it ever was.

    `hit_points` are at least 0. They are None after leaving, and while they are secret.
    """

    name: str
    token: str
    side: int
    hit_points: list[HitPointChange] = []
    is_vague: bool = False


class FrameSequence:
    """Builds one frame for each segment. Add the segments in order."""

    def __init__(self) -> None:
        self.frames: list[ReplayFrame] = []
        self.combatants: list[ReplayCombatant] = []
        self.side_indexes: dict[str, int] = {}
        self._indexes: dict[str, int] = {}
        self._scene: Fields = {}
        self._statuses: dict[str, CombatantStatus] = {}
        self._cards: dict[int, Fields] = {}
        self._visited_squares: set[Square] = set()
        self._terrain_squares: set[Square] = set()

    def add_segment(self, segment: ReplaySegment) -> None:
        frame, previous_statuses = ReplayFrame(), self._statuses
        self._statuses = {combatant.name: combatant for combatant in segment.status.combatants}
        for name, combatant in self._statuses.items():
            if combatant != previous_statuses.pop(name, None):
                self._update_card(frame, combatant)
        for departed_name in previous_statuses:
            index = self._indexes[departed_name]
            frame.cards[index] = None
            del self._cards[index]
            self._record_hit_points(index, None)
        scene = self._create_scene(segment)
        frame.scene, self._scene = _diff_fields(self._scene, scene), scene
        for squares in frame.scene.get("terrain", {}).values():
            self._terrain_squares.update(squares)
        self._add_outcomes(frame, segment.events)
        self.frames.append(frame)

    def compute_map_bounds(self) -> tuple[int, int, int, int] | None:
        """Return the left, top, width and height in squares, or None if nobody has a position."""
        if not self._visited_squares:
            return None
        left, top, width, height = _compute_bounds(self._visited_squares, MAX_TERRAIN_DISTANCE)
        nearby_terrain = {
            (x, y)
            for x, y in self._terrain_squares
            if 0 <= x - left < width and 0 <= y - top < height
        }
        return _compute_bounds(self._visited_squares | nearby_terrain, margin=1)

    def _update_card(self, frame: ReplayFrame, combatant: CombatantStatus) -> None:
        name = combatant.name
        side = self.side_indexes.setdefault(combatant.side, len(self.side_indexes))
        index = self._indexes.setdefault(name, len(self.combatants))
        if index == len(self.combatants):
            used_tokens = {other.token for other in self.combatants}
            self.combatants.append(ReplayCombatant(name, _create_token(name, used_tokens), side))
        card = _create_card(combatant, side)
        if changes := _diff_fields(self._cards.get(index, {}), card):
            frame.cards[index] = changes
        self._cards[index] = card
        self.combatants[index].is_vague |= combatant.hp is None
        self._record_hit_points(index, combatant.hp and max(combatant.hp, 0))
        if combatant.at:
            self._visited_squares.add(combatant.at)

    def _record_hit_points(self, index: int, hp: int | None) -> None:
        history = self.combatants[index].hit_points
        if hp != (history[-1][1] if history else None):
            history.append((len(self.frames), hp))

    def _create_scene(self, segment: ReplaySegment) -> Fields:
        status = segment.status
        return {
            "title": format_round(status).capitalize(),
            "waiting": escape_control_characters(format_progress(status)),
            "actor": self._indexes.get(segment.actor or status.turn or ""),
            "order": [self._indexes[name] for name in status.order if name in self._statuses],
            "terrain": status.terrain,
        }

    def _add_outcomes(self, frame: ReplayFrame, segment_events: Iterable[events.Event]) -> None:
        indexes = self._indexes
        deltas: defaultdict[int, list[int | None]] = defaultdict(list)
        for event in segment_events:
            match event:
                case events.Attacked() if event.source in indexes and event.target in indexes:
                    frame.attacks.append(
                        (indexes[event.source], indexes[event.target], event.outcome)
                    )
                case events.Damaged() if event.target in indexes:
                    deltas[indexes[event.target]].append(event.dealt and -event.dealt)
                case events.Healed(adjustment=False) if event.target in indexes:
                    deltas[indexes[event.target]].append(event.restored)
                case _:
                    pass
        # A sum without a withheld amount would be false.
        frame.hp_deltas = {
            index: sum(filter(None, amounts))
            for index, amounts in deltas.items()
            if None not in amounts
        }


def format_progress(status: Status) -> str:
    """Return the fight's result, or whom it waits for, or ""."""
    if status.over and not status.waiting:
        return f"Victory for {status.winner}" if status.winner else "The fight is over"
    return format_waiting(status, MAX_AWAITED_NAMES)


def _create_card(combatant: CombatantStatus, side: int) -> Fields:
    if combatant.hp is not None and combatant.max_hp:
        fraction = combatant.hp / combatant.max_hp
    else:
        fraction = HEALTH_WORDS.index(combatant.health) / (len(HEALTH_WORDS) - 1)
    figures = [f"{name} {value}" for name, value in combatant.figures.items()]
    figures += [f"played by {combatant.player}"] if combatant.player else []
    # The script puts "declared" before the intention.
    intention = "in secret" if combatant.intention == SOMETHING else combatant.intention
    return {
        "side": side,
        "hp": format_hit_points(combatant),
        "fill": min(100, max(round(100 * fraction), 1)) if fraction > 0 else 0,
        "vague": combatant.hp is None,
        "down": combatant.defeated,
        "tags": list(map(escape_control_characters, list_tags(combatant))),
        "at": combatant.at,
        "initiative": combatant.initiative,
        "intention": escape_control_characters(intention or ""),
        "figures": escape_control_characters(" \N{MIDDLE DOT} ".join(figures)),
    }


def _diff_fields(old: Mapping[str, Any], new: Fields) -> Fields:
    return {key: value for key, value in new.items() if key not in old or old[key] != value}


def _create_token(name: str, used_tokens: set[str]) -> str:
    """Return an unused label, such as Ve for Vera, OT for Old Tom or G12 for Goblin 12."""
    first_word, *other_words = re.findall(r"[^\W_]+", name) or [name]
    initial = first_word[0].upper()
    preferred = [word[-2:] if word.isdigit() else word[0].upper() for word in other_words[-1:]]
    suffixes = (*preferred, *first_word[1:], "", *map(str, range(2, len(used_tokens) + 3)))
    return next(initial + suffix for suffix in suffixes if initial + suffix not in used_tokens)


def _compute_bounds(squares: set[Square], margin: int) -> tuple[int, int, int, int]:
    xs, ys = [x for x, _ in squares], [y for _, y in squares]
    left, top = min(xs) - margin, min(ys) - margin
    return left, top, max(xs) + margin + 1 - left, max(ys) + margin + 1 - top
