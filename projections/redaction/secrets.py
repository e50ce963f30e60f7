"""What one viewer may not know about a fight, derived from its latest state."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from ...common.errors import CombatlogError
from ...common.viewers import Viewer
from ...engine.aggregate import FightAggregate
from ...engine.history import FightHistory
from ...events.commands import Fork
from ...events.store.event_store import EventStore
from ...rulesets.state import Combatant, State
from .events import SOMEONE
from .name_scrubber import NameScrubber


class Secrets(Struct, frozen=True):
    """The secrets apply to the whole history, so hiding a combatant also hides their past.

    The viewer sees `own_sides` in full. Other sides' declarations in `unresolved_round` are
    secret. `masked_names` are the names, groups and sides to mask in the game master's text.
    """

    own_sides: frozenset[str]
    hidden: frozenset[str]
    vague: frozenset[str]
    unresolved_round: int | None
    masked_names: frozenset[str]

    def is_hidden(self, combatant: Combatant) -> bool:
        """Return whether `combatant`, taken from any state of the fight, is hidden in it."""
        was_hidden = combatant.hidden and combatant.side not in self.own_sides
        return was_hidden or combatant.name in self.hidden

    def is_declaration_secret(self, state: State, who: str) -> bool:
        return state.round == self.unresolved_round and state[who].side not in self.own_sides

    def mask_fight_name(self, name: str) -> str:
        """A name that equals a hidden name is not masked, so that it still selects the fight."""
        words = name.replace("-", " ").replace("_", " ")
        masked = NameScrubber(self.masked_names, (), any_spelling=True).scrub_text(words)
        return name if masked in (words, SOMEONE) else masked

    def merge_with(self, other: "Secrets") -> Self:
        return replace(
            self,
            hidden=self.hidden | other.hidden,
            vague=self.vague | other.vague,
            masked_names=self.masked_names | other.masked_names,
        )


def compute_secrets(history: FightHistory, viewer: Viewer) -> Secrets:
    state = history.current.state
    combatants = (state.departed | state.combatants).values()
    player_sides = {combatant.side for combatant in combatants if combatant.player}
    own_sides = {c.side for c in combatants if viewer.matches_player(c.player)}
    others = [combatant for combatant in combatants if combatant.side not in own_sides]
    hidden = frozenset(combatant.name for combatant in others if combatant.hidden)
    visible_labels = collect_labels(c for c in combatants if c.name not in hidden)
    labels = collect_labels(combatants).union(history.start_command.masked_names)
    return Secrets(
        own_sides=frozenset(own_sides),
        hidden=hidden,
        vague=frozenset(
            c.name for c in others if c.vague or (not c.exact and player_sides - {c.side})
        ),
        unresolved_round=None if state.over and not state.called else state.round,
        masked_names=labels - visible_labels,
    )


def load_secrets(history: FightHistory, viewer: Viewer, store: EventStore) -> Secrets:
    """As `compute_secrets`, but a what-if also has the secrets of its parent in `store`."""
    secrets = compute_secrets(history, viewer)
    visited_ids: set[int] = set()
    while history.is_what_if:
        history = _load_parent(history, store, visited_ids)
        secrets = secrets.merge_with(compute_secrets(history, viewer))
    return secrets


def collect_labels(combatants: Iterable[Combatant]) -> frozenset[str]:
    """Return the names, sides and groups of `combatants`."""
    return frozenset(label for c in combatants for label in (c.name, c.side, c.group or c.name))


def _load_parent(what_if: FightHistory, store: EventStore, visited_ids: set[int]) -> FightHistory:
    """Return the parent as it is now or, if it cannot be read, as it was when it was forked."""
    marker = next(step for step in reversed(what_if.steps) if isinstance(step.command, Fork))
    assert isinstance(marker.command, Fork)
    with suppress(CombatlogError):
        stored = store.get_fight_by_name(marker.command.of)
        if stored and stored.id not in visited_ids:
            visited_ids.add(stored.id)
            parent = FightAggregate(store, stored).history
            if parent.steps[0] == what_if.steps[0]:
                return parent
    return what_if.copy_prefix(marker.step - 1)
