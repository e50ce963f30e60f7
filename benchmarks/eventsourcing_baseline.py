"""The same fights in `eventsourcing` 9.4 on SQLite, implemented as its documentation recommends.

A fight is an aggregate with one event class for each of combatlog's, with the same fields. It folds
only rounds, turns, hit points, conditions and positions, which is less than a ruleset does. It has
the library's defaults: JSON, write-ahead logging and, like combatlog, no stored snapshots.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any
from uuid import NAMESPACE_URL, UUID, uuid5

import msgspec
from eventsourcing.application import Application
from eventsourcing.domain import Aggregate

from combatlog import Step
from combatlog.events.vocabulary import Event
from combatlog.rulesets.registry import load_ruleset

from .workloads import GAMES

_PAGE_SIZE = 5_000


class Fight(Aggregate):
    def __init__(self, name: str) -> None:
        self.name = name
        self.round = 0
        self.turn: str | None = None
        self.over = False
        self.combatants: dict[str, dict[str, Any]] = {}

    @staticmethod
    def create_id(name: str) -> UUID:  # pyright: ignore[reportIncompatibleMethodOverride]
        return uuid5(NAMESPACE_URL, name)

    def record_event(self, event: Event) -> None:
        fields = msgspec.to_builtins(msgspec.structs.asdict(event))
        self.trigger_event(_EVENT_CLASSES[type(event)], **fields)


def _apply_joined(event: Any, fight: Fight) -> None:
    fight.combatants[event.who] = {"hp": event.hp, "at": event.at, "conditions": set()}


_REDUCERS: dict[str, Callable[[Any, Fight], object]] = {
    "Joined": _apply_joined,
    "RoundStarted": lambda event, fight: setattr(fight, "round", event.round),
    "TurnStarted": lambda event, fight: setattr(fight, "turn", event.who),
    "FightEnded": lambda _, fight: setattr(fight, "over", True),
    "Damaged": lambda event, fight: fight.combatants[event.target].update(hp=event.hp),
    "Healed": lambda event, fight: fight.combatants[event.target].update(hp=event.hp),
    "Moved": lambda event, fight: fight.combatants[event.who].update(at=event.to),
    "ConditionGained": lambda event, fight: fight.combatants[event.who]["conditions"].add(
        event.condition
    ),
    "ConditionLost": lambda event, fight: fight.combatants[event.who]["conditions"].discard(
        event.condition
    ),
}


def _create_event_class(event_type: type[Event]) -> Any:
    """Create the class that `class Damaged(Aggregate.Event): ...` inside `Fight` would define."""
    tag = str(event_type.__struct_config__.tag)
    name = "".join(word.title() for word in tag.replace(".", "_").split("_"))
    namespace: dict[str, Any] = {"__module__": __name__, "__qualname__": f"Fight.{name}"}
    namespace["__annotations__"] = dict.fromkeys(event_type.__struct_fields__, Any)
    if name in _REDUCERS:
        namespace["apply"] = _REDUCERS[name]
    metaclass: Any = type(Aggregate.Event)
    event_class = metaclass(name, (Aggregate.Event,), namespace)
    setattr(Fight, name, event_class)
    return event_class


_EVENT_TYPES = dict.fromkeys(chain.from_iterable(load_ruleset(name).event_types for name in GAMES))
_EVENT_CLASSES = {event_type: _create_event_class(event_type) for event_type in _EVENT_TYPES}


class BaselineApplication(Application[UUID]):
    def __init__(self, path: Path) -> None:
        super().__init__({"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(path)})

    def load_fight(self, name: str) -> Fight:
        return self.repository.get(Fight.create_id(name))

    def compute_damage_per_round(self) -> Counter[tuple[UUID, int, str]]:
        """Fold the whole store, in insertion order."""
        rounds: dict[UUID, int] = {}
        totals = Counter[tuple[UUID, int, str]]()
        for event in self._iterate_events():
            type_name = type(event).__name__
            if type_name == "RoundStarted":
                rounds[event.originator_id] = event.round
            elif type_name == "Damaged":
                fight_id = event.originator_id
                totals[fight_id, rounds.get(fight_id, 0), event.source] += event.dealt
        return totals

    def _iterate_events(self) -> Iterator[Any]:
        start = 1
        while page := self.recorder.select_notifications(start, _PAGE_SIZE):
            yield from map(self.mapper.to_domain_event, page)
            start = page[-1].id + 1


def create_baseline_fight(name: str, steps: Iterable[Step]) -> Fight:
    """Return an aggregate whose events are not saved yet."""
    fight = Fight(name)
    for step in steps:
        for event in step.events:
            fight.record_event(event)
    return fight
