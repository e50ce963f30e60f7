"""The rows that depend on earlier events: who could fight, and how long a condition lasted."""

from collections.abc import Callable
from typing import Any

from ...common.name_matching import normalize_name
from ...events import vocabulary as events
from ...events.steps import Step, get_tag
from ..redaction.events import RedactedDamaged, RedactedHealed, RedactedJoined
from ..status import get_health_word
from .rows import (
    CombatantRow,
    ConditionRow,
    FightRow,
    ParticipationRow,
    RoundRow,
    Rows,
    key_by_decoded_type,
)


class RowProjector:
    """Folds the live steps of one fight into `rows`."""

    def __init__(self, rows: Rows, fight: FightRow) -> None:
        self._rows = rows
        self._fight = fight
        self._step = 0
        self._is_set_step = False
        self._round = RoundRow(fight.fight_id, 0, 0)
        self._rounds: list[RoundRow] = []
        self._combatants: dict[str, CombatantRow] = {}
        self._open_conditions: dict[tuple[str, str], ConditionRow] = {}
        self._dealt_by_round: dict[int, dict[str, int]] = {0: {}}

    def apply_steps(self, steps: list[Step]) -> None:
        get_handler = HANDLERS.get
        for step in steps:
            self._step, self._is_set_step = step.step, get_tag(type(step.command)) == "set"
            for event in step.events:
                if handler := get_handler(type(event)):
                    handler(self, event)

    def write_rows(self, health_words: dict[str, str]) -> None:
        """`health_words` are current ones, since a secret step can change a vague combatant's."""
        for row in self._combatants.values():
            if row.hp is not None and row.max_hp is not None:
                row.health = get_health_word(row.hp, row.max_hp)
            else:
                row.health = health_words.get(row.who, row.health)
        rows, fight = self._rows, self._fight
        played_rounds = [row.round for row in self._rounds if row.played]
        fight.rounds = len(played_rounds)
        rows["fights"].append(fight)
        rows["combatants"] += self._combatants.values()
        rows["rounds"] += self._rounds
        rows["participation"] += [
            ParticipationRow(fight.fight_id, number, who, dealt)
            for number in (0, *played_rounds)
            for who, dealt in self._dealt_by_round[number].items()
        ]

    def start_fight(self, event: events.FightStarted) -> None:
        self._fight.rules = event.rules

    def end_fight(self, event: events.FightEnded) -> None:
        fight = self._fight
        fight.ended, fight.winner, fight.ended_step = True, event.winner, self._step

    def resume_fight(self, _: events.FightResumed) -> None:
        fight = self._fight
        fight.ended, fight.winner, fight.ended_step = False, None, None

    def start_round(self, event: events.RoundStarted) -> None:
        self._round.played = True
        self._round = RoundRow(self._fight.fight_id, event.round, self._step)
        self._rounds.append(self._round)
        self._dealt_by_round[event.round] = {
            who: 0 for who, row in self._combatants.items() if not (row.defeated or row.removed)
        }

    def mark_round_played(self, _: events.Event) -> None:
        self._round.played = True

    def add_combatant(self, event: RedactedJoined) -> None:
        who = event.who
        self._combatants[who] = CombatantRow(
            fight_id=self._fight.fight_id,
            who=who,
            character=normalize_name(who),
            side=event.side,
            group=event.group,
            joined_round=self._round.round,
            hp=event.hp,
            max_hp=event.max_hp,
            defeated=event.defeated,
            hidden=event.hidden,
            player=event.player,
            health=event.health,
        )
        if not event.defeated:
            self._add_participant(who)
        for condition in event.conditions:
            self.open_condition(events.ConditionGained(who, condition, "joined"))

    def remove_combatant(self, event: events.Left) -> None:
        self._update_combatant(event.who, "removed", True)
        for who, condition in list(self._open_conditions):
            if who == event.who:
                self.close_condition(events.ConditionLost(who, condition, "left"))

    def set_visibility(self, event: events.VisibilityChanged) -> None:
        self._update_combatant(event.who, "hidden", event.hidden)

    def set_player(self, event: events.PlayerChanged) -> None:
        self._update_combatant(event.who, "player", event.player)

    def set_max_hit_points(self, event: events.StatChanged) -> None:
        if event.max_hp is not None:
            self._update_combatant(event.who, "max_hp", event.max_hp)

    def apply_damage(self, event: RedactedDamaged) -> None:
        self.set_hit_points(event)
        if not self._is_set_step and (source := event.source) and source != event.target:
            dealt = self._dealt_by_round[self._round.round]
            dealt[source] = dealt.get(source, 0) + (event.dealt or 0)

    def set_hit_points(self, event: RedactedDamaged | RedactedHealed) -> None:
        if not self._is_set_step:
            self._round.played = True
        if row := self._combatants.get(event.target):
            row.hp, row.health = event.hp, event.health

    def mark_defeated(self, event: events.Defeated) -> None:
        self._update_combatant(event.who, "defeated", True)

    def mark_recovered(self, event: events.Recovered) -> None:
        self._update_combatant(event.who, "defeated", False)
        self._add_participant(event.who)

    def open_condition(self, event: events.ConditionGained) -> None:
        if (key := (event.who, event.condition)) not in self._open_conditions:
            row = ConditionRow(
                self._fight.fight_id, self._round.round, self._step, *key, event.cause
            )
            self._open_conditions[key] = row
            self._rows["conditions"].append(row)

    def close_condition(self, event: events.ConditionLost) -> None:
        if row := self._open_conditions.pop((event.who, event.condition), None):
            row.until_round, row.until_step = self._round.round, self._step

    def _add_participant(self, who: str) -> None:
        if self._round.round:
            self._dealt_by_round[self._round.round].setdefault(who, 0)

    def _update_combatant(self, who: str, column: str, value: object) -> None:
        # A rewritten history can name a combatant whose `Joined` event it omits.
        if row := self._combatants.get(who):
            setattr(row, column, value)


_HANDLERS: dict[type[events.Event], Callable[[RowProjector, Any], None]] = {
    events.FightStarted: RowProjector.start_fight,
    events.FightEnded: RowProjector.end_fight,
    events.FightResumed: RowProjector.resume_fight,
    events.RoundStarted: RowProjector.start_round,
    events.Acted: RowProjector.mark_round_played,
    events.Attacked: RowProjector.mark_round_played,
    events.Moved: RowProjector.mark_round_played,
    events.Joined: RowProjector.add_combatant,
    events.Left: RowProjector.remove_combatant,
    events.VisibilityChanged: RowProjector.set_visibility,
    events.PlayerChanged: RowProjector.set_player,
    events.StatChanged: RowProjector.set_max_hit_points,
    events.Damaged: RowProjector.apply_damage,
    events.Healed: RowProjector.set_hit_points,
    events.Defeated: RowProjector.mark_defeated,
    events.Recovered: RowProjector.mark_recovered,
    events.ConditionGained: RowProjector.open_condition,
    events.ConditionLost: RowProjector.close_condition,
}
HANDLERS = key_by_decoded_type(_HANDLERS)
