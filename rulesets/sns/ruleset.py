"""The S&S round: ten segments, in which each intention resolves as it is declared."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, ClassVar

from ...common.errors import Refused
from ...common.name_matching import normalize_name
from ...events.commands import Do
from ...events.vocabulary import Checked, Event, RoundStarted, SegmentStarted
from ..actions import Action, Intention
from ..contract import DEAD
from ..introspection import reject_duplicates
from ..outcomes import lose_condition
from ..parts.battlefield import Move, OnBattlefield
from ..table import Table, stage
from .actions import attack, brace, charge, move
from .actions.parameters import list_weapon_options
from .conditions import BACK_TURNED, BRACED, CHARGING, DOWN, PRONE
from .events import DEFAULT_ATTACK, WeaponBraced
from .mechanics.attacks import RESIST, compute_defence
from .mechanics.charges import MAX_CHARGE_FEET, advance_charge, complete_charges_at
from .mechanics.interruptions import end_charge, end_charge_and_brace, end_charges_at, handle_defeat
from .sheet import Settings, Sheet
from .state import CHARGE, REDUCERS, SnSState, remove_absent_combatants
from .tactics import iterate_candidates

SEGMENTS_PER_ROUND = 10
CALL_OFF = "call-off"


def _create_attack_action(parameters: type[attack.AnyAttack], summary: str) -> Action[SnSState]:
    return Action(
        parameters,
        attack.resolve_attack,
        attack.validate_attack,
        summary,
        list_options=list_weapon_options,
    )


class SnS(OnBattlefield[SnSState]):
    name = "sns"
    title = "S&S: charges and braced spears, in rounds of ten segments"
    version = 2
    sheet_type = Sheet
    settings_type = Settings
    state_type = SnSState
    own_reducers = REDUCERS
    defeat_conditions = (DOWN, "unconscious", DEAD)
    terminal_conditions = (DEAD,)
    encounter_conditions = (BACK_TURNED, BRACED, CHARGING, PRONE)
    actions: ClassVar[Mapping[str, Action[Any]]] = {
        "attack": _create_attack_action(
            attack.AttackParameters, "Strike with one weapon, or with several."
        ),
        "move": Action(Move, move.resolve_move, move.validate_move),
        CHARGE: Action(
            charge.ChargeParameters,
            charge.resolve_charge,
            charge.validate_charge,
            list_options=charge.list_charge_options,
        ),
        "brace": Action(
            brace.BraceParameters,
            brace.resolve_brace,
            brace.validate_brace,
            list_options=list_weapon_options,
        ),
        "trip": _create_attack_action(
            attack.TripParameters, "Roll to hit; the target saves or falls prone."
        ),
        "push-back": _create_attack_action(
            attack.ShoveParameters, "Drive someone back, by opposed might."
        ),
        "knock-down": _create_attack_action(
            attack.ShoveParameters, "Lay someone prone, by opposed might."
        ),
        CALL_OFF: Action(Intention, charge.resolve_call_off, charge.validate_call_off),
        "stand": Action(Intention, move.resolve_stand, move.validate_stand),
    }

    # Stat blocks

    def complete_sheet(self, sheet: Sheet, settings: Settings) -> Sheet:
        names = [weapon.name for weapon in sheet.weapons]
        if not names:
            message = "weapons is empty; give at least one, if only a fist"
            raise Refused(message, "empty_value", key="weapons")
        reject_duplicates(names, "weapon", key=normalize_name)
        return sheet

    def describe(self, state: SnSState, who: str) -> dict[str, int | str]:
        figures: dict[str, int | str] = {
            "defence": sum(compute_defence(state, who).values()),
            "attacks": state.count_attacks_left(who),
        }
        if active_charge := state.get_active_charge(who):
            figures["charged"] = f"{active_charge.feet} feet"
        return figures

    # What players see

    def reveals_opponent_stats(self, event: Event) -> bool:
        """Only the verdict of an opposed roll does: it quotes a total with the foe's might."""
        return isinstance(event, Checked) and event.purpose.startswith(RESIST)

    def restrict_state(self, state: SnSState, known_names: Collection[str]) -> SnSState:
        return remove_absent_combatants(state)

    # The round

    def begin_fight(self, table: Table[SnSState]) -> None:
        self._open_segment(table)

    def advance_turn(self, table: Table[SnSState]) -> None:
        self._open_segment(table)
        for who in table.state.charges:
            advance_charge(table, who)

    def _open_segment(self, table: Table[SnSState]) -> None:
        state = table.state
        for who in state.charges:
            if state.charges[who].ended:
                lose_condition(table, who, CHARGING, "the segment ends")
        segment = state.segment % SEGMENTS_PER_ROUND + 1
        if segment == 1:
            table.emit(RoundStarted(state.round + 1))
        table.emit(SegmentStarted(segment))
        self.end_due_conditions(table)

    def get_awaited(self, state: SnSState) -> Sequence[str]:
        names = [combatant.name for combatant in state.get_active_combatants()]
        if not (state.usage or state.charges):
            return names
        return [
            who
            for who in names
            if not (state.get_active_charge(who) or state.get_usage(who).stood_up)
        ]

    def release_combatant(self, table: Table[SnSState], who: str) -> None:
        end_charges_at(table, who)

    # Intentions

    def validate_parameters(self, state: SnSState, intention: Intention) -> None:
        who = intention.actor
        is_redirect = intention.action == CHARGE and who in state.run_ups
        if not (is_redirect or intention.action == CALL_OFF):
            if state.get_active_charge(who):
                reason = f"their charge is under way, and {CALL_OFF} stops it"
                raise intention.refusal(reason, "charge_in_progress")
            if state.get_usage(who).stood_up:
                raise intention.refusal("standing up has taken this segment", "segment_used")
        super().validate_parameters(state, intention)

    def resolve_action(self, table: Table[SnSState], intention: Intention) -> None:
        if not isinstance(intention, brace.BraceParameters):
            lose_condition(table, intention.actor, BRACED, intention.action)
        super().resolve_action(table, intention)
        if isinstance(intention, Move):
            complete_charges_at(table, intention.actor)

    def preview_action(self, table: Table[SnSState], intention: Intention) -> None:
        """Wait for the actor's next attack, and complete a charge while nobody else moves."""
        stage(self._preview_declaration)(table, intention)
        preview_segment = stage(self._preview_segment)
        for _ in range(MAX_CHARGE_FEET):
            if not table.state.get_active_charge(intention.actor):
                break
            preview_segment(table, intention.actor)

    def _preview_declaration(self, table: Table[SnSState], intention: Intention) -> None:
        for _ in range(SEGMENTS_PER_ROUND):
            state = table.state
            if state.count_attacks_left(intention.actor) and self.is_allowed(state, intention):
                break
            self._open_segment(table)
        super().preview_action(table, intention)

    def _preview_segment(self, table: Table[SnSState], charger: str) -> None:
        self._open_segment(table)
        advance_charge(table, charger)

    def tactic(self, state: SnSState, who: str) -> Do | None:
        return self.find_first_allowed(state, who, iterate_candidates(state, who))

    # Hit points and conditions

    def fall(self, table: Table[SnSState], who: str, by: str | None) -> None:
        super().fall(table, who, by)
        if table.state[who].hp < 1:
            handle_defeat(table, who)

    def on_condition_imposed(self, table: Table[SnSState], who: str, condition: str) -> None:
        super().on_condition_imposed(table, who, condition)
        if condition in self.defeat_conditions:
            handle_defeat(table, who)
        elif condition == PRONE:
            end_charge_and_brace(table, who, PRONE)
        elif condition == BRACED:
            end_charge(table, who, BRACED)
            table.emit(WeaponBraced(who, DEFAULT_ATTACK))

    def end_condition(
        self, table: Table[SnSState], who: str, condition: str, cause: str, *, ruling: bool = False
    ) -> None:
        if condition == CHARGING:
            end_charge(table, who, cause)
        super().end_condition(table, who, condition, cause, ruling=ruling)
