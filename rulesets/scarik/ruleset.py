"""The round: fighting on, declarations, simultaneous exchanges, then the remaining actions."""

from collections.abc import Collection, Sequence
from typing import Any

from msgspec.structs import replace

from ...events.commands import Do
from ...events.vocabulary import Checked, ConditionGained, Event, Intended
from ..actions import Action, Intention
from ..parts.declared_rounds import HOLD, HOLD_ACTION, DeclaredRounds
from ..table import Table
from .actions import evasion, first_aid, immediate, melee, missiles, movement
from .conditions import DEAD, DEFEAT_CONDITIONS, ENCOUNTER_CONDITIONS, FLEEING, PANICKED, PRONE
from .data import UNARMED
from .events import Disengaged, Placed
from .mechanics import morale, parameters, wounds
from .mechanics.exchange import SWORD_TIE_CAUSE
from .mechanics.exchange_phase import ExchangePhase
from .mechanics.gear import list_weapon_options
from .mechanics.modifiers import INFERIOR_HORSE, SUPERIOR_HORSE
from .mechanics.parameters import ExchangeParameters
from .mechanics.preview import preview_exchange
from .sheet import (
    Settings,
    Sheet,
    get_max_hp,
    get_unconscious_threshold,
    validate_sheet,
    validate_weapon_definition,
)
from .state import (
    REDUCERS,
    ScarikCombatant,
    ScarikState,
    get_position,
    is_mounted,
    list_engaged_foes,
)
from .tactics import choose_command

_ACTIONS: dict[str, Action[Any]] = {
    "attack": Action(
        parameters.AttackParameters,
        melee.resolve_melee,
        melee.validate_split_melee,
        help="Fight one foe, or split the skill among up to three.",
        list_options=list_weapon_options,
    ),
    "uncontrolled-attack": Action(
        parameters.UncontrolledAttackParameters,
        melee.resolve_melee,
        melee.validate_melee,
        help="Take the foe's blow unopposed, then strike unopposed at +10.",
        list_options=list_weapon_options,
    ),
    "defend": Action(
        parameters.DefendParameters,
        melee.resolve_melee,
        melee.validate_split_melee,
        help="Oppose blows at +10, and deal none.",
        list_options=list_weapon_options,
    ),
    "charge": Action(
        parameters.ChargeParameters,
        melee.resolve_charge,
        melee.validate_charge,
        list_options=list_weapon_options,
    ),
    "evade": Action(parameters.EvadeParameters, evasion.resolve_evade, evasion.validate_evade),
    "flee": Action(
        parameters.FleeParameters,
        evasion.resolve_evade,
        evasion.validate_evade,
        help="Evade, and leave the fight if that succeeds.",
    ),
    "rise": Action(
        parameters.RiseParameters,
        melee.resolve_melee,
        melee.validate_rise,
        help="Get up, parrying at -5 if attacked.",
        list_options=list_weapon_options,
    ),
    "rearm": Action(
        parameters.RearmParameters,
        melee.resolve_melee,
        melee.validate_rearm,
        help="Pick up a weapon or change it for a spare, parrying at -5 if attacked.",
        afterwards=True,
        list_options=list_weapon_options,
    ),
    "shoot": Action(parameters.ShootParameters, missiles.resolve_shoot, missiles.validate_shoot),
    "dodge": Action(parameters.DodgeParameters, missiles.resolve_dodge, missiles.validate_dodge),
    "close": Action(movement.CloseParameters, movement.resolve_close, movement.validate_close),
    "remount": Action(Intention, movement.resolve_remount, movement.validate_remount),
    "first-aid": Action(
        first_aid.FirstAidParameters,
        first_aid.resolve_first_aid,
        first_aid.validate_first_aid,
        afterwards=True,
        list_options=first_aid.list_wound_options,
    ),
    "inspire": Action(
        immediate.InspireParameters,
        immediate.resolve_inspire,
        immediate.validate_inspire,
        afterwards=True,
        list_options=immediate.list_passion_options,
    ),
    "test": Action(
        immediate.SkillTestParameters,
        immediate.resolve_skill_test,
        immediate.validate_skill_test,
        afterwards=True,
        list_options=immediate.list_skill_test_options,
    ),
    "surrender": Action(Intention, immediate.resolve_surrender),
    HOLD: HOLD_ACTION,
}
_IMMEDIATE_ACTIONS = ("inspire", "test", "surrender")
_ALLOWED_WHILE_FLEEING = ("flee", "evade", "surrender", "test", HOLD)
_ALLOWED_WHILE_PANICKED = ("flee", "evade", "test")


class Scarik(DeclaredRounds[ScarikState]):
    name = "scarik"
    title = "Scarik's house rules for Pendragon: knights and opposed rolls, in declared rounds"
    version = 2
    sheet_type = Sheet
    settings_type = Settings
    combatant_type = ScarikCombatant
    actions = _ACTIONS
    own_reducers = REDUCERS
    defeat_conditions = DEFEAT_CONDITIONS
    terminal_conditions = (DEAD,)
    encounter_conditions = ENCOUNTER_CONDITIONS
    # These decide whether a combatant is a legal target.
    public_stats = ("distance", "engaged", "mount", "massed")

    # The round

    def open_round(self, table: Table[ScarikState]) -> None:
        super().open_round(table)
        for combatant in table.state.get_active_combatants():
            if combatant.hp < max(1, get_unconscious_threshold(combatant.sheet)):
                wounds.resolve_fighting_on(table, combatant.name)

    def validate_rule(self, state: ScarikState, intention: Intention) -> None:
        super().validate_rule(state, intention)
        conditions = state[intention.actor].conditions
        if state.over or FLEEING not in conditions:
            return
        if PANICKED in conditions and intention.action not in _ALLOWED_WHILE_PANICKED:
            reason = "they are fleeing and panicked, and can only flee"
            raise intention.refusal(reason, "actor_panicked")
        if intention.action not in _ALLOWED_WHILE_FLEEING:
            reason = "they are fleeing, and can only flee or surrender"
            raise intention.refusal(reason, "actor_fleeing")

    def declare_intentions(
        self, table: Table[ScarikState], intentions: Sequence[Intention], *, defer: bool
    ) -> None:
        if intentions[0].action in _IMMEDIATE_ACTIONS:
            self.resolve_immediately(table, intentions)
        else:
            super().declare_intentions(table, intentions, defer=defer)

    def advance_turn(self, table: Table[ScarikState]) -> None:
        for who in self.get_awaited(table.state):
            if FLEEING in table.state[who].conditions:
                table.emit(Intended(who, "flee"))
        super().advance_turn(table)

    def resolve_round(self, table: Table[ScarikState], intentions: Sequence[Intention]) -> None:
        legal_intentions = [
            revalidated
            for intention in intentions
            if isinstance(intention, ExchangeParameters)
            and (revalidated := self._revalidate_exchange(table, intention))
        ]
        ExchangePhase(table, legal_intentions, self.resolve_action).resolve_exchanges()
        for intention in intentions:
            if not isinstance(intention, ExchangeParameters):
                self.take_turn(table, intention)

    def retarget_intention[I: Intention](self, table: Table[ScarikState], intention: I) -> I | None:
        if isinstance(intention, first_aid.FirstAidParameters):
            return intention
        return super().retarget_intention(table, intention)

    def preview_action(self, table: Table[ScarikState], intention: Intention) -> None:
        if isinstance(intention, ExchangeParameters):
            preview_exchange(table, self, intention)
        else:
            super().preview_action(table, intention)

    def tactic(self, state: ScarikState, who: str) -> Do | None:
        return choose_command(state, who)

    def _revalidate_exchange(
        self, table: Table[ScarikState], intention: ExchangeParameters
    ) -> ExchangeParameters | None:
        """Return `intention` adjusted for the rulings since its declaration, or None if illegal."""
        if self.is_allowed(table.state, intention):
            return intention
        if isinstance(intention, parameters.SplitParameters):
            intention = melee.rebalance_split(table.state, intention)
        return self.revalidate_intention(table, intention)

    # Stat blocks

    def validate_settings(self, settings: Settings) -> None:
        for weapon in settings.weapon:
            validate_weapon_definition(weapon)

    def complete_sheet(self, sheet: Sheet, settings: Settings) -> Sheet:
        validate_sheet(sheet, settings)
        return sheet

    def get_max_hp(self, sheet: Sheet) -> int:
        return get_max_hp(sheet)

    def describe(self, state: ScarikState, who: str) -> dict[str, int | str]:
        combatant = state[who]
        sheet = combatant.sheet
        optional_figures: dict[str, int | str] = {
            "shield": state.settings.shield if sheet.shield else 0,
            "mount": (sheet.mount or "") if is_mounted(combatant) else "",
            "distance": get_position(combatant),
            "engaged": "" if combatant.defeated else ", ".join(list_engaged_foes(state, combatant)),
            "wounds": "+".join(map(str, sheet.wounds)),
            "aggravation": sheet.aggravation,
            "broken": ", ".join(sheet.broken),
        }
        return {
            "weapon": sheet.weapon,
            "armour": sheet.armour + sheet.magic_armour,
            **{name: figure for name, figure in optional_figures.items() if figure},
            **{f"{weapon} shots": count for weapon, count in sheet.ammunition.items()},
        }

    # What players see

    def reveals_opponent_stats(self, event: Event) -> bool:
        if isinstance(event, Checked):
            return SUPERIOR_HORSE in event.modifiers or INFERIOR_HORSE in event.modifiers
        return isinstance(event, ConditionGained) and event.cause == SWORD_TIE_CAUSE

    def restrict_state(self, state: ScarikState, known_names: Collection[str]) -> ScarikState:
        for who, combatant in state.combatants.items():
            if who not in known_names and combatant.sheet.wounds:
                # Size 0 keeps first aid legal, and matches no value of its `wound` parameter.
                state = state.changing(who, sheet=replace(combatant.sheet, wounds=(0,)))
        sheets = [state[who].sheet for who in known_names]
        # Every carried weapon but `unarmed` has a skill.
        weapon_names = {UNARMED, *(name for sheet in sheets for name in sheet.skills)}
        mount_names = {sheet.mount for sheet in sheets}
        settings = replace(
            state.settings,
            weapon=tuple(weapon for weapon in state.settings.weapon if weapon.name in weapon_names),
            mount=tuple(mount for mount in state.settings.mount if mount.name in mount_names),
        )
        return replace(state, settings=settings)

    # Rulings

    def on_combatants_added(self, table: Table[ScarikState], names: Sequence[str]) -> None:
        for who in names:
            self.fall(table, who, None)

    def release_combatant(self, table: Table[ScarikState], who: str) -> None:
        if table.state[who].engaged:
            table.emit(Disengaged(who))

    def on_stats_changed(self, table: Table[ScarikState], who: str, stats: Sequence[str]) -> None:
        if "distance" in stats:
            table.emit(Placed(who, table.state[who].sheet.distance))
        self.fall(table, who, None)

    def apply_damage(
        self, table: Table[ScarikState], source: str | None, target: str, amount: int
    ) -> None:
        action = self.get_credited_action(table.state, source)
        strike = parameters.StrikeParameters(actor=source or target, action=action, target=target)
        wounds.inflict_wound(table, source, target, strike, amount, {}, ruling=True)

    def fall(self, table: Table[ScarikState], who: str, by: str | None) -> None:
        wounds.apply_low_hp_conditions(table, who, by)

    def on_hit_points_gained(self, table: Table[ScarikState], who: str) -> None:
        wounds.trim_wounds(table, who)
        wounds.end_low_hp_conditions(table, who)

    def on_condition_imposed(self, table: Table[ScarikState], who: str, condition: str) -> None:
        super().on_condition_imposed(table, who, condition)
        if condition == PANICKED:
            morale.apply_panic(table, who)
        elif condition == PRONE and not table.state.over:
            morale.check_surrender_triggers(table, table.state[who], None, is_knockdown=True)
