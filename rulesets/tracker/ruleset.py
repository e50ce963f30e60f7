"""The tracker's round. It keeps the order and hit points, and enforces no game's rules."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from ...common.name_matching import create_unknown_name_error
from ...events.commands import Do
from ...events.vocabulary import Event
from ..actions import Action, Intention
from ..contract import DEAD, RULING
from ..outcomes import defeat_combatant, inflict_damage, lose_condition, recover_combatant
from ..parts.turn_order import TurnOrder
from ..table import Table
from .actions.free_form import FREE_FORM_ACTION, parse_action_word
from .events import ArrivedLate, Delayed, Preempted
from .mechanics import attribution
from .mechanics.healing import heal_target
from .sheet import INITIATIVE, Settings, Sheet
from .state import REDUCERS, TrackerState, remove_absent_combatants

ATTACK = "attack"
DEFEATED, DOWN = "defeated", "down"

_PREPOSITIONS = {"move": "to", "step": "to", "withdraw": "from", "flee": "from", "escape": "from"}


class Tracker(TurnOrder[TrackerState]):
    name = "tracker"
    title = "Tracker: turns, hit points and free-form actions, for any game"
    version = 2
    sheet_type = Sheet
    settings_type = Settings
    state_type = TrackerState
    actions = {ATTACK: FREE_FORM_ACTION}
    own_reducers = REDUCERS
    defeat_conditions = (DEFEATED, DOWN, "unconscious", DEAD)

    def complete_sheet(self, sheet: Sheet, settings: Settings) -> Sheet:
        for figure in sheet.figures:
            if settings.figures and figure not in settings.figures:
                raise create_unknown_name_error(figure, settings.figures, "figure")
        return sheet

    def describe(self, state: TrackerState, who: str) -> dict[str, int | str]:
        sheet = state[who].sheet
        return dict(sheet.figures) if sheet.ac is None else {"AC": sheet.ac, **sheet.figures}

    def get_current_stats(self, state: TrackerState, who: str) -> dict[str, Any]:
        rolled = {INITIATIVE: state.initiative[who]} if who in state.initiative else {}
        return super().get_current_stats(state, who) | rolled

    def get_carried_sheet(self, state: TrackerState, who: str) -> Sheet:
        sheet = state[who].sheet
        return replace(sheet, initiative=state.base_initiative.get(who, sheet.initiative))

    # What players see

    def reveals_opponent_stats(self, event: Event) -> bool:
        """No tracker rule reads the stats of a target."""
        return False

    def restrict_state(self, state: TrackerState, known_names: Collection[str]) -> TrackerState:
        return remove_absent_combatants(state)

    # The order

    def roll_initiative(self, table: Table[TrackerState], who: str) -> int:
        value = table.state[who].sheet.initiative
        return value if isinstance(value, int) else table.roll(who, "initiative", value).total

    def takes_turn(self, state: TrackerState, who: str) -> bool:
        combatant = state[who]
        keeps_turn = combatant.sheet.keeps_turn and DEAD not in combatant.conditions
        return keeps_turn or not combatant.defeated

    def get_remaining_turns(self, state: TrackerState, index: int) -> Sequence[str]:
        return [who for who in state.order if who not in state.finished]

    def begin_fight(self, table: Table[TrackerState]) -> None:
        for who in table.state.combatants:
            self.fall(table, who, None)
        super().begin_fight(table)

    def on_combatants_added(self, table: Table[TrackerState], names: Sequence[str]) -> None:
        turn = table.state.turn
        for who in names:
            self.fall(table, who, None)
        super().on_combatants_added(table, names)
        if turn is not None and not self._preempt_turn(table):
            order = table.state.order
            for who in order[: order.index(turn)]:
                if who in names:
                    table.emit(ArrivedLate(who))

    def on_stats_changed(self, table: Table[TrackerState], who: str, stats: Sequence[str]) -> None:
        """Reorder `who` by a new initiative. Moving down on their own turn delays that turn."""
        before = table.state
        if INITIATIVE not in stats or not before.round:
            return
        self.insert_into_order(table, [who])
        index = table.state.order.index(who)
        if who == before.turn and index > before.order.index(who) and not before.over:
            table.emit(Delayed(who))
            self.pass_turn(table, 0)
        else:
            self._preempt_turn(table)

    def _preempt_turn(self, table: Table[TrackerState]) -> bool:
        """Restart the round if nobody has acted and the first turn now belongs to someone else."""
        state = table.state
        if state.round_active or state.over or state.turn is None:
            return False
        ahead = state.order[: state.order.index(state.turn)]
        if not any(self.takes_turn(state, who) for who in ahead):
            return False
        table.emit(Preempted(state.turn))
        self.pass_turn(table, 0)
        return True

    def is_decided(self, state: TrackerState) -> bool:
        """By default it never is: reinforcements may join, and the defeated may recover."""
        return state.settings.ends_itself and super().is_decided(state)

    # Intentions

    def get_actions(self, state: TrackerState) -> Mapping[str, Action[TrackerState]]:
        words = (word for _, word in state.list_used_actions())
        return dict.fromkeys((ATTACK, *words), FREE_FORM_ACTION)

    def match_action(self, state: TrackerState, text: str) -> str:
        return parse_action_word(state, text)

    def get_action(self, state: TrackerState, name: str) -> Action[TrackerState]:
        return FREE_FORM_ACTION

    def get_preposition(self, action: str) -> str:
        return _PREPOSITIONS.get(action, "on")

    def validate_turn(self, state: TrackerState, intention: Intention) -> None:
        """Anyone may act at any time, as with a reaction."""

    def validate_rule(self, state: TrackerState, intention: Intention) -> None:
        """Even the defeated may act, as with a death save."""
        self.validate_parameters(state, intention)

    def tactic(self, state: TrackerState, who: str) -> Do | None:
        has_acted = who in state.latest_actions
        if has_acted or state[who].defeated or not (foes := state.sort_foes_by_hp(who)):
            return None
        return Do((who,), ATTACK, foes[0].name, {"damage": state[who].sheet.damage})

    # Hit points

    def infer_source(self, state: TrackerState, target: str, *, harmful: bool) -> str | None:
        return attribution.infer_source(state, target, harmful=harmful)

    def get_credited_action(self, state: TrackerState, source: str | None) -> str:
        return RULING if state.over else state.latest_actions.get(source or "", RULING)

    def apply_damage(
        self, table: Table[TrackerState], source: str | None, target: str, amount: int
    ) -> None:
        action = self._infer_action(table.state, source, target)
        inflict_damage(table, source, target, action, amount, ruling=True)

    def apply_healing(
        self, table: Table[TrackerState], source: str | None, target: str, amount: int
    ) -> None:
        action = self._infer_action(table.state, source, target)
        heal_target(table, source, target, action, amount, ruling=True)

    def _infer_action(self, state: TrackerState, source: str | None, target: str) -> str:
        action = attribution.infer_action(state, source, target)
        return action or self.get_credited_action(state, source)

    def fall(self, table: Table[TrackerState], who: str, by: str | None) -> None:
        """One who keeps their turn is only down, so they can be carried into another fight."""
        combatant = table.state[who]
        if combatant.hp < 1 and DEAD not in combatant.conditions:
            condition = DOWN if combatant.sheet.keeps_turn else DEFEATED
            defeat_combatant(table, who, condition, "no hit points left", by)

    def on_hit_points_gained(self, table: Table[TrackerState], who: str) -> None:
        if table.state[who].hp >= 1:
            lose_condition(table, who, DEFEATED, "healed")
            lose_condition(table, who, DOWN, "healed")
            recover_combatant(table, who, self.defeat_conditions)
