"""The iBase round: initiative, morale, movement, attacks, surrender or retreat, and death."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from ...events.commands import Do
from ...events.vocabulary import Checked, Event
from ..actions import Intention
from ..outcomes import change_stat, lose_untimed_condition
from ..parts.declared_rounds import FORGO, DeclaredRounds, list_known_foes
from ..table import NO, Table
from .actions import ACTIONS, cast, healing, movement, oil, turn
from .conditions import (
    DEFEAT_CONDITIONS,
    DISARMED,
    DYING,
    ENCOUNTER_CONDITIONS,
    FLEEING,
    HELPLESS_CONDITIONS,
    SURPRISED,
    TERMINAL_CONDITIONS,
    WITHDRAWING,
)
from .data import SHIELD
from .mechanics import wounds
from .mechanics.engagement import disengage_combatant, list_endangered_allies
from .mechanics.equipment import drop_items, list_held_items
from .mechanics.figures import compute_figures
from .mechanics.initiative import (
    MOVEMENT_PHASE,
    SURRENDER_PHASE,
    InitiativeParameters,
    roll_surprise,
    sort_by_initiative,
)
from .mechanics.morale import resolve_morale
from .mechanics.sheet_validation import validate_definitions, validate_sheet
from .mechanics.to_hit import ToHitParameters
from .mechanics.weapons import list_carried_definitions
from .sheet import Settings, Sheet
from .state import REDUCERS, IBaseCombatant, IBaseState
from .tactics import choose_command

INTO_MELEE = "into-melee"


class IBase(DeclaredRounds[IBaseState]):
    name = "ibase"
    title = "iBase: old-school d20 fights with shields to splinter, in declared rounds"
    version = 2
    sheet_type = Sheet
    settings_type = Settings
    combatant_type = IBaseCombatant
    state_type = IBaseState
    own_reducers = REDUCERS
    defeat_conditions = DEFEAT_CONDITIONS
    terminal_conditions = TERMINAL_CONDITIONS
    encounter_conditions = ENCOUNTER_CONDITIONS
    actions = ACTIONS

    # The round

    def begin_fight(self, table: Table[IBaseState]) -> None:
        self.open_round(table)
        self.on_combatants_added(table, list(table.state.combatants))
        roll_surprise(table)

    def on_combatants_added(self, table: Table[IBaseState], names: Sequence[str]) -> None:
        for who in names:
            if DISARMED in table.state[who].conditions:
                self.on_condition_imposed(table, who, DISARMED)
            self.fall(table, who, None)

    def get_declarers(self, state: IBaseState) -> Sequence[str]:
        return [c.name for c in state.get_active_combatants() if not _find_blocking_condition(c)]

    def resolve_round(self, table: Table[IBaseState], intentions: Sequence[Intention]) -> None:
        by_actor = {i.actor: i for i in intentions if isinstance(i, InitiativeParameters)}
        holding_names = [who for who in self.get_declarers(table.state) if who not in by_actor]
        ordered_intentions = sort_by_initiative(table, by_actor)
        phases = [(intention.get_phase(table.state), intention) for intention in ordered_intentions]
        resolve_morale(table)
        for phase, intention in phases:
            if phase == MOVEMENT_PHASE:
                self.take_turn(table, intention)
        oil.resolve_existing_fires(table)
        for phase, intention in phases:
            if MOVEMENT_PHASE < phase < SURRENDER_PHASE:
                self._take_attack_phase_turn(table, intention)
        for who in holding_names:
            self._offer_rescue(table, who)
        for phase, intention in phases:
            if phase == SURRENDER_PHASE and table.state.get_foes(intention.actor):
                self.take_turn(table, intention)
        movement.resolve_escapes(table)
        wounds.kill_dying_combatants(table)
        for combatant in table.state.combatants.values():
            for condition in combatant.conditions:
                if condition in (SURPRISED, WITHDRAWING):
                    lose_untimed_condition(table, combatant.name, condition, "the round ends")

    def is_decided(self, state: IBaseState) -> bool:
        return super().is_decided(state) and not wounds.list_dying_combatants(state)

    def take_turn(self, table: Table[IBaseState], intention: Intention) -> None:
        # A morale failure earlier in this round cancels the declared action.
        if FLEEING not in table.state[intention.actor].conditions:
            super().take_turn(table, intention)

    def retarget_intention[I: Intention](self, table: Table[IBaseState], intention: I) -> I | None:
        """Also replace a target who joined a melee or withdrew after the declaration."""
        if isinstance(intention, turn.TurnParameters | healing.HealParameters):
            return intention
        if not isinstance(intention, ToHitParameters):
            return super().retarget_intention(table, intention)
        state, actor = table.state, intention.actor
        if self.is_allowed(state, intention):
            return intention
        by_target = {
            foe.name: _replace_target(state, intention, foe.name)
            for foe in list_known_foes(state, actor)
        }
        into_melee = {INTO_MELEE: replace(intention, into_melee=True)}
        safe_options, risky_options = (
            [name for name, candidate in candidates.items() if self.is_allowed(state, candidate)]
            for candidates in (by_target, into_melee)
        )
        if intention.target in by_target and not safe_options and not risky_options:
            return intention  # Revalidation refuses it, and records the reason.
        choice = table.choose(actor, "new target", [*safe_options, FORGO, *risky_options])
        return (into_melee | by_target).get(choice)

    def on_fight_ended(self, table: Table[IBaseState]) -> None:
        """Offer each combatant one rescue, and kill the remaining dying: no round follows."""
        for healer in table.state.get_active_combatants():
            self._offer_rescue(table, healer.name)
        wounds.kill_dying_combatants(table)

    def _take_attack_phase_turn(self, table: Table[IBaseState], intention: Intention) -> None:
        if table.state[intention.actor].defeated:
            return
        if isinstance(intention, cast.CastParameters) and cast.interrupt_cast(table, intention):
            return
        if _is_rescue(table.state, intention) or not self._offer_rescue(table, intention.actor):
            self.take_turn(table, intention)

    def _offer_rescue(self, table: Table[IBaseState], who: str) -> bool:
        """Return whether `who` spent their action on healing a dying ally."""
        for target in wounds.list_dying_combatants(table.state):
            options = healing.list_rescue_options(table.state, who, target.name, self.is_allowed)
            if intention := options.get(table.choose(who, f"save {target.name}", [*options, NO])):
                self.resolve_action(table, intention)
                return True
        return False

    # Intentions

    def validate_rule(self, state: IBaseState, intention: Intention) -> None:
        actor = state[intention.actor]
        if state.in_progress and (condition := _find_blocking_condition(actor)):
            reason = f"they are {condition}, and lose this round"
            code = "actor_fleeing" if condition == FLEEING else "actor_surprised"
            raise intention.refusal(reason, code)
        # After the fight, combatants who fled or surrendered can heal and rest.
        if state.over and not any(name in HELPLESS_CONDITIONS for name in actor.conditions):
            self.validate_parameters(state, intention)
        else:
            super().validate_rule(state, intention)

    def preview_action(self, table: Table[IBaseState], intention: Intention) -> None:
        """Include the second burn of oil, which is part of the action's damage."""
        previous_state = table.state
        super().preview_action(table, intention)
        oil.resolve_new_fires(table, previous_state)

    def tactic(self, state: IBaseState, who: str) -> Do | None:
        return choose_command(state, who)

    # Hit points and rulings

    def apply_healing(
        self, table: Table[IBaseState], source: str | None, target: str, amount: int
    ) -> None:
        action = self.get_credited_action(table.state, source)
        wounds.apply_capped_healing(table, source, target, action, amount, ruling=True)

    def fall(self, table: Table[IBaseState], who: str, by: str | None) -> None:
        wounds.apply_hit_point_loss(table, who, by)
        if table.state.over:
            self.on_fight_ended(table)

    def on_hit_points_gained(self, table: Table[IBaseState], who: str) -> None:
        wounds.apply_hit_point_gain(table, who)

    def on_condition_imposed(self, table: Table[IBaseState], who: str, condition: str) -> None:
        super().on_condition_imposed(table, who, condition)
        if condition == DISARMED:
            drop_items(table, who, list_held_items(table.state, who), "ruling")
        elif condition == WITHDRAWING:
            disengage_combatant(table, who)
        elif condition == DYING and table.state.over:
            self.on_fight_ended(table)

    def on_stats_changed(self, table: Table[IBaseState], who: str, stats: Sequence[str]) -> None:
        if SHIELD in stats and "shield_wear" not in stats:
            change_stat(table, who, "shield_wear", 0, "a new shield")

    def release_combatant(self, table: Table[IBaseState], who: str) -> None:
        disengage_combatant(table, who)

    # Stat blocks, and what players see

    def validate_settings(self, settings: Settings) -> None:
        validate_definitions(settings)

    def complete_sheet(self, sheet: Sheet, settings: Settings) -> Sheet:
        validate_sheet(sheet, settings)
        return sheet

    def describe(self, state: IBaseState, who: str) -> dict[str, int | str]:
        return compute_figures(state, who)

    def reveals_opponent_stats(self, event: Event) -> bool:
        # The verdict has the threshold, which gives the undead's hit dice.
        return isinstance(event, Checked) and event.purpose == turn.TURNING

    def restrict_state(self, state: IBaseState, known_names: Collection[str]) -> IBaseState:
        settings, sheets = state.settings, [state[name].sheet for name in known_names]
        spell_names = {name for sheet in sheets for name in sheet.spells}
        carried = {w for sheet in sheets for w in list_carried_definitions(settings, sheet)}
        settings = replace(
            settings,
            spell=tuple(spell for spell in settings.spell if spell.name in spell_names),
            weapon=tuple(weapon for weapon in settings.weapon if weapon in carried),
        )
        return replace(state, settings=settings)


def _find_blocking_condition(combatant: IBaseCombatant) -> str | None:
    """Return the condition that denies `combatant` an action this round, or None."""
    return next((name for name in combatant.conditions if name in (SURPRISED, FLEEING)), None)


def _replace_target[P: ToHitParameters](state: IBaseState, intention: P, target: str) -> P:
    """Also clear a declared mixed group, which applies to the original target only."""
    is_engaged = bool(list_endangered_allies(state, intention.actor, target))
    into_melee = intention.into_melee and is_engaged
    return replace(intention, target=target, into_melee=into_melee, nearby=())


def _is_rescue(state: IBaseState, intention: Intention) -> bool:
    if not isinstance(intention, healing.HealParameters | cast.CastParameters):
        return False
    return intention.target in state.combatants and DYING in state[intention.target].conditions
