"""Spellchrome's turn structure, and the hooks through which rulings reach its rules."""

from collections.abc import Sequence
from itertools import groupby
from typing import cast

from ...events.commands import Do
from ...events.vocabulary import Checked, ConditionLost, Event, Remarked, Rolled
from ..actions import Intention
from ..contract import RULING
from ..outcomes import gain_condition, inflict_damage, lose_condition
from ..parts.battlefield import OnBattlefield
from ..parts.turn_order import TurnOrder
from .actions import ACTIONS
from .conditions import (
    DEAD,
    DEFEAT_CONDITIONS,
    DEFENDING,
    DISABLED,
    DYING,
    ENCOUNTER_CONDITIONS,
    GRAPPLING,
    HELPLESS,
    MOUNTED,
    PRONE,
    STABLE,
)
from .events import GearMoved, MountLeft, TurnBudget, TurnSpent
from .mechanics.action_economy import ActionParameters, spend_action, validate_action_cost
from .mechanics.checks import D20
from .mechanics.condition_changes import (
    dismount_rider,
    end_stances,
    incapacitate_combatant,
    leave_grapple,
    stop_defending,
)
from .mechanics.dying import apply_hp_gain, apply_hp_loss, roll_stabilisation, set_injury_condition
from .mechanics.grappling import HELP_MODIFIER
from .mechanics.manoeuvres import OPPOSED_CHECK_PURPOSES
from .mechanics.modifiers import compute_armour_class
from .sheet import (
    SpellchromeSettings,
    SpellchromeSheet,
    double_damage_dice,
    get_weapon_names,
    validate_sheet,
)
from .state import (
    FULL_TURN_BUDGET,
    REDUCERS,
    SpellchromeCombatant,
    SpellchromeState,
    SpellchromeTable,
)
from .tactics import iterate_candidate_commands


class Spellchrome(OnBattlefield[SpellchromeState], TurnOrder[SpellchromeState]):
    name = "spellchrome"
    title = "Spellchrome: d20 turns with manoeuvres, mounts and attacks of opportunity"
    version = 2
    sheet_type = SpellchromeSheet
    settings_type = SpellchromeSettings
    combatant_type = SpellchromeCombatant
    state_type = SpellchromeState
    actions = ACTIONS
    own_reducers = REDUCERS
    defeat_conditions = DEFEAT_CONDITIONS
    terminal_conditions = (DEAD,)
    encounter_conditions = ENCOUNTER_CONDITIONS
    public_stats = ("too_large", "ultra_armour")

    # Stat blocks

    def validate_settings(self, settings: SpellchromeSettings) -> None:
        double_damage_dice(settings.unarmed_damage)

    def complete_sheet(
        self, sheet: SpellchromeSheet, settings: SpellchromeSettings
    ) -> SpellchromeSheet:
        validate_sheet(sheet)
        return sheet

    def describe(self, state: SpellchromeState, who: str) -> dict[str, int | str]:
        combatant = state[who]
        figures: dict[str, int | str] = {
            "AC": sum(compute_armour_class(state, who).values()),
            "touch": sum(compute_armour_class(state, who, is_touch=True).values()),
            "holding": " and ".join(get_weapon_names(combatant.held_weapons)) or "nothing",
        }
        if linked_name := combatant.opponent or combatant.helping or combatant.ward:
            figures["with"] = linked_name
        if combatant.dropped:
            figures["dropped"] = " and ".join(
                f"{name} at {square[0]},{square[1]}" if square else name
                for name, square in combatant.dropped.items()
            )
        if state.turn == who and not (state.over or combatant.defeated):
            figures["actions"] = _format_remaining_actions(state.turn_budget)
        return figures

    def reveals_opponent_stats(self, event: Event) -> bool:
        """A margin gives the opponent's total, and grapple help is other combatants' Strength."""
        if isinstance(event, Checked):
            return event.purpose in OPPOSED_CHECK_PURPOSES
        return isinstance(event, Rolled) and HELP_MODIFIER in event.modifiers

    # Turns

    def insert_into_order(self, table: SpellchromeTable, names: Sequence[str]) -> None:
        for who in names:
            if not table.state[who].defeated:
                self.fall(table, who, None)
            _initialize_mount(table, who)
        super().insert_into_order(table, names)

    def roll_initiative(self, table: SpellchromeTable, who: str) -> int:
        sheet = table.state[who].sheet
        modifiers = {"dexterity": sheet.dexterity_modifier, "initiative": sheet.initiative}
        return table.roll(who, "initiative", D20, modifiers).total

    def break_tie(self, table: SpellchromeTable, tied: Sequence[str]) -> Sequence[str]:
        return _rank_by_score(table, {who: table.state[who].sheet.dexterity for who in tied})

    def start_turn(self, table: SpellchromeTable, who: str) -> None:
        if table.state[who].conditions:
            end_stances(table, who, "their turn begins")
            self.on_turn_skipped(table, who)

    def on_turn_skipped(self, table: SpellchromeTable, who: str) -> None:
        if DYING in table.state[who].conditions:
            roll_stabilisation(table, who)

    # Intentions

    def validate_parameters(self, state: SpellchromeState, intention: Intention) -> None:
        validate_action_cost(state, cast(ActionParameters, intention))
        super().validate_parameters(state, intention)

    def resolve_action(self, table: SpellchromeTable, intention: Intention) -> None:
        who, cost = intention.actor, cast(ActionParameters, intention).get_cost(table.state)
        is_strenuous = cost == "standard" and DISABLED in table.state[who].conditions
        spend_action(table, who, cost)
        super().resolve_action(table, intention)
        if is_strenuous and not (table.state.turn_budget.standard or table.state[who].defeated):
            table.emit(Remarked(who, "is hurt by the effort"))
            inflict_damage(table, None, who, "exertion", 1)

    def preview_action(self, table: SpellchromeTable, intention: Intention) -> None:
        """Reset the turn budget if the current one cannot pay for `intention`."""
        if table.state.turn == intention.actor and not self.is_allowed(table.state, intention):
            table.emit(TurnSpent(intention.actor, FULL_TURN_BUDGET))
        super().preview_action(table, intention)

    def tactic(self, state: SpellchromeState, who: str) -> Do | None:
        return self.find_first_allowed(state, who, iterate_candidate_commands(state, who))

    # Hit points, conditions and rulings

    def apply_healing(
        self, table: SpellchromeTable, source: str | None, target: str, amount: int
    ) -> None:
        if DEAD in table.state[target].conditions:
            table.emit(Remarked(target, "is dead, and cannot be healed"))
        else:
            super().apply_healing(table, source, target, amount)

    def fall(self, table: SpellchromeTable, who: str, by: str | None) -> None:
        apply_hp_loss(table, who, by)

    def on_hit_points_gained(self, table: SpellchromeTable, who: str) -> None:
        apply_hp_gain(table, who)

    def on_condition_imposed(self, table: SpellchromeTable, who: str, condition: str) -> None:
        if condition in (DYING, STABLE, DEAD):
            set_injury_condition(table, who, condition, RULING, table.state.turn)
        elif condition in DEFEAT_CONDITIONS or condition == HELPLESS:
            super().on_condition_imposed(table, who, condition)
            incapacitate_combatant(table, who, condition)
        elif condition == PRONE:
            dismount_rider(table, who, condition)
        elif condition == MOUNTED:
            lose_condition(table, who, PRONE, condition)

    def end_condition(
        self, table: SpellchromeTable, who: str, condition: str, cause: str, *, ruling: bool = False
    ) -> None:
        combatant = table.state[who]
        if condition not in combatant.conditions:
            return
        if condition in (DYING, STABLE, DEAD) and combatant.hp < 0:
            # Below 0 hit points a combatant stays defeated, as either stable or dying.
            table.emit(ConditionLost(who, condition, cause, ruling))
            set_injury_condition(table, who, DYING if condition == STABLE else STABLE, cause)
            return
        super().end_condition(table, who, condition, cause, ruling=ruling)
        if condition == GRAPPLING:
            leave_grapple(table, who, cause)
        elif condition == DEFENDING:
            stop_defending(table, who, cause)
        elif condition == MOUNTED:
            table.emit(MountLeft(who, combatant.at))

    def release_combatant(self, table: SpellchromeTable, who: str) -> None:
        leave_grapple(table, who, "removed")
        for protector in table.state.combatants.values():
            if protector.ward == who:
                stop_defending(table, protector.name, "removed")

    def on_stats_changed(self, table: SpellchromeTable, who: str, stats: Sequence[str]) -> None:
        if "weapons" in stats or "wielding" in stats:
            table.emit(GearMoved(who, None, None))
        if "mount" in stats:
            table.emit(MountLeft(who, None))
            _initialize_mount(table, who)


def _initialize_mount(table: SpellchromeTable, who: str) -> None:
    """Mount `who` if their sheet says `ridden` and they can ride, or else park the mount."""
    combatant = table.state[who]
    if (mount := combatant.sheet.mount) is None:
        return
    is_hindered = combatant.is_helpless or combatant.is_grappling or PRONE in combatant.conditions
    if mount.ridden and not is_hindered:
        gain_condition(table, who, MOUNTED, mount.name)
    else:
        table.emit(MountLeft(who, combatant.at))


def _rank_by_score(table: SpellchromeTable, scores: dict[str, int]) -> list[str]:
    """Return the names by descending score. Tied combatants roll 1d10 until the tie is broken."""
    order: list[str] = []
    for _, group in groupby(sorted(scores, key=lambda who: -scores[who]), key=scores.get):
        names = list(group)
        if len(names) > 1:
            names = _rank_by_score(table, table.run_concurrently(_roll_tie_breaker, names))
        order += names
    return order


def _roll_tie_breaker(table: SpellchromeTable, who: str) -> int:
    return table.roll(who, "initiative tie", "1d10").total


def _format_remaining_actions(budget: TurnBudget) -> str:
    if budget.actions == 1:
        return "standard or move" if budget.standard else "move"
    return "standard and move" if budget.actions else "none"
