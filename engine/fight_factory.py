"""Starts a fight: from rosters, with survivors carried in, or as a fork of another."""

import os
from collections.abc import Sequence
from typing import Any

from msgspec import json

from ..common.errors import Refused
from ..common.limits import validate_name, validate_text
from ..common.name_matching import match_name, normalize_name
from ..events.commands import Entrant, Fork, Start
from ..events.steps import Step, encode_step
from ..events.store.event_store import EventStore, StoredFight
from ..events.vocabulary import DiceMode
from ..rulesets.contract import Ruleset
from ..rulesets.handlers.combatants import list_survivors, merge_settings
from .aggregate import FightAggregate, encode_validated_step
from .decider import AggregateState, decide_events
from .history import FightHistory
from .inputs.seeded_roller import SeededRoller
from .parsing.roster import RosterSources, load_rosters, parse_rosters


def build_start_command(
    store: EventStore,
    name: str,
    ruleset: Ruleset,
    roster_sources: RosterSources = (),
    *,
    dice: DiceMode = "engine",
    seed: str | None = None,
    carry: str | Sequence[str] = (),
) -> Start:
    """Each item of `carry` is `FIGHT` or `FIGHT:SIDE`."""
    if dice not in ("engine", "table"):
        raise Refused(f"dice must be engine or table, got '{dice}'", "invalid_value")
    carried: list[Entrant] = []
    settings: dict[str, Any] = {}
    masked_names: list[str] = []
    for source in [carry] if isinstance(carry, str) else carry:
        history, entrants = _load_survivors(store, ruleset, source)
        carried += entrants
        settings = merge_settings(settings, ruleset.get_carried_settings(history.current.state))
        masked_names += _find_mentioned_secrets(history, entrants)
    rosters = load_rosters(roster_sources)
    roster = parse_rosters(ruleset, rosters, settings, [entrant.name for entrant in carried])
    return Start(
        name=validate_name(name, "the fight's name"),
        rules=ruleset.name,
        dice=dice,
        seed=os.urandom(16).hex() if seed is None else validate_text(str(seed), "the seed"),
        settings=merge_settings(settings, roster.settings),
        entrants=(*carried, *roster.entrants),
        paused=bool(carried) and not rosters,
        masked_names=tuple(dict.fromkeys(masked_names)),
    )


def start_fight(store: EventStore, ruleset: Ruleset, start: Start) -> StoredFight:
    """The rules run first, so that a refusal creates no file."""
    initial = AggregateState(ruleset.initial_state)
    events = decide_events(ruleset, initial, start, SeededRoller(start.seed))
    body, _ = encode_validated_step(ruleset, Step(1, store.clock(), start, tuple(events)))
    return store.add_fight(start.name, [body])


def fork_fight(
    parent: FightAggregate, name: str, at: int | None = None, *, same_dice: bool = False
) -> StoredFight:
    """Copy `parent` as a what-if. Its new rolls use a seed of its own unless `same_dice` is set."""
    parent.refresh_history()
    history, store = parent.history, parent.store
    copied_count, last_live_step = len(history.steps), None
    if at is not None:
        history.validate_step_number(at)
        live = history.timeline.live[: history.timeline.find_index(at + 1)]
        copied_count = at
        if live[-1].step == at:
            # Later amendments of these steps are copied too, and the marker discards the rest.
            copied_count, last_live_step = max(step.amended_in or step.step for step in live), at
    name = validate_name(name, "the fight's name")
    command = Fork(name, parent.name, last_live_step, own_dice=not same_dice)
    version = history.steps[copied_count - 1].version
    marker = Step(copied_count + 1, store.clock(), command, version=version)
    return store.add_fight(
        name, [*store.read_bodies(parent.id)[:copied_count], encode_step(marker)]
    )


def _load_survivors(
    store: EventStore, ruleset: Ruleset, source: str
) -> tuple[FightHistory, list[Entrant]]:
    name, colon, side_text = source.rpartition(":")
    has_side = colon and store.get_fight_by_name(source) is None
    fight = FightAggregate(store, store.find_fight(name if has_side else source))
    history, state = fight.history, fight.history.current.state
    if history.ruleset is not ruleset:
        message = f"{fight.name} is a {history.ruleset.name} fight, not {ruleset.name}"
        raise Refused(message, "ruleset_mismatch")
    if history.current.action:
        raise Refused(f"{fight.name} is in the middle of an action", "question_open")
    side = match_name(side_text, state.get_sides(), "side") if has_side else None
    if entrants := list(list_survivors(ruleset, state, side)):
        return history, entrants
    raise Refused(f"there are no survivors in {source} to carry", "no_survivors")


def _find_mentioned_secrets(history: FightHistory, entrants: Sequence[Entrant]) -> list[str]:
    """Return the names hidden in `history` that the conditions or sheets of `entrants` contain."""
    state = history.current.state
    hidden = [c for c in (state.departed | state.combatants).values() if c.hidden]
    names = [*history.start_command.masked_names, *(c.name for c in hidden)]
    names += (combatant.group for combatant in hidden if combatant.group)
    text = _encode_search_key([(entrant.conditions, entrant.sheet) for entrant in entrants])
    return [name for name in names if _encode_search_key(name) in text]


def _encode_search_key(value: object) -> str:
    """JSON escapes a name in the same way by itself and inside a longer string."""
    return normalize_name(json.encode(value).decode()[1:-1])
