"""The round structure in which everyone declares an intention before any is resolved."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from ...common.errors import Refused
from ...events.vocabulary import Intended, Remarked
from ..actions import Action, Intention
from ..contract import Ruleset, create_intention_event
from ..state import Combatant, State
from ..table import Table

HOLD = "hold"
FORGO = "forgo"


def resolve_hold(table: Table[Any], intention: Intention) -> None:
    """Do nothing this round."""


HOLD_ACTION: Action[Any] = Action(Intention, resolve_hold)


def list_known_foes[C: Combatant](state: State[C], who: str) -> list[C]:
    """Return the active foes of `who`, without the hidden ones if a player is on their side."""
    foes, side = state.get_foes(who), state[who].side
    if any(ally.player and ally.side == side for ally in state.combatants.values()):
        return [foe for foe in foes if not foe.hidden]
    return foes


class DeclaredRounds[S: State](Ruleset[S]):
    """A subclass implements `resolve_round`, and lists `HOLD_ACTION` among its actions."""

    @abstractmethod
    def resolve_round(self, table: Table[S], intentions: Sequence[Intention]) -> None:
        """Resolve `intentions`. They are in the order of joining, and exclude holds."""

    def get_declarers(self, state: S) -> Sequence[str]:
        """Return the combatants who declare an intention in this round."""
        return [combatant.name for combatant in state.get_active_combatants()]

    def get_awaited(self, state: S) -> Sequence[str]:
        return [name for name in self.get_declarers(state) if name not in state.intentions]

    def declare_intentions(
        self, table: Table[S], intentions: Sequence[Intention], *, defer: bool
    ) -> None:
        for intention in intentions:
            self.validate_intention(table.state, intention)
            table.emit(create_intention_event(Intended, intention))
        if not (defer or self.get_awaited(table.state)):
            self._finish_round(table)

    def advance_turn(self, table: Table[S]) -> None:
        for name in self.get_awaited(table.state):
            state = table.state
            last = state.last_intentions.get(name)
            if last is None or not self.is_allowed(state, self.create_intention(state, name, last)):
                last = Intended(name, HOLD)
            table.emit(last)
        self._finish_round(table)

    def resume_fight(self, table: Table[S]) -> None:
        if table.state.intentions:
            self.open_round(table)

    def take_turn(self, table: Table[S], intention: Intention) -> None:
        """Resolve a declared `intention`, if it is still legal."""
        if table.state[intention.actor].defeated:
            return
        if validated := self.revalidate_intention(table, intention):
            self.resolve_action(table, validated)

    def revalidate_intention[I: Intention](self, table: Table[S], intention: I) -> I | None:
        """Return `intention`, retargeted if necessary. If it is forgone or illegal, emit a remark
        and return None.
        """
        if (retargeted := self.retarget_intention(table, intention)) is None:
            table.emit(Remarked(intention.actor, f"forgoes {intention.action}"))
            return None
        try:
            self.validate_rule(table.state, retargeted)
        except Refused as refusal:
            table.emit(Remarked(intention.actor, f"loses the action ({refusal})"))
            return None
        return retargeted

    def retarget_intention[I: Intention](self, table: Table[S], intention: I) -> I | None:
        """If the targeted foe is defeated or removed, ask for another. None means forgone."""
        state, actor = table.state, intention.actor
        target: str | None = getattr(intention, "target", None)
        if target is None:
            return intention
        if target in state.combatants and (
            not state[target].defeated or state[target].side == state[actor].side
        ):
            return intention
        foes = list_known_foes(state, actor)
        candidates = {foe.name: replace(intention, target=foe.name) for foe in foes}
        legal = [name for name in candidates if self.is_allowed(state, candidates[name])]
        return candidates.get(table.choose(actor, "new target", [*legal, FORGO]))

    def _finish_round(self, table: Table[S]) -> None:
        state = table.state
        intentions = [
            self.create_intention(state, who, state.intentions[who])
            for who in self.get_declarers(state)
            if state.intentions[who].action != HOLD
        ]
        self.resolve_round(table, intentions)
        if not self.is_decided(table.state):
            self.open_round(table)
