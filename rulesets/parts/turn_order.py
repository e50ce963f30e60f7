"""The round structure in which combatants take turns, by an initiative that is rolled once."""

from abc import abstractmethod
from collections.abc import Sequence
from itertools import count, groupby

from ...events.vocabulary import OrderSet, TurnStarted
from ..actions import Intention
from ..contract import Ruleset
from ..state import State
from ..table import Table


class TurnOrder[S: State](Ruleset[S]):
    """A subclass implements `roll_initiative`. The highest goes first."""

    @abstractmethod
    def roll_initiative(self, table: Table[S], who: str) -> int: ...

    def break_tie(self, table: Table[S], tied: Sequence[str]) -> Sequence[str]:
        """Return `tied` in turn order. They have equal initiative, and are in order of joining."""
        return tied

    def takes_turn(self, state: S, who: str) -> bool:
        return not state[who].defeated

    def get_remaining_turns(self, state: S, index: int) -> Sequence[str]:
        """Return the combatants with a turn left in this round, from `index` in the order."""
        return state.order[index:]

    def start_turn(self, table: Table[S], who: str) -> None:
        """Apply the effects of the start of a turn."""

    def on_turn_skipped(self, table: Table[S], who: str) -> None:
        """Apply the effects of a skipped turn, such as bleeding."""

    def validate_turn(self, state: S, intention: Intention) -> None:
        if intention.actor != state.turn:
            raise intention.refusal(f"it is {state.turn}'s turn", "not_your_turn")

    def get_awaited(self, state: S) -> Sequence[str]:
        return [state.turn] if state.turn and self.takes_turn(state, state.turn) else []

    def begin_fight(self, table: Table[S]) -> None:
        self.insert_into_order(table, list(table.state.combatants))
        self.open_round(table)
        self.pass_turn(table, 0)

    def advance_turn(self, table: Table[S]) -> None:
        if (turn := table.state.turn) is None:
            self.pass_turn(table, 0)
        else:
            self.pass_turn(table, table.state.order.index(turn) + 1)

    def preview_action(self, table: Table[S], intention: Intention) -> None:
        if table.state.turn != intention.actor:
            self._begin_turn(table, intention.actor)
        super().preview_action(table, intention)

    def on_combatants_added(self, table: Table[S], names: Sequence[str]) -> None:
        self.insert_into_order(table, names)
        if table.state.turn is None and table.state.order and not table.state.called:
            self.pass_turn(table, 0)

    def remove_combatants(self, table: Table[S], names: Sequence[str]) -> None:
        """If one of `names` has the turn, pass it to the next combatant in the order."""
        before = table.state
        super().remove_combatants(table, names)
        if before.turn in names and table.state.order and not before.called:
            earlier = before.order[: before.order.index(before.turn)]
            self.pass_turn(table, sum(name not in names for name in earlier))

    def insert_into_order(self, table: Table[S], names: Sequence[str]) -> None:
        """Roll initiative for `names`, and insert them without reordering the others."""
        initiative = table.state.initiative | table.run_concurrently(self.roll_initiative, names)
        existing = [who for who in table.state.order if who not in names]
        ranked = sorted([*existing, *names], key=lambda who: -initiative[who])
        order: list[str] = []
        for _, group in groupby(ranked, key=initiative.get):
            tied = list(group)
            if len(tied) > 1 and any(who in names for who in tied):
                existing_tied = (who for who in existing if who in tied)
                order += [
                    who if who in names else next(existing_tied)
                    for who in self.break_tie(table, tied)
                ]
            else:
                order += tied
        table.emit(OrderSet(tuple(order), initiative))

    def pass_turn(self, table: Table[S], index: int) -> None:
        """Give the turn to the first combatant who takes one, from `index` in the order."""
        order = table.state.order
        remaining = iter(self.get_remaining_turns(table.state, index))
        for attempt_count in count(1):
            if (who := next(remaining, None)) is None:
                self.open_round(table)
                who, remaining = order[0], iter(order[1:])
            self.end_due_conditions(table, who)
            # If nobody can act, the turn still cycles once, so that timers expire.
            if self.takes_turn(table.state, who) or (
                attempt_count >= len(order)
                and not any(self.takes_turn(table.state, w) for w in order)
            ):
                self._begin_turn(table, who)
                return
            self.on_turn_skipped(table, who)

    def _begin_turn(self, table: Table[S], who: str) -> None:
        table.emit(TurnStarted(who))
        self.start_turn(table, who)
