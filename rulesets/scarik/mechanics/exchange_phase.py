"""All exchanges of a round. They are simultaneous, so a combatant defeated in one still strikes."""

from collections.abc import Callable, Sequence

from ....events.vocabulary import Remarked
from ...actions import Intention
from ...outcomes import defeat_combatant, lose_condition
from ...table import Table
from ..conditions import FLED, FLEEING, PANICKED, PRONE
from ..events import Disengaged, Engaged
from ..state import ScarikCombatant, ScarikState
from .exchange import resolve_exchange, resolve_unopposed_strike
from .parameters import (
    ChargeParameters,
    EvadeParameters,
    ExchangeParameters,
    FleeParameters,
    MeleeStrikeParameters,
    StrikeParameters,
)
from .stances import Stance, are_opposed, create_stances


def is_uncontrolled_attack_cancelled(attacker: ScarikCombatant, *, hit_by_target: bool) -> bool:
    """Evaluate after the other exchanges: the attacker has risen, so `prone` is from this round."""
    if PRONE in attacker.conditions or FLEEING in attacker.conditions:
        return True
    return attacker.defeated and hit_by_target


class ExchangePhase:
    """Calls `resolve_action` just before an actor's first exchange, so narration is in pairs."""

    def __init__(
        self,
        table: Table[ScarikState],
        intentions: Sequence[ExchangeParameters],
        resolve_action: Callable[[Table[ScarikState], Intention], None],
    ) -> None:
        self._table = table
        self._resolve_action = resolve_action
        self._stances = create_stances(table.state, intentions)
        self._pending_intentions = {intention.actor: intention for intention in intentions}
        self._hit_pairs: set[tuple[str, str]] = set()
        self._non_winners: set[str] = set()

    def resolve_exchanges(self, previewed_actor: str | None = None) -> None:
        """Resolve every exchange or, for `odds`, only those that involve `previewed_actor`."""
        pairs = [
            (actor, foe)
            for actor, foe in self._list_pairs()
            if previewed_actor in (None, actor.name, foe.name)
        ]
        is_last = previewed_actor is not None and len(pairs) == 1
        uncontrolled_pairs: list[tuple[Stance, Stance]] = []
        for actor, foe in pairs:
            self._start_actions(actor, foe)
            if are_opposed(actor, foe):
                winner = resolve_exchange(self._table, actor, foe, is_last_in_preview=is_last)
                self._update_engagement(actor, foe, winner)
            elif actor.is_uncontrolled:
                uncontrolled_pairs.append((actor, foe))
            else:
                self._resolve_strike(actor, foe)
        # Uncontrolled attacks are simultaneous too, so all cancellations are evaluated first.
        for actor, foe in [pair for pair in uncontrolled_pairs if not self._check_cancelled(*pair)]:
            self._resolve_strike(actor, foe)
        for stance in self._stances.values():
            self._finish_action(stance)

    def _list_pairs(self) -> list[tuple[Stance, Stance]]:
        """Return each opposed pair once, and each unopposed strike, in the order of joining."""
        pairs: dict[tuple[str, str], tuple[Stance, Stance]] = {}
        for actor in self._stances.values():
            for foe_name in actor.opponents:
                if (foe := self._stances.get(foe_name)) is None:
                    continue
                if not are_opposed(actor, foe):
                    if actor.is_striking(foe):
                        pairs[actor.name, foe_name] = (actor, foe)
                elif (foe_name, actor.name) not in pairs and (
                    actor.is_striking(foe) or foe.is_striking(actor)
                ):
                    pairs[actor.name, foe_name] = (actor, foe)
        return list(pairs.values())

    def _start_actions(self, *stances: Stance) -> None:
        for stance in stances:
            if intention := self._pending_intentions.pop(stance.name, None):
                self._resolve_action(self._table, intention)

    def _resolve_strike(self, actor: Stance, foe: Stance) -> None:
        if resolve_unopposed_strike(self._table, actor, foe):
            self._hit_pairs.add((actor.name, foe.name))
        self._update_engagement(actor, foe, None)

    def _update_engagement(self, first: Stance, second: Stance, winner: Stance | None) -> None:
        """Engage the two after a melee strike, unless it was evaded or both were charging."""
        if not any(
            isinstance(actor.intention, MeleeStrikeParameters) and actor.is_striking(foe)
            for actor, foe in ((first, second), (second, first))
        ):
            return
        self._non_winners.update(stance.name for stance in (first, second) if stance is not winner)
        if winner is not None and isinstance(winner.intention, EvadeParameters):
            return
        are_both_charging = type(first.intention) is type(second.intention) is ChargeParameters
        if not (are_both_charging or second.name in self._table.state[first.name].engaged):
            self._table.emit(Engaged(first.name, second.name))

    def _check_cancelled(self, actor: Stance, foe: Stance) -> bool:
        """Return whether the uncontrolled attack of `actor` is cancelled, and log it if so."""
        is_cancelled = is_uncontrolled_attack_cancelled(
            self._table.state[actor.name], hit_by_target=(foe.name, actor.name) in self._hit_pairs
        )
        if is_cancelled:
            text = "is stopped before the uncontrolled attack lands"
            self._table.emit(Remarked(actor.name, text))
        return is_cancelled

    def _finish_action(self, stance: Stance) -> None:
        table, who, intention = self._table, stance.name, stance.intention
        if stance.arrives_at_round_end:
            self._start_actions(stance)
            table.emit(Remarked(who, "arrives as the round ends, and can strike in the next"))
        elif isinstance(intention, StrikeParameters) and not stance.opponents:
            table.emit(Remarked(who, f"never comes within reach of {intention.target}"))
            if not isinstance(intention, ChargeParameters):
                self._start_actions(stance)
        else:
            self._start_actions(stance)
            if isinstance(intention, EvadeParameters) and not table.state[who].defeated:
                self._finish_evasion(stance)

    def _finish_evasion(self, stance: Stance) -> None:
        table, who, conditions = self._table, stance.name, stance.combatant.conditions
        if who in self._non_winners and PANICKED not in conditions:
            return
        if table.state[who].engaged:
            table.emit(Disengaged(who))
        if isinstance(stance.intention, FleeParameters) or FLEEING in conditions:
            lose_condition(table, who, FLEEING, "got away")
            defeat_combatant(table, who, FLED, "got away", None)
